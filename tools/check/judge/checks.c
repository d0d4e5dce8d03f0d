// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table of everything that the check can find, in order of priority. Of findings that are
 * equally grave, the finding from the higher row is the verdict. judge.h explains a row's members.
 *
 * To add a cause or a lead, write its examiner in the file for its subject, declare it in
 * examiners.h, and add a row here. A new cause takes the next free bit. Then add its test, and
 * its line in Documentation/slow-host.rst.
 */
#include "examiners.h"

#define CAUSE(word, number)	.id = (word), .kind = KIND_CAUSE, .bit = (number)
#define LEAD(word)		.id = (word), .kind = KIND_LEAD, .hidden_by = WORDS(word)
#define STATUS(word)		.id = (word), .kind = KIND_STATUS
#define SUMMARY(word)		.id = (word), .kind = KIND_SUMMARY
#define SCOPE(word)		.id = (word), .kind = KIND_SCOPE

/* Values for .despite. */
#define ANY_OBSTACLE		(~0U)
#define GUEST			BIT(IN_GUEST)
#define NO_MODULE		BIT(NOT_LOADED)
/* The sample needs no dom0, no module and no root. */
#define WITH_SAMPLE		(GUEST | NO_MODULE | BIT(NOT_ROOT))

/* A cause that is found on a known pCPU explains the sample's gaps better than the sample can. */
#define CAUSES_OF_GAPS		"modulation", "acpi-tpc", "overheating", "prochot", "power-limit"

