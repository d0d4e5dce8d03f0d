/* SPDX-License-Identifier: GPL-2.0-only */
/* What every kind of domain uses. dom0.h has the rest. */
#ifndef MSRSHIM_H
#define MSRSHIM_H

#undef pr_fmt
#define pr_fmt(fmt) "xen-msrshim: " fmt

#include <linux/types.h>

#include "compat.h"
#include "policy.h"

struct kset;
struct pt_regs;
struct seq_file;

/* arch/x86/xen/ */

enum msrshim_hook {
	MSRSHIM_HOOK_NONE,
	MSRSHIM_HOOK_FIXUP,
	MSRSHIM_HOOK_FTRACE,
	MSRSHIM_HOOK_PARAVIRT,
};

extern enum msrshim_hook msrshim_hook;
extern bool msrshim_faults_hooked;

/* A hook that can't be installed is logged and done without. */
void msrshim_hooks_install(void);
void msrshim_hooks_remove(void);
bool msrshim_raw_read_faults(u32 msr);

/* main.c */

void msrshim_start_early(void);
const char *msrshim_hook_name(void);
bool msrshim_locked_down(void);

/* rules.c */

void msrshim_rules_start(void);
void msrshim_rules_seal(void);
int msrshim_rules_in_force(char *buf, size_t size);

/* audit.c, caller.c */

#define MSRSHIM_CALLER_LEN 64

void msrshim_audit_start(void);
void msrshim_audit_stop(void);
void msrshim_audit(struct pt_regs *regs, u32 msr, bool write);
void msrshim_audit_reset(void);
int msrshim_audit_show(struct seq_file *m, unsigned int most);
void msrshim_name_caller(struct pt_regs *regs, u32 msr, char *name);

/* sysfs.c */

extern struct kset *msrshim_kset;

int msrshim_sysfs_init(void);
void msrshim_sysfs_exit(void);

/* debugfs.c */

#ifdef CONFIG_DEBUG_FS
void msrshim_debugfs_init(void);
void msrshim_debugfs_exit(void);
#else
static inline void msrshim_debugfs_init(void) {}
static inline void msrshim_debugfs_exit(void) {}
#endif

#endif
