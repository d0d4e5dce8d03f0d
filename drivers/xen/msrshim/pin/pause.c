// SPDX-License-Identifier: GPL-2.0-only
/*
 * Pause dom0: keep every other task from running, for a moment.
 *
 * While a vCPU has a pin override, Xen refuses to change its affinity, its
 * cpupool, or to take a pCPU offline; and backing out of an offlining corrupts
 * Xen's scheduler. Any task may ask for these, through sysfs, privcmd or
 * xen_acpi_pad, and they share no lock. So each CPU runs a thread of ours. One,
 * the leader, does the work, and the others do nothing.
 *
 * stop_machine() would do that too, but its CPUs spin. That keeps the pinned
 * vCPU off the very pCPU that it is waiting for, for whole time slices. Here a
 * waiting CPU halts, which gives its pCPU back to Xen, and serves interrupts.
 * stop_machine() also has no time limit, so one stuck vCPU would freeze all the
 * others. Here a pause that cannot begin fails with -EBUSY.
 *
 * Our threads are not real-time tasks. The time for which Xen keeps a vCPU
 * waiting would count as theirs, and Linux would throttle all real-time tasks.
 */
#include <linux/completion.h>
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/sched/signal.h>

#include "internal.h"

/* How long those who came may wait for the rest. It doubles with each try. */
#define GATHER_FIRST_US	2000
#define GATHER_LAST_US	32000
#define OVERSLEPT_US	10000
/* How long a halted CPU waits for the leader to begin. Xen may not run the leader's vCPU. */
#define PATIENCE_US	100000
/* A thread that has not run for this long has a stuck vCPU, or a real-time task beside it. */
#define STARVED		(HZ / 4)
#define STARVED_POLL_US	2000
#define MIN_REST_US	250
#define SHORT_PAUSE_US	3000
#define MAX_REST_US	100000

enum thread_state {
	THREAD_FREE,
	THREAD_CALLED_TO_LEAD,
	THREAD_CALLED,
	THREAD_WAITING,		/* halted, but it may still run out of patience */
	THREAD_HELD,		/* halted until the leader is done */
	THREAD_RELEASED,	/* but Xen has not yet run its vCPU again */
};

struct pause_thread {
	struct task_struct *task;
	unsigned int cpu;
	atomic_t state;
	struct hrtimer timer;	/* ends its wait for the other threads, or for the leader */
	unsigned long woken;	/* when, in jiffies; 0 once it has run */
};

static DEFINE_PER_CPU(struct pause_thread, threads);
static DEFINE_MUTEX(pause_lock);	/* covers the variables below */
static DECLARE_COMPLETION(leader_done);
static struct task_struct *leader;
static bool paused;
static ktime_t pause_began, pause_ended;

static struct {
	int (*fn)(void *arg);
	void *arg;
	unsigned int gather_us;
	int result;
} request;

/* Whatever makes @condition true must then interrupt this CPU. */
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
	/* A cmpxchg() that fails is no barrier, and the thread must see its call. */
	smp_mb();
	cmpxchg(&thread->woken, 0, jiffies | 1);
	wake_up_process(thread->task);
}

/* A real-time task may have the thread's own CPU for good, but we have just run on this one. */
static void bring_here(const struct pause_thread *thread)
{
	set_cpus_allowed_ptr(thread->task, cpumask_of(raw_smp_processor_id()));
}

static bool change_state(struct pause_thread *thread, enum thread_state from, enum thread_state to)
{
	return atomic_cmpxchg(&thread->state, from, to) == from;
}

/* The interrupt itself is all that the leader needs. */
static enum hrtimer_restart wait_timed_out(struct hrtimer *timer)
{
	change_state(container_of(timer, struct pause_thread, timer), THREAD_WAITING,
		     THREAD_RELEASED);
	return HRTIMER_NORESTART;
}

static void start_timer(struct pause_thread *thread, unsigned int us)
{
	hrtimer_start(&thread->timer, (u64)us * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_HARD);
}

/* Returns whether every other thread was waiting, and now stays until it is released. */
static bool hold_threads(void)
{
	unsigned int cpu;

	for_each_online_cpu(cpu)
		if (cpu != smp_processor_id() &&
		    !change_state(per_cpu_ptr(&threads, cpu), THREAD_WAITING, THREAD_HELD))
			return false;
	return true;
}

static bool gather_threads(unsigned int timeout_us)
{
	struct pause_thread *own = this_cpu_ptr(&threads);
	unsigned int cpu, self = smp_processor_id();

	WRITE_ONCE(leader, current);
	for_each_online_cpu(cpu)
		if (cpu != self)
			atomic_set_release(&per_cpu(threads, cpu).state, THREAD_CALLED);
	for_each_online_cpu(cpu)
		if (cpu != self)
			wake_thread(per_cpu_ptr(&threads, cpu));

	start_timer(own, timeout_us);
	halt_until(!any_thread_is(THREAD_CALLED) || !hrtimer_active(&own->timer));
	hrtimer_cancel(&own->timer);

	/* If Xen was slow to run this vCPU again, it would be as slow after a pin. Try later. */
	if (timeout_us < GATHER_LAST_US &&
	    ktime_us_delta(ktime_get(), pause_began) > timeout_us + OVERSLEPT_US)
		return false;
	return hold_threads();
}

