/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef CHECK_READ_INTERNAL_H
#define CHECK_READ_INTERNAL_H

#include <unistd.h>

#include "read.h"
#include "source/source.h"

/* module.c: the module's files, except for "speed". */
void list_pcpus(struct host *host);
void read_module(struct host *host);
void read_settings(struct host *host);
void read_pcpu(const struct host *host, struct pcpu *pcpu);
enum state read_state(int nr);
void request_repair(struct host *host);

/*
 * measure.c: read every pCPU, with its speed if Xen's average gives it or else @may_pin.
 * The first window for that began with the last read_activity().
 */
void measure_pcpus(struct host *host, bool may_pin, bool progress);

/* xenpm.c: these leave alone what Xen does not show. Without the module they add the pCPUs. */
void read_cpufreq(struct host *host);
void read_topology(struct host *host);
/* Fill in each pCPU's activity since the last call, and @host->window. */
void read_activity(struct host *host);
/* Add the time in each C-state, where that call has not. */
void read_sleep(struct host *host);

/* xl.c */
void read_xen_info(struct host *host);
void read_xen_log(struct host *host);

/* domains.c: if the list fails, this gives xl's words for why, which the caller frees. */
char *list_domains(struct host *host);
void read_caps(struct host *host);
/* What follows a name in xl's tables, of which a report must have no more. */
void keep_last_words(FILE *out, char *text, int count);

/* pools.c: of "xl cpupool-list -c", keep the list of pCPUs of each pool that has any. */
sift_fn keep_pools;

/* vcpus.c: find what keeps vCPUs waiting. */
void sample_vcpus(struct host *host);

/* linux.c: the domain that the check runs in. */
struct ticks read_ticks(struct own_domain *own);
void read_steal(struct own_domain *own);
void read_clocksource(struct own_domain *own);
void read_disk_stalls(struct own_domain *own);
void read_memory(struct own_domain *own);

/* setup.c: how the module is installed, and why it may not be loaded. */
void read_kernels(struct setup *setup);
void read_load_failure(struct setup *setup);
char *read_kernel_log(void);

/* distro.c */
void read_distribution(struct host *host);

/* stored.c: what the configuration and the kernel's command line say about the module. */
void read_stored(struct host *host);
/* Add whether the next boot loads the module, and repairs the parked threads. */
void read_next_boot(struct host *host);

/* storms.c */
void read_storms(struct host *host);

/* cpu.c */
void read_cpu(struct cpu *cpu);

/* sample.c */
void read_sample(struct sample *sample);

/* parked.c: these set @host->obstacle if they refuse. */
void check_parked_may_wake(struct host *host);
void repair_with_parked(struct host *host);

/* attempts.c: what one run leaves for the next. */
void recall_attempts(struct host *host);
void remember_attempts(struct host *host, bool with_parked);

/* log.c: for a sift. Keep a line, and name the register if it is about a refused access. */
void keep_log_line(FILE *out, const char *line);

#endif
