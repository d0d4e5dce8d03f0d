// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find out whether a cap, or contention with other vCPUs, keeps vCPUs waiting.
 *
 * Xen shows no steal time for other domains, and xl rounds the time that they ran. So this file
 * takes several samples of "xl vcpu-list", and notes which vCPUs are busy (running, or waiting to
 * run) and which pCPUs they may use. Which vCPUs are running says little, because xl itself
 * displaces one of them.
 *
 * The results are counts in struct domain and struct pcpu: in how many samples a cap held the
 * domain back, and in how many there was contention. judge/domains.c compares those counts with the
 * number of samples. A set of pCPUs has contention if, for each pCPU in the set, there are at least
 * CONTENTION_RATIO "rivals": busy vCPUs that may run only in that set.
 */
#include "internal.h"

#define MAX_SAMPLES		10
#define SECONDS_BETWEEN_SAMPLES	0.1
/* After this time, sampling stops early, so that a plugin on a busy host does not time out. */
#define BUDGET_MS		2000
#define MAX_BUSY_VCPUS		4096
#define MAX_POOLS		256
/* A cap holds a domain back if the domain could use this many times as much without the cap. */
#define CAPPED_RATIO		1.1

/* After the name come the domain, the vCPU, its pCPU, its state, its time, and "HARD / SOFT". */
#define VCPU_COLUMNS		8
#define DOM0			0

/* A vCPU that is running or waiting to run. */
struct busy_vcpu {
	unsigned int domain_id;
	unsigned int pcpu_nr;	/* the pCPU that the vCPU last ran on */
	bool waiting;		/* the vCPU is not running */
	bool over_cap;		/* its domain's cap holds the vCPU back */
	int domain_vcpus;	/* how many busy vCPUs its domain has, with this one */
	int rivals;		/* how many vCPUs contend for its pCPUs; 0 without contention */
	cpu_set_t allowed;	/* its hard affinity, within its cpupool */
	const cpu_set_t *pool;	/* the pCPUs of its cpupool */
};

struct vcpu_sample {
	/* A domain's vCPUs are next to each other, as in xl's list. */
	struct busy_vcpu vcpus[MAX_BUSY_VCPUS];
	int count;
	long dom0_tasks;	/* how many of dom0's tasks want to run, apart from the check */

	/* The cpupools are read only once, with the first sample. */
	cpu_set_t pools[MAX_POOLS];
	int nr_pools;
};

static void extract_vcpus(FILE *out, char *text)
{
	print_last_columns(out, text, VCPU_COLUMNS);
}

/* Read the domains, their caps and the cpupools. Return whether that worked. */
static bool read_domains(struct host *host, struct vcpu_sample *sample)
{
	char *problem __free(text) = list_domains(host);
	char *text __free(text) = NULL;
	char *rest;

	read_caps(host);
	extract_from_tool(&text, extract_pool_cpus, "xl cpupool-list -c");
	sample->nr_pools = 0;
	rest = text;
	while (rest && sample->nr_pools < MAX_POOLS) {
		const char *line = strsep(&rest, "\n");

		parse_cpu_list(line, sizeof(cpu_set_t), &sample->pools[sample->nr_pools]);
		sample->nr_pools++;
	}
	return !problem && CPU_COUNT(&sample->pools[0]) > 0;
}

static void parse_affinity(const char *text, cpu_set_t *set)
{
	if (starts_with(text, "all"))
		memset(set, 0xff, sizeof(*set));
	else
		parse_cpu_list(text, sizeof(*set), set);
}

/* Add the vCPU in @line to @sample if it is busy. Return whether @line describes a vCPU. */
static bool parse_vcpu(struct vcpu_sample *sample, const char *line)
{
	struct busy_vcpu vcpu = { .pool = NULL };
	int affinity_offset = strlen(line);
	char state[sizeof("r--")];
	int fields;

	fields = sscanf(line, "%5u %*u %5u %3s %*s %n", &vcpu.domain_id, &vcpu.pcpu_nr, state,
			&affinity_offset);
	if (fields != 3)
		return false;
	/* The vCPU is blocked or paused. */
	if (strpbrk(state, "bp"))
		return true;
	/* If no other task in dom0 wants to run, this vCPU is busy only with the check itself. */
	if (vcpu.domain_id == DOM0 && sample->dom0_tasks == 0)
		return true;

	vcpu.waiting = state[0] != 'r';
	parse_affinity(line + affinity_offset, &vcpu.allowed);
	sample->vcpus[sample->count++] = vcpu;
	return true;
}

