// SPDX-License-Identifier: GPL-2.0-only
/*
 * Causes: Xen asks for too low a speed, because of its governor, HWP's settings, the firmware's
 * _PPC, or turbo being off. A "ceiling" is the most that such a setting allows, in MHz.
 */
#include "examiners.h"

/* HWP's preference runs from 0 (speed) to 255 (saving power). */
#define BALANCED_PREFERENCE	128
/* A pCPU ignores a ceiling if it runs this many times as fast. Speeds are only estimates. */
#define EXCEEDED_RATIO		1.15
/* Xen asks for its top speed if the mean of its requests reaches this share of that speed. */
#define ASKED_RATIO		0.97
/*
 * HWP can be set to levels below HWP_REAL_MHZ, at which no CPU really runs. The CPU then runs at
 * its lowest speed, which is no more than HWP_FLOOR_MHZ.
 */
#define HWP_REAL_MHZ		800
#define HWP_FLOOR_MHZ		1200

#define FIND_PPC_LIMIT	"Check the firmware's power settings, the charger, and any power cap. Once the limit is lifted,"
#define FIND_TURBO	"check the cooling. In the firmware's setup, check the turbo or boost setting and the power limits."

#define ONDEMAND	"xenpm set-scaling-governor ondemand"
#define PERFORMANCE	"xenpm set-scaling-governor performance"
#define ENABLE_TURBO	"xenpm enable-turbo-mode"
#define IF_WANTED	"Turbo is optional. If you want it,"

static bool has_governor(const struct pcpu *pcpu, const char *name)
{
	return !strcmp(pcpu->policy.governor, name);
}

/* Under HWP the CPU chooses its own speed, within limits that Xen sets. */
static bool chooses_own_speed(const struct pcpu *pcpu)
{
	return !pcpu->policy.governor[0];
}

static bool reaches(const struct pcpu *pcpu, long ceiling)
{
	return pcpu->mhz >= ceiling * (LOW_PERCENT / 100.0);
}

static bool exceeds(const struct pcpu *pcpu, double mhz)
{
	/* Even an idle pCPU's average shows that it can go that fast. */
	if (pcpu->mhz == NOT_KNOWN)
		return pcpu->activity.given_mhz > mhz;
	return pcpu->mhz > mhz;
}

static bool ignores(const struct pcpu *pcpu, long ceiling)
{
	if (chooses_own_speed(pcpu) && ceiling < HWP_REAL_MHZ)
		ceiling = HWP_FLOOR_MHZ;
	return exceeds(pcpu, ceiling * EXCEEDED_RATIO);
}

/* Whether @ceiling is what slows the pCPU. @most is what Xen could ask for without @ceiling. */
static bool is_bound_by(const struct facts *facts, const struct pcpu *pcpu, long ceiling, long most)
{
	if (ignores(pcpu, ceiling))
		return false;
	/* A ceiling that is far too low counts even without a measurement. */
	if (ceiling < most && is_below(facts->host, ceiling, LOW_PERCENT))
		return true;
	return is_too_low(facts, pcpu) && is_below(facts->host, ceiling, 100) &&
	       reaches(pcpu, ceiling);
}

static long most_allowed(const struct policy *policy)
{
	if (policy->allowed == NOT_KNOWN)
		return policy->top;
	return policy->allowed;
}

static enum level level_of_ceiling(const struct facts *facts, long ceiling)
{
	return is_below(facts->host, ceiling, SLOW_PERCENT) ? CRITICAL : WARNING;
}

/* If the pCPU is well below its ceiling, then the ceiling explains only part of the slowness. */
static bool is_below_ceiling(const struct pcpu *pcpu)
{
	return !reaches(pcpu, ceiling_of(pcpu));
}

void examine_acpi_ppc(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	const struct policy *policy = &pcpu->policy;
	struct finding *finding;

	if (!is_bound_by(facts, pcpu, policy->allowed, policy->top))
		return;
	finding = add_for_pcpu(found, pcpu, level_of_ceiling(facts, policy->allowed), PCPUS_ARE,
			       "limited to %ld MHz: the firmware (ACPI _PPC) forbids the faster P-states.",
			       policy->allowed);
	finding->explains_only_part = is_below_ceiling(pcpu);

	/* Xen learns the limit only when xen-acpi-processor starts. */
	if (facts->distro->has_acpi_processor_built_in) {
		finding->step.now = say(FIND_PPC_LIMIT
					" reboot, so that Xen reads the limit again.");
		return;
	}
	finding->step.now = run(FIND_PPC_LIMIT " Xen must read the limit again, so",
				"modprobe -r xen-acpi-processor && modprobe xen-acpi-processor");
	finding->step.otherwise = say("reboot.");
}

