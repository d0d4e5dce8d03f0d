// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a repair has already been tried on, so that the next step is not the same one again.
 * The file holds only for one load of the module, whose counts it refers to.
 */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"

#define MEMORY "/run/xen-msrshim-check"

/* The module's folder gets a new inode at each load. */
static long this_load(void)
{
	struct stat folder;

	return stat(host_path(SHIM), &folder) ? 0 : folder.st_ino;
}

void recall_attempts(struct host *host)
{
	long load = this_load(), stored, count, nr, attempt;
	FILE *file = fopen(host_path(MEMORY), "re");
	bool current;

	if (!file)
		return;
	if (fscanf(file, "load %ld parked %ld count %ld", &stored, &nr, &count) == 3 &&
	    stored == load) {
		host->parked_repaired_at = nr < 0 ? NOT_KNOWN : nr;
		/* If throttling has been found since, firmware has been at work again. */
		current = count == throttlings_online(host);
		while (current && fscanf(file, " tried %ld %ld", &nr, &attempt) == 2)
			if (find_pcpu(host, nr))
				find_pcpu(host, nr)->tried = attempt;
	}
	fclose(file);
}

/* A parked thread that was healthy has no count to show that a repair has reached it. */
static bool reached_all_parked(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (is_parked(pcpu) && !was_treated_awake(pcpu))
			return false;
	return true;
}

/* An attempt is forgotten once its pCPU is seen to be fast. */
void remember_attempts(struct host *host, bool with_parked)
{
	bool repaired = host->repaired && !host->repair_error, changed = repaired;
	long load = this_load();
	struct pcpu *pcpu;
	FILE *file;

	if (repaired && with_parked && reached_all_parked(host))
		host->parked_repaired_at = throttlings_online(host);
	for_each_pcpu(pcpu, host) {
		if (pcpu->mhz == NOT_KNOWN)
			continue;
		if (!is_low(host, pcpu)) {
			changed |= pcpu->tried;
			pcpu->tried = NOT_TRIED;
		} else if (repaired && pcpu->tried != TRIED_PARKED) {
			pcpu->tried = with_parked ? TRIED_PARKED : TRIED_REPAIR;
		}
	}

	file = changed ? fopen(host_path(MEMORY), "we") : NULL;
	if (!file)
		return;
	fchmod(fileno(file), 0644);
	fprintf(file, "load %ld\nparked %ld\ncount %ld\n", load,
		host->parked_repaired_at == NOT_KNOWN ? -1 : host->parked_repaired_at,
		throttlings_online(host));
	for_each_pcpu(pcpu, host)
		if (pcpu->tried)
			fprintf(file, "tried %d %d\n", pcpu->nr, pcpu->tried);
	fclose(file);
}