/* Return whether xl listed any vCPU, busy or not. */
static bool read_busy_vcpus(struct host *host, struct vcpu_sample *sample)
{
	char *text __free(text) = NULL;
	struct ticks ticks = read_ticks(&host->own);
	bool any_listed = false;
	char *rest;

	sample->count = 0;
	sample->dom0_tasks = ticks.tasks;
	extract_from_tool(&text, extract_vcpus, "xl vcpu-list");
	rest = text;
	while (rest && sample->count < MAX_BUSY_VCPUS) {
		const char *line = strsep(&rest, "\n");

		if (parse_vcpu(sample, line))
			any_listed = true;
	}
	return any_listed;
}

static const cpu_set_t *find_pool(const struct vcpu_sample *sample, unsigned int pcpu_nr)
{
	for (int i = 0; i < sample->nr_pools; i++)
		if (CPU_ISSET(pcpu_nr, &sample->pools[i]))
			return &sample->pools[i];
	return NULL;
}

/* Limit each vCPU's affinity to its cpupool, and drop the vCPUs whose waiting means nothing. */
static void assign_pools(struct host *host, struct vcpu_sample *sample)
{
	int kept = 0;

	for (int i = 0; i < sample->count; i++) {
		struct busy_vcpu vcpu = sample->vcpus[i];
		const struct domain *domain;

		if (vcpu.domain_id >= (unsigned int)host->nr_domains)
			continue;
		domain = &host->domains[vcpu.domain_id];
		/* xl shows the vCPUs of a paused domain as if they were waiting. */
		if (domain->stopped)
			continue;
		/*
		 * Schedulers other than credit and credit2 let vCPUs wait on purpose. Under such a
		 * scheduler, @domain->scheduler is NULL, and the domain cannot be judged.
		 */
		vcpu.pool = find_pool(sample, vcpu.pcpu_nr);
		if (!vcpu.pool || !domain->scheduler) {
			host->domains_unseen = true;
			continue;
		}
		CPU_AND(&vcpu.allowed, &vcpu.allowed, vcpu.pool);
		if (CPU_COUNT(&vcpu.allowed) > 0)
			sample->vcpus[kept++] = vcpu;
	}
	sample->count = kept;
}

/* Whether @vcpu may run on no pCPU outside @cpus. */
static bool is_confined_to(const struct busy_vcpu *vcpu, const cpu_set_t *cpus)
{
	cpu_set_t both;

	CPU_AND(&both, &vcpu->allowed, cpus);
	return CPU_EQUAL(&both, &vcpu->allowed);
}

/* Whether @vcpu may run on any pCPU in @cpus. */
static bool may_use(const struct busy_vcpu *vcpu, const cpu_set_t *cpus)
{
	cpu_set_t both;

	CPU_AND(&both, &vcpu->allowed, cpus);
	return CPU_COUNT(&both) > 0;
}

/* A vCPU that its domain's cap keeps waiting would not take a pCPU even if one were free. */
static bool waits_for_cap(const struct busy_vcpu *vcpu)
{
	return vcpu->waiting && vcpu->over_cap;
}

/*
 * Count the busy vCPUs that compete for @cpus because they may run nowhere else. If @cpus is a
 * vCPU's own affinity, that vCPU is counted like any other.
 */
static int count_rivals(const struct vcpu_sample *sample, const cpu_set_t *cpus)
{
	long dom0_elsewhere = 0;
	long dom0_here = 0;
	long guests = 0;
	long tasks_here;

	for (int i = 0; i < sample->count; i++) {
		const struct busy_vcpu *vcpu = &sample->vcpus[i];

		if (!is_confined_to(vcpu, cpus)) {
			if (vcpu->domain_id == DOM0)
				dom0_elsewhere++;
			continue;
		}
		if (waits_for_cap(vcpu))
			continue;
		if (vcpu->domain_id == DOM0)
			dom0_here++;
		else
			guests++;
	}
	/*
	 * Some of dom0's busy vCPUs run only the check, and must not count. To avoid a false alarm,
	 * assume that dom0's other tasks run on vCPUs outside @cpus wherever that is possible.
	 */
	tasks_here = MAX(sample->dom0_tasks - dom0_elsewhere, 0);
	return guests + MIN(dom0_here, tasks_here);
}

/*
 * How many pCPUs' worth of time the vCPUs that are confined to @cpus may use under their caps. A
 * domain wants one pCPU for each busy vCPU, up to its cap, and its busy vCPUs share that equally.
 */
