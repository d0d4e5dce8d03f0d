/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: Finding and repairing throttled CPUs
 *
 * Firmware can leave a physical CPU (pCPU) throttled: clock modulation is on in
 * its MSR 0x19a. This layer runs in dom0, keeps a list of the host's pCPUs, and
 * repairs a throttled pCPU by writing 0 to that register.
 *
 * The work is done in sweeps. A sweep is one pass over the list. For each pCPU
 * it reads 0x19a if it can, decides whether to repair (decide.c), writes and
 * reads back (repair.c), and restores the energy bias that root chose (epb.c).
 * It then records an outcome in each pCPU, from which ui/ makes log lines and
 * uevents. Work that a sweep could not finish remains pending for a later one.
 *
 * A sweep runs at load, after a resume, when a pCPU or a route (see host.h)
 * comes or goes, when root asks, and periodically. The periodic sweep is called
 * the watch.
 *
 * On a Xen without XENPF_msr_op, 0x19a cannot be read, and a write goes through
 * struct msrshim_pin_ops.
 *
 * An episode is a stretch of time in which a pCPU is throttled, from when the
 * driver finds the throttling until the driver sees it end. A pCPU is held while
 * ACPI's _TPC method asks for throttling. A limit is a slowdown that the
 * hardware imposes itself, because of heat, PROCHOT or power.
 *
 * One mutex, the sweep lock, serialises sweeps and every other change to a pCPU.
 * All functions may sleep. They pass on the errors of host.h and of pin.h.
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

/* A summary of one pCPU's state, or of all. Ordered from best to worst, for max(). */
enum msrshim_status {
	MSRSHIM_HEALTHY,
	MSRSHIM_UNVERIFIED,	/* repaired, but the register cannot be read back */
	MSRSHIM_DEGRADED,	/* throttled, or possibly throttled */
};

/* Why the hardware itself slows a pCPU. Ordered from least to most severe. */
enum msrshim_limit {
	MSRSHIM_NO_LIMIT,
	MSRSHIM_POWER_LIMIT,
	MSRSHIM_PROCHOT,
	MSRSHIM_HEAT_LIMIT,
};

/* Why a pCPU is being examined. */
enum msrshim_event {
	MSRSHIM_QUERY,		/* someone is reading its state */
	MSRSHIM_WATCH,		/* the periodic timer fired */
	MSRSHIM_ARRIVAL,	/* a load, resume or hotplug: firmware may have changed its MSRs */
	MSRSHIM_SETTING,	/* root has switched on a parameter that allows more repairs */
	MSRSHIM_RESCAN,		/* a route or a pCPU may have come or gone */
	MSRSHIM_REQUEST,	/* root asks for a repair */
};

/**
 * struct msrshim_outcome - what the last sweep learned about a pCPU
 * @found: The pCPU is throttled, and before was not, or was at another level.
 * @written: 0 was written to 0x19a, and the write was not seen to fail.
 * @repaired: The write ended an episode.
 * @ended: An episode ended without a write.
 * @released: ACPI no longer holds the pCPU.
 * @left_alone: The pCPU has a throttling level that someone may have chosen.
 * @waits_to_cool: A repair has begun to wait for heat or PROCHOT to end.
 * @still_slowed: The clock had regular gaps both before and after the write.
 * @speedup: The gain that was timed around the write; see speedup.h.
 * @modulation: 0x19a before any write, or 0 if it could not be read.
 * @epb_err: Why the energy bias could not be restored, or 0.
 * @limit: A limit that has just begun and is to be announced.
 *
 * Each sweep starts by zeroing this. Use it only under the sweep lock.
 */
struct msrshim_outcome {
	bool found;
	bool written;
	bool repaired;
	bool ended;
	bool released;
	bool left_alone;
	bool waits_to_cool;
	bool still_slowed;
	unsigned int speedup;
	u8 modulation;
	int epb_err;
	enum msrshim_limit limit;
};

/* One for each register that sysfs and hwmon show. */
#define MSRSHIM_CACHED_MSRS	5

/* A cached read of a register, so that ordinary users cannot interrupt a pCPU at will. */
struct msrshim_reading {
	u32 msr;		/* 0 while this slot is unused */
	u32 generation;		/* access.c's counter at the time of the read */
	unsigned long expires;	/* in jiffies */
	u64 value;		/* valid if @err is 0 */
	int err;
};

