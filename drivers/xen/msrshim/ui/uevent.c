// SPDX-License-Identifier: GPL-2.0-only
/* Tell user space when a pCPU's throttling begins or ends, or a limit begins. */
#include "internal.h"

static void send_uevent(struct msrshim_pcpu *pcpu, const char *event, enum msrshim_state state,
			char *detail)
{
	char event_var[24], state_var[24];
	char *env[4] = { event_var, state_var, detail, NULL };

	snprintf(event_var, sizeof(event_var), "EVENT=%s", event);
	snprintf(state_var, sizeof(state_var), "STATE=%s", msrshim_state_names[state]);
	if (pcpu->kobj)
		kobject_uevent_env(pcpu->kobj, KOBJ_CHANGE, env);
}

void msrshim_send_uevents(void)
{
	struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu) {
		const struct msrshim_outcome *outcome = &pcpu->outcome;
		char level[32], speedup[32], limit[32];

		snprintf(limit, sizeof(limit), "LIMIT=%s", msrshim_limit_names[outcome->limit]);
		snprintf(level, sizeof(level), "CLOCK_MODULATION=%#x", outcome->modulation);
		snprintf(speedup, sizeof(speedup), "SPEEDUP=%u", pcpu->speedup);

		if (outcome->limit)
			send_uevent(pcpu, "limited", pcpu->state, limit);
		if (outcome->found)
			send_uevent(pcpu, "found",
				    pcpu->state == MSRSHIM_HELD ? MSRSHIM_HELD : MSRSHIM_THROTTLED,
				    outcome->modulation ? level : NULL);
		if (outcome->repaired)
			send_uevent(pcpu, "repaired", pcpu->state, pcpu->speedup ? speedup : NULL);
		if (outcome->ended)
			send_uevent(pcpu, "ended", pcpu->state, NULL);
	}
}
