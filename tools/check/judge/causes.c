// SPDX-License-Identifier: GPL-2.0-only
/*
 * What slows a host. Each cause is one function, which looks at one pCPU: if the evidence is
 * there, it gives its sentence and its next step. To add a cause, write such a function, and
 * list it at the end of this file.
 */
#include "internal.h"

#define MODULATION_SIXTEENTHS	0x0f
#define BALANCED_PREFERENCE	128
/* Xen's averages come in steps of 1%, and a measurement is a little below the clock. */
#define DELIVERED_RATIO		0.9
#define EXCEEDED_RATIO		1.15
#define ASKED_RATIO		0.97
/* HWP has levels that no CPU runs at. The slowest real speed is at most this. */
#define HWP_FLOOR_MHZ		1200
#define HWP_REAL_MHZ		800

#define ONDEMAND	"xenpm set-scaling-governor ondemand"
#define PERFORMANCE	"xenpm set-scaling-governor performance"
#define AT_BOOT(file)	"put this command in " file ", an executable shell script"
#define FOR_TURBO	"Turbo is optional. "
#define LET_OS_CONTROL	"In the firmware's setup, let the OS control the CPU's power, or choose a performance profile."
#define CHECK_COOLING	"Check cooling, power supplies and power caps; xen-msrshim cannot lift this."
#define CHECK_OUTSIDE	"Look at the BMC's event log and power cap. A controller can also be stuck, until you take all power away."

/* One pCPU under suspicion. @finding gets what follows "pCPU 1 is" or "pCPUs 1-2 are". */
struct suspect {
	const struct scene *scene;
	const struct host *host;
	const struct pcpu *pcpu;
	struct assessment *assessment;
	struct finding finding;
};

#define say(s, how, ...) \
	((s)->finding.level = (how), append((s)->finding.text, TEXT_SIZE, __VA_ARGS__))

static bool advise(struct suspect *s, const char *advice, const char *command)
{
	set_step(&s->finding, s->host, advice, command);
	return true;
}

static const char *install_first(const struct host *host)
{
	return host->loaded || host->setup.in_running_kernel ? "" :
		" install the module as the note says, and";
}

/* For a cause whose evidence would be the same if throttling had come back. */
static bool offer_repair_too(struct suspect *s)
{
	if (s->scene->modulates && !modulation_is_off(s->host, s->pcpu) &&
	    s->pcpu->state != STATE_UNREACHABLE && !s->host->repaired)
		append(s->finding.step, TEXT_SIZE, " To rule clock modulation out first,%s run %s",
		       install_first(s->host),
		       s->host->loaded ? PROGRAM " --repair" : "modprobe xen-msrshim");
	return true;
}

static enum level gravity(const struct suspect *s)
{
	return s->assessment->slow ? CRITICAL : WARNING;
}

static const char *how_slow(const struct suspect *s)
{
	return s->assessment->slow ? "slow" : "somewhat below the nominal speed";
}

static bool is_too_low(const struct suspect *s)
{
	return is_low(s->host, s->pcpu) && !s->assessment->small_core;
}

static bool reaches(const struct pcpu *pcpu, long ceiling)
{
	return pcpu->mhz >= ceiling * (LOW_PERCENT / 100.0);
}

/* It is low, and no cause that is listed earlier accounts for all of that. */
static bool lacks_a_cause(const struct suspect *s)
{
	return is_too_low(s) && !s->assessment->explained &&
	       !(s->assessment->causes && reaches(s->pcpu, ceiling_of(s->pcpu)));
}

/* Even an idle pCPU's average shows that it can go that fast. */
static bool exceeds(const struct pcpu *pcpu, double mhz)
{
	return (pcpu->mhz == NOT_KNOWN ? pcpu->activity.given_mhz : pcpu->mhz) > mhz;
}

static bool ignores(const struct pcpu *pcpu, long ceiling)
{
	bool unreal = !pcpu->policy.governor[0] && ceiling < HWP_REAL_MHZ;

	return exceeds(pcpu, (unreal ? HWP_FLOOR_MHZ : ceiling) * EXCEEDED_RATIO);
}

/* A ceiling far below @most counts even without a measurement, but never against one. */
static bool is_bound_by(const struct suspect *s, long ceiling, long most)
{
	return !ignores(s->pcpu, ceiling) &&
	       ((ceiling < most && is_below(s->host, ceiling, LOW_PERCENT)) ||
		(is_too_low(s) && is_below(s->host, ceiling, 100) && reaches(s->pcpu, ceiling)));
}

