// SPDX-License-Identifier: GPL-2.0-only
/* What the host's registers mean, and what to do about them. */
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "policy.h"

#define MODULATION_ON		0x10
#define MODULATION_LEVEL	0x0f
#define STATUS_CRITICAL_LOG	BIT(5)
#define STATUS_VALID		BIT(31)
#define EPB_MAX			15

bool msrshim_throttled(u64 modulation)
{
	return modulation & MODULATION_ON;
}

static bool may_write(const struct msrshim_look *look)
{
	switch (look->event) {
	case MSRSHIM_REQUEST:
		return true;
	case MSRSHIM_ARRIVAL:
		return look->automatic;
	case MSRSHIM_WATCH:
		/* Level 0 is reserved, so nobody chose it. Any other, somebody did. */
		return look->automatic && look->readable && !(look->value & MODULATION_LEVEL);
	default:
		return false;
	}
}

static enum msrshim_state blind_state(const struct msrshim_look *look)
{
	if (look->event >= MSRSHIM_ARRIVAL)
		return MSRSHIM_UNKNOWN;
	/* What the last write found stands, until the next. */
	if (look->state == MSRSHIM_CLEARED || look->state == MSRSHIM_UNREACHABLE)
		return look->state;
	return MSRSHIM_UNKNOWN;
}

struct msrshim_verdict msrshim_decide(const struct msrshim_look *look)
{
	struct msrshim_verdict verdict = {};

	if (look->readable && !msrshim_throttled(look->value)) {
		verdict.state = look->state == MSRSHIM_REPAIRED ? MSRSHIM_REPAIRED : MSRSHIM_OK;
	} else if (!look->readable && !look->writable) {
		verdict.state = MSRSHIM_UNREACHABLE;
	} else if (look->limited) {
		verdict.state = MSRSHIM_HELD;
	} else {
		verdict.state = look->readable ? MSRSHIM_THROTTLED : blind_state(look);
		verdict.write = look->writable && may_write(look);
	}
	return verdict;
}

const char *msrshim_state_name(enum msrshim_state state)
{
	static const char * const names[MSRSHIM_NR_STATES] = {
		[MSRSHIM_UNKNOWN] = "unknown",
		[MSRSHIM_OK] = "ok",
		[MSRSHIM_REPAIRED] = "repaired",
		[MSRSHIM_CLEARED] = "cleared",
		[MSRSHIM_THROTTLED] = "throttled",
		[MSRSHIM_HELD] = "held",
		[MSRSHIM_UNREACHABLE] = "unreachable",
		[MSRSHIM_OFFLINE] = "offline",
	};

	return names[state];
}

enum msrshim_status msrshim_status_of(enum msrshim_state state)
{
	switch (state) {
	case MSRSHIM_OK:
	case MSRSHIM_REPAIRED:
	case MSRSHIM_OFFLINE:
		return MSRSHIM_HEALTHY;
	case MSRSHIM_CLEARED:
		return MSRSHIM_UNVERIFIED;
	default:
		return MSRSHIM_DEGRADED;
	}
}

const char *msrshim_status_name(enum msrshim_status status)
{
	static const char * const names[] = { "ok", "unverified", "degraded" };

	return names[status];
}

/* As power/energy_perf_bias takes it on bare metal. */
int msrshim_parse_epb(const char *text)
{
	static const struct {
		const char *word;
		u8 value;
	} words[] = {
		{ "performance", 0 },
		{ "balance-performance", 4 },
		{ "normal", 6 },
		{ "balance-power", 8 },
		{ "power", 15 },
	};
	unsigned int i, value;

	for (i = 0; i < ARRAY_SIZE(words); i++)
		if (sysfs_streq(text, words[i].word))
			return words[i].value;
	if (kstrtouint(text, 0, &value) || value > EPB_MAX)
		return -EINVAL;
	return value;
}

/* These two schedulers may never run a vCPU again once it is pinned to a taken pCPU. */
bool msrshim_scheduler_can_pin(const char *cmdline)
{
	bool can = !strstarts(cmdline, "<denied>");

	/* As in Xen, the last one counts. */
	while (*(cmdline += strspn(cmdline, " "))) {
		if (strstarts(cmdline, "sched="))
			can = !strstarts(cmdline, "sched=null") &&
			      !strstarts(cmdline, "sched=arinc653");
		cmdline += strcspn(cmdline, " ");
	}
	return can;
}

/* The sensor gives the distance below TjMax, which only @target tells. */
int msrshim_decode_temperature(u64 status, u64 target, bool package,
			       struct msrshim_temperature *temp)
{
	long tjmax = (target >> 16) & 0xff;

	if (!tjmax)
		return -ENODATA;

	temp->crit = tjmax * 1000;
	temp->max = temp->crit - (long)((target >> 8) & 0xff) * 1000;
	temp->input = temp->crit - (long)((status >> 16) & 0x7f) * 1000;
	temp->alarm = status & STATUS_CRITICAL_LOG;
	/* The package's register has no valid bit. All zero is a register that isn't there. */
	temp->valid = package ? status : status & STATUS_VALID;
	return 0;
}
