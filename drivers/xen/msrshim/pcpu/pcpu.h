/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The cure
 *
 * dom0 keeps a list of the host's physical CPUs. A sweep goes through it: it
 * reads each pCPU's clock modulation, decides, clears it, reads it back, and
 * restores the energy bias that root chose. Sweeps happen at load, after a
 * resume, when a pCPU or a route comes or goes, when root asks, and every so
 * often, which is called the watch. Each leaves an outcome in every pCPU, for
 * the log and the uevents. What a sweep could not finish stays due.
 *
 * A write is blind if the register cannot be read. A spell is a stretch of time
 * in which a pCPU is throttled, from when that is found until it is seen to end.
 * ACPI's _TPC can hold a pCPU throttled. A limit is the hardware's own doing.
 *
 * Functions may sleep, and pass on the errors of host.h and of the blind write.
 */
#ifndef MSRSHIM_PCPU_H
#define MSRSHIM_PCPU_H

#include <linux/atomic.h>
#include <linux/rculist.h>

#include "host/host.h"
#include "speedup.h"
#include "states.h"

#define MSRSHIM_MAX_PCPUS	16384U	/* as in Xen */
#define MSRSHIM_ALL_PCPUS	UINT_MAX
#define MSRSHIM_NO_EPB		(-1)
#define MSRSHIM_EPB_MAX		15

struct kobject;

/* These two go from the best to the worst. */
enum msrshim_status { MSRSHIM_HEALTHY, MSRSHIM_UNVERIFIED, MSRSHIM_DEGRADED };
enum msrshim_limit { MSRSHIM_NO_LIMIT, MSRSHIM_POWER_LIMIT, MSRSHIM_PROCHOT, MSRSHIM_HEAT_LIMIT };

/* Why a pCPU is being examined. */
enum msrshim_event {
	MSRSHIM_QUERY,		/* someone reads its state */
	MSRSHIM_WATCH,		/* the timer */
	MSRSHIM_ARRIVAL,	/* it is new to us, or firmware has had it */
	MSRSHIM_SETTING,	/* root has switched on a parameter that allows more repairs */
	MSRSHIM_RESCAN,		/* a route or a pCPU may have come or gone */
	MSRSHIM_REQUEST,	/* root asks for a repair */
};

/* What the last sweep learned about a pCPU. */
struct msrshim_outcome {
	bool found;		/* it is throttled, and was not, or was at another level */
	bool written;		/* to clear it, and that was not seen to fail */
	bool repaired;		/* the write ended its spell */
	bool ended;		/* its spell ended without a write */
	bool released;		/* ACPI no longer holds it */
	bool left_alone;	/* it has a level that someone may have chosen */
	bool waits_to_cool;	/* its repair has begun to wait for heat or PROCHOT to end */
	bool still_slowed;	/* its clock had regular gaps both before and after the write */
	unsigned int speedup;	/* as timed around the write */
	u8 modulation;		/* before the write, or 0 if it could not be read */
	int epb_err;		/* why its energy bias could not be restored */
	enum msrshim_limit limit;	/* a new one, if it is to be announced */
};

/* A register's value, kept for readers who may not interrupt a pCPU at will. */
struct msrshim_reading {
	u32 msr, generation;
	unsigned long expires;
	u64 value;
	int err;
};

/* Only the unload frees one, so the list may be walked, and one member read, without the lock. */
struct msrshim_pcpu {
	struct list_head node;
	unsigned int nr;
	struct kobject *kobj;			/* its folder in sysfs, if it has one yet */
	struct msrshim_identity id;
	struct msrshim_topology topology;	/* kept while it is offline */
	enum msrshim_state state;		/* after the last sweep */
	struct msrshim_outcome outcome;
	unsigned int throttled_count;		/* spells */
	unsigned int limited_count;		/* limits that the watch saw begin */
	unsigned int speedup;			/* from the end of its last spell */
	s8 epb;					/* what root asked for, or MSRSHIM_NO_EPB */

	/* The rest is private to this folder. */
	void *acpi_handle;
	bool held;			/* when _TPC was last evaluated by a sweep */
	bool waits_to_cool;		/* at the last sweep */
	s8 epb_in_force;		/* known since its arrival, or MSRSHIM_NO_EPB */
	u8 spell;			/* the modulation of the spell that it is in, or 0 */
	atomic_t due;			/* the DUE_ bits for the next sweep */
	int stranded;			/* those that lack a route, and so wait for a rescan */
	enum msrshim_limit shown_limit, counted_limit;
	bool slow;			/* by its ratio, while it shows a power limit */
	unsigned int quiet_looks;	/* how many more of the watch's announce no limit */
	struct mutex readings_lock;	/* covers the next, and is never held in a sweep */
	struct msrshim_reading readings[5];
};

