/* SPDX-License-Identifier: GPL-2.0-only */
/* Declarations private to ui/. */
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

/* The ops of a module parameter. If the parameter is given without a value, @setter gets NULL. */
#define MSRSHIM_PARAM_OPS(setter, getter) (&(const struct kernel_param_ops){ \
	.flags = KERNEL_PARAM_OPS_FL_NOARG, .set = (setter), .get = (getter) })

/* The ops of a Y/N parameter for a feature that Kconfig can leave out. */
#define MSRSHIM_PART_OPS(built, setter) \
	((built) ? MSRSHIM_PARAM_OPS(setter, param_get_bool) : &msrshim_left_out_ops)

/* params.c */
int msrshim_ignore_param(const struct kernel_param *kp);
int msrshim_refuse_param(const struct kernel_param *kp, int err, const char *cause);
int msrshim_set_bool(const char *text, const struct kernel_param *kp);
extern const struct kernel_param_ops msrshim_left_out_ops;

/* A parameter's name, without the "xen_msrshim." that it has in a built-in driver. */
static inline const char *msrshim_param_name(const struct kernel_param *kp)
{
	return kp->name + sizeof(MODULE_PARAM_PREFIX "") - 1;
}

/* log.c */
const char *msrshim_describe_route(void);
unsigned int msrshim_count_parked(void);

/* storms.c */
int msrshim_storms_show(struct seq_file *m, void *unused);

/* hwmon.c */
extern const char *msrshim_hwmon_status;

/* sysfs.c and sysfs_pcpu.c */
extern struct kset *msrshim_sysfs_kset;
void msrshim_sysfs_add_pcpu(struct msrshim_pcpu *pcpu);
ssize_t msrshim_sysfs_store_epb(unsigned int which, const char *buf, size_t len);

/* Turn one of the __ATTR macros into an entry for an array of struct attribute pointers. */
#define MSRSHIM_FILE(initializer) (&((struct kobj_attribute)initializer).attr)

/*
 * Root reads the hardware each time, and other users get cached values. It is normal for
 * a reader to lack the capability, so the check is not audited.
 */
static inline bool msrshim_reader_is_root(void)
{
	return ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
}

#endif
