/* SPDX-License-Identifier: GPL-2.0-only */
/* Declarations that only the files of source/ use. source.h explains queries and answers. */
#ifndef CHECK_SOURCE_INTERNAL_H
#define CHECK_SOURCE_INTERNAL_H

#include <regex.h>
#include <stdint.h>

#include "source.h"

/* recording.c */

struct answer {
	char *query;	/* the name of the query */
	char *text;
	int error;	/* 0 or a negative errno */
	int order;	/* the position at which the answer was added */
	int next;	/* only in a query's first answer: the offset of the next one to replay */
};

/* The answers of one run. A query that was made several times has several answers. */
struct recording {
	struct answer *answers;
	int count;
	int capacity;
};

/* The strings @query and @text are not copied. */
void add_answer(struct recording *recording, char *query, char *text, int error);
/* Sort by query. The answers to one query stay in the order in which they were added. */
void sort_answers(struct recording *recording);
/*
 * Return the next answer to @query in a sorted recording, or NULL if it has no answer to @query.
 * Once all of a query's answers have been returned, the last one is repeated.
 */
const struct answer *next_answer(struct recording *recording, const char *query);

/* query.c */

struct query {
	const char *name;
	/* Ask the real host: print the answer to @out, and return 0 or a negative errno. */
	int (*fetch)(FILE *out, const void *arg);
	const void *arg;	/* passed to fetch() */
	extract_fn extract;	/* optional; applied to the answer if fetch() succeeds */
};

int run_query(const struct query *query, char **text);
/* Like run_query(), but the answer is neither filtered for a report nor recorded. */
int run_query_unrecorded(const struct query *query, char **text);
struct recording *recorded_answers(void);
/* Take all further answers from @recording, and not from the host. */
void replay_from(struct recording *recording);
bool is_replaying(void);

/* public.c */

/*
 * One kind of line that may go into a report.
 *
 * @starts, @later and @words are extended regular expressions that ignore case. Each is optional.
 * They are applied to the line with single blanks between its words. The parts that they match are
 * kept, and LEFT_OUT replaces each other part. The first row that matches a line decides. A line
 * that no row matches is dropped.
 */
struct public_line {
	const char *queries;		/* shell patterns for query names, separated by "|" */
	const char * const *starts;	/* one of these must match at the start of the line */
	const char *later[2];		/* these must match further on, in this order */
	const char *words;		/* this is tried at the start of each remaining word */
	/*
	 * For a line that is replaced as a whole, such as a name, this is used instead of the
	 * patterns. It returns the text that the report may have, or NULL to drop the line.
	 */
	const char *(*public_name)(const char *name);
};

/* In a pattern, this stands for the name of any MSR that the driver knows. */
#define ANY_MSR		"<msr>"

/* In the last row, @queries is NULL. */
extern const struct public_line public_lines[];

/* filter.c */

/* Return a new string with the public parts of @text, or NULL if no row lists @query. */
char *filter_answer(const char *query, const char *text);

/* patterns.c */

/* Find the constant @pattern anywhere in @text. Return whether it was found, and set @match. */
bool find_pattern(const char *pattern, const char *text, regmatch_t *match);
/* Whether @text matches one of the shell @patterns, separated by "|". @flags go to fnmatch(). */
bool matches_any(const char *patterns, const char *text, int flags);
/* Remove the blanks at both ends of @line, and leave a single blank between its words. */
void squeeze_blanks(char *line);

/* aliases.c */

/* The folders whose files get aliases. NULL follows the last. */
extern const char * const private_folders[];
/* Call this with the listing of each of those folders before the first call of file_alias(). */
void note_file_names(char *listing);
/* Return the name that a report has for a file, or NULL if the file was in no listing. */
const char *file_alias(const char *real);
/* Return the name that a report has for a kernel release. */
const char *release_alias(const char *real);
/* Return a copy of @path that has the real name in place of each alias. */
char *resolve_aliases(const char *path);

/* report.c */

#define REPORT_FORMAT	2
#define FIRST_LINE	"== What " PROGRAM " read, in format "
#define LAST_LINE	"== End of the report, after "

/* Return @checksum, which starts as 0, updated with one more line. */
uint32_t add_to_checksum(uint32_t checksum, const char *line);
/* Whether @text starts with an escape of the form \xNN. */
bool starts_with_escape(const char *text);
/*
 * Copy @from to @to, and decode its escapes. @to may be at or before @from in the same buffer.
 * Return a pointer to the NUL that ends the copy.
 */
char *unescape(char *to, const char *from);

/* damage.c */

/* The advice that ends most messages about a damaged report. */
#define AS_FILE		"; ask the sender to attach the report as a file"

/* Each of these returns NULL, or a message that says how the report was damaged. */
const char *diagnose_file(const char *bytes, size_t length);
const char *diagnose_text(const char *text);
const char *diagnose_format_1(const struct recording *report);

/* files.c */

/* Return the folder that holds the files of a test's fake host, or "" on a real host. */
const char *fake_root(void);
/* Print what one read(2) of the file returns. This is no query, so it is never recorded. */
int print_file_start(FILE *out, const char *path);

/* command.c */

/* A tool that takes longer is killed. */
#define TOOL_TIMEOUT_SECONDS	20
#define NO_CANCEL_FD		(-1)

/*
 * Run @command, and print its output and then its errors to @out. Once @cancel_fd is readable,
 * the tool has only two more seconds. This is no query, so it is never recorded. Return 0, -EIO if
 * the tool failed, -ETIMEDOUT if it took too long, or the error that kept it from starting.
 */
int run_command(FILE *out, const char *command, int cancel_fd);

/* clock.c */

/* Read the real clock. This is no query, so it is never recorded. */
double monotonic_ms(void);

#endif
