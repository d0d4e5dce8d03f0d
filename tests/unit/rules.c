// SPDX-License-Identifier: GPL-2.0-only
/* The rule parser and the table: examples, seeded properties, and libFuzzer's entry. */
#include "shim/rule.h"
#include "tap.h"

static struct msrshim_rules set;
static struct msrshim_error error;

static const struct msrshim_rules none;
static const struct msrshim_rules defaults = {
	.count = 2,
	.rule = {
		{ .msr = 0x19a, .action = MSRSHIM_FORWARD_OR_STUB, .value = 0 },
		{ .msr = 0x1b0, .action = MSRSHIM_FORWARD_OR_STUB, .value = 6 },
	},
};

/* The made-up Xen of these tests forwards the MSRs that have an even number. */
static bool even(u32 msr)
{
	return !(msr & 1);
}

static bool same(const struct msrshim_rules *a, const struct msrshim_rules *b)
{
	return a->count == b->count && !memcmp(a->rule, b->rule, a->count * sizeof(*a->rule));
}

/* The table must answer as a search of the list would. */
static void check_lookup(const struct msrshim_table *table, const struct msrshim_rules *rules,
			 u32 msr)
{
	const struct msrshim_rule *rule = msrshim_find(rules, msr);
	unsigned long slot = msrshim_slot(table, msr);
	int action = table->msr[slot] == msr ? table->action[slot] : MSRSHIM_NO_RULE;

	must((table->stub_msr[slot] == msr) == (action == MSRSHIM_STUB));
	if (!rule || (rule->action == MSRSHIM_FORWARD && !even(msr)))
		must(action == MSRSHIM_NO_RULE);
	else if (rule->action == MSRSHIM_FAIL || rule->action == MSRSHIM_PASS)
		must(action == rule->action);
	else
		must(action == (even(msr) ? rule->action : MSRSHIM_STUB) &&
		     table->value[slot] == rule->value);
}

/* Parse @text into the global set, and check what must hold for any text. Returns the error. */
static int check_text(const char *text)
{
	static struct msrshim_rules again, merged;
	static struct msrshim_table table;
	char canonical[4096];
	int err = msrshim_parse(text, &none, NULL, &set, &error);

	if (err) {
		must(err == -EINVAL || err == -ERANGE || err == -E2BIG || err == -EPERM);
		must(*error.word && *error.cause);
		for (const char *c = error.word; *c; c++)
			must(isprint((u8)*c) || *c == '\t');
		return err;
	}

	must(set.count <= MSRSHIM_MAX_RULES);
	msrshim_format(&set, canonical, sizeof(canonical));
	must(!msrshim_parse(canonical, &none, NULL, &again, &error) && same(&set, &again));

	msrshim_overlay(&defaults, &set, &merged);
	must(!msrshim_build(&merged, even, &table));
	check_lookup(&table, &merged, 0);
	check_lookup(&table, &merged, 0x80000000);
	for (unsigned int i = 0; i < set.count; i++) {
		must(!msrshim_msr_protected(set.rule[i].msr));
		check_lookup(&table, &merged, set.rule[i].msr);
		check_lookup(&table, &merged, set.rule[i].msr + 1);
	}
	return 0;
}

#ifdef FUZZ
int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	char *text = strndup(data, size);

	check_text(text);
	free(text);
	return 0;
}
#else
/*
 * Each row is a text and its canonical form. Users have stored such texts, so add rows but
 * never change one.
 */
static const char * const good[][2] = {
	{ "", "" },
	{ " ,\r\n,", "" },
	{ "0x19a=forward:0,0x1b0=forward:6", "0x19a=forward:0,0x1b0=forward:6" },
	{ "0X19A=STUB:0XFF,\n", "0x19a=stub:0xff" },
	{ "therm_control = Forward : 06\r\nMSR_IA32_ENERGY_PERF_BIAS\t=pass\r\n",
	  "0x19a=forward:6,0x1b0=pass" },
	{ "\357\273\277IA32_CLOCK_MODULATION=forward epb=stub:10",
	  "0x19a=forward,0x1b0=stub:0xa" },
	{ "0x000000000000000000606=stub:18446744073709551615", "0x606=stub:0xffffffffffffffff" },
	{ "0x0=stub:1, 0xffffffff=stub:2", "0x0=stub:1,0xffffffff=stub:2" },
	{ " + Msr-Rapl-Power-Unit = FAIL\r\n+0x34=pass", "0x606=fail,0x34=pass" },
};

