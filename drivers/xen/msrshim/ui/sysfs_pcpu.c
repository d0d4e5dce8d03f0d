// SPDX-License-Identifier: GPL-2.0-only
/* /sys/hypervisor/msrshim/pcpuN. Each file gives a real value or an error, and never a stub. */
#include <linux/slab.h>

#include "internal.h"
#include "log_limit.h"

struct pcpu_dir {
	struct kobject kobj;
	struct msrshim_pcpu *pcpu;
};

static struct msrshim_pcpu *to_pcpu(struct kobject *kobj)
{
	return container_of(kobj, struct pcpu_dir, kobj)->pcpu;
}

static ssize_t state_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int state = msrshim_query_state(to_pcpu(kobj), msrshim_reader_is_root());

	if (state < 0)
		return state;
	return sysfs_emit(buf, "%s\n", msrshim_state_names[state]);
}

static ssize_t parked_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	struct msrshim_identity id;
	int err = msrshim_host_identify(to_pcpu(kobj)->nr, &id, NULL);

	if (err)
		return err;
	return sysfs_emit(buf, "%d\n", msrshim_is_parked(&id));
}

static ssize_t throttled_count_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", READ_ONCE(to_pcpu(kobj)->throttled_count));
}

static ssize_t limited_count_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	unsigned int count = READ_ONCE(to_pcpu(kobj)->limited_count);

	/* If the watch cannot see limits, a count of 0 would mislead. */
	if (!count && !msrshim_host_can_read(MSR_IA32_THERM_STATUS))
		return -EOPNOTSUPP;
	return sysfs_emit(buf, "%u\n", count);
}

static ssize_t speedup_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	unsigned int speedup = READ_ONCE(to_pcpu(kobj)->speedup);

	if (speedup == SPEEDUP_UNKNOWN)
		return -ENODATA;
	return sysfs_emit(buf, "%u\n", speedup);
}

static ssize_t show_register(struct kobject *kobj, u32 msr, char *buf)
{
	u64 value;
	int err = msrshim_pcpu_read(to_pcpu(kobj), msr, msrshim_reader_is_root(), &value);

	if (err)
		return err;
	if (msr == MSR_IA32_ENERGY_PERF_BIAS)
		return sysfs_emit(buf, "%llu\n", value & MSRSHIM_EPB_MAX);
	return sysfs_emit(buf, "0x%llx\n", value);
}

static ssize_t clock_modulation_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return show_register(kobj, MSR_IA32_THERM_CONTROL, buf);
}

static ssize_t thermal_status_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return show_register(kobj, MSR_IA32_THERM_STATUS, buf);
}

static ssize_t package_thermal_status_show(struct kobject *kobj, struct kobj_attribute *attr,
					   char *buf)
{
	return show_register(kobj, MSR_IA32_PACKAGE_THERM_STATUS, buf);
}

static ssize_t temperature_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	struct msrshim_temperature temp;
	int err = msrshim_read_temperature(to_pcpu(kobj), MSRSHIM_CORE_SENSOR, true, &temp);

	if (err)
		return err;
	if (!temp.valid)
		return -ENODATA;
	return sysfs_emit(buf, "%ld\n", temp.input);
}

static ssize_t energy_perf_bias_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return show_register(kobj, MSR_IA32_ENERGY_PERF_BIAS, buf);
}

ssize_t msrshim_sysfs_store_epb(unsigned int which, const char *buf, size_t len)
{
	static struct ratelimit_state log_limit = MSRSHIM_LOG_LIMIT(log_limit, MSRSHIM_LOG_LINES);
	int epb = msrshim_parse_epb(buf);
	int err;

	if (epb < 0) {
		pr_err("energy_perf_bias takes " MSRSHIM_EPB_WORDS "\n");
		return epb;
	}

	err = msrshim_set_epb(which, epb);
	/* Lockdown gives -EPERM too, and logs its own reason. */
	if (err == -EPERM && msrshim_check_write(MSR_IA32_ENERGY_PERF_BIAS) == -EPERM &&
	    __ratelimit(&log_limit))
		pr_notice("cannot set the energy bias: this Xen needs a vCPU to be pinned, which %s forbids\n",
			  MSRSHIM_PIN_BAN);
	if (err)
		return err;
	return len;
}

static ssize_t energy_perf_bias_store(struct kobject *kobj, struct kobj_attribute *attr,
				      const char *buf, size_t len)
{
	return msrshim_sysfs_store_epb(to_pcpu(kobj)->nr, buf, len);
}

static ssize_t speed_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	static struct ratelimit_state log_limit = MSRSHIM_LOG_LIMIT(log_limit, MSRSHIM_LOG_LINES);
	int mhz = msrshim_measure_mhz(to_pcpu(kobj)->nr);

	if (mhz == -EPERM && __ratelimit(&log_limit))
		pr_notice("cannot measure the speed: a vCPU must be pinned, which %s forbids\n",
			  MSRSHIM_PIN_BAN);
	if (mhz < 0)
		return mhz;
	return sysfs_emit(buf, "%d\n", mhz);
}

/* A register's file exists even while Xen cannot read it, because a live patch can change that. */
static struct attribute *pcpu_attrs[] = {
	MSRSHIM_FILE(__ATTR_RO(state)),
	MSRSHIM_FILE(__ATTR_RO(parked)),
	MSRSHIM_FILE(__ATTR_RO(throttled_count)),
	MSRSHIM_FILE(__ATTR_RO(limited_count)),
	MSRSHIM_FILE(__ATTR_RO(speedup)),
	MSRSHIM_FILE(__ATTR_RO(clock_modulation)),
	MSRSHIM_FILE(__ATTR_RO_MODE(thermal_status, 0400)),
	MSRSHIM_FILE(__ATTR_RO_MODE(package_thermal_status, 0400)),
	MSRSHIM_FILE(__ATTR_RO_MODE(temperature, 0400)),
	MSRSHIM_FILE(__ATTR_RW(energy_perf_bias)),
	MSRSHIM_FILE(__ATTR_RO_MODE(speed, 0400)),
	NULL
};

static umode_t pcpu_is_visible(struct kobject *kobj, struct attribute *attr, int index)
{
	if (!msrshim_host_lacks(MSR_IA32_THERM_CONTROL))
		return attr->mode;

	/* CPUs without clock modulation are never throttled or repaired. */
	if (!strcmp(attr->name, "throttled_count") || !strcmp(attr->name, "speedup"))
		return 0;
	return attr->mode;
}

static const struct attribute_group pcpu_group = {
	.attrs = pcpu_attrs,
	.is_visible = pcpu_is_visible,
};

static void release_dir(struct kobject *kobj)
{
	kfree(container_of(kobj, struct pcpu_dir, kobj));
}

static const struct kobj_type pcpu_type = {
	.release = release_dir,
	.sysfs_ops = &kobj_sysfs_ops,
};

/* On failure pcpu->kobj remains NULL, and the next sweep tries again. */
void msrshim_sysfs_add_pcpu(struct msrshim_pcpu *pcpu)
{
	struct pcpu_dir *dir;
	int err;

	dir = kzalloc(sizeof(*dir), GFP_KERNEL);
	if (!dir)
		return;
	dir->pcpu = pcpu;
	dir->kobj.kset = msrshim_sysfs_kset;

	err = kobject_init_and_add(&dir->kobj, &pcpu_type, NULL, "pcpu%u", pcpu->nr);
	if (!err)
		err = sysfs_create_group(&dir->kobj, &pcpu_group);
	if (err) {
		kobject_put(&dir->kobj);
		return;
	}
	pcpu->kobj = &dir->kobj;
}
