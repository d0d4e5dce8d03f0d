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
#define MSRSHIM_PARAM_OPS(setter, getter) (&(const struct kernel_param_ops){ \
	.flags = KERNEL_PARAM_OPS_FL_NOARG, .set = (setter), .get = (getter) })

/* For the switch of a part that can be left out. */
#define MSRSHIM_PART_OPS(there, setter) \
	((there) ? MSRSHIM_PARAM_OPS(setter, param_get_bool) : &msrshim_left_out_ops)

int msrshim_ignore_param(const struct kernel_param *kp);
int msrshim_refuse_param(const struct kernel_param *kp, int err, const char *cause);
int msrshim_set_bool(const char *text, const struct kernel_param *kp);
extern const struct kernel_param_ops msrshim_left_out_ops;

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
