/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The host's files, which are looked for below $XEN_MSRSHIM_ROOT if that is set.
 * A function that returns an int gives 0 or a negative errno.
 */
#ifndef CHECK_FILES_H
#define CHECK_FILES_H

#include <glob.h>

#include "text.h"

#define SHIM		"/sys/hypervisor/msrshim"
#define DEBUGFS		"/sys/kernel/debug/xen-msrshim"
#define PARAMETERS	"/sys/module/xen_msrshim/parameters"

/* The path with its root, in a buffer that the next call reuses. */
__printf(1, 2) const char *host_path(const char *format, ...);
/* Where the host's own path starts in one that has the root. */
const char *without_root(const char *path);
/* Add the paths that match @pattern to @found, which starts as zeroes and needs globfree(). */
void find_paths(glob_t *found, const char *pattern);

bool exists(const char *path);
/* The first line, without blanks at its end. After an error @text is empty. */
int read_line(const char *path, char *text, size_t size);
/* Decimal or 0x. After an error @number is NOT_KNOWN. */
int read_number(const char *path, long *number);
int write_text(const char *path, const char *text);
/* Call @visit for each message. Returns whether the log could be read; usually that takes root. */
bool visit_kernel_log(void (*visit)(void *arg, int level, const char *line), void *arg);

#endif
