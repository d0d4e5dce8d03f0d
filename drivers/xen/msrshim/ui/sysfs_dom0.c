// SPDX-License-Identifier: GPL-2.0-only
/* dom0's files about the host as a whole. */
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

	return status < 0 ? status : sysfs_emit(buf, "%s\n", msrshim_status_names[status]);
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
	return err ? err : sysfs_emit(buf, "allowed\n");
}

/* /proc/cpuinfo's figure may be scaled by APERF, and so by the throttling that is looked for. */
static ssize_t nominal_speed_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return tsc_khz ? sysfs_emit(buf, "%u\n", DIV_ROUND_CLOSEST(tsc_khz, 1000)) : -EOPNOTSUPP;
}

static ssize_t energy_perf_bias_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int epb = READ_ONCE(msrshim_epb_for_all);

	return epb == MSRSHIM_NO_EPB ? -ENODATA : sysfs_emit(buf, "%d\n", epb);
}

static ssize_t energy_perf_bias_store(struct kobject *kobj, struct kobj_attribute *attr,
				      const char *buf, size_t len)
{
	return msrshim_sysfs_store_epb(MSRSHIM_ALL_PCPUS, buf, len);
}

static ssize_t repair_store(struct kobject *kobj, struct kobj_attribute *attr,
			    const char *buf, size_t len)
{
	if (!is_yes(attr, buf))
		return -EINVAL;
	return msrshim_sweep(MSRSHIM_REQUEST, MSRSHIM_ALL_PCPUS, "repair on request") ?: len;
}

static ssize_t rescan_store(struct kobject *kobj, struct kobj_attribute *attr,
			    const char *buf, size_t len)
{
	return is_yes(attr, buf) ? msrshim_rescan() ?: len : -EINVAL;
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
	return msrshim_sweep(MSRSHIM_ARRIVAL, nr, NULL) ?: len;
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

/* Add what is not there yet, so that the next sweep makes up for a failure. */
void msrshim_sysfs_add_host(void)
{
	struct msrshim_pcpu *pcpu;
	static bool added;

	if (!msrshim_sysfs_kset)
		return;
	for_each_pcpu(pcpu)
		if (!pcpu->kobj)
			msrshim_sysfs_add_pcpu(pcpu);
	added = added || !sysfs_create_group(&msrshim_sysfs_kset->kobj, &host_group);
}
