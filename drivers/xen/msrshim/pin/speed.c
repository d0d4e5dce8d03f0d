// SPDX-License-Identifier: GPL-2.0-only
/* Estimate a pCPU's effective clock, from the time that work of a known length takes there. */
#include <linux/delay.h>
#include <linux/sched/signal.h>
#include <asm/tsc.h>

#include "chain.h"
#include "internal.h"

#define ROUNDS		1024		/* a chain is some 50 us */
#define SHORT_STAY_US	700
#define PAUSED_STAY_US	3000		/* with less, the pCPU would idle too much to ramp up */
#define FIRST_STAYS	5
#define REST_FACTOR	5
#define WINDOW_MS	8
#define BUSY_WINDOW_MS	2		/* each stay to a busy pCPU risks a long wait */
#define WINDOWS		12		/* long enough for Xen's governor to ramp up */
#define CONTENDED_NS	(2 * NSEC_PER_MSEC)
#define NAPS		4
#define NAP_US		100
#define TIMEOUT		(10 * HZ)

struct measurement {
	u64 additions, ticks;		/* in the present window */
	unsigned int windows;
	unsigned int best_mhz;
	unsigned int stays;
	u64 waited_before;
	bool contended;			/* guests want this pCPU too */
	u64 stay_ticks;		/* how long the last stay ran */
};

/* Two measurements would disturb each other. */
static DEFINE_MUTEX(speed_lock);

/* Noise only ever slows a window down, so the best one counts. */
static void add_chain(struct measurement *m, u64 ticks)
{
	m->stay_ticks += ticks;
	m->ticks += ticks;
	m->additions += CHAIN_ADDITIONS * ROUNDS;
	if (m->ticks < (u64)(m->contended ? BUSY_WINDOW_MS : WINDOW_MS) * tsc_khz)
		return;

	m->best_mhz = max_t(u32, m->best_mhz, div64_u64(m->additions * tsc_khz, m->ticks * 1000));
	m->windows++;
	m->additions = 0;
	m->ticks = 0;
}

/* On a pCPU that guests keep busy, the governor has ramped up already. */
static bool finished(const struct measurement *m)
{
	return m->windows >= (m->contended ? 1 : WINDOWS);
}

/*
 * Xen makes a vCPU that has had more than its share of a busy pCPU wait for whole
 * time slices, and at the next pin all of dom0 would wait with it.
 */
static bool stay_is_over(const struct msrshim_stay *stay, const struct measurement *m)
{
	u64 limit_us = m->contended || m->stays < FIRST_STAYS ? SHORT_STAY_US : PAUSED_STAY_US;

	return (stay->pauses_dom0 || m->contended) &&
	       m->stay_ticks * USEC_PER_MSEC >= limit_us * tsc_khz;
}

/*
 * Find out whether guests want the pCPU, before taking a whole time slice from
 * them. If they do, one gets it during each nap, and Xen lets it keep it for 1 ms.
 * Where dom0 must be paused, the rests between the first stays serve as naps.
 */
static void take_naps(void)
{
	unsigned int i;

	for (i = 0; i < NAPS; i++)
		usleep_range(NAP_US, NAP_US + NAP_US / 10);
}

static void measure_during(const struct msrshim_stay *stay, void *data)
{
	struct measurement *m = data;
	bool unbroken;

	if (!m->stays || m->stays >= FIRST_STAYS)
		m->waited_before = stay->waited_before;
	if (!m->stays && !stay->pauses_dom0)
		take_naps();
	do {
		u64 ticks;

		if (!stay->pauses_dom0)
			cond_resched();
		cpu_relax();
		preempt_disable();
		ticks = time_chain(ROUNDS);
		unbroken = msrshim_stay_unbroken(stay);
		m->contended |= msrshim_vcpu_waited() - m->waited_before > CONTENDED_NS;
		preempt_enable();
		if (unbroken)
			add_chain(m, ticks);
	} while (unbroken && !finished(m) && !stay_is_over(stay, m));
	m->stays++;
}

int msrshim_measure_mhz(unsigned int pcpu)
{
	struct msrshim_identity id;
	struct measurement m = {};
	unsigned long deadline;
	int err;

	if (!tsc_khz)
		return -EOPNOTSUPP;
	err = msrshim_lock(&speed_lock, MSRSHIM_TURN_TIMEOUT);
	if (err)
		return err;

	deadline = jiffies + TIMEOUT;
	do {
		m.stay_ticks = 0;
		err = msrshim_run_on_pcpu(pcpu, measure_during, &m, false);
		if (m.contended)
			msleep_interruptible(1 + REST_FACTOR * m.stay_ticks / tsc_khz);
		if (!err && signal_pending(current))
			err = -EINTR;
		if (!err && !finished(&m) && time_after(jiffies, deadline))
			err = -ETIMEDOUT;
	} while (!err && !finished(&m));
	msrshim_unlock(&speed_lock);

	/* A pin fails alike for a pCPU that is offline and for one in another pool. */
	if (err == -EHOSTUNREACH && !msrshim_host_identify(pcpu, &id, NULL) && !id.online)
		return -ENODEV;
	return err ? err : m.best_mhz;
}
