// SPDX-License-Identifier: GPL-2.0-only
/* Naming what mail, a forum or an editor has done to a report, which was printable ASCII. */
#include <ctype.h>

#include "internal.h"

#define UNPACK		"; unpack the report first"
#define UTF_16		"the file is in UTF-16; convert it with iconv -f UTF-16 -t UTF-8"

/* Every question that release 1.3 could ask. */
#define QUESTIONS_OF_1	"/dev/kmsg|/etc/*|/lib/*|/proc/*|/run/*|/sys/*|/usr/*|ls /*|" \
			"test -[erw] /*|write to /*|inode of /sys/*|uname -r|run by root|" \
			"timed out|option --*|clock for storms|clock for vCPUs|" \
			"clock before a rest|clock, in microseconds|xl info|xl dmesg|xl list|" \
			"xl vcpu-list|xl sched-credit|xl sched-credit2|xl cpupool-list -c|" \
			"xenpm get-cpu-topology|xenpm get-cpuidle-states|xenpm get-cpufreq-*|" \
			"wake the parked threads|threads that could not be parked again"
/* Their answers have only numbers and fixed words, but release 1.3 hid the host's name in them. */
#define TABLES_OF_1	"xl *list*|xl sched-*|/proc/stat|/proc/meminfo"

const char *diagnose_file(const char *bytes, size_t length)
{
	static const struct {
		const char *magic, *cause;
	} kinds[] = {
		{ "\x1f\x8b", "the file is compressed with gzip" UNPACK },
		{ "\3757zXZ", "the file is compressed with xz" UNPACK },
		{ "\x28\xb5\x2f\xfd", "the file is compressed with zstd" UNPACK },
		{ "BZh", "the file is compressed with bzip2" UNPACK },
		{ "PK\x03\x04", "the file is a zip archive" UNPACK },
		{ "\xff\xfe", UTF_16 },
		{ "\xfe\xff", UTF_16 },
	};
	static const char wide_word[] = "r\0e\0p\0o\0r\0t";

	for (int i = 0; i < ARRAY_SIZE(kinds); i++)
		if (starts_with(bytes, kinds[i].magic))
			return kinds[i].cause;
	if (memmem(bytes, length, wide_word, sizeof(wide_word) - 1))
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

	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (*c > '~')
			return "the report has non-ASCII text, such as typographic dashes" AS_FILE;
		if (*c < ' ' && *c != '\n')
			return "the report contains control characters" AS_FILE;
		if (*c == '\\' && !(c[1] == 'x' && isxdigit(c[2]) && isxdigit(c[3])))
			return "the report has stray backslashes, such as Markdown adds" AS_FILE;
	}
	return NULL;
}

static bool has_question(const struct tape *tape, const char *question)
{
	for (int i = 0; i < tape->count; i++)
		if (!strcmp(tape->answers[i].question, question))
			return true;
	return false;
}

/* A vCPU's state has three characters, which an editor may turn into one dash. */
static bool has_whole_states(const char *text)
{
	char *copy __free(text) = or_exit(strdup(text));
	char state[WORD_SIZE];

	for_each_line(line, copy)
		if (sscanf(line, "%*u %*u %*s %79s", state) == 1 && strlen(state) != 3)
			return false;
	return true;
}

/* Format 1 has no checksum, so this looks for what release 1.3 cannot have read from a host. */
const char *diagnose_format_1(const struct tape *tape)
{
	static const char changed[] = "words of the report were changed or wrapped" AS_FILE;
	const char * const *always = WORDS("option --measure", "option --parked", "option --repair",
					   "option --timeout", "run by root", "timed out");

	for (; *always; always++)
		if (!has_question(tape, *always))
			return changed;

	for (int i = 0; i < tape->count; i++) {
		const struct answer *answer = &tape->answers[i];

		if (!fits_any(QUESTIONS_OF_1, answer->question, 0))
			return changed;
		if (answer->error)
			continue;
		if (!strcmp(answer->question, "xl vcpu-list") && !has_whole_states(answer->text))
			return changed;
		if (fits_any(TABLES_OF_1, answer->question, 0) && strchr(answer->text, '*'))
			return "release 1.3 has put stars over data that matched the host's name; make a new report";
	}
	return NULL;
}
