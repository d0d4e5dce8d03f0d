// SPDX-License-Identifier: GPL-2.0-only
/* dom0's files about the host as a whole. */
#include <linux/kobject.h>
#include <asm/tsc.h>

#include "internal.h"

/* For a file that starts an action. */
static bool is_yes(const struct kobj_attribute *attr, const char *buf)
{
	bool yes;

	if (!msrshim_parse_bool(buf, &yes) && yes)
		return true;
	pr_err_ratelimited("%s takes only 1 or Y\n", attr->attr.name);
	return false;
}

static ssize_t status_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int status = msrshim_query_status(msrshim_reader_is_root());

	if (status < 0)
		return status;
	return sysfs_emit(buf, "%s\n", msrshim_status_name(status));
}

static ssize_t repairs_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%lu\n", READ_ONCE(msrshim_repairs));
}

/* /proc/cpuinfo's figure may be scaled by APERF, and so by the throttling that is looked for. */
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
	return msrshim_store_epb(MSRSHIM_ALL_PCPUS, buf, len);
}

static ssize_t repair_store(struct kobject *kobj, struct kobj_attribute *attr,
			    const char *buf, size_t len)
{
	int err;

	if (!is_yes(attr, buf))
		return -EINVAL;
	msrshim_host_confirm();
	err = msrshim_run_pass(MSRSHIM_REQUEST, MSRSHIM_ALL_PCPUS, "repair on request");
	return err ? err : len;
}

static ssize_t rescan_store(struct kobject *kobj, struct kobj_attribute *attr,
			    const char *buf, size_t len)
{
	int err;

	if (!is_yes(attr, buf))
		return -EINVAL;
	err = msrshim_host_rescan();
	if (!err)
		err = msrshim_run_pass(MSRSHIM_RESCAN, MSRSHIM_ALL_PCPUS, NULL);
	return err ? err : len;
}

/* Linux tells only user space that a pCPU came or went, so udev passes it on. */
static ssize_t hotplug_store(struct kobject *kobj, struct kobj_attribute *attr,
			     const char *buf, size_t len)
{
	unsigned int nr;
	int err;

	err = msrshim_parse_number(buf, 10, &nr);
	if (!err && nr > U16_MAX)
		err = -ERANGE;
	if (err) {
		pr_err_ratelimited("hotplug takes the number of a pCPU\n");
		return err;
	}
	err = msrshim_run_pass(MSRSHIM_ARRIVAL, nr, NULL);
	return err ? err : len;
}

static struct kobj_attribute status_attr = __ATTR_RO(status);
static struct kobj_attribute repairs_attr = __ATTR_RO(repairs);
static struct kobj_attribute nominal_speed_attr = __ATTR_RO(nominal_speed);
static struct kobj_attribute epb_attr = __ATTR_RW(energy_perf_bias);
static struct kobj_attribute repair_attr = __ATTR_WO(repair);
static struct kobj_attribute rescan_attr = __ATTR_WO(rescan);
static struct kobj_attribute hotplug_attr = __ATTR_WO(hotplug);

static struct attribute *host_attrs[] = {
	&status_attr.attr,
	&repairs_attr.attr,
	&nominal_speed_attr.attr,
	&epb_attr.attr,
	&repair_attr.attr,
	&rescan_attr.attr,
	&hotplug_attr.attr,
	NULL
};

static const struct attribute_group host_group = { .attrs = host_attrs };

int __init msrshim_sysfs_dom0_init(void)
{
	return sysfs_create_group(&msrshim_kset->kobj, &host_group);
}

void __exit msrshim_sysfs_dom0_exit(void)
{
	sysfs_remove_group(&msrshim_kset->kobj, &host_group);
}