/**
 * struct msrshim_pcpu - a physical CPU
 * @node: The entry in msrshim_pcpus.
 * @nr: Xen's number for the pCPU. It never changes.
 * @kobj: The pCPU's directory in sysfs, or NULL until ui/ has created it.
 * @id: What Xen last said about the pCPU.
 * @topology: Its package and core. Kept while the pCPU is offline.
 * @state: Its state after the last sweep.
 * @outcome: What the last sweep learned.
 * @throttled_count: How many episodes the pCPU has had.
 * @limited_count: How many limits the watch has seen begin.
 * @speedup: What the repair of the last episode gained; see speedup.h.
 * @epb: The energy bias that root asked for, or MSRSHIM_NO_EPB.
 *
 * The sweep lock covers changes to every member, except where noted. pCPUs are
 * added with list_add_rcu() and freed only at unload, after their sysfs files
 * are gone. A reader may therefore walk the list and read a single member
 * without the lock, but two members read that way may be from different sweeps.
 */
struct msrshim_pcpu {
	struct list_head node;
	unsigned int nr;
	struct kobject *kobj;
	struct msrshim_identity id;
	struct msrshim_topology topology;
	enum msrshim_state state;
	struct msrshim_outcome outcome;
	unsigned int throttled_count;
	unsigned int limited_count;
	unsigned int speedup;
	s8 epb;

	/* private: only pcpu/ uses the rest. */
	void *acpi_handle;		/* its ACPI processor object, or NULL */
	bool held;			/* _TPC asked for throttling at the last sweep */
	bool waits_to_cool;		/* heat kept the last sweep from repairing it */
	s8 epb_applied;			/* last written or read since arrival, or MSRSHIM_NO_EPB */
	u8 episode_modulation;		/* 0x19a during the current episode; 0 outside one */
	atomic_t pending;		/* PENDING_ bits for the next sweep; needs no lock */
	int deferred;			/* PENDING_ bits that wait for a rescan to find a route */

	enum msrshim_limit shown_limit;	/* what the registers showed at the last watch tick */
	enum msrshim_limit counted_limit;	/* the same, but for a harmless power limit */
	bool slow;			/* it shows a power limit, and its clock ratio is low */
	unsigned int quiet_ticks;	/* watch ticks left before another limit may be logged */

	struct mutex readings_lock;	/* covers @readings; a sweep never takes it */
	struct msrshim_reading readings[MSRSHIM_CACHED_MSRS];
};

/**
 * struct msrshim_sweep - why a sweep is running
 * @event: The cause, for the code.
 * @occasion: The cause in words, which starts the sweep's summary in the log.
 *	NULL for a routine sweep, which logs no summary.
 */
struct msrshim_sweep {
	enum msrshim_event event;
	const char *occasion;
};

/**
 * struct msrshim_pin_ops - what the driver can do by pinning a vCPU to a pCPU
 * @check: Return 0 if @write can work, or else the error that @write would give.
 * @write: Write 0x19a or the energy bias, on a Xen without XENPF_msr_op.
 * @before_write: Time the pCPU before XENPF_msr_op clears 0x19a. Called only if
 *	the register's value does not say how much the repair will gain.
 * @after_write: Time the pCPU again after that write.
 * @conclude: Fill in each outcome's speedup and still_slowed, once all of the
 *	sweep's writes are done. It may pause dom0 only if may_pause is true.
 * @locate: Fill in the topology of the online pCPUs. Return 0 or an error.
 *
 * All but @check are called under the sweep lock, and may pause dom0. The last
 * four only gather information: their results never change what is written.
 */
struct msrshim_pin_ops {
	int (*check)(void);
	int (*write)(struct msrshim_pcpu *pcpu, u32 msr, u64 value);
	void (*before_write)(struct msrshim_pcpu *pcpu);
	void (*after_write)(struct msrshim_pcpu *pcpu);
	void (*conclude)(bool may_pause);
	int (*locate)(void);
};

/**
 * struct msrshim_settings - the module parameters of the same names
 * @repair: Repair without being asked.
 * @ignore_tpc: Repair even where ACPI's _TPC asks for throttling.
 * @enforce: Also clear levels that may be deliberate, at every watch tick.
 * @pin: Allow pinning a vCPU to a pCPU.
 * @watch: Seconds between watch ticks, or 0 for no watch.
 * @epb: The energy bias to give all pCPUs at load, or MSRSHIM_NO_EPB.
 *
 * No lock covers these. Root may change any but @pin and @epb during a sweep.
 */
