// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a repair has already been tried on, so that the next step is not the same one again.
 * The file holds only for one load of the module, whose counts it refers to.
 */
#include "internal.h"

#define ATTEMPTS "/run/xen-msrshim-check"

/* The module's folder gets a new inode at each load. */
void recall_attempts(struct host *host)
{
	char *text __free(text) = NULL;
	long load, parked, count, nr, attempt;

	if (read_file(&text, NULL, ATTEMPTS) ||
	    sscanf(text, "load %ld parked %ld count %ld", &load, &parked, &count) != 3 ||
	    load != inode_of(SHIM))
		return;
	host->parked_repaired_at = parked < 0 ? NOT_KNOWN : parked;
	/* If throttling has been found since, firmware has been at work again. */
	if (count != throttlings_online(host))
		return;
	for_each_line(line, text)
		if (sscanf(line, "tried %ld %1ld", &nr, &attempt) == 2 && find_pcpu(host, nr))
			find_pcpu(host, nr)->tried = attempt;
}

/* An attempt is forgotten once its pCPU is seen to be fast. */
void remember_attempts(struct host *host, bool with_parked)
{
	char *text __free(text) = NULL;
	bool repaired = host->repaired && !host->repair_error, changed = repaired;
	struct pcpu *pcpu;
	size_t length;
	FILE *file;

	/* A parked thread that was healthy has no count to show that a repair has reached it. */
	if (repaired && with_parked &&
	    !count_pcpus(host, is_parked(pcpu) && !was_treated_awake(pcpu)))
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

	if (!changed)
		return;
	file = or_exit(open_memstream(&text, &length));
	fprintf(file, "load %ld\nparked %ld\ncount %ld\n", inode_of(SHIM),
		host->parked_repaired_at == NOT_KNOWN ? -1 : host->parked_repaired_at,
		throttlings_online(host));
	for_each_pcpu(pcpu, host)
		if (pcpu->tried)
			fprintf(file, "tried %d %d\n", pcpu->nr, pcpu->tried);
	fclose(file);
	write_file(ATTEMPTS, or_exit(text));
}
