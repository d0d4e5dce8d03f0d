// SPDX-License-Identifier: GPL-2.0-only
/* Add MSR names to the lines of Xen's log and of the kernel's log that go into a report. */
#include "internal.h"

/* Return the name of the MSR whose refused access @line reports, or NULL. */
static const char *refused_msr_name(const char *line)
{
	const char *access = strstr(line, "RDMSR ");
	unsigned int msr;

	if (!access)
		access = strstr(line, "WRMSR ");
	if (!access)
		return NULL;
	/* Xen prints "RDMSR 0x34". Linux prints "RDMSR from 0x34" and "WRMSR to 0x34". */
	if (sscanf(access, "%*s%*[ fromt]%10x", &msr) != 1)
		return NULL;
	return msr_name(msr);
}

void print_log_line(FILE *out, const char *line)
{
	const char *name = refused_msr_name(line);

	fputs(line, out);
	if (name)
		fprintf(out, " [%s]", name);
	fputc('\n', out);
}
