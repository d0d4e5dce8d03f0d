// SPDX-License-Identifier: GPL-2.0-only
/*
 * The model's hold on the machine's clock. A CPU loses time by sleeping; or, where
 * icount makes time a count of instructions, by putting the clock forward.
 *
 * More properties of the thermal-msr object:
 *
 *   hurry   under icount, whether PAUSE takes so long that delay loops end soon
 *   ahead   "CPU:TICKS": put that CPU's TSC forward
 */
#include "qemu/osdep.h"
#include "qemu/cutils.h"
#include "qemu/seqlock.h"
#include "qemu/timer.h"
#include "qapi/error.h"
#include "softmmu/timers-state.h"
#include "sysemu/cpu-timers.h"
#include "cpu.h"
#include "thermal-msr.h"

#define SLICE_NS	(1000 * SCALE_US)
#define MAX_RUN_NS	(20 * SLICE_NS)
#define MIN_SLEEP_NS	(100 * SCALE_US)
#define PAUSE_NS	(2 * SCALE_US)

static struct account {
	int64_t paid_ns, owed_ns;
} accounts[MAX_CPUS];

static QEMUTimer *timer;
static bool hurry = true;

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

void lost_time_pause(void)
{
	if (hurry && icount_enabled())
		skip(PAUSE_NS);
}

void lost_time_enter(CPUState *cs)
{
	if (thermal_msr_duty(cs) != FULL_DUTY)
		accounts[cs->cpu_index].paid_ns = now_ns();
}

/*
 * Lose time in proportion to the time run. Real modulation is too fine for software
 * to see between its gaps, so each RDTSC settles up. The thread's own CPU time would
 * be no measure: on a virtual host it can stand still, to make up for stolen time.
 */
void lost_time_settle(CPUState *cs)
{
	struct account *account = &accounts[cs->cpu_index];
	int on = thermal_msr_duty(cs);
	int64_t start;

	if (on == FULL_DUTY)
		return;
	start = now_ns();
	account->owed_ns += MIN(start - account->paid_ns, MAX_RUN_NS) * (FULL_DUTY - on) / on;
	if (icount_enabled())
		skip(account->owed_ns);
	else if (account->owed_ns > MIN_SLEEP_NS)
		g_usleep(account->owed_ns / SCALE_US);
	account->paid_ns = now_ns();
	account->owed_ns = MAX(account->owed_ns - (account->paid_ns - start), -MIN_SLEEP_NS);
}

/* A CPU also settles up when it leaves its loop, so make it leave. */
static void tick(void *unused)
{
	bool any = false;
	CPUState *cs;

	CPU_FOREACH(cs) {
		if (thermal_msr_duty(cs) == FULL_DUTY)
			continue;
		any = true;
		if (!cs->halted)
			cpu_exit(cs);
	}
	if (any)
		timer_mod(timer, now_ns() + SLICE_NS);
}

/* A duty may have changed. */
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

static void set_ahead(Object *obj, const char *p, Error **errp)
{
	uint64_t cpu, ticks;

	if (qemu_strtou64(p, &p, 10, &cpu) || !qemu_get_cpu(cpu) ||
	    *p++ != ':' || qemu_strtou64(p, NULL, 0, &ticks))
		error_setg(errp, "ahead takes CPU:TICKS");
	else
		qatomic_add(&X86_CPU(qemu_get_cpu(cpu))->env.tsc_offset, ticks);
}

void lost_time_add_properties(ObjectClass *oc)
{
	object_class_property_add_bool(oc, "hurry", NULL, set_hurry);
	object_class_property_add_str(oc, "ahead", NULL, set_ahead);
}
