/* SPDX-License-Identifier: GPL-2.0-only */
/* A set of pCPU numbers or of domain ids. */
#ifndef CHECK_IDSET_H
#define CHECK_IDSET_H

struct idset {
	int count;
	int *ids;	/* in rising order */
};

/* @id must be above every id that @set has. */
void idset_add(struct idset *set, int id);

/* Like "0-3, 8". A very long list ends with how many ids are left out. */
const char *idset_list(const struct idset *set);

/* "pCPU 1" or "pCPUs 0-3". */
const char *pcpus_name(const struct idset *pcpus);
/* The same with a verb: "pCPU 1 is" or "pCPUs 0-3 are"; "pCPU 1 was" or "pCPUs 0-3 were". */
const char *pcpus_are(const struct idset *pcpus);
const char *pcpus_were(const struct idset *pcpus);

#endif
