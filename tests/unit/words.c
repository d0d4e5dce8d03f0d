// SPDX-License-Identifier: GPL-2.0-only
/* Single values as people type them. */
#include "tap.h"
#include "ui/words.h"

#define REFUSED (-EINVAL)

struct example {
	const char *text;
	int value;
};

static const struct example biases[] = {
	{ "performance", 0 }, { "balance-performance", 4 }, { "normal\n", 6 },
	{ "balance-power", 8 }, { "power", 15 }, { "0xf\n", 15 }, { "Performance", 0 },
	{ "balance_performance", 4 }, { " Balance Power \r\n", 8 }, { "\t7 ", 7 }, { "0XA", 10 },
	{ "\357\273\277normal", 6 }, { "16", REFUSED }, { "-1", REFUSED }, { "", REFUSED },
	{ "powers", REFUSED }, { "1 5", REFUSED }, { "power\nnormal", REFUSED },
	{ "00000000000000000000000000000000000000000000000000000000000000016", REFUSED },
};

static const struct example switches[] = {
	{ "1\n", 1 }, { "Y", 1 }, { " yes\r\n", 1 }, { "TRUE", 1 }, { "On", 1 }, { "0", 0 },
	{ "n ", 0 }, { "Off\n", 0 }, { "", REFUSED }, { "10", REFUSED }, { "never", REFUSED },
};

static void check(const char *what, const struct example *example, int got)
{
	char name[256];

	snprintf(name, sizeof(name), "as %s, \"%s\" gives %d", what, example->text, example->value);
	ok(got == example->value, name);
}

int main(void)
{
	bool on;

	for (const struct example *e = biases; e < biases + ARRAY_SIZE(biases); e++)
		check("an energy bias", e, msrshim_parse_epb(e->text));
	for (const struct example *e = switches; e < switches + ARRAY_SIZE(switches); e++)
		check("a switch", e, msrshim_parse_bool(e->text, &on) ? REFUSED : on);
	return done_testing();
}
