// SPDX-License-Identifier: GPL-2.0-only
/*
 * The clock of a Xeon D-1541, and the registers that Xen's cpufreq driver uses.
 * With these the machine has that CPU's real figures: under icount it runs 2,700
 * instructions in a microsecond at most, and its TSC ticks at 2,100 MHz. Without
 * them both are 1,000, so that a tick is an instruction.
 *
 * APERF and MPERF count only under icount, and while "slow" is true.
 *
 * More properties of the thermal-msr object:
 *
 *   p-states  whether the CPUs have them; only on the command line
 *   ask       "CPU:MHZ": firmware selects that P-state, which lasts until Xen selects one
 *   turbo     true at first; with false, firmware has switched it off
 *   cap       "CPU:MHZ": something outside holds the clock down to that; CPU may be "all"
 *   ratio     "CPU:MHZ": the CPU itself does that, as at a power limit, and PERF_STATUS shows it
 */
#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "qemu/main-loop.h"
#include "qapi/error.h"
#include "cpu.h"
#include "thermal-msr.h"

#define PLAIN_MHZ	1000
#define LOWEST_MHZ	800
#define NOMINAL_MHZ	2100
#define TURBO_MHZ	2700
#define BUS_MHZ		100

#define MSR_MPERF	0xe7
#define MSR_APERF	0xe8
#define MSR_PERF_CTL	0x199
#define TURBO_DISABLE	BIT_ULL(38)
#define VOLTAGE		(0x1c00ULL << 32)

static struct {
	uint64_t control;
	uint64_t aperf, mperf;	/* in thousandths of a cycle */
	int cap_mhz, ratio_mhz;
} clocks[MAX_CPUS];

static bool present, turbo = true;

int p_states_top_mhz(void)
{
	return present ? TURBO_MHZ : PLAIN_MHZ;
}

uint64_t p_states_tsc(uint64_t ns)
{
	return present ? muldiv64(ns, NOMINAL_MHZ, PLAIN_MHZ) : ns;
}

static int asked_mhz(const CPUState *cs)
{
	int mhz = extract64(clocks[cs->cpu_index].control, 8, 8) * BUS_MHZ;

	return MIN(MAX(mhz, LOWEST_MHZ), turbo ? TURBO_MHZ : NOMINAL_MHZ);
}

int p_states_mhz(const CPUState *cs)
{
	if (!present)
		return PLAIN_MHZ;
	return MIN(MIN(asked_mhz(cs), clocks[cs->cpu_index].cap_mhz),
		   clocks[cs->cpu_index].ratio_mhz);
}

static uint64_t perf_status(int cpu)
{
	return VOLTAGE | MIN(clocks[cpu].control, clocks[cpu].ratio_mhz / BUS_MHZ << 8);
}

/* The CPU took @took_ns for what takes @ran_ns at the top speed. */
void p_states_count(const CPUState *cs, int64_t ran_ns, int64_t took_ns)
{
	clocks[cs->cpu_index].aperf += ran_ns * TURBO_MHZ;
	clocks[cs->cpu_index].mperf += took_ns * NOMINAL_MHZ;
}

/* RDMSR may not ask icount for the time, so the counters are those of the last RDTSC. */
bool p_states_read(CPUState *cs, uint32_t msr, uint64_t *value)
{
	if (msr == MSR_MPERF)
		*value = clocks[cs->cpu_index].mperf / 1000;
	else if (msr == MSR_APERF)
		*value = clocks[cs->cpu_index].aperf / 1000;
	else if (msr == MSR_PERF_CTL)
		*value = clocks[cs->cpu_index].control;
	else if (msr == MSR_IA32_PERF_STATUS)
		*value = perf_status(cs->cpu_index);
	else if (msr == MSR_IA32_MISC_ENABLE && !turbo)
		*value = X86_CPU(cs)->env.msr_ia32_misc_enable | TURBO_DISABLE;
	else
		return false;
	return present;
}

bool p_states_write(CPUState *cs, uint32_t msr, uint64_t value)
{
	if (!present || msr != MSR_PERF_CTL)
		return false;
	lost_time_settle_in_wrmsr(cs);
	clocks[cs->cpu_index].control = value;

	qemu_mutex_lock_iothread();
	lost_time_review();
	qemu_mutex_unlock_iothread();
	return true;
}

void p_states_cpuid(uint32_t leaf, uint32_t *eax, uint32_t *ecx)
{
	if (present && leaf == 1)
		*ecx |= CPUID_EXT_EST;
	/* Turbo; APERF and MPERF. */
	if (present && leaf == 6) {
		*eax |= BIT(1);
		*ecx |= BIT(0);
	}
}

/* Firmware hands the CPUs over at their nominal speed. */
void p_states_reset(void)
{
	for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
		clocks[cpu].control = NOMINAL_MHZ / BUS_MHZ << 8;
		clocks[cpu].cap_mhz = TURBO_MHZ;
		clocks[cpu].ratio_mhz = TURBO_MHZ;
	}
}

static void set_present(Object *obj, bool value, Error **errp)
{
	present = value;
}

static void set_turbo(Object *obj, bool value, Error **errp)
{
	turbo = value;
	lost_time_review();
}

static void hold_down(const char *p, bool by_ratio, Error **errp)
{
	uint64_t first, last, mhz;

	if (!thermal_msr_parse_setting(p, &first, &last, &mhz) || mhz < 1 || mhz > TURBO_MHZ) {
		error_setg(errp, "it takes CPU:MHZ, from 1 to %d", TURBO_MHZ);
		return;
	}
	for (; first <= last; first++)
		qatomic_set((by_ratio ? &clocks[first].ratio_mhz : &clocks[first].cap_mhz), mhz);
	lost_time_review();
}

static void set_cap(Object *obj, const char *p, Error **errp)
{
	hold_down(p, false, errp);
}

static void set_ratio(Object *obj, const char *p, Error **errp)
{
	hold_down(p, true, errp);
}

static void set_ask(Object *obj, const char *p, Error **errp)
{
	uint64_t first, last, mhz;

	if (!thermal_msr_parse_setting(p, &first, &last, &mhz) || mhz > TURBO_MHZ) {
		error_setg(errp, "ask takes CPU:MHZ, up to %d", TURBO_MHZ);
		return;
	}
	while (first <= last)
		qatomic_set(&clocks[first++].control, mhz / BUS_MHZ << 8);
	lost_time_review();
}

void p_states_add_properties(ObjectClass *oc)
{
	object_class_property_add_bool(oc, "p-states", NULL, set_present);
	object_class_property_add_bool(oc, "turbo", NULL, set_turbo);
	object_class_property_add_str(oc, "ask", NULL, set_ask);
	object_class_property_add_str(oc, "cap", NULL, set_cap);
	object_class_property_add_str(oc, "ratio", NULL, set_ratio);
}
