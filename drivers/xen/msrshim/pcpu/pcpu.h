/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The pCPUs and their care
 *
 * dom0 keeps a list of the host's physical CPUs. A pass goes through it: it
 * finds out what it can about each pCPU, decides, clears clock modulation, and
 * puts back the energy bias that root chose. Passes happen at load, after a
 * resume, when a pCPU or a route comes or goes, when root asks, and every so
 * often, which is called the watch. Each leaves an outcome in every pCPU, and
 * the listener tells the admin. What a pass could not finish stays due.
 *
 * A write is blind if the register cannot be read. A spell is a stretch of time
 * in which a pCPU is throttled, from when that is found until it is seen to end.
 *
 * Functions may sleep, and pass on the host layer's errors.
 */
#ifndef MSRSHIM_PCPU_H
#define MSRSHIM_PCPU_H

#include <linux/atomic.h>
#include <linux/rculist.h>

#include "host/host.h"
#include "pin/pin.h"

#define MSRSHIM_ALL_PCPUS	UINT_MAX
#define MSRSHIM_NO_EPB		(-1)

struct kobject;

/* Documentation/admin-guide/xen-msrshim.rst explains each. */
enum msrshim_state {
	MSRSHIM_UNKNOWN,
	MSRSHIM_OK,
	MSRSHIM_REPAIRED,
	MSRSHIM_CLEARED,
	MSRSHIM_THROTTLED,
	MSRSHIM_HELD,
	MSRSHIM_UNREACHABLE,
	MSRSHIM_OFFLINE,
	MSRSHIM_NR_STATES
};

/* From the best to the worst. */
enum msrshim_status { MSRSHIM_HEALTHY, MSRSHIM_UNVERIFIED, MSRSHIM_DEGRADED };

/* What the hardware itself slows a pCPU for, from the mildest to the gravest. */
enum msrshim_limit {
	MSRSHIM_NO_LIMIT,
	MSRSHIM_POWER_LIMIT,
	MSRSHIM_PROCHOT,
	MSRSHIM_THERMAL_LIMIT,
};

/* Why a pCPU is being examined. */
enum msrshim_event {
	MSRSHIM_QUERY,		/* someone reads its state */
	MSRSHIM_WATCH,		/* the timer */
	MSRSHIM_ARRIVAL,	/* it is new to us, or firmware has had it */
	MSRSHIM_SETTING,	/* root has switched on a parameter that allows more repairs */
	MSRSHIM_RESCAN,		/* a route or a pCPU may have come or gone */
	MSRSHIM_REQUEST,	/* root asks for a repair */
};

/**
 * struct msrshim_outcome - what the last pass learned about a pCPU
 * @found: it is throttled, and was not or was at another level
 * @repaired: a write ended its spell
 * @ended: its spell ended without a write
 * @released: ACPI no longer holds it
 * @no_faster: the timing of a blind write showed no gain
 * @still_slowed: its clock had regular gaps both before and after a write
 * @timing_disturbed: the timing of a blind write showed nothing
 * @modulation: the register before any write, or 0 if it could not be read
 * @epb_err: why its energy bias could not be put back, or 0
 * @limit: one that has begun, unless another was announced a short while ago
 */
struct msrshim_outcome {
	bool found, repaired, ended, released;
	bool no_faster, still_slowed, timing_disturbed;
	u8 modulation;
	int epb_err;
	enum msrshim_limit limit;
};

/**
 * struct msrshim_limits - what the watch has seen of a pCPU's limits
 * @shown: by the registers, at the last look
 * @counted: the same, but without a power limit that was not seen to slow it
 * @looks_at_power: how often it showed such a power limit
 * @quiet_looks: how many more looks announce nothing
 */
struct msrshim_limits {
	enum msrshim_limit shown, counted;
	unsigned int looks_at_power, quiet_looks;
};

