// SPDX-License-Identifier: GPL-2.0-only
/*
 * The tests' stand-in for a driver that uses MSRs. It knows nothing of the shim.
 * Write "COMMAND A B" to /dev/rig-probe, and read the result from the same descriptor.
 */
#include <linux/acpi.h>
#include <linux/delay.h>
#include <linux/fs.h>
#include <linux/ftrace.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/sort.h>
#include <linux/syscore_ops.h>
#include <asm/msr.h>
#include <asm/nmi.h>
#include <asm/tsc.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/sched.h>
#include <xen/interface/vcpu.h>
#include <xen/xen-ops.h>

/* Kbuild looks for the new names of the MSR helpers. */
#ifndef HAVE_RDMSRQ
#define rdmsrq rdmsrl
#define rdmsrq_safe rdmsrl_safe
#define wrmsrq_safe wrmsrl_safe
#define rdmsrq_on_cpu rdmsrl_on_cpu
#define rdmsrq_safe_on_cpu rdmsrl_safe_on_cpu
#define wrmsrq_safe_on_cpu wrmsrl_safe_on_cpu
#endif

/* A callback's last argument was once of another type. */
#ifndef HAVE_FTRACE_REGS
#define ftrace_regs pt_regs
#endif

#ifdef HAVE_SYSCORE_OPS
#define SYSCORE_ARGUMENT void
#else
#define SYSCORE_ARGUMENT void *unused
#endif

#define BENCH_READS 1000
#define WORK_ROUNDS 5000
#define WORK_TRIES 51

enum { BENCH_SAFE, BENCH_UNSAFE, BENCH_WRITE };

struct nmi_read {
	u32 msr;
	int err;
	u64 value;
	bool wanted;
};

static DEFINE_PER_CPU(struct nmi_read, nmi_read);

static int show(char *out, int err, u64 value)
{
	return err ? sprintf(out, "fault") : sprintf(out, "0x%llx", value);
}

static int rdmsr_instruction(u32 msr, u64 *value)
{
	u32 low, high;
	int err = -EIO;

	asm volatile("1: rdmsr; xor %[err], %[err]\n2:\n" _ASM_EXTABLE(1b, 2b)
		     : [err] "+r" (err), "=a" (low), "=d" (high) : "c" (msr));
	*value = (u64)high << 32 | low;
	return err;
}

static int probe_raw(char *out, u64 msr, u64 unused)
{
	u64 value;
	int err = rdmsr_instruction(msr, &value);

	return show(out, err, value);
}

static noinline int probe_safe(char *out, u64 msr, u64 unused)
{
	u64 value;
	int err = rdmsrq_safe(msr, &value);

	return show(out, err, value);
}

static int probe_unsafe(char *out, u64 msr, u64 unused)
{
	u64 value;

	rdmsrq(msr, value);
	return show(out, 0, value);
}

static int probe_irqoff(char *out, u64 msr, u64 unused)
{
	int len;

	local_irq_disable();
	len = probe_safe(out, msr, 0);
	local_irq_enable();
	return len;
}

static int probe_nmi_handler(unsigned int type, struct pt_regs *regs)
{
	struct nmi_read *read = this_cpu_ptr(&nmi_read);

	if (!READ_ONCE(read->wanted))
		return NMI_DONE;
	read->err = rdmsrq_safe(read->msr, &read->value);
	WRITE_ONCE(read->wanted, false);
	return NMI_HANDLED;
}

static int read_in_nmi(u32 msr, u64 *value)
{
	struct nmi_read *read = get_cpu_ptr(&nmi_read);
	int err;

	read->msr = msr;
	WRITE_ONCE(read->wanted, true);
	WARN_ON(HYPERVISOR_vcpu_op(VCPUOP_send_nmi, xen_vcpu_nr(smp_processor_id()), NULL));
	while (READ_ONCE(read->wanted))
		cpu_relax();
	barrier();
	*value = read->value;
	err = read->err;
	put_cpu_ptr(&nmi_read);
	return err;
}

static int probe_nmi(char *out, u64 msr, u64 unused)
{
	u64 value;
	int err = read_in_nmi(msr, &value);

	return show(out, err, value);
}

static int probe_write(char *out, u64 msr, u64 value)
{
	return show(out, wrmsrq_safe(msr, value), value);
}

static int probe_read_on(char *out, u64 msr, u64 cpu)
{
	u64 value;
	int err = rdmsrq_safe_on_cpu(cpu, msr, &value);

	return show(out, err, value);
}

