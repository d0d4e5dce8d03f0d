// SPDX-License-Identifier: GPL-2.0-only
/* Leads: what has slowed other hosts, and is seen on this one. None changes the result. */
#include <regex.h>

#include "examiners.h"

/* C-states are a lead if the pCPUs spend this share of the time deeper than C1. */
#define DEEP_PERCENT	10

#define KB_PER_MB	1024L
#define MB_PER_GB	1024L
#define KB_PER_GB	(KB_PER_MB * MB_PER_GB)
/* dom0 is short of memory below SCARCE_KB, or below both PLENTY_KB and a tenth of its size. */
#define SCARCE_KB	(64 * KB_PER_MB)
#define PLENTY_KB	(512 * KB_PER_MB)
/* dom0 is also short of memory if its tasks wait for memory for this share of the time. */
#define STALLED_PERCENT	10

/* Disks are a lead if a domain waits for them this much: since the boot, or lately. */
#define IOWAIT_PERCENT	10
#define RECENT_PERCENT	20
/* A share of fewer clock ticks than this is mostly chance. */
#define MIN_TICKS	100
/* A healthy boot waits for disks too, so the share since the boot counts only past this minute. */
#define BOOT_IOWAIT_TICKS	6000

#define TRUST_TSC	"try clocksource=tsc tsc=unstable hpetbroadcast=0 on Xen's command line."
#define FIND_BUSY_GUEST	"find the guest that reads and writes most. To list the guests' I/O,"
#define NO_BALLOON	"set autoballoon=\"off\" in /etc/xen/xl.conf, so that xl takes no memory back from dom0."

#define HPET_REFUSED	"Disabling HPET for being unreliable"

/* Whether a line of Xen's log matches the extended regular expression @pattern. */
static bool is_logged(const struct facts *facts, const char *pattern)
{
	const char *log = facts->host->xen_log;
	regex_t regex;
	bool found;

	if (!log)
		return false;
	if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
		return false;
	found = !regexec(&regex, log, 0, NULL, 0);
	regfree(&regex);
	return found;
}

/* Returns the new lead's step, so that the caller can add to it. */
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

/* Xen refuses the HPET on many Intel CPUs, whatever the firmware's setup says. */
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

/* Whether this Xen has commit 2d670d258b, which keeps its clock calibrated after a suspend. */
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
	else if (since_boot >= IOWAIT_PERCENT && own->last_ticks.iowait >= BOOT_IOWAIT_TICKS)
		when = formatted("%ld%% of its time since the boot", since_boot);
	else if (now >= RECENT_PERCENT)
		when = formatted("%ld%% of its time during this check", now);
	else
		return;

	finding = add_finding(found, NOTE, "This domain waited for disks for %s.", when);
	finding->step.now = run("To see which disk is busy,", "iostat -x 1");
	if (facts->host->obstacle != IN_GUEST)
		finding->step.otherwise = run(FIND_BUSY_GUEST, "xentop");
}

void examine_c_states(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	double deep_ms = 0;
	double all_ms = 1;	/* not 0, since it is a divisor */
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
	long mb = howmany(kb, KB_PER_GB) * MB_PER_GB;
	const char *purpose = formatted("To give dom0 %ld MB from the next boot on,", mb);
	struct step step = {
		.caution = "The memory that dom0 gains is no longer available to guests.",
	};

	if (facts->distro->grow_dom0) {
		step.now = say(facts->distro->grow_dom0);
		return step;
	}
	step.now = set_xen_option(facts, "dom0_mem", formatted("%ldM,max:%ldM", mb, mb));
	step.now.words = joined(purpose, " ", step.now.words);
	if (facts->distro->balloons_dom0)
		step.lasting = say(NO_BALLOON);
	return step;
}

static void add_memory_shortage(const struct facts *facts, const char *text, struct findings *found)
{
	struct finding *finding = add_finding(found, NOTE, "%s", text);
	long size_kb = MAX(facts->host->own.total_kb, KB_PER_GB / 2);
	struct step *step = &finding->step;

	*step = resize_dom0_step(facts, 2 * size_kb);
	step->now.words = joined("Use top to see whether one process holds the memory.", " ",
				 step->now.words);
}

void examine_scarce_memory(const struct facts *facts, struct findings *found)
{
	const struct own_domain *own = &facts->host->own;
	long kb = own->available_kb;
	bool is_small_share;
	const char *text;

	if (kb < 0 || kb >= PLENTY_KB)
		return;
	is_small_share = kb * 10 < own->total_kb;
	if (kb >= SCARCE_KB && !is_small_share)
		return;
	text = formatted("dom0 has %ld MB of memory available.", kb / KB_PER_MB);
	add_memory_shortage(facts, text, found);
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
	long now = facts->host->own.balloon_kb;
	long target = facts->host->own.target_kb;
	struct finding *finding;
	long distance;

	if (now <= 0 || target <= 0)
		return;
	/* A distance of up to a tenth of the target is normal. */
	distance = labs(now - target);
	if (distance * 10 <= target)
		return;
	finding = add_finding(found, NOTE,
			      "dom0's memory size is %ld MB away from its balloon target.",
			      distance / KB_PER_MB);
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
