// SPDX-License-Identifier: GPL-2.0-only
/*
 * The model's hold on the machine's clock. A CPU loses time by sleeping; or, where
 * icount makes time a count of instructions, by putting the clock forward.
 *
 * Under icount a modulated CPU runs for duty/16 of each period and stands still for
 * the rest, so a short timing sees gaps. Without icount it sleeps for the average.
 * All CPUs share the icount clock, so a CPU's period advances only while it runs.
 * Otherwise one that woke for a moment could cost all the others a whole gap.
 *
 * More properties of the thermal-msr object. Times are in microseconds, and the
 * first five take effect only while "slow" is true.
 *
 *   period  the length of one cycle of modulation; 50 at first
 *   lag     how long the old duty lasts after a WRMSR switches it off; 50 at first
 *   gaps    true at first; with false, modulation lowers the clock rate instead
 *   clock   "CPU:PERCENT": the clock rate, from 1 to 100; CPU may be "all". A low
 *           rate loses time smoothly, on top of modulation.
 *   wander  the mean time between jumps of each CPU's rate, to between 40 and 100
 *           percent of "clock", as under a governor or turbo; 0, as at first, is never
 *   hurry   under icount, whether every PAUSE takes so long that delay loops end soon
 *   ahead   "CPU:TICKS": put that CPU's TSC forward
 */
#include "qemu/osdep.h"
#include <math.h>
#include "exec/address-spaces.h"
#include "qemu/cutils.h"
#include "qemu/seqlock.h"
#include "qemu/timer.h"
#include "qapi/error.h"
#include "qapi/visitor.h"
#include "softmmu/timers-state.h"
#include "sysemu/cpu-timers.h"
#include "cpu.h"
#include "thermal-msr.h"

#define SLICE_NS	(1000 * SCALE_US)
#define MAX_RUN_NS	(20 * SLICE_NS)
#define MIN_SLEEP_NS	(100 * SCALE_US)
#define PAUSE_NS	(2 * SCALE_US)
#define SPIN_LOOP_LENGTH 100
#define LONG_SPIN	1000
#define PAUSES_PER_NAP	32	/* on average */
#define NAP_US		20
#define C2_PORT		0x5f0
#define C2_NS		(500 * SCALE_US)
#define MIN_WANDER	40
/* A rate is the product of the clock's and the wander's percentages, the MHz and a duty. */
#define FULL_RATE	((int64_t)100 * 100 * p_states_top_mhz() * FULL_DUTY)

static struct account {
	bool open;		/* paid_ns is valid */
	int64_t paid_ns;	/* the moment up to which lost time is accounted for */
	int64_t owed_ns;	/* without icount: sleep that is still due */
	int64_t work;		/* under icount: still to be given time, in ns times rate */
	int64_t phase_ns;	/* how long the CPU has run in this period */
	int64_t lag_end_ns, jump_ns;
	int lag_duty, clock, level;
	GRand *random;
} accounts[MAX_CPUS];

static uint32_t period_us = 50, lag_us = 50, wander_us;
static QEMUTimer *timer;
static bool hurry = true, gaps = true;

