/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef CHECK_READ_INTERNAL_H
#define CHECK_READ_INTERNAL_H

#include "command.h"
#include "deadline.h"
#include "files.h"
#include "read.h"

/* module.c: the module's files, except for "speed". */
void list_pcpus(struct host *host);
void read_module(struct host *host);
void read_pcpu(struct pcpu *pcpu);
enum state read_state(int nr);
void request_repair(struct host *host);

/* measure.c: read every pCPU, with its speed if Xen's average gives it or else @may_pin. */
void measure_pcpus(struct host *host, bool may_pin, bool progress);

/* xenpm.c: these leave alone what Xen does not show. */
void read_cpufreq(struct host *host);
void read_topology(struct host *host);
/* Fill in each pCPU's activity since the last call. */
void read_activity(struct host *host);

/* xl.c */
void read_xen_log(struct host *host);
void read_dom0_cap(struct host *host);

/* setup.c: how the module is installed, and why it may not be loaded. */
void read_kernels(struct setup *setup);
void read_load_failure(struct setup *setup);

/* settings.c: the settings that are stored, and those in force. */
void read_settings(struct host *host);

/* storms.c */
void read_storms(struct host *host);

/* cpu.c: true only for a model that is known to have no small cores. */
bool cores_are_alike(void);

/* parked.c: these set @host->obstacle if they refuse. */
void check_parked_may_wake(struct host *host);
void repair_with_parked(struct host *host);

/* memory.c: what one run leaves for the next. */
void recall_attempts(struct host *host);
void remember_attempts(struct host *host, bool with_parked);

/* details.c: for --report. */
char *gather_details(const struct host *host);

#endif