/* Each row is a text, the rule that the error must quote, and a part of its cause. */
static const char * const bad[][3] = {
	{ "0x34=pass,ia32_=pass", "ia32_=pass", "unknown MSR name" },
	{ "410=pass", "410=pass", "0x and hex digits" },
	{ "0x=pass", "0x=pass", "0x and hex digits" },
	{ "0x100000000=pass", "0x100000000=pass", "overflows 32" },
	{ "0x34=stub:0x10000000000000000", "0x34=stub:0x10000000000000000", "overflows 64" },
	{ "0x34=stub:-1", "0x34=stub:-1", "not a decimal" },
	{ "0x34=stub:ff", "0x34=stub:ff", "not a decimal" },
	{ "0x34=stub:010", "0x34=stub:010", "ambiguous" },
	{ "0x34=stub:,", "0x34=stub:", "value is missing" },
	{ "0x34=stub", "0x34=stub", "needs a value" },
	{ "0x34=pass:1", "0x34=pass:1", "takes no value" },
	{ "0x34=fail:5", "0x34=fail:5", "takes no value" },
	{ "0x34=stub:1+0x35=pass", "0x34=stub:1+0x35=pass", "not a decimal" },
	{ "0x34 = drop", "0x34 = drop", "unknown action" },
	{ "0x34=stub: 0x35=pass", "0x34=stub: 0x35=pass", "text follows" },
	{ "0x34\n=pass", "0x34", "MSR=ACTION" },
	{ "=pass", "=pass", "MSR is missing" },
	{ "0x34=pass;0x35=pass", "0x34=pass;0x35=pass", "use a comma" },
	{ "'0x34=pass'", "'0x34=pass'", "quotes" },
	{ "0x34=pass\xc2\xa0", "0x34=pass\\xc2\\xa0", "ASCII" },
	{ "epb=pass 0x1B0=pass", "0x1B0=pass", "duplicate" },
	{ "spec_ctrl=stub:0", "spec_ctrl=stub:0", "protected" },
	{ "ARCH_CAPABILITIES=forward", "ARCH_CAPABILITIES=forward", "protected" },
	{ "kernel_gs_base=stub:0", "kernel_gs_base=stub:0", "protected" },
};

static const char *any(const char *a, const char *b, const char *c)
{
	switch (random() % 3) {
	case 0:
		return a;
	case 1:
		return b;
	default:
		return c;
	}
}

/* Make a random set of rules in @want, and write it to @text in a random spelling. */
static void type_rules(struct msrshim_rules *want, char *text)
{
	static const char * const actions[] = { "pass", "stub", "fail", "forward", "forward" };
	unsigned int count = random() % 2 ? MSRSHIM_MAX_RULES : random() % MSRSHIM_MAX_RULES;
	u32 base = random() << 1, stride = 1 << random() % 24;
	bool regular = random() % 2;
	char *p = text;

	*p = '\0';
	for (want->count = 0; want->count < count; base = regular ? base + stride : random()) {
		struct msrshim_rule rule = { base, MSRSHIM_PASS + random() % ARRAY_SIZE(actions) };
		const char *name = msrshim_msr_name(rule.msr);

		if (msrshim_msr_protected(rule.msr) || msrshim_find(want, rule.msr))
			continue;
		if (name)
			p += sprintf(p, "%s", name);
		else
			p += sprintf(p, "0x%x", rule.msr);
		p += sprintf(p, "%s%s", any("=", " = ", "\t="),
			     actions[rule.action - MSRSHIM_PASS]);
		if (rule.action == MSRSHIM_STUB || rule.action == MSRSHIM_FORWARD_OR_STUB) {
			rule.value = ((u64)random() << 33 ^ random()) >> random() % 64;
			p += sprintf(p, any(":%llu", ": 0x%llx", " :0x%016llx"), rule.value);
		}
		p += sprintf(p, "%s", any(",", "\r\n", ", "));
		msrshim_append(want, &rule);
	}
	for (p = text; *p; p++)
		*p = random() % 2 ? toupper(*p) : tolower(*p);
}

