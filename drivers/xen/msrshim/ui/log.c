// SPDX-License-Identifier: GPL-2.0-only
/*
 * Log what a sweep found and did.
 *
 * Each topic is one kind of log line, with a function that writes that line for a pCPU.
 * pCPUs whose lines would be the same share one line, such as "pCPUs 0-7 are throttled".
 */
#include "internal.h"
#include "log_limit.h"

#define LINE_SIZE	400
#define SUBJECT_SIZE	(LINE_SIZE / 2)
#define ELLIPSIS	"..."

#define HOW_TO_CLEAR "to clear it, write 1 to /sys/hypervisor/msrshim/repair"
#define PARKED_NOTE \
	"; parked siblings can't be reached, and may slow their cores if they are throttled"

/* The pCPUs that a line is about, and the verbs that agree with their number. */
struct subject {
	const char *name;
	const char *is;
	const char *was;
	const char *runs;
};

static const struct subject one_pcpu = { .name = "", .is = "is", .was = "was", .runs = "runs" };
static const struct subject many_pcpus = { .name = "", .is = "are", .was = "were", .runs = "run" };

struct topic {
	/* Write the line for @pcpu and return its length, or 0 if the topic doesn't apply. */
	int (*describe)(char *line, const struct msrshim_pcpu *pcpu, const struct subject *who);
	bool warning;		/* log it as a warning, and not as a notice */
	bool skip_if_routine;	/* leave it out of routine sweeps, which log only changes */
};

/* Firmware that throttles again and again must not fill the log. */
static struct ratelimit_state routine_limit = MSRSHIM_LOG_LIMIT(routine_limit, MSRSHIM_LOG_LINES);

static int describe_released(char *line, const struct msrshim_pcpu *pcpu, const struct subject *who)
{
	if (!pcpu->outcome.released)
		return 0;
	return scnprintf(line, LINE_SIZE, "%s %s no longer held by ACPI; the state is now %s",
			 who->name, who->is, msrshim_state_names[pcpu->state]);
}

static int describe_ended(char *line, const struct msrshim_pcpu *pcpu, const struct subject *who)
{
	if (!pcpu->outcome.ended || !pcpu->id.online)
		return 0;
	return scnprintf(line, LINE_SIZE, "%s %s no longer throttled", who->name, who->is);
}

static const char *why_still_throttled(const struct msrshim_pcpu *pcpu)
{
	if (pcpu->state == MSRSHIM_HELD)
		return "ACPI's _TPC asks for throttling, so the driver leaves it on";
	if (pcpu->outcome.waits_to_cool)
		return "the throttling may be protecting a hot CPU";
	if (pcpu->outcome.left_alone)
		return "someone may have chosen that level, so the driver leaves it alone; "
		       HOW_TO_CLEAR;
	return HOW_TO_CLEAR;
}

static int describe_throttled(char *line, const struct msrshim_pcpu *pcpu,
			      const struct subject *who)
{
	const struct msrshim_outcome *outcome = &pcpu->outcome;

	if (!outcome->found || !outcome->modulation)
		return 0;
	/* A pCPU that goes offline during its repair has both "found" and "ended". */
	if (outcome->repaired || outcome->ended)
		return 0;
	return scnprintf(line, LINE_SIZE, "%s %s throttled (0x19a is %#x); %s",
			 who->name, who->is, outcome->modulation, why_still_throttled(pcpu));
}

static int describe_hot(char *line, const struct msrshim_pcpu *pcpu, const struct subject *who)
{
	if (!pcpu->outcome.waits_to_cool)
		return 0;
	return scnprintf(line, LINE_SIZE,
			 "%s %s at a thermal limit or under PROCHOT; the repair waits until the limit ends",
			 who->name, who->is);
}

static int describe_epb_error(char *line, const struct msrshim_pcpu *pcpu,
			      const struct subject *who)
{
	int err = pcpu->outcome.epb_err;

	if (!err)
		return 0;
	return scnprintf(line, LINE_SIZE, "%s: cannot set the energy bias: error %d%s",
			 who->name, err, err == -EPERM ? " (" MSRSHIM_PIN_BAN ")" : "");
}

