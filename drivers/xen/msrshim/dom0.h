/* SPDX-License-Identifier: GPL-2.0-only */
/* What only dom0 has: the pCPUs, and the care of them. */
#ifndef MSRSHIM_DOM0_H
#define MSRSHIM_DOM0_H

#include <linux/kobject.h>
#include <linux/mutex.h>
#include <linux/xarray.h>

#include "host.h"

#define MSRSHIM_ALL_PCPUS	UINT_MAX
#define MSRSHIM_NO_EPB		(-1)

struct msrshim_pcpu {
	struct kobject kobj;
	unsigned int nr;
	struct msrshim_identity id;
	struct msrshim_topology topology;
	void *acpi_handle;
	enum msrshim_state state;
	bool arrived;		/* came online, and is yet to be tended */
	bool busy;		/* Xen was, at the last try */
	u8 reported;		/* the modulation last reported, or 0 */
	s8 epb;			/* what root set */
};

struct msrshim_tally {
	unsigned int total;
	unsigned int in_state[MSRSHIM_NR_STATES];
	enum msrshim_status status;
};

/* Covers the pCPUs. None is freed before exit. */
extern struct mutex msrshim_lock;
extern struct xarray msrshim_pcpus;

#define for_each_pcpu(index, pcpu) xa_for_each(&msrshim_pcpus, index, pcpu)

/* watch.c */

int msrshim_dom0_init(void);
void msrshim_dom0_exit(void);

/* pcpu.c: all but the last need the lock */

void msrshim_pcpu_arrive(struct msrshim_pcpu *pcpu);
int msrshim_pcpu_refresh(struct msrshim_pcpu *pcpu);
int msrshim_pcpus_scan(void);
void msrshim_pcpus_locate(void);
unsigned int msrshim_pcpus_parked(void);
void msrshim_pcpus_free(void);

/* repair.c */

int msrshim_tend(enum msrshim_event event, unsigned int which, const char *occasion);
int msrshim_query(struct msrshim_tally *tally);
int msrshim_query_pcpu(struct msrshim_pcpu *pcpu);
int msrshim_set_epb(unsigned int which, u8 epb);
unsigned long msrshim_repairs(void);

/* acpi.c */

int msrshim_acpi_bind(void);
bool msrshim_acpi_limits(const struct msrshim_pcpu *pcpu);

/* speed.c */

int msrshim_measure_mhz(unsigned int pcpu);

/* sysfs_pcpu.c */

extern const struct attribute_group msrshim_host_group;

int msrshim_pcpu_publish(struct msrshim_pcpu *pcpu);

/* hwmon.c: the first two need the lock */

#if IS_REACHABLE(CONFIG_HWMON)
void msrshim_hwmon_update(void);
const char *msrshim_hwmon_status(void);
void msrshim_hwmon_exit(void);
#else
static inline void msrshim_hwmon_update(void) {}
static inline const char *msrshim_hwmon_status(void) { return "none: this kernel has no hwmon"; }
static inline void msrshim_hwmon_exit(void) {}
#endif

#endif
