// SPDX-License-Identifier: GPL-2.0-only
/* Count the accesses that Xen refuses. They come in any context, so nothing here locks. */
#include <linux/hash.h>
#include <linux/irq_work.h>
#include <linux/jhash.h>
#include <linux/jiffies.h>
#include <linux/mutex.h>
#include <linux/rcupdate.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "msrshim.h"
#include "trace.h"

#define NR_RECORDS	256
#define METER_BITS	6
#define STORM_RATE	200		/* in one second */
#define STORM_QUIET	(600 * HZ)

struct refusal {
	u32 msr;
	bool write;
	char caller[MSRSHIM_CALLER_LEN];
};

/* Claimed by setting key; whole once ready is set. */
struct record {
	atomic64_t key;
	atomic64_t count;
	bool ready;
	struct refusal what;
};

/* A race between CPUs can cost a meter one second's count, no more. */
struct meter {
	u64 access;
	unsigned long since;
	unsigned long warned;
	atomic_t count;
};

static struct record records[NR_RECORDS];
static struct meter meters[1 << METER_BITS];
static atomic64_t dropped;
static bool resetting, metering;
static DEFINE_MUTEX(reader_lock);	/* a listing against a reset */

static struct refusal storm;
static atomic_t storm_pending;

/* Deferred, because the fault may have come under a lock that the console needs. */
static void report_storm(struct irq_work *work)
{
	char advice[64] = "no rule can stop that";

	if (!storm.write && !msrshim_msr_protected(storm.msr))
		snprintf(advice, sizeof(advice), "the rule 0x%x=stub:0 would stop that", storm.msr);
	pr_warn_ratelimited("%s of MSR 0x%x by %s fault over %d times a second; %s\n",
			    storm.write ? "writes" : "reads", storm.msr, storm.caller,
			    STORM_RATE, advice);
	atomic_set_release(&storm_pending, 0);
}

static DEFINE_IRQ_WORK(storm_work, report_storm);

static u64 access_of(const struct refusal *what)
{
	return (u64)what->msr << 32 | what->write << 1 | 1;
}

static void meter(const struct refusal *what)
{
	u64 access = access_of(what);
	struct meter *m = &meters[hash_64(access, METER_BITS)];
	unsigned long now = jiffies, warned;

	if (READ_ONCE(m->access) != access) {
		/* A storm keeps its meter against a passer-by. */
		if (atomic_read(&m->count) > 1 && now - READ_ONCE(m->since) <= HZ)
			return;
		WRITE_ONCE(m->access, access);
		WRITE_ONCE(m->warned, 0);
		WRITE_ONCE(m->since, now - 2 * HZ);
	}
	if (now - READ_ONCE(m->since) > HZ) {
		WRITE_ONCE(m->since, now);
		atomic_set(&m->count, 0);
	}

	warned = READ_ONCE(m->warned);
	if (atomic_inc_return(&m->count) <= STORM_RATE || (warned && now - warned < STORM_QUIET) ||
	    atomic_xchg(&storm_pending, 1))
		return;
	WRITE_ONCE(m->warned, now ?: 1);
	storm = *what;
	irq_work_queue(&storm_work);
}

static void record(const struct refusal *what)
{
	u32 hash = jhash(what->caller, strlen(what->caller), what->msr);
	s64 key = access_of(what) | hash << 2;
	unsigned int i;

	for (i = 0; i < NR_RECORDS; i++) {
		struct record *r = &records[(hash + i) % NR_RECORDS];
		s64 owner = atomic64_read(&r->key) ?: atomic64_cmpxchg(&r->key, 0, key);

		if (owner && owner != key)
			continue;
		atomic64_inc(&r->count);
		if (!owner) {
			r->what = *what;
			/* Pairs with msrshim_audit_show(). */
			smp_store_release(&r->ready, true);
		}
		return;
	}
	atomic64_inc(&dropped);
}

/* From the #GP handler, with interrupts off: an RCU read-side section. */
void msrshim_audit(struct pt_regs *regs, u32 msr, bool write)
{
	struct refusal what = { .msr = msr, .write = write };

	preempt_disable_notrace();
	msrshim_name_caller(regs, msr, what.caller);
	trace_xen_msrshim_refused(msr, write, what.caller);
	/* Pairs with msrshim_audit_reset(). */
	if (!smp_load_acquire(&resetting))
		record(&what);
	if (READ_ONCE(metering))
		meter(&what);
	preempt_enable_notrace();
}

void msrshim_audit_reset(void)
{
	mutex_lock(&reader_lock);
	WRITE_ONCE(resetting, true);
	synchronize_rcu();
	memset(records, 0, sizeof(records));
	atomic64_set(&dropped, 0);
	/* The records are empty before anyone adds to them. */
	smp_store_release(&resetting, false);
	mutex_unlock(&reader_lock);
}

struct line {
	s64 count;
	const struct refusal *what;
};

static int by_count(const void *left, const void *right)
{
	const struct line *a = left, *b = right;

	if (a->count != b->count)
		return a->count < b->count ? 1 : -1;
	return (a->what->msr > b->what->msr) - (a->what->msr < b->what->msr);
}

/* List the @most frequent. */
int msrshim_audit_show(struct seq_file *m, unsigned int most)
{
	unsigned int i, nr_lines = 0;
	struct line *lines;

	if (!msrshim_faults_hooked) {
		seq_puts(m, "# no audit: the fault handler could not be hooked\n");
		return 0;
	}

	lines = kcalloc(NR_RECORDS, sizeof(*lines), GFP_KERNEL);
	if (!lines)
		return -ENOMEM;

	mutex_lock(&reader_lock);
	for (i = 0; i < NR_RECORDS; i++) {
		const struct record *r = &records[i];

		/* Pairs with record(). */
		if (smp_load_acquire(&r->ready))
			lines[nr_lines++] = (struct line){ atomic64_read(&r->count), &r->what };
	}
	sort(lines, nr_lines, sizeof(*lines), by_count, NULL);

	seq_printf(m, "%-10s %-28s %-6s %10s %s\n", "# msr", "name", "access", "count", "caller");
	for (i = 0; i < min(nr_lines, most); i++) {
		const struct refusal *what = lines[i].what;

		seq_printf(m, "0x%-8x %-28s %-6s %10lld %s\n", what->msr,
			   msrshim_msr_name(what->msr) ?: "-", what->write ? "write" : "read",
			   lines[i].count, what->caller);
	}
	if (nr_lines > most)
		seq_printf(m, "# and %u more\n", nr_lines - most);
	seq_printf(m, "# dropped: %lld\n", atomic64_read(&dropped));
	mutex_unlock(&reader_lock);

	kfree(lines);
	return 0;
}

/* Built in, faults are counted from early boot, when there is no irq_work yet. */
void __init msrshim_audit_start(void)
{
	WRITE_ONCE(metering, true);
}

void msrshim_audit_stop(void)
{
	irq_work_sync(&storm_work);
}