/**
 * struct msrshim_pcpu - a physical CPU
 * @node: in msrshim_pcpus
 * @nr: Xen's number for it
 * @kobj: its folder in sysfs, which the listener owns
 * @id: what Xen last said of it
 * @topology: kept while it is offline
 * @state: after the last pass
 * @outcome: of the last pass
 * @throttled_count: how many spells it has had
 * @limited_count: how often the watch found that a limit had begun
 * @speedup: what the end of its last spell gained, in percent; 0 if not known
 * @epb: the energy bias that root asked for, or MSRSHIM_NO_EPB
 *
 * Only msrshim_pcpus_exit() frees one, so the list may be walked, and a single
 * member read, without the lock.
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
	/* private: */
	void *acpi_handle;
	bool limited;		/* by _TPC, when that was last evaluated */
	struct msrshim_limits limits;
	atomic_t due;		/* the DUE_ bits for the next pass; set without the lock too */
	int stranded;		/* those that lack a route, and so wait for a rescan */
	bool written;		/* in this pass, and that was not seen to fail */
	struct msrshim_timing timing;
	u8 spell;		/* the modulation of the spell that it is in, or 0 */
};

/**
 * struct msrshim_tally - the states of all pCPUs
 * @in_state: how many are in each
 * @status: the worst
 */
struct msrshim_tally {
	unsigned int in_state[MSRSHIM_NR_STATES];
	enum msrshim_status status;
};

/**
 * struct msrshim_pass - a pass that has just ended
 * @event: its cause
 * @occasion: that cause for a person; NULL for a routine pass
 * @tally: the states that it left
 */
struct msrshim_pass {
	enum msrshim_event event;
	const char *occasion;
	struct msrshim_tally tally;
	/* private: */
	bool may_time;		/* a write that needs no timing */
};

/**
 * struct msrshim_listener - the way up from this layer
 * @pcpu_added: a new pCPU is about to join the list; an error keeps it out
 * @pass_done: each pCPU has a new outcome
 * @epb_set: root has chosen an energy bias for all pCPUs
 *
 * All are called under the lock.
 */
struct msrshim_listener {
	int (*pcpu_added)(struct msrshim_pcpu *pcpu);
	void (*pass_done)(const struct msrshim_pass *pass);
	void (*epb_set)(u8 epb);
};

/**
 * struct msrshim_settings - the module parameters of these names
 * @repair: write without being asked
 * @ignore_tpc: write even where ACPI asks for throttling
 * @enforce: the watch clears any level, and writes blind
 * @watch: seconds between the watch's passes, or 0 for none
 * @epb: the energy bias for all pCPUs from load on, or MSRSHIM_NO_EPB
 */
struct msrshim_settings {
	bool repair, ignore_tpc, enforce;
	unsigned int watch;
	int epb;
};

/**
 * struct msrshim_temperature - a sensor's reading, in millidegrees Celsius
 * @input: now
 * @max: where the fans should run at full speed
 * @crit: TjMax
 * @valid: @input is
 * @alarm: the CPU has been critically hot
 */
struct msrshim_temperature {
	long input, max, crit;
	bool valid;
	bool alarm;
};

extern struct msrshim_settings msrshim_settings;
extern struct list_head msrshim_pcpus;	/* in order of number */
extern unsigned long msrshim_repairs;	/* how often a pCPU was written to clear it */
extern int msrshim_epb_for_all;		/* what root last chose for all, or MSRSHIM_NO_EPB */

#define for_each_pcpu(pcpu) list_for_each_entry_lockless(pcpu, &msrshim_pcpus, node)

/**
 * msrshim_pcpus_start() - make the first pass, and start the later ones
 * @listener: the way up
 * @occasion: starts the log line of that pass
 *
 * Return: 0 or an error. Either way msrshim_pcpus_exit() must follow in the end.
 */
int msrshim_pcpus_start(const struct msrshim_listener *listener, const char *occasion);

/**
 * msrshim_pcpus_stop() - make no more passes
 */
void msrshim_pcpus_stop(void);

