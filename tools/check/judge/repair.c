// SPDX-License-Identifier: GPL-2.0-only
/* Findings about repairs: how this one went, and what they gained. */
#include "internal.h"

#define CAME_BACK	"Throttling has come back since the load, and enforce=Y keeps it off"
#define NOT_WITH_BMC	"Don't use that where a BMC caps power or heat by modulation"
#define KEEP_LOADED	"Keep the module loaded; firmware may do this again at each boot."

/* The mildest modulation, 87.5%, gains 1.14. Two measurements never differ by half. */
#define NOTABLE_GAIN	1.10
#define CERTAIN_GAIN	1.5

/* What shows that a repair made a pCPU faster. */
enum cure {
	NO_CURE,
	CURED_NOW,
	FASTER_NOW,		/* by a little, and the module found no throttling */
	CURED_EARLIER,
	ENDED_BY_ITSELF,
};

/* This matters even where an obstacle has left nothing else to judge. */
void judge_parking(const struct host *host, struct verdict *verdict)
{
	struct subject awake = those(host, pcpu->woken && is_online(pcpu));
	struct finding *finding;

	if (!awake.count && !host->park_command[0]) {
		if (host->obstacle && host->tried_waking)
			add_finding(verdict, NOTE, "The threads are parked, and SMT is as it was.");
		return;
	}
	finding = add_finding(verdict, CRITICAL,
			      "%s could not be parked again, so guests would share cores.",
			      awake.count ? awake.name : "The woken pCPUs");
	if (host->park_command[0])
		set_step(finding, host, "Before you start a guest,", host->park_command);
	else
		set_step(finding, host, "Find what woke them before you start a guest.", NULL);
}

/* How this run's own work went. */
void judge_repair(const struct host *host, struct verdict *verdict)
{
	struct subject awake = those(host, pcpu->woken && is_online(pcpu));
	struct subject missed = those(host, pcpu->woken && !was_treated_awake(pcpu));
	struct subject woken = those(host, pcpu->woken);
	struct finding *finding;

	if (host->repair_error) {
		finding = add_finding(verdict, UNKNOWN, "The repair failed: %s.",
				      strerror(host->repair_error));
		if (has_capped_dom0(host) && lacks_time(host->repair_error))
			set_step(finding, host, "Xen caps dom0's time. To lift the cap,",
				 uncap_command(NEW_TEXT, host, 0));
		else
			set_repair_step(finding, host, "To try again,");
	}
	set_step(about(missed, verdict, WARNING, "%s %s woken, but not repaired.", missed.name,
		       missed.was), host, "Reset or update the firmware.", NULL);
	if (woken.count && !awake.count)
		add_finding(verdict, NOTE, "%s %s woken for the repair, and parked again.",
			    woken.name, woken.was);
}

static double measured_gain(const struct pcpu *pcpu)
{
	return pcpu->mhz > 0 && pcpu->mhz_before > 0 ? (double)pcpu->mhz / pcpu->mhz_before : 0;
}

/* Whether the module says that this run's repair met throttling. */
static bool module_cured_now(const struct pcpu *pcpu)
{
	return pcpu->state_before == STATE_THROTTLED ||
	       (pcpu->count_before != NOT_KNOWN && pcpu->throttled_count > pcpu->count_before);
}

static enum cure cure_of(const struct pcpu *pcpu)
{
	enum state state = pcpu->woken ? pcpu->state_awake : pcpu->state;
	bool written = state == STATE_REPAIRED || state == STATE_CLEARED;
	bool faster = written && measured_gain(pcpu) >= NOTABLE_GAIN;

	if (!written && state != STATE_OK)
		return NO_CURE;
	/* A large gain counts even where nothing was written: a sibling's repair can bring it. */
	if (measured_gain(pcpu) >= CERTAIN_GAIN || (written && module_cured_now(pcpu)))
		return CURED_NOW;
	if (!was_throttled(pcpu))
		return faster ? FASTER_NOW : NO_CURE;
	return written || pcpu->speedup > 0 ? CURED_EARLIER : ENDED_BY_ITSELF;
}

