// SPDX-License-Identifier: GPL-2.0-only
/* The check's verdict on hosts that people have, as a table; and on random hosts, as properties. */
#include <errno.h>
#include <regex.h>
#include <string.h>

#include "judge/judge.h"
#include "tap.h"

#define MOST_PCPUS	256
#define REPORT_SIZE	(MAX_FINDINGS * NOTE_SIZE)

/*
 * @host is words: nominal=MHZ (default 2100), quick, repair, failed=ERRNO, user, hypercall, pin=N,
 * alike, parked_at=COUNT, capped, no_p_states, cores (sched-gran=core).
 * Each pCPU is "[Nx ]STATE [MHZ] [WORD...]", with ";" between them; parse_pcpu()
 * has the words.
 * The report is "LEVEL: verdict", "Next: step" and a "Note: " for each note, with " | " between.
 * It must match the regular expression @wanted, and must not match @unwanted.
 */
static const struct row {
	const char *name, *host, *pcpus, *wanted, *unwanted;
} rows[] = {
	{ "a hybrid CPU's small cores are OK after the boot's repair",
	  "nominal=2995", "cleared 4500 count=0; cleared 2500 count=0",
	  "^OK: pCPU 1 is below.*small cores; a repair gained nothing.*Next: Nothing",
	  "--repair" },
	{ "a hybrid CPU's small cores are OK after --repair",
	  "nominal=2995 repair", "cleared 4500 before=4490; cleared 2500 before=2500",
	  "^OK: .*a repair gained nothing", "Repaired" },
	{ "no gain is claimed for small cores where none was timed",
	  "nominal=2995", "cleared 4500; cleared 2500", "^OK: .*small cores\\.", "gained" },
	{ "a cluster of small cores at 68% of the nominal speed is OK",
	  "nominal=3686", "4x cleared 4800; 2x cleared 2500", "^OK: pCPUs 4-5 are below", NULL },
	{ "small cores are OK beside parked threads",
	  "nominal=3686", "cleared 4800; offline parked=1; 2x cleared 2500", "^OK: ", NULL },
	{ "one pCPU at half of the others' turbo is not taken for a small core",
	  "nominal=3686", "3x cleared 4800; cleared 2400", "^CRITICAL: pCPU 3 is slow", NULL },
	{ "a core that is throttled again is no small core on a model that has none",
	  "alike", "2x cleared 2700 count=1; 2x cleared 1350 count=1",
	  "^CRITICAL: pCPUs 2-3 are slow.*--repair", "small" },
	{ "a lone small core is OK while the others are idle, and is not compared with them",
	  "nominal=3686 quick", "3x cleared; cleared 2500",
	  "^OK: pCPU 3 is below.*Could not see: the speed of pCPUs 0-2", "others" },
	{ "small cores are OK beside big ones without turbo",
	  "nominal=3610", "2x cleared 3590; 2x cleared 2690", "^OK: pCPUs 2-3 are below", NULL },
	{ "a throttled small core is critical",
	  "nominal=2995", "cleared 4500; 2x cleared 1250", "^CRITICAL: pCPUs 1-2 are slow", NULL },
	{ "pCPUs that are all low are not taken for small cores",
	  "", "4x cleared 1600", "^WARNING: pCPUs 0-3 are somewhat below.*--repair ", NULL },
	{ "a low pCPU that was never repaired is not taken for a small core",
	  "", "unknown 1500; unknown 2700", "^WARNING: pCPU 0 is somewhat below.*--repair", NULL },
	{ "a low pCPU whose register reads as off is not sent to --repair",
	  "hypercall", "2x ok 1600", "^WARNING: .*not from clock modulation.*BMC", "--repair" },
	{ "a low pCPU that --repair did not help is not sent to --repair again",
	  "repair", "cleared 1600 before=1600", "^WARNING: .*livepatch apply ", "--repair" },
	{ "cores of unlike speeds above the nominal one run at full speed",
	  "hypercall", "ok 2100; ok 4900", "^OK: All 2 online pCPUs run at full speed", "Note" },

	{ "an unread pCPU at the nominal speed is not said to run at full speed",
	  "nominal=2112", "unknown 2090",
	  "^OK: .*turbo can hide.*Next: To find out, run xen-msrshim-check --repair$",
	  "full speed" },
	{ "a pCPU that was written blind is not said to run at full speed",
	  "", "2x cleared 2100 count=0", "^OK: All 2 online pCPUs run near or above",
	  "full speed" },
	{ "a pCPU that is seen throttled is critical even at turbo speed",
	  "hypercall", "ok 2700; throttled 2400", "^CRITICAL: pCPU 1 is throttled.*--repair$",
	  NULL },
	{ "throttling that survives a repair is blamed on the firmware",
	  "hypercall repair", "throttled 500 before=500", "^CRITICAL: .*did not stay off", NULL },
	{ "a slow pCPU that the repair missed is said to be missed",
	  "repair", "unknown 262 before=262", "^CRITICAL: .*repair did not get there", NULL },
	{ "a slow pCPU that the repair could not reach is sent to the hypercall",
	  "repair", "unreachable 262", "^CRITICAL: .*could not repair.*livepatch apply ", NULL },
	{ "a pCPU that stays slow after a repair is sent to the BMC",
	  "repair", "cleared 800 before=800", "^CRITICAL: .*not from clock.*BMC", NULL },
	{ "a repair that failed does not rule out modulation",
	  "repair failed=EROFS", "cleared 800 before=800",
	  "^CRITICAL: .*--repair.*The repair failed: Read-only", "not from clock" },
	{ "a repair that failed is never OK",
	  "repair failed=EBUSY", "cleared 2100 before=2100", "^UNKNOWN: The repair failed", NULL },

	{ "PROCHOT on a cleared pCPU is blamed on the hardware",
	  "", "cleared 400 therm=0x88000004",
	  "^CRITICAL: pCPU 0 is slowed by the hardware \\(PROCHOT\\)", "modulation|--repair" },
	{ "a power limit on a slow cleared pCPU is blamed on the hardware",
	  "", "cleared 400 therm=0x88000400", "^CRITICAL: .*hardware \\(power limit\\)", NULL },
	{ "a power limit does not rule out modulation on a pCPU that was never repaired",
	  "", "unknown 262 therm=0x88000400", "^CRITICAL: .*rule clock modulation out", NULL },
	{ "turbo at its power limit is no fault",
	  "hypercall", "ok 2600 therm=0x88000c00", "^OK: ", "Note" },
	{ "a hot pCPU at its thermal limit is overheating",
	  "hypercall", "ok 900 therm=0x88000003 temp=100000", "^CRITICAL: .*overheating", "cool:" },
	{ "a cool slow pCPU at its thermal limit is not overheating",
	  "hypercall", "ok 400 therm=0x88370003 temp=45000",
	  "^CRITICAL: .*firmware has lowered the limit, or something outside", "overheating" },
	{ "the distance from the maximum shows a cool pCPU where the temperature is unknown",
	  "hypercall quick", "ok therm=0x88280003", "^WARNING: .*while cool", "overheating" },
	{ "a pCPU at 90 C is overheating whatever its maximum",
	  "hypercall", "ok 2100 therm=0x88140003 temp=90000", "^WARNING: .*overheating", NULL },
	{ "a reading that is not valid does not make a pCPU cool",
	  "hypercall", "ok 2100 therm=0x08280003", "^WARNING: .*overheating", NULL },
	{ "a pCPU that was hot earlier gets a note",
	  "hypercall", "ok 2100; ok 2100 therm=0x883c0002",
	  "^OK: All 2.*Note: pCPU 1 was too hot at some time since the boot", NULL },

	{ "PROCHOT of an earlier time is not called heat",
	  "hypercall", "ok 2100 therm=0x881f0008", "^OK: .*Note: .*something outside", "hot" },
	{ "a cool core in a hot package is overheating",
	  "hypercall", "ok 900 therm=0x883c0000 temp=40000 package=0x88000001",
	  "^CRITICAL: .*\\(overheating\\)", "while cool" },
	{ "a healthy thread is not blamed for its throttled sibling",
	  "hypercall", "ok 1050 core=0; throttled 1050 core=0",
	  "^CRITICAL: pCPU 1 is throttled.*Note: pCPU 0 is slowed by a sibling", "BMC" },
	{ "a governor that asks for little under load is named",
	  "", "cleared 800 asked=800 busy", "^CRITICAL: .*asks for only 800.*governor performance$",
	  "--repair" },
	{ "a governor is not blamed for a pCPU that was not shown to be saturated",
	  "", "cleared 800 asked=800", "^CRITICAL: ", "governor" },
	{ "a limit is not named where the measured speed is above it",
	  "", "cleared 3000 maximum=800 top=2101", "^OK: ", "800" },
	{ "heat in Xen's log does not outrank a cause that shows now",
	  "no_p_states", "cleared 800 logged_hot", "^CRITICAL: [^|]*no P-states", NULL },
	{ "a governor is not blamed where the CPU gives less than it asks for",
	  "", "cleared 400 asked=800", "^CRITICAL: .*asks for 800 MHz and gets 400.*--repair",
	  "xenpm" },
	{ "a repair that an earlier run has tried is not offered again",
	  "", "cleared 400 asked=2100 tried", "^CRITICAL: .*all power away", "--repair" },
	{ "a lowered maximum does not hide that the CPU gives even less",
	  "", "cleared 400 asked=1200 maximum=1200 top=2101",
	  "^CRITICAL: .*limited to 1200.*Note: .*gets 400", NULL },
	{ "a lowered maximum is seen without a measurement",
	  "quick", "cleared maximum=1700 top=2101", "^WARNING: .*maxfreq 2101000$", NULL },
	{ "a maximum just above the limit is named for a pCPU just below it",
	  "", "cleared 1780 maximum=1800 top=2101", "^WARNING: .*limited to 1800", "explains" },
	{ "firmware that lists only slow P-states is named",
	  "", "cleared 1200 top=1200", "^CRITICAL: .*limited to 1200 MHz: the firmware", NULL },
	{ "a low top P-state that stands for turbo is no cause",
	  "", "cleared 4000 top=1201", "^OK: ", "1201" },
	{ "heat in Xen's log does not rule out modulation",
	  "", "cleared 400 logged_hot", "^CRITICAL: .*Xen's log.*cooling.*--repair$", NULL },
	{ "a slow host without P-states is offered a repair only once",
	  "no_p_states", "cleared 800 tried", "^CRITICAL: .*no P-states.*setup", "--repair" },

	{ "a gain of 14% is reported",
	  "nominal=1000 repair", "cleared 980 before=857 count=1 count_before=0 speedup=114",
	  "^OK: Repaired: pCPU 0 is 1.14 times as fast.*Keep the module", "Nothing to do" },
	{ "a small gain that the module did not see is reported with a doubt",
	  "repair", "cleared 2400 before=2100 count=0 count_before=0",
	  "^OK: pCPU 0 is 1.14 times as fast.*may be chance", "Repaired" },
	{ "noise on a pCPU that nothing wrote is no gain",
	  "hypercall repair", "ok 2500 before=2100", "^OK: The one online pCPU runs", "times" },
	{ "a difference of 3% is no gain",
	  "repair", "cleared 2160 before=2100", "^OK: The one online pCPU runs", "times" },
	{ "unlike gains are given as their range",
	  "repair", "cleared 2080 before=130; cleared 2080 before=260; cleared 2080 before=520",
	  "^OK: Repaired: pCPUs 0-2 are 4.0 to 16.0 times as fast", NULL },
	{ "a gain that rounds to 2 has one decimal",
	  "repair", "cleared 2096 before=1050", "^OK: Repaired: pCPU 0 is 2.0 times", NULL },
	{ "a gain is reported beside a pCPU that stays slow",
	  "repair", "cleared 1000 before=250", "^CRITICAL: .*Note: Repaired: .*4.0 times", NULL },
	{ "a repair is reported where dom0 can never measure",
	  "hypercall repair", "repaired error=EOPNOTSUPP count=1 count_before=1 was_throttled",
	  "^OK: Repaired: pCPU 0 is no longer throttled", NULL },
	{ "a host that was cured at the boot is told what keeps it fast",
	  "", "4x cleared 2100 count=1 speedup=400",
	  "^OK: No pCPU is slow. pCPUs 0-3 were throttled, and ran 4.0 times",
	  "Nothing to do" },
	{ "a repaired state shows a cure at the boot",
	  "hypercall", "ok 2100; repaired 2100", "^OK: No pCPU is slow.*pCPU 1 was", NULL },
	{ "a second repair does not pass off the first one's gain as its own",
	  "repair", "cleared 2100 before=2100 count=1 count_before=1 speedup=400",
	  "^OK: No pCPU is slow", "Repaired" },
	{ "a host that is slow again is not said to be kept fast",
	  "", "cleared 500 count=1 speedup=400", "^CRITICAL: .*Note: pCPU 0 was", "No pCPU is" },
	{ "throttling that ended by itself is not credited to the module",
	  "hypercall", "ok 2100 count=1", "^OK: The one.*Note: .*that has ended", "No pCPU is" },

	{ "a slow core's parked threads are named, and --parked is offered",
	  "", "cleared 262 count=1; offline parked=1; cleared 262; offline parked=1",
	  "^CRITICAL: pCPUs 0, 2 are slow.*\\(pCPUs 1, 3\\).*guest, and run .* --repair --parked ",
	  NULL },
	{ "parked threads that were repaired before a resume are suspected again",
	  "repair", "cleared 262; offline parked=1 count=1", "^CRITICAL: .*--parked$", NULL },
	{ "a pCPU that --parked did not help is not sent to --parked again",
	  "repair", "cleared 262; offline parked=1 woken", "^CRITICAL: .*BMC", "--parked" },
	{ "parked threads are a warning if every online one was throttled",
	  "quick", "cleared count=1; offline parked=1 count=0",
	  "^WARNING: pCPU 1 is parked, and probably still throttled.*--repair --parked", NULL },
	{ "parked threads are no warning once they have been repaired",
	  "quick", "cleared count=1; offline parked=1 count=1", "^OK: ", "--parked" },
	{ "parked threads that --parked found healthy are no warning afterwards",
	  "quick parked_at=1", "cleared count=1; offline parked=1 count=0", "^OK: ", "--parked" },
	{ "parked threads are a warning again once the others have been throttled again",
	  "quick parked_at=1", "cleared count=2; offline parked=1 count=1", "^WARNING: .*--parked",
	  NULL },
	{ "parked threads on a host with no sign of throttling are not mentioned",
	  "", "cleared 2100 count=0; offline parked=1 count=0", "^OK: .*Nothing to do", "parked" },
	{ "a slow pCPU's parked sibling is not blamed where nothing was found throttled",
	  "repair", "cleared 400 count=0; offline parked=1 count=0", "^CRITICAL: .*BMC",
	  "guest|not from clock" },
	{ "a parked thread is not blamed for another core",
	  "repair", "cleared 2100 count=1; offline parked=1; cleared 400 count=0",
	  "^CRITICAL: pCPU 2 [^|]*not from clock[^|]*\\| Next: Look at the BMC", NULL },
	{ "an offline pCPU that is not parked is not offered --parked",
	  "repair", "cleared 800; offline parked=0", "^CRITICAL: .*not from clock", "parked" },
	{ "a slow pCPU whose sibling is out of reach is sent to the live patch",
	  "repair cores", "cleared 1050 core=0; unreachable core=0 error=EHOSTUNREACH",
	  "^CRITICAL: .*a sibling that is out of reach[^|]*\\| Next: [^|]*livepatch apply ",
	  "firmware|cpupool-list" },
	{ "on a throttled host without P-states, that sibling still comes first",
	  "cores no_p_states", "cleared 1050 core=0 count=1; unreachable core=0",
	  "^CRITICAL: [^|]*out of reach[^|]*\\| Next: [^|]*livepatch apply ", NULL },
	{ "under core scheduling a thread that is out of reach is sent to the live patch",
	  "cores", "cleared 2100; unreachable error=EHOSTUNREACH",
	  "^WARNING: .*livepatch.service.*livepatch apply$", "firmware" },
	{ "parked threads that --parked repaired are reported",
	  "repair", "cleared 2100; offline parked=1 woken count=1 count_before=0 speedup=400",
	  "^OK: Repaired: pCPU 1 is 4.0 times.*woken for the repair, and parked again", NULL },
	{ "a parked thread that the firmware held while it was awake is a warning",
	  "repair", "cleared 2100; offline parked=1 woken_held", "^WARNING: .*not repaired", NULL },
	{ "a thread that was left awake is critical",
	  "repair", "cleared 2100; cleared 2100 woken", "^CRITICAL: pCPU 1 could not be parked",
	  NULL },

	{ "a measurement that timed out is not blamed on a cpupool",
	  "", "cleared 2100; cleared error=ETIMEDOUT", "^WARNING: pCPU 1 .*timed out", "cpupool" },
	{ "a measurement for which dom0 could not be paused says so",
	  "", "cleared 2100; cleared error=EBUSY", "^WARNING: pCPU 1 .*not be paused", "hotplug" },
	{ "a cap on dom0 is named as the reason why it could not be paused",
	  "capped", "cleared 2100; cleared error=EBUSY", "^WARNING: .*caps it at 10%.*-c 0$",
	  "hotplug" },
	{ "a pCPU that went and came back while it was measured says so",
	  "", "cleared 2100; cleared error=ENODEV", "^WARNING: pCPU 1 .*hotplug", "cpupool" },
	{ "an error that the check does not know is named",
	  "", "cleared 2100; cleared error=ENOMEM", "^WARNING: .*Cannot allocate memory",
	  "cpupool" },
	{ "a pCPU in another cpupool is out of reach",
	  "", "cleared 2700; unreachable error=EHOSTUNREACH",
	  "^WARNING: pCPU 1 is out of reach.*another cpupool.*xl cpupool-list -c$", NULL },
	{ "a pCPU in another cpupool that the hypercall reads is OK",
	  "hypercall", "ok 2700; ok error=EHOSTUNREACH", "^OK: .*Note: pCPU 1 is not throttled",
	  "full" },
	{ "pin=N with the hypercall is sent to --quick",
	  "hypercall pin=N", "2x ok error=EPERM", "^UNKNOWN: No pCPU could.*pin=N.*--quick$",
	  NULL },
	{ "pin=N on stock Xen is not sent to a repair that cannot work",
	  "quick pin=N", "2x unreachable", "^WARNING: .*Take pin=N out", "--repair" },
	{ "a PVH dom0 on stock Xen is sent to the hypercall",
	  "", "2x unreachable error=EOPNOTSUPP", "^UNKNOWN: .*PVH.*livepatch apply$", "cpupool" },
	{ "an offline pCPU's error is no finding",
	  "hypercall", "ok 2100; offline error=ENODEV parked=0", "^OK: The one online", "Note" },

	{ "a slow held pCPU gets a command that works while the module is loaded",
	  "", "held 900", "^CRITICAL: .*_TPC.*echo Y >/sys/module/.*--repair$", NULL },
	{ "a held pCPU at full speed is a warning", "", "held 2100", "^WARNING: .*_TPC", NULL },
	{ "without measuring, a pCPU that is held at half speed is critical",
	  "hypercall quick", "held modulation=0x18", "^CRITICAL: .*_TPC", NULL },
	{ "without measuring, a pCPU that is held at 87.5% is a warning",
	  "hypercall quick", "held modulation=0x1e", "^WARNING: .*_TPC", NULL },
	{ "without measuring, nothing is claimed about speed",
	  "hypercall quick", "2x ok", "^OK: All 2 .* free of clock.*Could not see: the speed",
	  "full speed" },
	{ "without measuring, a blind write is not passed off as a reading",
	  "quick", "2x cleared", "^OK: .*Could not see: .*came back", NULL },
	{ "without measuring, a host that was neither read nor written is unknown",
	  "quick", "2x unknown", "^UNKNOWN: .*--repair$", NULL },
	{ "without measuring, one pCPU that was neither read nor written is a warning",
	  "quick", "cleared; unknown", "^WARNING: pCPU 1 is neither", NULL },
	{ "a user is told that the next step needs root",
	  "hypercall quick user", "throttled", "Next: Run as root: xen-msrshim-check --repair$",
	  NULL },
	{ "the gravest finding leads, and the others are notes",
	  "hypercall", "ok 2100 therm=0x88000004; throttled 500",
	  "^CRITICAL: pCPU 1.*Note: pCPU 0 is at a hardware limit", NULL },
	{ "a host with no online pCPU is unknown", "quick", "offline", "^UNKNOWN: ", NULL },
};