/**
 * msrshim_pcpus_exit() - free the pCPUs, once nothing can use them
 */
void msrshim_pcpus_exit(void);

/**
 * msrshim_watch_rearm() - follow a change of the watch's interval
 */
void msrshim_watch_rearm(void);

/**
 * msrshim_pcpus_review() - follow a change of the settings or the routes
 * @event: for the pass
 * @occasion: the cause, for the log
 *
 * Context: Any that may sleep. Before the start and after the stop it does nothing.
 */
void msrshim_pcpus_review(enum msrshim_event event, const char *occasion);

/**
 * msrshim_run_pass() - make a pass now
 * @event: its cause
 * @which: the pCPU that it is about, or MSRSHIM_ALL_PCPUS
 * @occasion: the cause for a person; with NULL only an arrival is logged
 *
 * Return: 0 or an error; -EBUSY if another pass went on for too long. A request gets
 * -EIO if an online pCPU was missed. Either way the watch does what is left.
 */
int msrshim_run_pass(enum msrshim_event event, unsigned int which, const char *occasion);

/**
 * msrshim_query_state() - a pCPU's state now
 * @pcpu: the pCPU
 * @privileged: whether to evaluate _TPC, and to remember that a pCPU came or went
 *
 * It writes no register, logs nothing and waits for no pass. Unless @privileged it
 * changes nothing, and during a pass nobody is privileged.
 *
 * Return: An enum msrshim_state, or an error.
 */
int msrshim_query_state(struct msrshim_pcpu *pcpu, bool privileged);

/**
 * msrshim_query_status() - the worst of msrshim_query_state() over all pCPUs
 * @privileged: as there
 *
 * Return: An enum msrshim_status, or an error.
 */
int msrshim_query_status(bool privileged);

/**
 * msrshim_query_parked() - whether a pCPU is an offline thread of an online core
 * @pcpu: the pCPU
 *
 * Return: 1, 0 or an error.
 */
int msrshim_query_parked(const struct msrshim_pcpu *pcpu);

/**
 * msrshim_count_parked() - how many pCPUs were parked at the last pass
 *
 * Return: The number, or 0 on CPUs that have no clock modulation.
 */
unsigned int msrshim_count_parked(void);

/**
 * msrshim_state_name() - the word for a state
 * @state: the state
 *
 * Return: The word.
 */
const char *msrshim_state_name(enum msrshim_state state);

/**
 * msrshim_status_name() - the word for a status
 * @status: the status
 *
 * Return: The word.
 */
const char *msrshim_status_name(enum msrshim_status status);

/**
 * msrshim_limit_name() - the word for a limit
 * @limit: the limit
 *
 * Return: The word.
 */
const char *msrshim_limit_name(enum msrshim_limit limit);

/**
 * msrshim_set_epb() - set the energy bias, and put it back after each later arrival
 * @which: a pCPU, or MSRSHIM_ALL_PCPUS, which includes those that come online later
 * @epb: up to MSRSHIM_EPB_MAX
 *
 * Return: 0, or the first error; the other pCPUs are still set. -EPERM under lockdown.
 */
int msrshim_set_epb(unsigned int which, u8 epb);

/**
 * msrshim_query_mhz() - estimate a pCPU's effective clock, in about 0.1 seconds
 * @pcpu: the pCPU
 *
 * Return: MHz or an error; -ETIMEDOUT if dom0 got too little time there.
 */
int msrshim_query_mhz(const struct msrshim_pcpu *pcpu);

/**
 * msrshim_read_temperature() - read a sensor
 * @pcpu: Xen's number for a pCPU that has it
 * @package: the package's sensor, and not the core's
 * @temp: gets the reading
 *
 * Context: It takes no lock.
 * Return: 0 or an error; -ENODATA if the CPU gives no TjMax.
 */
int msrshim_read_temperature(unsigned int pcpu, bool package, struct msrshim_temperature *temp);

#endif
