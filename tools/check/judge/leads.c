// SPDX-License-Identifier: GPL-2.0-only
/* Leads: what has slowed other hosts, and is seen on this one. None changes the result. */
#include <regex.h>

#include "internal.h"

#define DEEP_PERCENT	10
#define STALLED_PERCENT	10
#define PLENTY_KB	(512 << 10)
#define SCARCE_KB	(64 << 10)
/* The first Xen 4 that has commit 2d670d258b. */
#define KEEPS_TIME	22

#define MORE_MEMORY	"Give it more with dom0_mem= on Xen's command line, and set autoballoon=\"off\" in /etc/xen/xl.conf."

static bool is_logged(const struct host *host, const char *pattern)
{
	regex_t regex;
	bool found;

	if (!host->xen_log || regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
		return false;
	found = !regexec(&regex, host->xen_log, 0, NULL, 0);
	regfree(&regex);
	return found;
}

/* With clocksource=tsc, Xen boots on another timer. */
static long slow_timer(const struct host *host)
{
	return is_logged(host, "Platform timer is .* (ACPI PM Timer|PIT)$") &&
	       !is_logged(host, "Switched to Platform timer") ? 1 : NOT_KNOWN;
}

static long resumes_that_stop_time(const struct host *host)
{
	return host->resumes && host->xen_minor < KEEPS_TIME ? host->resumes : NOT_KNOWN;
}

static long deep_sleep(const struct host *host)
{
	const struct pcpu *pcpu;
	double deep = 0, all = 1;

	for_each_pcpu(pcpu, host) {
		deep += pcpu->deep_ms;
		all += pcpu->all_ms;
	}
	return host->c_states_limited || deep > all || deep * 100 < all * DEEP_PERCENT ?
	       NOT_KNOWN : (long)(deep * 100 / all + 0.5);
}

static long scarce_memory(const struct host *host)
{
	long kb = host->own.available_kb;

	return kb >= 0 && (kb < SCARCE_KB || (kb < PLENTY_KB && kb * 10 < host->own.total_kb)) ?
	       kb >> 10 : NOT_KNOWN;
}

static long memory_stalls(const struct host *host)
{
	return host->own.stalled_percent >= STALLED_PERCENT ? host->own.stalled_percent : NOT_KNOWN;
}

static long balloon_gap(const struct host *host)
{
	long now = host->own.balloon_kb, target = host->own.target_kb;

	return now > 0 && target > 0 && labs(now - target) * 10 > target ?
	       labs(now - target) >> 10 : NOT_KNOWN;
}

/* The sign is a line of Xen's log, or a figure for the text. Of one word, the first seen counts. */
static const struct {
	const char *word, *seen, *try, *logged;
	long (*figure)(const struct host *host);
} leads[] = {
	{ "timer", "Xen found that the CPUs' TSCs disagree, which has made hosts stall.",
	  "Update the firmware, or try clocksource=tsc tsc=unstable hpetbroadcast=0 on Xen's command line.",
	  "TSC warp detected", NULL },
	{ "timer", "Xen keeps time by the ACPI PM timer or the PIT, which are slow to read.",
	  "Switch the HPET on in the firmware's setup, and take any clocksource= off Xen's command line.",
	  NULL, slow_timer },
	{ "timer", "Xen's log says that its platform timer has wrapped unexpectedly.",
	  "Update the firmware, or try another clocksource= on Xen's command line.",
	  "Platform timer .* wrapped", NULL },
	{ "timer", "After a suspend (%ld so far), Xen before 4.22 may stop calibrating its time.",
	  "See whether a reboot helps, and if so update Xen.", NULL, resumes_that_stop_time },
	{ "c-states", "The pCPUs sleep deeper than C1 for %ld%% of the time, and so wake slowly.",
	  "If the host is slow to respond, try xenpm set-max-cstate 1, which costs power; max_cstate=1 on Xen's command line makes that last.",
	  NULL, deep_sleep },
	{ "debug-build", "This Xen is a debug build, whose checks slow each hypercall and fault.",
	  "Boot a release build.", "Xen version .* debug=y", NULL },
	{ "dom0-memory", "dom0 has %ld MB of memory available.", MORE_MEMORY, NULL, scarce_memory },
	{ "dom0-memory", "Tasks in dom0 waited for memory for %ld%% of the last minute.",
	  MORE_MEMORY, NULL, memory_stalls },
	{ "dom0-memory", "dom0's balloon is %ld MB from its target.",
	  "Fix its size with dom0_mem=N,max:N on Xen's command line.", NULL, balloon_gap },
	{ MITIGATIONS, "Xen's XPTI slows each system call of a PV domain, but not of PVH or HVM.",
	  "xpti=false on Xen's command line ends that, but lets a PV domain read all of the host's memory (Meltdown).",
	  "XPTI .*enabled", NULL },
	{ MITIGATIONS, "IBPB-entry flushes the branch predictor at each entry, which slows I/O.",
	  "spec-ctrl=no-ibpb-entry on Xen's command line ends that, but lets a guest read Xen's and other guests' memory.",
	  "Support for .* IBPB-entry", NULL },
};

void find_leads(const struct host *host, struct verdict *verdict)
{
	struct lead *next = verdict->leads;

	for (int i = 0; i < ARRAY_SIZE(leads); i++) {
		long figure = leads[i].figure ? leads[i].figure(host) : NOT_KNOWN;

		if ((next > verdict->leads && !strcmp(next[-1].word, leads[i].word)) ||
		    (leads[i].logged ? !is_logged(host, leads[i].logged) : figure == NOT_KNOWN))
			continue;
		next->word = leads[i].word;
		snprintf(next->text, TEXT_SIZE, "%s %s", textf(leads[i].seen, figure),
			 leads[i].try);
		next++;
	}
	verdict->nr_leads = next - verdict->leads;
}
