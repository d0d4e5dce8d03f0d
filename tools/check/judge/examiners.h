/* SPDX-License-Identifier: GPL-2.0-only */
/* The examiners that the rows of checks.c name, by the file that has them. */
#ifndef CHECK_JUDGE_EXAMINERS_H
#define CHECK_JUDGE_EXAMINERS_H

#include "internal.h"

/* cpufreq.c */
pcpu_examiner examine_no_cpufreq;
examiner examine_missing_driver;

/* domains.c */
examiner examine_dom0_cap;
examiner examine_guest_caps;
examiner examine_pins;
examiner examine_overload;

/* governor.c */
pcpu_examiner examine_acpi_ppc;
pcpu_examiner examine_lowered_ceiling;
pcpu_examiner examine_sluggish_governor;
pcpu_examiner examine_hwp_preference;
pcpu_examiner examine_turbo;

/* guest.c */
examiner examine_steal;
examiner examine_unsampled_guest;
examiner examine_guest_scope;
examiner examine_clocksource;

/* health.c */
examiner examine_no_pcpu;
examiner examine_full_speed;
examiner examine_health;
examiner examine_scope;
examiner examine_no_waiting;

/* leads.c */
examiner examine_tsc_warp;
examiner examine_refused_hpet;
examiner examine_slow_timer;
examiner examine_wrapped_timer;
examiner examine_suspend;
examiner examine_disk_wait;
examiner examine_c_states;
examiner examine_debug_build;
examiner examine_scarce_memory;
examiner examine_memory_stalls;
examiner examine_balloon;
examiner examine_xpti;
examiner examine_ibpb_entry;

/* limits.c */
pcpu_examiner examine_overheating;
pcpu_examiner examine_prochot;
pcpu_examiner examine_power_limit;
pcpu_examiner examine_heat_in_log;
pcpu_examiner examine_earlier_heat;

/* modulation.c */
pcpu_examiner examine_modulation;
pcpu_examiner examine_acpi_tpc;
pcpu_examiner examine_modulated_sibling;
pcpu_examiner examine_held_sibling;

/* module.c */
examiner examine_not_loaded;
examiner examine_blacklist;
examiner examine_load_at_boot;
examiner examine_newest_kernel;

/* obstacles.c */
examiner examine_obstacle;

/* parked.c */
pcpu_examiner examine_parked_sibling;
pcpu_examiner examine_suspect_parked;
pcpu_examiner examine_unchecked_parked;
examiner examine_parking;
examiner examine_parked_unit;
pcpu_examiner examine_missed_while_awake;
pcpu_examiner examine_parked_again;

/* reach.c */
pcpu_examiner examine_speed_error;
pcpu_examiner examine_xenpm_failure;
pcpu_examiner examine_unreachable;
pcpu_examiner examine_untouched;

/* repair.c */
examiner examine_repair_error;
examiner examine_cured_now;
examiner examine_cured_earlier;
examiner examine_faster_now;
pcpu_examiner examine_ended_by_itself;
pcpu_examiner examine_small_core;

/* sample.c */
examiner examine_sampled_modulation;
examiner examine_sampled_gaps;
examiner examine_sampled_no_cpufreq;
examiner examine_sampled_clock;
examiner examine_sampled_health;

/* settings.c */
examiner examine_odd_settings;
examiner examine_unsaved_settings;

/* storms.c */
examiner examine_flood;
examiner examine_ended_storm;

/* unexplained.c */
pcpu_examiner examine_hardware;
pcpu_examiner examine_unknown;

/* unseen.c */
examiner examine_unseen;

#endif
