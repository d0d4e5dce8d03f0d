// SPDX-License-Identifier: GPL-2.0-only
/* Causes: clock modulation, and ACPI's _TPC, by which firmware asks for modulation. */
#include "examiners.h"

/* In IA32_CLOCK_MODULATION: the share of the time in which the CPU runs, in sixteenths. */
#define MODULATION_SIXTEENTHS	0x0f
#define CHECK_COOLING_AND_CAPS	"Check cooling and power caps."

#define HEAT_CAUTION	"A pCPU is at a thermal limit or under PROCHOT, and this throttling may protect the host. Check the cooling and the power supply first."
#define LEVEL_CAUTION	"Firmware or a BMC may have set this level on purpose, to cap power or heat."
#define CAME_BACK	"Clock modulation did not stay off after the repair. Reset or update the firmware."

/* 0x10 is a reserved level that nobody would choose. Any other level may be deliberate. */
static const char *caution_for_repair(const struct facts *facts, const struct pcpu *pcpu)
{
	if (facts->any_at_heat_limit)
		return HEAT_CAUTION;
	if (pcpu->clock_modulation != NOT_KNOWN && pcpu->clock_modulation != MODULATION_ON)
		return LEVEL_CAUTION;
	return NULL;
}

void examine_modulation(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	const struct host *host = facts->host;
	struct finding *finding;

	if (pcpu->state != MSRSHIM_THROTTLED)
		return;
	finding = add_for_pcpu(found, pcpu, CRITICAL, PCPUS_ARE, "throttled by clock modulation.");
	if (host->repaired && !host->repair_error) {
		finding->step.now = say(CAME_BACK);
		return;
	}
	finding->step = repair_step(facts, NULL);
	finding->step.caution = caution_for_repair(facts, pcpu);
}

/* Without a measurement, go by the register. Its reserved level, 0, is slow too. */
static bool is_held_slow(const struct facts *facts, const struct pcpu *pcpu)
{
	long value = pcpu->clock_modulation;

	if (pcpu->mhz != NOT_KNOWN)
		return is_slow(facts, pcpu);
	if (value == NOT_KNOWN || !(value & MODULATION_ON))
		return false;
	return (value & MODULATION_SIXTEENTHS) * 100 < SLOW_PERCENT * 16;
}

void examine_acpi_tpc(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	struct finding *finding;

	if (pcpu->state != MSRSHIM_HELD)
		return;
	if (is_held_slow(facts, pcpu))
		finding = add_for_pcpu(found, pcpu, CRITICAL, PCPUS_ARE,
				       "slow, and the firmware (ACPI _TPC) asks for throttling.");
	else
		finding = add_for_pcpu(found, pcpu, WARNING, PCPUS_ARE,
				       "under a firmware limit (ACPI _TPC).");
	finding->step = (struct step) {
		.now = run(CHECK_COOLING_AND_CAPS " If the firmware is wrong,",
			   "echo Y >" PARAMETERS "/ignore_tpc && " REPAIR),
		.lasting = store_settings(facts, "ignore_tpc=Y"),
		.caution =
			"ignore_tpc=Y overrides a limit that may protect the host from heat or overload.",
	};
}

void examine_modulated_sibling(const struct facts *facts, const struct pcpu *pcpu,
			       struct findings *found)
{
	struct finding *finding;

	if (!is_too_low(facts, pcpu) || !has_sibling_in(facts->host, pcpu, MSRSHIM_THROTTLED))
		return;
	finding = add_for_pcpu(found, pcpu, level_by_speed(facts, pcpu), PCPUS_ARE,
			       "slowed by a sibling thread that is throttled.");
	finding->step.now = say("Repair the throttled sibling thread, which shares the core.");
}

void examine_held_sibling(const struct facts *facts, const struct pcpu *pcpu,
			  struct findings *found)
{
	struct finding *finding;

	if (!is_too_low(facts, pcpu) || !has_sibling_in(facts->host, pcpu, MSRSHIM_HELD))
		return;
	finding = add_slow_pcpu(found, facts, pcpu,
				", and the firmware (ACPI _TPC) limits a sibling thread.");
	finding->step.now = say(CHECK_COOLING_AND_CAPS);
}
