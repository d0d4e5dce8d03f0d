// SPDX-License-Identifier: GPL-2.0-only
/* One row for each distribution. Only Debian's forms have been tried on a real system. */
#include "distro.h"
#include "text.h"

#define GRUB2_MKCONFIG	"grub2-mkconfig -o /boot/grub2/grub.cfg"
#define RC_D_LOCAL	"the executable shell script /etc/rc.d/rc.local"

static const struct distro distros[] = {
	{
		.ids = " debian ubuntu ",
		.grub_file = "/etc/default/grub.d/xen.cfg",
		.update_grub = "update-grub",
		.boot_script = "the executable shell script /etc/rc.local",
		.has_systemd = true,
		.patching = PATCH_BY_ITSELF,
		.balloons_dom0 = true,
	}, {
		.ids = " xcp-ng xenenterprise xenserver ",
		.set_xen_option = "/opt/xensource/libexec/xen-cmdline --set-xen",
		.boot_script = RC_D_LOCAL,
		.has_systemd = true,
		.has_acpi_processor_built_in = true,
		.keeps_default_kernel = true,
		.has_xapi = true,
	}, {
		.ids = " qubes ",
		.grub_file = "/etc/default/grub",
		.update_grub = GRUB2_MKCONFIG,
		.boot_script = RC_D_LOCAL,
		.has_systemd = true,
		.patching = PATCH_BY_REBUILD,
		.tries_only_hwp = true,
		.remove_cap = "change the script that caps the qube.",
		.remove_pins = "change the script that pins the qube.",
		.guests_down =
			"A USB keyboard stops working when its qube is shut down. If you use a USB keyboard, enable xen-msrshim-parked.service and reboot instead.",
		.grow_dom0 = "Raise dom0-mem-boost in /etc/qubes/qmemman.conf, and reboot.",
		.time_fix = "4.19.4-6",
		.time_fix_minor = 19,
		.time_fix_patch = 5,
	}, {
		.ids = " fedora ",
		.grub_file = "/etc/default/grub",
		.update_grub = GRUB2_MKCONFIG,
		.boot_script = RC_D_LOCAL,
		.has_systemd = true,
		.balloons_dom0 = true,
	}, {
		.ids = " opensuse suse sles opensuse-leap opensuse-tumbleweed ",
		.grub_file = "/etc/default/grub",
		.update_grub = GRUB2_MKCONFIG,
		.boot_script = "the executable shell script /etc/init.d/boot.local",
		.has_systemd = true,
		.balloons_dom0 = true,
	}, {
		.ids = " alpine ",
		.grub_file = "/etc/default/grub",
		.update_grub = "grub-mkconfig -o /boot/grub/grub.cfg",
		.other_boot_loader =
			"with extlinux, use xen_opts in /etc/update-extlinux.conf and update-extlinux instead",
		.module_list = "/etc/modules",
		.boot_script =
			"the executable shell script /etc/local.d/xen.start, which runs after \"rc-update add local\"",
		.balloons_dom0 = true,
	},
};

const struct distro *find_distro(const char *id)
{
	static const struct distro unknown = { .balloons_dom0 = true };

	for (int i = 0; i < ARRAY_SIZE(distros); i++)
		if (is_listed(id, distros[i].ids))
			return &distros[i];
	return &unknown;
}
