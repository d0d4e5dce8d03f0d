/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * struct host: everything that xen-msrshim-check knows about the system that it examines.
 *
 * The program has four parts:
 *
 *   source/  makes every access to the system, and can record or replay those accesses
 *   read/    fills a struct host from source/, and repairs if --repair was given
 *   judge/   turns the struct host into a struct verdict, with no other input or output
 *   print/   writes the host and the verdict in one of the output formats
 *
 * A pCPU is a physical CPU (a hardware thread), and a vCPU is a domain's virtual CPU. A pCPU is
 * "throttled" while clock modulation is on, and "parked" while Xen keeps it offline, as with smt=0.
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

#include "pcpu/states.h"
#include "sample.h"

#define PROGRAM		"xen-msrshim-check"
#define PARAMETERS	"/sys/module/xen_msrshim/parameters"
#define CLOCKSOURCE	"/sys/devices/system/clocksource/clocksource0"

#define BIT(nr)		(1U << (nr))
#define ARRAY_SIZE(a)	((int)(sizeof(a) / sizeof(*(a))))

/*
 * A number that this Xen, this version of the module or this user cannot read. It is below every
 * real value, so "value > limit" is false for it, but "value < limit" needs a test for it first.
 */
#define NOT_KNOWN	LONG_MIN

/* The most pCPUs that Xen can be built for. */
#define MAX_PCPUS	16383

/* Sizes in bytes of the buffers for text that is read from the host. */
#define WORD_SIZE	80
#define LINE_SIZE	256

/* A pCPU is "low" below LOW_PERCENT of the nominal speed, and "slow" below SLOW_PERCENT. */
#define LOW_PERCENT	85
#define SLOW_PERCENT	70
/*
 * From this load on, Xen's average frequency of a pCPU counts as that pCPU's speed. The governor
 * ondemand already asks for its maximum at a much lower load.
 */
#define BUSY_PERCENT	90
/* A pCPU with less load than this counts as idle. */
#define MOSTLY_IDLE_PERCENT	10
/* A hybrid CPU's small cores reach this share of the nominal speed, as 2,500 of 3,686 MHz do. */
#define SMALL_CORE_PERCENT	60

/* Status bits in IA32_THERM_STATUS. IA32_PACKAGE_THERM_STATUS has all but LIMIT_CURRENT. */
#define LIMIT_THERMAL	0x0001
#define LIMIT_PROCHOT	0x0004
#define LIMIT_CRITICAL	0x0010
#define LIMIT_POWER	0x0400
#define LIMIT_CURRENT	0x1000
/* The bit above each status bit is its log bit, which stays set once the status bit was set. */
#define LIMIT_LOG_SHIFT	1

/* Turbo normally runs at the power or current limit, so only a heat limit is alarming by itself. */
#define HEAT_LIMITS	(LIMIT_THERMAL | LIMIT_PROCHOT | LIMIT_CRITICAL)
#define POWER_LIMITS	(LIMIT_POWER | LIMIT_CURRENT)

/* The enable bit in IA32_CLOCK_MODULATION. */
#define MODULATION_ON	0x10

/* How grave a finding is. The first four values are also the exit codes. */
enum level {
	OK = 0,
	WARNING = 1,
	CRITICAL = 2,
	UNKNOWN = 3,
	NOTE,		/* only information; never the verdict */
};

/* A cpufreq driver in Xen that does not use ACPI's P-states, such as HWP. */
struct driver {
	const char *words;	/* what identifies the driver in xenpm's output */
	enum {
		AVERAGE_BY_BASE,	/* Xen computes its average from the base clock */
		AVERAGE_IN_MHZ,		/* Xen computes it from the nominal speed */
	} average;
	bool by_itself;		/* the CPU chooses its own speed, with no governor */
	const char *reset;	/* the command that lifts the driver's limits, or NULL */
	const char *balance;	/* the command that undoes a preference for saving power */
};

