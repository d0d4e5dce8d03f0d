/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The audit
 *
 * The hooks bring each MSR access that Xen refused here, to be counted by register
 * and caller. To name a caller costs as much as a dozen faults, so that is done once
 * for each place in the code, and later faults from that place are recognized.
 */
#ifndef MSRSHIM_AUDIT_H
#define MSRSHIM_AUDIT_H

#include <linux/seq_file.h>

struct pt_regs;

/* For msrshim_note_sender(), where a request is not for one known CPU or MSR. */
#define MSRSHIM_ANY U32_MAX

/* Remember who asks @cpu for an access, in case it faults. Only with the audit; not in an NMI. */
void msrshim_note_sender(u32 cpu, u32 msr, unsigned long return_address);

#define MSRSHIM_AUDITS IS_ENABLED(CONFIG_XEN_MSRSHIM_AUDIT)

#ifdef CONFIG_XEN_MSRSHIM_AUDIT
extern bool msrshim_audit_enabled;

/* Built in, faults are counted before the start too. It must come before any module loads. */
void msrshim_audit_start(void);
void msrshim_audit_stop(void);

/* From the fault handler, in any context. */
void msrshim_audit(struct pt_regs *regs, u32 msr, bool write);

/* Copy the name of the latest caller into MSRSHIM_CALLER_LEN bytes, if there is one. */
void msrshim_audit_caller(u32 msr, bool write, char *name);

/* List up to @most accesses, the most frequent first. */
int msrshim_audit_show(struct seq_file *m, unsigned int most);
void msrshim_audit_reset(void);
#else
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
