// SPDX-License-Identifier: GPL-2.0-only
/* Parse and check the command line. */
#include <getopt.h>
#include <unistd.h>

#include "judge/judge.h"
#include "options.h"
#include "output.h"
#include "text.h"

/* In seconds. NRPE gives up after 10, and then shows no reason. */
#define PLUGIN_TIMEOUT		8
#define MAX_SECONDS		86400
#define MIN_INTERVAL		0.1
#define DEFAULT_INTERVAL	1

#define MAX_COUNT		1000000000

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

/* getopt_long()'s codes for the options that have no letter. They are above every character. */
enum {
	FIRST_LONG_OPTION = 256,
	OPTION_QUICK = FIRST_LONG_OPTION,
	OPTION_MEASURE,
	OPTION_REPAIR,
	OPTION_PARKED,
	OPTION_ACCEPT,
	OPTION_JSON,
	OPTION_PLUGIN,
	OPTION_PROMETHEUS,
	OPTION_REPORT,
	OPTION_REPLAY,
	OPTION_INTERVAL,
	OPTION_COUNT,
	OPTION_OUTPUT,
	OPTION_PROGRESS,
};

/* The leading colon makes getopt_long() return ':' for a missing value, and print nothing. */
#define SHORT_OPTIONS	":t:vVh"

static const struct option long_options[] = {
	{ .name = "quick", .val = OPTION_QUICK },
	{ .name = "measure", .val = OPTION_MEASURE },
	{ .name = "repair", .val = OPTION_REPAIR },
	{ .name = "parked", .val = OPTION_PARKED },
	{ .name = "accept", .val = OPTION_ACCEPT, .has_arg = required_argument },
	{ .name = "json", .val = OPTION_JSON },
	{ .name = "plugin", .val = OPTION_PLUGIN },
	{ .name = "prometheus", .val = OPTION_PROMETHEUS },
	{ .name = "report", .val = OPTION_REPORT },
	{ .name = "replay", .val = OPTION_REPLAY, .has_arg = required_argument },
	{ .name = "interval", .val = OPTION_INTERVAL, .has_arg = required_argument },
	{ .name = "count", .val = OPTION_COUNT, .has_arg = required_argument },
	{ .name = "output", .val = OPTION_OUTPUT, .has_arg = required_argument },
	{ .name = "progress", .val = OPTION_PROGRESS },
	{ .name = "timeout", .val = 't', .has_arg = required_argument },
	{ .name = "verbose", .val = 'v' },
	{ .name = "version", .val = 'V' },
	{ .name = "help", .val = 'h' },
	{ .name = NULL }
};

/* The command line, as far as it has been parsed. */
struct parser {
	struct options options;
	bool quick;
	/* The last word as it was typed. musl's getopt_long() may move it, and leave NULL there. */
	const char *last_word;
	/* The first mistake, or NULL. It is told last, since --plugin may still follow. */
	const char *mistake;
};

void refuse(enum format format, const char *why, ...)
{
	const char *text;
	va_list args;

	va_start(args, why);
	text = vformatted(why, args);
	va_end(args);

	if (format == FORMAT_PLUGIN) {
		/* A monitoring system shows only standard output. */
		print_plain(stdout, formatted("UNKNOWN: %s", text));
		fputc('\n', stdout);
	} else {
		print_plain(stderr, formatted(PROGRAM ": %s", text));
		fputc('\n', stderr);
	}
	exit(UNKNOWN);
}

__printf(2, 3) static void note_mistake(struct parser *parser, const char *format, ...)
{
	va_list args;

	if (parser->mistake)
		return;
	va_start(args, format);
	parser->mistake = vformatted(format, args);
	va_end(args);
}

static bool is_blank(const char *text)
{
	return !text[strspn(text, BLANKS)];
}