/* What Xen's cpufreq driver may ask of a pCPU. Speeds are in MHz. Any number may be NOT_KNOWN. */
struct policy {
	bool known;			/* xenpm showed a policy for this pCPU */
	const struct driver *driver;	/* NULL for ACPI's P-states */
	char governor[16];		/* empty if the CPU chooses its own speed, as under HWP */
	bool stalled;			/* the governor has never started */
	long top;			/* the fastest P-state */
	long lowest;			/* the slowest P-state */
	long base;			/* the fastest speed without turbo */
	long allowed;			/* the fastest speed that the firmware's _PPC allows */
	long minimum;			/* the least that the governor may ask for */
	long maximum;			/* the most that the governor may ask for */
	long current;			/* what Xen asks for now */
	long chosen;			/* the speed that is set for the governor "userspace" */
	long preference;		/* HWP's, from 0 (speed) to 255 (saving power) */
	bool has_turbo;			/* the pCPU is known to have turbo */
	bool turbo_on;			/* xenpm shows turbo as enabled */
};

/* Xen's totals for one pCPU since the boot. */
struct counters {
	bool known;		/* xenpm showed the totals */
	bool is_idle_time;	/* @ms is the idle time, and not the time in P-states */
	double ms;		/* the time in all P-states together, or the idle time */
	double mhz_times_ms;	/* the sum of each P-state's speed times the time spent in it */
};

/* The time between two readings of the counters. xenpm reads them at some point while it runs. */
struct window {
	double ms;		/* the length of the window */
	double doubt_ms;	/* by how much @ms may be wrong */
	double end_ms;		/* when the last reading was made */
	double end_doubt_ms;	/* by how much @end_ms may be wrong */
};

/* What the counters show of one pCPU during a window. Any number may be NOT_KNOWN. */
struct activity {
	long busy_percent;	/* the share of the window in which the pCPU was not idle */
	long awake_ms;		/* the same, as a time */
	long asked_mhz;		/* the mean speed that Xen asked for while the pCPU was awake */
	long given_mhz;		/* the mean speed that the pCPU had while it was awake */
	long asked_last_mhz;	/* the speed that Xen asked for at the end of the window */
	long deep_percent;	/* the share of the time in C-states deeper than C1 */
	bool by_idle_counter;	/* @busy_percent is from Xen's own clock, and so is certain */
};

/* Whether Xen's average frequency of a pCPU counts as its speed, and why. */
enum load {
	LOAD_UNPROVEN,		/* it does not count: the pCPU may just be idle */
	LOAD_SATURATED,		/* the pCPU was busy nearly all the time */
	LOAD_STARVED,		/* the pCPU gets far less than Xen asks for */
};

/* What an earlier run has tried on a pCPU that stayed low. Files and reports store the numbers. */
enum attempt {
	NOT_TRIED = 0,
	TRIED_REPAIR = 1,	/* --repair */
	TRIED_PARKED = 2,	/* --repair --parked */
};

/* One pCPU. Any member of type long may be NOT_KNOWN. */
struct pcpu {
	int nr;				/* Xen's number for the pCPU */
	long mhz;			/* the measured speed, or Xen's average; see @load */
	int speed_error;		/* the errno from reading the file "speed", or 0 */

	/* From the module's files of the same names in sysfs. */
	enum msrshim_state state;
	long temperature;		/* of the core, in millidegrees Celsius */
	long thermal_status;		/* IA32_THERM_STATUS */
	long package_thermal_status;	/* IA32_PACKAGE_THERM_STATUS */
	long limited_count;		/* how often a thermal, PROCHOT or power limit began */
	long clock_modulation;		/* IA32_CLOCK_MODULATION */
	long energy_perf_bias;		/* from 0 (performance) to 15 (power saving) */
	long throttled_count;		/* how often the module found the pCPU throttled */
	long speedup;			/* the speed after the last repair, in percent of before */
	long parked;			/* 1 if Xen keeps the pCPU offline, else 0 */