static struct pcpu pcpus[MOST_PCPUS];
static struct verdict verdict;

/* The number after "NAME=" in @words. */
static long value_in(const char *words, const char *name, long otherwise)
{
	char key[WORD_SIZE] = "", spaced[LINE_SIZE] = "";

	append(key, sizeof(key), " %s=", name);
	append(spaced, sizeof(spaced), " %s", words);
	return strstr(spaced, key) ? strtol(strstr(spaced, key) + strlen(key), NULL, 0) : otherwise;
}

/* The errno that @words name, or 0. */
static int error_in(const char *words)
{
	static const struct {
		const char *name;
		int error;
	} errors[] = {
		{ "EBUSY", EBUSY }, { "EHOSTUNREACH", EHOSTUNREACH }, { "ENODEV", ENODEV },
		{ "ENOMEM", ENOMEM }, { "EOPNOTSUPP", EOPNOTSUPP }, { "EPERM", EPERM },
		{ "EROFS", EROFS }, { "ETIMEDOUT", ETIMEDOUT },
	};

	for (int i = 0; i < ARRAY_SIZE(errors); i++)
		if (strstr(words, errors[i].name))
			return errors[i].error;
	return 0;
}

static struct pcpu parse_pcpu(int nr, const char *words)
{
	struct pcpu pcpu = blank_pcpu(nr);
	char *end;

