// SPDX-License-Identifier: GPL-2.0-only
/* No ABI: summary and faults for a person, storms and misc_enable for the check. */
#include <linux/debugfs.h>
#include <linux/slab.h>
#include <asm/x86_init.h>

#include "internal.h"

#define SUMMARY_FAULTS 10

static struct dentry *dir;

static void show_cell(struct seq_file *m, int width, bool hex, bool known, u64 value)
{
	if (known)
		seq_printf(m, hex ? " %#-*llx" : " %-*llu", width, value);
	else
		seq_printf(m, " %-*s", width, "-");
}

static void show_register(struct seq_file *m, const struct msrshim_pcpu *pcpu, u32 msr)
{
	u64 value = 0;
	int err = msrshim_host_read(pcpu->nr, msr, &value);

	show_cell(m, 6, true, !err, value);
}

static int show_pcpu(struct seq_file *m, struct msrshim_pcpu *pcpu)
{
	unsigned int speedup = READ_ONCE(pcpu->speedup);
	bool located = READ_ONCE(pcpu->topology.threads);
	int state = msrshim_query_state(pcpu, true);
	int epb = READ_ONCE(pcpu->epb);

	if (state < 0)
		return state;
	seq_printf(m, "%-4u %-11s", pcpu->nr, msrshim_state_names[state]);
	show_register(m, pcpu, MSR_IA32_THERM_CONTROL);
	show_register(m, pcpu, MSR_IA32_ENERGY_PERF_BIAS);
	show_cell(m, 7, false, located, READ_ONCE(pcpu->topology.package));
	show_cell(m, 4, false, located, READ_ONCE(pcpu->topology.core));
	show_cell(m, 9, false, true, READ_ONCE(pcpu->throttled_count));
	show_cell(m, 7, false, speedup, speedup);
	show_cell(m, 1, false, epb != MSRSHIM_NO_EPB, epb);
	seq_putc(m, '\n');
	return 0;
}

static int show_host(struct seq_file *m)
{
	int err, status = msrshim_query_status(true);
	unsigned int parked = msrshim_count_parked();
	struct msrshim_pcpu *pcpu;

	if (status < 0)
		return status;
	seq_printf(m, "status:       %s (%s)\n", msrshim_status_names[status],
		   msrshim_describe_route());
	seq_printf(m, "repairs:      %lu\n", READ_ONCE(msrshim_repairs));
	seq_printf(m, "temperatures: %s\n", IS_REACHABLE(CONFIG_HWMON) ?
		   READ_ONCE(msrshim_hwmon_status) : "none: this kernel has no hwmon");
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
	/* Linux also tells them apart by this, and not every version exports its answer. */
	return x86_platform.legacy.rtc ? "HVM guest" : "PVH guest";
}

static int summary_show(struct seq_file *m, void *unused)
{
	char *rules = kmalloc(PAGE_SIZE, GFP_KERNEL);
	int err = rules ? min(msrshim_rules_show(true, rules), 0) : -ENOMEM;

	seq_printf(m, "domain:       %s\n", domain_kind());
	seq_printf(m, "hook:         %s\n", msrshim_hook_names[msrshim_hook]);
	seq_printf(m, "/dev/cpu:     %s\n", READ_ONCE(msrshim_answers_requests) ?
		   "known answers are given in the caller" : "each read goes to its vCPU");
	seq_printf(m, "hypercall:    %u\n", xen_initial_domain() ? msrshim_op_version() : 0);
	seq_printf(m, "rules:        %s", err || *rules == '\n' ? "none\n" : rules);
	kfree(rules);
	seq_printf(m, "reads:        %lu stubbed, %lu forwarded, %lu failed, %lu spared\n",
		   msrshim_count_answers(MSRSHIM_STUBBED), msrshim_count_answers(MSRSHIM_FORWARDED),
		   msrshim_count_answers(MSRSHIM_FAILED), msrshim_count_answers(MSRSHIM_SPARED));
	if (!err && xen_initial_domain())
		err = show_host(m);
	if (err)
		return err;
	seq_puts(m, "\nRefused by Xen (a few are normal):\n");
	return msrshim_audit_show(m, SUMMARY_FAULTS);
}
DEFINE_SHOW_ATTRIBUTE(summary);

/* It has firmware's switch for turbo, and Xen lets dom0 read it. */
static int misc_enable_show(struct seq_file *m, void *unused)
{
	u64 value;

	if (rdmsrq_safe(MSR_IA32_MISC_ENABLE, &value))
		return -EIO;
	seq_printf(m, "0x%llx\n", value);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(misc_enable);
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
	/* Lockdown lets only read-only files be opened, so summary has the audit's top, too. */
	debugfs_create_file("summary", 0400, dir, NULL, &summary_fops);
	debugfs_create_file("storms", 0400, dir, NULL, &msrshim_storms_fops);
	debugfs_create_file("faults", 0600, dir, NULL, &faults_fops);
	if (xen_initial_domain() && boot_cpu_data.x86_vendor == X86_VENDOR_INTEL)
		debugfs_create_file("misc_enable", 0400, dir, NULL, &misc_enable_fops);
}

void msrshim_debugfs_exit(void)
{
	debugfs_remove_recursive(dir);
}