/* Read through each function that can ask @cpu. Each result is the error and then the value. */
static int probe_read_on_each(char *out, u64 msr, u64 cpu)
{
	u32 low __maybe_unused = 1, high __maybe_unused = 1;
	u64 value = 1;
	int err, len;

	err = rdmsrq_safe_on_cpu(cpu, msr, &value);
	len = sprintf(out, "%d:0x%llx", err, value);
#ifdef HAVE_HALVES
	err = rdmsr_safe_on_cpu(cpu, msr, &low, &high);
	len += sprintf(out + len, " %d:0x%llx", err, (u64)high << 32 | low);
#endif
	return len;
}

/* The same, through the functions that check for no fault. */
static int probe_unsafe_on_each(char *out, u64 msr, u64 cpu)
{
	u32 low __maybe_unused = 1, high __maybe_unused = 1;
	u64 value = 1;
	int err, len;

	err = rdmsrq_on_cpu(cpu, msr, &value);
	len = sprintf(out, "%d:0x%llx", err, value);
#ifdef HAVE_HALVES
	err = rdmsr_on_cpu(cpu, msr, &low, &high);
	len += sprintf(out + len, " %d:0x%llx", err, (u64)high << 32 | low);
#endif
	return len;
}

static int probe_write_on(char *out, u64 msr, u64 cpu)
{
	return show(out, wrmsrq_safe_on_cpu(cpu, msr, 0), 0);
}

static int pin(int pcpu)
{
	struct sched_pin_override arg = { .pcpu = pcpu };

	return HYPERVISOR_sched_op(SCHEDOP_pin_override, &arg);
}

/* Pin this vCPU and leave it so, or with -1 let it go. */
static int probe_pin(char *out, u64 pcpu, u64 unused)
{
	return sprintf(out, "%d", pin(pcpu));
}

static int probe_read_at(char *out, u64 msr, u64 pcpu)
{
	int ret;

	preempt_disable();
	ret = pin(pcpu);
	if (!ret) {
		ret = probe_safe(out, msr, 0);
		pin(-1);
	}
	preempt_enable();
	return ret;
}

/* Each round waits for the last, so other load on the real core hardly slows it. */
static void work(unsigned long rounds)
{
	unsigned long chain = 3;

	while (rounds--)
		asm volatile(".rept 8; imul %0, %0; .endr" : "+r" (chain) : : "cc");
}

static int compare_u32(const void *a, const void *b)
{
	return (*(const u32 *)a > *(const u32 *)b) - (*(const u32 *)a < *(const u32 *)b);
}

/*
 * Rounds of a loop per millisecond on a pCPU, or with -1 here. The median and not
 * the best, since a TSC that Xen emulates can stand still after a move to another pCPU.
 */
static int probe_work(char *out, u64 pcpu, u64 unused)
{
	bool here = (int)pcpu < 0;
	u32 rates[WORK_TRIES];
	int try, err;

	preempt_disable();
	err = here ? 0 : pin(pcpu);
	for (try = 0; try < WORK_TRIES && !err; try++) {
		u64 start = rdtsc_ordered(), rounds = 0, took;

		do {
			work(WORK_ROUNDS);
			rounds += WORK_ROUNDS;
			took = rdtsc_ordered() - start;
		} while (took < 2 * tsc_khz);
		rates[try] = rounds * tsc_khz / took;
	}
	if (!err && !here)
		pin(-1);
	preempt_enable();
	if (err)
		return err;
	sort(rates, WORK_TRIES, sizeof(*rates), compare_u32, NULL);
	return sprintf(out, "%u", rates[WORK_TRIES / 2]);
}

/* How many RDMSRs of the architectural ranges fault, and a digest of which. */
static int probe_sweep(char *out, u64 unused1, u64 unused2)
{
	static const u32 ranges[] = { 0, 0x40000000, 0xc0000000, 0xc0010000 };
	unsigned int range, i, faults = 0;
	u64 digest = 0, value;

	for (range = 0; range < ARRAY_SIZE(ranges); range++) {
		for (i = 0; i < 0x2000; i++) {
			if (rdmsr_instruction(ranges[range] + i, &value)) {
				digest = digest * 0x100000001b3 + ranges[range] + i;
				faults++;
			}
			cond_resched();
		}
	}
	return sprintf(out, "%u of 32768 fault, digest %llx", faults, digest);
}

