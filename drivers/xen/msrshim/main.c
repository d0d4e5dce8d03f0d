// SPDX-License-Identifier: GPL-2.0-only
/* Thermal and energy bias MSRs under Xen: start-up and shutdown. */
#include <linux/init.h>
#include <linux/security.h>
#include <xen/xen.h>

#include "dom0.h"
#include "host.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

enum msrshim_hook msrshim_hook __read_mostly;
bool msrshim_faults_hooked;

const char *msrshim_hook_name(void)
{
	static const char * const names[] = {
		[MSRSHIM_HOOK_NONE] = "none",
		[MSRSHIM_HOOK_FIXUP] = "fixup",
		[MSRSHIM_HOOK_FTRACE] = "ftrace",
		[MSRSHIM_HOOK_PARAVIRT] = "paravirt",
	};

	return names[msrshim_hook];
}

bool msrshim_locked_down(void)
{
	return security_locked_down(LOCKDOWN_MSR);
}

/* All that a read needs. Built in, this runs from setup_arch(). */
void __init msrshim_start_early(void)
{
	if (xen_initial_domain())
		msrshim_host_probe_early();
	msrshim_rules_start();
}

static void stop_hooks(void)
{
	msrshim_hooks_remove();
	msrshim_audit_stop();
}

static int __init msrshim_init(void)
{
	int err;

	if (xen_domain() && __is_defined(MODULE))
		msrshim_start_early();
	msrshim_rules_seal();
	if (!xen_domain())
		return -ENODEV;

	msrshim_audit_start();
	msrshim_hooks_install();

	err = msrshim_sysfs_init();
	if (err)
		goto unhook;

	if (xen_initial_domain()) {
		err = msrshim_dom0_init();
		if (err)
			goto remove_sysfs;
	} else {
		pr_info("hook %s, %d rules; this is a guest, so reads get stubs\n",
			msrshim_hook_name(), msrshim_rules_in_force(NULL, 0));
	}
	msrshim_debugfs_init();
	return 0;

remove_sysfs:
	msrshim_sysfs_exit();
unhook:
	stop_hooks();
	pr_err("cannot start: %pe\n", ERR_PTR(err));
	return err;
}

static void __exit msrshim_exit(void)
{
	msrshim_debugfs_exit();
	if (xen_initial_domain())
		msrshim_dom0_exit();
	msrshim_sysfs_exit();
	stop_hooks();
}

/* After ACPI's namespace and the hwmon class, and before ACPI's processor driver. */
subsys_initcall_sync(msrshim_init);
module_exit(msrshim_exit);

MODULE_DESCRIPTION("Thermal and energy bias MSRs under Xen, and a cure for throttled CPUs");
MODULE_LICENSE("GPL");
