// SPDX-License-Identifier: GPL-2.0-only
/*
 * Pause dom0: keep every other task from running, for a moment.
 *
 * While a vCPU has a pin override, Xen refuses to change the vCPU's affinity or
 * cpupool, or to take a pCPU offline; and backing out of an offlining corrupts
 * Xen's scheduler. Any task may ask for these, through sysfs, privcmd or
 * xen_acpi_pad, and they share no lock. So no other task may run during a pin.
 *
 * The driver has one kernel thread for each CPU. A pause goes like this:
 *
 * 1. The caller wakes the thread of the CPU that is to do the work: the leader.
 * 2. The leader wakes all other threads. Each turns preemption off and halts.
 * 3. If all have halted in time, the leader holds them and calls the function.
 * 4. The leader releases the threads. The caller sleeps for a moment, so that
 *    dom0 can catch up, and tries again if step 3 failed.
 *
 * stop_machine() would also keep tasks from running, but its CPUs spin. That keeps
 * the pinned vCPU off the very pCPU that it is waiting for, for whole time slices.
 * Here a waiting CPU halts, which gives its pCPU back to Xen, and serves interrupts.
 * stop_machine() also has no time limit, so one stuck vCPU would freeze all the
 * others. Here a pause that cannot begin fails with -EBUSY.
 *
 * The threads are not real-time tasks. The time for which Xen keeps a vCPU waiting
 * would count as their run time, and Linux would throttle all real-time tasks.
 */
#include <linux/completion.h>
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/sched/signal.h>

#include "internal.h"
#include "log_limit.h"

/* How long the leader waits for all threads to halt. The time doubles with each try. */
#define GATHER_FIRST_US	2000U
#define GATHER_LAST_US	32000U
/* For leader_time_limit(). */
#define WAKEUP_LATE_US	10000
#define LAST_LIMIT_US	100000
/* A woken thread that has not run for this long has a stuck vCPU, or a real-time task on it. */
#define STARVED		(HZ / 4)
#define STARVED_POLL_US	2000
/* For rest_after_pause(). */
#define MIN_REST_US	250
#define SHORT_PAUSE_US	3000
#define MAX_REST_US	100000

/*
 * A thread other than the leader goes from FREE through CALLED, WAITING, HELD and RELEASED
 * back to FREE. Two parties can race to end a state: the thread and whoever withdraws the
 * call, or the leader and the thread's timer. Those changes use cmpxchg, so only one wins.
 *
 * The leader goes from CALLED_TO_LEAD straight back to FREE, and is FREE while it leads. The
 * loops that test or release all threads therefore need not skip the leader.
 */
enum thread_state {
	THREAD_FREE,		/* not asked to do anything */
	THREAD_CALLED_TO_LEAD,	/* asked to lead a pause, and has not yet started */
	THREAD_CALLED,		/* asked by the leader to halt, and has not yet done so */
	THREAD_WAITING,		/* halted, but its timer may still release it */
	THREAD_HELD,		/* halted until the leader is done */
	THREAD_RELEASED,	/* free to go on, but Xen has not yet run its vCPU again */
};

struct pause_thread {
	struct task_struct *task;
	unsigned int cpu;	/* the CPU that this thread pauses */
	atomic_t state;		/* an enum thread_state */
	struct hrtimer timer;	/* ends the wait for the other threads, or for the leader */
	unsigned long woken;	/* jiffies at the first wake-up not yet served, or 0; lockless */
};

static DEFINE_PER_CPU(struct pause_thread, threads);

/*
 * The caller of msrshim_pause_call() holds this for the whole call. It covers the variables
 * below, which the leader uses on the caller's behalf while the caller waits for
 * leader_done. The other threads only read @leader and @leader_limit_us, after they see
 * THREAD_CALLED, and write @pause_ended, which affects nothing but the length of the
 * following rest.
 */
static DEFINE_MUTEX(pause_lock);
static DECLARE_COMPLETION(leader_done);
static struct task_struct *leader;
static unsigned int leader_limit_us;	/* from leader_time_limit(), for this try */
static bool paused;		/* the leader has yet to call release_threads() */
static ktime_t pause_began;
static ktime_t pause_ended;	/* when the last CPU went on */

static struct {
	int (*fn)(void *arg);
	void *arg;
	unsigned int gather_us;	/* the leader's timeout in this try */
	int result;		/* from @fn, or -EBUSY if @fn was not called */
} request;

