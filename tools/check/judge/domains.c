// SPDX-License-Identifier: GPL-2.0-only
/* Findings about domains that get less CPU time than they want. */
#include "internal.h"

/* The step has a command for each of so many. */
#define MAX_COMMANDS	8
#define IN_PART		"The command is for the first domains; check again for the rest. "

bool suffers_from(const struct host *host, int id, enum cause cause)
{
	const struct domain *domain = &host->domains[id];

	if (cause == CPU_CAP)
		return is_mostly(host, domain->capped) && domain->waited;
	return cause == CPU_CONTENTION && is_mostly(host, domain->crowded);
}

/* The domains that have one trouble. */
struct group {
	int count, ids[MAX_COMMANDS];
	char name[LINE_SIZE];
};

static struct group group_of(const struct host *host, const int *ids, int count)
{
	const char *name = count == 1 && ids[0] ? host->domains[ids[0]].name : "";
	struct group group = { .count = count };

	memcpy(group.ids, ids, MIN(count, MAX_COMMANDS) * sizeof(*ids));
	append(group.name, LINE_SIZE, count != 1 ? "domains " : ids[0] ? "domain " : "dom");
	append_numbers(group.name, LINE_SIZE / 2, ids, count);
	if (name[0])
		append(group.name, LINE_SIZE, " (%s)", name);
	return group;
}

/* Those that suffer from @cause, and for whose "id" @test holds. */
#define sufferers(cause, test) ({					\
	int ids_[host->nr_domains + 1], count_ = 0;			\
									\
	for (int id = 0; id < host->nr_domains; id++)			\
		if (suffers_from(host, id, cause) && (test))		\
			ids_[count_++] = id;				\
	group_of(host, ids_, count_);					\
})

/* dom0 is left alone if a guest can make way instead. */
static int first_to_change(const struct group *who)
{
	return who->count > 1 && !who->ids[0];
}

char *uncap_command(char *text, const struct host *host, int id)
{
	return append_after(" && ", text, TEXT_SIZE, "xl sched-%s -d %d -c 0",
			    host->domains[id].scheduler, id);
}

#define XE_REMOVE	"type \"xe vm-param-remove uuid=UUID param-name=VCPUs-params param-key="

/* How a guest's cap, pins and vCPUs are changed for good, by enum distribution. */
static const struct {
	const char *cap, *pins, *vcpus;
} stored[] = {
	{ "take cap= out of its configuration", "take cpus= out of its configuration",
	  "lower vcpus= in its configuration" },
	{ XE_REMOVE "cap\"", XE_REMOVE "mask\"",
	  "type \"xe vm-param-set uuid=UUID VCPUs-at-startup=N\"" },
	{ "change the script that caps it", "change the script that pins it",
	  "type \"qvm-prefs NAME vcpus N\"" },
};

#define FOR_GUEST(what) \
	textf("To make the fix last for a guest, %s. Until its next start,", \
	      stored[host->distribution].what)

static void advise(struct finding *finding, const struct host *host, const struct group *who,
		   const char *advice, const char *command)
{
	set_step(finding, host, textf("%s%s", who->count > MAX_COMMANDS ? IN_PART : "", advice),
		 command);
}

static void judge_caps(const struct host *host, struct verdict *verdict, struct group who)
{
	char command[TEXT_SIZE] = "";

	if (!who.count)
		return;
	for (int i = 0; i < who.count && i < MAX_COMMANDS; i++)
		uncap_command(command, host, who.ids[i]);
	advise(add_cause(host, verdict, CPU_CAP, who.ids[0] ? OK : WARNING, who.count > 1 ?
			 textf("The caps on %s give less CPU time than they want.", who.name) :
			 textf("Xen caps %s at %ld%% of a CPU, and it wants more.", who.name,
			       host->domains[who.ids[0]].cap_percent)), host, &who,
	       who.ids[0] ? textf("The cap may be meant. %s", FOR_GUEST(cap)) : BY_SCRIPT, command);
}

static struct finding *add_crowd(const struct host *host, struct verdict *verdict,
				 const struct group *who, bool pinned)
{
	const struct domain *domain = &host->domains[who->ids[first_to_change(who)]];

	return add_cause(host, verdict, CPU_CONTENTION, pinned ? WARNING : OK,
			 textf("vCPUs of %s wait: %d busy ones %s %d pCPU%s%s.", who->name,
			       domain->rivals, pinned ? "are pinned to" : "share", domain->room,
			       domain->room > 1 ? "s" : "", pinned ? ", while another idles" : ""));
}

static void judge_pins(const struct host *host, struct verdict *verdict, struct group who)
{
	char command[TEXT_SIZE] = "";

	for (int i = first_to_change(&who); i < who.count && i < MAX_COMMANDS; i++)
		append_after(" && ", command, TEXT_SIZE, "xl vcpu-pin %d all all", who.ids[i]);
	if (who.count)
		advise(add_crowd(host, verdict, &who, true), host, &who,
		       who.ids[first_to_change(&who)] ? FOR_GUEST(pins) : BY_SCRIPT, command);
}

/* Each keeps as many vCPUs as it has pCPUs' worth of time now, so none loses by the step. */
static void judge_crowd(const struct host *host, struct verdict *verdict, struct group who)
{
	char command[TEXT_SIZE] = "";
	int fewer = 0, excess = 0;

	for (int i = first_to_change(&who); i < who.count && i < MAX_COMMANDS; i++) {
		const struct domain *domain = &host->domains[who.ids[i]];
		int fit = (int)(0.5 + 1.0 * domain->busy * domain->room / domain->rivals) ?: 1;

		excess = domain->rivals - domain->room * CROWDED_RATIO;
		fewer += domain->busy - fit;
		if (fit < domain->busy)
			append_after(" && ", command, TEXT_SIZE, "xl vcpu-set %d %d", who.ids[i],
				     fit);
	}
	if (fewer > excess)
		advise(add_crowd(host, verdict, &who, false), host, &who,
		       textf("With fewer vCPUs none waits, though no more work gets done. %s",
			     who.ids[first_to_change(&who)] ? FOR_GUEST(vcpus) :
			     "For later boots, set Xen's dom0_max_vcpus=. For this one,"), command);
	else if (who.count)
		set_step(add_crowd(host, verdict, &who, false), host,
			 "Move or stop a guest, or add pCPUs. To see who is busy,", "xl vcpu-list");
}

#define BESIDE_IDLE	is_mostly(host, host->domains[id].beside_idle)

void judge_domains(const struct host *host, struct verdict *verdict)
{
	judge_caps(host, verdict, sufferers(CPU_CAP, !id));
	judge_caps(host, verdict, sufferers(CPU_CAP, id));
	judge_pins(host, verdict, sufferers(CPU_CONTENTION, BESIDE_IDLE));
	judge_crowd(host, verdict, sufferers(CPU_CONTENTION, !BESIDE_IDLE));
	for (int i = 0; i < host->nr_pcpus; i++)
		if (is_mostly(host, host->pcpus[i].crowded))
			verdict->pcpus[i].causes |= verdict->causes & 1U << CPU_CONTENTION;
}