static bool modulated(struct suspect *s)
{
	if (s->pcpu->state != STATE_THROTTLED)
		return false;
	say(s, CRITICAL, "throttled by clock modulation");
	if (s->host->repaired && !s->host->repair_error)
		return advise(s, "It did not stay off: reset or update the firmware.", NULL);
	set_repair_step(&s->finding, s->host, NULL);
	return true;
}

static bool acpi_tpc(struct suspect *s)
{
	long value = s->pcpu->clock_modulation;

	if (s->pcpu->state != STATE_HELD)
		return false;
	/* Without a measurement, go by the register. Its reserved level, 0, is slow too. */
	if (s->assessment->slow ||
	    (s->pcpu->mhz == NOT_KNOWN && value != NOT_KNOWN && value & MODULATION_ON &&
	     (value & MODULATION_SIXTEENTHS) * 100 < SLOW_PERCENT * 16))
		say(s, CRITICAL, "slow, and the firmware (ACPI _TPC) asks for that");
	else
		say(s, WARNING, "under a firmware limit (ACPI _TPC)");
	set_lasting_step(&s->finding, s->host,
			 "Check cooling and power caps. Override the firmware only if it is wrong. ",
			 put_setting(NEW_TEXT, s->host, "ignore_tpc=Y"),
			 "echo Y >" PARAMETERS "/ignore_tpc && " PROGRAM " --repair");
	return true;
}

static bool has_sibling_in(const struct suspect *s, enum state state)
{
	const struct pcpu *sibling = sibling_of(s->host, s->pcpu);

	return sibling && sibling->state == state;
}

static bool modulated_sibling(struct suspect *s)
{
	if (!lacks_a_cause(s) || !has_sibling_in(s, STATE_THROTTLED))
		return false;
	say(s, gravity(s), "slowed by a sibling thread that is throttled");
	return advise(s, "That ends with the sibling's throttling.", NULL);
}

static bool held_sibling(struct suspect *s)
{
	if (!lacks_a_cause(s) || !has_sibling_in(s, STATE_HELD))
		return false;
	say(s, gravity(s), "%s, and the firmware (ACPI _TPC) limits a sibling thread", how_slow(s));
	return advise(s, "Check cooling and power caps.", NULL);
}

/* A monitoring system shows the verdict without the table, so the sentence names the limits. */
static void say_limits(struct suspect *s)
{
	char names[LINE_SIZE] = "";

	append_limits(names, sizeof(names), limits_now(s->pcpu), false);
	say(s, gravity(s), "%s (%s)",
	    s->assessment->slow ? "slowed by the hardware" : "at a hardware limit", names);
}

static bool overheating(struct suspect *s)
{
	if (!(limits_now(s->pcpu) & HEAT_LIMITS) || is_cool(s->pcpu))
		return false;
	say_limits(s);
	return advise(s, CHECK_COOLING, NULL);
}

static bool prochot(struct suspect *s)
{
	long limits = limits_now(s->pcpu);

	if (!(limits & HEAT_LIMITS) || !is_cool(s->pcpu))
		return false;
	if (limits & LIMIT_THERMAL)
		say(s, gravity(s),
		    "%s the thermal limit while cool: firmware has lowered the limit, or something outside the CPU asserts it",
		    s->assessment->slow ? "slowed by" : "at");
	else
		say_limits(s);
	return advise(s,
		      "Look for a TCC offset or a power profile in the firmware's setup, and at the BMC, the power supply or the charger.",
		      NULL);
}

/* Turbo sets these bits too, so they count only once a repair has been made. */
static bool power_limit(struct suspect *s)
{
	if (!lacks_a_cause(s) || !(limits_now(s->pcpu) & POWER_LIMITS) || !was_treated(s->pcpu))
		return false;
	say_limits(s);
	return advise(s, CHECK_COOLING, NULL);
}

/* That heat may be long over, so every cause that shows now comes first. */
static bool overheating_in_log(struct suspect *s)
{
	if (!lacks_a_cause(s) || s->pcpu->thermal_status != NOT_KNOWN || !s->pcpu->logged_hot ||
	    s->pcpu->logged_cool)
		return false;
	say(s, gravity(s), "%s, and Xen's log has \"Temperature above threshold\"", how_slow(s));
	return advise(s, CHECK_COOLING, NULL) && offer_repair_too(s);
}

