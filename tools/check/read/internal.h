/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Declarations that only the files of read/ use.
 *
 * A function named extract_*() is an extractor, as source/source.h describes: it reduces a file or
 * a tool's output to the lines that the check needs, before those are recorded for a report.
 */
#ifndef CHECK_READ_INTERNAL_H
#define CHECK_READ_INTERNAL_H

#include <sched.h>
#include <unistd.h>

#include "read.h"
#include "source/source.h"

/* module.c: the module's files in sysfs, except for "speed". */
void list_pcpus(struct host *host);
void read_module(struct host *host);
void read_settings(struct host *host);
void read_pcpu(const struct host *host, struct pcpu *pcpu);
enum msrshim_state read_state(int nr);
void request_repair(struct host *host);

/*
 * measure.c: both functions read every pCPU, and take the speed of a busy pCPU from Xen's average
 * frequency. The first window for that average began with the last call of read_activity().
 */
void measure_without_pinning(struct host *host);
/* This also has the module time the other pCPUs, for which it pins a dom0 vCPU to each. */
void measure_with_pinning(struct host *host, bool show_progress);

/* xenpm.c: without the module, this also adds the pCPUs that xenpm lists to @host. */
void read_topology(struct host *host);

/* cpufreq.c: Xen's cpufreq driver, and each pCPU's policy. */
void read_cpufreq(struct host *host);

/* activity.c: fill in @host->window, and each pCPU's activity since the last call. */
void read_activity(struct host *host);
/* Add the time in each C-state, if read_activity() read P-states instead. */
void read_sleep(struct host *host);

/* xl.c: Xen's version and command line, and its log. */
void read_xen_info(struct host *host);
void read_xen_log(struct host *host);

/* domains.c: return NULL, or a message that says why the list failed. The caller frees it. */
char *list_domains(struct host *host);
void read_caps(struct host *host);
/* Print the last @count columns of each row of a table from xl. This leaves the names out. */
void print_last_columns(FILE *out, char *table, int count);

/* pools.c: reduce "xl cpupool-list -c" to the list of pCPUs of each cpupool that has any. */
void extract_pool_cpus(FILE *out, char *text);

/*
 * cpulist.c: make @set, of @size bytes, hold the CPUs of a list like "0-3,8". The list ends at the
 * first character that does not belong to it. CPUs that @set has no room for are ignored.
 */
void parse_cpu_list(const char *list, size_t size, cpu_set_t *set);

/* vcpus.c: find out whether caps or other vCPUs keep vCPUs waiting. */
void sample_vcpus(struct host *host);

/* linux.c: the domain that the check runs in. read_ticks() also stores its result in @own. */
struct ticks read_ticks(struct own_domain *own);
void read_steal(struct own_domain *own);
void read_clocksource(struct own_domain *own);
void read_disk_stalls(struct own_domain *own);
void read_memory(struct own_domain *own);

/* setup.c: how the module is installed, and why it failed to load. */
void read_kernels(struct setup *setup);
void read_load_failure(struct setup *setup);
/* Return the relevant records of the kernel's log. The caller frees the result. */
char *read_kernel_log(void);

/* distro.c */
void read_distribution(struct host *host);

/* stored.c: what modprobe.d and the kernel's command line say about the module. */
void read_stored(struct host *host);
/* Find out whether the next boot loads the module, and whether it repairs the parked threads. */
void read_next_boot(struct host *host);

/* storms.c */
void read_storms(struct host *host);

/* cpu.c */
void read_cpu(struct cpu *cpu);

/* sample.c */
void read_sample(struct sample *sample);

/* parked.c: both set @host->obstacle if the parked threads must not or cannot be woken. */
void check_parked_may_wake(struct host *host);
void repair_with_parked(struct host *host);

/* attempts.c: the repairs that earlier runs of the check have tried. */
void recall_attempts(struct host *host);
void remember_attempts(struct host *host, const struct options *options);

/* log.c: print a line of a log. If it reports a refused MSR access, add the MSR's name. */
void print_log_line(FILE *out, const char *line);

#endif
