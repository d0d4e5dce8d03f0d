// SPDX-License-Identifier: GPL-2.0-only
/*
 * What keeps vCPUs waiting. Of other domains Xen shows no stolen time, and xl rounds the time
 * that they ran. So this samples which vCPUs want to run, and where they may. Which of them do
 * run says little, since xl itself pushes one aside.
 */
#include <sched.h>

#include "internal.h"

#define MAX_SAMPLES	10
#define PAUSE_SECONDS	0.1
/* So that a plugin on a crowded host still ends before its time-out. */
#define BUDGET_MS	2000
#define MAX_CLAIMS	4096
#define MAX_POOLS	256
#define CAPPED_RATIO	1.1

/* A vCPU that wants to run. */
struct claim {
	unsigned int id, cpu;
	bool waits, over_cap;
	int siblings;	/* how many claims its domain has, with this one */
	int rivals;	/* if they are too many for its pCPUs; else 0 */
	cpu_set_t allowed, *pool;
};

static struct {
	struct claim claims[MAX_CLAIMS];
	cpu_set_t pools[MAX_POOLS];
	int count, nr_pools;
	long tasks;	/* of dom0, which want to run beside the check */
} sample;

/* Declares "claim". */
#define for_each_claim() \
	for (struct claim *claim = sample.claims; claim < sample.claims + sample.count; claim++)

/* "all", or like "0-3,8". */
static void parse_cpus(char *list, cpu_set_t *set)
{
	unsigned int first, last;

	memset(set, starts_with(list, "all") ? 0xff : 0, sizeof(*set));
	for (const char *item; (item = strsep(&list, ",")) && sscanf(item, "%5u", &first) == 1;) {
		if (sscanf(item, "%*u-%5u", &last) != 1)
			last = first;
		for (; first <= last && first < CPU_SETSIZE; first++)
			CPU_SET(first, set);
	}
}

/* The id, the vCPU, its pCPU, its state, its time, and "hard / soft" affinity. */
static void keep_vcpus(FILE *out, char *text, size_t length __always_unused)
{
	keep_last_words(out, text, 8);
}

static bool read_domains(struct host *host)
{
	char *problem __free(text) = list_domains(host), *text __free(text) = NULL;

	read_caps(host);
	run_tool(&text, keep_pools, "xl cpupool-list -c");
	sample.nr_pools = 0;
	for_each_line(line, text)
		if (sample.nr_pools < MAX_POOLS)
			parse_cpus(line, &sample.pools[sample.nr_pools++]);
	return !problem && CPU_COUNT(&sample.pools[0]);
}

static bool read_claims(struct host *host)
{
	char *text __free(text) = NULL, state[4];
	bool any = false;
	int hard = 0;

	sample.count = 0;
	sample.tasks = read_ticks(&host->own).tasks;
	run_tool(&text, keep_vcpus, "xl vcpu-list");
	for_each_line(line, text) {
		struct claim *claim = &sample.claims[sample.count];

		if (sample.count == MAX_CLAIMS ||
		    sscanf(line, "%5u %*u %5u %3s %n", &claim->id, &claim->cpu, state, &hard) != 3)
			continue;
		any = true;
		hard += strcspn(line + hard, " ");
		parse_cpus(line + hard + strspn(line + hard, " "), &claim->allowed);
		claim->waits = state[0] != 'r';
		claim->over_cap = false;
		sample.count += !strpbrk(state, "bp") && (claim->id || sample.tasks);
	}
	return any;
}

/* A paused domain's vCPUs look as if they waited. Other schedulers let them wait on purpose. */
static void place_claims(struct host *host)
{
	struct claim *kept = sample.claims;

	for_each_claim() {
		if (claim->id >= (unsigned int)host->nr_domains || host->domains[claim->id].stopped)
			continue;
		claim->pool = NULL;
		for (cpu_set_t *pool = sample.pools; pool < sample.pools + sample.nr_pools; pool++)
			claim->pool = CPU_ISSET(claim->cpu, pool) ? pool : claim->pool;
		if (!claim->pool || !host->domains[claim->id].scheduler) {
			host->domains_unseen = true;
			continue;
		}
		CPU_AND(&claim->allowed, &claim->allowed, claim->pool);
		if (CPU_COUNT(&claim->allowed))
			*kept++ = *claim;
	}
	sample.count = kept - sample.claims;
}

/* How many vCPUs want to run that have no pCPUs but @cpus. */
static int rivals_for(const cpu_set_t *cpus)
{
	long guests = 0, dom0_here = 0, dom0_elsewhere = 0;
	cpu_set_t both;

	for_each_claim() {
		CPU_AND(&both, &claim->allowed, cpus);
		if (!CPU_EQUAL(&both, &claim->allowed))
			dom0_elsewhere += !claim->id;
		else if (!claim->waits || !claim->over_cap)
			*(claim->id ? &guests : &dom0_here) += 1;
	}
	/* Some of dom0's vCPUs run only the check. In doubt, those are the ones here. */
	return guests + MIN(dom0_here, sample.tasks - MIN(sample.tasks, dom0_elsewhere));
}

/* How many pCPUs' worth of time the vCPUs that have no pCPUs but @cpus may use under their caps. */
static double demand_for(const struct host *host, const cpu_set_t *cpus)
{
	double demand = 0;
	cpu_set_t both;

	for_each_claim() {
		const struct domain *domain = &host->domains[claim->id];
		double share = (double)domain->busy / claim->siblings;

		if (domain->cap_percent)
			share = MIN(share, domain->cap_percent / 100.0 / claim->siblings);
		CPU_AND(&both, &claim->allowed, cpus);
		if (CPU_EQUAL(&both, &claim->allowed))
			demand += share;
	}
	return demand;
}