static enum level gravity_of_ceiling(const struct suspect *s, long mhz)
{
	return is_below(s->host, mhz, SLOW_PERCENT) ? CRITICAL : WARNING;
}

static bool acpi_ppc(struct suspect *s)
{
	const struct policy *policy = &s->pcpu->policy;

	if (!is_bound_by(s, policy->allowed, policy->top))
		return false;
	say(s, gravity_of_ceiling(s, policy->allowed),
	    "limited to %ld MHz: the firmware (ACPI _PPC) forbids the faster P-states",
	    policy->allowed);
	return advise(s,
		      "Look at the firmware's power settings, the charger, and any power cap. Once the limit is lifted, to tell Xen,",
		      "modprobe -r xen-acpi-processor && modprobe xen-acpi-processor");
}

static long most_allowed(const struct policy *policy)
{
	return policy->allowed == NOT_KNOWN ? policy->top : policy->allowed;
}

/* The @command ends a setting of Xen's for now, and @option on its command line for good. */
static bool replace_option(struct suspect *s, const char *caution, const char *option,
			   const char *command)
{
	set_lasting_step(&s->finding, s->host, caution, put_xen_option(NEW_TEXT, s->host, option),
			 command);
	return true;
}

static bool blame_option(struct suspect *s, const char *word)
{
	const char *option = s->host->cpufreq_option;

	if (strstr(option, word))
		append(s->finding.text, TEXT_SIZE, " (Xen's command line has %s)", option);
	return strstr(option, word);
}

/* For a setting that was made with xenpm, and so ends at the reboot as its cure does. */
static bool undo_xenpm(struct suspect *s, const char *caution, const char *command)
{
	return advise(s, textf("%s" BY_SCRIPT, caution), command);
}

/* Add which of Xen's settings is the ceiling, and give the command that lifts it. */
static bool name_ceiling(struct suspect *s, const char *caution)
{
	const struct policy *policy = &s->pcpu->policy;
	const char *raise = textf("xenpm set-scaling-maxfreq %ld000", most_allowed(policy));
	const char *governor = policy->governor;
	long ceiling = ceiling_of(s->pcpu);
	char *text = s->finding.text;

	if (!governor[0]) {
		append(text, TEXT_SIZE, "%s by the HWP settings that Xen has made",
		       ceiling < HWP_REAL_MHZ ? "kept at the lowest speed" :
						textf("limited to about %ld MHz", ceiling));
		return undo_xenpm(s, caution, policy->driver && policy->driver->reset ?
					      policy->driver->reset : raise);
	}
	if (policy->stalled) {
		append(text, TEXT_SIZE, "kept at %ld MHz: Xen's governor, %s, has never started",
		       ceiling, governor);
		set_lasting_step(&s->finding, s->host, caution,
				 s->host->distribution == DEBIAN ? AT_BOOT("/etc/rc.local") :
								   AT_BOOT("/etc/rc.d/rc.local"),
				 strcmp(governor, "ondemand") ? ONDEMAND : PERFORMANCE);
		return true;
	}
	if (policy->maximum == ceiling && strcmp(governor, "powersave")) {
		append(text, TEXT_SIZE, "limited to %ld MHz by the maximum of Xen's governor",
		       ceiling);
		return blame_option(s, "maxfreq") ?
		       replace_option(s, caution, textf("xen:%s", governor), raise) :
		       undo_xenpm(s, caution, raise);
	}
	append(text, TEXT_SIZE, "kept at %ld MHz by Xen's governor, %s", ceiling, governor);
	return blame_option(s, governor) ? replace_option(s, caution, "xen", ONDEMAND) :
					   undo_xenpm(s, caution, ONDEMAND);
}

static bool lowered_ceiling(struct suspect *s)
{
	long ceiling = ceiling_of(s->pcpu), most = most_allowed(&s->pcpu->policy);

	if (ceiling >= most || !is_bound_by(s, ceiling, most))
		return false;
	s->finding.level = gravity_of_ceiling(s, ceiling);
	return name_ceiling(s, "");
}

static bool gets_what_is_asked(const struct pcpu *pcpu)
{
	return pcpu->activity.asked_mhz != NOT_KNOWN &&
	       pcpu->mhz >= pcpu->activity.asked_mhz * DELIVERED_RATIO;
}

