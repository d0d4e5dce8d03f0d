// SPDX-License-Identifier: GPL-2.0-only
/* For libFuzzer: a report goes through the parser, the reading, the judging and each format. */
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>

#include "print/print.h"
#include "read/read.h"
#include "source/source.h"

static jmp_buf refused;

/* The check calls errx() for a pCPU number past its limit. The fuzzer must go on after that. */
void __wrap_errx(int status, const char *format, ...)
{
	longjmp(refused, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	const struct options options = { .replay = "-" };
	static struct verdict verdict;
	static struct host host;
	static FILE *out;
	const char *problem;

	if (!out)
		out = fopen("/dev/null", "w");
	problem = start_replay(text, strlen(text));
	if (!problem && !setjmp(refused)) {
		survey(&options, &host);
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
