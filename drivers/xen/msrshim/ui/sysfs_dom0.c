// SPDX-License-Identifier: GPL-2.0-only
/* The files in /sys/hypervisor/msrshim that only dom0 has, about the host as a whole. */
#include <asm/tsc.h>

#include "internal.h"

/* A file that starts an action accepts only a yes. Return 0 or -EINVAL. */
static int require_yes(const struct kobj_attribute *attr, const char *buf)
{
	bool yes;
	int err;

	err = msrshim_parse_bool(buf, &yes);
	if (err || !yes) {
		pr_err("%s takes only 1 or Y\n", attr->attr.name);
		return -EINVAL;
	}
	return 0;
}

static ssize_t status_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int status = msrshim_query_status(msrshim_reader_is_root());

	if (status < 0)
		return status;
	return sysfs_emit(buf, "%s\n", msrshim_status_names[status]);
}

static ssize_t repairs_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%lu\n", READ_ONCE(msrshim_repairs));
}

static ssize_t pinning_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int err = msrshim_pin_check();

	if (err == -EPERM)
		return sysfs_emit(buf, "%s\n", MSRSHIM_PINS ? "forbidden" : "left-out");
	if (err == -EOPNOTSUPP)
		return sysfs_emit(buf, "unsafe-scheduler\n");
	if (err)
		return err;
	return sysfs_emit(buf, "allowed\n");
}

/* Use the TSC's rate. The MHz in /proc/cpuinfo may follow APERF, and so drop with throttling. */
static ssize_t nominal_speed_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	if (!tsc_khz)
		return -EOPNOTSUPP;
	return sysfs_emit(buf, "%u\n", DIV_ROUND_CLOSEST(tsc_khz, 1000));
}

static ssize_t energy_perf_bias_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int epb = READ_ONCE(msrshim_epb_for_all);

	if (epb == MSRSHIM_NO_EPB)
		return -ENODATA;
	return sysfs_emit(buf, "%d\n", epb);
}

static ssize_t energy_perf_bias_store(struct kobject *kobj, struct kobj_attribute *attr,
				      const char *buf, size_t len)
{
	return msrshim_sysfs_store_epb(MSRSHIM_ALL_PCPUS, buf, len);
}

static ssize_t repair_store(struct kobject *kobj, struct kobj_attribute *attr,
			    const char *buf, size_t len)
{
	int err;

	err = require_yes(attr, buf);
	if (err)
		return err;
	err = msrshim_sweep(MSRSHIM_REQUEST, MSRSHIM_ALL_PCPUS, "repair on request");
	if (err)
		return err;
	return len;
}

static ssize_t rescan_store(struct kobject *kobj, struct kobj_attribute *attr,
			    const char *buf, size_t len)
{
	int err;

	err = require_yes(attr, buf);
	if (err)
		return err;
	err = msrshim_rescan();
	if (err)
		return err;
	return len;
}

/* Linux announces a pCPU's hotplug only to user space, so a udev rule writes its number here. */
static ssize_t hotplug_store(struct kobject *kobj, struct kobj_attribute *attr,
			     const char *buf, size_t len)
{
	unsigned int nr;
	int err;

	err = msrshim_parse_number(buf, 10, &nr);
	if (!err && nr > U16_MAX)
		err = -ERANGE;
	if (err) {
		pr_err("hotplug takes the number of a pCPU\n");
		return err;
	}

	err = msrshim_sweep(MSRSHIM_ARRIVAL, nr, NULL);
	if (err)
		return err;
	return len;
}

static struct attribute *host_attrs[] = {
	MSRSHIM_FILE(__ATTR_RO(status)),
	MSRSHIM_FILE(__ATTR_RO(repairs)),
	MSRSHIM_FILE(__ATTR_RO(pinning)),
	MSRSHIM_FILE(__ATTR_RO(nominal_speed)),
	MSRSHIM_FILE(__ATTR_RW(energy_perf_bias)),
	MSRSHIM_FILE(__ATTR_WO(repair)),
	MSRSHIM_FILE(__ATTR_WO(rescan)),
	MSRSHIM_FILE(__ATTR_WO(hotplug)),
	NULL
};

static const struct attribute_group host_group = { .attrs = host_attrs };

/* Create any of dom0's files that are missing. After a failure, the next sweep tries again. */
void msrshim_sysfs_add_host(void)
{
	struct msrshim_pcpu *pcpu;
	static bool added;	/* host_group exists */
	int err;

	if (!msrshim_sysfs_kset)
		return;
	for_each_pcpu(pcpu)
		if (!pcpu->kobj)
			msrshim_sysfs_add_pcpu(pcpu);

	if (added)
		return;
	err = sysfs_create_group(&msrshim_sysfs_kset->kobj, &host_group);
	if (!err)
		added = true;
}
