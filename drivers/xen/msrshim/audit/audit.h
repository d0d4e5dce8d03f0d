/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The audit
 *
 * The hooks bring each MSR access that Xen refused here, to be counted by register
 * and caller. A storm, which is one that faults again and again, is logged.
 */
#ifndef MSRSHIM_AUDIT_H
#define MSRSHIM_AUDIT_H

#include <linux/seq_file.h>

struct pt_regs;

/* For msrshim_note_sender(), where a request is not for one known CPU or MSR. */
#define MSRSHIM_ANY U32_MAX

/**
 * msrshim_note_sender() - remember who asks another CPU for an access, in case it faults
 * @cpu: the CPU that will make it, or MSRSHIM_ANY
 * @msr: the MSR, or MSRSHIM_ANY
 * @return_address: in the function that asks
 *
 * Context: Any but NMI. Only if CONFIG_XEN_MSRSHIM_AUDIT is enabled.
 */
void msrshim_note_sender(u32 cpu, u32 msr, unsigned long return_address);

#ifdef CONFIG_XEN_MSRSHIM_AUDIT
extern bool msrshim_audit_enabled;

/**
 * msrshim_audit() - count an access that Xen refused
 * @regs: at the fault
 * @msr: the MSR
 * @write: whether it was a write
 *
 * Context: The fault handler, in any context.
 */
void msrshim_audit(struct pt_regs *regs, u32 msr, bool write);

/**
 * msrshim_audit_show() - list the refused accesses, the most frequent first
 * @m: where to
 * @most: how many lines at most
 *
 * Return: 0 or an error.
 */
int msrshim_audit_show(struct seq_file *m, unsigned int most);

/**
 * msrshim_audit_reset() - empty that list
 */
void msrshim_audit_reset(void);

/**
 * msrshim_storms_start() - begin to log fault storms, which needs workqueues
 */
void msrshim_storms_start(void);

/**
 * msrshim_storms_stop() - wait for a storm that is being logged, once the hooks are gone
 */
void msrshim_storms_stop(void);
#else
static bool msrshim_audit_enabled __maybe_unused;

static inline void msrshim_audit(struct pt_regs *regs, u32 msr, bool write) {}
static inline void msrshim_audit_reset(void) {}
static inline void msrshim_storms_start(void) {}
static inline void msrshim_storms_stop(void) {}

static inline int msrshim_audit_show(struct seq_file *m, unsigned int most)
{
	seq_puts(m, "# no audit: the driver was built without CONFIG_XEN_MSRSHIM_AUDIT\n");
	return 0;
}
#endif

#endif
