// SPDX-License-Identifier: GPL-2.0-only
/* The two files that are for a person: summary and faults. */
#include <linux/debugfs.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <xen/xen.h>

#include "dom0.h"
#include "read.h"

#define SUMMARY_FAULTS 10

static struct dentry *dir;

static int show_reads(struct seq_file *m)
{
	char *rules = kmalloc(PAGE_SIZE, GFP_KERNEL);
	struct msrshim_counts sum = {};
	int cpu;

	if (!rules)
		return -ENOMEM;
	seq_printf(m, "rules:        %s\n",
		   msrshim_rules_in_force(rules, PAGE_SIZE) ? rules : "none");
	kfree(rules);

	for_each_possible_cpu(cpu) {
		sum.stubbed += READ_ONCE(per_cpu(msrshim_counts.stubbed, cpu));
		sum.forwarded += READ_ONCE(per_cpu(msrshim_counts.forwarded, cpu));
	}
	seq_printf(m, "reads:        %lu stubbed, %lu forwarded\n", sum.stubbed, sum.forwarded);
	return 0;
}

static void show_register(struct seq_file *m, const struct msrshim_pcpu *pcpu, u32 msr)
{
	u64 value;

	if (msrshim_host_read(pcpu->nr, msr, &value))
		seq_printf(m, " %-6s", "-");
	else
		seq_printf(m, " 0x%-4llx", value);
}

static void show_pcpu(struct seq_file *m, const struct msrshim_pcpu *pcpu)
{
	seq_printf(m, "%-4u %-11s", pcpu->nr, msrshim_state_name(pcpu->state));
	show_register(m, pcpu, MSRSHIM_MODULATION);
	show_register(m, pcpu, MSRSHIM_EPB);
	if (pcpu->topology.threads)
		seq_printf(m, " %-7u %u\n", pcpu->topology.package, pcpu->topology.core);
	else
		seq_printf(m, " %-7s -\n", "-");
}

static int show_host(struct seq_file *m)
{
	struct msrshim_tally tally;
	struct msrshim_pcpu *pcpu;
	int err = msrshim_query(&tally);
	unsigned int parked;
	unsigned long nr;

	if (err)
		return err;

	mutex_lock(&msrshim_lock);
	seq_printf(m, "status:       %s (%s)\n", msrshim_status_name(tally.status),
		   msrshim_host_route());
	seq_printf(m, "repairs:      %lu\n", msrshim_repairs());
	seq_printf(m, "temperatures: %s\n", msrshim_hwmon_status());
	parked = msrshim_pcpus_parked();
	if (parked && msrshim_host_modulates())
		seq_printf(m, "parked:       %u siblings; a throttled one may slow its core\n",
			   parked);

	seq_puts(m, "\npCPU state       0x19a  EPB    package core\n");
	for_each_pcpu(nr, pcpu)
		show_pcpu(m, pcpu);
	mutex_unlock(&msrshim_lock);
	return 0;
}

static int summary_show(struct seq_file *m, void *unused)
{
	int err;

	seq_printf(m, "domain:       %s %s\n",
		   xen_pv_domain() ? "PV" : xen_pvh_domain() ? "PVH" : "HVM",
		   xen_initial_domain() ? "dom0" : "guest");
	seq_printf(m, "hook:         %s\n", msrshim_hook_name());
	seq_printf(m, "hypercall:    %u\n", xen_initial_domain() ? msrshim_host_version() : 0);
	err = show_reads(m);
	if (!err && xen_initial_domain())
		err = show_host(m);
	seq_puts(m, "\nRefused by Xen (a few are normal):\n");
	return err ?: msrshim_audit_show(m, SUMMARY_FAULTS);
}
DEFINE_SHOW_ATTRIBUTE(summary);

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
	debugfs_create_file("faults", 0600, dir, NULL, &faults_fops);
}

void __exit msrshim_debugfs_exit(void)
{
	debugfs_remove(dir);
}
