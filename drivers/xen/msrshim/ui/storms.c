// SPDX-License-Identifier: GPL-2.0-only
/* Report storms: each outcome once in the kernel log, and the current storms in debugfs. */
#include "internal.h"
#include "log_limit.h"

static const struct outcome {
	const char *word;	/* shown in debugfs and in the log; xen-msrshim-check parses it */
	const char *reason;	/* why the storm goes on */
} outcomes[] = {
	[MSRSHIM_STORM_ENDED] = {
		.word = "ended",
	},
	[MSRSHIM_STORM_WRITE] = {
		.word = "write",
		.reason = "a write is never skipped",
	},
	[MSRSHIM_STORM_FIXUP] = {
		.word = "fixup",
		.reason = "the fixup hook sees these reads only after the fault",
	},
	[MSRSHIM_STORM_PROTECTED] = {
		.word = "protected",
		.reason = "Linux relies on this MSR, so each read must reach Xen",
	},
	[MSRSHIM_STORM_EXEMPT] = {
		.word = "exempt",
		.reason = "a pass rule exempts it",
	},
	[MSRSHIM_STORM_DIRECT] = {
		.word = "direct",
		.reason = "the caller uses RDMSR itself, which no hook sees before the fault",
	},
	[MSRSHIM_STORM_SPREAD] = {
		.word = "spread",
		.reason = "each vCPU reads the MSR too seldom to use a remembered refusal",
	},
};

/* A program could fill the log by starting storms on one MSR after another. */
static struct ratelimit_state storm_limit = MSRSHIM_LOG_LIMIT(storm_limit, MSRSHIM_STORM_SLOTS);

static void log_storm(const struct msrshim_meter *storm)
{
	const struct outcome *outcome = &outcomes[storm->state];
	char caller[MSRSHIM_CALLER_LEN] = "an unknown caller";

	msrshim_audit_caller(storm->msr, storm->write, caller);
	if (storm->state == MSRSHIM_STORM_ENDED) {
		pr_notice("ended a storm: Xen refused reads of MSR 0x%x by %s over %d times a second, and they now fail without entering Xen\n",
			  storm->msr, caller, MSRSHIM_STORM_RATE);
		return;
	}
	pr_warn("%s of MSR 0x%x by %s fault over %d times a second, and this storm goes on (outcome: %s) because %s; for the remedy, see xen-msrshim(4)\n",
		storm->write ? "writes" : "reads", storm->msr, caller, MSRSHIM_STORM_RATE,
		outcome->word, outcome->reason);
}

/* The work function that the shim queues when a storm has an outcome that is not logged yet. */
void msrshim_log_storms(struct work_struct *work)
{
	unsigned int i;

	/* A meter has one bit in "logged" for each outcome. */
	BUILD_BUG_ON(ARRAY_SIZE(outcomes) > BITS_PER_BYTE * sizeof(msrshim_meters[0].logged));

	for (i = 0; i < MSRSHIM_STORM_SLOTS; i++) {
		struct msrshim_meter storm = msrshim_copy_meter(i);

		if (!msrshim_outcome_needs_logging(&storm, storm.state))
			continue;
		/* If the meter has been reused since the copy, one line of the log may be lost. */
		msrshim_meters[i].logged |= BIT(storm.state);
		if (__ratelimit(&storm_limit))
			log_storm(&storm);
	}
}

/* The debugfs file "storms", which lists the storms of the last second. */
int msrshim_storms_show(struct seq_file *m, void *unused)
{
	unsigned int i;

	seq_puts(m, "# msr access outcome faults caller\n");
	for (i = 0; i < MSRSHIM_STORM_SLOTS; i++) {
		struct msrshim_meter storm = msrshim_copy_meter(i);
		char caller[MSRSHIM_CALLER_LEN] = "-";

		if (!msrshim_is_outcome(storm.state) || msrshim_meter_expired(&storm))
			continue;
		msrshim_audit_caller(storm.msr, storm.write, caller);
		seq_printf(m, "0x%x %s %s %lu %s\n", storm.msr, storm.write ? "write" : "read",
			   outcomes[storm.state].word, storm.total, caller);
	}
	return 0;
}