/* A domain's vCPUs are listed in a row. Returns the claim after the last of @first's domain. */
static struct claim *end_of_domain(struct claim *first)
{
	struct claim *end = first;

	while (end < sample.claims + sample.count && end->id == first->id)
		end++;
	return end;
}

static void count_busy_vcpus(struct host *host)
{
	for (struct claim *first = sample.claims, *end; first < sample.claims + sample.count;
	     first = end) {
		struct domain *domain = &host->domains[first->id];

		end = end_of_domain(first);
		domain->busy = end - first;
		/* Some of dom0's vCPUs run only the check. */
		if (first->id == 0)
			domain->busy = MIN(domain->busy, sample.tasks);
		for (struct claim *claim = first; claim < end; claim++) {
			claim->siblings = end - first;
			domain->waited |= claim->waits && claim->id != 0;
		}
	}
}

/* Whether it is its cap that holds back the domain whose vCPUs are from @first to @end. */
static bool reaches_cap(const struct host *host, const struct claim *first, const struct claim *end)
{
	const struct domain *domain = &host->domains[first->id];
	double above_cap = domain->cap_percent / 100.0 * CAPPED_RATIO, without_cap = 0;
	cpu_set_t usable = { { 0 } };
	bool crowded = false;

	if (!domain->cap_percent || domain->busy <= above_cap)
		return false;
	for (const struct claim *claim = first; claim < end; claim++) {
		int room = CPU_COUNT(&claim->allowed), rivals = rivals_for(&claim->allowed);

		without_cap += rivals > room ? (double)room / rivals : 1;
		crowded |= demand_for(host, &claim->allowed) >= room * CROWDED_RATIO;
		CPU_OR(&usable, &usable, &claim->allowed);
	}
	/* A cap is no limit if even all of the domain's pCPUs would give it no more. */
	if (CPU_COUNT(&usable) <= above_cap)
		return false;
	/* Where the pCPUs can serve every cap, the domain gets all that it may have. */
	return !crowded || without_cap > above_cap;
}

static bool weigh_caps(struct host *host)
{
	bool any = false;

	count_busy_vcpus(host);
	for (struct claim *first = sample.claims, *end; first < sample.claims + sample.count;
	     first = end) {
		end = end_of_domain(first);
		if (!reaches_cap(host, first, end))
			continue;
		host->domains[first->id].capped++;
		any = true;
		for (struct claim *claim = first; claim < end; claim++)
			claim->over_cap = true;
	}
	return any;
}

/* Whether the pCPUs of @pool that no crowd may use outnumber the vCPUs that want them. */
static bool has_idle(const cpu_set_t *pool, const cpu_set_t *crowded)
{
	long guests = 0, dom0 = 0;
	cpu_set_t others, both;

	CPU_OR(&others, pool, crowded);
	CPU_XOR(&others, &others, crowded);
	for_each_claim() {
		CPU_AND(&both, &claim->allowed, &others);
		if (CPU_COUNT(&both) && !(claim->waits && claim->over_cap))
			*(claim->id ? &guests : &dom0) += 1;
	}
	return CPU_COUNT(&others) > guests + MIN(dom0, sample.tasks);
}

static bool weigh_crowds(struct host *host)
{
	struct domain *last = NULL;
	cpu_set_t crowded = { { 0 } };
	struct pcpu *pcpu;

	for_each_claim() {
		claim->rivals = claim->over_cap ? 0 : rivals_for(&claim->allowed);
		if (claim->rivals < CPU_COUNT(&claim->allowed) * CROWDED_RATIO)
			claim->rivals = 0;
		if (claim->rivals)
			CPU_OR(&crowded, &crowded, &claim->allowed);
	}
	for_each_claim() {
		if (!claim->rivals || last == &host->domains[claim->id])
			continue;
		last = &host->domains[claim->id];
		last->crowded++;
		last->beside_idle += has_idle(claim->pool, &crowded);
		last->rivals = claim->rivals;
		last->room = CPU_COUNT(&claim->allowed);
	}
	for_each_pcpu(pcpu, host)
		pcpu->crowded += !!CPU_ISSET(pcpu->nr, &crowded);
	return last;
}

/* It ends once most samples have shown nothing, which on most hosts is after the first. */
void sample_vcpus(struct host *host)
{
	double end = now_ms("clock for vCPUs") + BUDGET_MS;
	long steal = read_ticks(&host->own).steal;
	int troubled = 0;
	bool capped;

	for (; host->samples < MAX_SAMPLES && !deadline_passed(); rest(PAUSE_SECONDS)) {
		if (!read_claims(host) || (!host->samples && sample.count && !read_domains(host))) {
			host->domains_unseen = true;
			return;
		}
		place_claims(host);
		host->samples++;
		capped = weigh_caps(host);
		troubled += weigh_crowds(host) || capped;
		if (2 * troubled < host->samples ||
		    (host->samples >= MIN_SAMPLES && now_ms("clock for vCPUs") > end))
			break;
	}
	/* dom0's only vCPU is never seen to wait, but Linux counts the time that it did. */
	if (troubled)
		host->domains[0].waited = read_ticks(&host->own).steal > steal;
}
