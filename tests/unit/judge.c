// SPDX-License-Identifier: GPL-2.0-only
/* The check's verdict on hosts that people have, as a table; and on random hosts, as properties. */
#include <errno.h>
#include <regex.h>
#include <string.h>

#include "judge/internal.h"
#include "tap.h"

#define MOST_PCPUS	256
#define CAUSES_OF_1_3	"modulation acpi-tpc overheating prochot power-limit acpi-ppc governor " \
			"parked no-cpufreq hardware unknown turbo-off msr-storm cpu-cap " \
			"cpu-contention"
#define LIVEPATCH	"`xen-msrshim-livepatch apply`"
#define IGNORE_TPC	"`echo Y >" PARAMETERS "/ignore_tpc && " REPAIR "`"

/*
 * @host is words: nominal=MHZ (default 2100), quick, repair, failed=ERRNO, hypercall, pin=N,
 * alike, parked_at=COUNT, capped, no_p_states, cores (sched-gran=core); unloaded, installed,
 * guest, steal=TICKS of wanted=TICKS; and for a sample of one vCPU the words of parse_sample().
 * Each pCPU is "[Nx ]STATE [MHZ] [WORD...]", with ";" between them; parse_pcpu()
 * has the words.
 * @findings has the level, id, pCPUs and command of the verdict and then of each note. Only where
 * those cannot tell two answers apart, the sentences must match the regular expression @words.
 */
