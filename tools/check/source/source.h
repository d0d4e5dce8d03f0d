/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one door to the host: its files, its tools and its clock. For a report each answer is
 * recorded. In a replay each comes from a report, and the host is not touched.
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

/*
 * Writes to @out what the check needs of a text from outside, so that no more gets into a
 * report. A report also hides the host's name in all that was sifted.
 */
typedef void sift_fn(FILE *out, char *text, size_t length);
sift_fn keep_all;

__printf(3, 4) int read_file(char **text, sift_fn *sift, const char *path, ...);
/* The same, for as much as one read gives. */
int read_start(char **text, sift_fn *sift, const char *path);
/* The first line. After an error @line is empty. */
__printf(3, 4) int read_line(char *line, size_t size, const char *path, ...);
/* Decimal or 0x. After an error @number is NOT_KNOWN. */
__printf(2, 3) int read_number(long *number, const char *path, ...);
/* The names in a folder that match @pattern, one a line and in order; none after an error. */
char *list_folder(const char *path, const char *pattern);
/* Whether access(2) allows @mode. */
__printf(2, 3) int try_access(int mode, const char *path, ...);
long inode_of(const char *path);
int write_file(const char *path, const char *text);

/* Run the words of @command, without a shell. @text has its output, and after that its errors. */
int run_tool(char **text, sift_fn *sift, const char *command);

/*
 * Wake the pCPUs with these @numbers. That fails with EINTR if the check was told to stop,
 * and with ECHILD if the process that wakes them was killed. park_threads() must follow in
 * any case, and leaves in @failed the commands that root must still run.
 */
int wake_threads(char **text, const int *numbers, int count);
void park_threads(char *failed, size_t size);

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
/* Answer from the report in @text from now on. Returns NULL, or why it cannot be used. */
const char *start_replay(char *text);
/* Print @verdict and then every answer, without the host's name. */
void print_recording(FILE *out, char *verdict);

#endif
