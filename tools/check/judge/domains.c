// SPDX-License-Identifier: GPL-2.0-only
/*
 * Causes: domains that get less CPU time than they want. The evidence is about a second of
 * load, so no step takes vCPUs from a guest.
 */
#include "examiners.h"

/* A step has a command for each of so many domains. */
#define MAX_COMMANDS	8
/* So many of the busiest domains are named. */
#define MAX_BUSY	3
/* The weight that Qubes gives dom0, beside the 256 of a guest; and the most that Xen takes. */
#define DOM0_WEIGHT	2000
#define GUEST_WEIGHT	256
#define MAX_WEIGHT	65535

#define CAP_CAUTION	"A cap is often deliberate. Without its cap, the guest can take CPU time from other domains."
#define PINS_CAUTION	"Pins are often deliberate: for NUMA, for a licence, or to keep domains apart. To be able to restore the pins, save the output of \"xl vcpu-list\" first."
#define RAISE_WEIGHT	"dom0 serves the guests' I/O, but has no more scheduler weight than a guest. To give dom0 priority,"
#define WATCH_LOAD	"If this lasts, the host needs more pCPUs or less load. To see which domains are busy,"

static const char *domain_name(const struct host *host, int id)
{
	if (id == 0)
		return "dom0";
	if (host->domains[id].name[0])
		return formatted("domain %d (%s)", id, host->domains[id].name);
	return formatted("domain %d", id);
}

static const char *domains_name(const struct host *host, const struct idset *domains)
{
	if (domains->count == 1)
		return domain_name(host, domains->ids[0]);
	return formatted("domains %s", idset_list(domains));
}

static struct idset guests_among(const struct idset *domains)
{
	struct idset guests = { 0 };

	for (int i = 0; i < domains->count; i++)
		if (domains->ids[i] != 0)
			idset_add(&guests, domains->ids[i]);
	return guests;
}

/* @purpose, and one line that has the command for each of @domains. */
static struct action run_for_each(const struct host *host, const struct idset *domains,
				  const char *purpose,
				  const char *(*command_for)(const struct host *host, int id))
{
	const char *command = NULL;

	for (int i = 0; i < domains->count && i < MAX_COMMANDS; i++)
		command = joined(command, " && ", command_for(host, domains->ids[i]));
	if (domains->count > MAX_COMMANDS)
		purpose = joined("The command covers only the first few domains; run the check again for the rest.",
				 " ", purpose);
	return run(purpose, command);
}

/* xapi sets a guest's cap and pins again at each start, from its VCPUs-params. */
static struct action remove_from_xapi(const char *key)
{
	return run("find the guest's UUID with \"xl list -v\", put it in place of UUID, and",
		   formatted("xe vm-param-remove uuid=UUID param-name=VCPUs-params param-key=%s",
			     key));
}

static struct finding *add_caps(const struct host *host, struct idset capped, enum level level,
				struct findings *found)
{
	const char *name = domains_name(host, &capped);
	struct finding *finding;

	if (capped.count == 1)
		finding = add_finding(found, level,
				      "Xen caps %s at %ld%% of a CPU, and the domain wants more.", name,
				      host->domains[capped.ids[0]].cap_percent);
	else
		finding = add_finding(found, level,
				      "The caps on %s allow less CPU time than those domains want.", name);
	finding->domains = capped;
	return finding;
}

void examine_dom0_cap(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct idset dom0 = { 0 };

	if (!host->nr_domains || !is_held_by_cap(host, &host->domains[0]))
		return;
	idset_add(&dom0, 0);
	add_caps(host, dom0, WARNING, found)->step = uncap_dom0_step(facts);
}

void examine_guest_caps(const struct facts *facts, struct findings *found)
{
	const struct distro *distro = facts->distro;
	const struct host *host = facts->host;
	struct idset capped = { 0 };
	struct step *step;

	for (int id = 1; id < host->nr_domains; id++)
		if (is_held_by_cap(host, &host->domains[id]))
			idset_add(&capped, id);
	if (!capped.count)
		return;

	step = &add_caps(host, capped, OK, found)->step;
	step->now = run_for_each(host, &capped, "If the cap is a mistake,", uncap_command);
	if (distro->has_xapi)
		step->lasting = remove_from_xapi("cap");
	else
		step->lasting = say(distro->remove_cap ?:
				    "take cap= out of the guest's configuration.");
	step->caution = CAP_CAUTION;
}

/* The domains whose vCPUs wait for a pCPU, while another pCPU idles or while none does. */
static struct idset waiting_domains(const struct host *host, bool beside_idle)
{
	struct idset waiting = { 0 };

	for (int id = 0; id < host->nr_domains; id++) {
		const struct domain *domain = &host->domains[id];

		if (is_mostly(host, domain->contended) &&
		    is_mostly(host, domain->beside_idle) == beside_idle)
			idset_add(&waiting, id);
	}
	return waiting;
}

