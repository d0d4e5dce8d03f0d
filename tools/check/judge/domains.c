// SPDX-License-Identifier: GPL-2.0-only
/*
 * Causes: domains that get less CPU time than they want. The evidence is about a second of
 * load, so no step takes vCPUs from a guest.
 */
#include "examiners.h"

/* A step has commands for at most this many domains. */
#define MAX_COMMANDS	8
/* A finding names at most this many of the busiest domains. */
#define MAX_BUSY	3

/* Scheduler weights: what Qubes gives dom0, a guest's default, and the most that Xen accepts. */
#define DOM0_WEIGHT	2000
#define GUEST_WEIGHT	256
#define MAX_WEIGHT	65535

#define FIRST_DOMAINS_ONLY	"The command covers only the first few domains; run the check again for the rest."
#define CAP_CAUTION	"A cap is often deliberate. Without its cap, the guest can take CPU time from other domains."
#define PINS_CAUTION	"Pins are often deliberate: for NUMA, for a licence, or to keep domains apart. To be able to restore the pins, save the output of \"xl vcpu-list\" first."
#define RAISE_WEIGHT	"dom0 serves the guests' I/O, but has no more scheduler weight than a guest. To give dom0 priority,"
#define FIND_HOST_MASK	"the host may give every guest a pCPU mask. To see that mask,"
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

/* An action that starts with @purpose, and chains the commands for @domains with "&&". */
static struct action run_for_each(const struct host *host, const struct idset *domains,
				  const char *purpose,
				  const char *(*command_for)(const struct host *host, int id))
{
	const char *command = NULL;

	for (int i = 0; i < domains->count && i < MAX_COMMANDS; i++)
		command = joined(command, " && ", command_for(host, domains->ids[i]));
	if (domains->count > MAX_COMMANDS)
		purpose = joined(FIRST_DOMAINS_ONLY, " ", purpose);
	return run(purpose, command);
}

/* xapi sets a guest's cap and pins again at each start, from its VCPUs-params. */
static struct action remove_from_xapi(const char *key)
{
	const char *command = "xe vm-param-remove uuid=UUID param-name=VCPUs-params";

	return run("find the guest's UUID with \"xl list -v\", put it in place of UUID, and",
		   formatted("%s param-key=%s", command, key));
}

static struct finding *add_caps(const struct host *host, struct idset capped, enum level level,
				struct findings *found)
{
	const char *name = domains_name(host, &capped);
	struct finding *finding;

	if (capped.count == 1)
		finding = add_finding(found, level,
				      "Xen caps %s at %ld%% of a CPU, and the domain wants more.",
				      name, host->domains[capped.ids[0]].cap_percent);
	else
		finding = add_finding(found, level,
				      "The caps on %s allow less CPU time than those domains want.",
				      name);
	finding->domains = capped;
	return finding;
}

void examine_dom0_cap(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct idset dom0 = { 0 };
	struct finding *finding;

	if (!host->nr_domains || !is_held_by_cap(host, &host->domains[0]))
		return;
	idset_add(&dom0, 0);
	finding = add_caps(host, dom0, WARNING, found);
	finding->step = uncap_dom0_step(facts);
}

void examine_guest_caps(const struct facts *facts, struct findings *found)
{
	const struct distro *distro = facts->distro;
	const struct host *host = facts->host;
	struct idset capped = { 0 };
	struct finding *finding;
	struct step *step;

	for (int id = 1; id < host->nr_domains; id++)
		if (is_held_by_cap(host, &host->domains[id]))
			idset_add(&capped, id);
	if (!capped.count)
		return;

	finding = add_caps(host, capped, OK, found);
	step = &finding->step;
	step->now = run_for_each(host, &capped, "If the cap is a mistake,", uncap_command);
	if (distro->has_xapi)
		step->lasting = remove_from_xapi("cap");
	else if (distro->remove_cap)
		step->lasting = say(distro->remove_cap);
	else
		step->lasting = say("take cap= out of the guest's configuration.");
	step->caution = CAP_CAUTION;
}

/* Why the vCPUs of a domain wait for a pCPU. */
enum contention {
	NO_CONTENTION,
	BY_PINS,	/* they are pinned to busy pCPUs, while another pCPU of the pool is idle */
	BY_OVERLOAD,	/* no pCPU of the pool is idle */
};

static enum contention contention_of(const struct host *host, const struct domain *domain)
{
	if (!is_mostly(host, domain->contended))
		return NO_CONTENTION;
	if (is_mostly(host, domain->beside_idle))
		return BY_PINS;
	return BY_OVERLOAD;
}

