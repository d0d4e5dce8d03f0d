// SPDX-License-Identifier: GPL-2.0-only
/* The user's rules and the defaults, and which of them can apply on this boot. */
#include <linux/security.h>
#include <asm/msr-index.h>
#include <xen/xen.h>

#include "shim.h"

#define RULE_TEXT sizeof("0xffffffff=forward:0xffffffffffffffff")
#define NO_FAULT "reads of this MSR do not fault in this domain"

static const struct msrshim_rule intel_defaults[MSRSHIM_MAX_DEFAULTS] = {
	{ MSR_IA32_THERM_CONTROL, MSRSHIM_FORWARD_OR_STUB, 0 },
	{ MSR_IA32_ENERGY_PERF_BIAS, MSRSHIM_FORWARD_OR_STUB, ENERGY_PERF_BIAS_NORMAL },
};

/*
 * The sets of rules are static. They are too large for a stack, and a built-in shim
 * needs them before there is an allocator. This lock covers a whole change of rules.
 */
static DEFINE_MUTEX(rules_lock);
static struct msrshim_rules user_rules, candidate, in_force;
static bool started;

/*
 * This lock nests inside rules_lock, and covers the variables below and the table's content.
 * Nobody waits for another CPU while holding it, so a stuck vCPU cannot hold up the cure.
 */
static DEFINE_MUTEX(defaults_lock);
static struct msrshim_rules defaults;
static bool overridden[MSRSHIM_MAX_DEFAULTS];	/* by a rule of the user's */
static bool host_is_clear;
static u8 host_epb = ENERGY_PERF_BIAS_NORMAL;

static bool is_default(const struct msrshim_rule *rule)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(intel_defaults); i++)
		if (rule->msr == intel_defaults[i].msr)
			return rule->action == intel_defaults[i].action &&
			       rule->value == intel_defaults[i].value;
	return false;
}

/* On XENPF_msr_op's list, whether or not this Xen has the call. */
static bool is_thermal(u32 msr)
{
	return msr == MSR_IA32_THERM_CONTROL || msr == MSR_IA32_THERM_STATUS ||
	       msr == MSR_IA32_TEMPERATURE_TARGET || msr == MSR_IA32_ENERGY_PERF_BIAS ||
	       msr == MSR_IA32_PACKAGE_THERM_STATUS || msr == MSR_IA32_PERF_STATUS;
}

static int check_applies(const struct msrshim_rule *rule, const char **cause)
{
	bool overrides_xen = is_thermal(rule->msr) && rule->action != MSRSHIM_FAIL;

	if (!is_default(rule) && security_locked_down(LOCKDOWN_MSR)) {
		*cause = "the kernel is locked down, so only the default rules apply";
		return -EPERM;
	}
	if (rule->action == MSRSHIM_PASS || (overrides_xen && msrshim_hook != MSRSHIM_HOOK_FIXUP) ||
	    msrshim_raw_read_faults(rule->msr))
		return 0;

	if (overrides_xen)
		*cause = NO_FAULT ", and the fixup hook sees only reads that fault";
	else
		*cause = NO_FAULT ", because Xen emulates it or msr-relaxed is on";
	return -EOPNOTSUPP;
}

static void log_dropped(const struct msrshim_rule *rule, const char *cause)
{
	char text[RULE_TEXT];

	msrshim_format_rule(rule, text, sizeof(text));
	pr_notice("rule %s dropped: %s\n", text, cause);
}

/* A stored rule that cannot apply must not stop the load, and with it the cure. */
static void drop_inapplicable(struct msrshim_rules *set)
{
	unsigned int i, kept = 0;
	const char *cause;

	for (i = 0; i < set->count; i++) {
		if (check_applies(&set->rule[i], &cause))
			log_dropped(&set->rule[i], cause);
		else
			set->rule[kept++] = set->rule[i];
	}
	set->count = kept;
}

