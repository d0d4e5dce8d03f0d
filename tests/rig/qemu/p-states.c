// SPDX-License-Identifier: GPL-2.0-only
/*
 * The clock of a Xeon D-1541, and the registers that Xen's cpufreq drivers use.
 * With these the machine has that CPU's real figures: under icount it runs 2,700
 * instructions in a microsecond at most, and its TSC ticks at 2,100 MHz. Without
 * them both are 1,000, so that a tick is an instruction.
 *
 * APERF and MPERF count only under icount, and while "slow" is true.
 *
 * The same clock can have Intel's HWP as well, or AMD's registers instead. A CPU
 * that runs at all counts as fully busy, so under HWP it takes the highest level
 * allowed, and in AMD's P0 it always boosts.
 *
 * More properties of the thermal-msr object:
 *
 *   p-states    "no", "yes", "hwp" or "amd"; only on the command line
 *   ask         "CPU:MHZ": firmware selects that P-state, which lasts until Xen selects one
 *   turbo       true at first; with false, firmware has switched it off
 *   cap         "CPU:MHZ": something outside holds the clock down to that
 *   ratio       "CPU:MHZ": the CPU itself does that, as at a power limit, and PERF_STATUS shows it
 *   guaranteed  "CPU:MHZ": that level of HWP. It is only reported, and changes no speed.
 *   base        the base MHz that a CPU with HWP gives in CPUID; at first the TSC's rate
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

#define MSR_PM_ENABLE		0x770
#define MSR_HWP_CAPABILITIES	0x771
#define MSR_HWP_REQUEST		0x774
/* A level is BUS_MHZ. As on real CPUs, the lowest is below any speed that the CPU runs at. */
#define HWP_LOWEST		1
#define HWP_EFFICIENT		11
#define HWP_SAVE_POWER		0xff
#define HWP_FIRST_REQUEST	0x8000ff01

#define MSR_HWCR		0xc0010015
#define MSR_P_STATE_LIMIT	0xc0010061
#define MSR_P_STATE_CONTROL	0xc0010062
#define MSR_P_STATE_0		0xc0010064
#define BOOST_DISABLE		BIT_ULL(25)

/* model.sh lists the same in ACPI. */
static const int amd_mhz[] = { NOMINAL_MHZ, 1700, 1200 };
#define AMD_SLOWEST	(ARRAY_SIZE(amd_mhz) - 1)

static struct clock {
	uint64_t control;	/* as in PERF_CTL, on AMD too */
	uint64_t hwp_enable, hwp_request, hwcr;
	uint64_t aperf, mperf;	/* in thousandths of a cycle */
	int cap_mhz, ratio_mhz, guaranteed_mhz;
} clocks[MAX_CPUS];

static bool present, hwp, amd, turbo = true;
static uint16_t base_mhz = NOMINAL_MHZ;

int p_states_top_mhz(void)
{
	return present ? TURBO_MHZ : PLAIN_MHZ;
}

uint64_t p_states_tsc(uint64_t ns)
{
	return present ? muldiv64(ns, NOMINAL_MHZ, PLAIN_MHZ) : ns;
}

static bool has_turbo(const CPUState *cs)
{
	if (hwp && (X86_CPU(cs)->env.msr_ia32_misc_enable & TURBO_DISABLE))
		return false;
	return turbo && !(clocks[cs->cpu_index].hwcr & BOOST_DISABLE);
}

static int hwp_level(uint64_t request)
{
	int min = extract64(request, 0, 8), max = extract64(request, 8, 8);
	int desired = extract64(request, 16, 8), preference = extract64(request, 24, 8);
	int level = desired ?: preference == HWP_SAVE_POWER ? HWP_EFFICIENT : max;

	return MIN(MAX(level, min), max);
}

static int asked_mhz(const CPUState *cs)
{
	const struct clock *clock = &clocks[cs->cpu_index];
	int mhz = extract64(clock->control, 8, 8) * BUS_MHZ;

	if (clock->hwp_enable)
		mhz = hwp_level(clock->hwp_request) * BUS_MHZ;
	if (amd && mhz >= NOMINAL_MHZ)
		mhz = TURBO_MHZ;
	return MIN(MAX(mhz, LOWEST_MHZ), has_turbo(cs) ? TURBO_MHZ : NOMINAL_MHZ);
}

