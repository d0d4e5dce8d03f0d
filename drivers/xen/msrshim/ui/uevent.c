// SPDX-License-Identifier: GPL-2.0-only
/* Tell user space when a pCPU's throttling begins or ends, or a limit begins. */
#include <linux/kobject.h>

#include "internal.h"

static void send_uevent(struct msrshim_pcpu *pcpu, const char *event, enum msrshim_state state,
			const char *detail)
{
	char event_var[24], state_var[24], detail_var[32];
	char *env[4] = { event_var, state_var, *detail ? detail_var : NULL, NULL };

	snprintf(event_var, sizeof(event_var), "EVENT=%s", event);
	snprintf(state_var, sizeof(state_var), "STATE=%s", msrshim_state_name(state));
	strscpy(detail_var, detail, sizeof(detail_var));
	kobject_uevent_env(pcpu->kobj, KOBJ_CHANGE, env);
}

void msrshim_send_uevents(void)
{
	struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu) {
		const struct msrshim_outcome *outcome = &pcpu->outcome;
		char modulation[32] = "", speedup[32] = "", limit[32];

		if (outcome->limit) {
			snprintf(limit, sizeof(limit), "LIMIT=%s",
				 msrshim_limit_name(outcome->limit));
			send_uevent(pcpu, "limited", pcpu->state, limit);
		}
		if (!outcome->found && !outcome->repaired && !outcome->ended)
			continue;
		if (outcome->modulation)
			snprintf(modulation, sizeof(modulation), "CLOCK_MODULATION=%#x",
				 outcome->modulation);
		if (pcpu->speedup)
			snprintf(speedup, sizeof(speedup), "SPEEDUP=%u", pcpu->speedup);

		if (outcome->found)
			send_uevent(pcpu, "found",
				    pcpu->state == MSRSHIM_HELD ? MSRSHIM_HELD : MSRSHIM_THROTTLED,
				    modulation);
		if (outcome->repaired)
			send_uevent(pcpu, "repaired", pcpu->state, speedup);
		if (outcome->ended)
			send_uevent(pcpu, "ended", pcpu->state, "");
	}
}
