// SPDX-License-Identifier: GPL-2.0-only
/* The module parameters about the host's pCPUs. A guest takes them, and they do nothing. */
#include "internal.h"

#define WATCH_MAX_SECONDS 1000000	/* so that it fits a timer at any HZ */

/* A switch that lets the driver write or pin is on only by default, or by a plain yes. */
static int set_switch(const char *text, const struct kernel_param *kp)
{
	const char *name = msrshim_param_name(kp);
	bool *setting = kp->arg, on = false;
	bool plain = text && !msrshim_parse_bool(text, &on);

	if (msrshim_stage == MSRSHIM_LOADED)
		return msrshim_set_bool(text, kp);
	if (msrshim_stage == MSRSHIM_IN_COMMENT && (!text || (on && !*setting)))
		return msrshim_ignore_param(kp);

	*setting = on;
	if (plain)
		return 0;
	/* An empty value, or one that starts like a yes or a no, may be stored, and must load. */
	if (__is_defined(MODULE) && msrshim_stage == MSRSHIM_LOADING && text &&
	    !strchr("01fnotyFNOTY", *text))
		return msrshim_refuse_param(kp, -EINVAL, "it takes Y or N");
	pr_notice("%s is taken as %s=N, since only %s=Y switches it on\n", name, name, name);
	return 0;
}

/* For repair and ignore_tpc. Switching one on is a wish to see the pCPUs repaired now. */
static int set_and_sweep(const char *text, const struct kernel_param *kp)
{
	bool *setting = kp->arg, was_on = *setting;
	int err = set_switch(text, kp);
	char occasion[32];

	snprintf(occasion, sizeof(occasion), "%s=Y", msrshim_param_name(kp));
	if (msrshim_stage == MSRSHIM_LOADED && *setting && !was_on)
		msrshim_sweep(MSRSHIM_SETTING, MSRSHIM_ALL_PCPUS, occasion);
	return err;
}

static int set_watch(const char *text, const struct kernel_param *kp)
{
	unsigned int seconds;
	int err = text ? msrshim_parse_number(text, 0, &seconds) : -EINVAL;

	if (err || seconds > WATCH_MAX_SECONDS)
		return msrshim_refuse_param(kp, err ?: -EINVAL, "it takes whole seconds, from 0 to "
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
	int epb = text ? msrshim_parse_epb(text) : -EINVAL;

	if (text && msrshim_is_blank(text))
		epb = MSRSHIM_NO_EPB;
	else if (epb < 0 || msrshim_stage == MSRSHIM_IN_COMMENT)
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
