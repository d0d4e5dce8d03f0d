// SPDX-License-Identifier: GPL-2.0-only
/* Count the accesses that Xen refuses, by register and by caller. */
#include <linux/hashtable.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "internal.h"

#define NR_RECORDS	256
#define BUCKET_BITS	8

/**
 * struct record - how often one caller's reads or writes of one MSR have faulted
 * @node: links the record into buckets[]. Of the records of one access, the one for the
 *	latest caller comes first.
 * @msr: the register
 * @write: whether the access is a write
 * @caller_id: the id of the struct msrshim_caller that was last counted here
 * @caller: the caller's name
 * @count: the number of faults
 * @inherited: the weight of the record that this one replaced, see add_record()
 */
struct record {
	struct hlist_node node;
	u32 msr;
	bool write;
	u64 caller_id;
	char caller[MSRSHIM_CALLER_LEN];
	u64 count;
	u64 inherited;
};

/*
 * audit_lock covers the records and buckets here, and the sites in site.c.
 *
 * An MSR access can fault in an NMI, where lockdep allows no lock, so this is an
 * arch_spinlock_t. It is taken with interrupts off. That leaves one way to deadlock: an NMI,
 * or a fault in the audit itself, on a CPU that holds the lock or is waiting for it. in_audit
 * is set for all of that time, and msrshim_audit() then drops the fault instead of waiting.
 */
static arch_spinlock_t audit_lock = __ARCH_SPIN_LOCK_UNLOCKED;
static DEFINE_PER_CPU(bool, in_audit);

static struct record records[NR_RECORDS];
static unsigned int nr_records;
static DEFINE_HASHTABLE(buckets, BUCKET_BITS);	/* the records, by MSR */

/*
 * The faults that are in no record: those that could not be recorded, and the counts of
 * records that were replaced. This is atomic because msrshim_audit() may add to it without
 * the lock.
 */
static atomic64_t dropped;

/* Returns the flags for unlock_audit(). The barriers keep the lock inside in_audit. */
static __always_inline unsigned long lock_audit(void)
{
	unsigned long flags;

	local_irq_save(flags);
	__this_cpu_write(in_audit, true);
	barrier();
	arch_spin_lock(&audit_lock);
	return flags;
}

static __always_inline void unlock_audit(unsigned long flags)
{
	arch_spin_unlock(&audit_lock);
	barrier();
	__this_cpu_write(in_audit, false);
	local_irq_restore(flags);
}

static u64 weight_of(const struct record *record)
{
	return record->inherited + record->count;
}

static struct record *lightest_record(void)
{
	struct record *lightest = &records[0];
	unsigned int i;

	for (i = 1; i < nr_records; i++)
		if (weight_of(&records[i]) < weight_of(lightest))
			lightest = &records[i];
	return lightest;
}

/*
 * If the table is full, the new record replaces the lightest one and inherits its weight.
 * This is the Space-Saving algorithm. It guarantees that a caller's access stays listed
 * if it makes up more than 1 in NR_RECORDS of all faults. The inherited weight only decides
 * which record is replaced next, and is never shown.
 *
 * The new record is in no bucket yet. make_latest() links it, and hash_del() there does
 * nothing to a record that is not linked.
 */
static struct record *add_record(u32 msr, bool write, const char *caller)
{
	struct record *record;
	u64 inherited = 0;

	if (nr_records < NR_RECORDS) {
		record = &records[nr_records];
		nr_records++;
	} else {
		record = lightest_record();
		inherited = weight_of(record);
		atomic64_add(record->count, &dropped);
		hash_del(&record->node);
	}

	*record = (struct record){ .msr = msr, .write = write, .inherited = inherited };
	strscpy(record->caller, caller, sizeof(record->caller));
	return record;
}

/* Returns the record for the latest caller of this access, or NULL. */
static __always_inline struct record *find_latest(u32 msr, bool write)
{
	struct record *record;

	hash_for_each_possible(buckets, record, node, msr)
		if (record->msr == msr && record->write == write)
			return record;
	return NULL;
}

static struct record *find_by_name(u32 msr, bool write, const char *name)
{
	struct record *record;

	hash_for_each_possible(buckets, record, node, msr)
		if (record->msr == msr && record->write == write && !strcmp(record->caller, name))
			return record;
	return NULL;
}

