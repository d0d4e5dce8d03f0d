/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef MSRSHIM_UI_INTERNAL_H
#define MSRSHIM_UI_INTERNAL_H

#include <linux/moduleparam.h>
#include <linux/user_namespace.h>
#include <xen/xen.h>

#include "audit/audit.h"
#include "pcpu/pcpu.h"
#include "pin/pin.h"
#include "shim/shim.h"
#include "ui.h"
#include "words.h"

/* @setter gets a NULL text for a name that has no value. */
#define MSRSHIM_PARAM(name, setter, getter, arg, mode, description)		\
	static const struct kernel_param_ops name##_ops = {			\
		.flags = KERNEL_PARAM_OPS_FL_NOARG, .set = setter, .get = getter \
	};									\
	module_param_cb(name, &name##_ops, arg, mode);				\
	MODULE_PARM_DESC(name, description)

int msrshim_ignore_param(const struct kernel_param *kp);
int msrshim_refuse_param(const struct kernel_param *kp, int err, const char *cause);
int msrshim_set_bool(const char *text, const struct kernel_param *kp);
int msrshim_set_left_out(const char *text, const struct kernel_param *kp);
int msrshim_get_left_out(char *buf, const struct kernel_param *kp);

/* Built in, a parameter's name starts with the module's. */
static inline const char *msrshim_param_name(const struct kernel_param *kp)
{
	return kp->name + sizeof(MODULE_PARAM_PREFIX "") - 1;
}

const char *msrshim_describe_route(void);
unsigned int msrshim_count_parked(void);
int msrshim_storms_show(struct seq_file *m, void *unused);
extern const char *msrshim_hwmon_status;

extern struct kset *msrshim_sysfs_kset;
void msrshim_sysfs_add_pcpu(struct msrshim_pcpu *pcpu);
ssize_t msrshim_sysfs_store_epb(unsigned int which, const char *buf, size_t len);

/* An entry for a list of attributes, from one of the __ATTR macros. */
#define MSRSHIM_FILE(initializer) (&((struct kobj_attribute)initializer).attr)

/* Only such a reader gets fresh values. A refusal is normal, so it is not audited. */
static inline bool msrshim_reader_is_root(void)
{
	return ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
}

#endif
