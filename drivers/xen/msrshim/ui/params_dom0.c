// SPDX-License-Identifier: GPL-2.0-only
/* The module parameters about the host's pCPUs. In a guest they are accepted and unused. */
#include "internal.h"

#define WATCH_MAX_SECONDS 1000000	/* so that it fits a timer at any HZ */

/* Whether @text is empty, or starts like a yes or a no. */
static bool resembles_bool(const char *text)
{
	return !*text || strchr("01fnotyFNOTY", *text);
}

/*
 * Set a Y/N parameter that allows the driver to write or to pin. At load, only a clear yes
 * switches such a parameter on, and an unclear value counts as N.
 */
static int set_switch(const char *text, const struct kernel_param *kp)
{
	const char *name = msrshim_param_name(kp);
	bool *setting = kp->arg;
	bool on = false;
	int err = -EINVAL;

	if (msrshim_stage == MSRSHIM_LOADED)
		return msrshim_set_bool(text, kp);

	if (text)
		err = msrshim_parse_bool(text, &on);

	/* What follows a "#" may be a comment, so it may switch the parameter off, but not on. */
	if (msrshim_stage == MSRSHIM_IN_COMMENT && (!text || (on && !*setting)))
		return msrshim_ignore_param(kp);

	*setting = on;
	if (!err)
		return 0;

	/* A value like "yep" may be in a stored configuration, and must not stop the load. */
	if (__is_defined(MODULE) && msrshim_stage == MSRSHIM_LOADING && text &&
	    !resembles_bool(text))
		return msrshim_refuse_param(kp, -EINVAL, "it takes Y or N");
	pr_notice("%s is taken as %s=N, since only %s=Y switches it on\n", name, name, name);
	return 0;
}

/* For repair and ignore_tpc. When root switches either on, repair the pCPUs at once. */
static int set_and_sweep(const char *text, const struct kernel_param *kp)
{
	bool *setting = kp->arg;
	bool was_on = *setting;
	char occasion[sizeof("ignore_tpc=Y")];
	int err;

	err = set_switch(text, kp);
	if (err)
		return err;

	if (msrshim_stage == MSRSHIM_LOADED && *setting && !was_on) {
		snprintf(occasion, sizeof(occasion), "%s=Y", msrshim_param_name(kp));
		msrshim_sweep(MSRSHIM_SETTING, MSRSHIM_ALL_PCPUS, occasion);
	}
	return 0;
}

static int parse_watch(const char *text, unsigned int *seconds)
{
	int err;

	if (!text)
		return -EINVAL;
	err = msrshim_parse_number(text, 0, seconds);
	if (err)
		return err;
	if (*seconds > WATCH_MAX_SECONDS)
		return -EINVAL;
	return 0;
}

static int set_watch(const char *text, const struct kernel_param *kp)
{
	unsigned int seconds;
	int err;

	err = parse_watch(text, &seconds);
	if (err)
		return msrshim_refuse_param(kp, err, "it takes whole seconds, from 0 to "
					    __stringify(WATCH_MAX_SECONDS));
	/* The watch can write, so a comment must not switch it on. */
	if (msrshim_stage == MSRSHIM_IN_COMMENT && !msrshim_settings.watch)
		return msrshim_ignore_param(kp);

	WRITE_ONCE(msrshim_settings.watch, seconds);
	if (msrshim_stage == MSRSHIM_LOADED)
		msrshim_watch_rearm();
	return 0;
}

static int set_epb(const char *text, const struct kernel_param *kp)
{
	int epb = -EINVAL;

	if (text && msrshim_is_blank(text)) {
		msrshim_settings.epb = MSRSHIM_NO_EPB;
		return 0;
	}
	if (text)
		epb = msrshim_parse_epb(text);

	/* A bias is written to the pCPUs, so a comment must not set one. */
	if (epb < 0 || msrshim_stage == MSRSHIM_IN_COMMENT)
		return msrshim_refuse_param(kp, -EINVAL, "it takes " MSRSHIM_EPB_WORDS);
	msrshim_settings.epb = epb;
	return 0;
}

static int get_epb(char *buf, const struct kernel_param *kp)
{
	if (msrshim_settings.epb == MSRSHIM_NO_EPB)
		return scnprintf(buf, PAGE_SIZE, "\n");
	return param_get_int(buf, kp);
}

module_param_cb(repair, MSRSHIM_PARAM_OPS(set_and_sweep, param_get_bool),
		&msrshim_settings.repair, 0644);
MODULE_PARM_DESC(repair, "Switch CPU throttling off automatically; with N, only on request (default: Y)");

module_param_cb(ignore_tpc, MSRSHIM_PARAM_OPS(set_and_sweep, param_get_bool),
		&msrshim_settings.ignore_tpc, 0644);
MODULE_PARM_DESC(ignore_tpc, "Repair even where ACPI's _TPC asks for throttling (default: N)");

module_param_cb(enforce, MSRSHIM_PARAM_OPS(set_switch, param_get_bool),
		&msrshim_settings.enforce, 0644);
MODULE_PARM_DESC(enforce, "Also clear throttling that may be deliberate, or that comes back (default: N)");

module_param_cb(watch, MSRSHIM_PARAM_OPS(set_watch, param_get_uint), &msrshim_settings.watch, 0644);
MODULE_PARM_DESC(watch, "Seconds between periodic checks of the physical CPUs; 0 disables them (default: 60)");

module_param_cb(pin, MSRSHIM_PART_OPS(MSRSHIM_PINS, set_switch), &msrshim_settings.pin, 0444);
MODULE_PARM_DESC(pin, "Allow pinning a dom0 vCPU to a physical CPU for a moment, to write or time it (default: Y)");

module_param_cb(epb, MSRSHIM_PARAM_OPS(set_epb, get_epb), &msrshim_settings.epb, 0444);
MODULE_PARM_DESC(epb, "Energy/performance bias for every physical CPU: " MSRSHIM_EPB_WORDS);
