// SPDX-License-Identifier: GPL-2.0-only
/* Tell of storms: once each in the log, and those of the moment in a file. */
#include "internal.h"

/* These two are in the order of enum msrshim_storm_state. */
static const char * const words[] = {
	"calm", "begun", "ended", "write", "fixup", "protected", "exempt", "direct", "spread"
};

static const char * const reasons[] = {
	[MSRSHIM_STORM_WRITE] = "a write is never skipped, so stop the caller",
	"the fixup hook sees these reads only after the fault, so stop the caller, or use a kernel with CONFIG_XEN_PV=y and CONFIG_XEN_MSRSHIM=y",
	"Linux relies on this MSR, so its refusal is not remembered; stop the caller",
	"a pass rule exempts it, so drop that, or follow it with ",
	"the caller uses RDMSR itself, which no hook sees before the fault, so stop it",
	"each vCPU reads it too seldom to use a remembered refusal, so store ",
};

/* A program can make storms on ever new registers. */
static DEFINE_RATELIMIT_STATE(storm_limit, 600 * HZ, MSRSHIM_STORM_SLOTS);

static void log_storm(const struct msrshim_meter *storm)
{
	char caller[MSRSHIM_CALLER_LEN] = "an unknown caller", rule[128] = "";

	msrshim_audit_caller(storm->msr, storm->write, caller);
	if (storm->state == MSRSHIM_STORM_ENDED) {
		pr_notice("ended a storm: Xen refused reads of MSR 0x%x by %s over %d times a second, and they now fail without entering Xen\n",
			  storm->msr, caller, MSRSHIM_STORM_RATE);
		return;
	}
	if (storm->state == MSRSHIM_STORM_EXEMPT || storm->state == MSRSHIM_STORM_SPREAD)
		snprintf(rule, sizeof(rule), __is_defined(MODULE) ?
			 "\"options xen-msrshim rules=+0x%x=fail\" in /etc/modprobe.d" :
			 "xen_msrshim.rules=+0x%x=fail on the kernel's command line", storm->msr);
	pr_warn("%s of MSR 0x%x by %s fault over %d times a second; %s%s\n",
		storm->write ? "writes" : "reads", storm->msr, caller, MSRSHIM_STORM_RATE,
		reasons[storm->state], rule);
}

void msrshim_log_storms(struct work_struct *work)
{
	unsigned int i;

	ratelimit_set_flags(&storm_limit, RATELIMIT_MSG_ON_RELEASE);
	for (i = 0; i < MSRSHIM_STORM_SLOTS; i++) {
		struct msrshim_meter storm = msrshim_copy_meter(i);

		if (storm.state < MSRSHIM_STORM_ENDED || (storm.logged & BIT(storm.state)))
			continue;
		msrshim_meters[i].logged |= BIT(storm.state);
		if (__ratelimit(&storm_limit))
			log_storm(&storm);
	}
}

int msrshim_storms_show(struct seq_file *m, void *unused)
{
	unsigned int i;

	seq_puts(m, "# msr access outcome faults caller\n");
	for (i = 0; i < MSRSHIM_STORM_SLOTS; i++) {
		struct msrshim_meter storm = msrshim_copy_meter(i);
		char caller[MSRSHIM_CALLER_LEN] = "-";

		if (storm.state < MSRSHIM_STORM_ENDED || jiffies - storm.since > HZ)
			continue;
		msrshim_audit_caller(storm.msr, storm.write, caller);
		seq_printf(m, "0x%x %s %s %lu %s\n", storm.msr, storm.write ? "write" : "read",
			   words[storm.state], storm.total, caller);
	}
	return 0;
}
