// SPDX-License-Identifier: GPL-2.0-only
/* /sys/hypervisor/msrshim, with the files that every domain has. */
#include <linux/kobject.h>
#include <xen/xen.h>

#include "internal.h"

/* A kset, because a plain kobject under /sys/hypervisor can't send uevents. */
struct kset *msrshim_kset;

/* The version of the hypercall that this domain has now. */
unsigned int msrshim_current_version(void)
{
	if (!xen_initial_domain())
		return 0;
	msrshim_host_confirm();
	return msrshim_host_version();
}

static ssize_t hook_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", msrshim_hook_name());
}

static ssize_t hypercall_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", msrshim_current_version());
}

static ssize_t rules_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int count = msrshim_rules_show(true, buf, PAGE_SIZE - 1);

	if (count < 0)
		return count;
	return strlcat(buf, "\n", PAGE_SIZE);
}

static struct kobj_attribute hook_attr = __ATTR_RO(hook);
static struct kobj_attribute hypercall_attr = __ATTR_RO(hypercall);
static struct kobj_attribute rules_attr = __ATTR_RO(rules);

static struct attribute *attrs[] = {
	&hook_attr.attr,
	&hypercall_attr.attr,
	&rules_attr.attr,
	NULL
};

static const struct attribute_group group = { .attrs = attrs };

int __init msrshim_sysfs_init(void)
{
	int err;

	msrshim_kset = kset_create_and_add("msrshim", NULL, hypervisor_kobj);
	if (!msrshim_kset)
		return -ENOMEM;

	err = sysfs_create_group(&msrshim_kset->kobj, &group);
	if (err)
		kset_unregister(msrshim_kset);
	return err;
}

void msrshim_sysfs_exit(void)
{
	sysfs_remove_group(&msrshim_kset->kobj, &group);
	kset_unregister(msrshim_kset);
}
