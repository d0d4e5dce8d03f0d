// SPDX-License-Identifier: GPL-2.0-only
/* Causes and notes: the hardware's own limits, on heat and on power. */
#include "examiners.h"

#define CHECK_COOLING	"Check cooling, power supplies and power caps; xen-msrshim cannot lift this limit."
#define UNDER_LOAD	"Check the cooling under load."

#define WHY_COOL	"Either the firmware has lowered the temperature limit, or something outside the CPU signals overheating."
#define FIND_PROCHOT	"Look for a TCC offset (a lowered temperature limit) or a power profile in the firmware's setup. Also check the BMC, the power supply or the charger."

/* A monitoring system shows the verdict without the table, so the sentence names the limits. */
static struct finding *add_limits(const struct facts *facts, const struct pcpu *pcpu,
				  struct findings *found)
{
	char *names __free(text) = limit_names(limits_now(pcpu));
	const char *how = is_slow(facts, pcpu) ? "slowed by the hardware" : "at a hardware limit";

	return add_for_pcpu(found, pcpu, level_by_speed(facts, pcpu), PCPUS_ARE, "%s (%s).", how,
			    names);
}

void examine_overheating(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	struct finding *finding;

	if (!(limits_now(pcpu) & HEAT_LIMITS) || is_cool(pcpu))
		return;
	finding = add_limits(facts, pcpu, found);
	finding->step.now = say(CHECK_COOLING);
}

/* A heat limit on a pCPU that is cool is not overheating. */
void examine_prochot(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	struct finding *finding;

	if (!(limits_now(pcpu) & HEAT_LIMITS) || !is_cool(pcpu))
		return;
	if (limits_now(pcpu) & LIMIT_THERMAL) {
		finding = add_for_pcpu(found, pcpu, level_by_speed(facts, pcpu), PCPUS_ARE,
				       "%s the thermal limit while cool.",
				       is_slow(facts, pcpu) ? "slowed by" : "at");
		finding->detail = WHY_COOL;
	} else {
		finding = add_limits(facts, pcpu, found);
	}
	finding->step.now = say(FIND_PROCHOT);
}

/* Turbo sets the power bits too, so they count only once clock modulation has been dealt with. */
void examine_power_limit(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	struct finding *finding;

	if (!is_too_low(facts, pcpu) || !(limits_now(pcpu) & POWER_LIMITS) || !was_treated(pcpu))
		return;
	finding = add_limits(facts, pcpu, found);
	finding->step.now = say(CHECK_COOLING);
}

/* The registers say more than Xen's log, so the log counts only where they are hidden. */
static bool only_log_shows_heat(const struct pcpu *pcpu)
{
	return pcpu->logged_hot && pcpu->thermal_status == NOT_KNOWN;
}

void examine_heat_in_log(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	struct finding *finding;

	if (!is_too_low(facts, pcpu) || !only_log_shows_heat(pcpu) || pcpu->logged_cool)
		return;
	finding = add_slow_pcpu(found, facts, pcpu,
				", and Xen's log has \"Temperature above threshold\".");
	finding->step.now = say(CHECK_COOLING);
	if (repair_may_help(facts, pcpu)) {
		struct step repair = repair_step(facts, "rule clock modulation out. To do so,");

		finding->step.otherwise = repair.now;
	}
}

void examine_earlier_heat(const struct facts *facts __always_unused, const struct pcpu *pcpu,
			  struct findings *found)
{
	struct finding *finding;

	if (limits_earlier(pcpu) & (LIMIT_THERMAL | LIMIT_CRITICAL)) {
		finding = add_for_pcpu(found, pcpu, NOTE, PCPUS_WERE,
				       "too hot at some time since the boot, but not now.");
		finding->step.now = say(UNDER_LOAD);
	} else if (limits_earlier(pcpu) & LIMIT_PROCHOT) {
		finding = add_for_pcpu(found, pcpu, NOTE, PCPUS_WERE,
				       "slowed by something outside the CPU (PROCHOT) at some time since the boot, but not now.");
		finding->detail =
			"A BMC can signal PROCHOT, and unplugging a charger can cause it too.";
	} else if (only_log_shows_heat(pcpu)) {
		finding = add_for_pcpu(found, pcpu, NOTE, PCPUS_WERE,
				       "reported in Xen's log with \"Temperature above threshold\".");
		finding->step.now = say(UNDER_LOAD);
	}
}
