// SPDX-License-Identifier: GPL-2.0-only
/* What the sifts of Xen's log and of the kernel's log share. */
#include "internal.h"

void keep_log_line(FILE *out, const char *line)
{
	const char *access = strstr(line, "RDMSR ") ?: strstr(line, "WRMSR ");
	unsigned int msr;

	fputs(line, out);
	if (access && sscanf(access, "%*s%*[ fromt]%10x", &msr) == 1 && msr_name(msr))
		fprintf(out, " [%s]", msr_name(msr));
	fputc('\n', out);
}
