/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: Reaching a physical CPU by pinning a vCPU to it
 *
 * A Xen without XENPF_msr_op has no call that writes a register of a chosen
 * physical CPU (pCPU). It does pass on a PV dom0's own write to 0x19a or to the
 * energy bias, if the virtual CPU (vCPU) that writes is pinned. So this layer
 * pins a vCPU to the pCPU for a moment (override.c) and writes there (write.c).
 * A pin is safe only while no other task in dom0 runs, so each pin is made
 * during a pause of dom0 (pause.c).
 *
 * Such a Xen does not let dom0 read 0x19a. To learn whether the pCPU was
 * throttled, the driver times a fixed piece of work before and after the write
 * (sample.c, cycles.c and timing.c). On any Xen, this layer also measures a
 * pCPU's speed (speed.c).
 *
 * All functions may sleep. In addition to the errors of host.h, they return
 * -EPERM if pins are forbidden, and -EHOSTUNREACH if Xen refuses to run dom0 on
 * the pCPU.
 */
#ifndef MSRSHIM_PIN_H
#define MSRSHIM_PIN_H

#include <linux/errno.h>

struct msrshim_pin_ops;

#define MSRSHIM_PINS IS_ENABLED(CONFIG_XEN_MSRSHIM_PIN)

#ifdef CONFIG_XEN_MSRSHIM_PIN
/* The setting that is responsible for -EPERM, for use in messages. */
#define MSRSHIM_PIN_BAN "pin=N"

/* On failure, log the error and return NULL. Call msrshim_pin_exit() even then. */
const struct msrshim_pin_ops *msrshim_pin_init(void);
void msrshim_pin_exit(void);

/* Return 0 if a pin may be made, or an error: -EOPNOTSUPP if Xen's scheduler may be unsafe. */
int msrshim_pin_check(void);

/*
 * Measure a pCPU's effective clock rate, which takes about 0.1 s. Return MHz, or an
 * error: -ETIMEDOUT if Xen gave dom0 too little time on that pCPU.
 */
int msrshim_measure_mhz(unsigned int pcpu);
#else
#define MSRSHIM_PIN_BAN "CONFIG_XEN_MSRSHIM_PIN=n"

static inline const struct msrshim_pin_ops *msrshim_pin_init(void) { return NULL; }
static inline void msrshim_pin_exit(void) {}
static inline int msrshim_pin_check(void) { return -EPERM; }
static inline int msrshim_measure_mhz(unsigned int pcpu) { return -EPERM; }
#endif

#endif