	/* From xenpm and xl. */
	long package;			/* the number of the pCPU's socket */
	long core;			/* the number of its core within that socket */
	struct policy policy;
	struct activity activity;
	struct counters counters;
	double deep_ms;			/* the time in C-states deeper than C1, since the boot */
	double all_ms;			/* the time in any C-state, since the boot */
	double running_ms;		/* the time in C0, which is not idle, since the boot */
	int contended;			/* in how many samples too many vCPUs wanted the pCPU */
	enum load load;
	bool resting;			/* measuring did not make the governor raise the clock */

	/* From Xen's log. */
	bool logged_hot;		/* the pCPU has been too hot at some time */
	bool logged_cool;		/* its temperature has since returned to normal */
	bool cured_by_xen;		/* Xen itself has switched its clock modulation off */

	/* About repairs by the check. */
	enum attempt tried;
	long mhz_before;		/* @mhz before this run's repair */
	long count_before;		/* @throttled_count before this run's repair */
	enum msrshim_state state_before;	/* @state before this run's repair */
	bool woken;			/* this run brought the pCPU online, for --parked */
	enum msrshim_state state_awake;	/* @state after the repair, before it was parked again */
};

/* What kept the check from examining the pCPUs, or from repairing them. */
enum obstacle {
	NO_OBSTACLE,
	NOT_DOM0,		/* this system is not the dom0 of a Xen host */
	IN_GUEST,		/* this is a Xen guest, which is judged by what it can see */
	NOT_LOADED,		/* the module is needed, and is not loaded */
	UNLOADED_MEANWHILE,	/* the module was unloaded during the check */
	NOT_ROOT,		/* measuring needs root */
	NO_NOMINAL_SPEED,	/* there is no speed to compare a measurement with */
	TIMED_OUT,		/* --timeout has passed */
	GUESTS_RUNNING,		/* --parked: a guest exists */
	GUESTS_NOT_KNOWN,	/* --parked: xl list failed */
	WAKE_FAILED,		/* --parked: xen-hptool could not wake the parked pCPUs */
	WAKER_KILLED,		/* --parked: the process that wakes and parks them was killed */
};

/* Whether Xen has a working cpufreq driver. */
enum cpufreq {
	CPUFREQ_NOT_SEEN,		/* the check could not find out */
	CPUFREQ_WORKS,
	CPUFREQ_NOT_HANDED_OVER,	/* xen-acpi-processor is not loaded */
	CPUFREQ_NO_P_STATES,		/* the firmware offers no P-states */
	CPUFREQ_DISABLED,		/* by Xen's command line, or for lack of a driver */
};

#define MAX_SETTINGS	16

/* A parameter of the loaded module, as sysfs shows it. */
struct setting {
	char name[32];
	char value[4096];
};

enum stored_kind {
	STORED_OPTIONS,		/* settings for the next load of the module */
	STORED_MISSPELT,	/* settings for a name that only resembles the module's */
	STORED_BLOCK,		/* a blacklist or the like, which keeps the module from loading */
	STORED_LOAD,		/* an entry that has the module loaded at each boot */
};

/* A line of a configuration file, or a word of the kernel's command line, about the module. */
struct stored {
	enum stored_kind kind;
	const char *place;	/* like "line 2 of /etc/modprobe.d/my.conf" */
	const char *text;	/* the whole line or word */
	const char *words;	/* the part of @text that follows the module's name */
};

/* The check samples the vCPUs' states repeatedly. Fewer samples than this may show just a burst. */
#define MIN_SAMPLES	4
/* With this many busy vCPUs for each pCPU, each vCPU loses a fifth of its time. */
#define CONTENTION_RATIO	1.25

/* More refused MSR accesses a second than this, in all, are a flood. */
#define FLOOD_RATE	10000
#define MAX_STORMS	128

/* A storm that the module lists: Xen refuses accesses to one MSR over 200 times a second. */
struct storm {
	unsigned int msr;
	char access[6];		/* "read" or "write" */
	char outcome[16];	/* "ended", or the module's word for why the storm goes on */
	char caller[128];	/* the program or function; empty if it is not known */
	long count;		/* the refused accesses so far */
	long per_second;	/* their rate, or NOT_KNOWN */
};

