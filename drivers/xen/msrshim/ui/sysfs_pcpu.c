// SPDX-License-Identifier: GPL-2.0-only
/* The folder of each pCPU. A file gives a real value or an error, never a stub. */
#include <linux/kobject.h>
#include <linux/slab.h>

#include "internal.h"

struct pcpu_folder {
	struct kobject kobj;
	struct msrshim_pcpu *pcpu;
};

static struct msrshim_pcpu *to_pcpu(struct kobject *kobj)
{
	return container_of(kobj, struct pcpu_folder, kobj)->pcpu;
}

static ssize_t state_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int state = msrshim_query_state(to_pcpu(kobj), msrshim_reader_is_root());

	if (state < 0)
		return state;
	return sysfs_emit(buf, "%s\n", msrshim_state_name(state));
}

static ssize_t parked_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int parked = msrshim_query_parked(to_pcpu(kobj));

	if (parked < 0)
		return parked;
	return sysfs_emit(buf, "%d\n", parked);
}

static ssize_t throttled_count_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", READ_ONCE(to_pcpu(kobj)->throttled_count));
}

static ssize_t limited_count_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	unsigned int count = READ_ONCE(to_pcpu(kobj)->limited_count);

	/* A 0 would claim that the watch can look. */
	if (!count && !msrshim_host_can_read(MSR_IA32_THERM_STATUS))
		return -EOPNOTSUPP;
	return sysfs_emit(buf, "%u\n", count);
}

static ssize_t speedup_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	unsigned int speedup = READ_ONCE(to_pcpu(kobj)->speedup);

	if (!speedup)
		return -ENODATA;
	return sysfs_emit(buf, "%u\n", speedup);
}

static ssize_t show_register(struct kobject *kobj, u32 msr, char *buf)
{
	u64 value;
	int err;

	err = msrshim_host_read(to_pcpu(kobj)->nr, msr, &value);
	if (err)
		return err;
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
	int err;

	err = msrshim_read_temperature(to_pcpu(kobj)->nr, false, &temp);
	if (err)
		return err;
	if (!temp.valid)
		return -ENODATA;
	return sysfs_emit(buf, "%ld\n", temp.input);
}

static ssize_t energy_perf_bias_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	u64 value;
	int err;

	err = msrshim_host_read(to_pcpu(kobj)->nr, MSR_IA32_ENERGY_PERF_BIAS, &value);
	if (err)
		return err;
	return sysfs_emit(buf, "%llu\n", value & MSRSHIM_EPB_MAX);
}

ssize_t msrshim_store_epb(unsigned int which, const char *buf, size_t len)
{
	u8 epb;
	int err;

	err = msrshim_parse_epb(buf, &epb);
	if (err) {
		pr_err_ratelimited("energy_perf_bias takes " MSRSHIM_EPB_WORDS "\n");
		return err;
	}

	err = msrshim_set_epb(which, epb);
	if (err == -EPERM && msrshim_host_check_write(MSR_IA32_ENERGY_PERF_BIAS) == -EPERM)
		pr_notice_ratelimited("on this Xen setting the energy bias needs a pin, and %s forbids that\n",
				      MSRSHIM_PIN_BAN);
	return err ? err : len;
}

static ssize_t energy_perf_bias_store(struct kobject *kobj, struct kobj_attribute *attr,
				      const char *buf, size_t len)
{
	return msrshim_store_epb(to_pcpu(kobj)->nr, buf, len);
}

static ssize_t speed_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int mhz = msrshim_query_mhz(to_pcpu(kobj));

	if (mhz == -EPERM)
		pr_notice_ratelimited("measuring a speed needs a pin, and %s forbids that\n",
				      MSRSHIM_PIN_BAN);
	if (mhz < 0)
		return mhz;
	return sysfs_emit(buf, "%d\n", mhz);
}

static struct kobj_attribute state_attr = __ATTR_RO(state);
static struct kobj_attribute parked_attr = __ATTR_RO(parked);
static struct kobj_attribute throttled_count_attr = __ATTR_RO(throttled_count);
static struct kobj_attribute limited_count_attr = __ATTR_RO(limited_count);
static struct kobj_attribute speedup_attr = __ATTR_RO(speedup);
static struct kobj_attribute clock_modulation_attr = __ATTR_RO(clock_modulation);
static struct kobj_attribute thermal_status_attr = __ATTR_RO_MODE(thermal_status, 0400);
static struct kobj_attribute package_status_attr = __ATTR_RO_MODE(package_thermal_status, 0400);
static struct kobj_attribute temperature_attr = __ATTR_RO_MODE(temperature, 0400);
static struct kobj_attribute epb_attr = __ATTR_RW(energy_perf_bias);
static struct kobj_attribute speed_attr = __ATTR_RO_MODE(speed, 0400);

static struct attribute *pcpu_attrs[] = {
	&state_attr.attr,
	&parked_attr.attr,
	&throttled_count_attr.attr,
	&limited_count_attr.attr,
	&speedup_attr.attr,
	&clock_modulation_attr.attr,
	&thermal_status_attr.attr,
	&package_status_attr.attr,
	&temperature_attr.attr,
	&epb_attr.attr,
	&speed_attr.attr,
	NULL
};

/* The files of a register stay even without a route to it, since a live patch can bring one. */
static umode_t pcpu_is_visible(struct kobject *kobj, struct attribute *attr, int index)
{
	if ((attr == &throttled_count_attr.attr || attr == &speedup_attr.attr) &&
	    msrshim_host_lacks(MSR_IA32_THERM_CONTROL))
		return 0;
	return attr->mode;
}

static const struct attribute_group pcpu_group = {
	.attrs = pcpu_attrs,
	.is_visible = pcpu_is_visible,
};

static void release_folder(struct kobject *kobj)
{
	kfree(container_of(kobj, struct pcpu_folder, kobj));
}

static const struct kobj_type pcpu_type = {
	.release = release_folder,
	.sysfs_ops = &kobj_sysfs_ops,
};

int msrshim_sysfs_add_pcpu(struct msrshim_pcpu *pcpu)
{
	struct pcpu_folder *folder;
	int err;

	folder = kzalloc(sizeof(*folder), GFP_KERNEL);
	if (!folder)
		return -ENOMEM;
	folder->pcpu = pcpu;
	folder->kobj.kset = msrshim_kset;

	err = kobject_init_and_add(&folder->kobj, &pcpu_type, NULL, "pcpu%u", pcpu->nr);
	if (!err)
		err = sysfs_create_group(&folder->kobj, &pcpu_group);
	if (err) {
		kobject_put(&folder->kobj);
		return err;
	}
	pcpu->kobj = &folder->kobj;
	return 0;
}

void msrshim_sysfs_remove_pcpus(void)
{
	struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu) {
		kobject_del(pcpu->kobj);
		kobject_put(pcpu->kobj);
	}
}