static int64_t now_ns(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

static void skip(int64_t ns)
{
	seqlock_write_lock(&timers_state.vm_clock_seqlock, &timers_state.vm_clock_lock);
	qatomic_set_i64(&timers_state.qemu_icount_bias, timers_state.qemu_icount_bias + ns);
	seqlock_write_unlock(&timers_state.vm_clock_seqlock, &timers_state.vm_clock_lock);
}

/*
 * Each PAUSE leaves the CPU's loop, which costs the host as much as thousands of instructions.
 * A vCPU that spins out a time slice, waiting for one that Xen is not running, would take
 * minutes. So once the machine does nothing else, let the time pass quickly.
 *
 * In real time the CPU that it waits for may be one that the host is not running. Then the
 * spinner must make room, or on a busy host every wait costs a whole time slice. It naps at
 * random intervals, because each time it wakes it may stop another CPU that shares its host
 * core. Regular stops would look like clock modulation to a program on that CPU.
 */
void lost_time_pause(void)
{
	static __thread int pauses_to_nap;
	static int64_t last, in_a_row;
	int64_t done = timers_state.qemu_icount;

	if (!icount_enabled()) {
		if (--pauses_to_nap <= 0) {
			pauses_to_nap = g_random_int_range(1, 2 * PAUSES_PER_NAP);
			g_usleep(NAP_US);
		}
		return;
	}
	in_a_row = done - last < SPIN_LOOP_LENGTH ? in_a_row + 1 : 0;
	last = done;
	if (hurry || in_a_row > LONG_SPIN)
		skip(PAUSE_NS);
}

static int duty_at(const CPUState *cs, int64_t ns)
{
	const struct account *account = &accounts[cs->cpu_index];
	int duty = thermal_msr_duty(cs);

	return ns < account->lag_end_ns ? MIN(account->lag_duty, duty) : duty;
}

/* The waits between jumps are exponential, so jumps missed while idle need no replay. */
static int wander_at(struct account *account, int64_t ns)
{
	double mean_ns = (double)qatomic_read(&wander_us) * SCALE_US;

	if (!mean_ns)
		return 100;
	if (ns >= account->jump_ns) {
		double means = -log(1 - g_rand_double(account->random));

		account->level = g_rand_int_range(account->random, MIN_WANDER, 100 + 1);
		account->jump_ns = ns + 1 + (int64_t)(mean_ns * means);
	}
	return account->level;
}

static int64_t rate_at(const CPUState *cs, int64_t ns, int duty)
{
	struct account *account = &accounts[cs->cpu_index];

	return (int64_t)account->clock * wander_at(account, ns) * p_states_mhz(cs) * duty;
}

/* When the CPU really ends what would have taken @ran_ns at full speed. */
static int64_t finish_time(const CPUState *cs, int64_t ran_ns)
{
	struct account *account = &accounts[cs->cpu_index];
	int64_t period = (int64_t)qatomic_read(&period_us) * SCALE_US;
	int64_t ns = account->paid_ns;

	account->work += ran_ns * FULL_RATE;
	while (account->work > 0) {
		int duty = gaps ? duty_at(cs, ns) : FULL_DUTY;
		int64_t rate = rate_at(cs, ns, gaps ? FULL_DUTY : duty_at(cs, ns));
		int64_t window = period * duty / FULL_DUTY;
		int64_t span = DIV_ROUND_UP(account->work, rate);
		int64_t lag_left = account->lag_end_ns > ns ? account->lag_end_ns - ns : INT64_MAX;

		if (duty != FULL_DUTY && account->phase_ns >= window) {
			ns += MIN(period - window, lag_left);
			account->phase_ns = 0;
			continue;
		}

		/* Run until the work is done, or until the duty or the rate may change. */
		span = MIN(span, lag_left);
		if (account->jump_ns > ns)
			span = MIN(span, account->jump_ns - ns);
		if (duty != FULL_DUTY) {
			span = MIN(span, window - account->phase_ns);
			account->phase_ns += span;
		}
		account->work -= span * rate;
		ns += span;
	}
	return ns;
}

/* The host cannot sleep for as short a time as a gap, so the loss is saved up. */
static void sleep_off(const CPUState *cs, int64_t start, int64_t ran_ns)
{
	struct account *account = &accounts[cs->cpu_index];
	int64_t full = FULL_RATE, speed = rate_at(cs, start, duty_at(cs, start));

	if (speed == full)
		return;
	account->owed_ns += ran_ns * (full - speed) / speed;
	if (account->owed_ns > MIN_SLEEP_NS)
		g_usleep(account->owed_ns / SCALE_US);
	account->owed_ns = MAX(account->owed_ns - (now_ns() - start), -MIN_SLEEP_NS);
}

void lost_time_enter(CPUState *cs)
{
	struct account *account = &accounts[cs->cpu_index];

	account->open = thermal_msr_slow();
	if (account->open)
		account->paid_ns = now_ns();
}

/*
 * Lose the time that is due for the time run. Software sees the loss only in a clock,
 * so each RDTSC settles up. The thread's own CPU time would be no measure: on a
 * virtual host it can stand still, to make up for stolen time.
 */
void lost_time_settle(CPUState *cs)
{
	struct account *account = &accounts[cs->cpu_index];

	if (account->open && thermal_msr_slow()) {
		int64_t start = now_ns(), ran_ns = MIN(start - account->paid_ns, MAX_RUN_NS);

		if (icount_enabled()) {
			int64_t took_ns = finish_time(cs, ran_ns) - account->paid_ns;

			skip(took_ns - ran_ns);
			p_states_count(cs, ran_ns, took_ns);
		} else {
			sleep_off(cs, start, ran_ns);
		}
	}
	lost_time_enter(cs);
}

void lost_time_settle_in_wrmsr(CPUState *cs)
{
	/* WRMSR ends its translation block, so the instruction count is exact and may be read. */
	cs->can_do_io = 1;
	lost_time_settle(cs);
}

/* The CPU is in a WRMSR that is about to switch its modulation on or off. */
void lost_time_switch(CPUState *cs, bool on)
{
	int duty = thermal_msr_duty(cs);

	lost_time_settle_in_wrmsr(cs);
	for (int thread = 0; thread < cs->nr_threads; thread++) {
		struct account *account = &accounts[first_thread(cs) + thread];

		if (on) {
			account->lag_end_ns = 0;
		} else if (duty != FULL_DUTY) {
			account->lag_duty = duty;
			account->lag_end_ns = now_ns() + (int64_t)qatomic_read(&lag_us) * SCALE_US;
		}
	}
}

static bool loses_time(const CPUState *cs)
{
	if (!thermal_msr_slow())
		return false;
	return thermal_msr_duty(cs) != FULL_DUTY || wander_us ||
	       accounts[cs->cpu_index].clock < 100 || p_states_mhz(cs) < p_states_top_mhz();
}

/* A CPU also settles up when it leaves its loop, so make it leave. */
static void tick(void *unused)
{
	bool any = false;
	CPUState *cs;

	CPU_FOREACH(cs) {
		if (!loses_time(cs))
			continue;
		any = true;
		if (!cs->halted)
			cpu_exit(cs);
	}
	if (any)
		timer_mod(timer, now_ns() + SLICE_NS);
}

/* A CPU may have begun to lose time. */
void lost_time_review(void)
{
	if (!timer)
		timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, tick, NULL);
	timer_mod(timer, 0);
}

