// SPDX-License-Identifier: GPL-2.0-only
/* The steps that several examiners give, in the form for this host. The check edits nothing. */
#include "internal.h"

#define REBUILD_XEN	"rebuild Xen as Documentation/patches.rst says."

#define BUILD_PAYLOAD	"To add the hypercall to Xen, build msr-op.livepatch as Documentation/livepatch.rst says, and"
#define WAKE_CAUTION	"The parked threads are online during the repair, so start no guest until it ends."
#define IN_BOOT_LOADER	" on Xen's command line, in the boot loader's settings."
#define MODPROBE_FILE	"/etc/modprobe.d/xen-msrshim.conf"
#define ADD_GRUB_LINE	"add the line GRUB_CMDLINE_XEN_DEFAULT=\"$GRUB_CMDLINE_XEN_DEFAULT %s\" to %s"

struct action say(const char *words)
{
	return (struct action) { .words = words };
}

struct action run(const char *words, const char *command)
{
	return (struct action) { .words = words, .command = command };
}

/* Enable @unit or, without systemd, have @command run at each boot. */
static struct action enable_unit(const struct facts *facts, const char *unit, const char *command)
{
	if (facts->distro->has_systemd)
		return run(NULL, formatted("systemctl enable %s", unit));
	return say(formatted("have \"%s\" run at each boot, before any guest starts.", command));
}

struct step hypercall_step(const struct facts *facts, const char *why)
{
	const char *apply = "xen-msrshim-livepatch apply";
	struct step step = { 0 };

	if (facts->distro->patching == PATCH_BY_REBUILD) {
		step.now = say(formatted("%s This Xen cannot be live patched, so " REBUILD_XEN,
					 why));
		return step;
	}
	if (facts->distro->patching == PATCH_BY_ITSELF)
		step.now = run(formatted("%s To add the hypercall to Xen,", why), apply);
	else
		step.now = run(joined(why, " ", BUILD_PAYLOAD),
			       formatted("%s --payload msr-op.livepatch", apply));
	step.lasting = enable_unit(facts, "xen-msrshim-livepatch.service", apply);
	step.otherwise = say(REBUILD_XEN);
	return step;
}

struct step out_of_reach_step(const struct facts *facts)
{
	if (facts->host->pinning == PINS_FORBIDDEN)
		return hypercall_step(facts,
				      "Take pin=N out of the module's options, or use the hypercall XENPF_msr_op.");
	return hypercall_step(facts,
			      "dom0 can reach such pCPUs only through the hypercall XENPF_msr_op.");
}

static bool can_repair(const struct host *host)
{
	return host->hypercall > 0 || host->pinning == PINS_ALLOWED;
}

/* If the module is not loaded, loading it is the repair. */
static struct action repair_action(const struct facts *facts, const char *purpose)
{
	const char *install = "install the module as Documentation/install.rst says, and";

	if (facts->host->loaded)
		return run(purpose, REPAIR);
	if (facts->host->setup.in_running_kernel)
		return run(purpose, LOAD_MODULE);
	if (facts->is_installed)
		install = "install the module as the note says, and";
	return run(joined(purpose, " ", install), LOAD_MODULE);
}

struct step repair_step(const struct facts *facts, const char *purpose)
{
	if (!can_repair(facts->host))
		return out_of_reach_step(facts);
	return (struct step) { .now = repair_action(facts, purpose) };
}

bool repair_may_help(const struct facts *facts, const struct pcpu *pcpu)
{
	const struct host *host = facts->host;

	return facts->modulates && !modulation_is_off(host, pcpu) && can_repair(host) &&
	       pcpu->state != MSRSHIM_UNREACHABLE && !host->repaired;
}

struct action repair_parked_at_boot(const struct facts *facts)
{
	return enable_unit(facts, "xen-msrshim-parked.service", REPAIR_PARKED);
}