/* Whether the module may pin a vCPU of dom0 to a pCPU of its choice. */
enum pinning {
	PINS_ALLOWED,
	PINS_FORBIDDEN,		/* by pin=N */
	PINS_UNSAFE,		/* Xen's scheduler is not known to be safe for a pin */
	PINS_LEFT_OUT,		/* the module was built without CONFIG_XEN_MSRSHIM_PIN */
};

/* What the kernel's log says about why the module is not loaded. */
enum refusal {
	NOT_REFUSED,
	BAD_SETTING,		/* the load failed because of a parameter */
	BAD_SIGNATURE,		/* the kernel refused a module that it does not trust */
	LOGGED_ERROR,		/* the module's last message was some other error */
};

/* How the module is installed. */
struct setup {
	char kernel_without[WORD_SIZE];	/* the newest kernel, if it lacks the module; or empty */
	bool in_newest_kernel;		/* the newest installed kernel has the module */
	bool runs_newest_kernel;	/* the running kernel is the newest installed kernel */
	bool by_dkms;			/* DKMS builds the module */
	bool without_dkms;		/* "make install DKMS=no" installed the module */
	bool from_module_rpm;		/* the RPM xen-msrshim-module installed the module */
	bool built_in;			/* the driver is part of the running kernel */

	bool configuration_seen;	/* the files that configure the boot could be read */
	bool parked_unit_enabled;	/* xen-msrshim-parked.service runs at each boot */

	/* These are read only if the module is not loaded. */
	bool in_running_kernel;		/* the module is installed for the running kernel */
	enum refusal refused;
	char refusal[LINE_SIZE];	/* the log's line that @refused is based on */
};

/* A domain, and what the samples of its vCPUs' states have shown. */
struct domain {
	char name[WORD_SIZE];	/* empty in a report */
	bool exists;		/* a domain has this id */
	bool stopped;		/* the domain is paused, shut down or dying */
	const char *scheduler;	/* "credit" or "credit2"; NULL for a scheduler without caps */
	long weight;		/* the scheduler's weight; the default is 256 */
	long cap_percent;	/* the cap, in percent of one pCPU; or 0 for none */

	bool waited;		/* a vCPU was seen waiting for a pCPU */
	int capped;		/* in how many samples the cap held the domain back */
	int contended;		/* in how many samples too many vCPUs wanted its pCPUs */
	int beside_idle;	/* in how many of those samples a pCPU of its cpupool was idle */
	int busy;		/* how many of the domain's vCPUs were busy */
	int rivals;		/* how many busy vCPUs, of all domains, wanted its pCPUs */
	int room;		/* how many pCPUs those vCPUs had to share */
};

/* A reading of /proc/stat. Times are in clock ticks, summed over all vCPUs since the boot. */
struct ticks {
	long all;
	long idle;
	long iowait;
	long steal;
	long tasks;		/* how many tasks want to run now, not counting the check */
};

/* What Linux says of the domain that the check runs in. Percentages and sizes may be NOT_KNOWN. */
struct own_domain {
	/* In a guest, during one second. */
	long steal_percent;		/* the steal time, as a share of the guest's whole time */
	long wanted_ticks;		/* for how long its vCPUs wanted to run; 0 if not known */
	long stolen_ticks;		/* for how much of that time they had to wait */

	bool could_use_tsc;		/* a guest keeps time by "xen", and Linux offers "tsc" */
	long total_kb;			/* MemTotal in /proc/meminfo */
	long available_kb;		/* MemAvailable in /proc/meminfo */
	long balloon_kb;		/* the domain's current size, by the balloon driver */
	long target_kb;			/* the size that the balloon driver aims for */
	long stalled_percent;		/* the share of the last minute spent waiting for memory */
	long io_stalled_percent;	/* the share of it in which every task waited for I/O */
	struct ticks first_ticks;	/* this run's first reading; all 0 if there is none */
	struct ticks last_ticks;	/* this run's last reading; all 0 if there is none */
};

