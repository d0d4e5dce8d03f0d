/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What xen-msrshim-check knows about a host. The program has four parts:
 *
 *   source/  is the one door to the host; it records, or plays back
 *   read/    fills a struct host, and repairs if it was asked to
 *   judge/   turns that into a struct verdict, and touches nothing else
 *   print/   writes both in one of the formats
 */
#ifndef CHECK_HOST_H
#define CHECK_HOST_H

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "sample.h"

#define PROGRAM		"xen-msrshim-check"
#define PARAMETERS	"/sys/module/xen_msrshim/parameters"
#define BIT(nr)		(1U << (nr))
#define CLOCKSOURCE	"/sys/devices/system/clocksource/clocksource0"
#define ARRAY_SIZE(a)	((int)(sizeof(a) / sizeof(*(a))))

/* A number that this Xen, this version of the module or this user cannot read. */
#define NOT_KNOWN	LONG_MIN

/* As many as Xen can be built for. */
#define MAX_PCPUS	16383
#define WORD_SIZE	80
#define LINE_SIZE	256
#define TEXT_SIZE	640

/* A pCPU is low below this percentage of the nominal speed, and slow below the next. */
#define LOW_PERCENT	85
#define SLOW_PERCENT	70
/* From this load on, Xen's average is a pCPU's speed. ondemand asks for its maximum well below. */
#define BUSY_PERCENT	90
/* Small cores of 2,500 MHz exist beside a nominal 3,686. */
#define SMALL_CORE_PERCENT	60

/*
 * In IA32_THERM_STATUS, and but for the last in IA32_PACKAGE_THERM_STATUS. The bit above
 * each says that it has been set since the boot.
 */
#define LIMIT_THERMAL	0x0001
#define LIMIT_PROCHOT	0x0004
#define LIMIT_CRITICAL	0x0010
#define LIMIT_POWER	0x0400
#define LIMIT_CURRENT	0x1000

/* Turbo normally runs at the power or current limit, so only the others are alarming as such. */
#define HEAT_LIMITS	(LIMIT_THERMAL | LIMIT_PROCHOT | LIMIT_CRITICAL)
#define POWER_LIMITS	(LIMIT_POWER | LIMIT_CURRENT)

#define MODULATION_ON	0x10	/* in IA32_CLOCK_MODULATION */

/* The first four are the exit codes. A note is never the verdict. */
enum level { OK, WARNING, CRITICAL, UNKNOWN, NOTE };

enum state {
	STATE_UNKNOWN, STATE_OK, STATE_REPAIRED, STATE_CLEARED, STATE_THROTTLED, STATE_HELD,
	STATE_UNREACHABLE, STATE_OFFLINE, NR_STATES
};

/* A cpufreq driver of Xen's that has no P-states. */
struct driver {
	const char *words;	/* in xenpm's output */
	enum { AVERAGE_BY_BASE, AVERAGE_IN_MHZ } average;
	bool by_itself;		/* the CPU chooses its speed, with no governor */
	const char *reset;	/* the command that lifts its limits, or NULL */
	const char *balance;	/* and the one that undoes a preference for saving power */
};

/* What Xen's cpufreq driver may ask of a pCPU. Speeds are in MHz, and may be NOT_KNOWN. */
struct policy {
	bool known;
	const struct driver *driver;	/* NULL for ACPI's P-states */
	char governor[16];	/* empty where the CPU chooses its own speed, as under HWP */
	bool stalled;		/* the governor has never started */
	long top, lowest;	/* of the P-states */
	long base;		/* the fastest without turbo */
	long allowed;		/* the fastest that firmware's _PPC allows */
	long minimum, maximum;	/* for the governor */
	long current;
	long chosen;		/* for the governor "userspace" */
	long preference;	/* HWP's, from 0 for speed to 255 for saving power */
	bool has_turbo, turbo_on;
};

/* Xen's sums for a pCPU since the boot: of its time in each P-state, or of its idle time. */
struct counters {
	bool known, is_idle_time;
	double ms, mhz_times_ms;
};