struct step parked_step(const struct facts *facts, const char *purpose)
{
	if (!can_repair(facts->host))
		return out_of_reach_step(facts);
	return (struct step) {
		.now = run(formatted("%s shut down every guest, and", purpose), REPAIR_PARKED),
		.lasting = repair_parked_at_boot(facts),
		.caution = joined(WAKE_CAUTION, " ", facts->distro->guests_down),
	};
}

struct step provider_step(const char *news)
{
	const char *words = formatted("Tell the provider %s. To make a report that you can send,",
				      news);

	return (struct step) { .now = run(words, PROGRAM " --report >report.txt") };
}

const char *uncap_command(const struct host *host, int id)
{
	return formatted("xl sched-%s -d %d -c 0", host->domains[id].scheduler, id);
}

struct step uncap_dom0_step(const struct facts *facts)
{
	return (struct step) {
		.now = run("To lift dom0's cap,", uncap_command(facts->host, 0)),
		.lasting = say(CHANGE_ANY_SCRIPT),
	};
}

/* @edit says what to change, and where. */
static struct action edit_grub(const struct distro *distro, const char *edit)
{
	if (distro->other_boot_loader)
		edit = formatted("%s (%s)", edit, distro->other_boot_loader);
	return run(formatted("%s, and", edit), distro->update_grub);
}

static struct action add_xen_option(const struct distro *distro, const char *option)
{
	if (!distro->grub_file)
		return say(formatted("put %s" IN_BOOT_LOADER, option));
	return edit_grub(distro, formatted(ADD_GRUB_LINE, option, distro->grub_file));
}

static struct action replace_cpufreq_option(const struct facts *facts, const char *option)
{
	const struct host *host = facts->host;
	const char *edit = formatted("replace %s by %s", host->cpufreq_option, option);
	const char *place = "the GRUB_CMDLINE_XEN lines of /etc/default/grub";

	if (!facts->distro->grub_file)
		return say(formatted("%s" IN_BOOT_LOADER, edit));
	if (host->cpufreq_file[0])
		place = host->cpufreq_file;
	return edit_grub(facts->distro, formatted("%s in %s", edit, place));
}

struct action set_xen_option(const struct facts *facts, const char *name, const char *value)
{
	const struct distro *distro = facts->distro;
	const char *option = formatted("%s=%s", name, value);

	if (distro->set_xen_option)
		return run(NULL, formatted("%s %s", distro->set_xen_option, option));
	/* Of two governors on its command line Xen takes the first, so an old cpufreq= must go. */
	if (!strcmp(name, "cpufreq") && facts->host->cpufreq_option[0])
		return replace_cpufreq_option(facts, option);
	return add_xen_option(distro, option);
}

struct action at_next_boot(struct action action)
{
	action.words = joined("for the next boot,", " ", action.words);
	return action;
}

struct action store_settings(const struct facts *facts, const char *words)
{
	char *rest = strdupa(words);
	const char *prefixed = NULL;

	if (!facts->host->setup.built_in)
		return say(formatted("add the line \"options xen-msrshim %s\" to %s.", words,
				     MODPROBE_FILE));
	while (rest) {
		const char *word = strsep(&rest, " ");

		prefixed = joined(prefixed, " ", formatted("xen_msrshim.%s", word));
	}
	return say(formatted("add %s to the kernel's command line.", prefixed));
}

struct action load_at_boot(const struct facts *facts, const char *module)
{
	const char *file = facts->distro->module_list;

	if (!file && !facts->distro->has_systemd)
		return say(formatted("add %s to the modules that this system loads at each boot.",
				     module));
	if (!file)
		file = formatted("/etc/modules-load.d/%s.conf", module);
	return run(NULL, formatted("echo %s >>%s", module, file));
}

struct action repeat_at_boot(const struct facts *facts)
{
	const char *script = facts->distro->boot_script;

	if (!script)
		script = "a script that runs at each boot";
	return say(formatted("put the same command in %s.", script));
}
