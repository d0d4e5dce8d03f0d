// SPDX-License-Identifier: GPL-2.0-only
/*
 * What slows a host. Each cause is one function, which looks at one pCPU: if the evidence is
 * there, it gives its sentence and its next step. To add a cause, write such a function, and
 * list it at the end of this file.
 */
#include <stdarg.h>
#include <string.h>

#include "internal.h"

#define MODULATION_SIXTEENTHS	0x0f
#define BALANCED_PREFERENCE	128
/* Xen's averages come in steps of 1%, and a measurement is a little below the clock. */
#define DELIVERED_RATIO		0.9

#define IGNORE_TPC	"/sys/module/xen_msrshim/parameters/ignore_tpc"
#define CHECK_COOLING	"Check cooling, power supplies and power caps; xen-msrshim cannot lift this."
#define CHECK_OUTSIDE	"Look at the BMC's event log and power cap. A controller can also be stuck, until you take all power away."

static __printf(3, 4) void say(struct suspect *s, enum level how, const char *format, ...)
{
	va_list args;

	s->finding.level = how;
	va_start(args, format);
	vsnprintf(s->finding.text, TEXT_SIZE, format, args);
	va_end(args);
}

static bool advise(struct suspect *s, const char *advice, const char *command)
{
	set_step(&s->finding, s->host, advice, command);
	return true;
}

