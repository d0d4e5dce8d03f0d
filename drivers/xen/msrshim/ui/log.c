// SPDX-License-Identifier: GPL-2.0-only
/* Log what a pass found and did. pCPUs that fared alike share a line. */
#include <linux/ratelimit.h>

#include "pcpu/pcpu.h"
#include "ui.h"

#define LIST_SIZE 128

/* What a line may say about a pCPU. */
enum topic {
	TOPIC_RELEASED,
	TOPIC_ENDED,
	TOPIC_STILL_THROTTLED,
	TOPIC_EPB_FAILED,
	TOPIC_LIMITED,
	TOPIC_NO_FASTER,
	TOPIC_STILL_SLOWED,
	TOPIC_TIMING_DISTURBED,
	TOPIC_REPAIRED,
	NR_TOPICS
};

/* Firmware that throttles again and again must not fill the log. */
static DEFINE_RATELIMIT_STATE(watch_limit, 600 * HZ, 10);

static unsigned int speedup_in_tenths(const struct msrshim_pcpu *pcpu)
{
	return DIV_ROUND_CLOSEST(pcpu->speedup, 10);
}

/* 0 if @topic does not concern @pcpu. pCPUs with equal keys get the same words. */
static u64 key_of(const struct msrshim_pcpu *pcpu, enum topic topic)
{
	const struct msrshim_outcome *outcome = &pcpu->outcome;

	switch (topic) {
	case TOPIC_RELEASED:
		return outcome->released ? 1 + pcpu->state : 0;
	case TOPIC_ENDED:
		return outcome->ended && pcpu->id.online;
	case TOPIC_STILL_THROTTLED:
		/* A spell also ends if the pCPU goes offline during its repair. */
		if (!outcome->found || outcome->repaired || outcome->ended)
			return 0;
		return outcome->modulation << 1 | (pcpu->state == MSRSHIM_HELD);
	case TOPIC_EPB_FAILED:
		return -outcome->epb_err;
	case TOPIC_LIMITED:
		return outcome->limit;
	case TOPIC_NO_FASTER:
		return outcome->no_faster;
	case TOPIC_STILL_SLOWED:
		return outcome->still_slowed;
	case TOPIC_TIMING_DISTURBED:
		return outcome->timing_disturbed;
	case TOPIC_REPAIRED:
		if (!outcome->repaired)
			return 0;
		return (u64)(1 + speedup_in_tenths(pcpu)) << 8 | outcome->modulation;
	default:
		return 0;
	}
}

static bool is_first_with_key(const struct msrshim_pcpu *pcpu, enum topic topic, u64 key)
{
	const struct msrshim_pcpu *other;

	for_each_pcpu(other)
		if (key_of(other, topic) == key)
			return other == pcpu;
	return false;
}

/* Write the numbers of the pCPUs with @key as "0,2-5". Returns how many there are. */
static unsigned int list_pcpus(enum topic topic, u64 key, char *list)
{
	unsigned int count = 0, last = 0, len = 0, range_len = 0;
	const struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu) {
		if (key_of(pcpu, topic) != key)
			continue;
		if (count && pcpu->nr == last + 1) {
			len = range_len;
			len += scnprintf(list + len, LIST_SIZE - len, "-%u", pcpu->nr);
		} else {
			len += scnprintf(list + len, LIST_SIZE - len, "%s%u", count ? "," : "",
					 pcpu->nr);
			range_len = len;
		}
		last = pcpu->nr;
		count++;
	}
	if (len == LIST_SIZE - 1)
		strscpy(strrchr(list, ',') - 3, "...", sizeof("..."));
	return count;
}

static void log_repaired(const struct msrshim_pcpu *pcpu, const char *list, bool several)
{
	unsigned int tenths = speedup_in_tenths(pcpu);
	char old[24] = "", gain[48];

	if (pcpu->outcome.modulation)
		snprintf(old, sizeof(old), " (0x19a was %#x)", pcpu->outcome.modulation);
	if (tenths)
		snprintf(gain, sizeof(gain), "now %s %u.%u times as fast", several ? "run" : "runs",
			 tenths / 10, tenths % 10);
	else
		snprintf(gain, sizeof(gain), "%s repaired", several ? "are" : "is");
	pr_notice("pCPU%s %s %s throttled, and %s%s\n", several ? "s" : "", list,
		  several ? "were" : "was", gain, old);
}

