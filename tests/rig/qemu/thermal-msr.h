/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef THERMAL_MSR_H
#define THERMAL_MSR_H

/* These two are true if the model served the instruction. */
bool thermal_msr_read(CPUX86State *env);
bool thermal_msr_write(CPUX86State *env, uintptr_t retaddr);
void thermal_msr_exception(CPUX86State *env);
void thermal_msr_guest_read(CPUX86State *env);
void thermal_msr_rdtsc(CPUX86State *env);
void thermal_msr_cpuid6(uint32_t *eax, uint32_t *ecx);

#endif