static void set_hurry(Object *obj, bool value, Error **errp)
{
	hurry = value;
}

static void set_gaps(Object *obj, bool value, Error **errp)
{
	gaps = value;
}

static void set_ahead(Object *obj, const char *p, Error **errp)
{
	uint64_t cpu, ticks;

	if (qemu_strtou64(p, &p, 10, &cpu) || !qemu_get_cpu(cpu) ||
	    *p++ != ':' || qemu_strtou64(p, NULL, 0, &ticks))
		error_setg(errp, "ahead takes CPU:TICKS");
	else
		qatomic_add(&X86_CPU(qemu_get_cpu(cpu))->env.tsc_offset, ticks);
}

static void set_time(Object *obj, Visitor *v, const char *name, void *opaque, Error **errp)
{
	uint32_t *setting = opaque, us;

	if (!visit_type_uint32(v, name, &us, errp))
		return;
	if (setting == &period_us && !us) {
		error_setg(errp, "period cannot be 0");
		return;
	}
	qatomic_set(setting, us);
	for (int cpu = 0; setting == &wander_us && cpu < MAX_CPUS; cpu++)
		qatomic_set(&accounts[cpu].jump_ns, 0);
	lost_time_review();
}

static void set_clock(Object *obj, const char *p, Error **errp)
{
	uint64_t first, last, percent;

	if (!thermal_msr_parse_setting(p, &first, &last, &percent) ||
	    percent < 1 || percent > 100) {
		error_setg(errp, "clock takes CPU:PERCENT, from 1 to 100");
		return;
	}
	while (first <= last)
		qatomic_set(&accounts[first++].clock, percent);
	lost_time_review();
}

/* A read of this port enters C2. It lasts a fixed time, and only under icount. */
static uint64_t enter_c2(void *opaque, hwaddr address, unsigned int size)
{
	if (icount_enabled())
		skip(C2_NS);
	return 0;
}

static void ignore_write(void *opaque, hwaddr address, uint64_t value, unsigned int size)
{
}

/* The seeds are fixed, so each CPU wanders through the same levels in every run. */
void lost_time_init(void)
{
	static const MemoryRegionOps ops = {
		.read = enter_c2, .write = ignore_write, .endianness = DEVICE_LITTLE_ENDIAN,
	};
	static MemoryRegion port;

	memory_region_init_io(&port, NULL, &ops, NULL, "c2", 1);
	memory_region_add_subregion(get_system_io(), C2_PORT, &port);
	for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
		accounts[cpu].clock = 100;
		accounts[cpu].random = g_rand_new_with_seed(cpu);
	}
}

void lost_time_add_properties(ObjectClass *oc)
{
	object_class_property_add(oc, "period", "uint32", NULL, set_time, NULL, &period_us);
	object_class_property_add(oc, "lag", "uint32", NULL, set_time, NULL, &lag_us);
	object_class_property_add(oc, "wander", "uint32", NULL, set_time, NULL, &wander_us);
	object_class_property_add_str(oc, "clock", NULL, set_clock);
	object_class_property_add_bool(oc, "gaps", NULL, set_gaps);
	object_class_property_add_bool(oc, "hurry", NULL, set_hurry);
	object_class_property_add_str(oc, "ahead", NULL, set_ahead);
}
