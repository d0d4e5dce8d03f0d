// SPDX-License-Identifier: GPL-2.0-only
/*
 * xen-msrshim: thermal and energy bias MSRs under Xen
 *
 * Since 4.15, Xen answers a read of an MSR that it does not know with a fault. That makes
 * such reads slow, and hides physical CPUs (pCPUs) that firmware has left throttled. This
 * driver answers those reads in any domain, and in dom0 it switches the throttling off.
 *
 *   shim/   answers reads, which the hooks in arch/x86/xen bring to it
 *   audit/  counts the accesses that still fault
 *   pcpu/   tracks the state of each pCPU, and decides when to repair it
 *   host/   reaches the MSRs of a pCPU through hypercalls
 *   pin/    reaches them by pinning a vCPU, where Xen has no hypercall for that
 *   ui/     has the parameters, the files and the log
 *
 * This file starts and stops those layers. A layer never calls a higher one by name. Where
 * it must report upwards, it is given a callback here.
 */
#include <linux/module.h>
#include <asm/xen/msrshim.h>
#include <xen/xen.h>

#include "audit/audit.h"
#include "pcpu/pcpu.h"
#include "pin/pin.h"
#include "shim/shim.h"
#include "ui/ui.h"

/* Called at the end of each sweep, which is one pass over all pCPUs. */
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
/* Called from setup_arch(), so that the reads of early boot are answered too. */
void __init xen_msrshim_init_platform(void)
{
	if (!xen_domain())
		return;
	start_hooks();
	msrshim_rules_start();
}
#endif

/* This also cleans up after msrshim_init() has failed, so it is not __exit. */
static void msrshim_exit(void)
{
	/* Remove each file before freeing the pCPUs that it shows. */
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
	/* The hooks of a built-in driver are patched into the kernel, and cannot be removed. */
	if (__is_defined(MODULE))
		msrshim_hooks_remove();
	msrshim_audit_stop();
	msrshim_storms_stop();
	destroy_workqueue(msrshim_wq);
}

static int __init msrshim_init(void)
{
	char occasion[sizeof("hook paravirt, 4294967295 rules")];
	int err;

	/* From now on, a parameter is set through sysfs and not by the load. */
	WRITE_ONCE(msrshim_stage, MSRSHIM_LOADED);
	if (!xen_domain())
		return -ENODEV;

	/* system_freezable_wq is bound to CPUs, so a real-time task could block its work. */
	msrshim_wq = alloc_workqueue("msrshim", WQ_UNBOUND | WQ_FREEZABLE, 0);
	if (!msrshim_wq)
		return -ENOMEM;
	msrshim_storms_start(msrshim_log_storms);
	msrshim_audit_start();
	if (__is_defined(MODULE))
		start_hooks();
	msrshim_rules_start();

	/* The line that the log has for the load starts with this text. */
	snprintf(occasion, sizeof(occasion), "hook %s, %u rules", msrshim_hook_names[msrshim_hook],
		 msrshim_rules_count());

	msrshim_sysfs_init();
	if (xen_initial_domain()) {
		const struct msrshim_pin_ops *pin_ops = msrshim_pin_init();

		err = msrshim_pcpus_start(report_sweep, pin_ops, occasion);
		if (err) {
			pr_err("cannot start: error %d\n", err);
			msrshim_exit();
			return err;
		}
	} else {
		pr_info("%s; this is a guest, so the driver answers MSR reads but repairs no CPU\n",
			occasion);
	}
	msrshim_debugfs_init();
	return 0;
}

/* Start after ACPI's namespace and the hwmon class exist, but before ACPI's processor driver. */
subsys_initcall_sync(msrshim_init);
module_exit(msrshim_exit);

MODULE_DESCRIPTION("Answer MSR reads that Xen refuses, and repair CPUs that firmware left throttled");
MODULE_LICENSE("GPL");
#ifdef MSRSHIM_VERSION
MODULE_VERSION(__stringify(MSRSHIM_VERSION));
#endif
