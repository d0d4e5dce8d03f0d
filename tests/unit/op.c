// SPDX-License-Identifier: GPL-2.0-only
/* Xen's side of XENPF_msr_op on a pretend machine: seeded properties, and libFuzzer's entry. */
#include "../../xen/arch/x86/msr-op.c"
#include "../rig/helpers/random-op.h"
#include "tap.h"

static unsigned int max_leaf, accesses, maps_held;
static bool hotplugging, broken_cpu;

/* The CPU has every feature but this one. Leaf 0 is none. */
static struct feature {
	unsigned int leaf, reg, bit;
} lacking;

static bool get_cpu_maps(void)
{
	maps_held += !hotplugging;
	return !hotplugging;
}

static void put_cpu_maps(void)
{
	maps_held--;
}

static void on_selected_cpus(unsigned int cpu, void (*fn)(void *), void *data, int wait)
{
	must(maps_held && cpu < 3 && wait);
	this_cpu = cpu;
	fn(data);
}

static unsigned int cpuid_eax(unsigned int leaf)
{
	return max_leaf;
}

static void cpuid(unsigned int leaf, unsigned int *a, unsigned int *b, unsigned int *c,
		  unsigned int *d)
{
	unsigned int *regs[] = { a, b, c, d };

	must(leaf <= max_leaf);
	for (int i = 0; i < 4; i++)
		*regs[i] = ~0;
	if (leaf == lacking.leaf)
		*regs[lacking.reg] &= ~(1U << lacking.bit);
}

/* Each register has a high bit, as 0x198 has its voltage. */
#define HIGH_BIT 0x10000000000ULL

static int rdmsr_safe(unsigned int msr, uint64_t *value)
{
	must(msr == 0x198 || msr == 0x19a || msr == 0x19c || msr == 0x1a2 || msr == 0x1b0 ||
	     msr == 0x1b1);
	accesses++;
	*value = HIGH_BIT + msr + this_cpu;
	return broken_cpu;
}

static int wrmsr_safe(unsigned int msr, uint64_t value)
{
	must((msr == 0x19a && !value) || (msr == 0x1b0 && value < 16));
	accesses++;
	return broken_cpu;
}

/* What holds for any request at all. */
static int check_call(struct xenpf_msr_op *op)
{
	struct xen_platform_op guest = { .u = *op };
	struct xen_platform_op by_long_path = guest;
	struct xenpf_msr_op copy = *op;
	unsigned int served = 0;
	int rc, long_rc;

	long_rc = slow_path(&copy, &by_long_path);
	copy = *op;
	accesses = 0;
	rc = platform_msr_op(&copy, &guest);
	/* The short path is only a faster way to the same answer. */
	must(current->domain || (rc == long_rc && !memcmp(&guest, &by_long_path, sizeof(guest))));
	must(!maps_held && (!current->domain || rc == -EPERM));
	if (rc) {
		must(!accesses && !memcmp(&guest.u, op, sizeof(*op)));
		return rc;
	}

	must(!op->pad && op->flags <= 1 && op->nr_entries <= 7 && guest.u.cpu == this_cpu);
	for (unsigned int i = 0; i < op->nr_entries; i++) {
		const struct xenpf_msr_entry *e = &guest.u.u.entry[i];
		bool was_read = !e->result && e->access == XENPF_MSR_READ;
		uint64_t shown = (e->msr == 0x198 ? 0 : HIGH_BIT) + e->msr + this_cpu;

		must(!op->u.entry[i].pad && !op->u.entry[i].result);
		must(e->value == (was_read ? shown : op->u.entry[i].value));
		served += !e->result || e->result == -EIO;
	}
	must(served == accesses);
	*op = guest.u;
	return 0;
}

#ifdef FUZZ
int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	struct xenpf_msr_op op = {};

	max_leaf = 13;
	msr_op_init();
	memcpy(&op, data, size < sizeof(op) ? size : sizeof(op));
	check_call(&op);
	return 0;
}
#else
static int access_msr(unsigned int msr, unsigned int access, unsigned int flags)
{
	struct xenpf_msr_op op = { XENPF_MSR_CMD_ACCESS, flags, .nr_entries = 1 };

	op.u.entry[0] = (struct xenpf_msr_entry){ msr, access };
	return check_call(&op) ?: op.u.entry[0].result;
}

