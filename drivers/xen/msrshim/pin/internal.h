/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef MSRSHIM_PIN_INTERNAL_H
#define MSRSHIM_PIN_INTERNAL_H

#include "cycles.h"
#include "pcpu/pcpu.h"
#include "pin.h"

/* The time for which the calling vCPU is on the pCPU that it was moved to. */
struct msrshim_stay {
	bool pauses_dom0;	/* all of dom0 waits, so it must be short and must not sleep */
	u64 waited_before;	/* msrshim_vcpu_waited(), before the move */
	u64 since;
};

/* How often to take the sample before a write, while it is disturbed. */
#define TIMING_TRIES 8

/* With @optional, these give up with -EBUSY unless dom0 can be paused at once. */

/* scheduler.c and mca.c */
bool msrshim_scheduler_can_pin(void);
int msrshim_mca_locate(void);

/* pause.c */
int msrshim_pause_init(void);
int msrshim_pause_call(unsigned int cpu, int (*fn)(void *arg), void *arg, unsigned long timeout);
void msrshim_pause_end(void);

/* override.c */
extern int msrshim_pin_obstacle;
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

/* timing.c */
void msrshim_note_timing(struct msrshim_pcpu *pcpu, struct msrshim_sample before,
			 struct msrshim_sample after, bool optional);
void msrshim_before_write(struct msrshim_pcpu *pcpu);
void msrshim_after_write(struct msrshim_pcpu *pcpu);
void msrshim_conclude_timings(bool may_pause);

#endif
