// SPDX-License-Identifier: GPL-2.0-only
/*
 * Thermal and energy bias MSRs under Xen: start, stop, and the wiring between
 * the layers. Calls go one way, and what must go back up goes through here.
 */
#include <linux/module.h>
#include <asm/xen/msrshim.h>
#include <xen/xen.h>

#include "audit/audit.h"
#include "pcpu/pcpu.h"
#include "pin/pin.h"
#include "shim/shim.h"
#include "ui/ui.h"

static void report_sweep(const struct msrshim_sweep *sweep)
{
	msrshim_sysfs_add_host();
	if (IS_REACHABLE(CONFIG_HWMON))
		msrshim_hwmon_update();
	msrshim_log_sweep(sweep);
	msrshim_send_uevents();
}

static void __init start_hooks(void)
{
	if (xen_initial_domain())
		msrshim_op_probe();
	msrshim_hooks_install();
}

#ifndef MODULE
/* From setup_arch(), so that the reads of early boot are answered too. */
void __init xen_msrshim_init_platform(void)
{
	if (!xen_domain())
		return;
	start_hooks();
	msrshim_rules_start();
}
#endif

/* The files go before the pCPUs that they show. */
static void msrshim_exit(void)
{
	msrshim_debugfs_exit();
	if (xen_initial_domain())
		msrshim_pcpus_stop();
	if (IS_REACHABLE(CONFIG_HWMON) && xen_initial_domain())
		msrshim_hwmon_exit();
	msrshim_sysfs_exit();
	if (xen_initial_domain()) {
		msrshim_pcpus_free();
		msrshim_pin_exit();
	}
	/* Built in, the call sites have been patched, so the hooks stay. */
	if (__is_defined(MODULE))
		msrshim_hooks_remove();
	msrshim_audit_stop();
	msrshim_storms_stop();
	destroy_workqueue(msrshim_wq);
}

static int __init msrshim_init(void)
{
	char occasion[48];
	int err = 0;

	WRITE_ONCE(msrshim_stage, MSRSHIM_LOADED);
	if (!xen_domain())
		return -ENODEV;

	/* The kernel's freezable queues are per CPU, where a real-time task can stop work. */
	msrshim_wq = alloc_workqueue("msrshim", WQ_UNBOUND | WQ_FREEZABLE, 0);
	if (!msrshim_wq)
		return -ENOMEM;
	msrshim_storms_start(msrshim_log_storms);
	msrshim_audit_start();
	if (__is_defined(MODULE))
		start_hooks();
	msrshim_rules_start();
	snprintf(occasion, sizeof(occasion), "hook %s, %d rules", msrshim_hook_names[msrshim_hook],
		 msrshim_rules_show(true, NULL));

	msrshim_sysfs_init();
	if (xen_initial_domain())
		err = msrshim_pcpus_start(report_sweep, msrshim_pin_init(), occasion);
	else
		pr_info("%s; this is a guest, so the driver answers MSR reads but repairs no CPU\n", occasion);
	if (err) {
		pr_err("cannot start: error %d\n", err);
		msrshim_exit();
		return err;
	}
	msrshim_debugfs_init();
	return 0;
}

/* After ACPI's namespace and the hwmon class, and before ACPI's processor driver. */
subsys_initcall_sync(msrshim_init);
module_exit(msrshim_exit);

MODULE_DESCRIPTION("Answer MSR reads that Xen refuses, and repair CPUs that firmware left throttled");
MODULE_LICENSE("GPL");
#ifdef MSRSHIM_VERSION
MODULE_VERSION(__stringify(MSRSHIM_VERSION));
#endif
