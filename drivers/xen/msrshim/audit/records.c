// SPDX-License-Identifier: GPL-2.0-only
/* Count the accesses that Xen refuses, by register and by caller. */
#include <linux/hashtable.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "internal.h"

#define NR_RECORDS	256
#define BUCKET_BITS	8

struct record {
	struct hlist_node node;	/* of one access's records, the latest caller's comes first */
	u32 msr;
	bool write;
	u64 caller_id;
	char caller[MSRSHIM_CALLER_LEN];
	u64 count;
	u64 inherited;		/* the weight of the record that this one replaced */
};

/*
 * A fault can come in an NMI, where lockdep allows no lock. This one is safe
 * there, because an NMI that interrupts the audit itself does not wait for it.
 */
static arch_spinlock_t audit_lock = __ARCH_SPIN_LOCK_UNLOCKED;
static DEFINE_PER_CPU(bool, in_audit);

static struct record records[NR_RECORDS];
static unsigned int nr_records;
static DEFINE_HASHTABLE(buckets, BUCKET_BITS);
static atomic64_t dropped;

static __always_inline bool lock_audit(unsigned long *flags)
{
	local_irq_save(*flags);
	if (__this_cpu_read(in_audit)) {
		local_irq_restore(*flags);
		return false;
	}
	__this_cpu_write(in_audit, true);
	barrier();
	arch_spin_lock(&audit_lock);
	return true;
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

/*
 * In a full table, a new record takes the place and the weight of the lightest.
 * So whatever makes up more than 1 in NR_RECORDS of all faults stays listed.
 */
static struct record *add_record(u32 msr, bool write, const char *caller)
{
	struct record *record = &records[0];
	u64 inherited = 0;
	unsigned int i;

	if (nr_records < NR_RECORDS) {
		record = &records[nr_records++];
	} else {
		for (i = 1; i < NR_RECORDS; i++)
			if (weight_of(&records[i]) < weight_of(record))
				record = &records[i];
		inherited = weight_of(record);
		atomic64_add(record->count, &dropped);
		hash_del(&record->node);
	}

	*record = (struct record){ .msr = msr, .write = write, .inherited = inherited };
	strscpy(record->caller, caller, sizeof(record->caller));
	return record;
}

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

/* Find or add the record of @caller, which is not this access's latest caller yet. */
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

	if (!lock_audit(&flags)) {
		atomic64_inc(&dropped);
		return;
	}

	/* A fault whose caller cannot be found now is put down to the latest one. */
	record = find_latest(msr, write);
	if (msrshim_find_caller(regs, msr, &caller) && (!record || record->caller_id != caller.id))
		record = make_latest(msr, write, &caller);

	if (record)
		record->count++;
	else
		atomic64_inc(&dropped);
	trace_xen_msrshim_refused(msr, write, record ? record->caller : "-");
	unlock_audit(flags);
}

void msrshim_audit_caller(u32 msr, bool write, char *name)
{
	const struct record *record;
	unsigned long flags;

	if (!READ_ONCE(msrshim_audit_enabled) || WARN_ON(!lock_audit(&flags)))
		return;
	record = find_latest(msr, write);
	if (record)
		memcpy(name, record->caller, MSRSHIM_CALLER_LEN);
	unlock_audit(flags);
}

void msrshim_audit_reset(void)
{
	unsigned long flags;

	if (WARN_ON(!lock_audit(&flags)))
		return;
	nr_records = 0;
	hash_init(buckets);
	atomic64_set(&dropped, 0);
	unlock_audit(flags);
}

/* Returns how many there are. */
static unsigned int copy_records(struct record *copy, s64 *nr_dropped)
{
	unsigned long flags;
	unsigned int count;

	if (WARN_ON(!lock_audit(&flags)))
		return 0;
	count = nr_records;
	memcpy(copy, records, count * sizeof(*copy));
	*nr_dropped = atomic64_read(&dropped);
	unlock_audit(flags);
	return count;
}

static int by_count(const void *left, const void *right)
{
	const struct record *a = left, *b = right;

	if (a->count != b->count)
		return a->count < b->count ? 1 : -1;
	return (a->msr > b->msr) - (a->msr < b->msr);
}

int msrshim_audit_show(struct seq_file *m, unsigned int most)
{
	unsigned int i, count;
	struct record *copy;
	s64 nr_dropped = 0;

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
	for (i = 0; i < min(count, most); i++) {
		const struct record *record = &copy[i];

		seq_printf(m, "0x%-8x %-28s %-6s %10llu %s\n", record->msr,
			   msrshim_msr_name(record->msr) ?: "-", record->write ? "write" : "read",
			   record->count, record->caller);
	}
	if (count > most)
		seq_printf(m, "# and %u more\n", count - most);
	seq_printf(m, "# dropped: %lld\n", nr_dropped);

	kvfree(copy);
	return 0;
}