static struct idset waiting_domains(const struct host *host, enum contention contention)
{
	struct idset waiting = { 0 };

	for (int id = 0; id < host->nr_domains; id++)
		if (contention_of(host, &host->domains[id]) == contention)
			idset_add(&waiting, id);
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

/* A sentence that names the busiest of @domains, the busiest first. */
static const char *who_is_busy(const struct host *host, const struct idset *domains)
{
	bool *named = pool_alloc(host->nr_domains * sizeof(*named));
	const char *list = NULL;

	for (int i = 0; i < MAX_BUSY && i < domains->count; i++) {
		int id = busiest_domain(host, domains, named);
		const char *name = domain_name(host, id);

		named[id] = true;
		list = joined(list, ", ", formatted("%s has %d", name, host->domains[id].busy));
	}
	return formatted("Of the busy vCPUs, %s.", list);
}

static struct finding *add_contention(const struct host *host, struct idset waiting,
				      enum contention contention, struct findings *found)
{
	/*
	 * Domains that compete for the same pCPUs have the same figures. Take them from the last
	 * domain, since a guest's figures leave out the load of the check itself.
	 */
	const struct domain *domain = &host->domains[waiting.ids[waiting.count - 1]];
	const char *room = formatted("%d %s", domain->room, domain->room == 1 ? "pCPU" : "pCPUs");
	const char *name = domains_name(host, &waiting);
	const struct pcpu *pcpu;
	struct finding *finding;

	if (contention == BY_PINS)
		finding = add_finding(found, WARNING,
				      "vCPUs of %s wait: %d busy vCPUs are pinned to %s, while another pCPU is idle.",
				      name, domain->rivals, room);
	else
		finding = add_finding(found, OK, "vCPUs of %s wait: %d busy vCPUs share %s.",
				      name, domain->rivals, room);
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
	struct idset waiting = waiting_domains(host, BY_PINS);
	struct idset guests = guests_among(&waiting);
	const char *purpose = "If the pins are a mistake,";
	struct finding *finding;
	struct step *step;

	if (!waiting.count)
		return;
	finding = add_contention(host, waiting, BY_PINS, found);
	step = &finding->step;
	step->caution = PINS_CAUTION;

	/* Unpin dom0 only if no guest can make way instead. */
	if (!guests.count) {
		step->now = run_for_each(host, &waiting, purpose, unpin_command);
		step->lasting = say(CHANGE_ANY_SCRIPT);
		return;
	}

	step->now = run_for_each(host, &guests, purpose, unpin_command);
	if (distro->has_xapi) {
		step->lasting = remove_from_xapi("mask");
		step->otherwise = run(FIND_HOST_MASK,
				      "xe host-list params=name-label,guest_VCPUs_params");
	} else if (distro->remove_pins) {
		step->lasting = say(distro->remove_pins);
	} else {
		step->lasting = say("take cpus= out of the guest's configuration.");
	}
}

/* The weight that dom0 should get, or 0 if dom0 does not wait or already outweighs the guests. */
static long weight_for_dom0(const struct host *host, const struct idset *waiting)
{
	long current = host->domains[0].weight;
	long heaviest = 0;
	long weight;

	if (waiting->ids[0] != 0)
		return 0;
	for (int i = 1; i < waiting->count; i++)
		heaviest = MAX(heaviest, host->domains[waiting->ids[i]].weight);
	if (current > heaviest)
		return 0;

	/* Put dom0 as far ahead of the heaviest guest as DOM0_WEIGHT is ahead of the default. */
	weight = MAX(heaviest, GUEST_WEIGHT) * DOM0_WEIGHT / GUEST_WEIGHT;
	weight = MIN(weight, MAX_WEIGHT);
	if (weight <= current)
		return 0;
	return weight;
}

void examine_overload(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct idset waiting = waiting_domains(host, BY_OVERLOAD);
	struct finding *finding;
	const char *command;
	long weight;

	if (!waiting.count)
		return;
	finding = add_contention(host, waiting, BY_OVERLOAD, found);

	weight = weight_for_dom0(host, &waiting);
	if (!weight) {
		finding->step = (struct step) {
			.now = run(WATCH_LOAD, "xentop"),
			.caution = "The check saw about a second of load, which may be a burst.",
		};
		return;
	}
	command = formatted("xl sched-%s -d 0 -w %ld", host->domains[0].scheduler, weight);
	finding->step = (struct step) {
		.now = run(RAISE_WEIGHT, command),
		.lasting = repeat_at_boot(facts),
		.caution = "The guests then get less CPU time while dom0 is busy.",
	};
}
