// SPDX-License-Identifier: GPL-2.0-only
/*
 * The parameters "rules" and "audit", which every domain has, and the helpers that all
 * parameters use to refuse a value. What a bad value leads to depends on msrshim_stage.
 */
#include "internal.h"

#define LEFT_OUT "the driver was built without this part"

enum msrshim_stage msrshim_stage;

#ifdef MODULE
/*
 * modprobe does not strip a comment at the end of an "options" line. It passes the comment's
 * words on as parameters, followed by those of the next "options" line. A hidden parameter
 * named "#" shows the driver where a comment starts, but nothing shows where it ends. So each
 * later word may be either prose or a setting, and must not make the load fail.
 */
static int set_hash(const char *text, const struct kernel_param *kp)
{
	msrshim_stage = MSRSHIM_IN_COMMENT;
	return 0;
}

/* This is written out because module_param_cb() needs a name that is a C identifier. */
static const struct kernel_param hash __used __section("__param") __aligned(sizeof(void *)) = {
	.name = "#",
	.mod = THIS_MODULE,
	.ops = MSRSHIM_PARAM_OPS(set_hash, NULL),
	.level = -1,
};
#endif

/* Log that a word which may be part of a comment is ignored. Returns 0, for set() to return. */
int msrshim_ignore_param(const struct kernel_param *kp)
{
	pr_notice("\"%s\" after a # is ignored; in modprobe.d, put comments on lines of their own\n",
		  msrshim_param_name(kp));
	return 0;
}

/* Log why a value is refused. Returns what the parameter's set() must return: @err or 0. */
static __printf(3, 4) int refuse(const struct kernel_param *kp, int err, const char *fmt, ...)
{
	bool stops_load = msrshim_stage == MSRSHIM_LOADING && __is_defined(MODULE);
	struct va_format cause;
	va_list args;

	if (msrshim_stage == MSRSHIM_IN_COMMENT)
		return msrshim_ignore_param(kp);

	va_start(args, fmt);
	cause.fmt = fmt;
	cause.va = &args;
	pr_err("%s unchanged: %pV%s\n", msrshim_param_name(kp), &cause,
	       stops_load ? "; the module was not loaded, so nothing was repaired" : "");
	va_end(args);

	/* After an error on its command line, the kernel drops init's arguments after "--". */
	if (msrshim_stage == MSRSHIM_LOADING && !__is_defined(MODULE))
		return 0;
	return err;
}

int msrshim_refuse_param(const struct kernel_param *kp, int err, const char *cause)
{
	return refuse(kp, err, "%s", cause);
}

int msrshim_set_bool(const char *text, const struct kernel_param *kp)
{
	bool *setting = kp->arg;
	bool value = true;
	int err = 0;

	/* A name without a value means Y, unless it may be just a word in a comment. */
	if (text)
		err = msrshim_parse_bool(text, &value);
	else if (msrshim_stage == MSRSHIM_IN_COMMENT)
		return msrshim_ignore_param(kp);
	if (err)
		return refuse(kp, -EINVAL, "it takes Y or N");

	WRITE_ONCE(*setting, value);
	return 0;
}

/* Set the switch of a part of the driver that was left out of this build. */
static int set_left_out(const char *text, const struct kernel_param *kp)
{
	bool on = false;
	int err = 0;

	if (text)
		err = msrshim_parse_bool(text, &on);
	if (on)
		pr_notice("%s=Y is ignored: " LEFT_OUT "\n", msrshim_param_name(kp));

	/* A stored value must not fail the load, or no pCPU would be repaired. */
	if (msrshim_stage != MSRSHIM_LOADED)
		return 0;
	if (on)
		return -EOPNOTSUPP;
	return err;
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
	int err;

	/* A kernel with the driver built in may also boot without Xen. */
	if (!xen_domain())
		return msrshim_stage == MSRSHIM_LOADED ? -ENODEV : 0;
	if (!text)
		return refuse(kp, -EINVAL, "it needs a value, like 0x606=fail");

	if (msrshim_stage == MSRSHIM_LOADED)
		err = msrshim_rules_set(text, &error);
	else
		err = msrshim_rules_load(text, &error);
	if (err)
		return refuse(kp, err, "\"%s\": %s", error.word, error.cause);
	return 0;
}

static int get_rules(char *buf, const struct kernel_param *kp)
{
	return msrshim_rules_show_user(buf);
}

module_param_cb(rules, MSRSHIM_PARAM_OPS(set_rules, get_rules), NULL, 0644);
MODULE_PARM_DESC(rules, "What reads of an MSR return, as MSR=ACTION,... where ACTION is stub:VALUE, forward[:VALUE], fail or pass. A leading + adds to the earlier rules (default on Intel: 0x19a=forward:0,0x1b0=forward:6)");
module_param_cb(audit, MSRSHIM_PART_OPS(MSRSHIM_AUDITS, msrshim_set_bool),
		&msrshim_audit_enabled, 0644);
MODULE_PARM_DESC(audit, "List the MSR accesses that Xen refuses, with their callers, in debugfs (default: Y)");
