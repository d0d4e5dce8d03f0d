// SPDX-License-Identifier: GPL-2.0-only
/* String helpers: parsing, building strings of any length, and printing untrusted text safely. */
#include <err.h>

#include "text.h"

/* The room for the longest item of a list of numbers, and for the longest ending after it. */
#define ITEM_ROOM	sizeof(", 99999, 99999, ..., 99999 and 99999 more")
/* A series such as "1, 3, 5, 7" with fewer numbers than this is printed in full. */
#define MIN_SERIES	5
/* No file of the host has a larger number, and a sum of these over all pCPUs cannot overflow. */
#define MAX_NUMBER	0xffffffffffffL
#define DIGITS		"0123456789"
#define ELLIPSIS	"..."

const struct named_msr named_msrs[] = {
#define MSR_NAME(number, spelling, ...) { .msr = (number), .name = (spelling) },
#include "shim/msr-names.h"
#undef MSR_NAME
	{ .name = NULL }
};

void free_text(char **text)
{
	free(*text);
}

void *or_exit(void *memory)
{
	if (!memory)
		errx(UNKNOWN, "out of memory");
	return memory;
}

long parse_number(const char *text)
{
	int base = strncasecmp(text, "0x", 2) == 0 ? 16 : 10;
	char *end;
	long value;

	value = strtol(text, &end, base);
	if (end == text || *end != '\0')
		return NOT_KNOWN;
	if (value > MAX_NUMBER || value < -MAX_NUMBER)
		return NOT_KNOWN;
	return value;
}

bool starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

bool has_any(const char *text, const char * const *words)
{
	for (int i = 0; words[i]; i++)
		if (strcasestr(text, words[i]))
			return true;
	return false;
}

bool is_listed(const char *word, const char *list)
{
	char *between_blanks __free(text) = format_text(" %s ", word);

	return strcasestr(list, between_blanks);
}

int word_length(const char *text)
{
	bool quoted = false;
	int length;

	for (length = 0; text[length]; length++) {
		if (text[length] == '"')
			quoted = !quoted;
		else if (!quoted && strchr(BLANKS, text[length]))
			break;
	}
	return length;
}

int compare_versions(const char *a, const char *b)
{
	while (*a || *b) {
		size_t digits_a = strspn(a, DIGITS);
		size_t digits_b = strspn(b, DIGITS);
		size_t length = 1;
		int order;

		/* Of two numbers, the one with more digits is the larger. */
		if (digits_a && digits_b) {
			if (digits_a != digits_b)
				return digits_a < digits_b ? -1 : 1;
			length = digits_a;
		}
		order = memcmp(a, b, length);
		if (order)
			return order;
		a += length;
		b += length;
	}
	return 0;
}

char *copy_text(const char *text)
{
	return or_exit(strdup(text));
}

char *copy_first_line(const char *text)
{
	return or_exit(strndup(text, strcspn(text, "\n")));
}

char *vformat_text(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	return or_exit(text);
}

char *format_text(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = vformat_text(format, args);
	va_end(args);
	return text;
}

static void vadd_text(char **text, const char *format, va_list args)
{
	char *addition __free(text) = vformat_text(format, args);
	char *old __free(text) = *text;

	*text = format_text("%s%s", old ? old : "", addition);
}

void add_text(char **text, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vadd_text(text, format, args);
	va_end(args);
}

void add_separated(char **text, const char *separator, const char *format, ...)
{
	va_list args;

	if (*text && **text)
		add_text(text, "%s", separator);
	va_start(args, format);
	vadd_text(text, format, args);
	va_end(args);
}

void store_text(char *array, size_t size, const char *text)
{
	size_t length = snprintf(array, size, "%s", text);

	if (length >= size)
		memcpy(array + size - sizeof(ELLIPSIS), ELLIPSIS, sizeof(ELLIPSIS));
}

FILE *open_text(struct text_buffer *buffer)
{
	buffer->stream = or_exit(open_memstream(&buffer->text, &buffer->length));
	return buffer->stream;
}

char *close_text(struct text_buffer *buffer)
{
	fclose(buffer->stream);
	return or_exit(buffer->text);
}

/* How many of the @count numbers, from the first on, are @step apart. */
static int series_length(const int *numbers, int count, int step)
{
	int length = 1;

	while (length < count && numbers[length] - numbers[length - 1] == step)
		length++;
	return length;
}

/* Add the first number to @list, or the series that it starts. Return how many were added. */
static int add_list_item(char **list, const int *numbers, int count)
{
	int step = count > 1 ? numbers[1] - numbers[0] : 0;
	int length = series_length(numbers, count, step);
	int last = numbers[length - 1];

	if (step == 1) {
		add_separated(list, ", ", "%d-%d", numbers[0], last);
		return length;
	}
	if (length >= MIN_SERIES) {
		add_separated(list, ", ", "%d, %d, ..., %d", numbers[0], numbers[1], last);
		return length;
	}
	add_separated(list, ", ", "%d", numbers[0]);
	return 1;
}

char *format_numbers(const int *numbers, int count, size_t max_size)
{
	char *list = copy_text("");
	int done = 0;

	while (done < count && strlen(list) + ITEM_ROOM <= max_size)
		done += add_list_item(&list, numbers + done, count - done);
	if (done < count)
		add_text(&list, " and %d more", count - done);
	return list;
}

static char *name_limits(long limits, const char *thermal_name)
{
	char *names = copy_text("");

	if (limits & LIMIT_THERMAL)
		add_text(&names, "%s", thermal_name);
	if (limits & LIMIT_PROCHOT)
		add_separated(&names, ", ", "PROCHOT");
	if (limits & LIMIT_CRITICAL)
		add_separated(&names, ", ", "critical temperature");
	if (limits & LIMIT_POWER)
		add_separated(&names, ", ", "power limit");
	if (limits & LIMIT_CURRENT)
		add_separated(&names, ", ", "current limit");
	return names;
}

char *limit_names(long limits)
{
	return name_limits(limits, "overheating");
}

char *limit_names_while_cool(long limits)
{
	return name_limits(limits, "thermal limit while cool");
}

const char *msr_name(unsigned int msr)
{
	for (const struct named_msr *entry = named_msrs; entry->name; entry++)
		if (entry->msr == msr)
			return entry->name;
	return NULL;
}

/* Bytes above ASCII may be invalid UTF-8, for which a parser would refuse the whole output. */
static char printable(char c)
{
	if (c < ' ' || c > '~')
		return '?';
	return c;
}

void print_quoted(FILE *out, const char *text)
{
	fputc('"', out);
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			fputc('\\', out);
		fputc(printable(*text), out);
	}
	fputc('"', out);
}

void print_plain(FILE *out, const char *text)
{
	for (; *text; text++) {
		/* In a monitoring plugin's output, "|" would start the performance data. */
		if (*text == '|')
			fputc('?', out);
		else
			fputc(printable(*text), out);
	}
}
