// SPDX-License-Identifier: GPL-2.0-only
/* Making text, and keeping text from outside harmless. */
#include <err.h>

#include "text.h"

/* The longest item of a list, and the longest ending. */
#define ITEM_ROOM	sizeof(", 99999, 99999, ..., 99999 and 99999 more")
/* Fewer pCPUs at even steps are easier to read one by one. */
#define MIN_SERIES	5
/* No file has a larger one, and a sum of such numbers over all pCPUs cannot overflow. */
#define MAX_NUMBER	0xffffffffffffL
#define DIGITS		"0123456789"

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
	char *end;
	long value = strtol(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);

	return end == text || *end || value > MAX_NUMBER || value < -MAX_NUMBER ? NOT_KNOWN : value;
}

bool has_any(const char *text, const char * const *words)
{
	while (*words && !strcasestr(text, *words))
		words++;
	return *words;
}

bool is_one_of(const char *text, int length, const char *words)
{
	return strcasestr(words, textf(" %.*s ", length, text));
}

int compare_versions(const char *a, const char *b)
{
	while (*a || *b) {
		size_t digits_a = strspn(a, DIGITS), digits_b = strspn(b, DIGITS), length = 1;
		int order;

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

char *append(char *buffer, size_t size, const char *format, ...)
{
	size_t used = strlen(buffer);
	va_list args;

	va_start(args, format);
	vsnprintf(buffer + used, size - used, format, args);
	va_end(args);
	return buffer;
}

/* How many of the @count numbers, from the first on, are @step apart. */
static int series_length(const int *numbers, int count, int step)
{
	int length = 1;

	while (length < count && numbers[length] - numbers[length - 1] == step)
		length++;
	return length;
}

/* Add the first number, or the series that it starts. Returns how many numbers that took. */
static int append_item(char *buffer, size_t size, const int *numbers, int count)
{
	int step = count > 1 ? numbers[1] - numbers[0] : 0;
	int length = series_length(numbers, count, step);

	if (step == 1) {
		append(buffer, size, "%d-%d", numbers[0], numbers[length - 1]);
		return length;
	}
	if (length >= MIN_SERIES) {
		append(buffer, size, "%d, %d, ..., %d", numbers[0], numbers[1],
		       numbers[length - 1]);
		return length;
	}
	append(buffer, size, "%d", numbers[0]);
	return 1;
}

void append_numbers(char *buffer, size_t size, const int *numbers, int count)
{
	size_t used = strlen(buffer);
	int done = 0;

	while (done < count && used + ITEM_ROOM <= size) {
		if (done)
			append(buffer + used, size - used, ", ");
		done += append_item(buffer + used, size - used, numbers + done, count - done);
		used += strlen(buffer + used);
	}
	if (done < count)
		append(buffer, size, " and %d more", count - done);
}

int word_length(const char *text)
{
	int length = 0;

	for (bool quoted = false; text[length] && (quoted || !strchr(BLANKS, text[length]));)
		quoted ^= text[length++] == '"';
	return length;
}

bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

const struct named_msr named_msrs[] = {
#define MSR_NAME(number, spelling, alias) { .msr = (number), .name = (spelling) },
#include "shim/msr-names.h"
#undef MSR_NAME
	{ .name = NULL }
};

const char *msr_name(unsigned int msr)
{
	for (const struct named_msr *entry = named_msrs; entry->name; entry++)
		if (entry->msr == msr)
			return entry->name;
	return NULL;
}

void append_limits(char *buffer, size_t size, long limits, bool cool)
{
	const struct {
		long bit;
		const char *name;
	} names[] = {
		{ LIMIT_THERMAL, cool ? "thermal limit while cool" : "overheating" },
		{ LIMIT_PROCHOT, "PROCHOT" },
		{ LIMIT_CRITICAL, "critical temperature" },
		{ LIMIT_POWER, "power limit" },
		{ LIMIT_CURRENT, "current limit" },
	};

	for (int i = 0, count = 0; i < ARRAY_SIZE(names); i++)
		if (limits & names[i].bit)
			append(buffer, size, "%s%s", count++ ? ", " : "", names[i].name);
}

/* Bytes above ASCII may be no UTF-8, for which a parser would refuse the whole output. */
static char printable(char c)
{
	return c >= ' ' && c <= '~' ? c : '?';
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
	/* In a plugin's output a bar starts the performance data. */
	for (; *text; text++)
		fputc(*text == '|' ? '?' : printable(*text), out);
}