	while (strncmp(words, state_names[pcpu.state], strlen(state_names[pcpu.state])))
		pcpu.state++;
	words += strlen(state_names[pcpu.state]);
	pcpu.mhz = strtol(words, &end, 10);
	if (end == words)
		pcpu.mhz = NOT_KNOWN;

	pcpu.speed_error = error_in(words);
	pcpu.temperature = value_in(words, "temp", NOT_KNOWN);
	pcpu.thermal_status = value_in(words, "therm", NOT_KNOWN);
	pcpu.package_thermal_status = value_in(words, "package", NOT_KNOWN);
	pcpu.core = value_in(words, "core", NOT_KNOWN);
	pcpu.activity.asked_mhz = value_in(words, "asked", NOT_KNOWN);
	pcpu.activity.asked_last_mhz = pcpu.activity.asked_mhz;
	pcpu.policy.top = value_in(words, "top", NOT_KNOWN);
	pcpu.policy.allowed = pcpu.policy.top;
	pcpu.policy.maximum = value_in(words, "maximum", pcpu.policy.top);
	append(pcpu.policy.governor, sizeof(pcpu.policy.governor), "ondemand");
	pcpu.load = strstr(words, "busy") ? LOAD_SATURATED : LOAD_UNPROVEN;
	pcpu.logged_hot = strstr(words, "logged_hot");
	pcpu.tried = strstr(words, "tried") ? TRIED_REPAIR : NOT_TRIED;
	pcpu.clock_modulation = value_in(words, "modulation", NOT_KNOWN);
	pcpu.throttled_count = value_in(words, "count", NOT_KNOWN);
	pcpu.speedup = value_in(words, "speedup", NOT_KNOWN);
	pcpu.parked = value_in(words, "parked", NOT_KNOWN);
	pcpu.mhz_before = value_in(words, "before", NOT_KNOWN);
	pcpu.count_before = value_in(words, "count_before", NOT_KNOWN);
	pcpu.state_before = strstr(words, "was_throttled") ? STATE_THROTTLED : STATE_UNKNOWN;
	pcpu.woken = strstr(words, "woken");
	pcpu.state_awake = strstr(words, "woken_held") ? STATE_HELD : STATE_CLEARED;
	return pcpu;
}