int p_states_mhz(const CPUState *cs)
{
	if (!present)
		return PLAIN_MHZ;
	return MIN(MIN(asked_mhz(cs), clocks[cs->cpu_index].cap_mhz),
		   clocks[cs->cpu_index].ratio_mhz);
}

static uint64_t perf_status(const CPUState *cs)
{
	const struct clock *clock = &clocks[cs->cpu_index];
	uint64_t asked = clock->hwp_enable ? asked_mhz(cs) / BUS_MHZ << 8 : clock->control;

	return VOLTAGE | MIN(asked, clock->ratio_mhz / BUS_MHZ << 8);
}

/* The CPU took @took_ns for what takes @ran_ns at the top speed. */
void p_states_count(const CPUState *cs, int64_t ran_ns, int64_t took_ns)
{
	clocks[cs->cpu_index].aperf += ran_ns * TURBO_MHZ;
	clocks[cs->cpu_index].mperf += took_ns * NOMINAL_MHZ;
}

static bool intel_read(CPUState *cs, uint32_t msr, uint64_t *value)
{
	const struct clock *clock = &clocks[cs->cpu_index];

	if (msr == MSR_PERF_CTL)
		*value = clock->control;
	else if (msr == MSR_IA32_PERF_STATUS)
		*value = perf_status(cs);
	else if (msr == MSR_IA32_MISC_ENABLE && !turbo)
		*value = X86_CPU(cs)->env.msr_ia32_misc_enable | TURBO_DISABLE;
	else if (hwp && msr == MSR_PM_ENABLE)
		*value = clock->hwp_enable;
	else if (hwp && msr == MSR_HWP_REQUEST)
		*value = clock->hwp_request;
	else if (hwp && msr == MSR_HWP_CAPABILITIES)
		*value = HWP_LOWEST << 24 | HWP_EFFICIENT << 16 |
			 clock->guaranteed_mhz / BUS_MHZ << 8 | TURBO_MHZ / BUS_MHZ;
	else
		return false;
	return true;
}

static bool amd_read(CPUState *cs, uint32_t msr, uint64_t *value)
{
	uint32_t state = msr - MSR_P_STATE_0;

	if (msr == MSR_HWCR)
		*value = clocks[cs->cpu_index].hwcr;
	else if (msr == MSR_P_STATE_LIMIT)
		*value = AMD_SLOWEST << 4;
	else if (state <= AMD_SLOWEST)
		/* Valid; a divisor of 8, which makes the multiplier count in 25 MHz. */
		*value = BIT_ULL(63) | 8 << 8 | amd_mhz[state] / 25;
	else
		return false;
	return true;
}

/* RDMSR may not ask icount for the time, so the counters are those of the last RDTSC. */
bool p_states_read(CPUState *cs, uint32_t msr, uint64_t *value)
{
	if (msr == MSR_MPERF)
		*value = clocks[cs->cpu_index].mperf / 1000;
	else if (msr == MSR_APERF)
		*value = clocks[cs->cpu_index].aperf / 1000;
	else if (!(amd ? amd_read : intel_read)(cs, msr, value))
		return false;
	return present;
}

/* Where a register that sets the speed is kept; NULL for any other. */
static uint64_t *speed_register(CPUState *cs, uint32_t msr)
{
	struct clock *clock = &clocks[cs->cpu_index];

	if (present && msr == (amd ? MSR_P_STATE_CONTROL : MSR_PERF_CTL))
		return &clock->control;
	if (amd && msr == MSR_HWCR)
		return &clock->hwcr;
	if (hwp && msr == MSR_PM_ENABLE)
		return &clock->hwp_enable;
	if (hwp && msr == MSR_HWP_REQUEST)
		return &clock->hwp_request;
	if (hwp && msr == MSR_IA32_MISC_ENABLE)
		return &X86_CPU(cs)->env.msr_ia32_misc_enable;
	return NULL;
}