/* Advise @command against a setting made with xenpm. Only a script brings it back at boot. */
static void undo_xenpm(struct finding *finding, const char *command)
{
	finding->step.now.command = command;
	finding->step.lasting = say(CHANGE_ANY_SCRIPT);
}

/* Whether the cpufreq option on Xen's command line has @word. */
static bool option_has(const struct host *host, const char *word)
{
	return strstr(host->cpufreq_option, word);
}

static const char *quote_option(const struct host *host)
{
	return formatted("Xen's command line has %s.", host->cpufreq_option);
}

/* The value of cpufreq= that keeps the pCPU's governor, and has no maximum. */
static const char *option_without_maximum(const struct pcpu *pcpu)
{
	if (has_governor(pcpu, "performance"))
		return "xen:performance";
	return "xen";
}

static const char *raise_maximum_command(const struct policy *policy)
{
	/* xenpm takes kHz. */
	return formatted("xenpm set-scaling-maxfreq %ld000", most_allowed(policy));
}

static void blame_hwp(const struct pcpu *pcpu, struct finding *finding)
{
	const struct policy *policy = &pcpu->policy;
	long ceiling = ceiling_of(pcpu);

	if (ceiling >= HWP_REAL_MHZ)
		finding->text = formatted("limited to about %ld MHz by Xen's HWP settings.",
					  ceiling);
	else
		finding->text = "kept at the lowest speed by Xen's HWP settings.";

	if (policy->driver && policy->driver->reset)
		undo_xenpm(finding, policy->driver->reset);
	else
		undo_xenpm(finding, raise_maximum_command(policy));
}

static void blame_stalled_governor(const struct facts *facts, const struct pcpu *pcpu,
				   struct finding *finding)
{
	finding->text = formatted("kept at %ld MHz: Xen's governor, %s, has never started.",
				  ceiling_of(pcpu), pcpu->policy.governor);
	/* Xen starts a governor only when the governor changes. */
	finding->step.now.command = has_governor(pcpu, "ondemand") ? PERFORMANCE : ONDEMAND;
	finding->step.lasting = repeat_at_boot(facts);
}

static void blame_maximum(const struct facts *facts, const struct pcpu *pcpu,
			  struct finding *finding)
{
	finding->text = formatted("limited to %ld MHz by the maximum frequency of Xen's governor.",
				  ceiling_of(pcpu));
	undo_xenpm(finding, raise_maximum_command(&pcpu->policy));
	if (!option_has(facts->host, "maxfreq"))
		return;
	finding->detail = quote_option(facts->host);
	finding->step.lasting = set_xen_option(facts, "cpufreq", option_without_maximum(pcpu));
}

static void blame_governor(const struct facts *facts, const struct pcpu *pcpu,
			   struct finding *finding)
{
	finding->text = formatted("kept at %ld MHz by Xen's governor, %s.", ceiling_of(pcpu),
				  pcpu->policy.governor);
	undo_xenpm(finding, ONDEMAND);
	if (!option_has(facts->host, pcpu->policy.governor))
		return;
	finding->detail = quote_option(facts->host);
	finding->step.lasting = set_xen_option(facts, "cpufreq", "xen");
}

/* Add a finding that names the setting in Xen which makes the pCPU's ceiling, with its step. */
static struct finding *add_xen_ceiling(const struct facts *facts, const struct pcpu *pcpu,
				       enum level level, struct findings *found)
{
	/* Each blame_ function replaces this text with a more exact one. */
	struct finding *finding = add_for_pcpu(found, pcpu, level, PCPUS_ARE, "limited by Xen.");
	const struct policy *policy = &pcpu->policy;

	if (chooses_own_speed(pcpu))
		blame_hwp(pcpu, finding);
	else if (policy->stalled)
		blame_stalled_governor(facts, pcpu, finding);
	else if (policy->maximum == ceiling_of(pcpu) && !has_governor(pcpu, "powersave"))
		blame_maximum(facts, pcpu, finding);
	else
		blame_governor(facts, pcpu, finding);
	finding->explains_only_part = is_below_ceiling(pcpu);
	return finding;
}

void examine_lowered_ceiling(const struct facts *facts, const struct pcpu *pcpu,
			     struct findings *found)
{
	long ceiling = ceiling_of(pcpu);
	long most = most_allowed(&pcpu->policy);

	if (ceiling < most && is_bound_by(facts, pcpu, ceiling, most))
		add_xen_ceiling(facts, pcpu, level_of_ceiling(facts, ceiling), found);
}

void examine_sluggish_governor(const struct facts *facts, const struct pcpu *pcpu,
			       struct findings *found)
{
	const struct activity *activity = &pcpu->activity;
	const struct host *host = facts->host;
	struct finding *finding;
	const char *rest;