static bool sluggish_governor(struct suspect *s)
{
	if (!lacks_a_cause(s) || s->pcpu->load != LOAD_SATURATED || !gets_what_is_asked(s->pcpu) ||
	    ignores(s->pcpu, s->pcpu->activity.asked_mhz) ||
	    !is_below(s->host, s->pcpu->activity.asked_last_mhz, LOW_PERCENT) ||
	    !strcmp(s->pcpu->policy.governor, "performance"))
		return false;
	say(s, gravity(s), "%s: under load, Xen's governor asks for only %ld MHz", how_slow(s),
	    s->pcpu->activity.asked_mhz);
	if (strstr(s->host->cpufreq_option, "performance"))
		return undo_xenpm(s, "", PERFORMANCE);
	blame_option(s, "threshold");
	return replace_option(s, "", "xen:performance", PERFORMANCE);
}

static bool hwp_preference(struct suspect *s)
{
	if (!lacks_a_cause(s) || s->pcpu->policy.preference <= BALANCED_PREFERENCE)
		return false;
	say(s, gravity(s), "%s, and Xen has set HWP's preference to saving power (%ld of 255)",
	    how_slow(s), s->pcpu->policy.preference);
	return undo_xenpm(s, "", s->pcpu->policy.driver->balance);
}

/* Firmware that throttled every online thread has not spared the parked ones. */
static bool parked_are_suspect(const struct scene *scene)
{
	return scene->has_unrepaired_parked && scene->all_were_throttled;
}

static bool lacks_cpufreq(const struct host *host)
{
	return host->cpufreq != CPUFREQ_WORKS && host->cpufreq != CPUFREQ_NOT_SEEN;
}

/* A repair of the parked ones from before the slowness does not count: a resume undoes it. */
static bool parked_sibling(struct suspect *s)
{
	if (!lacks_a_cause(s) || !was_treated(s->pcpu) || !has_parked_sibling(s->scene, s->pcpu) ||
	    !s->scene->any_was_throttled || s->pcpu->tried == TRIED_PARKED ||
	    (lacks_cpufreq(s->host) && !parked_are_suspect(s->scene)))
		return false;
	say(s, gravity(s), "%s, and a parked sibling may be throttled (%s)", how_slow(s),
	    s->scene->parked.name);
	set_parked_step(&s->finding, s->host, "To repair them,");
	return true;
}

static bool suspect_parked(struct suspect *s)
{
	if (!is_parked(s->pcpu) || !parked_are_suspect(s->scene) ||
	    has_cause(s->scene, PARKED_THREAD))
		return false;
	say(s, WARNING,
	    "parked, and probably still throttled, as every online pCPU was. That can slow a whole core");
	set_parked_step(&s->finding, s->host, "To repair them,");
	return true;
}

void explain_no_cpufreq(struct finding *finding, const struct host *host)
{
	const char *option = host->cpufreq_option;
	const char *enable = textf("To give it a driver, %s. Then reboot.",
				   put_xen_option(NEW_TEXT, host, "xen"));
	char *text = finding->text;

	if (host->cpufreq == CPUFREQ_NOT_HANDED_OVER) {
		append(text, TEXT_SIZE, "it has no P-states until xen-acpi-processor is loaded");
		set_lasting_step(finding, host,
				 "If that module won't load, let the OS control the CPU's power in the firmware's setup. ",
				 "add the line \"xen-acpi-processor\" to /etc/modules-load.d/xen-acpi-processor.conf",
				 "modprobe xen-acpi-processor");
	} else if (host->cpufreq == CPUFREQ_NO_P_STATES) {
		append(text, TEXT_SIZE, "the firmware gives it no P-states");
		set_step(finding, host, LET_OS_CONTROL, NULL);
	} else if (option[0] && !starts_with(option, "cpufreq=xen")) {
		append(text, TEXT_SIZE, "its command line has %s", option);
		set_step(finding, host, enable, NULL);
	} else if (!option[0] && host->distribution == QUBES && !host->cpu.is_amd) {
		append(text, TEXT_SIZE, "Qubes tries only HWP by default, which has not started");
		set_step(finding, host, enable, NULL);
	} else {
		append(text, TEXT_SIZE, "its cpufreq driver is not enabled");
		set_step(finding, host, host->has_command_line ? LET_OS_CONTROL :
			 "Take any cpufreq=none off Xen's command line, and reboot.", NULL);
	}
}