static const struct row {
	const char *name, *host, *pcpus, *findings, *words;
} rows[] = {
	{ "gaps in the sample are modulation that has come back",
	  "quick searches=AAAAAAAAAAAAAAA", "2x cleared", "CRITICAL modulation `--repair`",
	  "stands still for 50%" },
	{ "mild gaps are a warning",
	  "quick searches=BBBBBBBBBBBBBBB", "cleared", "WARNING modulation `--repair`", NULL },
	{ "gaps that take a tenth of the time are no alarm",
	  "quick searches=CCCCCCCCCCCCCCC", "cleared", "OK health", NULL },
	{ "most searches are enough where the others were disturbed",
	  "quick searches=A?A?A?A?A?A?A?A", "cleared", "CRITICAL modulation `--repair`", NULL },
	{ "less than half of the searches are not",
	  "quick searches=A?A?A?A?A?A?A??", "cleared", "OK health", NULL },
	{ "searches that disagree are no evidence",
	  "quick searches=AAAAADDDDDBBBBB", "cleared", "OK health", NULL },
	{ "three searches without gaps outweigh the rest",
	  "quick searches=AAAAAAAAAAAA...", "cleared", "OK health", NULL },
	{ "a few searches are no evidence",
	  "quick searches=AAAAAAAA", "cleared", "OK health", NULL },
	{ "gaps beside frequent interrupts are no evidence",
	  "quick searches=AAAAAAAAAAAAAAA irqs=20000", "cleared", "OK health", NULL },
	{ "gaps explain a pCPU that gets less than Xen asks for",
	  "searches=AAAAAAAAAAAAAAA", "cleared 400 asked=800", "CRITICAL modulation `--repair`",
	  NULL },
	{ "gaps are not blamed on a missing cpufreq driver",
	  "no_p_states searches=DDDDDDDDDDDDDDD", "cleared 262",
	  "CRITICAL modulation `--repair` | note missing-driver", NULL },
	{ "a pCPU that is read as throttled says more than the sample",
	  "hypercall quick searches=AAAAAAAAAAAAAAA", "throttled",
	  "CRITICAL modulation:0 `--repair`", NULL },
	{ "gaps of a hot CPU are not called modulation",
	  "searches=AAAAAAAAAAAAAAA", "cleared 900 therm=0x88000003 temp=100000",
	  "CRITICAL overheating:0", NULL },
	{ "gaps where each register reads as off are not sent to --repair",
	  "hypercall quick searches=AAAAAAAAAAAAAAA", "2x ok", "CRITICAL hardware", NULL },
	{ "a clock that stays low under load is critical",
	  "alike quick searches=... clock=800 loaded_ms=200", "cleared",
	  "CRITICAL unknown `--measure`", NULL },
	{ "a low clock is no finding before a governor could raise it",
	  "alike quick searches=... clock=800 loaded_ms=90", "cleared", "OK health", NULL },
	{ "a low clock is no finding where the check got little time",
	  "alike quick searches=... clock=800 loaded_ms=200 ran=50", "cleared", "OK health", NULL },
	{ "a low clock is no finding on a CPU with small cores",
	  "quick searches=... clock=800 loaded_ms=200", "cleared", "OK health", NULL },
	{ "a clock that is too low for any small core is critical",
	  "quick searches=... clock=400 loaded_ms=200", "cleared", "CRITICAL unknown `--measure`",
	  NULL },
	{ "a low clock without a cpufreq driver is put down to that",
	  "alike no_p_states quick searches=... clock=800 loaded_ms=200", "cleared",
	  "CRITICAL no-cpufreq", "no P-states" },
	{ "mild gaps are critical where a pCPU is slow",
	  "searches=BBBBBBBBBBBBBBB", "cleared 600 asked=800", "CRITICAL modulation `--repair`",
	  NULL },
	{ "mild gaps are critical in a guest whose clock stays low",
	  "alike guest searches=BBBBBBBBBBBBBBB clock=600 loaded_ms=200", "",
	  "CRITICAL modulation `--report >report.txt`", NULL },
	{ "a cause that explains long gaps is as grave as they are",
	  "quick searches=DDDDDDDDDDDDDDD", "cleared; held", "CRITICAL acpi-tpc:1 " IGNORE_TPC,
	  NULL },
	{ "where Xen has logged heat, the cooling comes before a repair",
	  "quick searches=AAAAAAAAAAAAAAA", "cleared logged_hot",
	  "CRITICAL modulation | note earlier-heat:0", "cooling first" },
	{ "the repair after the cooling still says that the module must be installed",
	  "unloaded quick searches=AAAAAAAAAAAAAAA", "unknown logged_hot",
	  "CRITICAL modulation | note not-loaded | note earlier-heat:0",
	  "cooling first[^|]*install the module[^|]*modprobe xen-msrshim" },
	{ "short gaps do not make a guest OK",
	  "guest searches=CCCCCCCCCCCCCCC", "", "UNKNOWN unsampled-guest `xen-msrshim-check`",
	  "short gaps" },
	{ "a host without the module is OK by its sample",
	  "unloaded quick searches=...", "2x unknown", "OK sampled-health", NULL },
	{ "a module that is installed but not loaded is not OK",
	  "unloaded installed quick searches=...", "2x unknown",
	  "UNKNOWN not-loaded `modprobe xen-msrshim`", NULL },
	{ "a disturbed sample does not make a host without the module OK",
	  "unloaded quick searches=?.?????????????", "2x unknown", "UNKNOWN not-loaded", NULL },
	{ "a guest that loses a fifth of the time that it wants is warned",
	  "guest searches=... steal=20 wanted=100", "", "WARNING steal `--report >report.txt`",
	  NULL },
	{ "a guest that loses less is OK",
	  "guest searches=... steal=19 wanted=100", "", "OK sampled-health", NULL },
	{ "an idle guest's short waits are no alarm",
	  "guest searches=... steal=9 wanted=10", "", "OK sampled-health", NULL },
	{ "a guest without a sample is not called OK", "guest", "",
	  "UNKNOWN unsampled-guest `xen-msrshim-check`", NULL },

	{ "a hybrid CPU's small cores are OK after the boot's repair",
	  "nominal=2995", "cleared 4500 count=0; cleared 2500 count=0", "OK small-cores:1",
	  "a repair gained nothing" },
	{ "a hybrid CPU's small cores are OK after --repair",
	  "nominal=2995 repair", "cleared 4500 before=4490; cleared 2500 before=2500",
	  "OK small-cores:1", "a repair gained nothing" },
	{ "no gain is claimed for small cores where none was timed",
	  "nominal=2995", "cleared 4500; cleared 2500", "OK small-cores:1", "small cores\\." },
	{ "a cluster of small cores at 68% of the nominal speed is OK",
	  "nominal=3686", "4x cleared 4800; 2x cleared 2500", "OK small-cores:4-5", NULL },
	{ "small cores are OK beside parked threads",
	  "nominal=3686", "cleared 4800; offline parked=1; 2x cleared 2500", "OK small-cores:2-3",
	  NULL },
	{ "one pCPU at half of the others' turbo is not taken for a small core",
	  "nominal=3686", "3x cleared 4800; cleared 2400", "CRITICAL unknown:3 `--repair`", NULL },
	{ "a core that is throttled again is no small core on a model that has none",
	  "alike", "2x cleared 2700 count=1; 2x cleared 1350 count=1",
	  "CRITICAL unknown:2-3 `--repair` | OK cured-earlier", NULL },
	{ "a lone small core is OK while the others are idle, and is not compared with them",
	  "nominal=3686 quick", "3x cleared; cleared 2500", "OK small-cores:3",
	  "the speed of pCPUs 0-2" },
	{ "small cores are OK beside big ones without turbo",
	  "nominal=3610", "2x cleared 3590; 2x cleared 2690", "OK small-cores:2-3", NULL },
	{ "a throttled small core is critical",
	  "nominal=2995", "cleared 4500; 2x cleared 1250", "CRITICAL unknown:1-2 `--repair`",
	  NULL },
	{ "pCPUs that are all low are not taken for small cores",
	  "", "4x cleared 1600", "WARNING unknown:0-3 `--repair`", NULL },
	{ "a low pCPU that was never repaired is not taken for a small core",
	  "", "unknown 1500; unknown 2700",
	  "WARNING unknown:0 `--repair` | OK untouched:1 `--repair`", NULL },
	{ "a low pCPU whose register reads as off is not sent to --repair",
	  "hypercall", "2x ok 1600", "WARNING unknown:0-1",
	  "Clock modulation is not the cause.*BMC" },
	{ "a low pCPU that --repair did not help is not sent to --repair again",
	  "repair", "cleared 1600 before=1600", "WARNING unknown:0 " LIVEPATCH, NULL },
	{ "cores of unlike speeds above the nominal one run at full speed",
	  "hypercall", "ok 2100; ok 4900", "OK full-speed", NULL },

	{ "an unread pCPU at the nominal speed is not said to run at full speed",
	  "nominal=2112", "unknown 2090", "OK untouched:0 `--repair`", NULL },
	{ "a pCPU that was not read back is not said to run at full speed",
	  "", "2x cleared 2100 count=0", "OK health", NULL },
	{ "a pCPU that is seen throttled is critical even at turbo speed",
	  "hypercall", "ok 2700; throttled 2400", "CRITICAL modulation:1 `--repair`", NULL },
	{ "throttling that survives a repair is blamed on the firmware",
	  "hypercall repair", "throttled 500 before=500", "CRITICAL modulation:0",
	  "did not stay off" },
	{ "a slow pCPU that the repair missed is said to be missed",
	  "repair", "unknown 262 before=262", "CRITICAL unknown:0 `--repair`",
	  "repair did not reach every pCPU" },
	{ "a slow pCPU that the repair could not reach is sent to the hypercall",
	  "repair", "unreachable 262", "CRITICAL unknown:0 " LIVEPATCH, "could not repair" },
	{ "a pCPU that stays slow after a repair is sent to the BMC",
	  "repair", "cleared 800 before=800", "CRITICAL unknown:0 " LIVEPATCH,
	  "Clock modulation is not the cause.*BMC" },
	{ "a repair that failed does not rule out modulation",
	  "repair failed=EROFS", "cleared 800 before=800",
	  "CRITICAL unknown:0 `--repair` | UNKNOWN repair-error `--repair`",
	  "found no cause\\. The repair did not.*failed: Read-only" },
	{ "a repair that failed is never OK",
	  "repair failed=EBUSY", "cleared 2100 before=2100", "UNKNOWN repair-error `--repair`",
	  NULL },

	{ "PROCHOT on a cleared pCPU is blamed on the hardware",
	  "", "cleared 400 therm=0x88000004", "CRITICAL overheating:0", "\\(PROCHOT\\)" },
	{ "a power limit on a slow cleared pCPU is blamed on the hardware",
	  "", "cleared 400 therm=0x88000400", "CRITICAL power-limit:0", "\\(power limit\\)" },
	{ "a power limit does not rule out modulation on a pCPU that was never repaired",
	  "", "unknown 262 therm=0x88000400", "CRITICAL unknown:0 `--repair`", NULL },
	{ "turbo at its power limit is no fault",
	  "hypercall", "ok 2600 therm=0x88000c00", "OK full-speed", NULL },
	{ "a hot pCPU at its thermal limit is overheating",
	  "hypercall", "ok 900 therm=0x88000003 temp=100000", "CRITICAL overheating:0", NULL },
	{ "a cool slow pCPU at its thermal limit is not overheating",
	  "hypercall", "ok 400 therm=0x88370003 temp=45000", "CRITICAL prochot:0",
	  "lowered the temperature limit" },
	{ "the distance from the maximum shows a cool pCPU where the temperature is unknown",
	  "hypercall quick", "ok therm=0x88280003", "WARNING prochot:0", NULL },
	{ "a pCPU at 90 C is overheating whatever its maximum",
	  "hypercall", "ok 2100 therm=0x88140003 temp=90000", "WARNING overheating:0", NULL },
	{ "a reading that is not valid does not make a pCPU cool",
	  "hypercall", "ok 2100 therm=0x08280003", "WARNING overheating:0", NULL },
	{ "a pCPU that was hot earlier gets a note",
	  "hypercall", "ok 2100; ok 2100 therm=0x883c0002", "OK full-speed | note earlier-heat:1",
	  "too hot" },

	{ "PROCHOT of an earlier time is not called heat",
	  "hypercall", "ok 2100 therm=0x881f0008", "OK full-speed | note earlier-heat:0",
	  "something outside" },
	{ "a cool core in a hot package is overheating",
	  "hypercall", "ok 900 therm=0x883c0000 temp=40000 package=0x88000001",
	  "CRITICAL overheating:0", NULL },
	{ "a healthy thread is not blamed for its throttled sibling",
	  "hypercall", "ok 1050 core=0; throttled 1050 core=0",
	  "CRITICAL modulation:1 `--repair` | CRITICAL modulation:0", NULL },
	{ "a governor that asks for little under load is named",
	  "", "cleared 800 asked=800 busy",
	  "CRITICAL governor:0 `xenpm set-scaling-governor performance`", "asks for only 800" },
	{ "a governor is not blamed for a pCPU that was not shown to be saturated",
	  "", "cleared 800 asked=800", "CRITICAL unknown:0 `--repair`", NULL },
	{ "a limit is not named where the measured speed is above it",
	  "", "cleared 3000 maximum=800 top=2101", "OK health", NULL },
	{ "heat in Xen's log does not outrank a cause that shows now",
	  "no_p_states", "cleared 800 logged_hot",
	  "CRITICAL no-cpufreq:0 `--repair` | note earlier-heat:0", "no P-states" },
	{ "a governor is not blamed where the CPU gives less than it asks for",
	  "", "cleared 400 asked=800", "CRITICAL hardware:0 `--repair`",
	  "asks for 800 MHz and gets 400" },
	{ "a repair that an earlier run has tried is not offered again",
	  "", "cleared 400 asked=2100 tried", "CRITICAL hardware:0 " LIVEPATCH, "BMC.*unplug" },
	{ "a lowered maximum does not hide that the CPU gives even less",
	  "", "cleared 400 asked=1200 maximum=1200 top=2101",
	  "CRITICAL governor:0 `xenpm set-scaling-maxfreq 2101000` | CRITICAL hardware:0 `--repair`",
	  "limited to 1200.*gets 400" },
	{ "a lowered maximum is seen without a measurement",
	  "quick", "cleared maximum=1700 top=2101",
	  "WARNING governor:0 `xenpm set-scaling-maxfreq 2101000`", NULL },
	{ "a maximum just above the limit is named for a pCPU just below it",
	  "", "cleared 1780 maximum=1800 top=2101",
	  "WARNING governor:0 `xenpm set-scaling-maxfreq 2101000`", "limited to 1800" },
	{ "firmware that lists only slow P-states is named",
	  "", "cleared 1200 top=1200",
	  "CRITICAL acpi-ppc:0 `modprobe -r xen-acpi-processor && modprobe xen-acpi-processor`",
	  "limited to 1200" },
	{ "a low top P-state that stands for turbo is no cause",
	  "", "cleared 4000 top=1201", "OK health", NULL },
	{ "heat in Xen's log does not rule out modulation",
	  "", "cleared 400 logged_hot", "CRITICAL overheating:0", "Check cooling.*--repair" },
	{ "a slow host without P-states is offered a repair only once",
	  "no_p_states", "cleared 800 tried", "CRITICAL no-cpufreq:0",
	  "performance profile\\.( \\||$)" },

	{ "a gain of 14% is reported",
	  "nominal=1000 repair", "cleared 980 before=857 count=1 count_before=0 speedup=114",
	  "OK cured-now", "is 1.14 times as fast.*Keep the module" },
	{ "a small gain that the module did not see is reported with a doubt",
	  "repair", "cleared 2400 before=2100 count=0 count_before=0", "OK faster-now",
	  "1.14 times as fast.*may be chance" },
	{ "noise on a pCPU that nothing wrote is no gain",
	  "hypercall repair", "ok 2500 before=2100", "OK full-speed", NULL },
	{ "a difference of 3% is no gain",
	  "repair", "cleared 2160 before=2100", "OK health", NULL },
	{ "unlike gains are given as their range",
	  "repair", "cleared 2080 before=130; cleared 2080 before=260; cleared 2080 before=520",
	  "OK cured-now", "4.0 to 16.0 times as fast" },
	{ "a gain that rounds to 2 has one decimal",
	  "repair", "cleared 2096 before=1050", "OK cured-now", "is 2.0 times" },
	{ "a gain is reported beside a pCPU that stays slow",
	  "repair", "cleared 1000 before=250", "CRITICAL unknown:0 " LIVEPATCH " | OK cured-now",
	  "4.0 times" },
	{ "a repair is reported where dom0 can never measure",
	  "hypercall repair", "repaired error=EOPNOTSUPP count=1 count_before=1 was_throttled",
	  "OK cured-now | note speed-error:0", "no longer throttled" },
	{ "a host that was cured at the boot is told what keeps it fast",
	  "", "4x cleared 2100 count=1 speedup=400", "OK cured-earlier",
	  "^No pCPU is slow.*4.0 times.*Keep the module" },
	{ "a repaired state shows a cure at the boot",
	  "hypercall", "ok 2100; repaired 2100", "OK cured-earlier",
	  "^No pCPU is slow.*pCPU 1 was" },
	{ "a second repair does not pass off the first one's gain as its own",
	  "repair", "cleared 2100 before=2100 count=1 count_before=1 speedup=400",
	  "OK cured-earlier", NULL },
	{ "a host that is slow again is not said to be kept fast",
	  "", "cleared 500 count=1 speedup=400", "CRITICAL unknown:0 `--repair` | OK cured-earlier",
	  "\\| pCPU 0 was throttled" },
	{ "throttling that ended by itself is not credited to the module",
	  "hypercall", "ok 2100 count=1", "OK full-speed | note ended-by-itself:0", NULL },

	{ "a slow core's parked threads are named, and --parked is offered",
	  "", "cleared 262 count=1; offline parked=1; cleared 262; offline parked=1",
	  "CRITICAL parked:0, 2 `--repair --parked` | OK cured-earlier",
	  "\\(pCPUs 1, 3\\).*shut down every guest" },
	{ "parked threads that were repaired before a resume are suspected again",
	  "repair", "cleared 262; offline parked=1 count=1",
	  "CRITICAL parked:0 `--repair --parked`", NULL },
	{ "a pCPU that --parked did not help is not sent to --parked again",
	  "repair", "cleared 262; offline parked=1 woken",
	  "CRITICAL unknown:0 " LIVEPATCH " | note parked-again:1", "BMC" },
	{ "parked threads are a warning if every online one was throttled",
	  "quick", "cleared count=1; offline parked=1 count=0",
	  "WARNING parked:1 `--repair --parked` | OK cured-earlier", NULL },
	{ "parked threads are no warning once they have been repaired",
	  "quick", "cleared count=1; offline parked=1 count=1", "OK cured-earlier", NULL },
	{ "parked threads that --parked found healthy are no warning afterwards",
	  "quick parked_at=1", "cleared count=1; offline parked=1 count=0", "OK cured-earlier",
	  NULL },
	{ "parked threads are a warning again once the others have been throttled again",
	  "quick parked_at=1", "cleared count=2; offline parked=1 count=1",
	  "WARNING parked:1 `--repair --parked` | OK cured-earlier", NULL },
	{ "parked threads on a host with no sign of throttling are not mentioned",
	  "", "cleared 2100 count=0; offline parked=1 count=0", "OK health", NULL },
	{ "a slow pCPU's parked sibling is not blamed where nothing was found throttled",
	  "repair", "cleared 400 count=0; offline parked=1 count=0",
	  "CRITICAL unknown:0 " LIVEPATCH, "found no cause\\. Look at the BMC" },
	{ "a parked thread is not blamed for another core",
	  "repair", "cleared 2100 count=1; offline parked=1; cleared 400 count=0",
	  "CRITICAL unknown:2 " LIVEPATCH
	  " | OK cured-earlier | note unchecked-parked:1 `--repair --parked`",
	  "^[^|]*Clock modulation is not the cause" },
	{ "an offline pCPU that is not parked is not offered --parked",
	  "repair", "cleared 800; offline parked=0", "CRITICAL unknown:0 " LIVEPATCH,
	  "Clock modulation is not the cause" },
	{ "a slow pCPU whose sibling is out of reach is sent to the live patch",
	  "repair cores", "cleared 1050 core=0; unreachable core=0 error=EHOSTUNREACH",
	  "CRITICAL unknown:0 " LIVEPATCH " | WARNING speed-error:1 " LIVEPATCH,
	  "sibling thread that is out of reach" },
	{ "on a throttled host without P-states, that sibling still comes first",
	  "cores no_p_states", "cleared 1050 core=0 count=1; unreachable core=0",
	  "CRITICAL unknown:0 " LIVEPATCH " | WARNING unreachable:1 " LIVEPATCH
	  " | OK cured-earlier | note missing-driver",
	  NULL },
	{ "under core scheduling a thread that is out of reach is sent to the live patch",
	  "cores", "cleared 2100; unreachable error=EHOSTUNREACH",
	  "WARNING speed-error:1 " LIVEPATCH, NULL },
	{ "parked threads that --parked repaired are reported",
	  "repair", "cleared 2100; offline parked=1 woken count=1 count_before=0 speedup=400",
	  "OK cured-now | note parked-again:1", "pCPU 1 is 4.0 times" },
	{ "a parked thread that the firmware held while it was awake is a warning",
	  "repair", "cleared 2100; offline parked=1 woken_held",
	  "WARNING missed-while-awake:1 | note parked-again:1", NULL },
	{ "a thread that was left awake is critical",
	  "repair", "cleared 2100; cleared 2100 woken", "CRITICAL parking", NULL },

	{ "a measurement that timed out is not blamed on a cpupool",
	  "", "cleared 2100; cleared error=ETIMEDOUT", "WARNING speed-error:1 `xen-msrshim-check`",
	  "timed out" },
	{ "a measurement for which dom0 could not be paused says so",
	  "", "cleared 2100; cleared error=EBUSY", "WARNING speed-error:1 `xen-msrshim-check`",
	  "not be paused.*stuck.*real-time task" },
	{ "a cap on dom0 is named as the reason why it could not be paused",
	  "capped", "cleared 2100; cleared error=EBUSY",
	  "WARNING speed-error:1 `xl sched-credit -d 0 -c 0`", "caps dom0 at 10%" },
	{ "a pCPU that went and came back while it was measured says so",
	  "", "cleared 2100; cleared error=ENODEV", "WARNING speed-error:1 `xen-msrshim-check`",
	  "hotplug" },
	{ "an error that the check does not know is named",
	  "", "cleared 2100; cleared error=ENOMEM", "WARNING speed-error:1 `--quick`",
	  "Cannot allocate memory" },
	{ "a pCPU in another cpupool is out of reach",
	  "", "cleared 2700; unreachable error=EHOSTUNREACH",
	  "WARNING speed-error:1 `xl cpupool-list -c`", "another cpupool" },
	{ "a pCPU in another cpupool that the hypercall reads is OK",
	  "hypercall", "ok 2700; ok error=EHOSTUNREACH", "OK health | note speed-error:1", NULL },
	{ "pin=N with the hypercall is sent to --quick",
	  "hypercall pin=N", "2x ok error=EPERM", "UNKNOWN speed-error:0-1 `--quick`", "pin=N" },
	{ "pin=N on stock Xen is not sent to a repair that cannot work",
	  "quick pin=N", "2x unreachable", "WARNING unreachable:0-1 " LIVEPATCH, "Take pin=N out" },
	{ "a PVH dom0 on stock Xen is sent to the hypercall",
	  "", "2x unreachable error=EOPNOTSUPP", "UNKNOWN speed-error:0-1 " LIVEPATCH, "PVH" },
	{ "an offline pCPU's error is no finding",
	  "hypercall", "ok 2100; offline error=ENODEV parked=0", "OK full-speed", NULL },

	{ "a slow held pCPU gets a command that works while the module is loaded",
	  "", "held 900", "CRITICAL acpi-tpc:0 " IGNORE_TPC, NULL },
	{ "a held pCPU at full speed is a warning",
	  "", "held 2100", "WARNING acpi-tpc:0 " IGNORE_TPC, NULL },
	{ "without measuring, a pCPU that is held at half speed is critical",
	  "hypercall quick", "held modulation=0x18", "CRITICAL acpi-tpc:0 " IGNORE_TPC, NULL },
	{ "without measuring, a pCPU that is held at 87.5% is a warning",
	  "hypercall quick", "held modulation=0x1e", "WARNING acpi-tpc:0 " IGNORE_TPC, NULL },
	{ "without measuring, nothing is claimed about speed",
	  "hypercall quick", "2x ok", "OK health", "free of clock.*Could not see: the speed" },
	{ "without measuring, a write that cannot be read back is not passed off as a reading",
	  "quick", "2x cleared", "OK health", "Could not see: .*came back" },
	{ "without measuring, a host that was neither read nor written is unknown",
	  "quick", "2x unknown", "UNKNOWN untouched:0-1 `--repair`", NULL },
	{ "without measuring, one pCPU that was neither read nor written is a warning",
	  "quick", "cleared; unknown", "WARNING untouched:1 `--repair`", NULL },
	{ "the gravest finding leads, and the others are notes",
	  "hypercall", "ok 2100 therm=0x883c0004; throttled 500",
	  "CRITICAL modulation:1 `--repair` | WARNING prochot:0",
	  "Check the cooling and the power supply first" },
	{ "heat on one pCPU comes before a repair of another",
	  "hypercall", "throttled 500; ok 900 therm=0x88000001",
	  "CRITICAL overheating:1 | CRITICAL modulation:0 `--repair`",
	  "Check the cooling and the power supply first" },
	{ "heat comes first even if the hot pCPU is not slow, and the result stays critical",
	  "hypercall quick", "throttled; ok therm=0x88000001",
	  "CRITICAL overheating:1 | CRITICAL modulation:0 `--repair`", NULL },
	{ "heat comes before an override of the firmware's limit",
	  "hypercall", "held 900; ok 2100 therm=0x88000001",
	  "CRITICAL overheating:1 | CRITICAL acpi-tpc:0 " IGNORE_TPC, NULL },
	{ "heat comes before a repair that only rules modulation out",
	  "", "cleared 500; cleared 2100 therm=0x88000001",
	  "CRITICAL overheating:1 | CRITICAL unknown:0 `--repair`", NULL },
	{ "a host with no online pCPU is unknown",
	  "quick", "offline", "UNKNOWN no-pcpu `dmesg`", NULL },
};