static double demand_for(const struct host *host, const struct vcpu_sample *sample,
			 const cpu_set_t *cpus)
{
	double demand = 0;

	for (int i = 0; i < sample->count; i++) {
		const struct busy_vcpu *vcpu = &sample->vcpus[i];
		const struct domain *domain = &host->domains[vcpu->domain_id];
		double domain_demand = domain->busy;

		if (!is_confined_to(vcpu, cpus))
			continue;
		if (domain->cap_percent)
			domain_demand = MIN(domain_demand, domain->cap_percent / 100.0);
		demand += domain_demand / vcpu->domain_vcpus;
	}
	return demand;
}

/* Return the index after the last vCPU of the domain whose first vCPU is at index @first. */
static int end_of_domain(const struct vcpu_sample *sample, int first)
{
	unsigned int id = sample->vcpus[first].domain_id;
	int end = first;

	while (end < sample->count && sample->vcpus[end].domain_id == id)
		end++;
	return end;
}

static void count_busy_vcpus(struct host *host, struct vcpu_sample *sample)
{
	int first = 0;

	while (first < sample->count) {
		unsigned int id = sample->vcpus[first].domain_id;
		struct domain *domain = &host->domains[id];
		int end = end_of_domain(sample, first);

		domain->busy = end - first;
		/* Some of dom0's vCPUs run only the check. */
		if (id == DOM0)
			domain->busy = MIN(domain->busy, sample->dom0_tasks);
		for (int i = first; i < end; i++) {
			sample->vcpus[i].domain_vcpus = end - first;
			if (id != DOM0 && sample->vcpus[i].waiting)
				domain->waited = true;
		}
		first = end;
	}
}

/* Whether a cap holds back the domain whose vCPUs are at the indexes from @first to before @end. */
static bool is_held_by_cap(const struct host *host, const struct vcpu_sample *sample, int first,
			   int end)
{
	const struct domain *domain = &host->domains[sample->vcpus[first].domain_id];
	/*
	 * These two are in pCPUs' worth of time: the cap plus a margin, and what the domain would
	 * get without its cap if each of its vCPUs shared its pCPUs equally with its rivals.
	 */
	double above_cap = domain->cap_percent / 100.0 * CAPPED_RATIO;
	double share_without_cap = 0;
	bool contended = false;
	cpu_set_t usable;

	if (!domain->cap_percent || domain->busy <= above_cap)
		return false;

	CPU_ZERO(&usable);
	for (int i = first; i < end; i++) {
		const cpu_set_t *allowed = &sample->vcpus[i].allowed;
		int nr_rivals = count_rivals(sample, allowed);
		int nr_pcpus = CPU_COUNT(allowed);

		if (nr_rivals > nr_pcpus)
			share_without_cap += (double)nr_pcpus / nr_rivals;
		else
			share_without_cap += 1;
		if (demand_for(host, sample, allowed) >= nr_pcpus * CONTENTION_RATIO)
			contended = true;
		CPU_OR(&usable, &usable, allowed);
	}

	/* The cap is not the limit if even all of the domain's pCPUs would give it no more. */
	if (CPU_COUNT(&usable) <= above_cap)
		return false;
	/* If the pCPUs can serve every domain up to its cap, only the cap limits this domain. */
	if (!contended)
		return true;
	/* With contention, blame the cap only if the domain's equal share would be larger. */
	return share_without_cap > above_cap;
}

/* Note each further domain that its cap holds back. Return whether there is such a domain. */
static bool find_more_capped_domains(struct host *host, struct vcpu_sample *sample)
{
	bool found = false;
	int first = 0;

	while (first < sample->count) {
		int end = end_of_domain(sample, first);

		if (!sample->vcpus[first].over_cap && is_held_by_cap(host, sample, first, end)) {
			host->domains[sample->vcpus[first].domain_id].capped++;
			for (int i = first; i < end; i++)
				sample->vcpus[i].over_cap = true;
			found = true;
		}
		first = end;
	}
	return found;
}

/*
 * Note each domain that its cap holds back. Return whether there is such a domain. A capped domain
 * leaves time to the others, and that may bring them up to their own caps. So search until nothing
 * more is found; otherwise the result would depend on the order of the domains.
 */
static bool find_capped_domains(struct host *host, struct vcpu_sample *sample)
{
	bool found = false;

	while (find_more_capped_domains(host, sample))
		found = true;
	return found;
}