static void release_threads(void)
{
	unsigned int cpu;

	paused = false;
	pause_ended = ktime_get();
	for_each_online_cpu(cpu) {
		struct pause_thread *thread = per_cpu_ptr(&threads, cpu);

		if (change_state(thread, THREAD_CALLED, THREAD_FREE))
			continue;
		if (change_state(thread, THREAD_WAITING, THREAD_RELEASED) ||
		    change_state(thread, THREAD_HELD, THREAD_RELEASED))
			kick_process(thread->task);
	}
	cpus_read_unlock();
	preempt_enable();
}

/* For the function of msrshim_pause_call(), once the rest of its work needs no pause. */
void msrshim_pause_end(void)
{
	release_threads();
	/* That work may be long, and must leave other tasks their share of this CPU. */
	set_user_nice(current, 0);
}

/* Preemption is off on entry, and on again on return. */
static void lead(void)
{
	paused = true;
	pause_began = ktime_get();
	if (gather_threads(request.gather_us))
		request.result = request.fn(request.arg);
	if (paused)
		release_threads();
	set_user_nice(current, MIN_NICE);
	complete(&leader_done);
}

static void halt_for_leader(struct pause_thread *thread)
{
	if (!any_thread_is(THREAD_CALLED))
		kick_process(READ_ONCE(leader));
	start_timer(thread, PATIENCE_US);
	halt_until(atomic_read(&thread->state) == THREAD_RELEASED);
	hrtimer_cancel(&thread->timer);
	/* For this CPU the pause ends only now. */
	WRITE_ONCE(pause_ended, ktime_get());
	atomic_set_release(&thread->state, THREAD_FREE);
}

/* A call can be withdrawn until its thread takes it up, which it does only on its own CPU. */
static bool take_up(struct pause_thread *thread, enum thread_state call, enum thread_state next)
{
	return smp_processor_id() == thread->cpu && change_state(thread, call, next);
}

static void answer_call(struct pause_thread *thread)
{
	preempt_disable();
	if (take_up(thread, THREAD_CALLED, THREAD_WAITING)) {
		halt_for_leader(thread);
	} else if (take_up(thread, THREAD_CALLED_TO_LEAD, THREAD_FREE)) {
		/* No CPU may come online, and run a task, during the pause. */
		if (cpus_read_trylock()) {
			lead();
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
		xchg(&thread->woken, 0);
		answer_call(thread);
	}
}

static void try_pause(unsigned int leader_cpu, unsigned long timeout)
{
	struct pause_thread *thread = per_cpu_ptr(&threads, leader_cpu);
	unsigned int cpu;

	/* A hotplug, or bring_here(), may have moved one. */
	for_each_online_cpu(cpu)
		set_cpus_allowed_ptr(per_cpu(threads, cpu).task, cpumask_of(cpu));

	reinit_completion(&leader_done);
	atomic_set_release(&thread->state, THREAD_CALLED_TO_LEAD);
	wake_thread(thread);
	if (wait_for_completion_timeout(&leader_done, min_t(unsigned long, timeout, STARVED)) ||
	    change_state(thread, THREAD_CALLED_TO_LEAD, THREAD_FREE))
		return;
	/*
	 * The leader has begun, and uses our caller's stack, so wait for it. Once it has
	 * ended the pause, a real-time task can take its CPU. Then let it finish on ours.
	 */
	while (!wait_for_completion_timeout(&leader_done, HZ))
		bring_here(thread);
}

/*
 * Each of dom0's vCPUs gets to run, for about as long as the pause took. After a short
 * pause the rest is shorter, so that a run of them keeps a pCPU busy for Xen's governor.
 */
static void rest_after_pause(void)
{
	unsigned long deadline = jiffies + STARVED;
	unsigned long us;
	s64 took;

	do
		usleep_range(MIN_REST_US, MIN_REST_US + MIN_REST_US / 4);
	while (any_thread_is(THREAD_RELEASED) && time_before(jiffies, deadline));

	took = ktime_us_delta(READ_ONCE(pause_ended), pause_began);
	us = clamp_t(s64, max(took / 8, took - SHORT_PAUSE_US), MIN_REST_US, MAX_REST_US);
	usleep_range(us - MIN_REST_US, us - MIN_REST_US + us / 4);
}

static int pause_once(unsigned int cpu, unsigned long timeout)
{
	if (fatal_signal_pending(current))
		return -EINTR;
	if (!cpu_online(cpu))
		return -ENXIO;

	/* While one vCPU is stuck or taken, a try would only halt the healthy ones. */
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
 * jiffies for another's pause, and as long again for the CPUs to stop together. Returns
 * what @fn returns; ENXIO if @cpu is offline; EBUSY if the time ran out; or EINTR.
 */
int msrshim_pause_call(unsigned int cpu, int (*fn)(void *arg), void *arg, unsigned long timeout)
{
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
		/* An earlier call has waited out the limit for this vCPU. Once is enough. */
		if (any_thread_waited(timeout))
			break;
		request.gather_us = min(2 * request.gather_us, GATHER_LAST_US + 0U);
	}
	msrshim_unlock(&pause_lock);

	if (err == -EBUSY && timeout > STARVED)
		pr_notice_ratelimited("cannot pause dom0: its vCPUs did not all run at the same time within %lu s\n",
				      timeout / HZ);
	return err;
}

int __init msrshim_pause_init(void)
{
	unsigned int cpu;

	/* Not smpboot's threads: those cannot leave their CPU in order to end. */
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

		if (!thread->task)
			break;
		bring_here(thread);
		kthread_stop(thread->task);
	}
}
