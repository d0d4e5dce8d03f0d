/* SPDX-License-Identifier: GPL-2.0-only */
/* Running Xen's tools, without a shell. */
#ifndef CHECK_COMMAND_H
#define CHECK_COMMAND_H

#include <stdbool.h>

/*
 * Run @program with one or two arguments; @second may be NULL. Returns whether it succeeded.
 * @said gets its output and errors, or the reason why it could not be run, until the next call.
 * The deadline ends it, and so do 20 seconds unless signals are blocked.
 */
bool run_command(const char *program, const char *first, const char *second, char **said);

#endif
