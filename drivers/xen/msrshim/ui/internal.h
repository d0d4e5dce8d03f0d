/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef MSRSHIM_UI_INTERNAL_H
#define MSRSHIM_UI_INTERNAL_H

#include <linux/capability.h>
#include <linux/moduleparam.h>
#include <linux/user_namespace.h>

#include "audit/audit.h"
#include "pcpu/pcpu.h"
#include "shim/shim.h"
#include "ui.h"
#include "words.h"

/* params.c */
extern const struct kernel_param_ops msrshim_bool_ops, msrshim_left_out_ops;
bool msrshim_is_loading(void);
int msrshim_refuse_param(const struct kernel_param *kp, int err, const char *cause);
int msrshim_set_bool(const char *text, const struct kernel_param *kp);

/* For the switch of a part that can be left out. */
#define MSRSHIM_PART_OPS(there) ((there) ? &msrshim_bool_ops : &msrshim_left_out_ops)

/* Built in, a parameter's name starts with the module's. */
static inline const char *msrshim_param_name(const struct kernel_param *kp)
{
	return kp->name + sizeof(MODULE_PARAM_PREFIX "") - 1;
}

/* params_apart.c */
void msrshim_note_bare_switch(const struct kernel_param *kp);

/* sysfs.c */
extern struct kset *msrshim_kset;
unsigned int msrshim_current_version(void);

/* sysfs_pcpu.c */
ssize_t msrshim_store_epb(unsigned int which, const char *buf, size_t len);

/* hwmon.c */
#if IS_REACHABLE(CONFIG_HWMON)
const char *msrshim_hwmon_status(void);
#else
static inline const char *msrshim_hwmon_status(void) { return "none: this kernel has no hwmon"; }
#endif

/* Only such a reader may run firmware's code. A refusal is normal, so it is not audited. */
static inline bool msrshim_reader_is_root(void)
{
	return ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
}

#endif
