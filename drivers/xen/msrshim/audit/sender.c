// SPDX-License-Identifier: GPL-2.0-only
/*
 * Remember who asked another CPU for an MSR access.
 *
 * If such an access faults, the stack of the CPU that made it does not show who asked. So
 * the hook on rdmsr_safe_on_cpu() and related functions leaves a note of each request in a
 * ring, and the fault is attributed to the newest note that matches. If two tasks ask one
 * CPU for one MSR at the same moment, both faults are attributed to the later task.
 *
 * The ring has no lock. A writer claims a slot by taking the next serial number, fills the
 * slot, and stores that number in it last. A reader ignores a slot that does not have the
 * number it expects, and so skips a note that is still being written. If the ring wraps
 * around while a note is being read, the reader can see parts of two notes. The audit then
 * names the wrong caller, and nothing worse: the address is only passed to kallsyms, and
 * the task's name is copied with a limit on its length.
 */
#include "internal.h"

#define NR_NOTES 64

/* This is defined here so that sender.c depends on no other file of the audit. */
bool msrshim_audit_enabled __read_mostly = true;

static struct msrshim_sender notes[NR_NOTES];
static atomic_t nr_noted;	/* the serial number of the newest note */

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
	/* Publish the note. Pairs with the acquire in msrshim_next_sender(). */
	smp_store_release(&note->nr, nr);
}

/* Whether @note is of a request to this CPU for @msr, made within the last second. */
static bool note_matches(const struct msrshim_sender *note, u32 msr)
{
	if (jiffies - note->when > HZ)
		return false;
	if (note->cpu != smp_processor_id() && note->cpu != MSRSHIM_ANY)
		return false;
	return note->msr == msr || note->msr == MSRSHIM_ANY;
}

/*
 * Iterate over the notes of requests to this CPU for @msr, the newest first. Set *@age to 0
 * before the first call. Returns NULL when there are no more.
 */
const struct msrshim_sender *msrshim_next_sender(u32 msr, unsigned int *age)
{
	while (*age < NR_NOTES) {
		u32 nr = atomic_read(&nr_noted) - *age;
		const struct msrshim_sender *note = &notes[nr % NR_NOTES];

		*age += 1;
		/* Pairs with the release in msrshim_note_sender(). */
		if (smp_load_acquire(&note->nr) == nr && note_matches(note, msr))
			return note;
	}
	return NULL;
}