/* A guest's stubs are fixed. In dom0 a stub of 0 would hide a pCPU that may be throttled. */
static void fit_default_to_host(struct msrshim_rule *rule)
{
	if (rule->msr == MSR_IA32_ENERGY_PERF_BIAS)
		rule->value = host_epb;
	else if (host_is_clear || !xen_initial_domain())
		rule->action = MSRSHIM_FORWARD_OR_STUB;
	else if (msrshim_forwards(rule->msr))
		rule->action = MSRSHIM_FORWARD;
	else
		rule->action = MSRSHIM_FAIL;
}

static int put_in_force(const struct msrshim_rules *user)
{
	unsigned int i;
	int err;

	lockdep_assert_held(&rules_lock);
	if (!started)
		return 0;

	mutex_lock(&defaults_lock);
	for (i = 0; i < defaults.count; i++)
		fit_default_to_host(&defaults.rule[i]);
	msrshim_overlay(&defaults, user, true, &in_force);
	err = msrshim_install(&in_force);
	for (i = 0; i < defaults.count && !err; i++)
		overridden[i] = msrshim_find(user, defaults.rule[i].msr);
	mutex_unlock(&defaults_lock);
	if (err)
		return err;

	msrshim_retire_table();
	msrshim_forget_refusals();
	return 0;
}

int msrshim_rules_set(const char *text, bool loading, struct msrshim_error *error)
{
	unsigned int i;
	int err;

	mutex_lock(&rules_lock);
	err = msrshim_parse(text, &user_rules, loading ? NULL : check_applies, &candidate, error);
	if (err)
		goto unlock;
	if (loading && started)
		drop_inapplicable(&candidate);
	err = put_in_force(&candidate);
	if (err) {
		*error = (struct msrshim_error){ "all", "no hash table fits these rules; remove one" };
		goto unlock;
	}

	/* A shell writes line by line, so a user can replace rules without meaning to. */
	for (i = 0; i < user_rules.count; i++)
		if (!msrshim_find(&candidate, user_rules.rule[i].msr))
			log_dropped(&user_rules.rule[i],
				    "a new value of rules= replaces all earlier rules, unless it starts with +");
	user_rules = candidate;
unlock:
	mutex_unlock(&rules_lock);
	return err;
}

/* The cure has not started yet, so nothing else uses the defaults. */
void __init msrshim_rules_start(void)
{
	mutex_lock(&rules_lock);
	if (!started && boot_cpu_data.x86_vendor == X86_VENDOR_INTEL) {
		memcpy(defaults.rule, intel_defaults, sizeof(intel_defaults));
		defaults.count = ARRAY_SIZE(intel_defaults);
		drop_inapplicable(&defaults);
	}
	started = true;
	drop_inapplicable(&user_rules);
	WARN_ON(put_in_force(&user_rules));
	mutex_unlock(&rules_lock);
}

void msrshim_rules_refresh(void)
{
	mutex_lock(&rules_lock);
	WARN_ON(put_in_force(&user_rules));
	mutex_unlock(&rules_lock);
}

void msrshim_rules_follow_host(bool clear, int epb)
{
	unsigned int i;

	mutex_lock(&defaults_lock);
	host_is_clear = clear;
	host_epb = epb < 0 ? ENERGY_PERF_BIAS_NORMAL : epb;
	for (i = 0; i < defaults.count; i++) {
		fit_default_to_host(&defaults.rule[i]);
		if (!overridden[i])
			msrshim_amend(&defaults.rule[i]);
	}
	mutex_unlock(&defaults_lock);
}

int msrshim_rules_show(bool with_defaults, char *page)
{
	const struct msrshim_rules *set = with_defaults ? &in_force : &user_rules;
	int result;

	if (mutex_lock_interruptible(&rules_lock))
		return -ERESTARTSYS;
	mutex_lock(&defaults_lock);
	msrshim_overlay(&defaults, &user_rules, false, &in_force);
	mutex_unlock(&defaults_lock);
	if (page)
		msrshim_format(set, page, PAGE_SIZE - 1);
	result = page ? strlcat(page, "\n", PAGE_SIZE) : set->count;
	mutex_unlock(&rules_lock);
	return result;
}

int msrshim_rules_show_in_force(char *page)
{
	return msrshim_rules_show(true, page);
}
