/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: Stock Xen's way round
 *
 * Without XENPF_msr_op, dom0 reaches a pCPU only by pinning a vCPU to it, which
 * is safe only while all of dom0 is paused. It can then write, but not read, so
 * it finds throttling by timing a piece of work around the write.
 *
 * Functions may sleep, and their errors are those of host/host.h.
 */
#ifndef MSRSHIM_PIN_H
#define MSRSHIM_PIN_H

#include <linux/errno.h>

#include "hardware.h"

/* What a short timing shows of a CPU, in nanoseconds. All zero is nothing. */
struct msrshim_sample {
	unsigned int gaps;	/* the speedup that an end of its regular gaps would bring */
	u32 fastest, slowest;	/* the time of a piece while it ran, at the best and at the worst */
};

/* The samples around one write. All zero is a write that was not timed. */
struct msrshim_timing {
	bool optional;		/* give up with -EBUSY unless dom0 can be paused at once */
	struct msrshim_sample before, after;
	unsigned int confirmations;	/* later samples that were as fast as @after */
};

/* So many calls of msrshim_resample() outlast two periods of Xen's governor. */
#define MSRSHIM_LATER_SAMPLES 8

#ifdef CONFIG_XEN_MSRSHIM_PIN
#define MSRSHIM_PIN_BAN "pin=N"

extern bool msrshim_pin_allowed;

/**
 * msrshim_pin_init() - get ready to pin
 *
 * Return: 0 or an error.
 */
int msrshim_pin_init(void);

/**
 * msrshim_pin_exit() - undo msrshim_pin_init()
 */
void msrshim_pin_exit(void);

/**
 * msrshim_pin_check() - whether a pin may be made
 *
 * Return: 0; -EPERM for MSRSHIM_PIN_BAN; or -EOPNOTSUPP under a scheduler that can't take one.
 */
int msrshim_pin_check(void);

/**
 * msrshim_pin_write() - write a pCPU's register
 * @pcpu: the pCPU
 * @msr: one that Xen lets a pinned dom0 write
 * @value: what to write
 *
 * Return: 0 or an error.
 */
int msrshim_pin_write(unsigned int pcpu, u32 msr, u64 value);

/**
 * msrshim_clear_timed() - write 0 to a pCPU's 0x19a, between two samples
 * @pcpu: the pCPU; Xen must let a pinned dom0 write to it
 * @timing: gets the samples
 *
 * Return: 0 if the write was made, or an error.
 */
int msrshim_clear_timed(unsigned int pcpu, struct msrshim_timing *timing);

/**
 * msrshim_resample() - take another sample, if @timing's result needs one
 * @pcpu: the pCPU
 * @timing: of its write
 * @rest: first leave the pCPUs to idle for a while
 *
 * Return: Whether it did.
 */
bool msrshim_resample(unsigned int pcpu, struct msrshim_timing *timing, bool rest);

/**
 * msrshim_timed_speedup() - what a pCPU gained by a write
 * @own: the pCPU's timing
 * @written: the same, or that of its sibling's write
 *
 * Return: The speedup.
 */
unsigned int msrshim_timed_speedup(const struct msrshim_timing *own,
				   const struct msrshim_timing *written);

/**
 * msrshim_measure_mhz() - estimate a pCPU's effective clock, in about 0.1 seconds
 * @pcpu: the pCPU
 *
 * Return: MHz or an error; -ETIMEDOUT if dom0 got too little time there.
 */
int msrshim_measure_mhz(unsigned int pcpu);

/**
 * msrshim_mca_topology() - msrshim_host_topology(), through the machine check interface
 * @topology: as there
 * @nr_pcpus: likewise
 *
 * Return: 0 or an error.
 */
int msrshim_mca_topology(struct msrshim_topology *topology, unsigned int nr_pcpus);
#else
#define MSRSHIM_PIN_BAN "CONFIG_XEN_MSRSHIM_PIN=n"

static bool msrshim_pin_allowed __maybe_unused;

static inline int msrshim_pin_init(void) { return 0; }
static inline void msrshim_pin_exit(void) {}
static inline int msrshim_pin_check(void) { return -EPERM; }
static inline int msrshim_pin_write(unsigned int pcpu, u32 msr, u64 value) { return -EPERM; }
static inline int msrshim_clear_timed(unsigned int nr, struct msrshim_timing *t) { return -EPERM; }
static inline bool msrshim_resample(unsigned int nr, struct msrshim_timing *t, bool r) { return 0; }
static inline int msrshim_measure_mhz(unsigned int pcpu) { return -EPERM; }
static inline int msrshim_mca_topology(struct msrshim_topology *t, unsigned int n) { return 0; }
static inline unsigned int msrshim_timed_speedup(const struct msrshim_timing *own,
						 const struct msrshim_timing *written) { return 0; }
#endif

#endif
