// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who asked another CPU for an access. That CPU's stack does not tell, so each
 * request is noted on entry to rdmsr_safe_on_cpu() and its kin. If two tasks ask
 * one CPU for one MSR at the same moment, both faults go to the later one.
 * The notes have no lock, so one that is overwritten meanwhile can misname a caller.
 */
#include "internal.h"

#define NR_NOTES 64

/* It is defined here because the rest of the audit calls this file, and not the reverse. */
bool msrshim_audit_enabled __read_mostly = true;

static struct msrshim_sender notes[NR_NOTES];
static atomic_t nr_noted;

void msrshim_note_sender(u32 cpu, u32 msr, unsigned long return_address)
{
	struct msrshim_sender *note;
	u32 nr;

	if (!READ_ONCE(msrshim_audit_enabled))
		return;
	nr = atomic_inc_return(&nr_noted);
	note = &notes[nr % NR_NOTES];
	memcpy(note->comm, current->comm, TASK_COMM_LEN);
	note->cpu = cpu;
	note->msr = msr;
	note->return_address = return_address;
	note->when = jiffies;
	/* Pairs with msrshim_next_sender(). */
	smp_store_release(&note->nr, nr);
}

/* The next older request to this CPU for @msr, or NULL. @age starts as 0. */
const struct msrshim_sender *msrshim_next_sender(u32 msr, unsigned int *age)
{
	while (*age < NR_NOTES) {
		u32 nr = atomic_read(&nr_noted) - (*age)++;
		const struct msrshim_sender *note = &notes[nr % NR_NOTES];

		/* Pairs with msrshim_note_sender(). */
		if (smp_load_acquire(&note->nr) == nr && jiffies - note->when <= HZ &&
		    (note->cpu == smp_processor_id() || note->cpu == MSRSHIM_ANY) &&
		    (note->msr == msr || note->msr == MSRSHIM_ANY))
			return note;
	}
	return NULL;
}