/* The time between two readings of the counters, and by how much that may be wrong. */
struct window {
	double ms, doubt_ms;
	double end_ms, end_doubt_ms;
};

/* What the counters show of a pCPU in such a window. Any may be NOT_KNOWN. */
struct activity {
	long busy_percent, awake_ms;
	long asked_mhz, given_mhz;	/* the means while it was awake */
	long asked_last_mhz;
	long deep_percent;		/* of the time, in C-states beyond C1 */
	bool by_idle_counter;		/* busy_percent is by Xen's own clock, and certain */
};

/* What Xen's average is evidence of. */
enum load {
	LOAD_UNPROVEN,
	LOAD_SATURATED,		/* so the average is its speed */
	LOAD_STARVED,		/* it gets far less than Xen asks for */
};

/* How far an earlier run got with a pCPU that stayed low. */
enum attempt { NOT_TRIED, TRIED_REPAIR, TRIED_PARKED };

/* The first numbers are named after their files in sysfs, and any of them can be NOT_KNOWN. */
struct pcpu {
	int nr;
	enum state state;
	long mhz;
	int speed_error;		/* the errno that reading "speed" gave, or 0 */
	long temperature;		/* in millidegrees Celsius */
	long thermal_status;
	long package_thermal_status;
	long limited_count;
	long clock_modulation;
	long energy_perf_bias;
	long throttled_count;
	long speedup;			/* in percent */
	long parked;

	long package, core;
	struct policy policy;
	struct activity activity;
	struct counters counters;
	double deep_ms, all_ms;		/* since the boot: in C-states beyond C1, and in any */
	double running_ms;		/* and in C0, which is not idle */
	int crowded;			/* in how many samples too many vCPUs wanted it */
	enum load load;
	bool resting;			/* a measurement did not make the governor raise it */
	bool logged_hot, logged_cool;	/* in Xen's log: ever too hot; and no longer */
	bool cured_by_xen;		/* its log says that it cleared the modulation */
	enum attempt tried;

	long mhz_before;		/* before this run's repair */
	long count_before;
	enum state state_before;
	bool woken;			/* by this run, with --parked */
	enum state state_awake;
};

/* Why there is nothing to judge. */
enum obstacle {
	NO_OBSTACLE, NOT_DOM0, IN_GUEST, NOT_LOADED, UNLOADED_MEANWHILE, NOT_ROOT, NO_NOMINAL_SPEED,
	TIMED_OUT, GUESTS_RUNNING, GUESTS_NOT_KNOWN, WAKE_FAILED, KEEPER_KILLED,
};

/* Whether Xen has a working cpufreq driver. */
enum cpufreq {
	CPUFREQ_NOT_SEEN,
	CPUFREQ_WORKS,
	CPUFREQ_NOT_HANDED_OVER,	/* xen-acpi-processor is not loaded */
	CPUFREQ_NO_P_STATES,
	CPUFREQ_DISABLED,		/* by Xen's command line, or for lack of a driver */
};

#define MAX_SETTINGS	16

/* A parameter of the loaded module. */
struct setting {
	char name[32];
	char value[4096];
};

enum stored_kind {
	STORED_OPTIONS,		/* settings for the next load */
	STORED_MISSPELT,	/* the same, for a name that is only like the module's */
	STORED_BLOCK,		/* a blacklist or the like, which keeps the module from loading */
	STORED_LOAD,		/* it has the module loaded at each boot */
};

/* A line of a configuration file, or a word of the kernel's command line, about the module. */
struct stored {
	enum stored_kind kind;
	const char *place;
	const char *text;	/* all of it */
	const char *words;	/* what follows the module's name */
};

/* Fewer samples of the vCPUs may show no more than a burst. */
#define MIN_SAMPLES	4
/* So many busy vCPUs for each pCPU are a crowd. Each then loses a fifth of its time. */
#define CROWDED_RATIO	1.25

/* Refused MSR accesses a second. */
#define STORM_RATE	10000
#define MAX_STORMS	128