/* @pcpu is the first of those that the line is about. */
static void log_group(const struct msrshim_pcpu *pcpu, enum topic topic)
{
	char list[LIST_SIZE];
	bool several = list_pcpus(topic, key_of(pcpu, topic), list) > 1;
	const char *s = several ? "s" : "", *are = several ? "are" : "is";

	switch (topic) {
	case TOPIC_RELEASED:
		pr_notice("pCPU%s %s %s no longer held by ACPI, but %s\n", s, list, are,
			  msrshim_state_name(pcpu->state));
		break;
	case TOPIC_ENDED:
		pr_notice("pCPU%s %s %s no longer throttled\n", s, list, are);
		break;
	case TOPIC_STILL_THROTTLED:
		pr_warn("pCPU%s %s %s throttled (0x19a is %#x); %s\n", s, list, are,
			pcpu->outcome.modulation,
			pcpu->state == MSRSHIM_HELD ? "ACPI's _TPC asks for that" :
			"to clear it, write 1 to /sys/hypervisor/msrshim/repair");
		break;
	case TOPIC_EPB_FAILED:
		pr_warn("pCPU%s %s: cannot set the energy bias: error %d%s\n", s, list,
			pcpu->outcome.epb_err,
			pcpu->outcome.epb_err == -EPERM ? " (" MSRSHIM_PIN_BAN ")" : "");
		break;
	case TOPIC_LIMITED:
		pr_notice("pCPU%s %s %s at a hardware limit (%s); xen-msrshim-check says more\n", s,
			  list, are, msrshim_limit_name(pcpu->outcome.limit));
		break;
	case TOPIC_NO_FASTER:
		pr_info("this repair made pCPU%s %s no faster; an earlier one since the boot may have\n",
			s, list);
		break;
	case TOPIC_STILL_SLOWED:
		pr_notice("pCPU%s %s %s still slowed after the repair; a throttled sibling can do that, and so can heat\n",
			  s, list, are);
		break;
	case TOPIC_TIMING_DISTURBED:
		pr_info("timing was disturbed, and cannot tell whether pCPU%s %s %s throttled\n", s,
			list, several ? "were" : "was");
		break;
	default:
		log_repaired(pcpu, list, several);
	}
}

static void log_topic(const struct msrshim_pass *pass, enum topic topic)
{
	const struct msrshim_pcpu *pcpu;

	/* The watch speaks only of what it has found. */
	if (!pass->occasion && topic >= TOPIC_NO_FASTER && topic <= TOPIC_TIMING_DISTURBED)
		return;

	for_each_pcpu(pcpu) {
		u64 key = key_of(pcpu, topic);

		if (key && is_first_with_key(pcpu, topic, key) &&
		    (pass->occasion || __ratelimit(&watch_limit)))
			log_group(pcpu, topic);
	}
}

static void log_tally(const struct msrshim_pass *pass)
{
	static const char parked_note[] =
		"; parked siblings can't be reached, and a throttled one may still slow its core";
	char states[MSRSHIM_NR_STATES * sizeof(", 99999 unreachable")] = "";
	const struct msrshim_tally *tally = &pass->tally;
	const char *reason = msrshim_host_describe_route();
	enum msrshim_state state;
	int len = 0;

	for (state = 0; state < MSRSHIM_NR_STATES; state++)
		if (tally->in_state[state])
			len += scnprintf(states + len, sizeof(states) - len, "%s%u %s",
					 len ? ", " : "", tally->in_state[state],
					 msrshim_state_name(state));

	if (tally->in_state[MSRSHIM_UNKNOWN] && pass->event != MSRSHIM_REQUEST &&
	    !READ_ONCE(msrshim_settings.repair))
		reason = "with repair=N a pCPU is cleared only when root asks";

	pr_notice("%s: pCPUs: %s; status %s (%s)%s\n", pass->occasion, states,
		  msrshim_status_name(tally->status), reason,
		  msrshim_count_parked() ? parked_note : "");
}

void msrshim_log_pass(const struct msrshim_pass *pass)
{
	enum topic topic;

	ratelimit_set_flags(&watch_limit, RATELIMIT_MSG_ON_RELEASE);
	for (topic = 0; topic < NR_TOPICS; topic++)
		log_topic(pass, topic);
	if (pass->occasion)
		log_tally(pass);
}
