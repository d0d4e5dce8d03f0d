// SPDX-License-Identifier: GPL-2.0-only
/* Log what a sweep found and did. pCPUs that fared alike share a line. */
#include "internal.h"

#define LINE_SIZE 400

/* What a line may say about a pCPU. */
enum topic {
	TOPIC_RELEASED,
	TOPIC_ENDED,
	TOPIC_STILL_THROTTLED,
	TOPIC_WAITS_TO_COOL,
	TOPIC_EPB_FAILED,
	TOPIC_LIMITED,
	TOPIC_NO_GAIN,
	TOPIC_REPAIRED,
	NR_TOPICS
};

/* Firmware that throttles again and again must not fill the log. */
static DEFINE_RATELIMIT_STATE(watch_limit, 600 * HZ, 10);

#define say(...) scnprintf(line, LINE_SIZE, __VA_ARGS__)

#define HOW_TO_CLEAR "to clear it, write 1 to /sys/hypervisor/msrshim/repair"

static const char *why_still_throttled(const struct msrshim_pcpu *pcpu)
{
	if (pcpu->state == MSRSHIM_HELD)
		return "ACPI's _TPC asks for throttling, so the driver leaves it on";
	if (pcpu->outcome.waits_to_cool)
		return "the throttling may be protecting a hot CPU";
	if (pcpu->outcome.left_alone)
		return "someone may have chosen that level, so the driver leaves it alone; " HOW_TO_CLEAR;
	return HOW_TO_CLEAR;
}

/* Put in @line what there is to say of @pcpu, which @who names, and return its length. */
static int describe(const struct msrshim_pcpu *pcpu, enum topic topic, const char *who, char *line)
{
	bool several = strstarts(who, "pCPUs");
	const char *are = several ? "are" : "is", *were = several ? "were" : "was";
	unsigned int tenths = DIV_ROUND_CLOSEST(pcpu->speedup, 10);
	const struct msrshim_outcome *outcome = &pcpu->outcome;
	bool blind = outcome->written && !outcome->modulation;
	char old[24] = "";

	if (topic == TOPIC_RELEASED && outcome->released)
		return say("%s %s no longer held by ACPI; the state is now %s", who, are,
			   msrshim_state_names[pcpu->state]);
	if (topic == TOPIC_ENDED && outcome->ended && pcpu->id.online)
		return say("%s %s no longer throttled", who, are);
	/* A spell also ends if the pCPU goes offline during its repair. */
	if (topic == TOPIC_STILL_THROTTLED && outcome->found && !outcome->repaired &&
	    !outcome->ended && outcome->modulation)
		return say("%s %s throttled (0x19a is %#x); %s", who, are, outcome->modulation,
			   why_still_throttled(pcpu));
	if (topic == TOPIC_WAITS_TO_COOL && outcome->waits_to_cool)
		return say("%s %s at a thermal limit or under PROCHOT; %s", who, are,
			   "the repair waits until the limit ends");
	if (topic == TOPIC_EPB_FAILED && outcome->epb_err)
		return say("%s: cannot set the energy bias: error %d%s", who, outcome->epb_err,
			   outcome->epb_err == -EPERM ? " (" MSRSHIM_PIN_BAN ")" : "");
	if (topic == TOPIC_LIMITED && outcome->limit)
		return say("%s %s at a hardware limit (%s); run xen-msrshim-check for details", who, are,
			   msrshim_limit_names[outcome->limit]);
	if (topic == TOPIC_NO_GAIN && outcome->still_slowed)
		return say("%s %s still slowed after the repair; %s", who, are,
			   "possible causes are a throttled sibling thread and heat");
	if (topic == TOPIC_NO_GAIN && blind && outcome->speedup == SPEEDUP_NONE)
		return say("%s %s not throttled just now", who, were);
	if (topic == TOPIC_NO_GAIN && blind && outcome->speedup == SPEEDUP_UNKNOWN)
		return say("timing was disturbed, so it is unknown whether %s %s throttled", who,
			   were);
	if (topic != TOPIC_REPAIRED || !outcome->repaired)
		return 0;

	if (outcome->modulation)
		snprintf(old, sizeof(old), " (0x19a was %#x)", outcome->modulation);
	if (!tenths)
		return say("%s %s throttled, and %s repaired%s", who, were, are, old);
	return say("%s %s throttled, and now %s %u.%u times as fast%s", who, were,
		   several ? "run" : "runs", tenths / 10, tenths % 10, old);
}

/* The buffers are too large for a stack, and one sweep runs at a time. */
static void log_topic(enum topic topic, bool routine)
{
	static char line[LINE_SIZE], its_line[LINE_SIZE], who[LINE_SIZE / 2];
	static DECLARE_BITMAP(group, MSRSHIM_MAX_PCPUS);
	static DECLARE_BITMAP(told, MSRSHIM_MAX_PCPUS);
	const struct msrshim_pcpu *pcpu, *other;

	bitmap_zero(told, MSRSHIM_MAX_PCPUS);
	for_each_pcpu(pcpu) {
		if (test_bit(pcpu->nr, told) || !describe(pcpu, topic, "", line))
			continue;
		bitmap_zero(group, MSRSHIM_MAX_PCPUS);
		for_each_pcpu(other) {
			if (describe(other, topic, "", its_line) && !strcmp(line, its_line)) {
				__set_bit(other->nr, group);
				__set_bit(other->nr, told);
			}
		}
		if (snprintf(who, sizeof(who), "pCPU%s %*pbl",
			     bitmap_weight(group, MSRSHIM_MAX_PCPUS) > 1 ? "s" : "",
			     MSRSHIM_MAX_PCPUS, group) >= sizeof(who))
			strscpy(strrchr(who, ',') - 3, "...", sizeof("..."));
		describe(pcpu, topic, who, line);
		if (routine && !__ratelimit(&watch_limit))
			continue;
		if (topic == TOPIC_STILL_THROTTLED || topic == TOPIC_EPB_FAILED)
			pr_warn("%s\n", line);
		else
			pr_notice("%s\n", line);
	}
}

/* How a repair reaches a pCPU, or why it can't. */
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
		parked += msrshim_is_parked(&pcpu->id);
	return parked;
}

static void log_states(const struct msrshim_sweep *sweep)
{
	static const char parked_note[] =
		"; parked siblings can't be reached, and may slow their cores if they are throttled";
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
	for (state = 0; state < MSRSHIM_NR_STATES; state++)
		if (in_state[state])
			len += scnprintf(states + len, sizeof(states) - len, "%s%u %s",
					 len ? ", " : "", in_state[state],
					 msrshim_state_names[state]);

	if (in_state[MSRSHIM_UNKNOWN] && sweep->event != MSRSHIM_REQUEST &&
	    !READ_ONCE(msrshim_settings.repair))
		reason = "with repair=N, a pCPU is repaired only when root asks";

	pr_notice("%s: pCPUs: %s; status %s (%s)%s\n", sweep->occasion, states,
		  msrshim_status_names[status], reason, msrshim_count_parked() ? parked_note : "");
}

void msrshim_log_sweep(const struct msrshim_sweep *sweep)
{
	enum topic topic;

	ratelimit_set_flags(&watch_limit, RATELIMIT_MSG_ON_RELEASE);
	/* The watch speaks only of what it has found. */
	for (topic = 0; topic < NR_TOPICS; topic++)
		if (sweep->occasion || topic != TOPIC_NO_GAIN)
			log_topic(topic, !sweep->occasion);
	if (sweep->occasion)
		log_states(sweep);
}
