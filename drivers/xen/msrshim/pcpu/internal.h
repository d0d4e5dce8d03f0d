/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef MSRSHIM_PCPU_INTERNAL_H
#define MSRSHIM_PCPU_INTERNAL_H

#include "pcpu.h"
#include "wait.h"

/* IA32_CLOCK_MODULATION: the clock runs for level/16 of the time. Level 0 is reserved. */
#define MODULATION_ON		0x10
#define MODULATION_LEVEL	0x0f

/* What is still to be done for a pCPU. */
#define DUE_FORGET		BIT(0)	/* firmware has had it, so a blind write counts no more */
#define DUE_REPAIR		BIT(1)	/* if repair=Y */
#define DUE_REQUEST		BIT(2)	/* a repair even with repair=N */
#define DUE_EPB			BIT(3)
#define DUE_ON_ARRIVAL		(DUE_FORGET | DUE_REPAIR | DUE_EPB)

/* All that a decision about a pCPU rests on. */
struct msrshim_facts {
	enum msrshim_event event;
	int due;
	enum msrshim_state state;	/* until now */
	bool repair, ignore_tpc, enforce;
	bool readable;
	bool writable;
	bool limited;			/* by _TPC */
	u64 modulation;			/* 0 unless readable */
};

struct msrshim_verdict {
	bool write;
	enum msrshim_state state;	/* unless a write changes it */
};

/* decide.c */
bool msrshim_tpc_matters(const struct msrshim_facts *facts);
struct msrshim_verdict msrshim_decide(const struct msrshim_facts *facts);
unsigned int msrshim_speedup_of(u64 modulation);
enum msrshim_status msrshim_status_of(enum msrshim_state state);

/* list.c: its functions that change anything need the lock, as in the next four files */
extern struct semaphore msrshim_pcpu_lock;
extern const struct msrshim_listener *msrshim_listener;	/* NULL unless passes may run */
bool msrshim_are_siblings(const struct msrshim_pcpu *pcpu, const struct msrshim_identity *other);
int msrshim_pcpu_refresh(struct msrshim_pcpu *pcpu);
struct msrshim_pcpu *msrshim_pcpu_find(unsigned int nr);
int msrshim_pcpus_scan(void);
void msrshim_pcpus_locate(bool anew);

/* repair.c */
int msrshim_gather_facts(const struct msrshim_pcpu *pcpu, bool evaluate_tpc,
			 struct msrshim_facts *facts);
int msrshim_repair(struct msrshim_pcpu *pcpu, struct msrshim_pass *pass, int due);
void msrshim_conclude_repair(struct msrshim_pcpu *pcpu);

/* limits.c: in the order of the list */
void msrshim_look_for_limit(struct msrshim_pcpu *pcpu);

/* epb.c */
void msrshim_epb_start(void);
void msrshim_epb_restore(struct msrshim_pcpu *pcpu);

/* acpi.c */
int msrshim_acpi_bind(struct list_head *pcpus);
bool msrshim_acpi_limits(const struct msrshim_pcpu *pcpu);

#endif
