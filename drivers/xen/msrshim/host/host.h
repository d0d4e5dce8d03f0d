/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The host layer
 *
 * Everything that dom0 asks of Xen. A pCPU is a physical CPU, by Xen's number.
 * A route is a way to a pCPU's register: XENPF_msr_op, XENPF_resource_op, or a
 * WRMSR from a vCPU that is pinned there. Each access takes the best route that
 * is there at that moment, since a live patch can bring one or take it away.
 *
 * Functions may sleep unless they say otherwise. Their errors are:
 *
 * * -EOPNOTSUPP   - there is no route to this register
 * * -EPERM        - only a pin would do, and pins are forbidden
 * * -ENODEV       - the pCPU is offline
 * * -EHOSTUNREACH - Xen would not run dom0 on the pCPU
 * * -EBUSY        - Xen or dom0 stayed busy, and nothing was done
 * * -EINTR        - the caller was killed while it waited
 * * -EIO          - the CPU refused
 */
#ifndef MSRSHIM_HOST_H
#define MSRSHIM_HOST_H

#include "compat.h"
#include "hardware.h"

/**
 * struct msrshim_identity - what Xen says of a pCPU, online or not
 * @present: there is a pCPU of this number
 * @online: Xen runs on it
 * @apic_id: its APIC id
 * @acpi_id: its processor id in ACPI
 */
struct msrshim_identity {
	bool present, online;
	u32 apic_id, acpi_id;
};

/* For work that calls this layer. It is frozen during a suspend, and runs on any CPU. */
extern struct workqueue_struct *msrshim_wq;

/**
 * msrshim_host_probe_early() - find the routes that a forwarded read can take
 *
 * Context: Any, from early boot on.
 */
void msrshim_host_probe_early(void);

/**
 * msrshim_host_init() - find all routes, and get ready to use them
 *
 * Return: 0 or an error.
 */
int msrshim_host_init(void);

/**
 * msrshim_host_exit() - undo msrshim_host_init()
 */
void msrshim_host_exit(void);

/**
 * msrshim_host_subscribe() - be told when the routes change
 * @changed: called from a work item; NULL ends that, and waits for a call in progress
 */
void msrshim_host_subscribe(void (*changed)(void));

/**
 * msrshim_host_rescan() - ask Xen again what it offers, and wait for the subscriber
 *
 * Context: The caller holds no lock that the subscriber takes.
 *
 * Return: 0; -ERESTARTSYS if a signal ended the wait, or -EBUSY if the time ran out.
 */
int msrshim_host_rescan(void);

/**
 * msrshim_host_confirm() - notice a route that has gone; the subscriber is told later
 *
 * Unlike a rescan this never tries a call that Xen is known to lack, which FLASK
 * would log, so it may be done for any user.
 */
void msrshim_host_confirm(void);

/**
 * msrshim_host_version() - the version of XENPF_msr_op, to show to the user
 *
 * Context: Any.
 * Return: The version, or 0 if Xen does not offer the call.
 */
unsigned int msrshim_host_version(void);

/**
 * msrshim_host_describe_route() - how a repair reaches a pCPU, or why it can't
 *
 * Return: Part of a sentence, for a person.
 */
const char *msrshim_host_describe_route(void);

/**
 * msrshim_host_lacks() - whether the CPUs are known not to have a register
 * @msr: the register
 *
 * Return: False if they have it, or if nobody can tell.
 */
bool msrshim_host_lacks(u32 msr);

/**
 * msrshim_host_can_read() - whether there is a route for reading
 * @msr: the register
 *
 * Return: True if there is one now.
 */
bool msrshim_host_can_read(u32 msr);

/**
 * msrshim_host_check_write() - whether there is a route for writing
 * @msr: the register
 *
 * Return: 0 if there is one now, or the error that a write would give.
 */
int msrshim_host_check_write(u32 msr);

/**
 * msrshim_host_can_time() - whether msrshim_clear_timed() would reach the register
 *
 * Return: False where pins are forbidden, or where Xen would drop the write.
 */
bool msrshim_host_can_time(void);

/**
 * msrshim_host_read() - read a pCPU's register
 * @pcpu: the pCPU
 * @msr: the register
 * @value: gets the value, and is left alone on an error
 *
 * Return: 0 or an error.
 */
int msrshim_host_read(unsigned int pcpu, u32 msr, u64 *value);

/**
 * msrshim_host_write() - write a pCPU's register
 * @pcpu: the pCPU
 * @msr: the register
 * @value: what to write
 *
 * Return: 0 or an error.
 */
int msrshim_host_write(unsigned int pcpu, u32 msr, u64 value);

/**
 * msrshim_host_forwards() - whether msrshim_host_read_here() serves a register
 * @msr: the register
 *
 * Context: Any but an interrupt, from early boot on.
 * Return: True if it does now.
 */
bool msrshim_host_forwards(u32 msr);

/**
 * msrshim_host_read_here() - read a register of the pCPU that the caller is on
 * @msr: the register
 * @value: gets the value, and is left alone on an error
 *
 * Context: Any, NMI included.
 * Return: 0 or an error.
 */
int msrshim_host_read_here(u32 msr, u64 *value);

/**
 * msrshim_host_identify() - ask Xen about a pCPU
 * @pcpu: the pCPU
 * @id: gets the answer
 * @nr_pcpus: unless NULL, gets one more than the highest pCPU number
 *
 * Return: 0 or an error.
 */
int msrshim_host_identify(unsigned int pcpu, struct msrshim_identity *id, unsigned int *nr_pcpus);

/**
 * msrshim_host_topology() - ask Xen where the online pCPUs are
 * @topology: an array by pCPU number, filled in for those that Xen tells of
 * @nr_pcpus: its length, from msrshim_host_identify()
 *
 * Return: 0 or an error.
 */
int msrshim_host_topology(struct msrshim_topology *topology, unsigned int nr_pcpus);

#endif
