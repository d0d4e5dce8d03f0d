/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All access to the host goes through these functions: its files, tools, clock and CPU.
 *
 * Each access is a query, which has a name such as "/proc/stat" or "xl info", and an answer,
 * which is a text and an error number. Queries work in three ways:
 *
 *  - Normally the host answers.
 *  - With --report, each answer is cut down to what public.c allows. The result is recorded for
 *    the report, and is also all that the caller gets.
 *  - With --replay, each answer comes from a report, and the host is not touched.
 *
 * Paths are taken below $XEN_MSRSHIM_ROOT, if that is set. A function that returns an int returns
 * 0 or a negative errno. The caller frees *@text, which is never NULL. After an error, *@text
 * says what went wrong.
 */
#ifndef CHECK_SOURCE_H
#define CHECK_SOURCE_H

#include "text.h"

#define SHIM		"/sys/hypervisor/msrshim"
#define DEBUGFS		"/sys/kernel/debug/xen-msrshim"

/* The folders whose files modprobe reads. A file hides any of the same name in a later folder. */
#define MODPROBE_FOLDERS	"/etc/modprobe.d", "/run/modprobe.d", "/usr/local/lib/modprobe.d", \
				"/usr/lib/modprobe.d", "/lib/modprobe.d"
/* The same for the modules to load at boot. A reboot empties /run, so its folder is left out. */
#define MODULES_LOAD_FOLDERS	"/etc/modules-load.d", "/usr/local/lib/modules-load.d", \
				"/usr/lib/modules-load.d", "/lib/modules-load.d"

/* In a report, this replaces a part of a line that may be private. */
#define LEFT_OUT	"[...]"

/* A cpufreq option on Xen's command line, as a pattern for known_length(). */
#define CPUFREQ_OPTION	"no-cpufreq|cpufreq=(((no-)?(none|xen|dom0-kernel|hwp|amd-cppc|hdc|" \
			"verbose|active|userspace|performance|powersave|ondemand|yes|no|on|" \
			"off|true|false|0|1)|(maxfreq|minfreq|speed|rate|up_threshold|bias|" \
			"hdc|verbose)=[0-9]{1,9})([,:;]|$))*"

/*
 * Return how many characters at the start of @text match the extended regular expression
 * @pattern, ignoring case. A match that ends inside a word is shortened to before that word.
 * @pattern must be a string constant.
 */
int known_length(const char *pattern, const char *text);

/* Return the file name @name if it is safe to show in a command for root, and otherwise "*". */
const char *plain_name(const char *name);

/*
 * An extractor prints to @out the parts of @text that the check needs, and may modify @text.
 * Its output becomes the answer. A report holds that output, so a replay runs no extractor.
 */
typedef void (*extract_fn)(FILE *out, char *text);

__printf(2, 3) int read_file(char **text, const char *path_format, ...);
__printf(3, 4)
int extract_from_file(char **text, extract_fn extract, const char *path_format, ...);
/* Like extract_from_file(), but read only as much as one read(2) returns. */
int extract_from_file_start(char **text, extract_fn extract, const char *path);
/* Search a binary file for @word. *@text becomes "has " and the word, or "none". */
int search_binary_file(char **text, const char *word, const char *path);
/* Read the first line of a file. After an error, *@line is empty. */
__printf(2, 3) int read_line(char **line, const char *path_format, ...);
/* Read a decimal or hex (0x) number. After an error, *@number is NOT_KNOWN. */
__printf(2, 3) int read_number(long *number, const char *path_format, ...);
/*
 * Return the names in a folder that match one of the shell @patterns, which are separated by "|".
 * The names are sorted, one on each line. After an error the list is empty. The caller frees it.
 */
char *list_folder(const char *path, const char *patterns);
/* Call access(2) with @mode, which is F_OK, R_OK or W_OK. */
__printf(2, 3) int try_access(int mode, const char *path_format, ...);
__printf(1, 2) bool file_exists(const char *path_format, ...);
/* Return the low 31 bits of the file's inode number, or 0 if there is no such file. */
long inode_of(const char *path);
int write_file(const char *path, const char *text);

/* Run the words of @command, without a shell. *@text has its output, followed by its errors. */
int run_tool(char **text, const char *command);
/* Like run_tool(), with an extractor. If the tool fails, *@text has only its errors. */
int extract_from_tool(char **text, extract_fn extract, const char *command);
/* Like run_tool(), but never recorded. An extractor may call this to consult a second tool. */
int run_tool_unrecorded(char **text, const char *command);

/*
 * Bring the parked pCPUs with these @numbers online. This fails with -EINTR if the check was told
 * to stop, and with -ECHILD if the helper process that does the work was killed. Call
 * park_threads() even if this fails, and keep @numbers valid until then.
 */
int wake_threads(char **text, const int *numbers, int count);
/*
 * Park the woken pCPUs again. Return the commands that root must run for those that stayed
 * online, or an empty string. The caller frees the result.
 */
char *park_threads(void);

/* Time the vCPUs that this process may run on. sampler.c shows the lines of the answer. */
int sample_cpu(char **text);

/* Record @value, a fact about this run, and return it. A replay returns the recorded value. */
long record_number(const char *name, long value);
/* Return the release of the running kernel, which the caller frees. */
char *kernel_release(void);

/*
 * Return the milliseconds since the first call. A replay returns the readings recorded under
 * @name in order. New code must use a new @name, or it would use up the readings of old reports.
 */
double now_ms(const char *name);
/* Sleep for @seconds, or until the deadline. A replay does not sleep. */
void sleep_for(double seconds);
/* After @seconds, calls that wait fail with -EINTR. A value of 0 switches the timer off. */
void set_deadline(int seconds);
bool deadline_passed(void);

void start_recording(void);
bool is_recording(void);
/* Print all answers that have been recorded, in the format of a report. */
void print_recording(FILE *out);
/*
 * Answer all further queries from the report in @bytes. A NUL must follow its @length bytes.
 * Return NULL, or a message that says why the report cannot be used.
 */
const char *start_replay(const char *bytes, size_t length);

#endif
