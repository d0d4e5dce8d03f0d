/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. Whatever changes a pCPU needs msrshim_pcpu_lock. */
#ifndef MSRSHIM_PCPU_INTERNAL_H
#define MSRSHIM_PCPU_INTERNAL_H

#include "pcpu.h"

/* IA32_CLOCK_MODULATION: the clock runs for level/16 of the time. Level 0 is reserved. */
#define MODULATION_ON		0x10
#define MODULATION_LEVEL	0x0f

/* What is still to be done for a pCPU. */
#define DUE_FORGET		BIT(0)	/* firmware has had it, so a blind write counts no more */
#define DUE_REPAIR		BIT(1)	/* if repair=Y */
#define DUE_REQUEST		BIT(2)	/* a repair even with repair=N */
#define DUE_EPB			BIT(3)
#define DUE_STRANDED		BIT(4)	/* whatever had no route */
#define DUE_ON_ARRIVAL		(DUE_FORGET | DUE_REPAIR | DUE_EPB)

/* All that a decision about a pCPU rests on, beside the settings. */
struct msrshim_facts {
	enum msrshim_event event;
	int due;
	enum msrshim_state state;	/* until now */
	bool readable, writable;	/* 0x19a */
	bool held;			/* ACPI's _TPC asks for throttling */
	bool acpi_manages;		/* its _PTC, _TSS and _TPC are valid */
	bool hot;			/* it is seen to be at a thermal limit or under PROCHOT */
	u64 modulation;			/* 0 unless readable */
};

struct msrshim_verdict {
	bool write;
	bool put_off;			/* a repair is due, and waits for a hold or heat to end */
	bool left_alone;		/* someone may have chosen this level */
	enum msrshim_state state;	/* unless a write changes it */
};

/* decide.c */
bool msrshim_tpc_matters(const struct msrshim_facts *facts);
bool msrshim_acpi_objects_matter(const struct msrshim_facts *facts);
bool msrshim_heat_matters(const struct msrshim_facts *facts);
struct msrshim_verdict msrshim_decide(const struct msrshim_facts *facts);
unsigned int msrshim_speedup_of(u64 modulation);

/* list.c */
extern struct mutex msrshim_pcpu_lock;
extern atomic_t msrshim_due_for_all;	/* from sweeps that could not begin */
int msrshim_pcpu_refresh(struct msrshim_pcpu *pcpu);
struct msrshim_pcpu *msrshim_pcpu_find(unsigned int nr);
int msrshim_pcpus_scan(void);

/* access.c */
extern const struct msrshim_blind_ops *msrshim_blind;
extern bool msrshim_pause_failed;
int msrshim_pcpu_write(struct msrshim_pcpu *pcpu, u32 msr, u64 value);
void msrshim_drop_readings(void);

/* sweep.c */
extern msrshim_report_t *msrshim_report;	/* NULL unless sweeps may run */

/* repair.c */
int msrshim_gather_facts(struct msrshim_pcpu *pcpu, bool fresh, struct msrshim_facts *facts);
int msrshim_repair(struct msrshim_pcpu *pcpu, enum msrshim_event event, int due);
void msrshim_conclude_repair(struct msrshim_pcpu *pcpu);

/* stubs.c */
void msrshim_update_stubs(void);
void msrshim_reset_stubs(void);
void msrshim_suspend_stubs(bool suspend);

/* limits.c, epb.c and acpi.c */
bool msrshim_is_hot(const struct msrshim_pcpu *pcpu);
void msrshim_look_for_limits(void);
void msrshim_epb_start(void);
void msrshim_epb_restore(struct msrshim_pcpu *pcpu);
int msrshim_acpi_bind(struct list_head *pcpus);
bool msrshim_acpi_holds(const struct msrshim_pcpu *pcpu);
bool msrshim_acpi_manages(const struct msrshim_pcpu *pcpu);

#endif