static struct host parse_host(const struct row *row)
{
	struct host host = blank_host();
	char text[LINE_SIZE] = "";

	host.nominal_mhz = value_in(row->host, "nominal", 2100);
	host.measured = !strstr(row->host, "quick");
	host.repaired = strstr(row->host, "repair");
	host.repair_error = error_in(row->host);
	host.by_root = !strstr(row->host, "user");
	host.hypercall = !!strstr(row->host, "hypercall");
	host.pinning = strstr(row->host, "pin=N") ? PINS_FORBIDDEN : PINS_ALLOWED;
	host.cpu.is_hybrid = !strstr(row->host, "alike");
	host.loaded = true;
	host.schedules_cores = strstr(row->host, "cores");
	host.parked_repaired_at = value_in(row->host, "parked_at", NOT_KNOWN);
	host.cpufreq = strstr(row->host, "no_p_states") ? CPUFREQ_NO_P_STATES : CPUFREQ_WORKS;
	if (strstr(row->host, "capped")) {
		static struct domain dom0 = { .scheduler = "credit", .cap_percent = 10 };

		host.domains = &dom0;
		host.nr_domains = 1;
	}
	host.pcpus = pcpus;

	append(text, sizeof(text), "%s", row->pcpus);
	for (char *words = strtok(text, ";"); words; words = strtok(NULL, ";")) {
		int times = strtol(words, &words, 10);

		words += strspn(words, "x ");
		for (int i = 0; i < (times ? times : 1); i++, host.nr_pcpus++)
			pcpus[host.nr_pcpus] = parse_pcpu(host.nr_pcpus, words);
	}
	return host;
}

