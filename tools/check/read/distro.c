// SPDX-License-Identifier: GPL-2.0-only
/* Which distribution this is. */
#include "internal.h"
#include "judge/distro.h"

/* Keep the first word of ID, or else of ID_LIKE, that the table of distributions has. */
static void keep_known_id(FILE *out, char *text, size_t length __always_unused)
{
	const char *own = NULL, *like = NULL;

	for_each_line(line, text) {
		const char *key = strsep(&line, "="), *id;

		while ((id = strsep(&line, "\"'" BLANKS))) {
			if (!find_distro(id)->ids)
				continue;
			if (!strcmp(key, "ID"))
				own = id;
			if (!strcmp(key, "ID_LIKE") && !like)
				like = id;
		}
	}
	if (own || like)
		fputs(own ?: like, out);
}

void read_distribution(struct host *host)
{
	char *text __free(text) = NULL;
	const char *id = "";

	/* These two can pass for the distribution that they are made from. */
	if (!try_access(F_OK, "/etc/qubes-release"))
		id = "qubes";
	else if (!try_access(F_OK, "/etc/xensource-inventory"))
		id = "xcp-ng";
	else if (!read_file(&text, keep_known_id, "/etc/os-release"))
		id = text;
	snprintf(host->distro_id, sizeof(host->distro_id), "%s", id);
}
