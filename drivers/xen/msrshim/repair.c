// SPDX-License-Identifier: GPL-2.0-only
/* Look at pCPUs, carry out what decide.c says, and tell the admin. */
#include <linux/moduleparam.h>

#include "dom0.h"

static bool repair = true;
module_param(repair, bool, 0444);
MODULE_PARM_DESC(repair, "Clear throttling without being asked (default: Y)");

static bool ignore_tpc;
module_param(ignore_tpc, bool, 0444);
MODULE_PARM_DESC(ignore_tpc, "Repair even where ACPI's _TPC asks for throttling (default: N)");

static unsigned long repairs;

unsigned long msrshim_repairs(void)
{
	return READ_ONCE(repairs);
}

static enum msrshim_state state_after_error(struct msrshim_pcpu *pcpu, int err)
{
	/* A pin fails alike for a pCPU that just went offline and one in another pool. */
	if (!msrshim_pcpu_refresh(pcpu) && !pcpu->id.online)
		return MSRSHIM_OFFLINE;
	pcpu->busy = err == -EBUSY;
	return err == -EBUSY || err == -ENODEV ? MSRSHIM_UNKNOWN : MSRSHIM_UNREACHABLE;
}

static enum msrshim_state clear(struct msrshim_pcpu *pcpu, struct msrshim_look *look)
{
	int err = msrshim_host_write(pcpu->nr, MSRSHIM_MODULATION, 0);

	if (err)
		return look->readable && err == -EIO ? MSRSHIM_THROTTLED :
						       state_after_error(pcpu, err);

	WRITE_ONCE(repairs, repairs + 1);
	if (!look->readable)
		return MSRSHIM_CLEARED;

	err = msrshim_host_read(pcpu->nr, MSRSHIM_MODULATION, &look->value);
	if (err)
		return state_after_error(pcpu, err);
	return msrshim_throttled(look->value) ? MSRSHIM_THROTTLED : MSRSHIM_REPAIRED;
}

/* Once for each spell of throttling that stays. */
static void report(struct msrshim_pcpu *pcpu, u8 modulation)
{
	char state[32], value[32];
	char *env[3] = { state, value, NULL };

	if (pcpu->reported == modulation)
		return;
	pcpu->reported = modulation;

	pr_warn("pCPU %u is throttled (0x19a is %#x); %s\n", pcpu->nr, modulation,
		pcpu->state == MSRSHIM_HELD ? "ACPI's _TPC asks for that" :
		"to clear it, write 1 to /sys/hypervisor/msrshim/repair");
	snprintf(state, sizeof(state), "STATE=%s", msrshim_state_name(pcpu->state));
	snprintf(value, sizeof(value), "CLOCK_MODULATION=%#x", modulation);
	kobject_uevent_env(&pcpu->kobj, KOBJ_CHANGE, env);
}

/* Whether _TPC can change the verdict. It runs firmware's code, so ask only then. */
static bool tpc_matters(const struct msrshim_look *look)
{
	if (ignore_tpc)
		return false;
	if (look->readable)
		return msrshim_throttled(look->value);
	return look->event >= MSRSHIM_ARRIVAL || look->state == MSRSHIM_HELD;
}

static void examine(struct msrshim_pcpu *pcpu, enum msrshim_event event)
{
	struct msrshim_look look = {
		.event = event,
		.state = pcpu->state,
		.automatic = repair,
		.readable = msrshim_host_can_read(MSRSHIM_MODULATION),
		.writable = msrshim_host_can_write(MSRSHIM_MODULATION),
	};
	struct msrshim_verdict verdict;
	u64 found;
	int err;

	if (!msrshim_host_modulates()) {
		pcpu->state = MSRSHIM_OK;
		return;
	}

	err = look.readable ? msrshim_host_read(pcpu->nr, MSRSHIM_MODULATION, &look.value) : 0;
	if (err) {
		pcpu->state = state_after_error(pcpu, err);
		return;
	}
	found = look.value;
	look.limited = tpc_matters(&look) && msrshim_acpi_limits(pcpu);

	verdict = msrshim_decide(&look);
	pcpu->state = verdict.write ? clear(pcpu, &look) : verdict.state;

	if (event == MSRSHIM_WATCH && verdict.write && pcpu->state == MSRSHIM_REPAIRED)
		pr_notice_ratelimited("pCPU %u was throttled at a reserved level (0x19a was %#llx); repaired\n",
				      pcpu->nr, found);
	if (look.state == MSRSHIM_HELD && !look.limited && !verdict.write) {
		pr_notice_ratelimited("pCPU %u is no longer held by ACPI; it is now %s\n",
				      pcpu->nr, msrshim_state_name(pcpu->state));
		pcpu->reported = 0;
	}
	if (!msrshim_throttled(look.value))
		pcpu->reported = 0;
	else if (event != MSRSHIM_QUERY &&
		 (pcpu->state == MSRSHIM_THROTTLED || pcpu->state == MSRSHIM_HELD))
		report(pcpu, look.value);
}

static void restore_epb(const struct msrshim_pcpu *pcpu)
{
	u64 now;
	int err;

	if (pcpu->epb == MSRSHIM_NO_EPB ||
	    (!msrshim_host_read(pcpu->nr, MSRSHIM_EPB, &now) && now == pcpu->epb))
		return;
	err = msrshim_host_write(pcpu->nr, MSRSHIM_EPB, pcpu->epb);
	if (err)
		pr_warn_ratelimited("pCPU %u: cannot put its energy bias back: %pe\n",
				    pcpu->nr, ERR_PTR(err));
}

