// SPDX-License-Identifier: GPL-2.0-only
/* The command line. */
#include <getopt.h>
#include <unistd.h>

#include "judge/judge.h"
#include "options.h"
#include "output.h"
#include "text.h"

/* NRPE gives up after 10 seconds, and then shows no reason. */
#define PLUGIN_TIMEOUT	8
#define MAX_TIMEOUT	86400
#define MIN_INTERVAL	0.1
#define MAX_COUNT	1000000000

static const char help[] =
	"usage: " PROGRAM " [--quick | --measure] [--repair [--parked]]\n"
	"                         [--json | --plugin | --prometheus | --report] [OPTION...]\n"
	"       " PROGRAM " --interval SECONDS [--count N] [--json]\n"
	"       " PROGRAM " --replay FILE [--json | --plugin | --prometheus]\n"
	"\n"
	"Say whether this Xen host's CPUs are slow or its domains short of CPU time, and\n"
	"why. Run it as root in dom0. It changes nothing unless you give --repair.\n"
	"\n"
	"  --quick          never pause dom0; needs no root, but sees more with it\n"
	"  --measure        measure each CPU's speed, even for --plugin or --prometheus\n"
	"  --repair         measure, switch clock modulation off, and measure again\n"
	"  --parked         with --repair: wake the threads that smt=0 parks, repair\n"
	"                   them, and park them again; refused while a guest exists\n"
	"  --accept CAUSES  raise no alarm for these causes, such as governor,cpu-cap\n"
	"  --json           print one JSON object instead of the table\n"
	"  --plugin         print as a Nagios or Icinga plugin; implies --quick\n"
	"  --prometheus     print Prometheus metrics and exit with 0; implies --quick\n"
	"  --report         print all that a bug report needs, and nothing private\n"
	"  --replay FILE    judge a --report from any host; - is standard input\n"
	"  --interval S     show a live table every S seconds, such as 0.5\n"
	"  --count N        stop after N live tables\n"
	"  --output FILE    write to FILE, replacing it atomically\n"
	"  --progress       show progress even if standard error is not a terminal\n"
	"  -t, --timeout N  give up after N seconds (default: 8 for --plugin, else never)\n"
	"  -v, --verbose    explain every lead (possible cause); give each CPU a line\n"
	"  -V, --version    print the version\n"
	"  -h, --help       print this help\n"
	"\n"
	"Exit status: 0 healthy, 1 warning, 2 a CPU is slow or throttled, 3 cannot tell.\n";

/* Above every letter. The formats are in the order of enum format. */
enum { TABLE = 256, JSON, PLUGIN, PROMETHEUS, REPORT, OUTPUT, INTERVAL, COUNT, REPLAY, ACCEPT };

static struct options options;
static int quick;

static const struct option long_options[] = {
	{ "quick", no_argument, &quick, true },
	{ "measure", no_argument, &options.measure, true },
	{ "repair", no_argument, &options.repair, true },
	{ "parked", no_argument, &options.parked, true },
	{ "accept", required_argument, NULL, ACCEPT },
	{ "json", no_argument, NULL, JSON },
	{ "plugin", no_argument, NULL, PLUGIN },
	{ "prometheus", no_argument, NULL, PROMETHEUS },
	{ "report", no_argument, NULL, REPORT },
	{ "replay", required_argument, NULL, REPLAY },
	{ "interval", required_argument, NULL, INTERVAL },
	{ "count", required_argument, NULL, COUNT },
	{ "output", required_argument, NULL, OUTPUT },
	{ "progress", no_argument, &options.progress, true },
	{ "timeout", required_argument, NULL, 't' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "version", no_argument, NULL, 'V' },
	{ "help", no_argument, NULL, 'h' },
	{ NULL, 0, NULL, 0 }
};

/* It is told at the end, when it is known whether a monitoring system is listening. */
static char first_mistake[4 * LINE_SIZE];
#define mistake(...) \
	(first_mistake[0] ? NULL : append(first_mistake, sizeof(first_mistake), __VA_ARGS__))

void refuse(enum format format, const char *why, ...)
{
	/* A monitoring system shows only standard output. */
	FILE *out = format == FORMAT_PLUGIN ? stdout : stderr;
	char text[2 * sizeof(first_mistake)];
	va_list args;

	va_start(args, why);
	vsnprintf(text, sizeof(text), why, args);
	va_end(args);
	fputs(format == FORMAT_PLUGIN ? "UNKNOWN: " : PROGRAM ": ", out);
	print_plain(out, text);
	fputc('\n', out);
	exit(UNKNOWN);
}

