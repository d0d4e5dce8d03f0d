// SPDX-License-Identifier: GPL-2.0-only
/*
 * Thermal and energy bias MSRs under Xen: start, stop, and the wiring between
 * the layers. Calls go one way, and what must go back up goes through here.
 */
#include <linux/init.h>
#include <asm/xen/msrshim.h>
#include <xen/xen.h>

#include "audit/audit.h"
#include "host/host.h"
#include "pcpu/pcpu.h"
#include "shim/shim.h"
#include "ui/ui.h"

#ifdef CONFIG_XEN_DOM0
static void on_pass_done(const struct msrshim_pass *pass)
{
	msrshim_hwmon_update();
	msrshim_log_pass(pass);
	msrshim_send_uevents();
}

static const struct msrshim_listener listener = {
	.pcpu_added = msrshim_sysfs_add_pcpu,
	.pass_done = on_pass_done,
	.epb_set = msrshim_rules_set_epb,
};

static void on_routes_changed(void)
{
	msrshim_rules_refresh();
	msrshim_pcpus_review(MSRSHIM_RESCAN,
			     msrshim_host_version() ? "Xen now offers XENPF_msr_op" :
						      "Xen does not offer XENPF_msr_op any more");
}

static void forget_pcpus(void)
{
	msrshim_sysfs_remove_pcpus();
	msrshim_hwmon_exit();
	msrshim_pcpus_exit();
	msrshim_host_exit();
}

static void stop_passes(void)
{
	msrshim_host_subscribe(NULL);
	msrshim_pcpus_stop();
}

static int __init start_dom0(const char *occasion)
{
	int err;

	err = msrshim_host_init();
	if (err)
		return err;
	err = msrshim_pcpus_start(&listener, occasion);
	if (err)
		goto forget;
	msrshim_host_subscribe(on_routes_changed);
	err = msrshim_sysfs_dom0_init();
	if (err)
		goto stop;
	return 0;

stop:
	stop_passes();
forget:
	forget_pcpus();
	return err;
}

static void __exit stop_dom0(void)
{
	msrshim_sysfs_dom0_exit();
	stop_passes();
	forget_pcpus();
}
#else
static int __init start_dom0(const char *occasion) { return -ENODEV; }
static void __exit stop_dom0(void) {}
#endif

static void __init start_hooks(void)
{
	if (xen_initial_domain())
		msrshim_host_probe_early();
	msrshim_hooks_install();
}

static void stop_hooks(void)
{
	msrshim_hooks_remove();
	msrshim_storms_stop();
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

static int __init msrshim_init(void)
{
	char occasion[48];
	int err;

	msrshim_params_end_load();
	if (!xen_domain())
		return -ENODEV;

	if (__is_defined(MODULE))
		start_hooks();
	msrshim_rules_start();
	msrshim_storms_start();
	snprintf(occasion, sizeof(occasion), "hook %s, %d rules", msrshim_hook_name(),
		 msrshim_rules_show(true, NULL, 0));

	err = msrshim_sysfs_init();
	if (err)
		goto unhook;
	if (xen_initial_domain())
		err = start_dom0(occasion);
	else
		pr_info("%s; this is a guest, so reads get stubs\n", occasion);
	if (err)
		goto remove_sysfs;
	msrshim_debugfs_init();
	return 0;

remove_sysfs:
	msrshim_sysfs_exit();
unhook:
	stop_hooks();
	pr_err("cannot start: error %d\n", err);
	return err;
}

static void __exit msrshim_exit(void)
{
	msrshim_debugfs_exit();
	if (xen_initial_domain())
		stop_dom0();
	msrshim_sysfs_exit();
	stop_hooks();
}

/* After ACPI's namespace and the hwmon class, and before ACPI's processor driver. */
subsys_initcall_sync(msrshim_init);
module_exit(msrshim_exit);

MODULE_DESCRIPTION("Thermal and energy bias MSRs under Xen, and a cure for throttled CPUs");
MODULE_LICENSE("GPL");
#ifdef MSRSHIM_VERSION
MODULE_VERSION(__stringify(MSRSHIM_VERSION));
#endif
