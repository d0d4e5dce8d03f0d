// SPDX-License-Identifier: GPL-2.0-only
/* The module parameters about the host's pCPUs. A guest takes them, and they do nothing. */
#include "internal.h"

#define WATCH_MAX_SECONDS 1000000	/* so that it fits a timer at any HZ */
#define MAX_QUOTED 64

/* Of the settings in @rest, obey only one that forbids a write. */
static void obey_prohibitions(const char *rest)
{
	const struct {
		const char *name;
		bool *setting;
	} switches[] = {
		{ "repair=", &msrshim_settings.repair },
		{ "ignore_tpc=", &msrshim_settings.ignore_tpc },
		{ "ignore-tpc=", &msrshim_settings.ignore_tpc },
		{ "enforce=", &msrshim_settings.enforce },
		{ "pin=", &msrshim_pin_allowed },
	};
	unsigned int i;
	bool on;

	while ((rest = strpbrk(rest, ",;"))) {
		rest++;
		for (i = 0; i < ARRAY_SIZE(switches); i++) {
			const char *name = switches[i].name;

			if (strstarts(rest, name) && !kstrtobool(rest + strlen(name), &on))
				*switches[i].setting &= on;
		}
	}
}

/*
 * Stored settings may rely on the kernel's reading of repair and ignore_tpc, which is by
 * the first letter. They still load, but only a plain yes switches one on.
 */
static bool take_lax_value(const char *text, const struct kernel_param *kp)
{
	bool *setting = kp->arg, on;

	if (!text || !msrshim_parse_bool(text, &on) || kstrtobool(text, &on))
		return false;

	*setting = on && (*setting || msrshim_starts_with_yes(text));
	pr_warn("%s=%*pE is in doubt, and is taken as %s=%c\n", msrshim_param_name(kp),
		(int)strnlen(text, MAX_QUOTED), text, msrshim_param_name(kp), *setting ? 'Y' : 'N');
	obey_prohibitions(text);
	return true;
}

/* For repair and ignore_tpc. Switching one on is a wish to see the pCPUs repaired now. */
static int set_and_review(const char *text, const struct kernel_param *kp)
{
	bool *setting = kp->arg, was_on = *setting;
	char occasion[32];
	int err;

	if (msrshim_is_loading() && take_lax_value(text, kp))
		return 0;

	err = msrshim_set_bool(text, kp);
	if (err || was_on || !*setting || msrshim_is_loading())
		return err;
	snprintf(occasion, sizeof(occasion), "%s=Y", msrshim_param_name(kp));

	/* Reading any parameter takes this lock, and must not wait for a repair. */
	kernel_param_unlock(kp->mod);
	msrshim_pcpus_review(MSRSHIM_SETTING, occasion);
	kernel_param_lock(kp->mod);
	return 0;
}

static const struct kernel_param_ops review_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_and_review,
	.get = param_get_bool,
};

static int set_watch(const char *text, const struct kernel_param *kp)
{
	unsigned int seconds;
	int err;

	err = text ? msrshim_parse_number(text, 0, &seconds) : -EINVAL;
	if (!err && seconds > WATCH_MAX_SECONDS)
		err = -EINVAL;
	if (err)
		return msrshim_refuse_param(kp, err, "it takes whole seconds, from 0 to "
					    __stringify(WATCH_MAX_SECONDS));

	WRITE_ONCE(msrshim_settings.watch, seconds);
	if (!msrshim_is_loading())
		msrshim_watch_rearm();
	return 0;
}

static const struct kernel_param_ops watch_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_watch,
	.get = param_get_uint,
};

static int set_epb(const char *text, const struct kernel_param *kp)
{
	u8 epb;

	if (text && msrshim_is_blank(text))
		msrshim_settings.epb = MSRSHIM_NO_EPB;
	else if (text && !msrshim_parse_epb(text, &epb))
		msrshim_settings.epb = epb;
	else
		return msrshim_refuse_param(kp, -EINVAL, "it takes " MSRSHIM_EPB_WORDS);
	return 0;
}

static int get_epb(char *buf, const struct kernel_param *kp)
{
	if (msrshim_settings.epb == MSRSHIM_NO_EPB)
		return scnprintf(buf, PAGE_SIZE, "\n");
	return param_get_int(buf, kp);
}

static const struct kernel_param_ops epb_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_epb,
	.get = get_epb,
};

module_param_cb(repair, &review_ops, &msrshim_settings.repair, 0644);
MODULE_PARM_DESC(repair, "Clear throttling without being asked (default: Y)");

module_param_cb(ignore_tpc, &review_ops, &msrshim_settings.ignore_tpc, 0644);
MODULE_PARM_DESC(ignore_tpc, "Repair even where ACPI's _TPC asks for throttling (default: N)");

module_param_cb(enforce, &msrshim_bool_ops, &msrshim_settings.enforce, 0644);
MODULE_PARM_DESC(enforce, "Let the watch clear throttling of any level, and blind (default: N)");

module_param_cb(watch, &watch_ops, &msrshim_settings.watch, 0644);
MODULE_PARM_DESC(watch, "Seconds between looks at the pCPUs; 0 for never (default: 60)");

module_param_cb(pin, MSRSHIM_PART_OPS(IS_ENABLED(CONFIG_XEN_MSRSHIM_PIN)),
		&msrshim_pin_allowed, 0444);
MODULE_PARM_DESC(pin, "With N, never make a pin override, whoever asks (default: Y)");

module_param_cb(epb, &epb_ops, &msrshim_settings.epb, 0444);
MODULE_PARM_DESC(epb, "The energy bias for every pCPU: " MSRSHIM_EPB_WORDS);