/* For a cause whose evidence would be the same if throttling had come back. */
static bool offer_repair_too(struct suspect *s)
{
	if (!modulation_is_off(s->host, s->pcpu) && s->pcpu->state != STATE_UNREACHABLE &&
	    !s->host->repaired)
		append(s->finding.step, TEXT_SIZE,
		       " To rule clock modulation out first, run " PROGRAM " --repair");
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

/* A ceiling that was lowered far from @most counts even without a measurement. */
static bool is_bound_by(const struct suspect *s, long ceiling, long most)
{
	return (ceiling < most && is_below(s->host, ceiling, LOW_PERCENT)) ||
	       (is_too_low(s) && is_below(s->host, ceiling, 100) && reaches(s->pcpu, ceiling));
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
	return advise(s, "Check cooling and power caps. Only if the firmware is wrong,",
		      s->host->ignore_tpc_writable ?
		      "echo Y >" IGNORE_TPC " && " PROGRAM " --repair" :
		      "modprobe -r xen-msrshim && modprobe xen-msrshim ignore_tpc=Y");
}

/* Xen gives the two threads of a core neighbouring numbers. */
static bool has_sibling_in(const struct suspect *s, enum state state)
{
	const struct pcpu *pcpu = s->pcpu;

	for (int nr = pcpu->nr - 1; pcpu->core != NOT_KNOWN && nr <= pcpu->nr + 1; nr += 2) {
		const struct pcpu *other = find_pcpu(s->host, nr);

		if (other && other->state == state && other->core == pcpu->core &&
		    other->package == pcpu->package)
			return true;
	}
	return false;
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

static bool lowered_ceiling(struct suspect *s)
{
	const struct policy *policy = &s->pcpu->policy;
	long ceiling = ceiling_of(s->pcpu);
	long most = policy->allowed == NOT_KNOWN ? policy->top : policy->allowed;
	char command[LINE_SIZE] = "";

	if (ceiling >= most || !is_bound_by(s, ceiling, most))
		return false;
	if (!policy->governor[0]) {
		say(s, gravity_of_ceiling(s, ceiling),
		    "limited to about %ld MHz by the HWP settings that Xen has made", ceiling);
		return advise(s, NULL, "xenpm set-cpufreq-cppc minimum:0 maximum:255 desired:0");
	}
	if (policy->maximum == ceiling) {
		say(s, gravity_of_ceiling(s, ceiling),
		    "limited to %ld MHz by the maximum of Xen's governor", ceiling);
		append(command, sizeof(command), "xenpm set-scaling-maxfreq %ld000", most);
		return advise(s, NULL, command);
	}
	say(s, gravity_of_ceiling(s, ceiling), "kept at %ld MHz by Xen's governor, %s", ceiling,
	    policy->governor);
	return advise(s, NULL, "xenpm set-scaling-governor ondemand");
}

static bool gets_what_is_asked(const struct pcpu *pcpu)
{
	return pcpu->activity.asked_mhz != NOT_KNOWN &&
	       pcpu->mhz >= pcpu->activity.asked_mhz * DELIVERED_RATIO;
}

static bool sluggish_governor(struct suspect *s)
{
	if (!lacks_a_cause(s) || !gets_what_is_asked(s->pcpu) ||
	    !is_below(s->host, s->pcpu->activity.asked_last_mhz, LOW_PERCENT) ||
	    !strcmp(s->pcpu->policy.governor, "performance"))
		return false;
	say(s, gravity(s), "%s: under load, Xen's governor asks for only %ld MHz", how_slow(s),
	    s->pcpu->activity.asked_mhz);
	return advise(s, NULL, "xenpm set-scaling-governor performance");
}

static bool hwp_preference(struct suspect *s)
{
	if (!lacks_a_cause(s) || s->pcpu->policy.preference <= BALANCED_PREFERENCE)
		return false;
	say(s, gravity(s), "%s, and Xen has set HWP's preference to saving power (%ld of 255)",
	    how_slow(s), s->pcpu->policy.preference);
	return advise(s, NULL, "xenpm set-cpufreq-cppc energy-perf:128");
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
	if (!lacks_a_cause(s) || !was_treated(s->pcpu) || !s->scene->has_unwoken_parked ||
	    s->pcpu->tried == TRIED_PARKED ||
	    (lacks_cpufreq(s->host) && !parked_are_suspect(s->scene)))
		return false;
	say(s, gravity(s), "%s, and a parked sibling may be throttled (%s)", how_slow(s),
	    s->scene->parked.name);
	set_parked_step(&s->finding, s->host, "Shut down every guest, and");
	return true;
}

static bool suspect_parked(struct suspect *s)
{
	if (!is_parked(s->pcpu) || !parked_are_suspect(s->scene) ||
	    has_cause(s->scene, "parked"))
		return false;
	say(s, WARNING,
	    "parked, and probably still throttled, as every online pCPU was. That can slow a whole core");
	set_parked_step(&s->finding, s->host, "Shut down every guest, and");
	return true;
}

static bool no_cpufreq(struct suspect *s)
{
	if (!lacks_a_cause(s) || !lacks_cpufreq(s->host))
		return false;
	if (s->host->cpufreq == CPUFREQ_NOT_HANDED_OVER) {
		say(s, gravity(s),
		    "%s, and Xen cannot raise the clock: it has no P-states until xen-acpi-processor is loaded",
		    how_slow(s));
		return advise(s,
			      "If that module won't load, let the OS control the CPU's power in the firmware's setup. To load it,",
			      "modprobe xen-acpi-processor");
	}
	say(s, gravity(s), "%s, and Xen cannot raise the clock: %s", how_slow(s),
	    s->host->cpufreq == CPUFREQ_DISABLED ? "its cpufreq driver is not enabled" :
						   "the firmware gives it no P-states");
	append(s->finding.step, TEXT_SIZE,
	       "%sn the firmware's setup, let the OS control the CPU's power, or choose a performance profile.",
	       s->host->cpufreq == CPUFREQ_DISABLED ?
	       "Take any cpufreq=none off Xen's command line. Or, i" : "I");
	return offer_repair_too(s);
}

/* Nothing shows why it is slow. Each step rules something out, so that none comes twice. */
static bool advise_search(struct suspect *s)
{
	const struct host *host = s->host;
	const struct pcpu *pcpu = s->pcpu;

	if (pcpu->state == STATE_UNREACHABLE && (host->repaired || pcpu->tried)) {
		append(s->finding.text, TEXT_SIZE, "; dom0 could not repair that");
		set_hypercall_step(&s->finding, host);
	} else if (!modulation_is_off(host, pcpu)) {
		set_repair_step(&s->finding, host,
				host->repaired ? "The repair did not get there. To try again," :
						 "To rule clock modulation out,");
	} else if (s->scene->has_unrepaired_thread) {
		append(s->finding.text, TEXT_SIZE,
		       "; a parked or unrepaired sibling may be throttled");
		advise(s, "Reset or update the firmware, which reaches every thread.", NULL);
	} else {
		append(s->finding.text, TEXT_SIZE, "; it is not from clock modulation");
		if (pcpu->thermal_status == NOT_KNOWN && host->hypercall <= 0)
			advise(s, CHECK_OUTSIDE " To see the CPU's own limits, on Debian,",
			       "xen-msrshim-livepatch apply");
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

static bool turbo_off(struct suspect *s)
{
	const struct policy *policy = &s->pcpu->policy;
	bool by_ppc = policy->has_turbo && policy->allowed != NOT_KNOWN &&
		      policy->allowed < policy->top;

	if (!is_online(s->pcpu) || is_below(s->host, ceiling_of(s->pcpu), LOW_PERCENT))
		return false;
	if (s->host->turbo_forbidden || by_ppc) {
		say(s, NOTE, "without turbo, which the firmware has switched off");
		return advise(s, "If you want it, look in the firmware's setup.", NULL);
	}
	if (!policy->has_turbo || policy->turbo_on)
		return false;
	say(s, NOTE, "without turbo, which Xen has switched off");
	return advise(s, "If you want it,", "xenpm enable-turbo-mode");
}

/* The order decides which cause gets a pCPU that lacks one, and which of equal findings leads. */
const struct cause causes[] = {
	{ "modulation", modulated, false },
	{ "acpi-tpc", acpi_tpc, false },
	{ "modulation", modulated_sibling, false },
	{ "acpi-tpc", held_sibling, false },
	{ "overheating", overheating, false },
	{ "prochot", prochot, false },
	{ "power-limit", power_limit, false },
	{ "acpi-ppc", acpi_ppc, true },
	{ "governor", lowered_ceiling, true },
	{ "governor", sluggish_governor, false },
	{ "overheating", overheating_in_log, false },
	{ "governor", hwp_preference, false },
	{ "parked", parked_sibling, false },
	{ "parked", suspect_parked, false },
	{ "no-cpufreq", no_cpufreq, false },
	{ "hardware", hardware, false },
	{ "unknown", unknown, false },
	{ "turbo-off", turbo_off, true },
	{ "msr-storm", NULL, false },
};

const int nr_causes = ARRAY_SIZE(causes);
