/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The audit
 *
 * The audit counts the MSR accesses that Xen refuses, by register and by caller. The
 * hook on the exception handler reports each fault, and the result is the debugfs
 * file xen-msrshim/faults.
 *
 * records.c keeps the counts. caller.c decides who made an access, with the help of
 * site.c, which examines the stack, and of sender.c, which remembers who asked
 * another CPU for an access.
 */
#ifndef MSRSHIM_AUDIT_H
#define MSRSHIM_AUDIT_H

#include <linux/seq_file.h>

struct pt_regs;

/* Pass this to msrshim_note_sender() if a request is not for one known CPU, or one known MSR. */
#define MSRSHIM_ANY U32_MAX

/*
 * Remember that the function at @return_address asks @cpu for an access to @msr, in case the
 * access faults. This exists only if MSRSHIM_AUDITS, and must not be called in an NMI.
 */
void msrshim_note_sender(u32 cpu, u32 msr, unsigned long return_address);

#define MSRSHIM_AUDITS IS_ENABLED(CONFIG_XEN_MSRSHIM_AUDIT)

#ifdef CONFIG_XEN_MSRSHIM_AUDIT
/* The audit parameter. It guards no data, so READ_ONCE() is all that a reader needs. */
extern bool msrshim_audit_enabled;

/*
 * Start and stop watching for modules that load. A built-in driver counts faults even before
 * msrshim_audit_start(), but must call it before the first module is loaded.
 */
void msrshim_audit_start(void);
void msrshim_audit_stop(void);

/* Count an access that has faulted. Call this from the exception handler, in any context. */
void msrshim_audit(struct pt_regs *regs, u32 msr, bool write);

/*
 * Copy the name of the latest caller of an access to @name, which has MSRSHIM_CALLER_LEN bytes.
 * If no caller is known, @name is left unchanged.
 */
void msrshim_audit_caller(u32 msr, bool write, char *name);

/* List up to @most accesses, the most frequent first. */
int msrshim_audit_show(struct seq_file *m, unsigned int most);

/* Forget all counts. */
void msrshim_audit_reset(void);
#else
/* Always false. It exists so that the code which uses it needs no #ifdef. */
static bool msrshim_audit_enabled __maybe_unused;

static inline void msrshim_audit_start(void) {}
static inline void msrshim_audit_stop(void) {}
static inline void msrshim_audit(struct pt_regs *regs, u32 msr, bool write) {}
static inline void msrshim_audit_caller(u32 msr, bool write, char *name) {}
static inline void msrshim_audit_reset(void) {}

static inline int msrshim_audit_show(struct seq_file *m, unsigned int most)
{
	seq_puts(m, "# no audit: the driver was built without CONFIG_XEN_MSRSHIM_AUDIT\n");
	return 0;
}
#endif

#endif