static struct pcpu pcpus[MOST_PCPUS];
static struct verdict verdict;

/* The number after "NAME=" in @words. */
static long value_in(const char *words, const char *name, long otherwise)
{
	char key[WORD_SIZE] = "", spaced[LINE_SIZE] = "";

	snprintf(key, sizeof(key), " %s=", name);
	snprintf(spaced, sizeof(spaced), " %s", words);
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
	snprintf(pcpu.policy.governor, sizeof(pcpu.policy.governor), "ondemand");
	pcpu.load = strstr(words, "busy") ? LOAD_SATURATED : LOAD_UNPROVEN;
	pcpu.logged_hot = strstr(words, "logged_hot");
	pcpu.tried = strstr(words, "tried") ? TRIED_REPAIR : NOT_TRIED;
	pcpu.clock_modulation = value_in(words, "modulation", NOT_KNOWN);
	pcpu.throttled_count = value_in(words, "count", NOT_KNOWN);
	pcpu.speedup = value_in(words, "speedup", NOT_KNOWN);
	pcpu.parked = value_in(words, "parked", NOT_KNOWN);
	pcpu.mhz_before = value_in(words, "before", NOT_KNOWN);
	pcpu.count_before = value_in(words, "count_before", NOT_KNOWN);
	pcpu.state_before = strstr(words, "was_throttled") ? MSRSHIM_THROTTLED : MSRSHIM_UNKNOWN;
	pcpu.woken = strstr(words, "woken");
	pcpu.state_awake = strstr(words, "woken_held") ? MSRSHIM_HELD : MSRSHIM_CLEARED;
	return pcpu;
}

