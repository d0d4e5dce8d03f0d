// SPDX-License-Identifier: GPL-2.0-only
/* Count the accesses that Xen refuses, by register and by caller. */
#include <linux/hashtable.h>
#include <linux/mm.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/spinlock.h>

#include "internal.h"

#define NR_RECORDS	256
#define BUCKET_BITS	8

struct record {
	struct hlist_node node;
	struct msrshim_refusal what;
	struct msrshim_meter meter;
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

static bool is_same(const struct msrshim_refusal *a, const struct msrshim_refusal *b)
{
	unsigned int i;

	if (a->msr != b->msr || a->write != b->write)
		return false;
	for (i = 0; i < ARRAY_SIZE(a->caller.words); i++) {
		if (a->caller.words[i] != b->caller.words[i])
			return false;
		if (!a->caller.words[i])
			break;
	}
	return true;
}

static u64 weight_of(const struct record *record)
{
	return record->inherited + record->count;
}

/*
 * In a full table, a new record takes the place and the weight of the lightest.
 * So whatever makes up more than 1 in NR_RECORDS of all faults stays listed.
 */
static noinline struct record *add_record(const struct msrshim_refusal *what)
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

	*record = (struct record){ .what = *what, .inherited = inherited };
	hash_add(buckets, &record->node, what->msr);
	return record;
}

static struct record *find_record(const struct msrshim_refusal *what)
{
	struct record *record;

	hash_for_each_possible(buckets, record, node, what->msr)
		if (is_same(&record->what, what))
			return record;
	return add_record(what);
}

void msrshim_audit(struct pt_regs *regs, u32 msr, bool write)
{
	struct msrshim_refusal what __uninitialized;
	struct record *record;
	unsigned long flags;

	if (!lock_audit(&flags)) {
		atomic64_inc(&dropped);
		return;
	}

	what.msr = msr;
	what.write = write;
	msrshim_name_caller(regs, &what);
	record = find_record(&what);
	record->count++;
	msrshim_meter_refusal(&record->meter, &what);
	unlock_audit(flags);

	trace_xen_msrshim_refused(msr, write, what.caller.text);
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
	return (a->what.msr > b->what.msr) - (a->what.msr < b->what.msr);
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
		const struct msrshim_refusal *what = &copy[i].what;
		const char *name = msrshim_msr_name(what->msr);

		seq_printf(m, "0x%-8x %-28s %-6s %10llu %s\n", what->msr, name ? name : "-",
			   what->write ? "write" : "read", copy[i].count, what->caller.text);
	}
	if (count > most)
		seq_printf(m, "# and %u more\n", count - most);
	seq_printf(m, "# dropped: %lld\n", nr_dropped);

	kvfree(copy);
	return 0;
}
