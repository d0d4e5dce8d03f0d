// SPDX-License-Identifier: GPL-2.0-only
/*
 * The list of everything that may go into a report: each query, and the lines of its answer that
 * may be kept. struct public_line in internal.h explains how a row is applied.
 *
 * People send reports to strangers, so a pattern must have only fixed words and numbers. No pattern
 * may match free text, as ".*" or "[a-z]+" would.
 */
#include "internal.h"
#include "judge/distro.h"

#define N		"[0-9]+"
#define HEX		"(0x)?[0-9a-f]{1,16}"
#define NUMBER		"(-?[0-9]+|0x[0-9a-f]{1,16})"
#define DECIMAL		"[0-9]+(\\.[0-9]+)?"
#define CPUS		"[0-9]+([-,][0-9]+)*"
#define ERRNO_TEXT	"Operation not (permitted|supported)|Permission denied|Invalid argument|" \
			"No such (file or directory|device|process)|Device or resource busy|" \
			"Function not implemented|Cannot allocate memory|Connection refused|" \
			"Input/output error|No data available|did not end in time"

/* Words in the module's files and log lines. */
#define STATE		"(unknown|ok|repaired|cleared|throttled|held|unreachable|offline)"
#define STATUS		"(ok|unverified|degraded)"
#define HOOK		"(none|fixup|ftrace|paravirt)"
#define OUTCOME		"(ended|write|fixup|protected|exempt|direct|spread)"
#define PARAMETER	"(repair|ignore[-_]tpc|enforce|watch|pin|audit|epb|rules)"
#define MODULE		"xen[-_]msrshim"
#define VALUE		"(y|yes|on|t|true|n|no|off|f|false|normal|" \
			"(balance[-_])?(performance|power)|stub|forward|fail|pass)"
#define RULES		"(" NUMBER "=" VALUE "(:" NUMBER ")?,?)+"
#define PCPUS		"pCPUs? " CPUS
#define PCPUS_ARE	PCPUS " (is|are|was|were) "
#define MODULATION_WAS	"( \\(0x19a (is|was) " HEX "\\))?"
/* A stored report of release 1.3 has these wordings. */
#define ROUTE_OF_1_3	"writes are blind(, since this Xen has no XENPF_msr_op)?|" \
			"the scheduler is not known to take a pin|" \
			"the threads that a pin needs could not be started"
/* The remark after the status, which says how dom0 reaches the pCPUs or why it cannot. */
#define ROUTE		"( \\((these CPUs have no clock modulation|with (pin|repair)=N|" \
			"read and verified through XENPF_msr_op|only Intel CPUs can be reached|" \
			"dom0 can switch throttling off, but cannot read the setting back|" \
			"a PVH dom0 needs a Xen with XENPF_msr_op|" \
			"pinning may be unsafe with this Xen scheduler|" \
			"the kernel threads for pinning could not be started|" \
			ROUTE_OF_1_3 ")\\)?)?"
/* What made the driver examine the pCPUs. */
#define OCCASION	"(hook " HOOK ", " N " rules|repair on request|resume|pCPU arrival|" \
			PARAMETER "=Y|Xen (now|no longer) offers XENPF_msr_op|" \
			"Xen does not offer XENPF_msr_op any more)"

/* A word of a line in modprobe.d or of the kernel command line, such as rules="0x34=fail". */
#define STORED_WORD	"(" MODULE "\\.?)?[\"+,=:#]*((" PARAMETER "|" VALUE "|" ANY_MSR "|" \
			"options|blacklist|install|softdep|dyndbg|async_probe|0x[0-9a-f]{1,16})" \
			"([=:]\"?[0-9]{1,10})?([\"+,=:#]+|$))*"

/* The caller of a refused access. Names of programs and of third-party drivers are private. */
#define VIA_DEVICE	"\\(via /dev/cpu/N/msr\\)$"
#define KERNEL_CALLER	"( (-$|\\(another CPU\\)|(__)?(intel(_(rapl|pstate|idle|uncore|epb))?|" \
			"acpi_(throttling|cpufreq|processor)|rapl|coretemp|powernow|amd|mce|" \
			"init_(intel|amd)|therm|perf|(native|xen|xen_do)_(read|write)_msr)))?"