/*
 * Halt this vCPU until @condition is true. Whatever makes @condition true must then
 * interrupt this CPU. The test runs with interrupts off, and safe_halt() enables them
 * and halts in one step, so that interrupt cannot be missed.
 */
#define halt_until(condition)			\
do {						\
	local_irq_disable();			\
	while (!(condition)) {			\
		safe_halt();			\
		local_irq_disable();		\
	}					\
	local_irq_enable();			\
} while (0)

static bool any_thread_is(enum thread_state state)
{
	unsigned int cpu;

	for_each_online_cpu(cpu)
		if (atomic_read(&per_cpu(threads, cpu).state) == state)
			return true;
	return false;
}

/* Whether a thread was woken more than @timeout jiffies ago, and has not run since. */
static bool any_thread_waited(unsigned long timeout)
{
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		unsigned long woken = READ_ONCE(per_cpu(threads, cpu).woken);

		if (woken && time_after(jiffies, woken + timeout))
			return true;
	}
	return false;
}

static void wake_thread(struct pause_thread *thread)
{
	/*
	 * Make the thread's new state visible before @woken is tested; a cmpxchg() that
	 * fails is no barrier. Pairs with the xchg() in thread_fn().
	 */
	smp_mb();
	/* Keep the time of an earlier wake-up. The low bit keeps the time from being 0. */
	cmpxchg(&thread->woken, 0, jiffies | 1);
	wake_up_process(thread->task);
}

/*
 * Move a thread to the caller's CPU, so that it can finish. A real-time task may occupy the
 * thread's own CPU indefinitely, but the caller's CPU evidently runs ordinary tasks.
 */
static void bring_here(const struct pause_thread *thread)
{
	set_cpus_allowed_ptr(thread->task, cpumask_of(raw_smp_processor_id()));
}

/* Return false, and change nothing, if the thread's state is not @from. */
static bool change_state(struct pause_thread *thread, enum thread_state from, enum thread_state to)
{
	return atomic_cmpxchg(&thread->state, from, to) == from;
}

/* Release a thread that is still waiting. For the leader, the interrupt alone ends the halt. */
static enum hrtimer_restart wait_timed_out(struct hrtimer *timer)
{
	struct pause_thread *thread = container_of(timer, struct pause_thread, timer);

	change_state(thread, THREAD_WAITING, THREAD_RELEASED);
	return HRTIMER_NORESTART;
}

static void start_timer(struct pause_thread *thread, unsigned int us)
{
	hrtimer_start(&thread->timer, (u64)us * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_HARD);
}

/* Keep all other threads halted until they are released. Return false if one was not waiting. */
static bool hold_threads(void)
{
	unsigned int cpu;
	bool held;

	for_each_online_cpu(cpu) {
		if (cpu == smp_processor_id())
			continue;
		held = change_state(per_cpu_ptr(&threads, cpu), THREAD_WAITING, THREAD_HELD);
		if (!held)
			return false;
	}
	return true;
}

/*
 * The time within which the leader must hold the other threads, or give up this try. The
 * leader halts while it waits for them, and Xen may be slow to run its vCPU again. Xen would
 * be as slow after a pin, so a later try is better. Only the longest tries put up with more.
 * The halted threads wait no longer than this, since the leader would only release them.
 */
static unsigned int leader_time_limit(unsigned int timeout_us)
{
	if (timeout_us < GATHER_LAST_US)
		return timeout_us + WAKEUP_LATE_US;
	return LAST_LIMIT_US;
}

/* Ask all other threads to halt, and wait for them. Return true if dom0 is now paused. */
static bool gather_threads(unsigned int timeout_us)
{
	struct pause_thread *own = this_cpu_ptr(&threads);
	unsigned int cpu, self = smp_processor_id();

	WRITE_ONCE(leader, current);
	WRITE_ONCE(leader_limit_us, leader_time_limit(timeout_us));

	/*
	 * Set every thread to THREAD_CALLED before waking any. A thread that sees no other in
	 * that state takes itself for the last to arrive, and ends the leader's halt.
	 */
	for_each_online_cpu(cpu)
		if (cpu != self)
			atomic_set_release(&per_cpu(threads, cpu).state, THREAD_CALLED);
	for_each_online_cpu(cpu)
		if (cpu != self)
			wake_thread(per_cpu_ptr(&threads, cpu));

	start_timer(own, timeout_us);
	halt_until(!any_thread_is(THREAD_CALLED) || !hrtimer_active(&own->timer));
	hrtimer_cancel(&own->timer);

	if (ktime_us_delta(ktime_get(), pause_began) > leader_limit_us)
		return false;
	return hold_threads();
}