/* The domain with the most busy vCPUs that is not @named yet, or -1. */
static int busiest_domain(const struct host *host, const struct idset *domains, const bool *named)
{
	int busiest = -1;

	for (int i = 0; i < domains->count; i++) {
		int id = domains->ids[i];

		if (named[id])
			continue;
		if (busiest < 0 || host->domains[id].busy > host->domains[busiest].busy)
			busiest = id;
	}
	return busiest;
}

/* The busiest domain comes first. */
static const char *who_is_busy(const struct host *host, const struct idset *domains)
{
	bool *named = pool_alloc(host->nr_domains * sizeof(*named));
	const char *list = NULL;

	for (int i = 0; i < MAX_BUSY && i < domains->count; i++) {
		int id = busiest_domain(host, domains, named);

		named[id] = true;
		list = joined(list, ", ", formatted("%s has %d", domain_name(host, id),
						    host->domains[id].busy));
	}
	return formatted("Of the busy vCPUs, %s.", list);
}

static struct finding *add_contention(const struct host *host, struct idset waiting, bool pinned,
				      struct findings *found)
{
	/* Domains in one crowd have the same figures. A guest's leave out the check's own load. */
	const struct domain *domain = &host->domains[waiting.ids[waiting.count - 1]];
	const char *room = formatted("%d %s", domain->room, domain->room == 1 ? "pCPU" : "pCPUs");
	const char *name = domains_name(host, &waiting);
	const struct pcpu *pcpu;
	struct finding *finding;

	if (pinned)
		finding = add_finding(found, WARNING,
				      "vCPUs of %s wait: %d busy vCPUs are pinned to %s, while another pCPU is idle.",
				      name, domain->rivals, room);
	else
		finding = add_finding(found, OK, "vCPUs of %s wait: %d busy vCPUs share %s.", name,
				      domain->rivals, room);
	if (waiting.count > 1)
		finding->detail = who_is_busy(host, &waiting);

	finding->domains = waiting;
	for_each_pcpu(pcpu, host)
		if (is_mostly(host, pcpu->contended))
			idset_add(&finding->pcpus, pcpu->nr);
	return finding;
}

static const char *unpin_command(const struct host *host __always_unused, int id)
{
	return formatted("xl vcpu-pin %d all all", id);
}

void examine_pins(const struct facts *facts, struct findings *found)
{
	const struct distro *distro = facts->distro;
	const struct host *host = facts->host;
	struct idset waiting = waiting_domains(host, true), guests = guests_among(&waiting);
	struct step *step;

	if (!waiting.count)
		return;
	step = &add_contention(host, waiting, true, found)->step;
	/* dom0 is left alone if a guest can make way instead. */
	step->now = run_for_each(host, guests.count ? &guests : &waiting,
				 "If the pins are a mistake,", unpin_command);
	step->caution = PINS_CAUTION;

	if (!guests.count) {
		step->lasting = say(CHANGE_ANY_SCRIPT);
	} else if (distro->has_xapi) {
		step->lasting = remove_from_xapi("mask");
		step->otherwise = run("the host may give every guest a pCPU mask. To see that mask,",
				      "xe host-list params=name-label,guest_VCPUs_params");
	} else {
		step->lasting = say(distro->remove_pins ?:
				    "take cpus= out of the guest's configuration.");
	}
}

/* The weight that dom0 should get, or 0 if it does not wait or already outweighs the guests. */
static long weight_for_dom0(const struct host *host, const struct idset *waiting)
{
	long heaviest = 0, weight;

	if (waiting->ids[0] != 0)
		return 0;
	for (int i = 1; i < waiting->count; i++)
		heaviest = MAX(heaviest, host->domains[waiting->ids[i]].weight);
	if (host->domains[0].weight > heaviest)
		return 0;
	weight = MIN(MAX(heaviest, GUEST_WEIGHT) * DOM0_WEIGHT / GUEST_WEIGHT, MAX_WEIGHT);
	return weight > host->domains[0].weight ? weight : 0;
}

void examine_overload(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct idset waiting = waiting_domains(host, false);
	struct step *step;
	long weight;

	if (!waiting.count)
		return;
	step = &add_contention(host, waiting, false, found)->step;
	weight = weight_for_dom0(host, &waiting);
	if (weight) {
		step->now = run(RAISE_WEIGHT,
				formatted("xl sched-%s -d 0 -w %ld", host->domains[0].scheduler,
					  weight));
		step->lasting = repeat_at_boot(facts);
		step->caution = "The guests then get less CPU time while dom0 is busy.";
	} else {
		step->now = run(WATCH_LOAD,
				"xentop");
		step->caution = "The check saw about a second of load, which may be a burst.";
	}
}