/* Whether @pool has more pCPUs outside @contended than there are vCPUs that could use them. */
static bool has_idle_pcpu(const struct vcpu_sample *sample, const cpu_set_t *pool,
			  const cpu_set_t *contended)
{
	cpu_set_t others;
	long guests = 0;
	long dom0 = 0;

	/* The C library has no macro that subtracts one set from another. */
	CPU_OR(&others, pool, contended);
	CPU_XOR(&others, &others, contended);

	for (int i = 0; i < sample->count; i++) {
		const struct busy_vcpu *vcpu = &sample->vcpus[i];

		if (!may_use(vcpu, &others) || waits_for_cap(vcpu))
			continue;
		if (vcpu->domain_id == DOM0)
			dom0++;
		else
			guests++;
	}
	return CPU_COUNT(&others) > guests + MIN(dom0, sample->dom0_tasks);
}

/* Set each vCPU's rivals, and put the pCPUs that too many vCPUs want into @contended. */
static void find_contended_pcpus(struct vcpu_sample *sample, cpu_set_t *contended)
{
	CPU_ZERO(contended);
	for (int i = 0; i < sample->count; i++) {
		struct busy_vcpu *vcpu = &sample->vcpus[i];
		int nr_rivals;

		if (vcpu->over_cap)
			continue;
		nr_rivals = count_rivals(sample, &vcpu->allowed);
		if (nr_rivals < CPU_COUNT(&vcpu->allowed) * CONTENTION_RATIO)
			continue;
		vcpu->rivals = nr_rivals;
		CPU_OR(contended, contended, &vcpu->allowed);
	}
}

/* Note each domain and pCPU that has contention. Return whether any has. */
static bool find_contention(struct host *host, struct vcpu_sample *sample)
{
	const struct domain *last_noted = NULL;
	cpu_set_t contended;
	struct pcpu *pcpu;

	find_contended_pcpus(sample, &contended);
	for (int i = 0; i < sample->count; i++) {
		const struct busy_vcpu *vcpu = &sample->vcpus[i];
		struct domain *domain = &host->domains[vcpu->domain_id];

		/* A domain counts once, with the figures of its first vCPU that has rivals. */
		if (!vcpu->rivals || domain == last_noted)
			continue;
		last_noted = domain;
		domain->contended++;
		if (has_idle_pcpu(sample, vcpu->pool, &contended))
			domain->beside_idle++;
		domain->rivals = vcpu->rivals;
		domain->room = CPU_COUNT(&vcpu->allowed);
	}
	for_each_pcpu(pcpu, host)
		if (CPU_ISSET(pcpu->nr, &contended))
			pcpu->contended++;
	return CPU_COUNT(&contended) > 0;
}

/* Fill @sample. Return whether xl showed all that is needed. */
static bool take_sample(struct host *host, struct vcpu_sample *sample)
{
	if (!read_busy_vcpus(host, sample))
		return false;
	/* On an idle host, sampling ends after the first sample, and needs no list of domains. */
	if (host->samples == 0 && sample->count > 0) {
		if (!read_domains(host, sample))
			return false;
	}
	assign_pools(host, sample);
	count_busy_vcpus(host, sample);
	host->samples++;
	return true;
}

void sample_vcpus(struct host *host)
{
	static struct vcpu_sample sample;
	double budget_end_ms = now_ms("clock for vCPUs") + BUDGET_MS;
	struct ticks before = read_ticks(&host->own);
	int samples_with_waits = 0;

	while (host->samples < MAX_SAMPLES && !deadline_passed()) {
		bool capped, contended;

		if (!take_sample(host, &sample)) {
			host->domains_unseen = true;
			return;
		}
		capped = find_capped_domains(host, &sample);
		contended = find_contention(host, &sample);
		if (capped || contended)
			samples_with_waits++;

		/*
		 * Stop as soon as fewer than half of the samples so far show a cap or contention.
		 * On most hosts the first sample shows neither, and so is the only sample.
		 */
		if (2 * samples_with_waits < host->samples)
			break;
		if (host->samples >= MIN_SAMPLES && now_ms("clock for vCPUs") > budget_end_ms)
			break;
		sleep_for(SECONDS_BETWEEN_SAMPLES);
	}

	/* xl never shows dom0's only vCPU as waiting, but Linux counts the time that it waited. */
	if (samples_with_waits > 0) {
		struct ticks after = read_ticks(&host->own);

		host->domains[DOM0].waited = after.steal > before.steal;
	}
}