static bool matches(const char *text, const char *pattern)
{
	regex_t regex;
	bool found;

	must(!regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB));
	found = !regexec(&regex, text, 0, NULL, 0);
	regfree(&regex);
	return found;
}

static void test_row(const struct row *row)
{
	struct host host = parse_host(row);
	char report[REPORT_SIZE] = "", note[NOTE_SIZE];
	bool good;

	judge(&host, &verdict);
	append(report, sizeof(report), "%s: %s | Next: %s", level_name(verdict.findings[0].level),
	       verdict.findings[0].text, step_text(&verdict.findings[0]));
	for (int i = 1; i < verdict.nr_findings; i++) {
		format_note(note, &verdict.findings[i]);
		append(report, sizeof(report), " | Note: %s", note);
	}

	good = matches(report, row->wanted) && !(row->unwanted && matches(report, row->unwanted));
	ok(good, row->name);
	if (!good || getenv("VERBOSE"))
		fprintf(stderr, "# %s\n#   got: %s\n", row->name, report);
}

/* @members has a character for each pCPU: "x" for those in the list. */
static void test_list(const char *name, const char *members, size_t size, const char *wanted)
{
	int numbers[MOST_PCPUS], count = 0;
	char list[LINE_SIZE] = "";

	for (int i = 0; members[i]; i++)
		if (members[i] == 'x')
			numbers[count++] = i;
	append_numbers(list, size, numbers, count);
	ok(!strcmp(list, wanted), name);
	if (strcmp(list, wanted))
		fprintf(stderr, "#   got: %s\n", list);
}

