// SPDX-License-Identifier: GPL-2.0-only
/* The form of a step that outlasts a reboot. The check edits nothing. */
#include "internal.h"

#define XEN_CMDLINE	"/opt/xensource/libexec/xen-cmdline"

void set_lasting_step(struct finding *finding, const struct host *host, const char *caution,
		      const char *lasting, const char *command)
{
	set_step(finding, host, textf("%sTo make the fix last, %s. Until the next boot,", caution,
				      lasting), command);
}

char *put_xen_option(char *text, const struct host *host, const char *option)
{
	const char *old = host->cpufreq_option, *file = host->cpufreq_file;
	bool qubes = host->distribution == QUBES;

	if (host->distribution == XCP_NG)
		return append(text, TEXT_SIZE, "type \"" XEN_CMDLINE " --set-xen cpufreq=%s\"",
			      option);
	/* Of two governors on its command line, Xen takes the first. */
	if (old[0])
		append(text, TEXT_SIZE, "replace %s by cpufreq=%s in %s", old, option,
		       file[0] ? file : "the GRUB_CMDLINE_XEN lines of /etc/default/grub");
	else
		append(text, TEXT_SIZE,
		       "add the line GRUB_CMDLINE_XEN_DEFAULT=\"$GRUB_CMDLINE_XEN_DEFAULT cpufreq=%s\" to %s",
		       option, qubes ? "/etc/default/grub" : "/etc/default/grub.d/xen.cfg");
	return append(text, TEXT_SIZE, ", and type \"%s\"",
		      qubes ? "grub2-mkconfig -o /boot/grub2/grub.cfg" : "update-grub");
}

char *put_setting(char *text, const struct host *host, const char *words)
{
	if (host->setup.built_in)
		return append(text, TEXT_SIZE, "add xen_msrshim.%s to the kernel's command line",
			      words);
	return append(text, TEXT_SIZE,
		      "add the line \"options xen-msrshim %s\" to /etc/modprobe.d/xen-msrshim.conf",
		      words);
}