/* The speed after the last repair over the speed before it, or 0 if that is not known. */
static double gain_of(const struct pcpu *pcpu)
{
	if (cure_of(pcpu) != CURED_EARLIER && measured_gain(pcpu) >= NOTABLE_GAIN)
		return measured_gain(pcpu);
	return pcpu->speedup > 0 ? pcpu->speedup / 100.0 : 0;
}

bool has_gained(const struct pcpu *pcpu)
{
	return cure_of(pcpu) != NO_CURE;
}

/* Two for a gain that rounds to less than 2. */
static int decimals(double gain)
{
	return gain < 1.95 ? 2 : 1;
}

/* @gains stays empty unless the gain of some pCPU with that @cure is known. */
static struct subject those_cured(const struct host *host, enum cure cure, char *gains)
{
	double least = 0, most = 0;
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host) {
		double gain = gain_of(pcpu);

		if (cure_of(pcpu) != cure || gain == 0)
			continue;
		if (least == 0 || gain < least)
			least = gain;
		if (gain > most)
			most = gain;
	}
	/* A mean would hide a pCPU that was far slower than the rest, so give the range. */
	snprintf(gains, WORD_SIZE, "%.*f", decimals(least), least);
	if (strcmp(gains, textf("%.*f", decimals(most), most)))
		append(gains, WORD_SIZE, " to %.*f", decimals(most), most);
	append(gains, WORD_SIZE, " times as fast");
	if (most == 0)
		gains[0] = '\0';
	return those(host, cure_of(pcpu) == cure);
}

static bool is_set_to(const struct host *host, const char *name, const char *value)
{
	return find_setting(host, name) && !strcmp(find_setting(host, name)->value, value);
}

/* The load finds throttling once, and each resume may once more. */
static bool came_back(const struct host *host, const struct pcpu *pcpu)
{
	return is_online(pcpu) && (pcpu->throttled_count > 1 + host->resumes ||
				   (module_cured_now(pcpu) && pcpu->state_before != STATE_HELD &&
				    pcpu->state_before != STATE_UNREACHABLE));
}

static void advise_after_cure(struct finding *finding, const struct host *host)
{
	const char *caution = textf(CAME_BACK "%s. " NOT_WITH_BMC "%s. ",
				    is_set_to(host, "watch", "0") ? " once watch is above 0" : "",
				    host->hypercall > 0 ? "" : ", or where dom0 must never pause");

	if (!count_pcpus(host, came_back(host, pcpu)) || !is_set_to(host, "enforce", "N") ||
	    !is_set_to(host, "repair", "Y"))
		set_step(finding, host, KEEP_LOADED, NULL);
	else
		set_lasting_step(finding, host, caution, put_setting(NEW_TEXT, host, "enforce=Y"),
				 "echo Y >" PARAMETERS "/enforce");
}

void judge_cures(const struct host *host, struct verdict *verdict)
{
	bool seen_fast = !has_verdict(verdict) &&
			 !count_pcpus(host, is_unmeasured(pcpu) || is_low(host, pcpu));
	char gains[WORD_SIZE];
	struct subject who = those_cured(host, CURED_NOW, gains);

	advise_after_cure(about(who, verdict, OK, "Repaired: %s %s %s%s.", who.name, who.is,
				gains[0] ? gains : "no longer throttled",
				gains[0] ? " as before" : ""), host);

	who = those_cured(host, CURED_EARLIER, gains);
	advise_after_cure(about(who, verdict, OK, "%s%s %s throttled, and %s.",
				seen_fast ? "No pCPU is slow. " : "", who.name, who.was,
				gains[0] ? textf("ran %s once repaired", gains) :
					   "the module repaired that"), host);

	who = those_cured(host, FASTER_NOW, gains);
	about(who, verdict, OK,
	      "%s %s %s as before the repair. The module found no throttling, so that may be chance.",
	      who.name, who.is, gains);

	who = those_cured(host, ENDED_BY_ITSELF, gains);
	about(who, verdict, NOTE, "%s %s throttled earlier, and that has ended.", who.name,
	      who.was);
}
