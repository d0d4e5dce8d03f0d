// SPDX-License-Identifier: GPL-2.0-only
/*
 * The files in the debugfs directory xen-msrshim. They are not a stable ABI.
 *
 *   summary      everything that the driver knows, for a person to read
 *   faults       the audit's list of refused accesses; a write empties it
 *   storms       the storms of the last second, for xen-msrshim-check
 *   misc_enable  IA32_MISC_ENABLE, for xen-msrshim-check; only in dom0 on Intel
 */
#include <linux/debugfs.h>
#include <linux/slab.h>
#include <asm/x86_init.h>

#include "internal.h"

#define SUMMARY_FAULTS	10	/* how many lines of the audit the summary shows */
#define REGISTER_WIDTH	6

/* Only root can read the summary, so its queries always ask for fresh values. */
#define FRESH		true

static struct dentry *dir;

/* A cell of the table of pCPUs whose value is not known. */
static void show_unknown(struct seq_file *m, int width)
{
	seq_printf(m, " %-*s", width, "-");
}

static void show_number(struct seq_file *m, int width, bool known, u64 value)
{
	if (known)
		seq_printf(m, " %-*llu", width, value);
	else
		show_unknown(m, width);
}

static void show_register(struct seq_file *m, const struct msrshim_pcpu *pcpu, u32 msr)
{
	u64 value;
	int err;

	err = msrshim_host_read(pcpu->nr, msr, &value);
	if (err)
		show_unknown(m, REGISTER_WIDTH);
	else
		seq_printf(m, " %#-*llx", REGISTER_WIDTH, value);
}

/*
 * One row of the table, whose widths match the heading in show_host(). The fields are read
 * without a lock, so a row may mix values from before and after a sweep that runs meanwhile.
 */
static int show_pcpu(struct seq_file *m, struct msrshim_pcpu *pcpu)
{
	unsigned int speedup = READ_ONCE(pcpu->speedup);
	bool has_topology = READ_ONCE(pcpu->topology.threads);
	int state, epb;

	state = msrshim_query_state(pcpu, FRESH);
	if (state < 0)
		return state;
	epb = READ_ONCE(pcpu->epb);

	seq_printf(m, "%-4u %-11s", pcpu->nr, msrshim_state_names[state]);
	show_register(m, pcpu, MSR_IA32_THERM_CONTROL);
	show_register(m, pcpu, MSR_IA32_ENERGY_PERF_BIAS);
	show_number(m, 7, has_topology, READ_ONCE(pcpu->topology.package));
	show_number(m, 4, has_topology, READ_ONCE(pcpu->topology.core));
	seq_printf(m, " %-9llu", (u64)READ_ONCE(pcpu->throttled_count));
	show_number(m, 7, speedup != SPEEDUP_UNKNOWN, speedup);
	show_number(m, 1, epb != MSRSHIM_NO_EPB, epb);
	seq_putc(m, '\n');
	return 0;
}

static const char *hwmon_status(void)
{
	if (IS_REACHABLE(CONFIG_HWMON))
		return READ_ONCE(msrshim_hwmon_status);
	return "none: this kernel has no hwmon";
}

/* The part of the summary that only dom0 has. */
static int show_host(struct seq_file *m)
{
	struct msrshim_pcpu *pcpu;
	unsigned int parked;
	int status, err;

	status = msrshim_query_status(FRESH);
	if (status < 0)
		return status;
	seq_printf(m, "status:       %s (%s)\n", msrshim_status_names[status],
		   msrshim_describe_route());
	seq_printf(m, "repairs:      %lu\n", READ_ONCE(msrshim_repairs));
	seq_printf(m, "temperatures: %s\n", hwmon_status());

	parked = msrshim_count_parked();
	if (parked)
		seq_printf(m, "parked:       %u siblings; a throttled one may slow its core\n",
			   parked);

	seq_puts(m, "\npCPU state       0x19a  EPB    package core throttled speedup EPB-asked\n");
	for_each_pcpu(pcpu) {
		err = show_pcpu(m, pcpu);
		if (err)
			return err;
	}
	return 0;
}