/* Where the topology is not known, any pCPU may be the sibling. */
static bool has_unreachable_sibling(const struct suspect *s)
{
	return s->pcpu->core == NOT_KNOWN ? s->scene->has_unreachable :
					    has_sibling_in(s, STATE_UNREACHABLE);
}

/* On a host that was found throttled, a thread that no repair has reached comes first. */
static bool no_cpufreq(struct suspect *s)
{
	if (!lacks_a_cause(s) || !lacks_cpufreq(s->host) ||
	    (s->scene->any_was_throttled && has_unreachable_sibling(s)))
		return false;
	say(s, gravity(s), "%s, and Xen cannot raise the clock: ", how_slow(s));
	explain_no_cpufreq(&s->finding, s->host);
	return s->host->cpufreq == CPUFREQ_NOT_HANDED_OVER || offer_repair_too(s);
}

/* Nothing shows why it is slow. Each step rules something out, so that none comes twice. */
static bool advise_search(struct suspect *s)
{
	const struct host *host = s->host;
	const struct pcpu *pcpu = s->pcpu;

	if (!s->scene->modulates) {
		advise(s, "Check the cooling and the power limits. " CHECK_OUTSIDE, NULL);
	} else if (pcpu->state == STATE_UNREACHABLE && (host->repaired || pcpu->tried)) {
		append(s->finding.text, TEXT_SIZE, "; dom0 could not repair that");
		set_hypercall_step(&s->finding, host);
	} else if (has_unreachable_sibling(s) &&
		   (host->schedules_cores || modulation_is_off(host, pcpu))) {
		append(s->finding.text, TEXT_SIZE,
		       "; a sibling that is out of reach may be throttled");
		set_hypercall_step(&s->finding, host);
	} else if (!modulation_is_off(host, pcpu)) {
		set_repair_step(&s->finding, host,
				host->repaired ? "The repair did not get there. To try again," :
				textf("To rule clock modulation out,%s", install_first(host)));
	} else {
		/* Nothing is known against a parked sibling, and nothing for it. */
		if (!has_parked_sibling(s->scene, pcpu) || pcpu->tried == TRIED_PARKED)
			append(s->finding.text, TEXT_SIZE, "; it is not from clock modulation");
		if (pcpu->thermal_status == NOT_KNOWN && host->hypercall <= 0)
			step_to_hypercall(&s->finding, host,
					  CHECK_OUTSIDE " The hypercall shows the limits.");
		else
			advise(s, CHECK_OUTSIDE, NULL);
	}
	return true;
}

static bool hardware(struct suspect *s)
{
	if (!lacks_a_cause(s) || s->pcpu->activity.asked_mhz == NOT_KNOWN ||
	    gets_what_is_asked(s->pcpu))
		return false;
	say(s, gravity(s), "%s: Xen asks for %ld MHz and gets %ld, and does not show why",
	    how_slow(s), s->pcpu->activity.asked_mhz, s->pcpu->mhz);
	return advise_search(s);
}

static bool unknown(struct suspect *s)
{
	if (!lacks_a_cause(s))
		return false;
	say(s, gravity(s), "%s, and nothing that can be seen explains that", how_slow(s));
	return advise_search(s);
}

/* Xen asks for its fastest P-state, or leaves the choice to a CPU that is under load. */
static bool asks_for_turbo(const struct pcpu *pcpu)
{
	const struct policy *policy = &pcpu->policy;

	if (!policy->governor[0])
		return policy->preference <= BALANCED_PREFERENCE;
	return !strcmp(policy->governor, "performance") ||
	       !strcmp(policy->governor, "userspace") ||
	       pcpu->activity.asked_mhz >= policy->top * ASKED_RATIO;
}

