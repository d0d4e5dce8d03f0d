/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: Stock Xen's way round, and all timing
 *
 * Without XENPF_msr_op, dom0 reaches a pCPU only by pinning a vCPU to it, which
 * is safe only while all of dom0 is paused. It can then write, but not read, so
 * it finds throttling by timing a piece of work around the write.
 *
 * Functions may sleep. Beside the errors of host.h they give -EPERM where pins
 * are forbidden, and -EHOSTUNREACH if Xen would not run dom0 on the pCPU.
 */
#ifndef MSRSHIM_PIN_H
#define MSRSHIM_PIN_H

#include <linux/errno.h>

struct msrshim_blind_ops;

#define MSRSHIM_PINS IS_ENABLED(CONFIG_XEN_MSRSHIM_PIN)

#ifdef CONFIG_XEN_MSRSHIM_PIN
#define MSRSHIM_PIN_BAN "pin=N"

/* NULL after a failure, which is logged. msrshim_pin_exit() follows either way. */
const struct msrshim_blind_ops *msrshim_pin_init(void);
void msrshim_pin_exit(void);

/* 0 if a pin may be made; -EOPNOTSUPP unless Xen's scheduler is known to take one. */
int msrshim_pin_check(void);

/* A pCPU's effective clock, in about 0.1 s; -ETIMEDOUT if dom0 got too little time there. */
int msrshim_measure_mhz(unsigned int pcpu);
#else
#define MSRSHIM_PIN_BAN "CONFIG_XEN_MSRSHIM_PIN=n"

static inline const struct msrshim_blind_ops *msrshim_pin_init(void) { return NULL; }
static inline void msrshim_pin_exit(void) {}
static inline int msrshim_pin_check(void) { return -EPERM; }
static inline int msrshim_measure_mhz(unsigned int pcpu) { return -EPERM; }
#endif

#endif
