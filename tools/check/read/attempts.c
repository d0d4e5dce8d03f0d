// SPDX-License-Identifier: GPL-2.0-only
/*
 * Remember which repairs have been tried, so that the next run does not advise the same one again.
 * The file ATTEMPTS has these lines:
 *
 *   load INODE       the inode of the module's sysfs folder, which is new at each load
 *   parked COUNT     host->parked_repaired_at, or -1
 *   count COUNT      throttlings_online() when the file was written
 *   tried PCPU N     an enum attempt, for each pCPU that stayed low after a repair
 *
 * The counts start again when the module is loaded, so the file is valid for only one load.
 */
#include "internal.h"

#define ATTEMPTS "/run/xen-msrshim-check"

static void recall_tried_pcpus(struct host *host, char *text)
{
	while (text) {
		const char *line = strsep(&text, "\n");
		struct pcpu *pcpu;
		long nr, attempt;

		if (sscanf(line, "tried %ld %1ld", &nr, &attempt) != 2)
			continue;
		pcpu = find_pcpu(host, nr);
		if (pcpu)
			pcpu->tried = attempt;
	}
}

void recall_attempts(struct host *host)
{
	char *text __free(text) = NULL;
	long load, parked, count;
	int error;

	error = read_file(&text, ATTEMPTS);
	if (error)
		return;
	if (sscanf(text, "load %ld parked %ld count %ld", &load, &parked, &count) != 3)
		return;
	if (load != inode_of(SHIM))
		return;

	host->parked_repaired_at = parked < 0 ? NOT_KNOWN : parked;
	/* If the module has found new throttling since then, another repair may help. */
	if (count == throttlings_online(host))
		recall_tried_pcpus(host, text);
}

static void write_attempts(const struct host *host)
{
	char *text __free(text) = NULL;
	long parked = host->parked_repaired_at;
	struct text_buffer buffer;
	FILE *out = open_text(&buffer);
	const struct pcpu *pcpu;

	fprintf(out, "load %ld\n", inode_of(SHIM));
	fprintf(out, "parked %ld\n", parked == NOT_KNOWN ? -1 : parked);
	fprintf(out, "count %ld\n", throttlings_online(host));
	for_each_pcpu(pcpu, host)
		if (pcpu->tried != NOT_TRIED)
			fprintf(out, "tried %d %d\n", pcpu->nr, pcpu->tried);
	text = close_text(&buffer);
	write_file(ATTEMPTS, text);
}

static bool treated_all_parked(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (is_parked(pcpu) && !was_treated_awake(pcpu))
			return false;
	return true;
}

void remember_attempts(struct host *host, const struct options *options)
{
	enum attempt attempt = options->parked ? TRIED_PARKED : TRIED_REPAIR;
	bool repaired = host->repaired && !host->repair_error;
	bool changed = repaired;
	struct pcpu *pcpu;

	/* The module keeps no sign that a repair has reached a parked thread that was healthy. */
	if (repaired && options->parked && treated_all_parked(host))
		host->parked_repaired_at = throttlings_online(host);

	for_each_pcpu(pcpu, host) {
		if (pcpu->mhz == NOT_KNOWN)
			continue;
		if (is_low(host, pcpu)) {
			if (repaired && pcpu->tried != TRIED_PARKED)
				pcpu->tried = attempt;
		} else if (pcpu->tried != NOT_TRIED) {
			/* Forget an attempt once its pCPU is seen to be fast. */
			pcpu->tried = NOT_TRIED;
			changed = true;
		}
	}
	if (changed)
		write_attempts(host);
}