struct msrshim_settings {
	bool repair;
	bool ignore_tpc;
	bool enforce;
	bool pin;
	unsigned int watch;
	int epb;
};

enum msrshim_sensor {
	MSRSHIM_CORE_SENSOR,
	MSRSHIM_PACKAGE_SENSOR,
};

/**
 * struct msrshim_temperature - a sensor's reading, in millidegrees Celsius
 * @input: The current temperature.
 * @max: The temperature at which the fans should run at full speed.
 * @crit: TjMax, the temperature at which the CPU slows itself.
 * @valid: Whether @input is valid.
 * @alarm: The CPU has been critically hot.
 */
struct msrshim_temperature {
	long input;
	long max;
	long crit;
	bool valid;
	bool alarm;
};

extern struct msrshim_settings msrshim_settings;

/* Until the unload, these three change only under the sweep lock. They may be read without it. */
extern struct list_head msrshim_pcpus;	/* sorted by pCPU number */
extern unsigned long msrshim_repairs;	/* how many times 0 has been written to 0x19a */
extern int msrshim_epb_for_all;		/* root's last bias for all pCPUs, or MSRSHIM_NO_EPB */

#define for_each_pcpu(pcpu) list_for_each_entry_lockless(pcpu, &msrshim_pcpus, node)

/* Called under the sweep lock at the end of each sweep, to announce the outcomes. */
typedef void msrshim_report_t(const struct msrshim_sweep *sweep);

/*
 * Run the first sweep, and start the watch. @pin_ops may be NULL. Call
 * msrshim_pcpus_stop() and msrshim_pcpus_free() even if this fails.
 */
int msrshim_pcpus_start(msrshim_report_t *report, const struct msrshim_pin_ops *pin_ops,
			const char *occasion);

/* Wait for a running sweep. After this, msrshim_sweep() does nothing. */
void msrshim_pcpus_stop(void);

/* Free the list. The caller must have removed every file that shows a pCPU. */
void msrshim_pcpus_free(void);

/*
 * Sweep the pCPU numbered @which, or MSRSHIM_ALL_PCPUS. For MSRSHIM_REQUEST, return
 * -EIO if an online pCPU could not be repaired. If the sweep is cut short, the watch
 * does the work that is left.
 */
int msrshim_sweep(enum msrshim_event event, unsigned int which, const char *occasion);

/* Ask Xen again which routes it offers, and then sweep all pCPUs. */
int msrshim_rescan(void);

/* Restart the watch's timer. Call this after changing msrshim_settings.watch. */
void msrshim_watch_rearm(void);

/*
 * Set a pCPU's energy bias, and restore it after each resume or hotplug.
 * MSRSHIM_ALL_PCPUS includes pCPUs that come online later; a failure on one pCPU
 * does not stop the others, and the first error is returned.
 */
int msrshim_set_epb(unsigned int which, u8 epb);

/* Return 0 if there is a way to write @msr, or else the error that a write would give. */
int msrshim_check_write(u32 msr);

/*
 * These four queries change nothing, and do not wait for a sweep. A negative result
 * is an error. With @fresh they read the hardware now. Without @fresh, which is for
 * ordinary users, they run no ACPI method and may return a value up to a second old.
 */
int msrshim_pcpu_read(struct msrshim_pcpu *pcpu, u32 msr, bool fresh, u64 *value);
int msrshim_read_temperature(struct msrshim_pcpu *pcpu, enum msrshim_sensor sensor, bool fresh,
			     struct msrshim_temperature *temp);
int msrshim_query_state(struct msrshim_pcpu *pcpu, bool fresh);	/* an enum msrshim_state */
int msrshim_query_status(bool fresh);	/* the worst enum msrshim_status of any pCPU */

/* A parked pCPU is an offline thread of an online core, on CPUs that have clock modulation. */
bool msrshim_is_parked(const struct msrshim_identity *id);

/* Whether @other is a different thread of the same core as @pcpu. */
bool msrshim_are_siblings(const struct msrshim_pcpu *pcpu, const struct msrshim_identity *other);

enum msrshim_status msrshim_status_of(enum msrshim_state state);

/* The words for each enum's values, as sysfs and uevents show them. */
extern const char * const msrshim_state_names[];
extern const char * const msrshim_status_names[];
extern const char * const msrshim_limit_names[];

#endif
