/* SPDX-License-Identifier: GPL-2.0-only */
/* A set of pCPU numbers or of domain ids. The set and its strings live in pool.h's memory. */
#ifndef CHECK_IDSET_H
#define CHECK_IDSET_H

struct idset {
	int count;
	int *ids;	/* in ascending order */
};

/* @id must be larger than every id that is already in @set. */
void idset_add(struct idset *set, int id);

/* Return a list like "0-3, 8". A very long list ends with how many ids are left out. */
const char *idset_list(const struct idset *set);

/* Return "pCPU 1" or "pCPUs 0-3". */
const char *pcpus_name(const struct idset *pcpus);
/* Return "pCPU 1 is" or "pCPUs 0-3 are". */
const char *pcpus_are(const struct idset *pcpus);
/* Return "pCPU 1 was" or "pCPUs 0-3 were". */
const char *pcpus_were(const struct idset *pcpus);

#endif