#define STORM		"0x[0-9a-f]+ (read|write) " OUTCOME " " N
#define REFUSED		"0x[0-9a-f]+ (" ANY_MSR "|-) (read|write) " N
#define MSR_NAME_AT_END	"(\\[" ANY_MSR "\\])?$"

/* What comes before the message in a line of each log. */
#define KERNEL		N "," N "," N ",[-c+](,caller=[TC]" N ")?;"
#define DRIVER		KERNEL "xen-msrshim: "
#define XEN		"\\(XEN\\) (\\[[-0-9:. ]+\\] |\\[[0-9a-f]{16}\\] )?"

/* Words in the output of Xen's tools and in Xen's log. */
#define XEN_VERSION	"[-.0-9]*(pre|rc[0-9]*|unstable)?"
#define SCHEDULER	"(credit2?|rtds|null|arinc653)"
#define GOVERNOR	"(userspace|performance|powersave|ondemand|hwp-internal|hwp)"
#define AFFINITY	"(all|none|" CPUS ")"
#define AFFINITIES	AFFINITY " / " AFFINITY
#define IN_BRACES	"[{]" CPUS "[}](/16)?"
#define TIMER		DECIMAL "[kM]?Hz( (HPET|ACPI PM Timer|PIT|TSC))?"
#define PER_DOMAIN	"( Dom[0U] (en|dis)abled,?)+( \\(with(out)? PCID\\))?"
#define TRANSITIONS	"( ?: transition \\[ ?" N "\\])?"
#define FIGURES		"( (max|min|cur|base|turbo|lowest( nonlinear)?|most_efficient|nominal|" \
			"guaranteed|highest|energy[ _]perf|desired|activity_window) " \
			"\\[" N "( (hw autonomous|hardware selected|[mu]?s))?\\])+"
#define XEN_OPTION	CPUFREQ_OPTION "|(no-)?(smt|sched|sched-gran|sched_smt_power_savings|" \
			"sched_ratelimit_us|dom0|dom0_mem|dom0_max_vcpus|dom0_vcpus_pin|" \
			"maxcpus|cpuidle|max_cstate|mwait-idle|clocksource|tsc|hpet|" \
			"hpetbroadcast|xpti|pv-l1tf|ucode|spec-ctrl)" \
			"(=((no-|min:|max:)?([0-9]+[kmgt%]?b?|[0-9]+-[0-9]*|" SCHEDULER "|" \
			"on|off|yes|no|true|false|pvh?|cpu|core|socket|hpet|acpi|pit|tsc|" \
			"stable|unstable|skewed|scan|dom0|domu|xen|hvm|ibpb-entry|eager-fpu|" \
			"msr-relaxed)([,:=]|$))*)?"
#define MITIGATION	"(BTI-Thunk:?|RETPOLINE|LFENCE|JMP|BHB-Seq:|SHORT|LONG|TSX|SPEC_CTRL:|" \
			"No|None|Other:|IBRS|STIBP|SSBD|PSFD|BHI_DIS_S|SRB_LOCK|L1D_FLUSH|VERW|" \
			"IBPB(-ctxt|-entry)?|BRANCH_HARDEN|LOCK_HARDEN|MSR_(VIRT_)?SPEC_CTRL|" \
			"RSB|EAGER_FPU|MD_CLEAR|BHB-entry)[-+]?,?"

#define CLOCKSOURCES	"(xen|tsc(-early)?|hpet|acpi_pm)"

/* The queries that run a tool. */
#define TOOLS		"xl *|xenpm *|wake the parked threads"

/* A distribution is named only if the table of distributions has a row for it. */
static const char *known_distro(const char *id)
{
	if (!find_distro(id)->ids)
		return NULL;
	return id;
}

/* A line of "xl list" that is not understood may be a guest, so it must not vanish. */
static const char *unknown_domain(const char *line __always_unused)
{
	return "?";
}

