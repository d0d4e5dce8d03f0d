/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one door to the host: its files, tools, clock and CPU. For a report, each answer is cut
 * down to what public.c lists, and that is both recorded and given to the reader. In a replay
 * each answer comes from a report, and the host is not touched.
 *
 * Files are looked for below $XEN_MSRSHIM_ROOT, if that is set. A function that returns an int
 * gives 0 or a negative errno. A @text is never NULL, is the caller's to free, and after an
 * error says what went wrong.
 */
#ifndef CHECK_SOURCE_H
#define CHECK_SOURCE_H

#include "text.h"

#define SHIM		"/sys/hypervisor/msrshim"
#define DEBUGFS		"/sys/kernel/debug/xen-msrshim"

/* A tool that takes longer is killed. */
#define PATIENCE_SECONDS	20

/* In a report, this stands for a part of a line that may not go into it. */
#define LEFT_OUT	"[...]"

/* A cpufreq option on Xen's command line, as a pattern for known_length(). */
#define CPUFREQ_OPTION	"no-cpufreq|cpufreq=(((no-)?(none|xen|dom0-kernel|hwp|amd-cppc|hdc|" \
			"verbose|active|userspace|performance|powersave|ondemand|yes|no|on|" \
			"off|true|false|0|1)|(maxfreq|minfreq|speed|rate|up_threshold|bias|" \
			"hdc|verbose)=[0-9]{1,9})([,:;]|$))*"

/*
 * How much of the start of @text fits the extended regular expression @pattern, in any case and
 * without ending inside a word. The pattern must be a string constant.
 */
int known_length(const char *pattern, const char *text);

/* Writes to @out what the check needs of a text from outside. A replay has the sifted text. */
typedef void sift_fn(FILE *out, char *text, size_t length);
sift_fn keep_all;

__printf(3, 4) int read_file(char **text, sift_fn *sift, const char *path, ...);
/* The same, for as much as one read gives. */
int read_start(char **text, sift_fn *sift, const char *path);
/* The first line. After an error @line is empty. */
__printf(3, 4) int read_line(char *line, size_t size, const char *path, ...);
/* Decimal or 0x. After an error @number is NOT_KNOWN. */
__printf(2, 3) int read_number(long *number, const char *path, ...);
/*
 * The names in a folder that fit one of the shell @patterns, which have "|" between them. They
 * come one a line and in order, and there are none after an error.
 */
char *list_folder(const char *path, const char *patterns);
/* Such a @name if it is one plain word, which may go into a step; or else "*". */
const char *plain_name(const char *name);
/* Whether access(2) allows @mode. */
__printf(2, 3) int try_access(int mode, const char *path, ...);
long inode_of(const char *path);
int write_file(const char *path, const char *text);

/* Run the words of @command, without a shell. @text has its output, and after that its errors. */
int run_tool(char **text, sift_fn *sift, const char *command);
/* The same, for a sift that needs a second tool to make sense of the first. It is not recorded. */
int run_tool_for_sift(char **text, const char *command);

/*
 * Wake the pCPUs with these @numbers. That fails with EINTR if the check was told to stop,
 * and with ECHILD if the process that wakes them was killed. park_threads() must follow in
 * any case, and leaves in @failed the commands that root must still run.
 */
int wake_threads(char **text, const int *numbers, int count);
void park_threads(char *failed, size_t size);

/* Time the vCPUs that this process may run on. cpu.c shows the answer's lines. */
int sample_cpu(char **text);

/* A fact about this process or its kernel: @value, or in a replay the one that was recorded. */
long own_number(const char *name, long value);
char *kernel_release(void);

/* Each user has its own @name, so that a new one leaves older reports in step. */
double now_ms(const char *name);
/* Sleep for that long, or until the deadline. */
void rest(double seconds);
/* Once it has passed, calls that wait fail with EINTR. 0 seconds switches the timer off. */
void set_deadline(int seconds);
bool deadline_passed(void);

void start_recording(void);
bool is_recording(void);
/*
 * Answer from the report in @bytes from now on. A NUL must follow those @length bytes. Returns
 * NULL, or why the report cannot be used.
 */
const char *start_replay(const char *bytes, size_t length);
/* Print every answer so far. */
void print_recording(FILE *out);

#endif
