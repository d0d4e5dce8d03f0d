// SPDX-License-Identifier: GPL-2.0-only
/* xen-msrshim-check: say whether this Xen host's CPUs are slow, why, and what to do. */
#include <err.h>
#include <sys/stat.h>
#include <unistd.h>

#include "judge/judge.h"
#include "output.h"
#include "print/print.h"
#include "read/read.h"
#include "source/source.h"

#define MAX_REPORT	(64 << 20)

static void print(FILE *out, const struct options *options, const struct host *host,
		  const struct verdict *verdict)
{
	if (options->format == FORMAT_JSON)
		print_json(out, host, verdict);
	else if (options->format == FORMAT_PLUGIN)
		print_plugin(out, host, verdict, options->verbose);
	else if (options->format == FORMAT_PROMETHEUS)
		print_prometheus(out, host, verdict);
	else if (options->format == FORMAT_REPORT)
		print_report(out, host, verdict);
	else
		print_verdict(out, host, verdict, options->verbose);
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
	FILE *out = options->output ? begin_output(options->output) : stdout;
	static struct verdict verdict;

	judge(host, &verdict);
	print(out, options, host, &verdict);
	if (options->output)
		finish_output(out, options->output);
	flush_output();

	/* The metrics hold the verdict. A job that stopped on a bad one would never publish it. */
	return options->format == FORMAT_PROMETHEUS ? OK : verdict.findings[0].level;
}

/* Returns NULL, or why that file cannot be replayed. */
static const char *load_report(const char *path)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	size_t most = MAX_REPORT, length = most + 1;
	static char *text;
	struct stat status;

	if (!file || fstat(fileno(file), &status))
		return strerror(errno);
	text = or_exit(malloc(most + 1));
	if ((size_t)status.st_size <= most)
		length = fread(text, 1, most + 1, file);
	if (ferror(file))
		return strerror(errno);
	if (length > most)
		return "it is larger than 64 MB";
	text[length] = '\0';
	return start_replay(text);
}

int main(int argc, char **argv)
{
	static struct host host;
	struct options options = parse_options(argc, argv);
	const char *problem = options.replay ? load_report(options.replay) : NULL;

	if (problem)
		refuse(options.format, "cannot replay %s: %s", options.replay, problem);
	if (!options.replay && options.format == FORMAT_REPORT)
		start_recording();
	survey(&options, &host);
	if (options.interval && show_live(&options, &host))
		return OK;
	return give_verdict(&options, &host);
}