/* Parse a number from 1 to @most. @what starts the message about any other @text. */
static long parse_whole(struct parser *parser, const char *what, const char *text, long most)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (!is_blank(end) || number < 1 || number > most)
		note_mistake(parser, "%s from 1 to %ld, not \"%s\"", what, most, text);
	return number;
}

static double parse_interval(struct parser *parser, const char *text)
{
	char *end;
	double seconds = strtod(text, &end);
	/* In this form the test also refuses "nan". */
	bool in_range = seconds >= MIN_INTERVAL && seconds <= MAX_SECONDS;

	if (!is_blank(end) || !in_range)
		note_mistake(parser,
			     "--interval takes seconds from %g to %d, such as 0.5, not \"%s\"",
			     MIN_INTERVAL, MAX_SECONDS, text);
	return seconds;
}

static const char *all_causes(void)
{
	const char *list = NULL;

	for (int bit = 0; cause_id(bit); bit++)
		list = joined(list, ", ", cause_id(bit));
	return list;
}

/* The mask that has only the bit of the cause called @word, or 0 if there is no such cause. */
static unsigned int mask_of_cause(const char *word)
{
	for (int bit = 0; cause_id(bit); bit++)
		if (!strcasecmp(word, cause_id(bit)))
			return BIT(bit);
	return 0;
}

/* Commas or blanks separate the causes. Case does not matter, and "_" counts as "-". */
static unsigned int parse_causes(struct parser *parser, const char *text)
{
	char *rest = strdupa(text);
	unsigned int accepted = 0;

	for (char *c = rest; *c; c++)
		if (*c == '_')
			*c = '-';

	while (rest) {
		const char *word = strsep(&rest, "," BLANKS);
		unsigned int mask = mask_of_cause(word);

		if (word[0] && !mask)
			note_mistake(parser, "--accept knows no cause \"%.80s\", only %s", word,
				     all_causes());
		accepted |= mask;
	}
	if (!accepted)
		note_mistake(parser, "--accept needs one of %s", all_causes());
	return accepted;
}

static void set_format(struct parser *parser, enum format format)
{
	enum format earlier = parser->options.format;

	if (earlier != FORMAT_TABLE && earlier != format)
		note_mistake(parser,
			     "give only one of --json, --plugin, --prometheus and --report");
	/* --plugin wins, so that the mistake is told where a monitoring system shows it. */
	if (earlier != FORMAT_PLUGIN)
		parser->options.format = format;
}

static void note_unknown_option(struct parser *parser, char **argv)
{
	/* For a known option with a needless value, like --help=1, optopt is that option's code. */
	bool is_unknown_letter = optopt > 0 && optopt < FIRST_LONG_OPTION && !strchr("vVh", optopt);

	/* Inside a word like -xv, optind has not moved on yet, so only optopt tells the letter. */
	if (is_unknown_letter)
		note_mistake(parser, "unknown option -%c", optopt);
	else
		note_mistake(parser, "unknown option %s", argv[optind - 1]);
}

/* Act on one result of getopt_long(). */
static void take_option(struct parser *parser, int option, char **argv)
{
	struct options *options = &parser->options;

	switch (option) {
	case OPTION_QUICK:
		parser->quick = true;
		break;
	case OPTION_MEASURE:
		options->measure = true;
		break;
	case OPTION_REPAIR:
		options->repair = true;
		break;
	case OPTION_PARKED:
		options->parked = true;
		break;
	case OPTION_ACCEPT:
		options->accepted |= parse_causes(parser, optarg);
		break;
	case OPTION_JSON:
		set_format(parser, FORMAT_JSON);
		break;
	case OPTION_PLUGIN:
		set_format(parser, FORMAT_PLUGIN);
		break;
	case OPTION_PROMETHEUS:
		set_format(parser, FORMAT_PROMETHEUS);
		break;
	case OPTION_REPORT:
		set_format(parser, FORMAT_REPORT);
		break;
	case OPTION_REPLAY:
		options->replay = optarg;
		break;
	case OPTION_INTERVAL:
		options->interval = parse_interval(parser, optarg);
		break;
	case OPTION_COUNT:
		options->count = parse_whole(parser, "--count takes a whole number", optarg,
					     MAX_COUNT);
		break;
	case OPTION_OUTPUT:
		options->output = optarg;
		break;
	case OPTION_PROGRESS:
		options->progress = true;
		break;
	case 't':
		options->timeout = parse_whole(parser, "--timeout takes whole seconds", optarg,
					       MAX_SECONDS);
		break;
	case 'v':
		options->verbose = true;
		break;
	case 'V':
		puts(PROGRAM " " VERSION);
		exit(OK);
	case 'h':
		fputs(help, stdout);
		exit(OK);
	case ':':
		/* Only the last word can lack a value. */
		note_mistake(parser, "%s needs a value", parser->last_word);
		break;
	default:
		note_unknown_option(parser, argv);
	}
}