static int describe_limit(char *line, const struct msrshim_pcpu *pcpu, const struct subject *who)
{
	if (!pcpu->outcome.limit)
		return 0;
	return scnprintf(line, LINE_SIZE,
			 "%s %s at a hardware limit (%s); run xen-msrshim-check for details",
			 who->name, who->is, msrshim_limit_names[pcpu->outcome.limit]);
}

static int describe_no_gain(char *line, const struct msrshim_pcpu *pcpu, const struct subject *who)
{
	const struct msrshim_outcome *outcome = &pcpu->outcome;

	if (outcome->still_slowed)
		return scnprintf(line, LINE_SIZE,
				 "%s %s still slowed after the repair; possible causes are a throttled sibling thread and heat",
				 who->name, who->is);

	/* The other two lines are for a write to a register that could not be read. */
	if (!outcome->written || outcome->modulation)
		return 0;
	if (outcome->speedup == SPEEDUP_NONE)
		return scnprintf(line, LINE_SIZE, "%s %s not throttled just now",
				 who->name, who->was);
	if (outcome->speedup == SPEEDUP_UNKNOWN)
		return scnprintf(line, LINE_SIZE,
				 "timing was disturbed, so it is unknown whether %s %s throttled",
				 who->name, who->was);
	return 0;
}

static int describe_repaired(char *line, const struct msrshim_pcpu *pcpu, const struct subject *who)
{
	unsigned int tenths = DIV_ROUND_CLOSEST(pcpu->speedup, 10);
	u8 modulation = pcpu->outcome.modulation;
	int len;

	if (!pcpu->outcome.repaired)
		return 0;

	if (tenths)
		len = scnprintf(line, LINE_SIZE, "%s %s throttled, and now %s %u.%u times as fast",
				who->name, who->was, who->runs, tenths / 10, tenths % 10);
	else
		len = scnprintf(line, LINE_SIZE, "%s %s throttled, and %s repaired",
				who->name, who->was, who->is);
	if (modulation)
		len += scnprintf(line + len, LINE_SIZE - len, " (0x19a was %#x)", modulation);
	return len;
}

/* In the order in which they are logged. */
static const struct topic topics[] = {
	{ .describe = describe_released },
	{ .describe = describe_ended },
	{ .describe = describe_throttled, .warning = true },
	{ .describe = describe_hot },
	{ .describe = describe_epb_error, .warning = true },
	{ .describe = describe_limit },
	{ .describe = describe_no_gain, .skip_if_routine = true },
	{ .describe = describe_repaired },
};

/* These are too large for the stack. The sweep lock covers them. */
static DECLARE_BITMAP(group, MSRSHIM_MAX_PCPUS);	/* the pCPUs of the current line */
static DECLARE_BITMAP(logged, MSRSHIM_MAX_PCPUS);	/* those done for the current topic */
static char group_line[LINE_SIZE];
static char other_line[LINE_SIZE];
static char group_name[SUBJECT_SIZE];

/* Put in @group every pCPU whose line, without a name, is the same as @group_line. */
static void collect_group(const struct topic *topic)
{
	const struct msrshim_pcpu *pcpu;
	int len;

	bitmap_zero(group, MSRSHIM_MAX_PCPUS);
	for_each_pcpu(pcpu) {
		len = topic->describe(other_line, pcpu, &one_pcpu);
		if (!len || strcmp(group_line, other_line))
			continue;
		__set_bit(pcpu->nr, group);
		__set_bit(pcpu->nr, logged);
	}
}

/* Name @group, like "pCPU 3" or "pCPUs 0-2,5". A list that is too long ends in "...". */
static struct subject group_subject(void)
{
	bool several = bitmap_weight(group, MSRSHIM_MAX_PCPUS) > 1;
	struct subject who = several ? many_pcpus : one_pcpu;
	int len;

	len = snprintf(group_name, SUBJECT_SIZE, "pCPU%s %*pbl", several ? "s" : "",
		       MSRSHIM_MAX_PCPUS, group);
	if (len >= SUBJECT_SIZE)
		strscpy(strrchr(group_name, ',') - strlen(ELLIPSIS), ELLIPSIS, sizeof(ELLIPSIS));
	who.name = group_name;
	return who;
}

