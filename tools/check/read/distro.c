// SPDX-License-Identifier: GPL-2.0-only
/* Find out which distribution dom0 runs. */
#include "internal.h"
#include "judge/distro.h"

/* Return the first word of @value that is an id in the table of distributions, or NULL. */
static const char *first_known_id(char *value)
{
	while (value) {
		const char *word = strsep(&value, "\"'" BLANKS);

		if (find_distro(word)->ids)
			return word;
	}
	return NULL;
}

/* Reduce os-release to its ID if that is a known id, and otherwise to a known id from ID_LIKE. */
static void extract_known_id(FILE *out, char *text)
{
	const char *id = NULL;
	const char *id_like = NULL;

	while (text) {
		char *value = strsep(&text, "\n");
		const char *key = strsep(&value, "=");
		const char *known = first_known_id(value);

		if (!known)
			continue;
		if (!strcmp(key, "ID"))
			id = known;
		else if (!strcmp(key, "ID_LIKE") && !id_like)
			id_like = known;
	}
	if (id)
		fputs(id, out);
	else if (id_like)
		fputs(id_like, out);
}

static char *read_distro_id(void)
{
	char *id __free(text) = NULL;
	int error;

	/* The os-release of these two may name the distribution that they are built from. */
	if (file_exists("/etc/qubes-release"))
		return copy_text("qubes");
	if (file_exists("/etc/xensource-inventory"))
		return copy_text("xcp-ng");

	error = extract_from_file(&id, extract_known_id, "/etc/os-release");
	return copy_text(error ? "" : id);
}

void read_distribution(struct host *host)
{
	char *id __free(text) = read_distro_id();

	store_text(host->distro_id, sizeof(host->distro_id), id);
}
