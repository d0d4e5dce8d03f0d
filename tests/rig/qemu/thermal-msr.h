/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef THERMAL_MSR_H
#define THERMAL_MSR_H

#define MAX_CPUS	64
#define FULL_DUTY	16

/* These two are true if the model served the instruction. */
bool thermal_msr_read(CPUX86State *env);
bool thermal_msr_write(CPUX86State *env, uintptr_t retaddr);
void thermal_msr_exception(CPUX86State *env);
void thermal_msr_guest_read(CPUX86State *env);
void thermal_msr_cpuid(CPUX86State *env, uint32_t *eax, uint32_t *ebx, uint32_t *ecx,
		       uint32_t *edx);
bool thermal_msr_parse_setting(const char *p, uint64_t *first, uint64_t *last, uint64_t *value);
bool thermal_msr_slow(void);
int first_thread(const CPUState *cs);
int thermal_msr_duty(const CPUState *cs);

void lost_time_init(void);
void lost_time_enter(CPUState *cs);
void lost_time_settle(CPUState *cs);
void lost_time_settle_in_wrmsr(CPUState *cs);
void lost_time_switch(CPUState *cs, bool on);
void lost_time_pause(void);
void lost_time_review(void);
void lost_time_add_properties(ObjectClass *oc);

int p_states_top_mhz(void);
int p_states_mhz(const CPUState *cs);
uint64_t p_states_tsc(uint64_t ns);
void p_states_count(const CPUState *cs, int64_t ran_ns, int64_t took_ns);
bool p_states_read(CPUState *cs, uint32_t msr, uint64_t *value);
bool p_states_write(CPUState *cs, uint32_t msr, uint64_t value);
void p_states_cpuid(CPUX86State *env, uint32_t *eax, uint32_t *ebx, uint32_t *ecx, uint32_t *edx);
void p_states_reset(void);
void p_states_add_properties(ObjectClass *oc);

#endif