static long one_of(const long *values, int count)
{
	return values[rand() % count];
}

#define ONE_OF(...) \
	one_of((const long []){ __VA_ARGS__ }, sizeof((long []){ __VA_ARGS__ }) / sizeof(long))

static struct pcpu random_pcpu(int nr, const struct host *host)
{
	struct pcpu pcpu = blank_pcpu(nr);

	pcpu.state = rand() % NR_STATES;
	if (host->measured)
		pcpu.mhz = ONE_OF(NOT_KNOWN, 0, 400, 1400, 1600, 2100, 2100, 4500, LONG_MAX);
	if (host->measured && pcpu.mhz == NOT_KNOWN)
		pcpu.speed_error = ONE_OF(EPERM, EBUSY, ENODEV, EOPNOTSUPP, EHOSTUNREACH, EIO);
	if (host->repaired)
		pcpu.mhz_before = ONE_OF(NOT_KNOWN, 0, 400, 1850, 2100, LONG_MAX);
	pcpu.thermal_status = ONE_OF(NOT_KNOWN, 0, 0x88000000L | (rand() & 0x3fffff), -1);
	pcpu.temperature = ONE_OF(NOT_KNOWN, -5000, 40000, 99000);
	pcpu.throttled_count = ONE_OF(NOT_KNOWN, 0, 1, LONG_MAX);
	pcpu.speedup = ONE_OF(NOT_KNOWN, 0, 400, LONG_MAX);
	pcpu.parked = ONE_OF(NOT_KNOWN, 0, 1);
	pcpu.policy.top = ONE_OF(NOT_KNOWN, 1400, 2101);
	pcpu.policy.allowed = ONE_OF(NOT_KNOWN, 400, 1800, pcpu.policy.top);
	pcpu.policy.maximum = ONE_OF(NOT_KNOWN, 800, 1800, pcpu.policy.top);
	pcpu.activity.asked_mhz = ONE_OF(NOT_KNOWN, 800, 2101);
	return pcpu;
}

