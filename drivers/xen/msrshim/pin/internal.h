/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef MSRSHIM_PIN_INTERNAL_H
#define MSRSHIM_PIN_INTERNAL_H

#include "compat.h"
#include "pin.h"
#include "wait.h"

/* The time for which the calling vCPU is on the pCPU that it was moved to. */
struct msrshim_stay {
	bool pauses_dom0;	/* all of dom0 waits, so it must be short and must not sleep */
	u64 waited_before;	/* msrshim_vcpu_waited(), before the move */
	u64 since;
};

/* scheduler.c */
bool msrshim_scheduler_can_pin(const char *cmdline);

/* pause.c */
int msrshim_pause_init(void);
int msrshim_pause_call(unsigned int cpu, int (*fn)(void *arg), void *arg, unsigned long timeout);
bool msrshim_pause_end(void);

/* override.c */
int msrshim_pin_call(unsigned int pcpu, int (*fn)(void *arg), void *arg, bool optional);
bool msrshim_vcpu_is_bound(unsigned int cpu);
int msrshim_pin(unsigned int pcpu);
int msrshim_unpin(void);

/* stay.c: the last two need preemption off */
int msrshim_run_on_pcpu(unsigned int pcpu, void (*fn)(const struct msrshim_stay *stay, void *arg),
			void *arg, bool optional);
bool msrshim_stay_unbroken(const struct msrshim_stay *stay);
u64 msrshim_vcpu_waited(void);

/* sample.c */
struct msrshim_sample msrshim_sample_here(bool after_write);
int msrshim_take_sample(unsigned int pcpu, bool optional, struct msrshim_sample *sample);

#endif