static int wrmsr_instruction(u32 msr, u64 value)
{
	int err = -EIO;

	asm volatile("1: wrmsr; xor %[err], %[err]\n2:\n" _ASM_EXTABLE(1b, 2b)
		     : [err] "+r" (err) : "c" (msr), "a" ((u32)value), "d" ((u32)(value >> 32))
		     : "memory");
	return err;
}

/* Write to each MSR what it reads as, or 0. In Xen's own range a write would be a request. */
static int probe_write_sweep(char *out, u64 unused1, u64 unused2)
{
	static const u32 ranges[] = { 0, 0xc0000000, 0xc0010000 };
	unsigned int range, i, faults = 0;
	u64 digest = 0, value;

	for (range = 0; range < ARRAY_SIZE(ranges); range++) {
		for (i = 0; i < 0x2000; i++) {
			u32 msr = ranges[range] + i;

			local_irq_disable();
			if (rdmsr_instruction(msr, &value))
				value = 0;
			if (wrmsr_instruction(msr, value)) {
				digest = digest * 0x100000001b3 + msr;
				faults++;
			}
			local_irq_enable();
			cond_resched();
		}
	}
	return sprintf(out, "%u of 24576 fault, digest %llx", faults, digest);
}

/* Read so many MSRs in a row, once each. */
static int probe_range(char *out, u64 msr, u64 count)
{
	unsigned int faults = 0;
	u64 value;

	while (count--)
		faults += !!rdmsrq_safe(msr++, &value);
	return sprintf(out, "%u", faults);
}

static int probe_storm(char *out, u64 msr, u64 count)
{
	unsigned int faults = 0;
	u64 value;

	while (count--) {
		faults += !!rdmsrq_safe(msr, &value);
		cond_resched();
	}
	return sprintf(out, "%u", faults);
}

/* A storm that CPU 1 makes for us. */
static int probe_storm_on(char *out, u64 msr, u64 count)
{
	unsigned int faults = 0;
	u64 value;

	while (count--)
		faults += !!rdmsrq_safe_on_cpu(1, msr, &value);
	return sprintf(out, "%u", faults);
}

static int probe_raw_storm(char *out, u64 msr, u64 count)
{
	unsigned int faults = 0;
	u64 value;

	while (count--)
		faults += !!rdmsr_instruction(msr, &value);
	return sprintf(out, "%u", faults);
}

static int probe_write_storm(char *out, u64 msr, u64 count)
{
	unsigned int faults = 0;

	while (count--)
		faults += !!wrmsrq_safe(msr, 0);
	return sprintf(out, "%u", faults);
}

/* With one vCPU, jiffies stand still meanwhile. */
static int probe_irqoff_storm(char *out, u64 msr, u64 count)
{
	unsigned int faults = 0;
	u64 value;

	local_irq_disable();
	while (count--)
		faults += !!rdmsrq_safe(msr, &value);
	local_irq_enable();
	return sprintf(out, "%u", faults);
}

static int probe_nmi_storm(char *out, u64 msr, u64 count)
{
	unsigned int faults = 0;
	u64 value;

	while (count--)
		faults += !!read_in_nmi(msr, &value);
	return sprintf(out, "%u", faults);
}

static u32 straddled_msr;

static int storm_at_suspend(SYSCORE_ARGUMENT)
{
	unsigned int i;
	u64 value;

	for (i = 0; i < 1000; i++)
		rdmsrq_safe(straddled_msr, &value);
	return 0;
}

static void read_at_resume(SYSCORE_ARGUMENT)
{
	u64 value;

	rdmsrq_safe(straddled_msr, &value);
}

/* Once only: storm at the very end of each suspend, and read once before any time has passed. */
static int probe_straddle(char *out, u64 msr, u64 unused)
{
	static struct syscore_ops ops = { .suspend = storm_at_suspend, .resume = read_at_resume };
#ifdef HAVE_SYSCORE_OPS

	register_syscore_ops(&ops);
#else
	static struct syscore syscore = { .ops = &ops };

	register_syscore(&syscore);
#endif
	straddled_msr = msr;
	return sprintf(out, "0");
}

/* Read for a while, now and then from an NMI. Tests give values whose two halves are equal. */
static int probe_race(char *out, u64 msr, u64 ms)
{
	unsigned long end = jiffies + msecs_to_jiffies(ms), reads = 0, faults = 0, torn = 0;
	u64 value;

	while (time_before(jiffies, end)) {
		if (++reads % 64 ? rdmsrq_safe(msr, &value) : read_in_nmi(msr, &value))
			faults++;
		else
			torn += upper_32_bits(value) != lower_32_bits(value);
		cond_resched();
	}
	return sprintf(out, "reads=%lu faults=%lu torn=%lu", reads, faults, torn);
}