/*
 * End the pause, or a failed try. This also drops the CPU hotplug lock that answer_call()
 * took, and turns preemption back on.
 */
static void release_threads(void)
{
	unsigned int cpu;

	paused = false;
	pause_ended = ktime_get();
	for_each_online_cpu(cpu) {
		struct pause_thread *thread = per_cpu_ptr(&threads, cpu);

		/* Try the states in the order in which a thread passes through them. */
		if (change_state(thread, THREAD_CALLED, THREAD_FREE))
			continue;
		if (change_state(thread, THREAD_WAITING, THREAD_RELEASED) ||
		    change_state(thread, THREAD_HELD, THREAD_RELEASED))
			kick_process(thread->task);
	}
	cpus_read_unlock();
	preempt_enable();
}

/* The callback of msrshim_pause_call() may call this to end the pause early. It may then sleep. */
void msrshim_pause_end(void)
{
	release_threads();
	/* The callback may go on for long, and must leave other tasks their share of this CPU. */
	set_user_nice(current, 0);
}

/* Called with preemption off and the CPU hotplug lock held. Returns with neither. */
static void lead(void)
{
	bool gathered;

	paused = true;
	pause_began = ktime_get();
	gathered = gather_threads(request.gather_us);
	if (gathered)
		request.result = request.fn(request.arg);
	if (paused)
		release_threads();
	/* Restore the priority, in case the callback called msrshim_pause_end(). */
	set_user_nice(current, MIN_NICE);
	complete(&leader_done);
}

static void halt_for_leader(struct pause_thread *thread)
{
	/* The last thread to arrive ends the leader's halt. */
	if (!any_thread_is(THREAD_CALLED))
		kick_process(READ_ONCE(leader));
	start_timer(thread, READ_ONCE(leader_limit_us));
	halt_until(atomic_read(&thread->state) == THREAD_RELEASED);
	hrtimer_cancel(&thread->timer);
	/* For this CPU the pause ends only now. */
	WRITE_ONCE(pause_ended, ktime_get());
	atomic_set_release(&thread->state, THREAD_FREE);
}

/*
 * Accept a call, unless it has been withdrawn. A thread that bring_here() or a hotplug has
 * moved to another CPU must not accept, since it would pause the wrong CPU.
 */
static bool accept_call(struct pause_thread *thread, enum thread_state call, enum thread_state next)
{
	if (smp_processor_id() != thread->cpu)
		return false;
	return change_state(thread, call, next);
}

static void answer_call(struct pause_thread *thread)
{
	preempt_disable();
	if (accept_call(thread, THREAD_CALLED, THREAD_WAITING)) {
		halt_for_leader(thread);
	} else if (accept_call(thread, THREAD_CALLED_TO_LEAD, THREAD_FREE)) {
		/*
		 * Hold off hotplug, since a CPU that came online could run a task. Preemption
		 * is off, so the leader cannot sleep for the lock. If the lock is busy,
		 * request.result remains -EBUSY and the caller tries again.
		 */
		if (cpus_read_trylock()) {
			lead();		/* enables preemption */
			return;
		}
		complete(&leader_done);
	}
	preempt_enable();
}

static int thread_fn(void *data)
{
	struct pause_thread *thread = data;

	set_user_nice(current, MIN_NICE);
	for (;;) {
		set_current_state(TASK_IDLE);
		if (!READ_ONCE(thread->woken) && !kthread_should_stop())
			schedule();
		__set_current_state(TASK_RUNNING);
		if (kthread_should_stop())
			return 0;
		/* Clear @woken before reading the state. Pairs with wake_thread(). */
		xchg(&thread->woken, 0);
		answer_call(thread);
	}
}

/* Have the thread of @leader_cpu try one pause, and wait for it. It sets request.result. */
static void try_pause(unsigned int leader_cpu, unsigned long timeout)
{
	struct pause_thread *thread = per_cpu_ptr(&threads, leader_cpu);
	unsigned int cpu;

	/* Put each thread back on its CPU. A hotplug or bring_here() may have moved it. */
	for_each_online_cpu(cpu)
		set_cpus_allowed_ptr(per_cpu(threads, cpu).task, cpumask_of(cpu));

	reinit_completion(&leader_done);
	atomic_set_release(&thread->state, THREAD_CALLED_TO_LEAD);
	wake_thread(thread);
	if (wait_for_completion_timeout(&leader_done, min_t(unsigned long, timeout, STARVED)))
		return;
	/* Withdraw the call if the leader has not yet started. */
	if (change_state(thread, THREAD_CALLED_TO_LEAD, THREAD_FREE))
		return;
	/*
	 * The leader has started, and request.arg points into the caller's stack, so wait
	 * without a limit. Once the leader has ended the pause, a real-time task can take
	 * its CPU. In that case let the leader finish on this CPU.
	 */
	while (!wait_for_completion_timeout(&leader_done, HZ))
		bring_here(thread);
}

