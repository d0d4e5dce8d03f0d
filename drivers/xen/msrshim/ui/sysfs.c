// SPDX-License-Identifier: GPL-2.0-only
/* Create /sys/hypervisor/msrshim, and the files that it has in every domain. */
#include "internal.h"

/* A kset, because a plain kobject under /sys/hypervisor can't send uevents. */
struct kset *msrshim_sysfs_kset;

static ssize_t hook_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", msrshim_hook_names[msrshim_hook]);
}

static ssize_t hypercall_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	unsigned int version = 0;

	if (xen_initial_domain())
		version = msrshim_op_version();
	return sysfs_emit(buf, "%u\n", version);
}

static ssize_t rules_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return msrshim_rules_show_in_force(buf);
}

/* Without a hook the driver sees no faults, so a count of 0 would mislead. */
static ssize_t refused_count_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	if (msrshim_hook == MSRSHIM_HOOK_NONE)
		return -EOPNOTSUPP;
	return sysfs_emit(buf, "%lu\n", atomic_long_read(&msrshim_refused));
}

static ssize_t spared_count_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%lu\n", msrshim_count_answers(MSRSHIM_SPARED));
}

static struct attribute *attrs[] = {
	MSRSHIM_FILE(__ATTR_RO(hook)),
	MSRSHIM_FILE(__ATTR_RO(hypercall)),
	MSRSHIM_FILE(__ATTR_RO(rules)),
	MSRSHIM_FILE(__ATTR_RO(refused_count)),
	MSRSHIM_FILE(__ATTR_RO(spared_count)),
	NULL
};

static const struct attribute_group group = { .attrs = attrs };

void __init msrshim_sysfs_init(void)
{
	int err = -ENOMEM;

	msrshim_sysfs_kset = kset_create_and_add("msrshim", NULL, hypervisor_kobj);
	if (msrshim_sysfs_kset)
		err = sysfs_create_group(&msrshim_sysfs_kset->kobj, &group);
	if (err)
		pr_err("cannot create the files in /sys/hypervisor/msrshim\n");
}

void msrshim_sysfs_exit(void)
{
	struct msrshim_pcpu *pcpu;

	if (xen_initial_domain()) {
		for_each_pcpu(pcpu) {
			kobject_del(pcpu->kobj);
			kobject_put(pcpu->kobj);
		}
	}
	kset_unregister(msrshim_sysfs_kset);
}
