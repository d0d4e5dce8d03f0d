/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Declarations private to pcpu/. A function that changes a pCPU must be called
 * under the sweep lock, msrshim_pcpu_lock.
 */
#ifndef MSRSHIM_PCPU_INTERNAL_H
#define MSRSHIM_PCPU_INTERNAL_H

#include "pcpu.h"

/* IA32_CLOCK_MODULATION (0x19a): the clock runs for level/16 of the time. Level 0 is reserved. */
#define MODULATION_ON		0x10
#define MODULATION_LEVEL	0x0f
#define MODULATION_STEPS	16

/* Work that a sweep has yet to do for a pCPU. */
#define PENDING_RESET		BIT(0)	/* forget earlier writes: firmware may have undone them */
#define PENDING_REPAIR		BIT(1)	/* repair it, if repair=Y */
#define PENDING_REQUEST		BIT(2)	/* repair it even with repair=N, because root asked */
#define PENDING_EPB		BIT(3)	/* restore its energy bias */
#define PENDING_RETRY		BIT(4)	/* retry the work in msrshim_pcpu.deferred */
#define PENDING_ON_ARRIVAL	(PENDING_RESET | PENDING_REPAIR | PENDING_EPB)

/*
 * Everything that a decision about a pCPU depends on, apart from the settings. @held,
 * @acpi_manages and @hot are costly to find out, and are false unless they matter.
 */
struct msrshim_facts {
	enum msrshim_event event;
	int pending;			/* PENDING_ bits */
	enum msrshim_state state;	/* the state before this decision */
	bool readable;			/* 0x19a can be read */
	bool writable;			/* 0x19a can be written */
	bool held;			/* ACPI's _TPC asks for throttling */
	bool acpi_manages;		/* the pCPU has a valid _PTC, _TSS and _TPC */
	bool hot;			/* the pCPU shows a thermal limit or PROCHOT */
	u64 modulation;			/* the value of 0x19a, or 0 if it is not readable */
};

struct msrshim_decision {
	bool write;			/* write 0 to 0x19a now */
	bool postpone;			/* keep the repair pending until the hold or heat ends */
	bool left_alone;		/* no write, because someone may have chosen this level */
	enum msrshim_state state;	/* the new state, unless the write changes it */
};

/* decide.c */
bool msrshim_tpc_matters(const struct msrshim_facts *facts);
bool msrshim_acpi_objects_matter(const struct msrshim_facts *facts);
bool msrshim_heat_matters(const struct msrshim_facts *facts);
struct msrshim_decision msrshim_decide(const struct msrshim_facts *facts);
unsigned int msrshim_speedup_of(u64 modulation);

/* list.c */
extern struct mutex msrshim_pcpu_lock;
extern atomic_t msrshim_pending_for_all;	/* PENDING_ bits of sweeps that could not start */
int msrshim_pcpu_refresh(struct msrshim_pcpu *pcpu);
struct msrshim_pcpu *msrshim_pcpu_find(unsigned int nr);
int msrshim_pcpus_scan(void);

/* access.c */
extern const struct msrshim_pin_ops *msrshim_pin_ops;
extern bool msrshim_pause_failed;
int msrshim_pcpu_write(struct msrshim_pcpu *pcpu, u32 msr, u64 value);
void msrshim_invalidate_readings(void);

/* sweep.c */
extern msrshim_report_t *msrshim_report;	/* NULL before the start and after the stop */

/* repair.c */
int msrshim_gather_facts(struct msrshim_pcpu *pcpu, bool fresh, struct msrshim_facts *facts);
int msrshim_repair(struct msrshim_pcpu *pcpu, enum msrshim_event event, int pending);
void msrshim_conclude_repair(struct msrshim_pcpu *pcpu);

/* stubs.c */
void msrshim_update_stubs(void);
void msrshim_reset_stubs(void);
void msrshim_suspend_stubs(void);
void msrshim_resume_stubs(void);

/* limits.c */
bool msrshim_is_hot(const struct msrshim_pcpu *pcpu);
void msrshim_check_limits(void);

/* epb.c */
void msrshim_epb_start(void);
void msrshim_epb_restore(struct msrshim_pcpu *pcpu);

/* acpi.c */
int msrshim_acpi_bind(struct list_head *pcpus);
bool msrshim_acpi_holds(const struct msrshim_pcpu *pcpu);
bool msrshim_acpi_manages(const struct msrshim_pcpu *pcpu);

#endif