static void tend(struct msrshim_pcpu *pcpu, enum msrshim_event event)
{
	if (pcpu->arrived && event == MSRSHIM_WATCH)
		event = MSRSHIM_ARRIVAL;

	pcpu->busy = false;
	examine(pcpu, event);
	if (event < MSRSHIM_ARRIVAL || !pcpu->id.online)
		return;

	/* What Xen was too busy for, the watch finishes. Root's request just fails. */
	pcpu->arrived = pcpu->busy && (pcpu->arrived || event == MSRSHIM_ARRIVAL);
	if (!pcpu->busy)
		restore_epb(pcpu);
}

static bool selected(const struct msrshim_pcpu *pcpu, unsigned int which)
{
	return which == MSRSHIM_ALL_PCPUS || which == pcpu->nr;
}

/* Firmware has run, and Xen can't be asked now. Leave the arrival to the watch. */
static void postpone(unsigned int which)
{
	struct msrshim_pcpu *pcpu;
	unsigned long nr;

	for_each_pcpu(nr, pcpu)
		if (pcpu->id.online && selected(pcpu, which))
			msrshim_pcpu_arrive(pcpu);
}

static void count(struct msrshim_tally *tally, const struct msrshim_pcpu *pcpu)
{
	tally->total++;
	tally->in_state[pcpu->state]++;
	tally->status = max(tally->status, msrshim_status_of(pcpu->state));
}

static void log_tally(const char *occasion, const struct msrshim_tally *tally)
{
	char states[MSRSHIM_NR_STATES * sizeof(", 99999 unreachable")] = "";
	unsigned int parked = msrshim_host_modulates() ? msrshim_pcpus_parked() : 0;
	enum msrshim_state state;
	int len = 0;

	for (state = 0; state < MSRSHIM_NR_STATES; state++)
		if (tally->in_state[state])
			len += scnprintf(states + len, sizeof(states) - len, "%s%u %s",
					 len ? ", " : "", tally->in_state[state],
					 msrshim_state_name(state));

	pr_notice("%s: pCPUs: %s; status %s (%s)%s%s\n", occasion, states,
		  msrshim_status_name(tally->status),
		  tally->in_state[MSRSHIM_UNKNOWN] && !repair ?
		  "repair=N, so nothing was written" : msrshim_host_route(),
		  parked ? "; parked siblings can't be reached" : "",
		  parked ? ", and a throttled one may still slow its core" : "");
}

/*
 * Tend pCPU @which, or all. @occasion starts the log line; NULL for none unless
 * a pCPU has come online. Root's request gets EIO if an online pCPU was missed.
 */
int msrshim_tend(enum msrshim_event event, unsigned int which, const char *occasion)
{
	struct msrshim_tally tally = {};
	struct msrshim_pcpu *pcpu;
	bool arrivals = false;
	unsigned long nr;
	int err;

	mutex_lock(&msrshim_lock);
	err = msrshim_pcpus_scan();
	if (err && event == MSRSHIM_ARRIVAL)
		postpone(which);
	if (!err && which != MSRSHIM_ALL_PCPUS && !xa_load(&msrshim_pcpus, which))
		err = -ENODEV;
	if (err)
		goto out;

	for_each_pcpu(nr, pcpu) {
		if (pcpu->id.online && selected(pcpu, which)) {
			arrivals |= pcpu->arrived;
			tend(pcpu, event);
		}
		count(&tally, pcpu);
	}
	msrshim_pcpus_locate();
	msrshim_hwmon_update();

	if (occasion || arrivals)
		log_tally(occasion ?: "pCPU arrival", &tally);
	if (event == MSRSHIM_REQUEST &&
	    (tally.in_state[MSRSHIM_UNREACHABLE] || tally.in_state[MSRSHIM_THROTTLED] ||
	     tally.in_state[MSRSHIM_UNKNOWN]))
		err = -EIO;
out:
	mutex_unlock(&msrshim_lock);
	return err;
}

/* Bring every state up to date, and write nothing. */
int msrshim_query(struct msrshim_tally *tally)
{
	struct msrshim_pcpu *pcpu;
	unsigned long nr;
	int err;

	*tally = (struct msrshim_tally){};
	mutex_lock(&msrshim_lock);
	err = msrshim_pcpus_scan();
	for_each_pcpu(nr, pcpu) {
		if (!err && pcpu->id.online)
			examine(pcpu, MSRSHIM_QUERY);
		count(tally, pcpu);
	}
	mutex_unlock(&msrshim_lock);
	return err;
}

/* The same for one. Returns its state, or an error. */
int msrshim_query_pcpu(struct msrshim_pcpu *pcpu)
{
	int ret;

	mutex_lock(&msrshim_lock);
	ret = msrshim_pcpu_refresh(pcpu);
	if (!ret && pcpu->id.online)
		examine(pcpu, MSRSHIM_QUERY);
	ret = ret ?: pcpu->state;
	mutex_unlock(&msrshim_lock);
	return ret;
}

/* Set all that can be set, and return the first error. "All" includes those that come back. */
int msrshim_set_epb(unsigned int which, u8 epb)
{
	struct msrshim_pcpu *pcpu;
	unsigned long nr;
	int ret = 0;

	if (msrshim_locked_down())
		return -EPERM;
	if (!msrshim_host_can_write(MSRSHIM_EPB))
		return -EOPNOTSUPP;

	mutex_lock(&msrshim_lock);
	for_each_pcpu(nr, pcpu) {
		int err;

		if (!selected(pcpu, which))
			continue;
		err = msrshim_pcpu_refresh(pcpu);
		if (!err && pcpu->id.online)
			err = msrshim_host_write(nr, MSRSHIM_EPB, epb);
		else if (!err && which == nr)
			err = -ENODEV;

		if (!err)
			pcpu->epb = epb;
		ret = ret ?: err;
	}
	mutex_unlock(&msrshim_lock);
	return ret;
}
