/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: What the admin sees
 *
 * This layer parses and prints, and decides nothing. Only main.c calls it. All
 * functions may sleep, and one that removes files waits for their users. None
 * fails, since the cure matters more than its files.
 */
#ifndef MSRSHIM_UI_H
#define MSRSHIM_UI_H

struct msrshim_sweep;
struct work_struct;

/* Who sets a parameter: the load, perhaps from a comment, or root. */
extern enum msrshim_stage { MSRSHIM_LOADING, MSRSHIM_IN_COMMENT, MSRSHIM_LOADED } msrshim_stage;

void msrshim_sysfs_init(void);
void msrshim_sysfs_exit(void);
void msrshim_debugfs_init(void);
void msrshim_debugfs_exit(void);
void msrshim_hwmon_exit(void);
void msrshim_log_storms(struct work_struct *work);

/* At the end of each sweep. */
void msrshim_log_sweep(const struct msrshim_sweep *sweep);
void msrshim_sysfs_add_host(void);
void msrshim_hwmon_update(void);
void msrshim_send_uevents(void);

#endif
