/* SPDX-License-Identifier: GPL-2.0-only */
/* The files and commands that differ between distributions. */
#ifndef CHECK_DISTRO_H
#define CHECK_DISTRO_H

#include <stdbool.h>

/* How Xen gets the hypercall. */
enum patching {
	PATCH_BY_PAYLOAD,	/* by a live patch that the admin builds from Xen's source */
	PATCH_BY_ITSELF,	/* by xen-msrshim-livepatch, which can fetch that source itself */
	PATCH_BY_REBUILD,	/* only by rebuilding Xen, which cannot be live patched */
};

/* Where a text is NULL, a step uses words that fit any distribution. */
struct distro {
	const char *ids;		/* values of ID in /etc/os-release, each between blanks */

	/* Xen's command line is changed either by the distribution's tool, or in GRUB's files. */
	const char *set_xen_option;	/* that tool's command, to which NAME=VALUE is added */
	const char *grub_file;		/* the file in which to set GRUB_CMDLINE_XEN_DEFAULT */
	const char *update_grub;	/* the command that applies a change of that file */
	const char *other_boot_loader;	/* a remark, if another boot loader is common too */

	const char *module_list;	/* the file of modules to load, if not in modules-load.d */
	const char *boot_script;	/* words that name a script which runs at each boot */
	bool has_systemd;
	enum patching patching;
	bool has_acpi_processor_built_in;	/* xen-acpi-processor is not a module */
	bool tries_only_hwp;		/* by default, Xen tries no cpufreq driver but HWP */
	bool keeps_default_kernel;	/* a newer kernel boots only if the admin chooses it */

	bool has_xapi;			/* xapi stores each guest's cap and pins */
	const char *remove_cap;		/* without xapi: how to remove a guest's cap for good */
	const char *remove_pins;	/* without xapi: how to remove a guest's pins for good */
	const char *guests_down;	/* a caution about shutting down every guest */

	bool balloons_dom0;		/* xl takes memory from dom0 unless it is told not to */
	const char *grow_dom0;		/* how dom0 gets more memory, if not by dom0_mem= alone */

	/* The distribution's own backport of the fix for Xen's clock after a suspend. */
	const char *time_fix;		/* the first package version that has the fix */
	int time_fix_minor;		/* Xen 4.MINOR.PATCH is the first that is sure to have it */
	int time_fix_patch;
};

/* For an @id that no row has, this returns a row without ids, and with neutral words. */
const struct distro *find_distro(const char *id);

#endif
