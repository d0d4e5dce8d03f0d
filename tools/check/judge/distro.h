/* SPDX-License-Identifier: GPL-2.0-only */
/* The files and commands that differ between distributions. */
#ifndef CHECK_DISTRO_H
#define CHECK_DISTRO_H

#include <stdbool.h>

/* How Xen gets the hypercall. */
enum patching {
	PATCH_BY_PAYLOAD,	/* a live patch that the admin builds from Xen's source */
	PATCH_BY_ITSELF,	/* xen-msrshim-livepatch can fetch that source */
	PATCH_BY_REBUILD,	/* this Xen cannot be live patched */
};

/* Where a text is NULL, a step uses neutral words. */
struct distro {
	const char *ids;		/* its words for ID in /etc/os-release, between blanks */

	/* Xen's command line is changed either by a tool of its own, or in GRUB's files. */
	const char *set_xen_option;	/* the command, to which NAME=VALUE is added */
	const char *grub_file;
	const char *update_grub;
	const char *other_boot_loader;	/* a remark, where GRUB is not the only usual one */

	const char *module_list;	/* the file of modules to load, if not modules-load.d */
	const char *boot_script;	/* a script that runs at each boot, with what that takes */
	bool has_systemd;
	enum patching patching;
	bool has_acpi_processor_built_in;
	bool tries_only_hwp;		/* its Xen has no other cpufreq driver by default */
	bool keeps_default_kernel;	/* a newer kernel boots only if it is chosen */

	bool has_xapi;			/* which stores each guest's caps and pins */
	const char *remove_cap;		/* without xapi: how a guest's cap goes for good */
	const char *remove_pins;
	const char *guests_down;	/* a caution about shutting down every guest */

	bool balloons_dom0;		/* xl takes memory from dom0 unless it is told not to */
	const char *grow_dom0;		/* how dom0 gets more memory, if not by dom0_mem= alone */
	const char *time_fix;		/* its own Xen that keeps time through a suspend */
	int time_fix_minor, time_fix_patch;	/* the first version that is sure to have that */
};

/* For an @id that no row has, this returns a row without ids, and with neutral words. */
const struct distro *find_distro(const char *id);

#endif