static bool turbo_off(struct suspect *s)
{
	const struct policy *policy = &s->pcpu->policy;
	long ceiling = ceiling_of(s->pcpu), base = policy->base;
	/* Under HWP Xen sets the same bit, and then says that turbo is off. */
	bool by_firmware = s->host->turbo_disabled && (!policy->driver || policy->turbo_on);

	if (!is_online(s->pcpu) || is_below(s->host, ceiling, LOW_PERCENT))
		return false;
	if (!by_firmware &&
	    (!policy->has_turbo || base <= 0 || exceeds(s->pcpu, base * TURBO_RATIO)))
		return false;

	if (by_firmware || most_allowed(policy) < policy->top) {
		say(s, NOTE, "without turbo, which the firmware has switched off");
		return advise(s, "If you want it, look in the firmware's setup.", NULL);
	}
	if (!policy->turbo_on) {
		/* Only Intel's P-states show that the machine offers it. */
		bool offered = base + 1 == policy->top;

		say(s, NOTE, "without turbo, which %s",
		    offered ? "Xen has switched off" : "is off in Xen");
		/* That P-state is asked for only when the governor next acts. */
		return undo_xenpm(s, offered ? FOR_TURBO :
				  FOR_TURBO "If Xen refuses it, the machine's setup hides it. ",
				  offered && !strcmp(policy->governor, "performance") ?
				  "xenpm enable-turbo-mode && " PERFORMANCE :
				  "xenpm enable-turbo-mode");
	}
	if (ceiling != NOT_KNOWN && ceiling < policy->top && ceiling <= base * TURBO_RATIO) {
		say(s, NOTE, "without turbo, and ");
		return name_ceiling(s, FOR_TURBO);
	}
	if (s->pcpu->mhz == NOT_KNOWN || is_low(s->host, s->pcpu) || !asks_for_turbo(s->pcpu) ||
	    (s->host->cpu.is_hybrid && !s->scene->none_has_turbo))
		return false;
	say(s, NOTE, "without turbo under load, although Xen asks for it");
	return advise(s,
		      "If you want it, look at the cooling, and at turbo or boost and the power limits in the firmware's setup.",
		      NULL);
}

/* The order decides which cause gets a pCPU that lacks one, and which of equal findings leads. */
static const struct rule {
	enum cause cause;
	bool (*examine)(struct suspect *suspect);
	bool is_setting;	/* it explains a speed only down to the one that is set */
} rules[] = {
	{ MODULATION, modulated, false },
	{ ACPI_TPC, acpi_tpc, false },
	{ MODULATION, modulated_sibling, false },
	{ ACPI_TPC, held_sibling, false },
	{ OVERHEATING, overheating, false },
	{ PROCHOT, prochot, false },
	{ POWER_LIMIT, power_limit, false },
	{ ACPI_PPC, acpi_ppc, true },
	{ GOVERNOR, lowered_ceiling, true },
	{ GOVERNOR, sluggish_governor, false },
	{ GOVERNOR, hwp_preference, false },
	{ PARKED_THREAD, parked_sibling, false },
	{ PARKED_THREAD, suspect_parked, false },
	{ NO_CPUFREQ, no_cpufreq, false },
	{ OVERHEATING, overheating_in_log, false },
	{ HARDWARE, hardware, false },
	{ UNEXPLAINED, unknown, false },
	{ TURBO_OFF, turbo_off, true },
};

/* The pCPUs that a @rule fits at one @level share a finding, in the words for the slowest. */
static void apply(const struct scene *scene, const struct rule *rule, enum level level)
{
	const struct host *host = scene->host;
	struct suspect slowest = { .pcpu = NULL };
	int numbers[host->nr_pcpus + 1], count = 0;
	struct subject who;

	for (int i = 0; i < host->nr_pcpus; i++) {
		struct suspect s = { scene, host, &host->pcpus[i], &scene->verdict->pcpus[i], {} };

		if (!rule->examine(&s) || s.finding.level != level)
			continue;
		numbers[count++] = s.pcpu->nr;
		s.assessment->causes |= 1U << rule->cause;
		s.assessment->explained |= !rule->is_setting;
		if (!slowest.pcpu || slowest.pcpu->mhz == NOT_KNOWN ||
		    (s.pcpu->mhz != NOT_KNOWN && s.pcpu->mhz < slowest.pcpu->mhz))
			slowest = s;
	}
	if (!count)
		return;
	who = subject_of(numbers, count);
	memcpy(add_cause(host, scene->verdict, rule->cause, level,
			 textf("%s %s %s.", who.name, who.is, slowest.finding.text))->step,
	       slowest.finding.step, TEXT_SIZE);
}

void judge_causes(const struct scene *scene)
{
	for (int i = 0; i < ARRAY_SIZE(rules); i++) {
		apply(scene, &rules[i], CRITICAL);
		apply(scene, &rules[i], WARNING);
		apply(scene, &rules[i], NOTE);
	}
}
