// SPDX-License-Identifier: GPL-2.0-only
/* Send a uevent when a pCPU's throttling begins or ends, or when a hardware limit begins. */
#include "internal.h"

/* The longest variable is CLOCK_MODULATION=0xff. */
#define VAR_SIZE 32

/* @detail is a third variable, or NULL. */
static void send_uevent(struct msrshim_pcpu *pcpu, const char *event, enum msrshim_state state,
			char *detail)
{
	char event_var[VAR_SIZE], state_var[VAR_SIZE];
	char *env[4] = { event_var, state_var, detail, NULL };

	snprintf(event_var, sizeof(event_var), "EVENT=%s", event);
	snprintf(state_var, sizeof(state_var), "STATE=%s", msrshim_state_names[state]);
	kobject_uevent_env(pcpu->kobj, KOBJ_CHANGE, env);
}

static void send_limited(struct msrshim_pcpu *pcpu)
{
	char limit[VAR_SIZE];

	snprintf(limit, sizeof(limit), "LIMIT=%s", msrshim_limit_names[pcpu->outcome.limit]);
	send_uevent(pcpu, "limited", pcpu->state, limit);
}

static void send_found(struct msrshim_pcpu *pcpu)
{
	/* Give the state in which the pCPU was found, even if it has been repaired since. */
	enum msrshim_state state = pcpu->state == MSRSHIM_HELD ? MSRSHIM_HELD : MSRSHIM_THROTTLED;
	u8 modulation = pcpu->outcome.modulation;
	char level[VAR_SIZE];

	snprintf(level, sizeof(level), "CLOCK_MODULATION=%#x", modulation);
	send_uevent(pcpu, "found", state, modulation ? level : NULL);
}

static void send_repaired(struct msrshim_pcpu *pcpu)
{
	char speedup[VAR_SIZE];

	snprintf(speedup, sizeof(speedup), "SPEEDUP=%u", pcpu->speedup);
	send_uevent(pcpu, "repaired", pcpu->state, pcpu->speedup ? speedup : NULL);
}

void msrshim_send_uevents(void)
{
	struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu) {
		if (!pcpu->kobj)
			continue;
		if (pcpu->outcome.limit)
			send_limited(pcpu);
		if (pcpu->outcome.found)
			send_found(pcpu);
		if (pcpu->outcome.repaired)
			send_repaired(pcpu);
		if (pcpu->outcome.ended)
			send_uevent(pcpu, "ended", pcpu->state, NULL);
	}
}