static const char *domain_kind(void)
{
	if (xen_initial_domain())
		return xen_pv_domain() ? "PV dom0" : "PVH dom0";
	if (xen_pv_domain())
		return "PV guest";
	/* Only an HVM guest has a legacy RTC. Not every kernel exports xen_pvh to modules. */
	if (x86_platform.legacy.rtc)
		return "HVM guest";
	return "PVH guest";
}

static int show_rules(struct seq_file *m)
{
	char *line;
	int len;

	line = kmalloc(PAGE_SIZE, GFP_KERNEL);
	if (!line)
		return -ENOMEM;

	len = msrshim_rules_show_in_force(line);
	if (len < 0) {
		kfree(line);
		return len;
	}

	if (!strcmp(line, "\n"))
		seq_puts(m, "rules:        none\n");
	else
		seq_printf(m, "rules:        %s", line);
	kfree(line);
	return 0;
}

static int summary_show(struct seq_file *m, void *unused)
{
	int err;

	seq_printf(m, "domain:       %s\n", domain_kind());
	seq_printf(m, "hook:         %s\n", msrshim_hook_names[msrshim_hook]);
	if (READ_ONCE(msrshim_answers_requests))
		seq_puts(m, "/dev/cpu:     known answers are given in the caller\n");
	else
		seq_puts(m, "/dev/cpu:     each read goes to its vCPU\n");
	seq_printf(m, "hypercall:    %u\n", xen_initial_domain() ? msrshim_op_version() : 0);

	err = show_rules(m);
	if (err)
		return err;
	seq_printf(m, "reads:        %lu stubbed, %lu forwarded, %lu failed, %lu spared\n",
		   msrshim_count_answers(MSRSHIM_STUBBED), msrshim_count_answers(MSRSHIM_FORWARDED),
		   msrshim_count_answers(MSRSHIM_FAILED), msrshim_count_answers(MSRSHIM_SPARED));

	if (xen_initial_domain()) {
		err = show_host(m);
		if (err)
			return err;
	}

	seq_puts(m, "\nRefused by Xen (a few are normal):\n");
	return msrshim_audit_show(m, SUMMARY_FAULTS);
}
DEFINE_SHOW_ATTRIBUTE(summary);

/* This MSR shows whether firmware has disabled turbo. Xen lets dom0 read it. */
static int misc_enable_show(struct seq_file *m, void *unused)
{
	u64 value;
	int err;

	err = rdmsrq_safe(MSR_IA32_MISC_ENABLE, &value);
	if (err)
		return -EIO;
	seq_printf(m, "0x%llx\n", value);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(misc_enable);

/* msrshim_storms_show() is in storms.c. */
DEFINE_SHOW_ATTRIBUTE(msrshim_storms);

static int faults_show(struct seq_file *m, void *unused)
{
	return msrshim_audit_show(m, UINT_MAX);
}

static int faults_open(struct inode *inode, struct file *file)
{
	return single_open(file, faults_show, NULL);
}

static ssize_t faults_write(struct file *file, const char __user *buf, size_t len, loff_t *pos)
{
	msrshim_audit_reset();
	return len;
}

static const struct file_operations faults_fops = {
	.owner = THIS_MODULE,
	.open = faults_open,
	.read = seq_read,
	.write = faults_write,
	.llseek = seq_lseek,
	.release = single_release,
};

void __init msrshim_debugfs_init(void)
{
	dir = debugfs_create_dir("xen-msrshim", NULL);
	debugfs_create_file("summary", 0400, dir, NULL, &summary_fops);
	debugfs_create_file("storms", 0400, dir, NULL, &msrshim_storms_fops);
	/* Lockdown forbids opening a writable file, which is why summary repeats the top lines. */
	debugfs_create_file("faults", 0600, dir, NULL, &faults_fops);
	if (xen_initial_domain() && boot_cpu_data.x86_vendor == X86_VENDOR_INTEL)
		debugfs_create_file("misc_enable", 0400, dir, NULL, &misc_enable_fops);
}

void msrshim_debugfs_exit(void)
{
	debugfs_remove_recursive(dir);
}