static void log_topic(const struct topic *topic, const struct msrshim_sweep *sweep)
{
	bool routine = !sweep->occasion;
	const struct msrshim_pcpu *pcpu;
	struct subject who;
	int len;

	if (routine && topic->skip_if_routine)
		return;

	bitmap_zero(logged, MSRSHIM_MAX_PCPUS);
	for_each_pcpu(pcpu) {
		if (test_bit(pcpu->nr, logged))
			continue;
		len = topic->describe(group_line, pcpu, &one_pcpu);
		if (!len)
			continue;

		collect_group(topic);
		who = group_subject();
		topic->describe(group_line, pcpu, &who);

		if (routine && !__ratelimit(&routine_limit))
			continue;
		if (topic->warning)
			pr_warn("%s\n", group_line);
		else
			pr_notice("%s\n", group_line);
	}
}

/* Say how a repair reaches a pCPU, or why it cannot. */
const char *msrshim_describe_route(void)
{
	if (msrshim_host_lacks(MSR_IA32_THERM_CONTROL))
		return "these CPUs have no clock modulation";
	if (msrshim_op_can_write(MSR_IA32_THERM_CONTROL))
		return "read and verified through XENPF_msr_op";
	if (!msrshim_check_write(MSR_IA32_THERM_CONTROL))
		return "dom0 can switch throttling off, but cannot read the setting back";
	if (!xen_pv_domain())
		return "a PVH dom0 needs a Xen with XENPF_msr_op to reach the pCPUs";
	if (boot_cpu_data.x86_vendor != X86_VENDOR_INTEL)
		return "only Intel CPUs can be reached without XENPF_msr_op";
	if (msrshim_pin_check() == -EPERM)
		return "with " MSRSHIM_PIN_BAN ", dom0 needs XENPF_msr_op to reach the pCPUs";
	if (msrshim_pin_check() == -EOPNOTSUPP)
		return "pinning may be unsafe with this Xen scheduler, so dom0 needs XENPF_msr_op";
	return "the kernel threads for pinning could not be started";
}

unsigned int msrshim_count_parked(void)
{
	const struct msrshim_pcpu *pcpu;
	unsigned int parked = 0;

	for_each_pcpu(pcpu)
		if (msrshim_is_parked(&pcpu->id))
			parked++;
	return parked;
}

/* Log the sweep's summary: its occasion, the number of pCPUs in each state, and the status. */
static void log_summary(const struct msrshim_sweep *sweep)
{
	char states[MSRSHIM_NR_STATES * sizeof(", 99999 unreachable")] = "";
	enum msrshim_status status = MSRSHIM_HEALTHY;
	const char *reason = msrshim_describe_route();
	unsigned int in_state[MSRSHIM_NR_STATES] = {};
	const struct msrshim_pcpu *pcpu;
	enum msrshim_state state;
	int len = 0;

	for_each_pcpu(pcpu) {
		in_state[pcpu->state]++;
		status = max(status, msrshim_status_of(pcpu->state));
	}
	for (state = 0; state < MSRSHIM_NR_STATES; state++) {
		if (!in_state[state])
			continue;
		len += scnprintf(states + len, sizeof(states) - len, "%s%u %s", len ? ", " : "",
				 in_state[state], msrshim_state_names[state]);
	}

	if (in_state[MSRSHIM_UNKNOWN] && sweep->event != MSRSHIM_REQUEST &&
	    !READ_ONCE(msrshim_settings.repair))
		reason = "with repair=N, a pCPU is repaired only when root asks";

	pr_notice("%s: pCPUs: %s; status %s (%s)%s\n", sweep->occasion, states,
		  msrshim_status_names[status], reason, msrshim_count_parked() ? PARKED_NOTE : "");
}

void msrshim_log_sweep(const struct msrshim_sweep *sweep)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(topics); i++)
		log_topic(&topics[i], sweep);
	if (sweep->occasion)
		log_summary(sweep);
}