/*
 * searches= has a letter for each: "." found no gaps, "?" was disturbed, and A to D found gaps
 * that take a half, a quarter, a tenth and seven eighths of the time. The other words are
 * clock=MHZ, irqs=PER-SECOND, loaded_ms=MS and ran=PERCENT.
 */
static struct sample parse_sample(const char *words)
{
	static const int speedups[] = {
		['?'] = 0, ['.'] = 100, ['A'] = 200, ['B'] = 133, ['C'] = 111, ['D'] = 800,
	};
	const char *letters = strstr(words, "searches=");
	struct sample sample = { .tsc_mhz = 2100, .nr_vcpus = !!letters };
	struct sampled_vcpu *vcpu = &sample.vcpus[0];

	if (!letters)
		return sample;
	for (letters += strlen("searches="); *letters && *letters != ' '; letters++)
		vcpu->speedups[vcpu->nr_searches++] = speedups[(int)*letters];
	vcpu->mhz = value_in(words, "clock", 2100);
	vcpu->interrupts_per_second = value_in(words, "irqs", 0);
	vcpu->loaded_ms = value_in(words, "loaded_ms", 0);
	vcpu->ran_percent = value_in(words, "ran", 100);
	return sample;
}

static struct host parse_host(const struct row *row)
{
	struct host host = blank_host();
	char text[LINE_SIZE] = "";