struct msrshim_sweep {
	enum msrshim_event event;
	const char *occasion;	/* its cause, for the log; NULL for a routine one */
};

/**
 * struct msrshim_blind_ops - a way to a pCPU on a Xen without XENPF_msr_op
 * @check: 0 if @write can work, or the error that it would give
 * @write: write 0x19a or the energy bias
 * @before_write: 0x19a is about to be cleared by XENPF_msr_op, for an unknown gain
 * @after_write: that is done
 * @conclude: the sweep's writes are over; fill in each outcome's speedup and still_slowed.
 *	Unless its argument is true, that must take no further pause.
 * @locate: fill in the topology of the online pCPUs; 0 or an error
 *
 * All but @check are called under the lock, and may pause dom0. Nothing that the
 * last four do or fail to do changes what is written.
 */
struct msrshim_blind_ops {
	int (*check)(void);
	int (*write)(struct msrshim_pcpu *pcpu, u32 msr, u64 value);
	void (*before_write)(struct msrshim_pcpu *pcpu);
	void (*after_write)(struct msrshim_pcpu *pcpu);
	void (*conclude)(bool may_pause);
	int (*locate)(void);
};

/* The module parameters of these names. */
struct msrshim_settings {
	bool repair, ignore_tpc, enforce, pin;
	unsigned int watch;
	int epb;
};

/* In millidegrees Celsius. */
struct msrshim_temperature {
	long input, max, crit;
	bool valid;		/* of @input */
	bool alarm;		/* the CPU has been critically hot */
};

extern struct msrshim_settings msrshim_settings;
extern struct list_head msrshim_pcpus;	/* in order of number */
extern unsigned long msrshim_repairs;	/* how often a pCPU was written to clear it */
extern int msrshim_epb_for_all;		/* what root last chose for all, or MSRSHIM_NO_EPB */

#define for_each_pcpu(pcpu) list_for_each_entry_lockless(pcpu, &msrshim_pcpus, node)

/* Called under the lock, at the end of each sweep. */
typedef void msrshim_report_t(const struct msrshim_sweep *sweep);

/* This makes the first sweep. @blind may be NULL. The other two follow even a failure. */
int msrshim_pcpus_start(msrshim_report_t *report, const struct msrshim_blind_ops *blind,
			const char *occasion);
void msrshim_pcpus_stop(void);
void msrshim_pcpus_free(void);

/*
 * Sweep the pCPU @which, or MSRSHIM_ALL_PCPUS. A request gives -EIO if an online pCPU
 * was missed. After any error the watch does what is left. Once stopped, these do nothing.
 */
int msrshim_sweep(enum msrshim_event event, unsigned int which, const char *occasion);
int msrshim_rescan(void);
void msrshim_watch_rearm(void);

/* With MSRSHIM_ALL_PCPUS this includes those that come online later, and gives the first error. */
int msrshim_set_epb(unsigned int which, u8 epb);

/* 0 if there is a way to write @msr, or the error that a write would give. */
int msrshim_check_write(u32 msr);

/*
 * These change nothing, and wait for no sweep. Unless @fresh they run no firmware code,
 * and may give a value of up to a second ago. A negative result is an error.
 */
int msrshim_pcpu_read(struct msrshim_pcpu *pcpu, u32 msr, bool fresh, u64 *value);
int msrshim_read_temperature(struct msrshim_pcpu *pcpu, bool package, bool fresh,
			     struct msrshim_temperature *temp);
int msrshim_query_state(struct msrshim_pcpu *pcpu, bool fresh);
int msrshim_query_status(bool fresh);

/* A parked pCPU is an offline thread of an online core, on CPUs that have clock modulation. */
bool msrshim_is_parked(const struct msrshim_identity *id);
bool msrshim_are_siblings(const struct msrshim_pcpu *pcpu, const struct msrshim_identity *other);

enum msrshim_status msrshim_status_of(enum msrshim_state state);
extern const char * const msrshim_state_names[], * const msrshim_status_names[];
extern const char * const msrshim_limit_names[];

#endif
