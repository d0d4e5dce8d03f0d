// SPDX-License-Identifier: GPL-2.0-only
/* The module parameters that every domain has, and how any parameter is refused. */
#include "internal.h"

#define LEFT_OUT "the driver was built without this part"

enum msrshim_stage msrshim_stage;

#ifdef MODULE
/*
 * modprobe passes a comment at the end of a line on as words, and then the next line of
 * options. So we can see where a comment starts, but not where it ends.
 */
static int set_hash(const char *text, const struct kernel_param *kp)
{
	msrshim_stage = MSRSHIM_IN_COMMENT;
	return 0;
}

/* module_param_cb() takes only an identifier. */
static const struct kernel_param hash __used __section("__param") __aligned(sizeof(void *)) = {
	.name = "#", .mod = THIS_MODULE, .ops = MSRSHIM_PARAM_OPS(set_hash, NULL), .level = -1,
};
#endif

int msrshim_ignore_param(const struct kernel_param *kp)
{
	pr_notice("\"%s\" after a # is ignored; in modprobe.d, put comments on lines of their own\n",
		  msrshim_param_name(kp));
	return 0;
}

/* Log why, and return what the parameter's set() should. */
int msrshim_refuse_param(const struct kernel_param *kp, int err, const char *cause)
{
	bool stops_load = msrshim_stage == MSRSHIM_LOADING && __is_defined(MODULE);

	if (msrshim_stage == MSRSHIM_IN_COMMENT)
		return msrshim_ignore_param(kp);
	pr_err("%s unchanged: %s%s\n", msrshim_param_name(kp), cause,
	       stops_load ? "; the module was not loaded, so nothing was repaired" : "");
	/* An error on the kernel's command line would cost init its arguments. */
	return stops_load || msrshim_stage == MSRSHIM_LOADED ? err : 0;
}

int msrshim_set_bool(const char *text, const struct kernel_param *kp)
{
	bool value = true;

	if (text ? msrshim_parse_bool(text, &value) : msrshim_stage == MSRSHIM_IN_COMMENT)
		return msrshim_refuse_param(kp, -EINVAL, "it takes Y or N");
	WRITE_ONCE(*(bool *)kp->arg, value);
	return 0;
}

/* No stored value may stop the load, and with it the cure. */
static int set_left_out(const char *text, const struct kernel_param *kp)
{
	bool on = false;
	int err = text ? msrshim_parse_bool(text, &on) : 0;

	if (on)
		pr_notice("%s=Y is ignored: " LEFT_OUT "\n", msrshim_param_name(kp));
	return msrshim_stage != MSRSHIM_LOADED ? 0 : on ? -EOPNOTSUPP : err;
}

static int get_left_out(char *buf, const struct kernel_param *kp)
{
	return scnprintf(buf, PAGE_SIZE, "N (" LEFT_OUT ")\n");
}

const struct kernel_param_ops msrshim_left_out_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG, .set = set_left_out, .get = get_left_out
};

static int set_rules(const char *text, const struct kernel_param *kp)
{
	struct msrshim_error error;
	char cause[192];
	int err;

	if (!xen_domain())
		return msrshim_stage == MSRSHIM_LOADED ? -ENODEV : 0;
	if (!text)
		return msrshim_refuse_param(kp, -EINVAL, "it needs a value, like 0x606=fail");

	err = msrshim_rules_set(text, msrshim_stage != MSRSHIM_LOADED, &error);
	if (!err)
		return 0;
	snprintf(cause, sizeof(cause), "\"%s\": %s", error.word, error.cause);
	return msrshim_refuse_param(kp, err, cause);
}

static int get_rules(char *buf, const struct kernel_param *kp)
{
	return msrshim_rules_show(false, buf);
}

module_param_cb(rules, MSRSHIM_PARAM_OPS(set_rules, get_rules), NULL, 0644);
MODULE_PARM_DESC(rules, "What reads of an MSR return, as MSR=ACTION,... where ACTION is stub:VALUE, forward[:VALUE], fail or pass. A leading + adds to the earlier rules (default on Intel: 0x19a=forward:0,0x1b0=forward:6)");
module_param_cb(audit, MSRSHIM_PART_OPS(MSRSHIM_AUDITS, msrshim_set_bool),
		&msrshim_audit_enabled, 0644);
MODULE_PARM_DESC(audit, "List the MSR accesses that Xen refuses, with their callers, in debugfs (default: Y)");
