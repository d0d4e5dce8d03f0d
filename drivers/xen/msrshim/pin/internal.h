/* SPDX-License-Identifier: GPL-2.0-only */
/* Declarations private to pin/. */
#ifndef MSRSHIM_PIN_INTERNAL_H
#define MSRSHIM_PIN_INTERNAL_H

#include "cycles.h"
#include "pcpu/pcpu.h"
#include "pin.h"

/* One stretch of time for which the calling vCPU runs on the pCPU that it was moved to. */
struct msrshim_run {
	bool pauses_dom0;	/* dom0 is paused, so the work must be short and must not sleep */
	u64 waited_before;	/* msrshim_vcpu_waited(), just before the move */
	u64 since;		/* the runstate's state_entry_time, just after the move */
};

/* How long to keep trying to pause dom0, before failing with -EBUSY. */
enum pause_need {
	PAUSE_REQUIRED,		/* for MSRSHIM_BUSY_TIMEOUT */
	PAUSE_OPTIONAL,		/* only briefly, because the repair works without this pause */
};

/* The most tries to get an undisturbed sample before a write. */
#define TIMING_TRIES 8

/* scheduler.c */
bool msrshim_scheduler_can_pin(void);

/* mca.c */
int msrshim_mca_locate(void);

/* pause.c */
int msrshim_pause_init(void);
int msrshim_pause_call(unsigned int cpu, int (*fn)(void *arg), void *arg, unsigned long timeout);
void msrshim_pause_end(void);

/* override.c */
extern int msrshim_pin_error;
int msrshim_pin_call(unsigned int pcpu, int (*fn)(void *arg), void *arg, enum pause_need need);
bool msrshim_vcpu_is_bound(unsigned int cpu);
int msrshim_pin(unsigned int pcpu);
int msrshim_unpin(void);

/* migrate.c */
int msrshim_run_on_pcpu(unsigned int pcpu, void (*fn)(const struct msrshim_run *run, void *arg),
			void *arg, enum pause_need need);
bool msrshim_run_uninterrupted(const struct msrshim_run *run);
u64 msrshim_vcpu_waited(void);

/* sample.c */
void msrshim_wait_for_lag(void);
struct msrshim_sample msrshim_sample_here(void);
int msrshim_take_sample(unsigned int pcpu, enum pause_need need, struct msrshim_sample *sample);

/* timing.c */
void msrshim_record_timing(struct msrshim_pcpu *pcpu, struct msrshim_sample before,
			   struct msrshim_sample after, enum pause_need need);
void msrshim_before_write(struct msrshim_pcpu *pcpu);
void msrshim_after_write(struct msrshim_pcpu *pcpu);
void msrshim_conclude_timings(bool may_pause);

#endif
