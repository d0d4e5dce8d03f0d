// SPDX-License-Identifier: GPL-2.0-only
/* For libFuzzer: a report goes through the parser, the reading, the judging and each format. */
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>

#include "print/print.h"
#include "read/read.h"
#include "source/source.h"

static jmp_buf refused;

/* The check ends like this at a pCPU past its limit. */
void __wrap_errx(int status, const char *format, ...)
{
	longjmp(refused, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	static struct verdict verdict;
	static struct host host;
	static FILE *out;

	out = out ?: fopen("/dev/null", "w");
	if (!start_replay(text, strlen(text)) && !setjmp(refused)) {
		survey(&(struct options) { .replay = "-" }, &host);
		judge(&host, &verdict);
		print_json(out, &host, &verdict);
		print_plugin(out, &host, &verdict, false);
		print_prometheus(out, &host, &verdict);
		print_report(out, &host, &verdict);
	}
	free(text);
	pool_release();
	return 0;
}
