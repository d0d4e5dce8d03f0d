// SPDX-License-Identifier: GPL-2.0-only
/*
 * Work out how mail, a forum or an editor has damaged a report, so that the error can say what to
 * do. An undamaged report is printable ASCII.
 */
#include "internal.h"

#define UNPACK		"; unpack the report first"
#define COMPRESSED(tool) "the file is compressed with " tool UNPACK
#define CHANGED		"words of the report were changed or wrapped" AS_FILE
#define STARRED		"release 1.3 has put stars over data that matched the host's name; " \
			"make a new report"
#define UTF_16		"the file is in UTF-16; convert it with iconv -f UTF-16 -t UTF-8"

/* Every query that release 1.3, which wrote format 1, could make. */
#define QUERIES_OF_1	"/dev/kmsg|/etc/*|/lib/*|/proc/*|/run/*|/sys/*|/usr/*|ls /*|" \
			"test -[erw] /*|write to /*|inode of /sys/*|uname -r|run by root|" \
			"timed out|option --*|clock for storms|clock for vCPUs|" \
			"clock before a rest|clock, in microseconds|xl info|xl dmesg|xl list|" \
			"xl vcpu-list|xl sched-credit|xl sched-credit2|xl cpupool-list -c|" \
			"xenpm get-cpu-topology|xenpm get-cpuidle-states|xenpm get-cpufreq-*|" \
			"wake the parked threads|threads that could not be parked again"
/*
 * The answers to these queries have only numbers and fixed words. Release 1.3 replaced the host's
 * name with stars everywhere, so a star in such an answer hides data that looked like the name.
 */
#define TABLES_OF_1	"xl *list*|xl sched-*|/proc/stat|/proc/meminfo"

const char *diagnose_file(const char *bytes, size_t length)
{
	static const struct {
		const char *magic;
		const char *message;
	} file_types[] = {
		{ .magic = "\x1f\x8b", .message = COMPRESSED("gzip") },
		{ .magic = "\3757zXZ", .message = COMPRESSED("xz") },
		{ .magic = "\x28\xb5\x2f\xfd", .message = COMPRESSED("zstd") },
		{ .magic = "BZh", .message = COMPRESSED("bzip2") },
		{ .magic = "PK\x03\x04", .message = "the file is a zip archive" UNPACK },
		{ .magic = "\xff\xfe", .message = UTF_16 },
		{ .magic = "\xfe\xff", .message = UTF_16 },
	};
	/* This word gives away UTF-16 that has no byte order mark, in either byte order. */
	static const char utf_16_word[] = "r\0e\0p\0o\0r\0t";

	for (int i = 0; i < ARRAY_SIZE(file_types); i++)
		if (starts_with(bytes, file_types[i].magic))
			return file_types[i].message;
	if (memmem(bytes, length, utf_16_word, sizeof(utf_16_word) - 1))
		return UTF_16;
	if (strlen(bytes) < length)
		return "the file contains NUL bytes, so it is not text";
	return NULL;
}

const char *diagnose_text(const char *text)
{
	if (strchr(text, '\033'))
		return "the report contains terminal escape sequences" AS_FILE;
	if (strstr(text, "=3D=3D"))
		return "the report is in the quoted-printable encoding of mail" AS_FILE;
	if (has_any(text, WORDS("&amp;", "&gt;", "&lt;", "&nbsp;", "&quot;", "&#", "<br")))
		return "the report contains HTML" AS_FILE;

	for (const char *c = text; *c; c++) {
		if ((unsigned char)*c > '~')
			return "the report has non-ASCII text, such as typographic dashes" AS_FILE;
		if (*c < ' ' && *c != '\n')
			return "the report contains control characters" AS_FILE;
		if (*c == '\\' && !starts_with_escape(c))
			return "the report has stray backslashes, such as Markdown adds" AS_FILE;
	}
	return NULL;
}

static bool has_query(const struct recording *report, const char *query)
{
	for (int i = 0; i < report->count; i++)
		if (!strcmp(report->answers[i].query, query))
			return true;
	return false;
}

/* In "xl vcpu-list" a state has three characters. An editor may turn "---" into one dash. */
static bool has_whole_states(const char *vcpu_list)
{
	char *copy __free(text) = copy_text(vcpu_list);
	char *rest = copy;

	while (rest) {
		const char *line = strsep(&rest, "\n");
		char state[WORD_SIZE];

		if (sscanf(line, "%*u %*u %*s %79s", state) != 1)
			continue;
		if (strlen(state) != strlen("---"))
			return false;
	}
	return true;
}

/* Format 1 has no checksum, so look for anything that release 1.3 cannot have written. */
const char *diagnose_format_1(const struct recording *report)
{
	static const char * const always_recorded[] = {
		"option --measure", "option --parked", "option --repair", "option --timeout",
		"run by root", "timed out",
	};

	for (int i = 0; i < ARRAY_SIZE(always_recorded); i++)
		if (!has_query(report, always_recorded[i]))
			return CHANGED;

	for (int i = 0; i < report->count; i++) {
		const struct answer *answer = &report->answers[i];

		if (!matches_any(QUERIES_OF_1, answer->query, 0))
			return CHANGED;
		if (answer->error)
			continue;
		if (!strcmp(answer->query, "xl vcpu-list") && !has_whole_states(answer->text))
			return CHANGED;
		if (matches_any(TABLES_OF_1, answer->query, 0) && strchr(answer->text, '*'))
			return STARRED;
	}
	return NULL;
}