static bool wants_live_view(const struct options *options)
{
	return options->interval || options->count;
}

static void check_replay(struct parser *parser)
{
	const struct options *options = &parser->options;

	if (!options->replay)
		return;
	if (parser->quick || options->measure || options->repair || wants_live_view(options))
		note_mistake(parser,
			     "--replay judges a recorded report, so it cannot go with --quick, --measure, --repair, --interval or --count");
}

static void check_live_view(struct parser *parser)
{
	const struct options *options = &parser->options;
	bool has_live_format = options->format == FORMAT_TABLE || options->format == FORMAT_JSON;

	if (!wants_live_view(options))
		return;
	if (!has_live_format || options->measure || options->repair || options->output ||
	    options->timeout || options->accepted)
		note_mistake(parser, "--interval and --count go only with --json and --verbose");
}

static void apply_defaults(struct parser *parser)
{
	struct options *options = &parser->options;
	bool is_monitoring = options->format == FORMAT_PLUGIN ||
			     options->format == FORMAT_PROMETHEUS;

	if (options->count && !options->interval)
		options->interval = DEFAULT_INTERVAL;
	/* Measuring pauses dom0, so a check that runs again and again does not do that unasked. */
	if (!parser->quick && !is_monitoring && !options->interval)
		options->measure = true;
	if (!options->timeout && options->format == FORMAT_PLUGIN)
		options->timeout = PLUGIN_TIMEOUT;
}

/* Call this after apply_defaults(), which decides whether the check measures. */
static void check_actions(struct parser *parser)
{
	const struct options *options = &parser->options;

	if (parser->quick && options->measure)
		note_mistake(parser, "give only one of --quick and --measure");
	if (parser->quick && options->repair)
		note_mistake(parser, "--repair measures, so it cannot go with --quick");
	if (options->repair && !options->measure)
		note_mistake(parser, "--repair with --plugin or --prometheus needs --measure");
	if (options->parked && !options->repair)
		note_mistake(parser, "--parked needs --repair");
}

static void check_output(struct parser *parser)
{
	const char *path = parser->options.output;
	const char *problem;

	if (!path)
		return;
	problem = output_problem(path);
	if (problem)
		note_mistake(parser, "cannot write \"%s\": %s", path, problem);
}

struct options parse_options(int argc, char **argv)
{
	struct parser parser = {
		.options.progress = isatty(STDERR_FILENO),
		.last_word = argv[argc - 1],
	};

	for (;;) {
		int option = getopt_long(argc, argv, SHORT_OPTIONS, long_options, NULL);

		if (option == -1)
			break;
		take_option(&parser, option, argv);
	}
	if (optind < argc)
		note_mistake(&parser, "unknown option %s", argv[optind]);

	check_replay(&parser);
	check_live_view(&parser);
	apply_defaults(&parser);
	check_actions(&parser);
	check_output(&parser);
	if (parser.mistake)
		refuse(parser.options.format, "%s; try --help", parser.mistake);
	return parser.options;
}