/* Find or add the record for @caller, and move it to the front of its bucket. */
static noinline struct record *make_latest(u32 msr, bool write, const struct msrshim_caller *caller)
{
	char name[MSRSHIM_CALLER_LEN];
	struct record *record;

	msrshim_name_caller(caller, name);
	record = find_by_name(msr, write, name);
	if (!record)
		record = add_record(msr, write, name);
	record->caller_id = caller->id;
	hash_del(&record->node);
	hash_add(buckets, &record->node, msr);
	return record;
}

void msrshim_audit(struct pt_regs *regs, u32 msr, bool write)
{
	struct msrshim_caller caller;
	struct record *record;
	unsigned long flags;
	bool found;

	/* If in_audit is set then interrupts are off, so this is still the same CPU. */
	if (this_cpu_read(in_audit)) {
		atomic64_inc(&dropped);
		return;
	}
	flags = lock_audit();

	record = find_latest(msr, write);
	/*
	 * The search for the caller fails if site.c has reached its limit of look-ups for
	 * this second. The fault is then counted for the latest caller of this access.
	 */
	found = msrshim_find_caller(regs, msr, &caller);
	if (found && (!record || record->caller_id != caller.id))
		record = make_latest(msr, write, &caller);

	if (record)
		record->count++;
	else
		atomic64_inc(&dropped);
	trace_xen_msrshim_refused(msr, write, record ? record->caller : "-");
	unlock_audit(flags);
}

/* This takes the lock without testing in_audit, so it must not be called in an NMI. */
void msrshim_audit_caller(u32 msr, bool write, char *name)
{
	const struct record *record;
	unsigned long flags;

	if (!READ_ONCE(msrshim_audit_enabled))
		return;

	flags = lock_audit();
	record = find_latest(msr, write);
	if (record)
		memcpy(name, record->caller, MSRSHIM_CALLER_LEN);
	unlock_audit(flags);
}

void msrshim_audit_reset(void)
{
	unsigned long flags;

	flags = lock_audit();
	nr_records = 0;
	hash_init(buckets);
	atomic64_set(&dropped, 0);
	unlock_audit(flags);
}

/* Copy all records, so that they can be sorted and printed without the lock. Returns how many. */
static unsigned int copy_records(struct record *copy, s64 *nr_dropped)
{
	unsigned long flags;
	unsigned int count;

	flags = lock_audit();
	count = nr_records;
	memcpy(copy, records, count * sizeof(*copy));
	*nr_dropped = atomic64_read(&dropped);
	unlock_audit(flags);
	return count;
}

/* Order by descending count, and then by ascending MSR. */
static int by_count(const void *left, const void *right)
{
	const struct record *a = left, *b = right;

	if (a->count != b->count)
		return a->count < b->count ? 1 : -1;
	if (a->msr != b->msr)
		return a->msr < b->msr ? -1 : 1;
	return 0;
}

static void show_record(struct seq_file *m, const struct record *record)
{
	const char *name = msrshim_msr_name(record->msr) ?: "-";
	const char *access = record->write ? "write" : "read";

	seq_printf(m, "0x%-8x %-28s %-6s %10llu %s\n", record->msr, name, access, record->count,
		   record->caller);
}

int msrshim_audit_show(struct seq_file *m, unsigned int most)
{
	unsigned int i, count;
	struct record *copy;
	s64 nr_dropped;

	if (msrshim_hook == MSRSHIM_HOOK_NONE) {
		seq_puts(m, "# no audit: the fault handler could not be hooked\n");
		return 0;
	}

	copy = kvcalloc(NR_RECORDS, sizeof(*copy), GFP_KERNEL);
	if (!copy)
		return -ENOMEM;
	count = copy_records(copy, &nr_dropped);
	sort(copy, count, sizeof(*copy), by_count, NULL);

	if (!READ_ONCE(msrshim_audit_enabled))
		seq_puts(m, "# audit=N, so nothing is being added\n");
	seq_printf(m, "%-10s %-28s %-6s %10s %s\n", "# msr", "name", "access", "count", "caller");
	for (i = 0; i < min(count, most); i++)
		show_record(m, &copy[i]);
	if (count > most)
		seq_printf(m, "# and %u more\n", count - most);
	seq_printf(m, "# dropped: %lld\n", nr_dropped);

	kvfree(copy);
	return 0;
}
