// SPDX-License-Identifier: GPL-2.0-only
/* Translate between the names and the numbers of MSRs, and say which MSRs are protected. */
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "rule.h"

static const struct {
	u32 msr;
	const char *name;
	const char *alias;	/* or NULL */
} names[] = {
#define MSR_NAME(number, shown, other) { .msr = (number), .name = (shown), .alias = (other) },
#include "msr-names.h"
#undef MSR_NAME
};

/*
 * The protected MSRs. A made-up result for one of these could crash Linux or switch off a
 * mitigation. So no rule may name them, and their refusals are never remembered.
 */
static const struct {
	u32 first, last;
} protected_ranges[] = {
	{ 0x00000010, 0x00000010 },	/* TSC */
	{ 0x0000001b, 0x0000001b },	/* APIC base */
	{ 0x0000003a, 0x0000003b },	/* feature control, TSC adjust */
	{ 0x00000048, 0x00000049 },	/* speculation control */
	{ 0x00000079, 0x00000079 },	/* microcode update */
	{ 0x0000008b, 0x0000008b },	/* microcode revision */
	{ 0x000000cf, 0x000000cf },	/* core capabilities */
	{ 0x000000fe, 0x000000fe },	/* MTRR capabilities */
	{ 0x0000010a, 0x0000010f },	/* vulnerabilities and their mitigations */
	{ 0x00000122, 0x00000123 },	/* TSX control, microcode options */
	{ 0x00000174, 0x0000017b },	/* SYSENTER, machine check */
	{ 0x000001a0, 0x000001a0 },	/* misc enable */
	{ 0x000001c4, 0x000001c5 },	/* XFD */
	{ 0x000001cc, 0x000001d9 },	/* FRED, debug control */
	{ 0x00000200, 0x000002ff },	/* MTRRs, PAT */
	{ 0x00000400, 0x00000493 },	/* machine check banks, VMX */
	{ 0x000006a0, 0x000006a8 },	/* CET */
	{ 0x000006e0, 0x000006e1 },	/* TSC deadline, PKRS */
	{ 0x00000800, 0x000008ff },	/* x2APIC */
	{ 0x00000da0, 0x00000da0 },	/* XSS */
	{ 0x40000000, 0x4000ffff },	/* the hypervisor's own MSRs */
	{ 0xc0000080, 0xc0000084 },	/* EFER, SYSCALL */
	{ 0xc0000100, 0xc0000104 },	/* segment bases, TSC aux and ratio */
	{ 0xc0002000, 0xc0002fff },	/* AMD: machine check banks */
	{ 0xc0010010, 0xc0010010 },	/* SYSCFG */
	{ 0xc0010015, 0xc0010015 },	/* HWCR */
	{ 0xc0010114, 0xc0010131 },	/* SVM, virtual speculation control, SEV */
	{ 0xc0011020, 0xc001102e },	/* errata and mitigations */
};

/* Returns NULL if @msr has no name. */
const char *msrshim_msr_name(u32 msr)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i].msr == msr)
			return names[i].name;
	return NULL;
}

/* A user may type a name in either case, and with "-" for "_". */
static char normalize(char c)
{
	if (c == '-')
		return '_';
	return toupper((u8)c);
}

/* Whether the first @len characters of @word spell those of @name. */
static bool spells(const char *word, const char *name, size_t len)
{
	size_t i;

	for (i = 0; i < len; i++)
		if (normalize(word[i]) != name[i])
			return false;
	return true;
}

/* Returns the length of @prefix if @word is longer and starts with it, and otherwise 0. */
static size_t match_prefix(const char *word, size_t len, const char *prefix)
{
	size_t prefix_len = strlen(prefix);

	if (len > prefix_len && spells(word, prefix, prefix_len))
		return prefix_len;
	return 0;
}

/* Returns the length of the "MSR_", "IA32_" or "MSR_IA32_" that @word starts with, or 0. */
static size_t optional_prefix_len(const char *word, size_t len)
{
	size_t skip = match_prefix(word, len, "MSR_");

	return skip + match_prefix(word + skip, len - skip, "IA32_");
}

/* Whether @word is @name, once both have lost their optional prefixes. */
static bool is_name(const char *word, size_t len, const char *name)
{
	size_t skip = optional_prefix_len(word, len);

	word += skip;
	len -= skip;
	name += optional_prefix_len(name, strlen(name));
	return strlen(name) == len && spells(word, name, len);
}

/* Look up the @len characters at @word. Returns false if they are not the name of an MSR. */
bool msrshim_msr_by_name(const char *word, size_t len, u32 *msr)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++) {
		if (is_name(word, len, names[i].name) ||
		    (names[i].alias && is_name(word, len, names[i].alias))) {
			*msr = names[i].msr;
			return true;
		}
	}
	return false;
}

bool msrshim_msr_protected(u32 msr)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(protected_ranges); i++)
		if (msr >= protected_ranges[i].first && msr <= protected_ranges[i].last)
			return true;
	return false;
}
