// SPDX-License-Identifier: GPL-2.0-only
/* Xen's side of XENPF_msr_op on a pretend machine: seeded properties, and libFuzzer's entry. */
#include "../../xen/arch/x86/msr-op.c"
#include "../rig/helpers/random-op.h"
#include "tap.h"

static unsigned int max_leaf, accesses, maps_held;
static bool hotplugging, broken_cpu;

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
	*a = ~0;
	*b = ~0;
	*c = ~0;
	*d = ~0;
}

static int rdmsr_safe(unsigned int msr, uint64_t *value)
{
	must(msr == 0x19a || msr == 0x19c || msr == 0x1a2 || msr == 0x1b0 || msr == 0x1b1);
	accesses++;
	*value = msr + this_cpu;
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
	struct xenpf_msr_op copy = *op;
	unsigned int served = 0;
	int rc;

	accesses = 0;
	rc = platform_msr_op(&copy, &guest);
	must(!maps_held && (!current->domain || rc == -EPERM));
	if (rc) {
		must(!accesses && !memcmp(&guest.u, op, sizeof(*op)));
		return rc;
	}

	must(!op->pad && op->flags <= 1 && op->nr_entries <= 7 && guest.u.cpu == this_cpu);
	for (unsigned int i = 0; i < op->nr_entries; i++) {
		const struct xenpf_msr_entry *e = &guest.u.u.entry[i];
		bool was_read = !e->result && e->access == XENPF_MSR_READ;

		must(!op->u.entry[i].pad && !op->u.entry[i].result);
		must(e->value == (was_read ? e->msr + this_cpu : op->u.entry[i].value));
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
static int read_epb(unsigned int flags)
{
	struct xenpf_msr_op op = { XENPF_MSR_CMD_ACCESS, flags, .nr_entries = 1 };

	op.u.entry[0] = (struct xenpf_msr_entry){ 0x1b0, XENPF_MSR_READ };
	return check_call(&op) ?: op.u.entry[0].result;
}

int main(void)
{
	unsigned int served = 0;
	struct xenpf_msr_op op;

	srandom(seed());
	max_leaf = 5;
	msr_op_init();
	ok(read_epb(0) == -EOPNOTSUPP, "a register that CPUID does not show is not touched");
	max_leaf = 13;
	msr_op_init();
	ok(read_epb(0) == 0, "one that it shows is");
	hotplugging = true;
	ok(read_epb(0) == -EBUSY, "a named CPU is busy during hotplug");
	ok(read_epb(XENPF_MSR_THIS_CPU) == 0, "this CPU never is");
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
