// SPDX-License-Identifier: GPL-2.0-only
/* Estimate a pCPU's clock: additions that each wait for the last take one cycle apiece. */
#include <linux/jiffies.h>
#include <linux/math64.h>
#include <linux/sched/signal.h>
#include <linux/stringify.h>
#include <asm/tsc.h>

#include "dom0.h"

#define UNROLL		128
#define ROUNDS		1024		/* a chain is some 50 us */
#define VISIT_MS	2
#define WINDOW_MS	15
#define WARM_WINDOWS	5		/* for Xen's governor to ramp up */
#define WINDOWS		8
#define TIMEOUT		(10 * HZ)

struct window {
	u64 additions;
	u64 ticks;
};

static DEFINE_MUTEX(speed_lock);

static u64 time_chain(void)
{
	unsigned long sum = 1, rounds = ROUNDS;
	u64 start = rdtsc_ordered();

	/* Register to register: some CPUs fold additions of a constant. */
	asm volatile("1: .rept " __stringify(UNROLL) "\n"
		     "add %[sum], %[sum]\n"
		     ".endr\n"
		     "dec %[rounds]\n"
		     "jnz 1b"
		     : [sum] "+r" (sum), [rounds] "+r" (rounds) : : "cc");
	return rdtsc_ordered() - start;
}

/* Interrupts stay on, and the visit ends as soon as dom0 wants its vCPU. */
static void visit(void *data, u64 since)
{
	u64 end = rdtsc_ordered() + (u64)VISIT_MS * tsc_khz;
	struct window *window = data;

	do {
		u64 ticks = time_chain();

		/* Xen ran a guest meanwhile, or moved us. */
		if (msrshim_host_scheduled_at() != since)
			return;
		window->additions += UNROLL * ROUNDS;
		window->ticks += ticks;
	} while (!need_resched() && rdtsc_ordered() < end);
}

static int measure_window(unsigned int pcpu, unsigned long deadline)
{
	struct window window = {};

	while (window.ticks < (u64)WINDOW_MS * tsc_khz) {
		int err = msrshim_host_visit(pcpu, visit, &window);

		if (err)
			return err;
		if (fatal_signal_pending(current))
			return -EINTR;
		if (time_after(jiffies, deadline))
			return -ETIMEDOUT;
	}
	return div64_u64(window.additions * tsc_khz, window.ticks * 1000);
}

/* MHz, or an error. Noise only ever slows a window down, so the best one counts. */
int msrshim_measure_mhz(unsigned int pcpu)
{
	unsigned long deadline;
	int i, mhz = 0, best = 0;

	if (!tsc_khz)
		return -EOPNOTSUPP;
	if (mutex_lock_killable(&speed_lock))
		return -EINTR;

	deadline = jiffies + TIMEOUT;
	for (i = -WARM_WINDOWS; i < WINDOWS && mhz >= 0; i++) {
		mhz = measure_window(pcpu, deadline);
		if (i >= 0)
			best = max(best, mhz);
	}
	mutex_unlock(&speed_lock);
	return mhz < 0 ? mhz : best;
}