static int read_epb(unsigned int flags)
{
	return access_msr(0x1b0, XENPF_MSR_READ, flags);
}

/* Start Xen afresh on another CPU. */
static void boot(unsigned int leaves, struct feature without)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(allowed); i++)
		allowed[i].present = false;
	max_leaf = leaves;
	lacking = without;
	msr_op_init();
}

/* True if INFO gives @wanted, with "w" for writable, and no other register can be touched. */
static bool offers(const char *wanted)
{
	static const unsigned int msrs[] = { 0x19a, 0x19c, 0x1a2, 0x1b0, 0x1b1, 0x198 };
	struct xenpf_msr_op op = { XENPF_MSR_CMD_INFO, XENPF_MSR_THIS_CPU };
	char listed[64] = "", name[8];
	bool good = !check_call(&op);

	for (unsigned int i = 0; i < op.u.info.nr_msrs; i++)
		sprintf(listed + strlen(listed), "%s%x%s", i ? " " : "", op.u.info.msr[i],
			op.u.info.writable >> i & 1 ? "w" : "");

	for (unsigned int i = 0; i < ARRAY_SIZE(msrs); i++) {
		sprintf(name, "%x", msrs[i]);
		for (unsigned int flags = 0; flags <= XENPF_MSR_THIS_CPU; flags++) {
			if (strstr(wanted, name))
				good &= !access_msr(msrs[i], XENPF_MSR_READ, flags);
			else
				good &= access_msr(msrs[i], XENPF_MSR_READ, flags) == -EOPNOTSUPP &&
					access_msr(msrs[i], XENPF_MSR_WRITE, flags) == -EOPNOTSUPP;
		}
	}
	return good && !strcmp(listed, wanted);
}

static void test_features(void)
{
	static const char all[] = "19aw 19c 1a2 1b0w 1b1 198";
	unsigned int decisive = 0;

	boot(5, (struct feature){});
	ok(offers("19aw 19c 198"), "a CPU without CPUID leaf 6 offers only leaf 1's registers");
	boot(6, (struct feature){ 1, EDX, 22 });
	ok(offers("1a2 1b0w 1b1 198"), "a CPU without CPUID.1:EDX[22] offers no 0x19a or 0x19c");
	boot(6, (struct feature){ 1, ECX, 7 });
	ok(offers("19aw 19c 1a2 1b0w 1b1"), "a CPU without CPUID.1:ECX[7] does not offer 0x198");
	boot(6, (struct feature){ 6, EAX, 0 });
	ok(offers("19aw 19c 1b0w 1b1 198"), "a CPU without CPUID.6:EAX[0] does not offer 0x1a2");
	boot(6, (struct feature){ 6, ECX, 3 });
	ok(offers("19aw 19c 1a2 1b1 198"), "a CPU without CPUID.6:ECX[3] does not offer 0x1b0");
	boot(6, (struct feature){ 6, EAX, 6 });
	ok(offers("19aw 19c 1a2 1b0w 198"), "a CPU without CPUID.6:EAX[6] does not offer 0x1b1");

	for (unsigned int n = 0; n < 6 * 4 * 32; n++) {
		boot(6, (struct feature){ 1 + n / 128, n / 32 % 4, n % 32 });
		decisive += !offers(all);
	}
	ok(decisive == 5, "only five bits of CPUID leaves 1 to 6 decide what is offered");

	boot(13, (struct feature){});
	ok(offers(all), "a CPU with every feature offers all six registers");
}

int main(void)
{
	unsigned int served = 0;
	struct xenpf_msr_op op;

	srandom(seed());
	test_features();
	hotplugging = true;
	ok(read_epb(0) == -EBUSY, "a named CPU is busy during hotplug");
	ok(read_epb(XENPF_MSR_THIS_CPU) == 0, "THIS_CPU is served during hotplug");
	broken_cpu = true;
	ok(read_epb(XENPF_MSR_THIS_CPU) == -EIO, "a fault is the entry's result");

	for (int i = 0; i < 200000; i++) {
		current->domain = !(random() % 10);
		hotplugging = !(random() % 10);
		broken_cpu = !(random() % 10);
		random_op(&op);
		served += !check_call(&op);
	}
	ok(served > 50000, "random calls touch only what is allowed, and a refused one nothing");
	return done_testing();
}
#endif
