/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef CHECK_SOURCE_INTERNAL_H
#define CHECK_SOURCE_INTERNAL_H

#include <regex.h>
#include <stdint.h>

#include "source.h"

struct answer {
	char *question, *text;
	int error;
	int order;	/* in which it was given */
	int used;	/* in the first answer to a question: how many have been played */
};

struct tape {
	struct answer *answers;
	int count;
};

/* tape.c: everything goes through ask(). A replay that makes a new report uses both tapes. */
extern struct tape recorded, played;
extern bool replaying;

/* Asks the host itself. It writes the answer to @out, and returns 0 or a negative errno. */
typedef int fetch_fn(FILE *out, const void *arg);

int ask(char **text, sift_fn *sift, const char *question, fetch_fn *fetch, const void *arg);
/* The same, but the answer is neither filtered nor recorded. */
int ask_off_record(char **text, sift_fn *sift, const char *question, fetch_fn *fetch,
		   const void *arg);
void add_answer(struct tape *tape, struct answer answer);
void sort_answers(struct tape *tape);

/*
 * public.c: the list of what may go into a report. A row describes one kind of line, by extended
 * regular expressions that ignore case. They see the line with single blanks between its words.
 * What they match is kept, and LEFT_OUT stands for the rest of that line. The first row that fits
 * a line counts, and a line that no row fits is left out whole.
 */
struct public_line {
	const char *questions;	/* shell patterns, with "|" between them */
	const char * const *starts;	/* if given, one must match the start of the line */
	const char *later[2];	/* if given, these must match further on, in this order */
	const char *words;	/* if given, this is matched at the start of each further word */
	/* In place of the patterns, for a line that is a name. It returns NULL to leave it out. */
	const char *(*rename)(const char *name);
};

/* In a pattern, this stands for the name of any register that the driver knows. */
#define ANY_MSR		"<msr>"

/* The last row has no questions. */
extern const struct public_line public_lines[];

/* filter.c: returns what that list admits of an answer, or NULL if it lacks the question. */
char *filter_answer(const char *question, const char *text);

/* patterns.c: @pattern must be a string constant. */
const regex_t *compile_pattern(const char *pattern, bool at_start);
/* Whether @text fits one of the shell @patterns, which have "|" between them. */
bool fits_any(const char *patterns, const char *text, int flags);
/* Take the blanks off both ends of @line, and leave one between its words. */
void squeeze_blanks(char *line);

/* aliases.c: what a report calls the files and kernels that people have named. */
extern const char * const private_folders[];
/* Each listing of those folders must be noted before the first alias is asked for. */
void note_file_names(char *listing);
const char *file_alias(const char *name);
const char *release_alias(const char *release);
/* Returns a copy of @path that has the real name in place of each alias. */
char *resolve_aliases(const char *path);

/* report.c writes the answers as text, and replay.c reads them back. */
#define FORMAT		2
#define FIRST_LINE	"== What " PROGRAM " read, in format "
#define LAST_LINE	"== End of the report, after "
/* How the refusal of a damaged report ends. */
#define AS_FILE		"; ask the sender to attach the report as a file"

/* Returns @checksum, which starts as 0, with one more line in it. */
uint32_t add_to_checksum(uint32_t checksum, const char *line);

/* damage.c: each returns NULL, or what has happened to a report on its way. */
const char *diagnose_file(const char *bytes, size_t length);
const char *diagnose_text(const char *text);
const char *diagnose_format_1(const struct tape *tape);

/* files.c: the folder of a host that a test has made up, or "" on a real host. */
const char *made_up_root(void);

/* These bypass the tape. */
int fetch_line(FILE *out, const void *path);
/*
 * Once @leash is readable, the tool gets only a moment more. It may be -1. What a failed tool
 * printed is not sifted, so if that is @private only its errors are kept.
 */
int run_on_leash(FILE *out, const char *command, int leash, bool private);
double clock_ms(void);

#endif
