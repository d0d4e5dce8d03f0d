/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The driver's interfaces to the admin
 *
 * This layer holds the module parameters, the files in sysfs and debugfs, the
 * hwmon sensors, the uevents and the log lines. It parses input and formats
 * output, and leaves every decision to the layers below. Only main.c calls it.
 *
 * All functions may sleep. A function that removes files waits until nobody is
 * using them. No function returns an error, because the driver should repair
 * the CPUs even if it cannot create its files.
 */
#ifndef MSRSHIM_UI_H
#define MSRSHIM_UI_H

struct msrshim_sweep;
struct work_struct;

/* When a module parameter is being set, which decides how a bad value is treated. */
enum msrshim_stage {
	MSRSHIM_LOADING,	/* by modprobe, or from the kernel's command line */
	MSRSHIM_IN_COMMENT,	/* the same, after a "#" that modprobe has passed on */
	MSRSHIM_LOADED,		/* by root, through sysfs */
};

extern enum msrshim_stage msrshim_stage;

void msrshim_sysfs_init(void);
void msrshim_sysfs_exit(void);
void msrshim_debugfs_init(void);
void msrshim_debugfs_exit(void);
void msrshim_hwmon_exit(void);
void msrshim_log_storms(struct work_struct *work);

/* Called at the end of each sweep, under the sweep lock. */
void msrshim_log_sweep(const struct msrshim_sweep *sweep);
void msrshim_sysfs_add_host(void);
void msrshim_hwmon_update(void);
void msrshim_send_uevents(void);

#endif
