// SPDX-License-Identifier: GPL-2.0-only
/* Causes: Xen asks for too little, because of its governor, HWP's settings, _PPC or turbo. */
#include "examiners.h"

#define BALANCED_PREFERENCE	128
/* Xen's averages come in steps of 1%, and a measurement is a little below the clock. */
#define EXCEEDED_RATIO		1.15
#define ASKED_RATIO		0.97
/* HWP has levels below HWP_REAL_MHZ, at which no CPU runs. A CPU then runs at most at the floor. */
#define HWP_FLOOR_MHZ		1200
#define HWP_REAL_MHZ		800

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

/* @most is what the pCPU could ask for without @ceiling. */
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
	return policy->allowed == NOT_KNOWN ? policy->top : policy->allowed;
}

static enum level level_of_ceiling(const struct facts *facts, long ceiling)
{
	return is_below(facts->host, ceiling, SLOW_PERCENT) ? CRITICAL : WARNING;
}

/* A ceiling explains a speed only down to the one that is set. */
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

	/* Xen learns the limit only when that driver starts. */
	if (facts->distro->has_acpi_processor_built_in) {
		finding->step.now = say(FIND_PPC_LIMIT " reboot, so that Xen reads the limit again.");
		return;
	}
	finding->step.now = run(FIND_PPC_LIMIT " Xen must read the limit again, so",
				"modprobe -r xen-acpi-processor && modprobe xen-acpi-processor");
	finding->step.otherwise = say("reboot.");
}

/* For a setting that was made with xenpm, and so ends at the reboot as its cure does. */
static void undo_xenpm(struct finding *finding, const char *command)
{
	finding->step.now.command = command;
	finding->step.lasting = say(CHANGE_ANY_SCRIPT);
}

/* If Xen's cpufreq option has @word, say so in @finding, and return true. */
static bool blame_option(const struct host *host, struct finding *finding, const char *word)
{
	if (!strstr(host->cpufreq_option, word))
		return false;
	finding->detail = formatted("Xen's command line has %s.", host->cpufreq_option);
	return true;
}

/* The value of cpufreq= that keeps the pCPU's governor, and has no maximum. */
static const char *option_without_maximum(const struct pcpu *pcpu)
{
	if (has_governor(pcpu, "performance"))
		return "xen:performance";
	return "xen";
}

/* Add a finding that names the setting of Xen's which is the pCPU's ceiling, with its step. */
static struct finding *add_xen_ceiling(const struct facts *facts, const struct pcpu *pcpu,
				       enum level level, struct findings *found)
{
	const struct policy *policy = &pcpu->policy;
	const char *raise = formatted("xenpm set-scaling-maxfreq %ld000", most_allowed(policy));
	long ceiling = ceiling_of(pcpu);
	struct finding *finding;

	if (chooses_own_speed(pcpu)) {
		const char *how = "kept at the lowest speed";

		if (ceiling >= HWP_REAL_MHZ)
			how = formatted("limited to about %ld MHz", ceiling);
		finding = add_for_pcpu(found, pcpu, level, PCPUS_ARE,
				       "%s by Xen's HWP settings.",
				       how);
		if (policy->driver && policy->driver->reset)
			raise = policy->driver->reset;
		undo_xenpm(finding, raise);
	} else if (policy->stalled) {
		finding = add_for_pcpu(found, pcpu, level, PCPUS_ARE,
				       "kept at %ld MHz: Xen's governor, %s, has never started.",
				       ceiling, policy->governor);
		/* Only a change of the governor starts one. */
		finding->step.now.command = has_governor(pcpu, "ondemand") ? PERFORMANCE : ONDEMAND;
		finding->step.lasting = repeat_at_boot(facts);
	} else if (policy->maximum == ceiling && !has_governor(pcpu, "powersave")) {
		finding = add_for_pcpu(found, pcpu, level, PCPUS_ARE,
				       "limited to %ld MHz by the maximum frequency of Xen's governor.",
				       ceiling);
		undo_xenpm(finding, raise);
		if (blame_option(facts->host, finding, "maxfreq"))
			finding->step.lasting = set_xen_option(facts, "cpufreq",
							       option_without_maximum(pcpu));
	} else {
		finding = add_for_pcpu(found, pcpu, level, PCPUS_ARE,
				       "kept at %ld MHz by Xen's governor, %s.",
				       ceiling,
						policy->governor);
		undo_xenpm(finding, ONDEMAND);
		if (blame_option(facts->host, finding, policy->governor))
			finding->step.lasting = set_xen_option(facts, "cpufreq", "xen");
	}
	finding->explains_only_part = is_below_ceiling(pcpu);
	return finding;
}

void examine_lowered_ceiling(const struct facts *facts, const struct pcpu *pcpu,
			     struct findings *found)
{
	long ceiling = ceiling_of(pcpu), most = most_allowed(&pcpu->policy);

	if (ceiling < most && is_bound_by(facts, pcpu, ceiling, most))
		add_xen_ceiling(facts, pcpu, level_of_ceiling(facts, ceiling), found);
}

void examine_sluggish_governor(const struct facts *facts, const struct pcpu *pcpu,
			       struct findings *found)
{
	const struct activity *activity = &pcpu->activity;
	const struct host *host = facts->host;
	struct finding *finding;

	if (!is_too_low(facts, pcpu) || pcpu->load != LOAD_SATURATED)
		return;
	if (!gets_what_is_asked(pcpu) || ignores(pcpu, activity->asked_mhz))
		return;
	if (!is_below(host, activity->asked_last_mhz, LOW_PERCENT) ||
	    has_governor(pcpu, "performance"))
		return;

	finding = add_slow_pcpu(found, facts, pcpu,
				formatted(": under load, Xen's governor asks for only %ld MHz.",
					  activity->asked_mhz));
	undo_xenpm(finding, PERFORMANCE);
	if (!strstr(host->cpufreq_option, "performance")) {
		blame_option(host, finding, "threshold");
		finding->step.lasting = set_xen_option(facts, "cpufreq", "xen:performance");
	}
}

void examine_hwp_preference(const struct facts *facts, const struct pcpu *pcpu,
			    struct findings *found)
{
	const struct policy *policy = &pcpu->policy;
	struct finding *finding;

	if (!is_too_low(facts, pcpu) || policy->preference <= BALANCED_PREFERENCE)
		return;
	finding = add_slow_pcpu(found, facts, pcpu,
				formatted(", and HWP is set to save power (preference %ld of 255).",
					  policy->preference));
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
	/* Under HWP Xen sets the same bit as firmware does, and then says that turbo is off. */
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