	if (!is_too_low(facts, pcpu) || pcpu->load != LOAD_SATURATED)
		return;
	if (!gets_what_is_asked(pcpu) || ignores(pcpu, activity->asked_mhz))
		return;
	if (!is_below(host, activity->asked_last_mhz, LOW_PERCENT) ||
	    has_governor(pcpu, "performance"))
		return;

	rest = formatted(": under load, Xen's governor asks for only %ld MHz.",
			 activity->asked_mhz);
	finding = add_slow_pcpu(found, facts, pcpu, rest);
	undo_xenpm(finding, PERFORMANCE);
	if (option_has(host, "performance"))
		return;
	if (option_has(host, "threshold"))
		finding->detail = quote_option(host);
	finding->step.lasting = set_xen_option(facts, "cpufreq", "xen:performance");
}

void examine_hwp_preference(const struct facts *facts, const struct pcpu *pcpu,
			    struct findings *found)
{
	const struct policy *policy = &pcpu->policy;
	struct finding *finding;
	const char *rest;

	if (!is_too_low(facts, pcpu) || policy->preference <= BALANCED_PREFERENCE)
		return;
	rest = formatted(", and HWP is set to save power (preference %ld of 255).",
			 policy->preference);
	finding = add_slow_pcpu(found, facts, pcpu, rest);
	undo_xenpm(finding, policy->driver->balance);
}

/* Xen asks for its fastest P-state, or leaves the choice to a CPU that is under load. */
static bool asks_for_turbo(const struct pcpu *pcpu)
{
	if (chooses_own_speed(pcpu))
		return pcpu->policy.preference <= BALANCED_PREFERENCE;
	return has_governor(pcpu, "performance") || has_governor(pcpu, "userspace") ||
	       pcpu->activity.asked_mhz >= pcpu->policy.top * ASKED_RATIO;
}

static struct finding *add_no_turbo(struct findings *found, const struct pcpu *pcpu,
				    const char *rest)
{
	return add_for_pcpu(found, pcpu, NOTE, PCPUS_ARE, "without turbo%s", rest);
}

static void add_turbo_off_in_xen(struct findings *found, const struct pcpu *pcpu)
{
	struct finding *finding;

	/* Only Intel's P-states show that the machine offers turbo: as 1 MHz above the base. */
	if (pcpu->policy.base + 1 != pcpu->policy.top) {
		finding = add_no_turbo(found, pcpu, ", which is off in Xen.");
		undo_xenpm(finding, ENABLE_TURBO);
		finding->step.otherwise = say("switch turbo or boost on in the firmware's setup.");
	} else {
		finding = add_no_turbo(found, pcpu, ", which Xen has switched off.");
		undo_xenpm(finding, ENABLE_TURBO);
		/* Xen asks for the turbo P-state only when the governor next acts. */
		if (has_governor(pcpu, "performance"))
			finding->step.now.command = ENABLE_TURBO " && " PERFORMANCE;
	}
	finding->step.now.words = IF_WANTED;
}

static bool misses_turbo_under_load(const struct facts *facts, const struct pcpu *pcpu)
{
	if (pcpu->mhz == NOT_KNOWN || is_low(facts->host, pcpu) || !asks_for_turbo(pcpu))
		return false;
	/* On a hybrid CPU, a small core's turbo may be no more than the nominal speed. */
	return !facts->host->cpu.is_hybrid || facts->none_has_turbo;
}

void examine_turbo(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	const struct policy *policy = &pcpu->policy;
	long ceiling = ceiling_of(pcpu);
	double least_turbo = policy->base * TURBO_RATIO;
	/* Under HWP Xen itself sets the firmware's bit, but xenpm then shows turbo as off. */
	bool by_firmware = facts->host->turbo_disabled && (!policy->driver || policy->turbo_on);
	bool may_lack_turbo = policy->has_turbo && policy->base > 0 && !exceeds(pcpu, least_turbo);
	struct finding *finding;

	if (!is_online(pcpu) || is_below(facts->host, ceiling, LOW_PERCENT))
		return;
	if (!by_firmware && !may_lack_turbo)
		return;

	if (by_firmware || most_allowed(policy) < policy->top) {
		finding = add_no_turbo(found, pcpu, ", which the firmware has switched off.");
		finding->step.now = say(IF_WANTED " switch it on in the firmware's setup.");
	} else if (!policy->turbo_on) {
		add_turbo_off_in_xen(found, pcpu);
	} else if (ceiling != NOT_KNOWN && ceiling < policy->top && ceiling <= least_turbo) {
		finding = add_xen_ceiling(facts, pcpu, NOTE, found);
		finding->text = formatted("without turbo, and %s", finding->text);
		finding->step.now.words = IF_WANTED;
	} else if (misses_turbo_under_load(facts, pcpu)) {
		finding = add_no_turbo(found, pcpu, " under load, although Xen asks for turbo.");
		finding->step.now = say(IF_WANTED " " FIND_TURBO);
	}
}