static void properties(void)
{
	unsigned int exact = 0, refused = 0, rounds = 2000;
	struct msrshim_rules want;
	char text[8192];

	for (unsigned int i = 0; i < rounds; i++) {
		type_rules(&want, text);
		if (!check_text(text) && same(&set, &want))
			exact++;
		if (*text)
			text[random() % strlen(text)] = random();
		if (check_text(text))
			refused++;
	}
	ok(exact == rounds, "random sets, however typed, parse to themselves and fit a table");
	ok(refused > rounds / 2, "damaged sets are refused with a cause, or still make sense");

	memset(text, ' ', 4096);
	text[4096] = '\0';
	ok(check_text(text) == -E2BIG, "a text that sysfs has cut is refused");
}

/* Whether @text, applied to the rules @old, gives the rules or the cause of error @wanted. */
static bool adds(const char *old, const char *text, const char *wanted)
{
	struct msrshim_rules sum;
	char got[4096];

	must(!check_text(old));
	if (msrshim_parse(text, &set, NULL, &sum, &error))
		return strstr(error.cause, wanted);
	msrshim_format(&sum, got, sizeof(got));
	return !strcmp(got, wanted);
}

static void adding(void)
{
	char full[4096] = "";

	ok(adds("0x1=pass,0x2=fail,0x3=pass", "+0x4=fail,0x2=stub:1",
		"0x1=pass,0x3=pass,0x4=fail,0x2=stub:1"),
	   "a text with + keeps the old rules, but for those that it replaces");
	ok(adds("0x1=pass", "0x2=fail\n+0x3=fail", "0x2=fail,0x3=fail"),
	   "a text whose first rule has no + replaces all, as it would line by line");
	ok(adds("0x1=pass", "# caf\xc3\xa9: 0x9=fail\r\n+0x2=stub:7#a, b\n+0x3=fail # 0x4=fail",
		"0x1=pass,0x2=stub:7,0x3=fail"), "a comment runs from # to the end of its line");
	ok(adds("0x1=pass", "0x2=stub:#7", "value is missing"), "a comment is no value");
	ok(adds("0x1=pass", "+\n", "0x1=pass"), "a lone + changes nothing");

	for (int i = 0; i < MSRSHIM_MAX_RULES; i++)
		sprintf(full + strlen(full), "%s0x%x=fail", i ? "," : "", 0x1000 + i);
	ok(adds(full, "+0x1=fail", "more than 64 rules"), "a 65th rule cannot be added");
	ok(adds(full, "+0x103f=fail", full), "a rule of a full set can still be replaced");
}

static void names(void)
{
	unsigned int named = 0, found = 0;

	for (u32 i = 0; i < 0x40000; i++) {
		u32 msr = i < 0x20000 ? i : 0xc0000000 + i - 0x20000, back;
		const char *name = msrshim_msr_name(msr);

		if (!name)
			continue;
		named++;
		if (msrshim_msr_by_name(name, strlen(name), &back) && back == msr)
			found++;
	}
	ok(named > 100 && found == named, "every name that the audit shows can be used in a rule");
}

int main(void)
{
	struct msrshim_rules merged;
	char text[4096];

	srandom(seed());
	for (unsigned int i = 0; i < ARRAY_SIZE(good); i++) {
		int err = check_text(good[i][0]);

		msrshim_format(&set, text, sizeof(text));
		ok(!err && !strcmp(text, good[i][1]), good[i][0]);
	}
	for (unsigned int i = 0; i < ARRAY_SIZE(bad); i++)
		ok(check_text(bad[i][0]) && !strcmp(error.word, bad[i][1]) &&
		   strstr(error.cause, bad[i][2]), bad[i][0]);

	check_text("0x19a=pass,0x34=stub:1");
	msrshim_overlay(&defaults, &set, &merged);
	msrshim_drop_pass_rules(&merged);
	msrshim_format(&merged, text, sizeof(text));
	ok(!strcmp(text, "0x1b0=forward:6,0x34=stub:1"), "rules lie over Intel's defaults");
	msrshim_overlay(&none, &set, &merged);
	msrshim_drop_pass_rules(&merged);
	ok(merged.count == 1, "without defaults only the user's rules are in force");

	adding();
	names();
	properties();
	return done_testing();
}
#endif