const struct public_line public_lines[] = {
	/* The check's own run. */
	{ .queries = "option --*|run by root|timed out|clock*|inode of /sys/*",
	  .starts = WORDS(NUMBER) },
	{ .queries = "test -[erw] /*",
	  .starts = WORDS("yes") },
	{ .queries = "write to /*",
	  .starts = WORDS("done") },
	{ .queries = "threads that could not be parked again",
	  .starts = WORDS("(-?[0-9]+ ?)+") },
	{ .queries = "/run/" PROGRAM,
	  .starts = WORDS("(load|parked|count|tried)( " NUMBER ")+") },

	{ .queries = "sample of the CPU",
	  .starts = WORDS("TSC (emulated|" N " MHz)",
			  "vCPU " N ": " N " MHz, " N " interrupts/s, loaded " N " ms, ran " N
				"%, searches( " N ")*") },

	/* The module. */
	{ .queries = "ls " SHIM,
	  .starts = WORDS("pcpu" N "$") },
	{ .queries = SHIM "/*",
	  .starts = WORDS(NUMBER, STATE, STATUS, HOOK) },
	{ .queries = SHIM "/pinning",
	  .starts = WORDS("allowed|forbidden|unsafe-scheduler|left-out") },
	{ .queries = "/sys/module/xen_msrshim/initstate",
	  .starts = WORDS("live|coming|going") },
	{ .queries = "ls " PARAMETERS,
	  .starts = WORDS(PARAMETER "$") },
	{ .queries = PARAMETERS "/*",
	  .starts = WORDS(RULES, NUMBER, VALUE) },
	{ .queries = DEBUGFS "/misc_enable",
	  .starts = WORDS(NUMBER) },
	{ .queries = DEBUGFS "/storms",
	  .starts = WORDS(STORM),
	  .later = { VIA_DEVICE } },
	{ .queries = DEBUGFS "/storms",
	  .starts = WORDS(STORM KERNEL_CALLER) },
	{ .queries = DEBUGFS "/summary",
	  .starts = WORDS(REFUSED),
	  .later = { VIA_DEVICE } },
	{ .queries = DEBUGFS "/summary",
	  .starts = WORDS("domain: (PV|PVH|HVM) (dom0|guest)",
			  "hook: " HOOK,
			  "/dev/cpu: known answers are given in the caller",
			  "/dev/cpu: each read goes to its vCPU",
			  "(hypercall|repairs): " N,
			  "rules: (none|" RULES ")",
			  "reads:( " N " (stubbed|forwarded|failed|spared),?)+",
			  "status: " STATUS ROUTE,
			  "temperatures: (none|in hwmon(, as coretemp)?)",
			  "parked: " N " siblings",
			  "pCPU state 0x19a EPB package core throttled speedup EPB-asked",
			  N " " STATE "( (-|" NUMBER "))+",
			  "Refused by Xen \\(a few are normal\\):",
			  "# (msr name access count caller|no audit|audit=N)",
			  "# (dropped: " N "|and " N " more)",
			  REFUSED KERNEL_CALLER) },

	/* How the module is installed and configured. */
	{ .queries = "uname -r|ls /lib/modules/",
	  .public_name = release_alias },
	{ .queries = "/lib/modules/*/modules.*",
	  .starts = WORDS("has it") },
	{ .queries = "ls /usr/share/licenses",
	  .starts = WORDS("xen-msrshim-module") },
	{ .queries = "ls /*/modprobe.d|ls /*/modules-load.d|ls /etc/default/grub.d",
	  .public_name = file_alias },
	{ .queries = "/*/modprobe.d/*",
	  .starts = WORDS(N " install " MODULE " (/usr)?/bin/(false|true)") },
	{ .queries = "/*/modprobe.d/*",
	  .starts = WORDS(N),
	  .words = STORED_WORD },
	{ .queries = "/*/modules-load.d/*|/etc/modules",
	  .starts = WORDS(MODULE) },
	{ .queries = "ls /etc/systemd/*",
	  .starts = WORDS("xen-msrshim-parked\\.service") },
	{ .queries = "/proc/cmdline",
	  .starts = WORDS("(module_blacklist|modules_load)=xen_msrshim") },
	{ .queries = "/proc/cmdline",
	  .starts = WORDS(STORED_WORD),
	  .words = STORED_WORD },
	{ .queries = "/etc/default/grub|/etc/default/grub.d/*",
	  .starts = WORDS(CPUFREQ_OPTION) },

	/* Linux. */
	{ .queries = "/etc/os-release",
	  .public_name = known_distro },
	{ .queries = "/proc/cpuinfo",
	  .starts = WORDS("vendor_id : (GenuineIntel|AuthenticAMD|HygonGenuine)?",
			  "(cpu family|model|stepping|microcode) : " NUMBER) },
	{ .queries = "/proc/stat",
	  .starts = WORDS("(cpu|procs_running)( " N ")+") },
	{ .queries = "/proc/meminfo",
	  .starts = WORDS("(Mem|Swap)(Total|Free|Available): " N "( kB)?") },
	{ .queries = "/proc/pressure/*",
	  .starts = WORDS("(some|full)( (avg" N "|total)=" DECIMAL ")+") },
	{ .queries = "/sys/devices/system/xen_memory/*|/sys/bus/xen_cpu/devices/*",
	  .starts = WORDS(N) },
	{ .queries = CLOCKSOURCE "/*",
	  .starts = WORDS(CLOCKSOURCES),
	  .words = CLOCKSOURCES },
	{ .queries = "/sys/hypervisor/type",
	  .starts = WORDS("xen") },
	{ .queries = "/sys/hypervisor/version/*",
	  .starts = WORDS(XEN_VERSION) },

	/* The firmware. A board is named only if it is of a well-known series. */
	{ .queries = "ls /sys/firmware/acpi/tables*",
	  .starts = WORDS("[DS]SDT[0-9]*$") },
	{ .queries = "/sys/firmware/acpi/tables/*",
	  .starts = WORDS("has _PSS|none") },
	{ .queries = "/sys/class/dmi/id/*_vendor",
	  .starts = WORDS("Acer|Amazon|ASRock(Rack)?|ASUS(TeK)?|Cisco|Dell|Framework|Fujitsu",
			  "Gigabyte|Hewlett-Packard|HPE?|Huawei|IBM|Inspur|Intel|Lenovo|MSI",
			  "Micro-Star|Purism|QEMU|Quanta|Supermicro|System76|Tyan|Xen") },
	{ .queries = "/sys/class/dmi/id/*_name",
	  .starts = WORDS("PowerEdge [CMRT][0-9]{2,4}(xd)?",
			  "(Latitude|OptiPlex|Precision) E?[0-9]{3,4}",
			  "ProLiant (BL|DL|ML)[0-9]{2,3}[cep]? G(en)?" N,
			  "ThinkSystem S[RT][0-9]{3}",
			  "[HX](9|1[0-4])[DS][A-Z]{2}",
			  "Standard PC|HVM domU") },
	{ .queries = "/sys/class/dmi/id/bios_version",
	  .starts = WORDS("[0-9]{1,4}(\\.[0-9]{1,4}a?){0,2}") },
	{ .queries = "/sys/class/dmi/id/bios_date",
	  .starts = WORDS("[0-9]{2}/[0-9]{2}/[0-9]{2,4}") },

	/* The kernel's log. */
	{ .queries = "/dev/kmsg",
	  .starts = WORDS(KERNEL "xen_msrshim:"),
	  .later = { "(invalid|too large) for parameter `", PARAMETER "'$" } },
	{ .queries = "/dev/kmsg",
	  .starts = WORDS(KERNEL "xen_msrshim:"),
	  .later = { " for parameter `" } },
	{ .queries = "/dev/kmsg",
	  .starts = WORDS(KERNEL),
	  .later = { "unsigned module loading is restricted" } },
	{ .queries = "/dev/kmsg",
	  .starts = WORDS(KERNEL "Loading of"),
	  .later = { "is rejected" } },
	{ .queries = "/dev/kmsg",
	  .starts = WORDS(KERNEL "ACPI"),
	  .later = { "_(TPC|PPC|PSS)" } },
	{ .queries = "/dev/kmsg",
	  .starts = WORDS(KERNEL "unchecked MSR access error: (RDMSR from|WRMSR to) " HEX),
	  .later = { MSR_NAME_AT_END } },
	{ .queries = "/dev/kmsg",
	  .starts = WORDS(DRIVER "(reads|writes) of MSR " HEX),
	  .later = { "\\(outcome: " OUTCOME "\\)" } },
	/* A stored report of release 1.3 has these wordings. */
	{ .queries = "/dev/kmsg",
	  .starts = WORDS(DRIVER PCPUS_ARE "no longer held by ACPI, but " STATE,
			  DRIVER "this repair made " PCPUS " no faster",
			  DRIVER "cannot start the threads that a pin needs: error " NUMBER) },
	/* This row must be the last for the log, since it matches any line of the driver. */
	{ .queries = "/dev/kmsg",
	  .starts = WORDS(DRIVER OCCASION ": pCPUs:( " N " " STATE ",?)+; status " STATUS ROUTE,
			  DRIVER OCCASION ": cannot examine the pCPUs: error " NUMBER,
			  DRIVER OCCASION "; this is a guest",
			  DRIVER PCPUS ": cannot set the energy bias: error " NUMBER,
			  DRIVER PCPUS_ARE "no longer throttled",
			  DRIVER PCPUS_ARE "no longer held by ACPI; the state is now " STATE,
			  DRIVER PCPUS_ARE "not throttled just now",
			  DRIVER PCPUS_ARE "at a thermal limit or under PROCHOT",
			  DRIVER PCPUS_ARE "still slowed after the repair",
			  DRIVER PCPUS_ARE "at a hardware limit \\((power|prochot|thermal)\\)",
			  DRIVER PCPUS_ARE "throttled(, and (is|are) repaired)?" MODULATION_WAS,
			  DRIVER PCPUS_ARE "throttled, and now runs? " DECIMAL " times as fast"
				MODULATION_WAS,
			  DRIVER "timing was disturbed",
			  DRIVER "(ended a storm: Xen refused )?(reads|writes) of MSR " HEX,
			  DRIVER "rule " RULES " dropped",
			  DRIVER PARAMETER "(=Y)? (unchanged|(is )?ignored)",
			  DRIVER PARAMETER " is taken as " PARAMETER "=N",
			  DRIVER "cannot start( the kernel threads for pinning)?: error " NUMBER,
			  DRIVER "cannot (pause dom0|create the files)",
			  DRIVER "cannot (set the energy bias|measure the speed)",
			  DRIVER "cannot hook the paravirt read \\(error " NUMBER "\\)",
			  DRIVER "cannot hook rdmsr_safe_on_cpu\\(\\) \\(error " NUMBER "\\)",
			  DRIVER "a live patch or a BPF program has rdmsr_safe_on_cpu",
			  DRIVER "cannot use ftrace \\(error " NUMBER "\\)",
			  DRIVER "(built without a hook|this kernel has no dynamic ftrace)",
			  KERNEL MODULE ":",
			  KERNEL "xen_acpi_processor:( Uploading Xen processor PM info)?",
			  KERNEL "microcode:( (Current|updated early to) revision:? " HEX ")?") },

	/* xl. The extractors in read/ have already removed the names from its tables. */
	{ .queries = "xl list",
	  .starts = WORDS(N " " N " " N " [-rbpscdw?]{1,6} " DECIMAL "$") },
	{ .queries = "xl list",
	  .public_name = unknown_domain },
	{ .queries = "xl vcpu-list",
	  .starts = WORDS(N " " N " (" N "|-) [-rbp]{3} " DECIMAL " " AFFINITIES "$") },
	{ .queries = "xl sched-credit|xl sched-credit2",
	  .starts = WORDS(N " " N " " N "$") },
	{ .queries = "xl cpupool-list -c",
	  .starts = WORDS(CPUS "$") },
	{ .queries = "xl info",
	  .starts = WORDS("xen_commandline :"),
	  .words = XEN_OPTION },
	{ .queries = "xl info",
	  .starts = WORDS("(nr_cpus|cores_per_socket|threads_per_core|cpu_mhz) : " DECIMAL,
			  "xen_(major|minor|extra|version) : " XEN_VERSION,
			  "xen_scheduler : " SCHEDULER,
			  "build_id : [0-9a-f]{40}") },

	/* Xen's log. */
	{ .queries = "xl dmesg",
	  .starts = WORDS(XEN "Xen version"),
	  .later = { "debug=[yn]" } },
	{ .queries = "xl dmesg",
	  .starts = WORDS(XEN "(Xen settings|Support for (HVM|PV) VMs):"),
	  .words = MITIGATION },
	{ .queries = "xl dmesg",
	  .starts = WORDS(XEN "CPU" N ": Temperature( above threshold|/speed normal)",
			  XEN "CPU" N ": Running in modulated clock mode",
			  XEN "Clock modulation:( ((cleared|left) on CPUs|at) " IN_BRACES ")*",
			  XEN "Entering ACPI S3( state\\.?)?",
			  XEN "(Platform timer is|Switched to Platform timer) " TIMER,
			  XEN "Platform timer appears to have unexpectedly wrapped",
			  XEN "Disabling HPET for being unreliable",
			  XEN "TSC warp detected(, disabling TSC_RELIABLE)?",
			  XEN "TSC only partially writable",
			  XEN "XPTI( \\(64-bit PV only\\))?:" PER_DOMAIN,
			  XEN "PV L1TF shadowing:" PER_DOMAIN,
			  XEN "Using scheduler: SMP Credit Scheduler( rev2)?( \\(credit2?\\))?",
			  XEN "microcode:( CPU" N " updated from revision " HEX " to " HEX ")?",
			  XEN "(HWP:|livepatch:( msr-op:)?)") },
	{ .queries = "xl dmesg",
	  .starts = WORDS(XEN),
	  .later = { "(d" N "v" N " )?(RD|WR)MSR 0x[0-9a-f]{1,8}( unimplemented)?",
		     MSR_NAME_AT_END } },

	/* xenpm. For speed, the lines that a large host prints most often come first. */
	{ .queries = "xenpm get-*-states",
	  .starts = WORDS("(\\*?P" N " \\[ ?" N " MHz\\]|C" N ")" TRANSITIONS,
			  "residency \\[ ?" N " ms\\]") },
	{ .queries = "xenpm *",
	  .starts = WORDS("cpu id : " N, "average cpu frequency: " N) },
	{ .queries = "xenpm get-*-states",
	  .starts = WORDS("(total [CP]-states|usable P-states|idle time\\(ms\\)) : " N,
			  "current frequency : " N " MHz",
			  "Max possible C-state: C" N,
			  "All C-states allowed") },
	{ .queries = "xenpm get-cpu-topology",
	  .starts = WORDS("CPU core socket node", "CPU" N "( " NUMBER ")+") },
	{ .queries = "xenpm get-cpufreq-para",
	  .starts = WORDS("(affected_cpus|scaling_avail_freq) :( \\*?" N ")+",
			  "(scaling_setspeed|up_threshold) : " N,
			  "(scaling_avail_gov|current_governor) :( " GOVERNOR ")+",
			  "scaling_driver : (acpi-cpufreq|powernow|hwp(-cpufreq)?|amd-cppc(-epp)?)",
			  "((cpuinfo|scaling) frequency|sampling_rate) :" FIGURES,
			  "turbo mode : (enabled|disabled( or n/a)?)",
			  "(cppc|hwp) variables :",
			  "((hardware|configured) limits )?:" FIGURES) },
	{ .queries = "xenpm *",
	  .starts = WORDS("\\[CPU" N "\\] failed to get cpufreq parameter") },
	{ .queries = "xenpm *",
	  .later = { "failed to get cpufreq parameter" } },
	{ .queries = "xenpm *",
	  .later = { "Xen cpufreq is (not enabled|disabled)" } },
	{ .queries = "xenpm *",
	  .later = { "(Operation )?not supported" } },

	/* Of a tool's errors, only the C library's words are known to be harmless. */
	{ .queries = TOOLS,
	  .starts = WORDS("(xl|xenpm|xen-hptool):?"),
	  .later = { ERRNO_TEXT } },
	{ .queries = TOOLS,
	  .later = { ERRNO_TEXT } },

	{ .queries = NULL }
};
