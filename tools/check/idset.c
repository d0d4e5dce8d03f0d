// SPDX-License-Identifier: GPL-2.0-only
/* A set of pCPU numbers or of domain ids. */
#include "idset.h"
#include "pool.h"

/* The most bytes that a list of ids may take in a sentence. */
#define LIST_SIZE	120

void idset_add(struct idset *set, int id)
{
	set->ids = pool_grow(set->ids, set->count, sizeof(*set->ids));
	set->ids[set->count++] = id;
}

const char *idset_list(const struct idset *set)
{
	char *list __free(text) = format_numbers(set->ids, set->count, LIST_SIZE);

	return formatted("%s", list);
}

const char *pcpus_name(const struct idset *pcpus)
{
	return formatted("%s %s", pcpus->count == 1 ? "pCPU" : "pCPUs", idset_list(pcpus));
}

const char *pcpus_are(const struct idset *pcpus)
{
	return formatted("%s %s", pcpus_name(pcpus), pcpus->count == 1 ? "is" : "are");
}

const char *pcpus_were(const struct idset *pcpus)
{
	return formatted("%s %s", pcpus_name(pcpus), pcpus->count == 1 ? "was" : "were");
}
