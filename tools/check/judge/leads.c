// SPDX-License-Identifier: GPL-2.0-only
/* Leads: what has slowed other hosts, and is seen on this one. None changes the result. */
#include <regex.h>

#include "examiners.h"

#define DEEP_PERCENT	10
#define STALLED_PERCENT	10
#define PLENTY_KB	(512 << 10)
#define SCARCE_KB	(64 << 10)
#define GB_IN_KB	(1024L * 1024)
/* Of a domain's time, in iowait: since the boot, and lately. Fewer ticks are mostly chance. */
#define IOWAIT_PERCENT	10
#define RECENT_PERCENT	20
#define MIN_TICKS	100

#define TRUST_TSC	"try clocksource=tsc tsc=unstable hpetbroadcast=0 on Xen's command line."
#define NO_BALLOON	"set autoballoon=\"off\" in /etc/xen/xl.conf, so that xl takes no memory back from dom0."

#define HPET_REFUSED	"Disabling HPET for being unreliable"

static bool is_logged(const struct facts *facts, const char *pattern)
{
	const char *log = facts->host->xen_log;
	regex_t regex;
	bool found;

	if (!log || regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
		return false;
	found = !regexec(&regex, log, 0, NULL, 0);
	regfree(&regex);
	return found;
}

static struct step *add_lead(struct findings *found, const char *text, const char *advice)
{
	struct finding *finding = add_finding(found, NOTE, "%s", text);

	finding->step.now = say(advice);
	return &finding->step;
}

void examine_tsc_warp(const struct facts *facts, struct findings *found)
{
	struct step *step;

	if (!is_logged(facts, "TSC warp detected"))
		return;
	step = add_lead(found,
			"Xen found that the CPUs' TSCs disagree, which has made other hosts stall.",
			"Update the firmware.");
	step->otherwise = say(TRUST_TSC);
}

/* With clocksource=tsc, Xen boots on another timer, and then switches. */
static bool has_slow_timer(const struct facts *facts)
{
	return is_logged(facts, "Platform timer is .* (ACPI PM Timer|PIT)$") &&
	       !is_logged(facts, "Switched to Platform timer");
}

/* Xen does that on many Intel CPUs, whatever the firmware's setup says. */
void examine_refused_hpet(const struct facts *facts, struct findings *found)
{
	if (has_slow_timer(facts) && is_logged(facts, HPET_REFUSED))
		add_finding(found, NOTE,
			    "Xen distrusts this CPU's HPET, and keeps time by the slower ACPI PM timer. No setting changes that.");
}

void examine_slow_timer(const struct facts *facts, struct findings *found)
{
	if (has_slow_timer(facts) && !is_logged(facts, HPET_REFUSED))
		add_lead(found,
			 "Xen keeps time by the ACPI PM timer or the PIT, which are slow to read.",
			 "Switch the HPET on in the firmware's setup, and take any clocksource= off Xen's command line.");
}

void examine_wrapped_timer(const struct facts *facts, struct findings *found)
{
	struct step *step;

	if (!is_logged(facts, "Platform timer .* wrapped"))
		return;
	step = add_lead(found, "Xen's log says that its platform timer has wrapped unexpectedly.",
			"Update the firmware.");
	step->otherwise = say("try another clocksource= on Xen's command line.");
}

static bool is_in_series_from(const struct host *host, int minor, int patch)
{
	return host->xen_minor == minor && host->xen_patch >= patch;
}

/* Whether this Xen has commit 2d670d258b. */
static bool keeps_time_through_suspend(const struct facts *facts)
{
	const struct distro *distro = facts->distro;
	const struct host *host = facts->host;

	return host->xen_minor >= 22 || is_in_series_from(host, 21, 2) ||
	       is_in_series_from(host, 20, 4) ||
	       is_in_series_from(host, distro->time_fix_minor, distro->time_fix_patch);
}

void examine_suspend(const struct facts *facts, struct findings *found)
{
	const char *fixed = "4.20.4, 4.21.2 and 4.22";
	struct finding *finding;

	if (!facts->host->resumes || keeps_time_through_suspend(facts))
		return;
	if (facts->distro->time_fix)
		fixed = formatted("this distribution's %s", facts->distro->time_fix);
	finding = add_finding(found, NOTE,
			      "After a suspend (%d so far), Xen may stop calibrating its clock.",
			      facts->host->resumes);
	finding->detail = formatted("That bug is fixed in %s.", fixed);
	finding->step.now = say("See whether a reboot helps, and if so update Xen.");
}

static long iowait_percent(struct ticks from, struct ticks to)
{
	if (to.all - from.all < MIN_TICKS)
		return 0;
	return 100 * (to.iowait - from.iowait) / (to.all - from.all);
}

void examine_disk_wait(const struct facts *facts, struct findings *found)
{
	const struct own_domain *own = &facts->host->own;
	long now = iowait_percent(own->first_ticks, own->last_ticks);
	long since_boot = iowait_percent((struct ticks) { 0 }, own->last_ticks);
	struct finding *finding;
	const char *when;

	if (own->io_stalled_percent >= RECENT_PERCENT)
		when = formatted("%ld%% of the last minute", own->io_stalled_percent);
	else if (since_boot >= IOWAIT_PERCENT)
		when = formatted("%ld%% of its time since the boot", since_boot);
	else if (now >= RECENT_PERCENT)
		when = formatted("%ld%% of its time during this check", now);
	else
		return;

	finding = add_finding(found, NOTE, "This domain waited for disks for %s.", when);
	finding->step.now = run("To see which disk is busy,", "iostat -x 1");
	if (facts->host->obstacle != IN_GUEST)
		finding->step.otherwise = run("find the guest that reads and writes most. To list the guests' I/O,", "xentop");
}

void examine_c_states(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	double deep_ms = 0, all_ms = 1;
	const struct pcpu *pcpu;
	struct finding *finding;

	for_each_pcpu(pcpu, host) {
		deep_ms += pcpu->deep_ms;
		all_ms += pcpu->all_ms;
	}
	if (host->c_states_limited || deep_ms > all_ms || deep_ms * 100 < all_ms * DEEP_PERCENT)
		return;
	finding = add_finding(found, NOTE,
			      "The pCPUs sleep deeper than C1 for %.0f%% of the time, and so wake slowly.",
			      deep_ms * 100 / all_ms);
	finding->step = (struct step) {
		.now = run("If the host is fast under load but slow to respond,",
			   "xenpm set-max-cstate 1"),
		.lasting = set_xen_option(facts, "max_cstate", "1"),
		.caution = "Limiting C-states costs power, and seldom helps.",
	};
}

void examine_debug_build(const struct facts *facts, struct findings *found)
{
	if (is_logged(facts, "Xen version .* debug=y"))
		add_lead(found,
			 "This Xen is a debug build, whose checks slow each hypercall and fault.",
			 "Boot a release build.");
}

/* Give dom0 a fixed size of at least @kb, in whole gigabytes. */
static struct step resize_dom0_step(const struct facts *facts, long kb)
{
	long mb = (kb + GB_IN_KB - 1) / GB_IN_KB * 1024;
	struct step step = { .caution = "The memory that dom0 gains is no longer available to guests." };

	if (facts->distro->grow_dom0) {
		step.now = say(facts->distro->grow_dom0);
		return step;
	}
	step.now = set_xen_option(facts, "dom0_mem", formatted("%ldM,max:%ldM", mb, mb));
	step.now.words = joined(formatted("To give dom0 %ld MB from the next boot on,", mb), " ",
				step.now.words);
	if (facts->distro->balloons_dom0)
		step.lasting = say(NO_BALLOON);
	return step;
}

static void add_memory_shortage(const struct facts *facts, const char *text, struct findings *found)
{
	struct step *step = add_lead(found, text, NULL);

	*step = resize_dom0_step(facts, 2 * MAX(facts->host->own.total_kb, GB_IN_KB / 2));
	step->now.words = joined("Use top to see whether one process holds the memory.", " ",
				 step->now.words);
}

void examine_scarce_memory(const struct facts *facts, struct findings *found)
{
	const struct own_domain *own = &facts->host->own;
	long kb = own->available_kb;

	if (kb >= 0 && (kb < SCARCE_KB || (kb < PLENTY_KB && kb * 10 < own->total_kb)))
		add_memory_shortage(facts,
				    formatted("dom0 has %ld MB of memory available.", kb >> 10),
				    found);
}

void examine_memory_stalls(const struct facts *facts, struct findings *found)
{
	long percent = facts->host->own.stalled_percent;
	const char *text;

	if (percent < STALLED_PERCENT)
		return;
	text = formatted("Tasks in dom0 waited for memory for %ld%% of the last minute.", percent);
	add_memory_shortage(facts, text, found);
}

void examine_balloon(const struct facts *facts, struct findings *found)
{
	long now = facts->host->own.balloon_kb, target = facts->host->own.target_kb;
	struct finding *finding;

	if (now <= 0 || target <= 0 || labs(now - target) * 10 <= target)
		return;
	finding = add_finding(found, NOTE, "dom0's memory size is %ld MB away from its balloon target.",
			      labs(now - target) >> 10);
	finding->step = resize_dom0_step(facts, MAX(now, target));
}

void examine_xpti(const struct facts *facts, struct findings *found)
{
	struct step *step;

	if (!is_logged(facts, "XPTI .*enabled"))
		return;
	step = add_lead(found,
			"Xen's Meltdown mitigation, XPTI, slows each system call in a PV domain. PVH and HVM domains are not affected.",
			"To switch XPTI off, put xpti=false on Xen's command line.");
	step->caution = "Without XPTI, a PV domain can read all of the host's memory (Meltdown).";
}

void examine_ibpb_entry(const struct facts *facts, struct findings *found)
{
	struct step *step;

	if (!is_logged(facts, "Support for .* IBPB-entry"))
		return;
	step = add_lead(found,
			"The mitigation IBPB-entry flushes the branch predictor at each entry into Xen, which slows I/O.",
			"To switch IBPB-entry off, put spec-ctrl=no-ibpb-entry on Xen's command line.");
	step->caution = "Without IBPB-entry, a guest can read Xen's and other guests' memory.";
}