	host.nominal_mhz = value_in(row->host, "nominal", 2100);
	host.measured = !strstr(row->host, "quick");
	host.repaired = strstr(row->host, "repair");
	host.repair_error = error_in(row->host);
	host.by_root = true;
	host.hypercall = !!strstr(row->host, "hypercall");
	host.pinning = strstr(row->host, "pin=N") ? PINS_FORBIDDEN : PINS_ALLOWED;
	host.cpu.is_hybrid = !strstr(row->host, "alike");
	host.loaded = !strstr(row->host, "unloaded") && !strstr(row->host, "guest");
	host.setup.in_running_kernel = strstr(row->host, "installed");
	host.obstacle = strstr(row->host, "guest") ? IN_GUEST : NO_OBSTACLE;
	host.own.stolen_ticks = value_in(row->host, "steal", 0);
	host.own.wanted_ticks = value_in(row->host, "wanted", 0);
	host.sample = parse_sample(row->host);
	snprintf(host.distro_id, sizeof(host.distro_id), "debian");
	host.schedules_cores = strstr(row->host, "cores");
	host.parked_repaired_at = value_in(row->host, "parked_at", NOT_KNOWN);
	host.cpufreq = strstr(row->host, "no_p_states") ? CPUFREQ_NO_P_STATES : CPUFREQ_WORKS;
	if (strstr(row->host, "capped")) {
		static struct domain dom0 = { .scheduler = "credit", .cap_percent = 10 };

		host.domains = &dom0;
		host.nr_domains = 1;
	}
	host.pcpus = pcpus;