static long parse_whole(const char *what, const char *text, long most)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (end[strspn(end, BLANKS)] || number < 1 || number > most)
		mistake("%s from 1 to %ld, not \"%s\"", what, most, text);
	return number;
}

static double parse_interval(const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (end[strspn(end, BLANKS)] || !(seconds >= MIN_INTERVAL && seconds <= MAX_TIMEOUT))
		mistake("--interval takes seconds from %g to %d, such as 0.5, not \"%s\"",
			MIN_INTERVAL, MAX_TIMEOUT, text);
	return seconds;
}

static void parse_causes(const char *text)
{
	char *rest = strdupa(text), all[TEXT_SIZE] = "";
	unsigned int accepted = 0;

	for (char *c = rest; (c = strchr(c, '_'));)
		*c = '-';
	for (int cause = 0; cause_id(cause); cause++)
		append_after(", ", all, sizeof(all), "%s", cause_id(cause));
	for (const char *word; (word = strsep(&rest, "," BLANKS));) {
		int cause = 0;

		while (cause_id(cause) && strcasecmp(word, cause_id(cause)))
			cause++;
		if (*word && !cause_id(cause))
			mistake("--accept knows no cause \"%.80s\", only %s", word, all);
		accepted |= *word ? 1U << cause : 0;
	}
	if (!accepted)
		mistake("--accept needs one of %s", all);
	options.accepted |= accepted;
}

static void set_format(enum format format)
{
	if (options.format != FORMAT_TABLE && options.format != format)
		mistake("give only one of --json, --plugin, --prometheus and --report");
	if (options.format != FORMAT_PLUGIN)
		options.format = format;
}

static void check_together(void)
{
	const char *problem = options.output ? output_problem(options.output) : NULL;

	if (quick && options.measure)
		mistake("give only one of --quick and --measure");
	if (quick && options.repair)
		mistake("--repair measures, so it cannot go with --quick");
	if (options.repair && !options.measure)
		mistake("--repair with --plugin or --prometheus needs --measure");
	if (options.parked && !options.repair)
		mistake("--parked needs --repair");
	if (problem)
		mistake("cannot write \"%s\": %s", options.output, problem);
}

struct options parse_options(int argc, char **argv)
{
	/* Only the last word can lack a value. musl's optind is then past the end. */
	const char *last = argv[argc - 1];
	int option;

	options.progress = isatty(STDERR_FILENO);
	while ((option = getopt_long(argc, argv, ":t:vVh", long_options, NULL)) != -1) {
		switch (option) {
		case JSON:
		case PLUGIN:
		case PROMETHEUS:
		case REPORT:
			set_format(option - TABLE);
			break;
		case 0:
			break;
		case OUTPUT:
			options.output = optarg;
			break;
		case ACCEPT:
			parse_causes(optarg);
			break;
		case REPLAY:
			options.replay = optarg;
			break;
		case 't':
			options.timeout = parse_whole("--timeout takes whole seconds", optarg,
						      MAX_TIMEOUT);
			break;
		case INTERVAL:
			options.interval = parse_interval(optarg);
			break;
		case COUNT:
			options.count = parse_whole("--count takes a whole number", optarg,
						    MAX_COUNT);
			break;
		case 'v':
			options.verbose = true;
			break;
		case 'V':
			puts(PROGRAM " " VERSION);
			exit(OK);
		case 'h':
			fputs(help, stdout);
			exit(OK);
		case ':':
			mistake("%s needs a value", last);
			break;
		default:
			/* Inside a word like -xv, optind has not moved on yet. */
			if (optopt > true && optopt < TABLE && !strchr("vVh", optopt))
				mistake("unknown option -%c", optopt);
			else
				mistake("unknown option %s", argv[optind - 1]);
		}
	}
	if (optind < argc)
		mistake("unknown option %s", argv[optind]);

	if (options.replay && (quick || options.measure || options.repair || options.interval ||
			       options.count))
		mistake("--replay judges a recorded report, so it cannot go with --quick, --measure, --repair, --interval or --count");
	if (options.count && !options.interval)
		options.interval = 1;
	if (options.interval && (options.measure || options.repair || options.output ||
				 options.timeout || options.accepted ||
				 options.format > FORMAT_JSON))
		mistake("--interval and --count go only with --json and --verbose");
	options.measure |= !options.interval && !quick && options.format != FORMAT_PLUGIN &&
			   options.format != FORMAT_PROMETHEUS;
	if (!options.timeout && options.format == FORMAT_PLUGIN)
		options.timeout = PLUGIN_TIMEOUT;
	check_together();
	if (first_mistake[0])
		refuse(options.format, "%s; try --help", first_mistake);
	return options;
}
