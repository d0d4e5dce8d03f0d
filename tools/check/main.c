// SPDX-License-Identifier: GPL-2.0-only
/* xen-msrshim-check: say whether this Xen host's CPUs are slow, why, and what to do. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "judge/judge.h"
#include "output.h"
#include "print/print.h"
#include "read/read.h"

static void print(FILE *out, const struct options *options, const struct host *host,
		  const struct verdict *verdict)
{
	switch (options->format) {
	case FORMAT_TABLE:
		print_verdict(out, host, verdict, options->verbose);
		break;
	case FORMAT_JSON:
		print_json(out, host, verdict);
		break;
	case FORMAT_PLUGIN:
		print_plugin(out, host, verdict, options->verbose);
		break;
	case FORMAT_PROMETHEUS:
		print_prometheus(out, host, verdict);
		break;
	case FORMAT_REPORT:
		print_report(out, host, verdict);
		break;
	}
}

static void print_to_file(const struct options *options, const struct host *host,
			  const struct verdict *verdict)
{
	size_t length;
	char *text;
	FILE *out = open_memstream(&text, &length);

	if (!out)
		err(UNKNOWN, "cannot write %s", options->output);
	print(out, options, host, verdict);
	if (fclose(out))
		err(UNKNOWN, "cannot write %s", options->output);
	errno = -replace_file(options->output, text, length);
	if (errno)
		err(UNKNOWN, "cannot write %s", options->output);
	free(text);
}

static void flush_output(void)
{
	if (fflush(stdout) || ferror(stdout))
		err(UNKNOWN, "cannot write to standard output");
}

/* Returns false if an obstacle has ended it. */
static bool show_live(const struct options *options, struct host *host)
{
	for (long shown = 0; !options->count || shown < options->count; shown++) {
		if (!host->obstacle)
			survey_again(host, options->interval);
		if (host->obstacle)
			return false;
		if (options->format == FORMAT_JSON)
			print_live_json(stdout, shown ? NULL : stderr, host);
		else
			print_live(stdout, host, !shown, isatty(STDOUT_FILENO), options->verbose);
		flush_output();
	}
	return true;
}

static enum level give_verdict(const struct options *options, const struct host *host)
{
	static struct verdict verdict;

	judge(host, &verdict);
	if (options->output)
		print_to_file(options, host, &verdict);
	else
		print(stdout, options, host, &verdict);
	flush_output();

	/* The metrics hold the verdict. A job that stopped on a bad one would never publish it. */
	return options->format == FORMAT_PROMETHEUS ? OK : verdict.findings[0].level;
}

int main(int argc, char **argv)
{
	static struct host host;
	struct options options;

	parse_options(argc, argv, &options);
	survey(&options, &host);
	if (options.interval && show_live(&options, &host))
		return OK;
	return give_verdict(&options, &host);
}
