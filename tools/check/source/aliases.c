// SPDX-License-Identifier: GPL-2.0-only
/*
 * People choose the names of their configuration files, and the ends of their kernels' releases.
 * While a report is made, the readers get an alias for each such name. When they ask for a path
 * that has an alias, the real file is opened.
 */
#include "internal.h"

/* The one name, of those in the private folders, whose place in the order a reader may need. */
#define OUR_FILE	"xen-msrshim.conf"
#define PUBLIC_FILE	"(xen[-_]msrshim|xen-acpi-processor)(\\.conf)?|xen\\.cfg|[#~][0-9]{4}" \
			"(\\.conf|\\.cfg)?"
#define PUBLIC_RELEASE	"[0-9]+(\\.[0-9]+){1,2}([-._+~]+([0-9]{1,6}|amd64|x86_64|generic|default|" \
			"lts|virt|xen|rt|cloud|aws|lowlatency|qubes|bpo|unsigned|" \
			"(deb|fc|el|rc|lp|xs|xcpng|local)[0-9]*))*\\+?"

const char * const private_folders[] = {
	"/etc/modprobe.d", "/run/modprobe.d", "/usr/local/lib/modprobe.d", "/usr/lib/modprobe.d",
	"/lib/modprobe.d", "/etc/default/grub.d", "/etc/modules-load.d",
	"/usr/local/lib/modules-load.d", "/usr/lib/modules-load.d", "/lib/modules-load.d", NULL
};

struct name {
	char *real;
	char *alias;	/* NULL until one is asked for */
	struct name *next;
};

static struct name *files, *releases;

static struct name *find_name(struct name *list, const char *real)
{
	while (list && strcmp(list->real, real))
		list = list->next;
	return list;
}

static struct name *add_name(struct name **list, const char *real)
{
	struct name *name = or_exit(malloc(sizeof(*name)));

	*name = (struct name) { .real = or_exit(strdup(real)), .next = *list };
	*list = name;
	return name;
}

void note_file_names(char *listing)
{
	for_each_line(line, listing)
		if (!find_name(files, line))
			add_name(&files, line);
}

static const char *public_suffix(const char *name)
{
	const char *suffix = strrchr(name, '.');

	if (suffix && (!strcmp(suffix, ".conf") || !strcmp(suffix, ".cfg")))
		return suffix;
	return "";
}

/*
 * modprobe reads the files of all its folders in the order of their names. So the alias is the
 * name's rank, after a character that sorts before or after every letter. Neither character is
 * one of a plain name, so no step sends the user to a file that does not exist.
 */
const char *file_alias(const char *real)
{
	struct name *name = find_name(files, real);
	int rank = 1;

	if (!real[known_length(PUBLIC_FILE, real)])
		return real;
	if (!name)
		return NULL;
	if (name->alias)
		return name->alias;

	for (const struct name *other = files; other; other = other->next)
		if (strcmp(other->real, real) < 0)
			rank++;
	name->alias = format_text("%c%04d%s", strcmp(real, OUR_FILE) < 0 ? '#' : '~', rank,
				  public_suffix(real));
	return name->alias;
}

/* The version stays, so that the newest kernel is still the newest. */
const char *release_alias(const char *real)
{
	int length = known_length(PUBLIC_RELEASE, real);
	struct name *name = find_name(releases, real);
	static int count;

	if (!real[length])
		return real;
	if (name)
		return name->alias;

	name = add_name(&releases, real);
	count++;
	if (length)
		name->alias = format_text("%.*s-local%d", length, real, count);
	else
		name->alias = format_text("0.0-local%d", count);
	return name->alias;
}

static const char *real_name(const struct name *list, const char *alias)
{
	for (; list; list = list->next)
		if (list->alias && !strcmp(list->alias, alias))
			return list->real;
	return alias;
}

char *resolve_aliases(const char *path)
{
	char *rest = strdupa(path), *real;
	size_t length;
	FILE *out = or_exit(open_memstream(&real, &length));

	for (const char *part; (part = strsep(&rest, "/"));) {
		fputs(real_name(releases, real_name(files, part)), out);
		if (rest)
			fputc('/', out);
	}
	fclose(out);
	return or_exit(real);
}