const struct check checks[] = {
	/* This run. */
	{ STATUS("parking"), .examine = examine_parking, .despite = ANY_OBSTACLE },
	{ STATUS("obstacle"), .examine = examine_obstacle, .despite = ANY_OBSTACLE },
	{ STATUS("repair-error"), .examine = examine_repair_error },
	{ STATUS("missed-while-awake"), .examine_pcpu = examine_missed_while_awake },
	{ STATUS("parked-again"), .examine_pcpu = examine_parked_again },

	/* Why a pCPU is slow. A repair makes a host hotter, so heat comes before any repair. */
	{ CAUSE("overheating", 2), .examine_pcpu = examine_overheating,
	  .comes_before = WORDS("modulation", "acpi-tpc", "parked", "no-cpufreq", "hardware",
				"unknown") },
	{ CAUSE("modulation", 0), .examine_pcpu = examine_modulation },
	{ CAUSE("acpi-tpc", 1), .examine_pcpu = examine_acpi_tpc },
	{ CAUSE("modulation", 0), .examine_pcpu = examine_modulated_sibling, .is_fallback = true },
	{ CAUSE("acpi-tpc", 1), .examine_pcpu = examine_held_sibling, .is_fallback = true },
	{ CAUSE("prochot", 3), .examine_pcpu = examine_prochot },
	{ CAUSE("power-limit", 4), .examine_pcpu = examine_power_limit, .is_fallback = true },
	{ CAUSE("acpi-ppc", 5), .examine_pcpu = examine_acpi_ppc },
	{ CAUSE("governor", 6), .examine_pcpu = examine_lowered_ceiling },
	{ CAUSE("governor", 6), .examine_pcpu = examine_sluggish_governor, .is_fallback = true },
	{ CAUSE("governor", 6), .examine_pcpu = examine_hwp_preference, .is_fallback = true },
	{ CAUSE("parked", 7), .examine_pcpu = examine_parked_sibling, .is_fallback = true },
	{ CAUSE("parked", 7), .examine_pcpu = examine_suspect_parked,
	  .hidden_by = WORDS("parked") },
	{ CAUSE("modulation", 0), .examine = examine_sampled_modulation, .despite = WITH_SAMPLE,
	  .hidden_by = WORDS(CAUSES_OF_GAPS, "parked") },
	{ CAUSE("no-cpufreq", 8), .examine_pcpu = examine_no_cpufreq, .is_fallback = true },
	{ CAUSE("no-cpufreq", 8), .examine = examine_sampled_no_cpufreq,
	  .hidden_by = WORDS(CAUSES_OF_GAPS) },
	/* The heat in Xen's log may be long over, so every cause that shows now ranks higher. */
	{ CAUSE("overheating", 2), .examine_pcpu = examine_heat_in_log, .is_fallback = true },
	{ CAUSE("hardware", 9), .examine_pcpu = examine_hardware, .is_fallback = true },
	{ CAUSE("unknown", 10), .examine_pcpu = examine_unknown, .is_fallback = true },
	{ CAUSE("hardware", 9), .examine = examine_sampled_gaps, .despite = WITH_SAMPLE,
	  .hidden_by = WORDS(CAUSES_OF_GAPS) },
	{ CAUSE("unknown", 10), .examine = examine_sampled_clock, .despite = WITH_SAMPLE,
	  .hidden_by = WORDS(CAUSES_OF_GAPS, "acpi-ppc", "governor") },
	{ CAUSE("turbo-off", 11), .examine_pcpu = examine_turbo },

	/* pCPUs of which too little is known. */
	{ STATUS("speed-error"), .examine_pcpu = examine_speed_error },
	{ STATUS("xenpm-failure"), .examine_pcpu = examine_xenpm_failure },
	{ STATUS("unreachable"), .examine_pcpu = examine_unreachable },

	/* What else costs a domain CPU time. */
	{ CAUSE("msr-storm", 12), .examine = examine_flood, .despite = GUEST },
	{ STATUS("ended-storm"), .examine = examine_ended_storm, .despite = GUEST },
	{ CAUSE("cpu-cap", 13), .examine = examine_dom0_cap },
	{ CAUSE("cpu-cap", 13), .examine = examine_guest_caps },
	{ CAUSE("cpu-contention", 14), .examine = examine_pins },
	{ CAUSE("cpu-contention", 14), .examine = examine_overload },
	{ CAUSE("steal", 15), .examine = examine_steal, .despite = GUEST },
	{ STATUS("unsampled-guest"), .examine = examine_unsampled_guest, .despite = GUEST },

	/* The module, and what its repairs have gained. */
	{ STATUS("not-loaded"), .examine = examine_not_loaded, .despite = NO_MODULE },
	{ STATUS("no-pcpu"), .examine = examine_no_pcpu },
	{ STATUS("cured-now"), .examine = examine_cured_now },
	{ STATUS("cured-earlier"), .examine = examine_cured_earlier },
	{ STATUS("faster-now"), .examine = examine_faster_now },
	{ STATUS("untouched"), .examine_pcpu = examine_untouched },
	{ STATUS("small-cores"), .examine_pcpu = examine_small_core },

	/* What does not slow the host now. */
	{ STATUS("ended-by-itself"), .examine_pcpu = examine_ended_by_itself },
	{ STATUS("earlier-heat"), .examine_pcpu = examine_earlier_heat,
	  .hidden_by = WORDS("overheating") },
	{ STATUS("missing-driver"), .examine = examine_missing_driver,
	  .hidden_by = WORDS("no-cpufreq") },
	{ STATUS("unchecked-parked"), .examine_pcpu = examine_unchecked_parked,
	  .hidden_by = WORDS("parked") },

	/* The next boot. */
	{ STATUS("blacklist"), .examine = examine_blacklist, .despite = NO_MODULE },
	{ STATUS("load-at-boot"), .examine = examine_load_at_boot },
	{ STATUS("parked-unit"), .examine = examine_parked_unit, .hidden_by = WORDS("parked") },
	{ STATUS("odd-setting"), .examine = examine_odd_settings, .despite = NO_MODULE },
	{ STATUS("unsaved-setting"), .examine = examine_unsaved_settings },
	{ STATUS("newest-kernel"), .examine = examine_newest_kernel, .despite = NO_MODULE },

	/* The sentences of an OK. */
	{ SUMMARY("sampled-health"), .examine = examine_sampled_health,
	  .despite = GUEST | NO_MODULE },
	{ SUMMARY("full-speed"), .examine = examine_full_speed,
	  .hidden_by = WORDS("turbo-off") },
	{ SUMMARY("health"), .examine = examine_health },
	{ SCOPE("no-waiting"), .examine = examine_no_waiting,
	  .hidden_by = WORDS("cpu-cap", "cpu-contention") },
	{ SCOPE("guest-scope"), .examine = examine_guest_scope, .despite = GUEST },
	{ SCOPE("scope"), .examine = examine_scope, .despite = GUEST | NO_MODULE },
	{ .id = "unseen", .kind = KIND_UNSEEN, .examine = examine_unseen,
	  .despite = GUEST | NO_MODULE,
	  .matters_to = WORDS("hardware", "unknown") },

	/* Of the leads that share a word, only the first that is seen counts. */
	{ LEAD("timer"), .examine = examine_tsc_warp },
	{ LEAD("timer"), .examine = examine_slow_timer },
	{ LEAD("timer"), .examine = examine_wrapped_timer },
	{ LEAD("timer"), .examine = examine_suspend },
	{ LEAD("timer"), .examine = examine_refused_hpet, .is_common = true },
	{ LEAD("disk-wait"), .examine = examine_disk_wait, .despite = GUEST },
	{ LEAD("clocksource"), .examine = examine_clocksource, .despite = GUEST },
	{ LEAD("c-states"), .examine = examine_c_states, .is_common = true },
	{ LEAD("debug-build"), .examine = examine_debug_build },
	{ LEAD("dom0-memory"), .examine = examine_scarce_memory },
	{ LEAD("dom0-memory"), .examine = examine_memory_stalls },
	{ LEAD("dom0-memory"), .examine = examine_balloon },
	{ LEAD("mitigations"), .examine = examine_xpti, .is_common = true },
	{ LEAD("mitigations"), .examine = examine_ibpb_entry, .is_common = true },
};

const int nr_checks = ARRAY_SIZE(checks);

const char *cause_id(int bit)
{
	for (int i = 0; i < nr_checks; i++)
		if (checks[i].kind == KIND_CAUSE && checks[i].bit == bit)
			return checks[i].id;
	return NULL;
}
