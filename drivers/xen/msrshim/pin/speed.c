// SPDX-License-Identifier: GPL-2.0-only
/*
 * Measure a pCPU's effective clock rate, by timing chains of additions on it.
 *
 * Xen can take the vCPU off the pCPU at any time, so a measurement consists of as many
 * runs (see migrate.c) as it needs. The timed chains are added up into windows of a few
 * milliseconds, and the fastest window is the result. If guests compete for the pCPU,
 * the measurement is cut down to one short window, taken in short runs with sleeps between.
 */
#include <linux/delay.h>
#include <linux/sched/signal.h>
#include <asm/tsc.h>

#include "chain.h"
#include "internal.h"

#define ROUNDS		1024	/* rounds in one timed chain, which then takes about 50 us */
#define WINDOW_MS	8
#define WINDOWS		12	/* enough for Xen's cpufreq governor to ramp up */
#define BUSY_WINDOW_MS	2	/* shorter, because each run on a busy pCPU risks a long wait */

#define SHORT_RUN_US	700	/* the limit for the first runs, and for all on a busy pCPU */
#define FIRST_RUNS	5
#define PAUSED_RUN_US	3000	/* with shorter runs the pCPU would idle too much to ramp up */
#define REST_FACTOR	5	/* after a run on a busy pCPU, sleep this many times as long */

/* If Xen keeps the vCPU waiting for longer than this, guests are competing for the pCPU. */
#define CONTENDED_NS	(2 * NSEC_PER_MSEC)
#define PROBE_SLEEPS	4
#define PROBE_SLEEP_US	100

#define TIMEOUT		(10 * HZ)

struct measurement {
	u64 additions;		/* done in the current window */
	u64 ticks;		/* the TSC ticks that those additions took */
	unsigned int windows;	/* finished windows */
	unsigned int best_mhz;	/* the speed in the fastest finished window */
	unsigned int runs;	/* finished runs */
	u64 run_ticks;		/* the TSC ticks timed in the current or last run */
	u64 waited_before;	/* the msrshim_vcpu_waited() that CONTENDED_NS counts from */
	bool contended;		/* guests want this pCPU too */
};

/* Two measurements would disturb each other. */
static DEFINE_MUTEX(speed_lock);

/* Noise can only slow a window down, so the fastest window counts. */
static void add_chain(struct measurement *m, u64 ticks)
{
	u64 window_ms = m->contended ? BUSY_WINDOW_MS : WINDOW_MS;
	unsigned int mhz;

	m->run_ticks += ticks;
	m->ticks += ticks;
	m->additions += CHAIN_ADDITIONS * ROUNDS;
	if (m->ticks < window_ms * tsc_khz)
		return;

	mhz = div64_u64(m->additions * tsc_khz, m->ticks * 1000);
	m->best_mhz = max(m->best_mhz, mhz);
	m->windows++;
	m->additions = 0;
	m->ticks = 0;
}

static bool finished(const struct measurement *m)
{
	/* On a pCPU that guests keep busy, the governor has ramped up already. */
	if (m->contended)
		return m->windows > 0;
	return m->windows >= WINDOWS;
}

/*
 * Limit a run that pauses dom0, or that competes with guests. Xen makes a vCPU that has
 * had more than its share of a busy pCPU wait for whole time slices, and at the next pin
 * all of dom0 would wait with that vCPU.
 */
static bool run_is_over(const struct msrshim_run *run, const struct measurement *m)
{
	u64 limit_us = PAUSED_RUN_US;

	if (!run->pauses_dom0 && !m->contended)
		return false;
	if (m->contended || m->runs < FIRST_RUNS)
		limit_us = SHORT_RUN_US;
	return m->run_ticks * USEC_PER_MSEC >= limit_us * tsc_khz;
}

/*
 * Find out whether guests want the pCPU, before taking a whole time slice from them. If
 * they do, Xen gives a guest the pCPU during each sleep and lets it run for 1 ms, which
 * adds to this vCPU's waiting time. A run that pauses dom0 cannot sleep; there, the
 * breaks between the first runs have the same effect.
 */
static void probe_for_contention(void)
{
	unsigned int i;

	for (i = 0; i < PROBE_SLEEPS; i++)
		usleep_range(PROBE_SLEEP_US, PROBE_SLEEP_US + PROBE_SLEEP_US / 10);
}

/* Time one chain. If the vCPU has left the pCPU, discard the time and return false. */
static bool measure_chain(const struct msrshim_run *run, struct measurement *m)
{
	bool uninterrupted;
	u64 ticks;

	preempt_disable();
	ticks = time_chain(ROUNDS);
	uninterrupted = msrshim_run_uninterrupted(run);
	if (msrshim_vcpu_waited() - m->waited_before > CONTENDED_NS)
		m->contended = true;
	preempt_enable();

	if (uninterrupted)
		add_chain(m, ticks);
	return uninterrupted;
}

static void measure_during(const struct msrshim_run *run, void *data)
{
	struct measurement *m = data;
	bool uninterrupted;

	/* The waiting time adds up over the first runs. Each later run counts on its own. */
	if (!m->runs || m->runs >= FIRST_RUNS)
		m->waited_before = run->waited_before;
	if (!m->runs && !run->pauses_dom0)
		probe_for_contention();

	do {
		if (!run->pauses_dom0)
			cond_resched();
		cpu_relax();
		uninterrupted = measure_chain(run, m);
	} while (uninterrupted && !finished(m) && !run_is_over(run, m));
	m->runs++;
}

/* Return MHz or an error. The caller holds speed_lock. */
static int measure(unsigned int pcpu)
{
	unsigned long deadline = jiffies + TIMEOUT;
	struct measurement m = {};
	int err;

	for (;;) {
		m.run_ticks = 0;
		err = msrshim_run_on_pcpu(pcpu, measure_during, &m, PAUSE_REQUIRED);
		if (m.contended)
			msleep_interruptible(1 + REST_FACTOR * m.run_ticks / tsc_khz);
		if (err)
			return err;
		if (signal_pending(current))
			return -EINTR;
		if (finished(&m))
			return m.best_mhz;
		if (time_after(jiffies, deadline))
			return -ETIMEDOUT;
	}
}

static bool is_offline(unsigned int pcpu)
{
	struct msrshim_identity id;
	int err = msrshim_host_identify(pcpu, &id, NULL);

	return !err && !id.online;
}

int msrshim_measure_mhz(unsigned int pcpu)
{
	int ret;

	if (!tsc_khz)
		return -EOPNOTSUPP;

	ret = msrshim_lock(&speed_lock, MSRSHIM_TURN_TIMEOUT);
	if (ret)
		return ret;
	ret = measure(pcpu);
	msrshim_unlock(&speed_lock);

	/* A pin gives the same error for an offline pCPU as for one in another cpupool. */
	if (ret == -EHOSTUNREACH && is_offline(pcpu))
		return -ENODEV;
	return ret;
}