/*
 * Sleep, so that dom0 can run between two pauses. Wait until every vCPU is running again,
 * and then for about as long as the pause took. After a short pause sleep for less, so
 * that a series of short pauses keeps a pCPU busy enough for Xen's governor to ramp up.
 */
static void rest_after_pause(void)
{
	unsigned long deadline = jiffies + STARVED;
	unsigned long us;
	s64 took;

	do {
		usleep_range(MIN_REST_US, MIN_REST_US + MIN_REST_US / 4);
	} while (any_thread_is(THREAD_RELEASED) && time_before(jiffies, deadline));

	took = ktime_us_delta(READ_ONCE(pause_ended), pause_began);
	us = clamp_t(s64, max(took / 8, took - SHORT_PAUSE_US), MIN_REST_US, MAX_REST_US);
	/* The loop above has already slept for MIN_REST_US. */
	usleep_range(us - MIN_REST_US, us - MIN_REST_US + us / 4);
}

static int pause_once(unsigned int cpu, unsigned long timeout)
{
	if (fatal_signal_pending(current))
		return -EINTR;
	if (!cpu_online(cpu))
		return -ENXIO;

	/* While any thread cannot run, a try would fail, and only halt the healthy vCPUs. */
	if (any_thread_waited(STARVED) || any_thread_is(THREAD_RELEASED)) {
		usleep_range(STARVED_POLL_US, 2 * STARVED_POLL_US);
		return -EBUSY;
	}

	request.result = -EBUSY;
	try_pause(cpu, timeout);
	rest_after_pause();
	return request.result;
}

/*
 * Call @fn on @cpu, with preemption off, while no other task runs. Wait up to @timeout
 * jiffies for another caller to finish, and as long again for all CPUs to halt together.
 *
 * Return what @fn returns. If @fn was not called, return -ENXIO if @cpu is offline,
 * -EBUSY if the time ran out, or -EINTR after a signal. If @fn itself returns -EBUSY, that
 * counts as a failed try, and @fn may be called again in a new pause.
 */
int msrshim_pause_call(unsigned int cpu, int (*fn)(void *arg), void *arg, unsigned long timeout)
{
	static struct ratelimit_state log_limit = MSRSHIM_LOG_LIMIT(log_limit, MSRSHIM_LOG_LINES);
	unsigned long deadline;
	int err;

	err = msrshim_lock(&pause_lock, timeout);
	if (err)
		return err;

	request.fn = fn;
	request.arg = arg;
	request.gather_us = GATHER_FIRST_US;
	deadline = jiffies + timeout;
	for (;;) {
		err = pause_once(cpu, timeout);
		if (err != -EBUSY || !time_before(jiffies, deadline))
			break;
		/* A thread has been stuck for a whole timeout already, so don't wait again. */
		if (any_thread_waited(timeout))
			break;
		request.gather_us = min(2 * request.gather_us, GATHER_LAST_US);
	}
	msrshim_unlock(&pause_lock);

	/* The failure of a brief, optional try is not worth a line. */
	if (err == -EBUSY && timeout > STARVED && __ratelimit(&log_limit))
		pr_notice("cannot pause dom0: its vCPUs did not all run at the same time within %lu s\n",
			  timeout / HZ);
	return err;
}

int __init msrshim_pause_init(void)
{
	unsigned int cpu;

	/* smpboot's threads won't do: they cannot move to another CPU in order to exit. */
	for_each_possible_cpu(cpu) {
		struct pause_thread *thread = per_cpu_ptr(&threads, cpu);
		struct task_struct *task;

		thread->cpu = cpu;
		hrtimer_setup(&thread->timer, wait_timed_out, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
		task = kthread_run(thread_fn, thread, "msrshim/%u", cpu);
		if (IS_ERR(task))
			return PTR_ERR(task);
		thread->task = task;
	}
	return 0;
}

void msrshim_pin_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		const struct pause_thread *thread = per_cpu_ptr(&threads, cpu);

		/* msrshim_pause_init() may have failed part of the way. */
		if (!thread->task)
			break;
		bring_here(thread);
		kthread_stop(thread->task);
	}
}
