// SPDX-License-Identifier: GPL-2.0-only
/* xen-msrshim-check: say whether this Xen host's CPUs are slow, why, and what to do. */
#include <err.h>
#include <fcntl.h>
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

static char *make_report(struct host *host, const struct verdict *verdict)
{
	size_t length;
	char *text;
	FILE *out = or_exit(open_memstream(&text, &length));

	print_report(out, host, verdict);
	read_details(host);
	print_recording(out);
	fclose(out);
	return or_exit(text);
}

static enum level give_verdict(const struct options *options, struct host *host)
{
	char *report __free(text) = NULL;
	static struct verdict verdict;
	FILE *out = stdout;

	judge(host, &verdict);
	if (options->format == FORMAT_REPORT)
		report = make_report(host, &verdict);
	/* The timer's signal would interrupt a write. */
	set_deadline(0);

	if (options->output)
		out = begin_output(options->output);
	if (report)
		fputs(report, out);
	else
		print(out, options, host, &verdict);
	if (options->output)
		finish_output(out, options->output);
	flush_output();

	/* The metrics hold the verdict. A job that stopped on a bad one would never publish it. */
	return options->format == FORMAT_PROMETHEUS ? OK : verdict.headline->level;
}

/* Returns NULL, or why that file cannot be replayed. */
static const char *load_report(const char *path)
{
	char *text __free(text) = NULL;
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	size_t most = MAX_REPORT, length = most + 1;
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
	return start_replay(text, length);
}

/*
 * A pipe that got the number of a closed standard stream would be lost to the tool that it was made
 * for. The stand-in is read-only, so that a write to a closed standard output still fails.
 */
static void fill_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
			err(UNKNOWN, "cannot open /dev/null");
}

int main(int argc, char **argv)
{
	static struct host host;
	struct options options;
	const char *problem;

	fill_closed_streams();
	options = parse_options(argc, argv);
	problem = options.replay ? load_report(options.replay) : NULL;
	if (problem)
		refuse(options.format, "cannot replay %s: %s", options.replay, problem);
	if (options.format == FORMAT_REPORT)
		start_recording();
	set_deadline(options.timeout);
	survey(&options, &host);
	if (options.interval && show_live(&options, &host))
		return OK;
	return give_verdict(&options, &host);
}
