// SPDX-License-Identifier: GPL-2.0-only
/*
 * A switch whose value stands apart, as in "enforce = N". The kernel takes that
 * for a bare "enforce", which means Y, and two parameters that nobody has.
 */
#include <linux/init.h>
#include <linux/string.h>
#include <asm/xen/hypervisor.h>
#include <xen/xen.h>

#include "internal.h"

static bool *last_switch;	/* until it has got its value */
static bool after_equals;

/* The word belongs to the last bare switch, if to any. Returns whether more may follow. */
static bool take_word(const char *word)
{
	bool equals = *word == '=', value = false;
	bool known = !msrshim_parse_bool(word + equals, &value);

	/* A second "=" belongs to a name that we were not shown. */
	if (last_switch && (known || equals) && !(equals && after_equals))
		*last_switch = value;
	if (strcmp(word, "=") || after_equals)
		last_switch = NULL;
	after_equals = true;
	return last_switch;
}

/* modprobe and the kernel pass on only those words of it that start with our name. */
static const char *kernel_command_line(void)
{
#ifndef MODULE
	return saved_command_line;
#else
	if (IS_ENABLED(CONFIG_XEN_PV) && xen_pv_domain())
		return (const char *)xen_start_info->cmd_line;
	return "";
#endif
}

/* Copy the start of the first word of @text, and return what follows that word. */
static const char *next_word(const char *text, char *word, size_t size)
{
	size_t len;

	text = skip_spaces(text);
	len = strcspn(text, " \t\n\v\f\r");
	strscpy(word, text, min(len + 1, size));
	return text + len;
}

static void take_from_command_line(const struct kernel_param *kp)
{
	const char *text = kernel_command_line();
	char name[48], word[48];

	snprintf(name, sizeof(name), KBUILD_MODNAME ".%s", msrshim_param_name(kp));
	while (*text) {
		text = next_word(text, word, sizeof(word));
		strreplace(word, '-', '_');
		if (strcmp(word, name))
			continue;
		do
			text = next_word(text, word, sizeof(word));
		while (take_word(word));
	}
}

void msrshim_note_bare_switch(const struct kernel_param *kp)
{
	last_switch = kp->arg;
	after_equals = false;
	take_from_command_line(kp);
}

#ifdef MODULE
/* A module never sees its line of options, so it has a hidden parameter for each such word. */
static int set_word(const char *text, const struct kernel_param *kp)
{
	if (!last_switch)
		pr_warn("a stray \"%s\" among the settings is ignored\n", kp->name);
	take_word(kp->name);
	return 0;
}

static const struct kernel_param_ops word_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_word,
};

#define WORD(text) { .name = (text), .mod = THIS_MODULE, .ops = &word_ops, .level = -1 }

static const struct kernel_param words[] __used __section("__param") __aligned(sizeof(void *)) = {
	WORD("="),
	WORD("N"), WORD("n"), WORD("0"), WORD("NO"), WORD("No"), WORD("no"), WORD("OFF"),
	WORD("Off"), WORD("off"), WORD("FALSE"), WORD("False"), WORD("false"), WORD("F"),
	WORD("f"),
	WORD("=N"), WORD("=n"), WORD("=0"), WORD("=NO"), WORD("=No"), WORD("=no"), WORD("=OFF"),
	WORD("=Off"), WORD("=off"), WORD("=FALSE"), WORD("=False"), WORD("=false"), WORD("=F"),
	WORD("=f"),
	WORD("Y"), WORD("y"), WORD("1"), WORD("YES"), WORD("Yes"), WORD("yes"), WORD("ON"),
	WORD("On"), WORD("on"), WORD("TRUE"), WORD("True"), WORD("true"), WORD("T"), WORD("t"),
	WORD("=Y"), WORD("=y"), WORD("=1"), WORD("=YES"), WORD("=Yes"), WORD("=yes"), WORD("=ON"),
	WORD("=On"), WORD("=on"), WORD("=TRUE"), WORD("=True"), WORD("=true"), WORD("=T"),
	WORD("=t"),
};
#endif
