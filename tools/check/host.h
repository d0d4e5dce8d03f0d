/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What xen-msrshim-check knows about a host. The program has three steps:
 *
 *   read    survey.h fills a struct host, and repairs if it was asked to
 *   judge   judge.h turns that into a struct verdict, and touches nothing else
 *   print   print.h writes both in one of four formats
 */
#ifndef CHECK_HOST_H
#define CHECK_HOST_H

#include <limits.h>
#include <stdbool.h>

#define PROGRAM		"xen-msrshim-check"
#define ARRAY_SIZE(a)	((int)(sizeof(a) / sizeof(*(a))))

/* A number that this Xen, this version of the module or this user cannot read. */
#define NOT_KNOWN	LONG_MIN

/* As many as Xen can be built for. */
#define MAX_PCPUS	16383
#define WORD_SIZE	80
#define LINE_SIZE	256

/* In IA32_THERM_STATUS. The bit above each says that it has been set since the boot. */
#define LIMIT_THERMAL	0x0001
#define LIMIT_PROCHOT	0x0004
#define LIMIT_CRITICAL	0x0010
#define LIMIT_POWER	0x0400
#define LIMIT_CURRENT	0x1000

enum state {
	STATE_UNKNOWN,
	STATE_OK,
	STATE_REPAIRED,
	STATE_CLEARED,
	STATE_THROTTLED,
	STATE_HELD,
	STATE_UNREACHABLE,
	STATE_OFFLINE,
	NR_STATES
};

/* The numbers are named after their files in sysfs, and any of them can be NOT_KNOWN. */
struct pcpu {
	int nr;
	enum state state;
	long mhz;
	int speed_error;		/* the errno that reading "speed" gave, or 0 */
	long temperature;		/* in millidegrees Celsius */
	long thermal_status;
	long clock_modulation;
	long energy_perf_bias;
	long throttled_count;
	long speedup;			/* in percent */
	long parked;

	long mhz_before;		/* before this run's repair */
	long count_before;
	enum state state_before;
	bool woken;			/* by this run, with --parked */
	enum state state_awake;
};

/* Why there is nothing to judge. */
enum obstacle {
	NO_OBSTACLE,
	NOT_DOM0,
	NOT_LOADED,
	UNLOADED_MEANWHILE,
	NOT_ROOT,
	NO_NOMINAL_SPEED,
	TIMED_OUT,
	GUESTS_RUNNING,
	GUESTS_NOT_KNOWN,
	PARKED_NOT_KNOWN,
	WAKE_FAILED,
};

/* How the module is installed. An empty text means that there is no such thing. */
struct setup {
	char kernel_without[WORD_SIZE];	/* the newest installed kernel, if it lacks the module */
	bool in_newest_kernel;
	bool without_dkms;
	bool from_module_rpm;

	/* These are read only if the module is not loaded. */
	bool in_running_kernel;
	char refusal[LINE_SIZE];	/* the log's line about a load that failed */
	char settings[LINE_SIZE];	/* the places that configure the module */
};

struct host {
	enum obstacle obstacle;
	char detail[LINE_SIZE];		/* what another program said about the obstacle */
	struct setup setup;
	bool cores_alike;		/* the CPU's model has no small cores */
	long parked_repaired_at;	/* throttlings_online() after the last --parked */

	/* About this run. */
	bool by_root;
	bool measured;
	bool repaired;
	int repair_error;
	int timeout;
	char park_command[LINE_SIZE];	/* what failed to park the woken pCPUs again */

	char status[WORD_SIZE];
	long hypercall;
	long repairs;
	long nominal_mhz;
	long energy_perf_bias;		/* what root asked for, for all pCPUs */
	bool pins_forbidden;
	bool ignore_tpc_writable;

	int nr_pcpus;
	struct pcpu *pcpus;		/* in the order of their numbers */
};

#define for_each_pcpu(pcpu, host) \
	for ((pcpu) = (host)->pcpus; (pcpu) != (host)->pcpus + (host)->nr_pcpus; (pcpu)++)

extern const char * const state_names[NR_STATES];

struct host blank_host(void);
struct pcpu blank_pcpu(int nr);

bool is_online(const struct pcpu *pcpu);
bool is_parked(const struct pcpu *pcpu);
/* The register was read, and clock modulation is off. */
bool is_verified(const struct pcpu *pcpu);
/* This run woke it, and it was then repaired or found healthy. */
bool was_treated_awake(const struct pcpu *pcpu);

/* How often the online pCPUs were found throttled, in all. */
long throttlings_online(const struct host *host);

/* How dom0 gets to the pCPU's registers: "hypercall", "pin" or "none". */
const char *route_name(const struct host *host, const struct pcpu *pcpu);

#endif