static void test_random_hosts(void)
{
	bool has_verdict = true, critical = true, stepped = true, whole = true, named = true;

	srand(seed());
	for (int round = 0; round < 3000; round++) {
		struct host host = blank_host();
		bool throttled = false;

		host.nominal_mhz = 2100;
		host.loaded = true;
		host.cpu.is_hybrid = rand() % 2;
		host.measured = rand() % 4;
		host.repaired = host.measured && rand() % 2;
		host.hypercall = rand() % 2;
		host.pinning = rand() % 4;
		host.pcpus = pcpus;
		host.nr_pcpus = round % 300 ? rand() % 6 : MOST_PCPUS;
		for (int i = 0; i < host.nr_pcpus; i++) {
			pcpus[i] = random_pcpu(i, &host);
			throttled |= pcpus[i].state == STATE_THROTTLED;
		}

		judge(&host, &verdict);
		has_verdict &= verdict.nr_findings > 0 && verdict.findings[0].level != NOTE;
		critical &= !throttled || verdict.findings[0].level == CRITICAL;
		stepped &= verdict.findings[0].level == OK || verdict.findings[0].step[0];
		for (int i = 0; i < verdict.nr_findings; i++)
			whole &= strrchr(verdict.findings[i].text, '\0')[-1] == '.';
		for (int i = 0; i < host.nr_pcpus; i++)
			named &= !verdict.pcpus[i].slow || verdict.pcpus[i].causes;
	}
	ok(has_verdict, "every random host gets a verdict");
	ok(critical, "every random host with a throttled pCPU is critical");
	ok(stepped, "every random host that is not OK gets a next step");
	ok(named, "every slow pCPU of a random host gets a cause");
	ok(whole, "no finding about a random host is cut off");
}

int main(void)
{
	for (int i = 0; i < ARRAY_SIZE(rows); i++)
		test_row(&rows[i]);

	test_list("neighbouring pCPUs are listed as a range", "xxxx..x.xx", 99, "0-3, 6, 8-9");
	test_list("every second pCPU is listed as a series", ".x.x.x.x.x.x", 99, "1, 3, ..., 11");
	test_list("a list of pCPUs that does not fit says how many are left out",
		  "x.x..x...x....x.....x", 48, "0, 2, 5 and 3 more");
	test_random_hosts();
	return done_testing();
}