bool p_states_write(CPUState *cs, uint32_t msr, uint64_t value)
{
	uint64_t *reg = speed_register(cs, msr);

	if (!reg)
		return false;
	if (msr == MSR_P_STATE_CONTROL)
		value = amd_mhz[MIN(value, AMD_SLOWEST)] / BUS_MHZ << 8;
	lost_time_settle_in_wrmsr(cs);
	*reg = value;

	qemu_mutex_lock_iothread();
	lost_time_review();
	qemu_mutex_unlock_iothread();
	return true;
}

void p_states_cpuid(CPUX86State *env, uint32_t *eax, uint32_t *ebx, uint32_t *ecx, uint32_t *edx)
{
	uint32_t leaf = env->regs[R_EAX];

	/* APERF and MPERF. */
	if (present && leaf == 6)
		*ecx |= BIT(0);
	if (amd) {
		/* Without this, threads pass for cores. */
		if (leaf == 0x80000001)
			*ecx |= CPUID_EXT3_TOPOEXT;
		/* P-states, boost. */
		if (leaf == 0x80000007)
			*edx |= BIT(7) | BIT(9);
		return;
	}
	if (present && leaf == 1)
		*ecx |= CPUID_EXT_EST;
	/* Turbo, which a CPU with HWP hides while it is switched off. */
	if (present && leaf == 6 && (!hwp || has_turbo(env_cpu(env))))
		*eax |= BIT(1);
	/* HWP, its activity window and its preference. */
	if (hwp && leaf == 6)
		*eax |= BIT(7) | BIT(9) | BIT(10);
	if (hwp && leaf == 0x16) {
		*eax = base_mhz;
		*ebx = TURBO_MHZ;
		*ecx = BUS_MHZ;
	}
}

/* Firmware hands the CPUs over at their nominal speed. */
void p_states_reset(void)
{
	for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
		clocks[cpu].control = NOMINAL_MHZ / BUS_MHZ << 8;
		clocks[cpu].cap_mhz = TURBO_MHZ;
		clocks[cpu].ratio_mhz = TURBO_MHZ;
		clocks[cpu].guaranteed_mhz = NOMINAL_MHZ;
		clocks[cpu].hwp_enable = 0;
		clocks[cpu].hwp_request = HWP_FIRST_REQUEST;
		clocks[cpu].hwcr = 0;
	}
}

static void set_kind(Object *obj, const char *kind, Error **errp)
{
	hwp = !strcmp(kind, "hwp");
	amd = !strcmp(kind, "amd");
	present = hwp || amd || !strcmp(kind, "yes");
	if (!present && strcmp(kind, "no"))
		error_setg(errp, "p-states takes no, yes, hwp or amd");
}

static void set_turbo(Object *obj, bool value, Error **errp)
{
	turbo = value;
	lost_time_review();
}

/* Take "CPU:MHZ" for the member of struct clock at @offset. */
static void set_mhz(const char *p, size_t offset, Error **errp)
{
	uint64_t first, last, mhz;

	if (!thermal_msr_parse_setting(p, &first, &last, &mhz) || mhz < 1 || mhz > TURBO_MHZ) {
		error_setg(errp, "it takes CPU:MHZ, from 1 to %d", TURBO_MHZ);
		return;
	}
	for (; first <= last; first++)
		qatomic_set((int *)((char *)&clocks[first] + offset), mhz);
	lost_time_review();
}

static void set_cap(Object *obj, const char *p, Error **errp)
{
	set_mhz(p, offsetof(struct clock, cap_mhz), errp);
}

static void set_ratio(Object *obj, const char *p, Error **errp)
{
	set_mhz(p, offsetof(struct clock, ratio_mhz), errp);
}

static void set_guaranteed(Object *obj, const char *p, Error **errp)
{
	set_mhz(p, offsetof(struct clock, guaranteed_mhz), errp);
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
	object_class_property_add_str(oc, "p-states", NULL, set_kind);
	object_class_property_add_bool(oc, "turbo", NULL, set_turbo);
	object_class_property_add_str(oc, "ask", NULL, set_ask);
	object_class_property_add_str(oc, "cap", NULL, set_cap);
	object_class_property_add_str(oc, "ratio", NULL, set_ratio);
	object_class_property_add_str(oc, "guaranteed", NULL, set_guaranteed);
	object_class_property_add_uint16_ptr(oc, "base", &base_mhz, OBJ_PROP_FLAG_WRITE);
}