/* TSC ticks per read, with the loop around it. Under icount a tick is an instruction. */
static int probe_bench(char *out, u64 msr, u64 kind)
{
	u64 best = U64_MAX, value;
	int try, i;

	for (try = 0; try < 30; try++) {
		u64 start;

		/* While a reschedule is pending, each preempt_enable() takes a longer path. */
		cond_resched();
		local_irq_disable();
		start = rdtsc_ordered();
		if (kind == BENCH_WRITE)
			for (i = 0; i < BENCH_READS; i++)
				wrmsrq_safe(msr, 0);
		else if (kind == BENCH_UNSAFE)
			for (i = 0; i < BENCH_READS; i++)
				rdmsrq(msr, value);
		else
			for (i = 0; i < BENCH_READS; i++)
				rdmsrq_safe(msr, &value);
		best = min(best, rdtsc_ordered() - start);
		local_irq_enable();
	}
	return sprintf(out, "%llu", DIV_ROUND_CLOSEST_ULL(best, BENCH_READS));
}

/* The mean over a whole storm that goes round so many of a poller's MSRs, with its start. */
static int probe_mean(char *out, u64 nr_msrs, u64 rounds)
{
	static const u32 msrs[] = {
		0x606, 0x611, 0x619, 0x639, 0x641, 0x613, 0x61b, 0x60d,
		0x3f8, 0x3f9, 0x3fa, 0x3fc, 0x3fd, 0x3fe, 0x34, 0x1a2,
	};
	const u32 *msr, *end = msrs + min_t(u64, nr_msrs, ARRAY_SIZE(msrs));
	u64 value, left, start = rdtsc_ordered();

	for (left = rounds; left; left--)
		for (msr = msrs; msr < end; msr++)
			rdmsrq_safe(*msr, &value);
	return sprintf(out, "%llu", div64_u64(rdtsc_ordered() - start, rounds * (end - msrs)));
}

/* The mean of 0x611's reads, in so many bursts of @reads that each come 10 ms after the last. */
static int probe_bursts(char *out, u64 reads, u64 bursts)
{
	u64 value, burst, left, ticks = 0;

	for (burst = 0; burst < bursts; burst++) {
		u64 start;

		usleep_range(10000, 10100);
		start = rdtsc_ordered();
		for (left = reads; left; left--)
			rdmsrq_safe(0x611, &value);
		ticks += rdtsc_ordered() - start;
	}
	return sprintf(out, "%llu", div64_u64(ticks, reads * bursts));
}

static bool stuck;

/* With 1, keep this vCPU from scheduling until a call with 0. It still serves interrupts. */
static int probe_stick(char *out, u64 on, u64 unused)
{
	preempt_disable();
	WRITE_ONCE(stuck, on);
	while (READ_ONCE(stuck))
		cpu_relax();
	preempt_enable();
	return sprintf(out, "0");
}

static int probe_stuck(char *out, u64 unused1, u64 unused2)
{
	return sprintf(out, "%d", READ_ONCE(stuck));
}

/* Read until a read works, and then so many times more. Gives how many of those failed. */
static int probe_recover(char *out, u64 msr, u64 count)
{
	u64 value;

	while (rdmsrq_safe(msr, &value))
		cond_resched();
	return probe_storm(out, msr, count);
}

#ifdef CONFIG_ACPI
/* Have firmware ask for so many pCPUs to be offline, and wait until Linux has passed that on. */
static int probe_idle(char *out, u64 count, u64 unused)
{
	acpi_status status = acpi_execute_simple_method(NULL, "\\_SB.PAD.IDLE", count);

	acpi_os_wait_events_complete();
	return sprintf(out, "%u", status);
}
#endif

#ifdef CONFIG_DYNAMIC_FTRACE
static void notrace do_nothing(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			       struct ftrace_regs *fregs)
{
}

/* Claim one of these functions, as a live patch would. A new claim ends the last. */
static int probe_divert(char *out, u64 which, u64 unused)
{
	static const char * const names[] = {
		"xen_read_msr_safe", "fixup_exception", "rdmsr_safe_on_cpu"
	};
	static struct ftrace_ops ops = { .func = do_nothing, .flags = FTRACE_OPS_FL_IPMODIFY };
	const char *name = names[which % ARRAY_SIZE(names)];

	if (ops.flags & FTRACE_OPS_FL_ENABLED)
		unregister_ftrace_function(&ops);
	strscpy(out, name, SIMPLE_TRANSACTION_LIMIT);
	return sprintf(out, "%d", ftrace_set_filter(&ops, out, strlen(out), 1) ?:
				  register_ftrace_function(&ops));
}
#endif

