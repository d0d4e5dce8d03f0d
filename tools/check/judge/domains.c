// SPDX-License-Identifier: GPL-2.0-only
/* Findings about domains that get less CPU time than they want. */
#include "internal.h"

/* The step has a command for each of so many. */
#define MAX_COMMANDS	8

bool suffers_from(const struct host *host, int id, enum cause cause)
{
	const struct domain *domain = &host->domains[id];

	if (cause == CPU_CAP)
		return is_mostly(host, domain->capped) && domain->waited;
	return cause == CPU_CONTENTION && is_mostly(host, domain->crowded);
}

static bool is_capped_dom0(const struct host *host, int id)
{
	return !id && suffers_from(host, id, CPU_CAP);
}

static bool is_capped_guest(const struct host *host, int id)
{
	return id && suffers_from(host, id, CPU_CAP);
}

static bool is_pinned_together(const struct host *host, int id)
{
	return suffers_from(host, id, CPU_CONTENTION) &&
	       is_mostly(host, host->domains[id].beside_idle);
}

static bool is_one_too_many(const struct host *host, int id)
{
	return suffers_from(host, id, CPU_CONTENTION) && !is_pinned_together(host, id);
}

/* Some domains that have one trouble. */
struct group {
	int count, ids[MAX_COMMANDS], busiest;
	char name[LINE_SIZE];
};

static struct group group_of(const struct host *host, bool (*test)(const struct host *, int))
{
	int ids[host->nr_domains + 1];
	struct group group = { .count = 0 };
	const char *name;

	for (int id = 0; id < host->nr_domains; id++) {
		if (!test(host, id))
			continue;
		/* A guest is the one to shrink, even if dom0 is busier. */
		if (!group.busiest || host->domains[id].busy > host->domains[group.busiest].busy)
			group.busiest = id;
		if (group.count < MAX_COMMANDS)
			group.ids[group.count] = id;
		ids[group.count++] = id;
	}
	if (!group.count)
		return group;
	name = host->domains[ids[0]].name;
	append(group.name, LINE_SIZE, group.count > 1 ? "domains " : ids[0] ? "domain " : "dom");
	append_numbers(group.name, LINE_SIZE / 2, ids, group.count);
	if (group.count == 1 && ids[0] && name[0])
		append(group.name, LINE_SIZE, " (%s)", name);
	return group;
}

char *uncap_command(char *text, const struct host *host, int id)
{
	return append_after(" && ", text, TEXT_SIZE, "xl sched-%s -d %d -c 0",
			    host->domains[id].scheduler, id);
}

/* Where a guest's cap, pins and vCPUs are stored, by enum distribution. */
static const struct {
	const char *cap, *pins, *vcpus;
} stored[] = {
	{ "cap= in its configuration", "cpus= in its configuration",
	  "vcpus= in its configuration" },
	{ "VCPUs-params:cap, with xe vm-param-remove", "VCPUs-params:mask, with xe vm-param-remove",
	  "VCPUs-at-startup, with xe vm-param-set" },
	{ "the cap in its libvirt template", "the pins in its libvirt template",
	  "vcpus, with qvm-prefs" },
};

#define FOR_GUEST(verb, what) \
	textf("To make the fix last, %s %s. Until the guest's next start,", verb, \
	      stored[host->distribution].what)

static void judge_caps(const struct host *host, struct verdict *verdict, struct group who)
{
	char command[TEXT_SIZE] = "";

	if (!who.count)
		return;
	for (int i = 0; i < who.count && i < MAX_COMMANDS; i++)
		uncap_command(command, host, who.ids[i]);
	set_step(add_cause(host, verdict, CPU_CAP, who.busiest ? OK : WARNING, who.count > 1 ?
			   textf("The caps on %s give less CPU time than they want.", who.name) :
			   textf("Xen caps %s at %ld%% of a CPU, and it wants more.", who.name,
				 host->domains[who.busiest].cap_percent)), host,
		 who.busiest ? textf("The cap may be meant. %s", FOR_GUEST("remove", cap)) :
			       BY_SCRIPT, command);
}

static void judge_crowd(const struct host *host, struct verdict *verdict, struct group who,
			bool pinned)
{
	const struct domain *domain = &host->domains[who.busiest];
	int fit = domain->busy - (domain->rivals - domain->room);
	char command[TEXT_SIZE] = "";
	struct finding *finding;

	finding = add_cause(host, verdict, CPU_CONTENTION, pinned ? WARNING : OK,
			    textf("vCPUs of %s wait: %d busy ones %s %d pCPU%s%s.", who.name,
				  domain->rivals, pinned ? "are pinned to" : "share", domain->room,
				  domain->room > 1 ? "s" : "",
				  pinned ? ", while another idles" : ""));
	for (int i = 0; i < who.count && i < MAX_COMMANDS; i++)
		append_after(" && ", command, TEXT_SIZE, "xl vcpu-pin %d all all", who.ids[i]);
	if (pinned)
		set_step(finding, host, who.busiest ? FOR_GUEST("remove", pins) : BY_SCRIPT,
			 command);
	else if (fit < 1)
		set_step(finding, host, "Move or stop a guest, or add pCPUs. To see who is busy,",
			 "xl vcpu-list");
	else
		set_step(finding, host,
			 textf("With fewer vCPUs none waits, though no more work gets done. %s",
			       who.busiest ? FOR_GUEST("lower", vcpus) :
			       "For later boots, set Xen's dom0_max_vcpus=. For this one,"),
			 textf("xl vcpu-set %d %d", who.busiest, fit));
}

void judge_domains(const struct host *host, struct verdict *verdict)
{
	struct group pinned = group_of(host, is_pinned_together);
	struct group many = group_of(host, is_one_too_many);

	judge_caps(host, verdict, group_of(host, is_capped_dom0));
	judge_caps(host, verdict, group_of(host, is_capped_guest));
	if (pinned.count)
		judge_crowd(host, verdict, pinned, true);
	if (many.count)
		judge_crowd(host, verdict, many, false);
	for (int i = 0; i < host->nr_pcpus && pinned.count + many.count; i++)
		if (is_mostly(host, host->pcpus[i].crowded))
			verdict->pcpus[i].causes |= 1U << CPU_CONTENTION;
}