/* An access that the module lists as storming. */
struct storm {
	unsigned int msr;
	char access[6], outcome[16];
	char caller[128];		/* empty if it is not known */
	long count, per_second;
};

/* Whether dom0 may run on a pCPU of its choice. */
enum pinning { PINS_ALLOWED, PINS_FORBIDDEN, PINS_UNSAFE, PINS_LEFT_OUT };

enum refusal { NOT_REFUSED, BAD_SETTING, BAD_SIGNATURE, LOGGED_ERROR };

/* How the module is installed. An empty text means that there is no such thing. */
struct setup {
	char kernel_without[WORD_SIZE];	/* the newest installed kernel, if it lacks the module */
	bool in_newest_kernel, runs_newest_kernel;
	bool by_dkms, without_dkms, from_module_rpm, built_in;

	bool configuration_seen;	/* so a line that was not found is really missing */
	bool parked_unit_enabled;

	/* These are read only if the module is not loaded. */
	bool in_running_kernel;
	enum refusal refused;
	char refusal[LINE_SIZE];	/* the log's line about that */
};

/* A domain, and what a row of samples of its vCPUs has shown. */
struct domain {
	char name[WORD_SIZE];		/* empty in a report */
	bool exists, stopped;		/* paused, shut down or dying */
	const char *scheduler;		/* "credit" or "credit2"; NULL for one that has no caps */
	long weight;
	long cap_percent;		/* of one pCPU, or 0 */

	bool waited;
	int capped, crowded;		/* in how many samples its cap, or others, held it back */
	int beside_idle;		/* and in how many of the latter a pCPU of its pool idled */
	int busy, rivals, room;		/* its busy vCPUs; all that want its pCPUs; those pCPUs */
};

/* A reading of /proc/stat. */
struct ticks {
	long all, idle, iowait, steal;	/* over all vCPUs, since the boot */
	long tasks;			/* that want to run now, but for the check */
};

/* What Linux says of the domain that the check runs in. Any may be NOT_KNOWN. */
struct own_domain {
	long steal_percent;		/* of a guest's whole time, in one second */
	long wanted_ticks;		/* how much of that second its vCPUs wanted to run, or 0 */
	long stolen_ticks;		/* and how much of it they had to wait */
	bool could_use_tsc;		/* a guest keeps time by "xen", and Linux offers "tsc" */
	long total_kb, available_kb, balloon_kb, target_kb;
	long stalled_percent;		/* of the last minute, for lack of memory */
	long io_stalled_percent;	/* and with every task waiting for I/O */
	struct ticks first_ticks, last_ticks;	/* of this run; all 0 if none were read */
};

struct cpu {
	bool is_amd, has_boost;
	bool is_hybrid;			/* the model is known to have small cores */
	bool runs_at_higher_duty;	/* of a core's threads, so one cannot slow the other */
};

struct host {
	enum obstacle obstacle;
	char detail[LINE_SIZE];		/* what another program said about the obstacle */
	struct setup setup;
	bool loaded;			/* the module; without it only Xen is asked */
	struct cpu cpu;
	long parked_repaired_at;	/* throttlings_online() after the last --parked */

	enum cpufreq cpufreq;
	char cpufreq_unseen[WORD_SIZE];	/* why it was not seen */
	const char *failed_xenpm;	/* a call that failed, although xenpm works; or NULL */
	bool has_command_line;		/* Xen's was seen */
	char cpufreq_option[WORD_SIZE];	/* the one there that counts, whole */
	char cpufreq_file[LINE_SIZE];	/* the file of GRUB's that has that, if any */
	bool schedules_cores;		/* sched-gran= */
	const char *xen_log;		/* its lines that matter, or NULL */
	int resumes;			/* from S3, by that log */
	long xen_minor, xen_patch;	/* 17 and 5 for Xen 4.17.5 */
	bool c_states_limited;		/* to C1 */
	char distro_id[WORD_SIZE];	/* one that judge/distro.c knows, or empty */
	bool turbo_disabled;		/* in IA32_MISC_ENABLE */
	struct window window;