#ifdef CONFIG_FAULT_INJECTION
static unsigned int fail_nth;

/* Last of the notifiers, because tracing's does not survive a failed allocation itself. */
static int on_module(struct notifier_block *nb, unsigned long state, void *module)
{
	if (state == MODULE_STATE_COMING)
		current->fail_nth = fail_nth;
	else
		fail_nth = xchg(&current->fail_nth, 0);
	return NOTIFY_OK;
}

/* In the next module's start-up, fail the Nth allocation. Gives what the last left of its N. */
static int probe_fail(char *out, u64 nth, u64 unused)
{
	static struct notifier_block nb = { .notifier_call = on_module, .priority = INT_MIN };
	int len = sprintf(out, "%u", fail_nth);

	fail_nth = nth;
	if (nth)
		register_module_notifier(&nb);
	else
		unregister_module_notifier(&nb);
	return len;
}
#endif

static u64 loaded_at;

/* Milliseconds from power-on until init loaded this module. */
static int probe_loaded(char *out, u64 unused1, u64 unused2)
{
	return sprintf(out, "%llu", loaded_at / tsc_khz);
}

static const struct {
	const char *name;
	int (*run)(char *out, u64 a, u64 b);
} commands[] = {
	{ "raw", probe_raw },		{ "safe", probe_safe },
	{ "unsafe", probe_unsafe },	{ "irqoff", probe_irqoff },
	{ "nmi", probe_nmi },		{ "write", probe_write },
	{ "read_on", probe_read_on },	{ "write_on", probe_write_on },
	{ "pin", probe_pin },		{ "read_at", probe_read_at },
	{ "work", probe_work },		{ "sweep", probe_sweep },
	{ "range", probe_range },	{ "storm", probe_storm },
	{ "race", probe_race },		{ "bench", probe_bench },
	{ "write_sweep", probe_write_sweep },	{ "loaded", probe_loaded },
	{ "storm_on", probe_storm_on },	{ "raw_storm", probe_raw_storm },
	{ "write_storm", probe_write_storm },	{ "irqoff_storm", probe_irqoff_storm },
	{ "nmi_storm", probe_nmi_storm },	{ "mean", probe_mean },
	{ "straddle", probe_straddle },	{ "bursts", probe_bursts },
	{ "read_on_each", probe_read_on_each },	{ "unsafe_on_each", probe_unsafe_on_each },
	{ "stick", probe_stick },	{ "stuck", probe_stuck },
	{ "recover", probe_recover },
#ifdef CONFIG_ACPI
	{ "idle", probe_idle },
#endif
#ifdef CONFIG_DYNAMIC_FTRACE
	{ "divert", probe_divert },
#endif
#ifdef CONFIG_FAULT_INJECTION
	{ "fail", probe_fail },
#endif
};

static ssize_t probe_file_write(struct file *file, const char __user *buf, size_t size, loff_t *pos)
{
	char *data = simple_transaction_get(file, buf, size);
	long long a = 0, b = 0;
	char name[16];
	int i, len;

	if (IS_ERR(data))
		return PTR_ERR(data);
	if (sscanf(data, "%15s %lli %lli", name, &a, &b) < 1)
		return -EINVAL;

	for (i = 0; i < ARRAY_SIZE(commands); i++) {
		if (strcmp(name, commands[i].name))
			continue;
		len = commands[i].run(data, a, b);
		if (len < 0)
			return len;
		data[len] = '\n';
		simple_transaction_set(file, len + 1);
		return size;
	}
	return -EINVAL;
}

static int probe_file_open(struct inode *inode, struct file *file)
{
	file->private_data = NULL;
	return 0;
}

static const struct file_operations probe_fops = {
	.owner = THIS_MODULE,
	.open = probe_file_open,
	.write = probe_file_write,
	.read = simple_transaction_read,
	.release = simple_transaction_release,
};

static struct miscdevice probe_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "rig-probe",
	.fops = &probe_fops,
};

static int __init probe_init(void)
{
	loaded_at = rdtsc_ordered();
	return register_nmi_handler(NMI_LOCAL, probe_nmi_handler, 0, "rig-probe") ?:
	       misc_register(&probe_device);
}
module_init(probe_init);

MODULE_DESCRIPTION("The xen-msrshim test rig's MSR user");
MODULE_LICENSE("GPL");
