// SPDX-License-Identifier: GPL-2.0-only
/* The module parameters that every domain has, and how any parameter is refused. */
#include <linux/string.h>
#include <xen/xen.h>

#include "internal.h"

static bool loading = true;

void __init msrshim_params_end_load(void)
{
	WRITE_ONCE(loading, false);
}

bool msrshim_is_loading(void)
{
	return READ_ONCE(loading);
}

/* Log why, and return what the parameter's set() should. */
int msrshim_refuse_param(const struct kernel_param *kp, int err, const char *cause)
{
	bool stops_load = msrshim_is_loading() && __is_defined(MODULE);

	pr_err("%s unchanged: %s%s\n", msrshim_param_name(kp), cause,
	       stops_load ? "; the module was not loaded, so nothing was repaired" : "");
	/* An error on the kernel's command line would cost init its arguments. */
	return msrshim_is_loading() && !stops_load ? 0 : err;
}

int msrshim_set_bool(const char *text, const struct kernel_param *kp)
{
	bool value = true;

	if (text && msrshim_parse_bool(text, &value))
		return msrshim_refuse_param(kp, -EINVAL, "it takes Y or N");
	WRITE_ONCE(*(bool *)kp->arg, value);
	if (!text)
		msrshim_note_bare_switch(kp);
	return 0;
}

const struct kernel_param_ops msrshim_bool_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = msrshim_set_bool,
	.get = param_get_bool,
};

#define LEFT_OUT "the driver was built without this part"

/* A stored Y must not stop the load, and with it the cure. */
static int set_left_out(const char *text, const struct kernel_param *kp)
{
	int err = msrshim_set_bool(text, kp);

	if (err || !*(bool *)kp->arg)
		return err;
	pr_notice("%s=Y is ignored: " LEFT_OUT "\n", msrshim_param_name(kp));
	return msrshim_is_loading() ? 0 : -EOPNOTSUPP;
}

static int get_left_out(char *buf, const struct kernel_param *kp)
{
	return scnprintf(buf, PAGE_SIZE, "N (" LEFT_OUT ")\n");
}

const struct kernel_param_ops msrshim_left_out_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_left_out,
	.get = get_left_out,
};

static int set_rules(const char *text, const struct kernel_param *kp)
{
	struct msrshim_error error;
	char cause[192];
	int err;

	if (!xen_domain())
		return msrshim_is_loading() ? 0 : -ENODEV;
	if (!text)
		return msrshim_refuse_param(kp, -EINVAL, "it needs a value, like 0x606=fail");

	err = msrshim_rules_set(text, msrshim_is_loading(), &error);
	if (!err)
		return 0;
	snprintf(cause, sizeof(cause), "\"%s\": %s", error.word, error.cause);
	return msrshim_refuse_param(kp, err, cause);
}

static int get_rules(char *buf, const struct kernel_param *kp)
{
	int count = msrshim_rules_show(false, buf, PAGE_SIZE - 1);

	if (count < 0)
		return count;
	return strlcat(buf, "\n", PAGE_SIZE);
}

static const struct kernel_param_ops rules_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_rules,
	.get = get_rules,
};

module_param_cb(rules, &rules_ops, NULL, 0644);
MODULE_PARM_DESC(rules, "[+]MSR=ACTION,... over the defaults; ACTION is stub:VALUE, forward[:VALUE], fail or pass");

module_param_cb(audit, MSRSHIM_PART_OPS(IS_ENABLED(CONFIG_XEN_MSRSHIM_AUDIT)),
		&msrshim_audit_enabled, 0644);
MODULE_PARM_DESC(audit, "Record the MSR accesses that Xen refuses (default: Y)");