	int nr_domains, samples;
	struct domain *domains;		/* by their ids */
	bool domains_unseen;
	struct own_domain own;
	struct sample sample;

	int nr_settings, nr_stored;
	struct setting settings[MAX_SETTINGS];
	struct stored *stored;		/* in the order in which modprobe joins them */

	/* About this run. */
	long time;			/* in seconds since 1970 */
	bool by_root;
	unsigned int accepted;		/* a mask of causes, as judge/checks.c numbers them */
	bool measured;
	bool repaired;
	int repair_error;
	int timeout;
	bool tried_waking;		/* parked pCPUs */
	char park_command[LINE_SIZE];	/* what failed to park the woken pCPUs again */

	char status[WORD_SIZE];
	long hypercall;
	long repairs;
	long nominal_mhz;
	long rated_mhz;			/* a laptop's base clock, if far below that; or 0 */
	long energy_perf_bias;		/* what root asked for, for all pCPUs */
	enum pinning pinning;

	long refused_count, spared_count;
	long refused_per_second;	/* known only if that looked like a storm */
	int nr_storms;
	struct storm storms[MAX_STORMS];

	int nr_pcpus;
	struct pcpu *pcpus;		/* in the order of their numbers */
};

#define for_each_pcpu(pcpu, host) \
	for ((pcpu) = (host)->pcpus; (pcpu) != (host)->pcpus + (host)->nr_pcpus; (pcpu)++)

/* For how many pCPUs of @host the expression @test holds, in which "pcpu" is each in turn. */
#define count_pcpus(host, test) ({		\
	const struct pcpu *pcpu;		\
	int count_ = 0;				\
						\
	for_each_pcpu(pcpu, host)		\
		count_ += !!(test);		\
	count_;					\
})

extern const char * const state_names[NR_STATES];

struct host blank_host(void);
struct pcpu blank_pcpu(int nr);

bool has_ended(const struct storm *storm);
/* Returns NULL unless @nr is above every number so far. */
struct pcpu *add_pcpu(struct host *host, long nr);
/* The pCPU of that number, or NULL. */
struct pcpu *find_pcpu(const struct host *host, long nr);

/* Whether @mhz is known, and below that percentage of the nominal speed. */
bool is_below(const struct host *host, long mhz, int percent);
bool is_low(const struct host *host, const struct pcpu *pcpu);
/* The most that Xen's settings let it ask for, in MHz; or NOT_KNOWN. */
long ceiling_of(const struct pcpu *pcpu);
bool was_throttled(const struct pcpu *pcpu);
bool is_online(const struct pcpu *pcpu);
bool is_unmeasured(const struct pcpu *pcpu);
bool is_parked(const struct pcpu *pcpu);
/* The register was read, and clock modulation is off. */
bool is_verified(const struct pcpu *pcpu);
/* This run woke it, and it was then repaired or found healthy. */
bool was_treated_awake(const struct pcpu *pcpu);

/* The LIMIT_ bits of the core and its package that are set now, and those set only earlier. */
long limits_now(const struct pcpu *pcpu);
long limits_earlier(const struct pcpu *pcpu);
bool is_cool(const struct pcpu *pcpu);
/* In millidegrees Celsius, or NOT_KNOWN. */
long package_temperature(const struct pcpu *pcpu);

/* How often the online pCPUs were found throttled, in all. */
long throttlings_online(const struct host *host);

/* Whether so many samples of the vCPUs are most of them, and enough to go by. */
bool is_mostly(const struct host *host, int samples);

/* The module's parameter of that name, or NULL. */
struct setting *find_setting(const struct host *host, const char *name);

/* Whether the module fails with that errno when dom0 gets too little time. */
bool lacks_time(int error);

/* How dom0 gets to the pCPU's registers: "hypercall", "pin" or "none". */
const char *route_name(const struct host *host, const struct pcpu *pcpu);

#endif
