// SPDX-License-Identifier: GPL-2.0-only
/* dom0's files. Each gives a real value or an error, never a stub. */
#include <linux/slab.h>
#include <asm/tsc.h>

#include "dom0.h"

static struct msrshim_pcpu *to_pcpu(struct kobject *kobj)
{
	return container_of(kobj, struct msrshim_pcpu, kobj);
}

static ssize_t store_epb(unsigned int which, const char *buf, size_t len)
{
	int epb = msrshim_parse_epb(buf);

	if (epb < 0) {
		pr_err_ratelimited("energy_perf_bias takes 0 to 15, performance, balance-performance, normal, balance-power or power\n");
		return epb;
	}
	return msrshim_set_epb(which, epb) ?: len;
}

static ssize_t status_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	struct msrshim_tally tally;

	return msrshim_query(&tally) ?: sysfs_emit(buf, "%s\n", msrshim_status_name(tally.status));
}

static ssize_t repairs_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%lu\n", msrshim_repairs());
}

/* /proc/cpuinfo's figure may be scaled by APERF, and so by the throttling that is looked for. */
static ssize_t nominal_speed_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return tsc_khz ? sysfs_emit(buf, "%u\n", DIV_ROUND_CLOSEST(tsc_khz, 1000)) : -EOPNOTSUPP;
}

static ssize_t all_epb_store(struct kobject *kobj, struct kobj_attribute *attr,
			     const char *buf, size_t len)
{
	return store_epb(MSRSHIM_ALL_PCPUS, buf, len);
}

static ssize_t repair_store(struct kobject *kobj, struct kobj_attribute *attr,
			    const char *buf, size_t len)
{
	if (!sysfs_streq(buf, "1"))
		return -EINVAL;
	return msrshim_tend(MSRSHIM_REQUEST, MSRSHIM_ALL_PCPUS, "repair on request") ?: len;
}

/* Linux tells only user space that a pCPU came or went, so udev passes it on. */
static ssize_t hotplug_store(struct kobject *kobj, struct kobj_attribute *attr,
			     const char *buf, size_t len)
{
	u16 nr;

	return kstrtou16(buf, 10, &nr) ?: msrshim_tend(MSRSHIM_ARRIVAL, nr, NULL) ?: len;
}

static struct kobj_attribute status_attr = __ATTR_RO(status);
static struct kobj_attribute repairs_attr = __ATTR_RO(repairs);
static struct kobj_attribute nominal_speed_attr = __ATTR_RO(nominal_speed);
static struct kobj_attribute all_epb_attr = __ATTR(energy_perf_bias, 0200, NULL, all_epb_store);
static struct kobj_attribute repair_attr = __ATTR_WO(repair);
static struct kobj_attribute hotplug_attr = __ATTR_WO(hotplug);

static struct attribute *host_attrs[] = {
	&status_attr.attr,
	&repairs_attr.attr,
	&nominal_speed_attr.attr,
	&all_epb_attr.attr,
	&repair_attr.attr,
	&hotplug_attr.attr,
	NULL
};

const struct attribute_group msrshim_host_group = { .attrs = host_attrs };

static ssize_t state_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int state = msrshim_query_pcpu(to_pcpu(kobj));

	return state < 0 ? state : sysfs_emit(buf, "%s\n", msrshim_state_name(state));
}

static ssize_t show_hex(struct kobject *kobj, u32 msr, char *buf)
{
	u64 value;

	return msrshim_host_read(to_pcpu(kobj)->nr, msr, &value) ?:
	       sysfs_emit(buf, "0x%llx\n", value);
}

static ssize_t clock_modulation_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return show_hex(kobj, MSRSHIM_MODULATION, buf);
}

static ssize_t thermal_status_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return show_hex(kobj, MSRSHIM_THERM_STATUS, buf);
}

static ssize_t temperature_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	struct msrshim_temperature temp;
	int err = msrshim_host_temperature(to_pcpu(kobj)->nr, false, &temp);

	if (err)
		return err;
	return temp.valid ? sysfs_emit(buf, "%ld\n", temp.input) : -ENODATA;
}

static ssize_t energy_perf_bias_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	u64 value;

	return msrshim_host_read(to_pcpu(kobj)->nr, MSRSHIM_EPB, &value) ?:
	       sysfs_emit(buf, "%llu\n", value & 0xf);
}

static ssize_t energy_perf_bias_store(struct kobject *kobj, struct kobj_attribute *attr,
				      const char *buf, size_t len)
{
	return store_epb(to_pcpu(kobj)->nr, buf, len);
}

static ssize_t speed_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int mhz = msrshim_measure_mhz(to_pcpu(kobj)->nr);

	if (mhz == -EHOSTUNREACH && msrshim_query_pcpu(to_pcpu(kobj)) == MSRSHIM_OFFLINE)
		return -ENODEV;
	return mhz < 0 ? mhz : sysfs_emit(buf, "%d\n", mhz);
}

static struct kobj_attribute state_attr = __ATTR_RO(state);
static struct kobj_attribute clock_modulation_attr = __ATTR_RO(clock_modulation);
static struct kobj_attribute thermal_status_attr = __ATTR_RO_MODE(thermal_status, 0400);
static struct kobj_attribute temperature_attr = __ATTR_RO_MODE(temperature, 0400);
static struct kobj_attribute epb_attr = __ATTR_RW(energy_perf_bias);
static struct kobj_attribute speed_attr = __ATTR_RO_MODE(speed, 0400);

static struct attribute *pcpu_attrs[] = {
	&state_attr.attr,
	&clock_modulation_attr.attr,
	&thermal_status_attr.attr,
	&temperature_attr.attr,
	&epb_attr.attr,
	&speed_attr.attr,
	NULL
};
ATTRIBUTE_GROUPS(pcpu);

static void pcpu_release(struct kobject *kobj)
{
	kfree(to_pcpu(kobj));
}

static const struct kobj_type pcpu_type = {
	.release = pcpu_release,
	.sysfs_ops = &kobj_sysfs_ops,
	.default_groups = pcpu_groups,
};

/* From here on, even after an error, kobject_put() is what frees @pcpu. */
int msrshim_pcpu_publish(struct msrshim_pcpu *pcpu)
{
	pcpu->kobj.kset = msrshim_kset;
	return kobject_init_and_add(&pcpu->kobj, &pcpu_type, NULL, "pcpu%u", pcpu->nr);
}