/* What follows from the CPU's vendor, model and feature flags. */
struct cpu {
	bool is_amd;			/* AMD's CPUs have no IA32_CLOCK_MODULATION */
	bool has_boost;			/* one of AMD's Zen CPUs, which all have boost */
	bool is_hybrid;			/* the model is known to have small cores */
	bool runs_at_higher_duty;	/* a throttled thread does not slow its sibling */
};

/* Unless a comment says otherwise, a member of type long may be NOT_KNOWN, and a text empty. */
struct host {
	enum obstacle obstacle;
	char detail[LINE_SIZE];		/* what another program said about the obstacle */
	struct setup setup;
	bool loaded;			/* the module is loaded; without it only Xen is asked */
	struct cpu cpu;
	long parked_repaired_at;	/* throttlings_online() after the last --parked */

	/* About Xen and the distribution. */
	enum cpufreq cpufreq;
	char cpufreq_unseen[WORD_SIZE];	/* why @cpufreq is CPUFREQ_NOT_SEEN */
	const char *failed_xenpm;	/* a call that failed although xenpm works, or NULL */
	bool has_command_line;		/* Xen's command line could be read */
	char cpufreq_option[WORD_SIZE];	/* the "cpufreq=..." that counts on that command line */
	char cpufreq_file[LINE_SIZE];	/* the file of GRUB's settings that has that option */
	bool schedules_cores;		/* Xen schedules more than single threads (sched-gran=) */
	const char *xen_log;		/* the lines of Xen's log that matter; NULL if unread */
	int resumes;			/* how many resumes from S3 that log shows */
	long xen_minor;			/* 17 for Xen 4.17.5 */
	long xen_patch;			/* 5 for Xen 4.17.5 */
	bool c_states_limited;		/* Xen uses no C-state deeper than C1 */
	char distro_id[WORD_SIZE];	/* an ID from os-release that judge/distro.c knows */
	bool turbo_disabled;		/* IA32_MISC_ENABLE has turbo switched off */
	struct window window;

	/* About the domains. */
	int nr_domains;			/* the length of @domains */
	int samples;			/* how often the vCPUs' states were sampled */
	struct domain *domains;		/* the index is the domain's id */
	bool domains_unseen;		/* xl failed to show the vCPUs or the domains */
	struct own_domain own;
	struct sample sample;		/* the check's timing of the vCPUs that it ran on */

	/* The module's settings: those in force, and those stored for its next load. */
	int nr_settings;
	struct setting settings[MAX_SETTINGS];
	int nr_stored;
	struct stored *stored;		/* in the order in which modprobe joins them */

	/* About this run. */
	long time;			/* when the host was read, in seconds since 1970 */
	bool by_root;			/* root runs the check */
	unsigned int accepted;		/* --accept: a mask of the cause bits in judge/checks.c */
	bool measured;			/* the module was asked to measure the pCPUs' speeds */
	bool repaired;			/* the module was asked to repair; see @repair_error */
	int repair_error;		/* the errno with which that repair failed, or 0 */
	int timeout;			/* --timeout in seconds, or 0 */
	bool tried_waking;		/* this run tried to bring parked pCPUs online */
	char park_command[LINE_SIZE];	/* the command that failed to park them again */

	/* The module's values for the whole host. */
	char status[WORD_SIZE];		/* the word in the file "status" */
	long hypercall;			/* the version of XENPF_msr_op, or 0 if Xen lacks it */
	long repairs;			/* how often the module has repaired a pCPU */
	long nominal_mhz;		/* the CPUs' nominal speed, which is the TSC's rate */
	long rated_mhz;			/* the base clock if far below @nominal_mhz, or else 0 */
	long energy_perf_bias;		/* the energy bias that root asked for, for all pCPUs */
	enum pinning pinning;

	/* MSR accesses in the domain that runs the check. */
	long refused_count;		/* accesses that entered Xen and faulted */
	long spared_count;		/* reads that the module refused without entering Xen */
	long refused_per_second;	/* known only if the first readings suggested a flood */
	int nr_storms;
	struct storm storms[MAX_STORMS];

