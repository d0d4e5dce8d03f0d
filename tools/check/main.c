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

#define MAX_REPORT_BYTES	(64 << 20)

static void flush_output(void)
{
	if (fflush(stdout) || ferror(stdout))
		err(UNKNOWN, "cannot write to standard output");
}

static void print_interval(const struct options *options, const struct host *host, bool is_first)
{
	struct live_view view = {
		.is_first = is_first,
		.redraw = isatty(STDOUT_FILENO),
		.verbose = options->verbose,
	};

	if (options->format != FORMAT_JSON) {
		print_live(stdout, host, &view);
		return;
	}
	/* Standard output has nothing but JSON. */
	if (is_first)
		print_live_unseen(stderr, host);
	print_live_json(stdout, host);
}

/* Show the live view until --count is reached, or until @host has an obstacle. */
static void show_live(const struct options *options, struct host *host)
{
	for (long shown = 0; !options->count || shown < options->count; shown++) {
		if (!host->obstacle)
			survey_again(host, options->interval);
		if (host->obstacle)
			return;
		print_interval(options, host, shown == 0);
		flush_output();
	}
}

/* The text of --report, which the caller frees. This reads further details from the host. */
static char *make_report(struct host *host, const struct verdict *verdict)
{
	struct text_buffer buffer;
	FILE *out = open_text(&buffer);

	print_report(out, host, verdict);
	read_details(host);
	print_recording(out);
	return close_text(&buffer);
}

static void print_result(FILE *out, const struct options *options, const struct host *host,
			 const struct verdict *verdict, const char *report)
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
		fputs(report, out);
		break;
	}
}

/* Judge @host and print the result. Returns the exit status. */
static enum level give_verdict(const struct options *options, struct host *host)
{
	char *report __free(text) = NULL;
	struct verdict verdict;

	judge(host, &verdict);
	/* A report reads from the host, so it is made while --timeout still applies. */
	if (options->format == FORMAT_REPORT)
		report = make_report(host, &verdict);
	/* Stop the timer, since its signal would interrupt a write. */
	set_deadline(0);

	if (options->output) {
		struct output output = begin_output(options->output);

		print_result(output.file, options, host, &verdict, report);
		finish_output(&output);
	} else {
		print_result(stdout, options, host, &verdict, report);
	}
	flush_output();

	/* The metrics hold the verdict. A job that stops on an error would not publish them. */
	if (options->format == FORMAT_PROMETHEUS)
		return OK;
	return verdict.headline->level;
}

/* Start to replay the report at @path, or "-" for standard input. Returns NULL, or why not. */
static const char *load_report(const char *path)
{
	char *text __free(text) = NULL;
	const char *too_large = "it is larger than 64 MB";
	FILE *file = stdin;
	struct stat status;
	size_t length;

	if (strcmp(path, "-"))
		file = fopen(path, "re");
	if (!file || fstat(fileno(file), &status))
		return strerror(errno);
	if (status.st_size > MAX_REPORT_BYTES)
		return too_large;

	/* A pipe has no size, so ask for one byte more than is allowed. */
	text = or_exit(malloc(MAX_REPORT_BYTES + 1));
	length = fread(text, 1, MAX_REPORT_BYTES + 1, file);
	if (ferror(file))
		return strerror(errno);
	if (length > MAX_REPORT_BYTES)
		return too_large;
	text[length] = '\0';
	return start_replay(text, length);
}

/*
 * Open /dev/null in place of any standard stream that is closed. Otherwise a pipe to xl or xenpm
 * could get that stream's descriptor, and would be lost when the child sets up its own streams.
 * /dev/null is opened read-only, so that a write to a closed standard output still fails.
 */
static void fill_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) >= 0)
			continue;
		/* open() returns the lowest free descriptor, which is @fd. */
		if (open("/dev/null", O_RDONLY) < 0)
			err(UNKNOWN, "cannot open /dev/null");
	}
}

int main(int argc, char **argv)
{
	static struct host host;
	struct options options;

	fill_closed_streams();
	options = parse_options(argc, argv);

	if (options.replay) {
		const char *problem = load_report(options.replay);

		if (problem)
			refuse(options.format, "cannot replay %s: %s", options.replay, problem);
	}
	if (options.format == FORMAT_REPORT)
		start_recording();
	set_deadline(options.timeout);
	survey(&options, &host);

	if (options.interval) {
		show_live(&options, &host);
		/* An obstacle ends the live view with a verdict that explains it. */
		if (!host.obstacle)
			return OK;
	}
	return give_verdict(&options, &host);
}
