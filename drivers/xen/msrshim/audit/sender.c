// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who asked another CPU for an access. That CPU's stack does not tell, so each
 * request is noted on entry to rdmsr_safe_on_cpu() and its kin. If two tasks ask
 * one CPU for one MSR at the same moment, both faults go to the later one.
 */
#include <linux/jiffies.h>
#include <linux/smp.h>

#include "internal.h"

#define NR_NOTES 64

/* It is defined here because the rest of the audit calls this file, and not the reverse. */
bool msrshim_audit_enabled __read_mostly = true;

/* A ring. A note is being written while its sequence is odd. */
static struct note {
	unsigned int sequence;
	struct msrshim_sender sender;
} notes[NR_NOTES];
static atomic_t nr_noted;

void msrshim_note_sender(u32 cpu, u32 msr, unsigned long return_address)
{
	unsigned int nr;
	struct note *note;

	if (!READ_ONCE(msrshim_audit_enabled))
		return;

	nr = atomic_inc_return(&nr_noted);
	note = &notes[nr % NR_NOTES];
	WRITE_ONCE(note->sequence, 2 * nr - 1);
	smp_wmb();	/* pairs with the second barrier in copy_note() */
	note->sender.cpu = cpu;
	note->sender.msr = msr;
	note->sender.return_address = return_address;
	note->sender.when = jiffies;
	memcpy(note->sender.comm, current->comm, TASK_COMM_LEN);
	smp_wmb();	/* pairs with the first */
	WRITE_ONCE(note->sequence, 2 * nr);
}

/* False if note number @nr is not whole, or has been overwritten. */
static bool copy_note(unsigned int nr, struct msrshim_sender *sender)
{
	const struct note *note = &notes[nr % NR_NOTES];

	if (READ_ONCE(note->sequence) != 2 * nr)
		return false;
	smp_rmb();	/* see msrshim_note_sender() */
	*sender = note->sender;
	smp_rmb();	/* likewise */
	return READ_ONCE(note->sequence) == 2 * nr;
}

/* The latest request to this CPU for @msr. */
bool msrshim_find_sender(u32 msr, struct msrshim_sender *sender)
{
	unsigned int age, latest = atomic_read(&nr_noted);
	u32 cpu = raw_smp_processor_id();

	for (age = 0; age < NR_NOTES; age++) {
		enum msrshim_role role;

		if (!copy_note(latest - age, sender))
			continue;
		if (!sender->return_address || jiffies - sender->when > HZ)
			break;
		if ((sender->cpu != cpu && sender->cpu != MSRSHIM_ANY) ||
		    (sender->msr != msr && sender->msr != MSRSHIM_ANY))
			continue;
		/* Where one of these functions calls another, the outer one's note is older. */
		role = msrshim_symbol_at(sender->return_address - 1)->role;
		if (role == ROLE_CALLER || role == ROLE_DEVICE)
			return true;
	}
	return false;
}