	int nr_pcpus;
	struct pcpu *pcpus;		/* in the order of their numbers */
};

#define for_each_pcpu(pcpu, host) \
	for ((pcpu) = (host)->pcpus; (pcpu) != (host)->pcpus + (host)->nr_pcpus; (pcpu)++)

/*
 * Count the pCPUs of @host for which the expression @test is true. In @test, the name "pcpu"
 * stands for each pCPU in turn, as in count_pcpus(host, is_online(pcpu)).
 */
#define count_pcpus(host, test) ({		\
	const struct pcpu *pcpu;		\
	int count_ = 0;				\
						\
	for_each_pcpu(pcpu, host)		\
		if (test)			\
			count_++;		\
	count_;					\
})

/* The words that sysfs shows for the states. */
extern const char * const state_names[MSRSHIM_NR_STATES];

/* A host or a pCPU of which nothing is known yet. */
struct host blank_host(void);
struct pcpu blank_pcpu(int nr);

/* Append a blank pCPU to @host. Returns NULL unless @nr is above every number so far. */
struct pcpu *add_pcpu(struct host *host, long nr);
/* The pCPU with the number @nr, or NULL. */
struct pcpu *find_pcpu(const struct host *host, long nr);

/* The lesser or the greater of two numbers. If one is NOT_KNOWN, the result is the other. */
long least_known(long a, long b);
long greatest_known(long a, long b);

/* The speed that pCPUs are compared with, and that the output calls "nominal". */
long reference_mhz(const struct host *host);
/* Whether @mhz is known, and below @percent of reference_mhz(). */
bool is_below(const struct host *host, long mhz, int percent);
/* Whether the pCPU's speed is known, and below LOW_PERCENT of reference_mhz(). */
bool is_low(const struct host *host, const struct pcpu *pcpu);
/* The most that Xen's settings let Xen ask of the pCPU, in MHz; or NOT_KNOWN. */
long ceiling_of(const struct pcpu *pcpu);

/* Whether the module has found the pCPU throttled at some time. */
bool was_throttled(const struct pcpu *pcpu);
bool is_online(const struct pcpu *pcpu);
/* Whether the pCPU is online, and its speed is not known. */
bool is_unmeasured(const struct pcpu *pcpu);
bool is_parked(const struct pcpu *pcpu);
/* Whether the module read the pCPU's register, and found clock modulation off. */
bool is_verified(const struct pcpu *pcpu);
/* Whether @state says that the module switched clock modulation off, or found it off. */
bool is_treated_state(enum msrshim_state state);
/* Whether this run woke the pCPU, and the module then repaired it or found it healthy. */
bool was_treated_awake(const struct pcpu *pcpu);

/* The LIMIT_ bits that are set now, for the pCPU's core or for its package. */
long limits_now(const struct pcpu *pcpu);
/* The HEAT_LIMITS that were set at some time since the boot; 0 if any of them is set now. */
long limits_earlier(const struct pcpu *pcpu);
/* Whether the temperatures are known, and are too low to explain a thermal limit. */
bool is_cool(const struct pcpu *pcpu);
/* In millidegrees Celsius, or NOT_KNOWN. */
long package_temperature(const struct pcpu *pcpu);

/* The sum of throttled_count over the online pCPUs. */
long throttlings_online(const struct host *host);

/* Whether @samples is at least four fifths of the vCPU samples, and enough samples were taken. */
bool is_mostly(const struct host *host, int samples);

/* The module's parameter called @name, or NULL. */
struct setting *find_setting(const struct host *host, const char *name);

/* Whether the module has ended the storm, so that its reads no longer enter Xen. */
bool has_ended(const struct storm *storm);

/* Whether @error is an errno that the module gives when dom0 gets too little CPU time. */
bool lacks_time(int error);

/* How dom0 reaches the pCPU's registers: "hypercall", "pin" or "none". */
const char *route_name(const struct host *host, const struct pcpu *pcpu);

#endif