	snprintf(text, sizeof(text), "%s", row->pcpus);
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

/* Like "CRITICAL modulation:0-1 `xen-msrshim-check --repair`". */
static const char *summary_of(const struct finding *finding)
{
	static const char * const levels[] = {
		[OK] = "OK", [WARNING] = "WARNING", [CRITICAL] = "CRITICAL", [UNKNOWN] = "UNKNOWN",
		[NOTE] = "note",
	};
	const char *text = formatted("%s %s", levels[finding->level], finding->check->id);
	const char *command = finding->step.now.command;

	if (finding->pcpus.count)
		text = joined(text, ":", idset_list(&finding->pcpus));
	if (command && starts_with(command, PROGRAM " "))
		command += strlen(PROGRAM " ");
	return command ? formatted("%s `%s`", text, command) : text;
}

static const char *words_of(const struct finding *finding)
{
	const char *words = joined(finding->text, " ", finding->detail);

	words = joined(words, " ", finding->step.now.words);
	words = joined(words, " ", finding->step.otherwise.words);
	words = joined(words, " ", finding->step.otherwise.command);
	return joined(words, " ", finding->step.caution);
}

static void test_row(const struct row *row)
{
	struct host host = parse_host(row);
	const char *findings, *words;
	bool good;

	judge(&host, &verdict);
	findings = summary_of(verdict.headline);
	words = words_of(verdict.headline);
	for (int i = 0; i < verdict.notes.count; i++) {
		findings = joined(findings, " | ", summary_of(verdict.notes.items[i]));
		words = joined(words, " | ", words_of(verdict.notes.items[i]));
	}
	if (verdict.unseen)
		words = joined(words, " | ", words_of(verdict.unseen));

	good = !strcmp(findings, row->findings) && (!row->words || matches(words, row->words));
	ok(good, row->name);
	if (!good)
		fprintf(stderr, "# %s\n#   got: %s\n#   %s\n", row->name, findings, words);
}

/* Reports record a mask of causes, so a cause's bit must never change, nor serve two causes. */
static void test_bits(void)
{
	const char *ids = NULL;
	bool agree = true;

	for (int bit = 0; cause_id(bit); bit++)
		ids = joined(ids, " ", cause_id(bit));
	ok(starts_with(ids, CAUSES_OF_1_3),
	   "each cause has the bit that earlier reports recorded");

	for (const struct check *a = checks; a < checks + nr_checks; a++)
		for (const struct check *b = checks; b < checks + nr_checks; b++)
			if (a->kind == KIND_CAUSE && b->kind == KIND_CAUSE)
				agree &= (a->bit == b->bit) == !strcmp(a->id, b->id);
	ok(agree, "two rows have the same bit exactly if they have the same cause");
}

static bool are_ids(const char * const *ids)
{
	for (; ids && *ids; ids++) {
		int i = 0;

		while (i < nr_checks && strcmp(checks[i].id, *ids))
			i++;
		if (i == nr_checks)
			return false;
	}
	return true;
}

static void test_references(void)
{
	bool known = true;

	for (const struct check *check = checks; check < checks + nr_checks; check++)
		known &= are_ids(check->hidden_by) && are_ids(check->comes_before) &&
			 are_ids(check->matters_to);
	ok(known, "every id that a row refers to is some row's");
}

/* @members has a character for each pCPU: "x" for those in the list. */
static void test_list(const char *name, const char *members, size_t size, const char *wanted)
{
	int numbers[MOST_PCPUS], count = 0;
	char *list;

	for (int i = 0; members[i]; i++)
		if (members[i] == 'x')
			numbers[count++] = i;
	list = format_numbers(numbers, count, size);
	ok(!strcmp(list, wanted), name);
	if (strcmp(list, wanted))
		fprintf(stderr, "#   got: %s\n", list);
	free(list);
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

	pcpu.state = rand() % MSRSHIM_NR_STATES;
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

static bool ends_sentence(const char *text)
{
	return text[strlen(text) - 1] == '.';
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
			throttled |= pcpus[i].state == MSRSHIM_THROTTLED;
		}

		judge(&host, &verdict);
		has_verdict &= verdict.headline->level != NOTE;
		critical &= !throttled || verdict.headline->level == CRITICAL;
		stepped &= verdict.headline->level == OK || verdict.headline->step.now.words ||
			   verdict.headline->step.now.command;
		whole &= ends_sentence(verdict.headline->text);
		for (int i = 0; i < verdict.notes.count; i++)
			whole &= ends_sentence(verdict.notes.items[i]->text);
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
	test_bits();
	test_references();
	test_random_hosts();
	return done_testing();
}
