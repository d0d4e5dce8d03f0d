// SPDX-License-Identifier: GPL-2.0-only
/* Keep the user's rules and the default rules, and put in force those that can apply. */
#include <linux/security.h>
#include <asm/msr-index.h>
#include <xen/xen.h>

#include "shim.h"

#define LONGEST_RULE	"0xffffffff=forward:0xffffffffffffffff"
#define NO_FAULT	"reads of this MSR do not fault in this domain"

static const struct msrshim_rule intel_defaults[MSRSHIM_MAX_DEFAULTS] = {
	{
		.msr = MSR_IA32_THERM_CONTROL,
		.action = MSRSHIM_FORWARD_OR_STUB,
		.value = 0,
	}, {
		.msr = MSR_IA32_ENERGY_PERF_BIAS,
		.action = MSRSHIM_FORWARD_OR_STUB,
		.value = ENERGY_PERF_BIAS_NORMAL,
	},
};

/*
 * rules_lock is held throughout a change of rules, including the wait for the readers of the
 * old table. It covers the four variables below. Even the two scratch sets are static, because
 * they are too large for the stack and a built-in driver needs them before there is an allocator.
 */
static DEFINE_MUTEX(rules_lock);
static struct msrshim_rules user_rules;	/* the value of the rules parameter */
static struct msrshim_rules candidate;	/* scratch: the user's new rules, until they are accepted */
static struct msrshim_rules merged;	/* scratch: the defaults overlaid with the user's rules */
static bool started;			/* msrshim_rules_start() has run */

/*
 * defaults_lock nests inside rules_lock. It covers the four variables below, and all writes to
 * the tables. Its holder never waits for the table's readers, so a stuck vCPU cannot hold up
 * a repair that calls msrshim_rules_follow_host().
 */
static DEFINE_MUTEX(defaults_lock);
static struct msrshim_rules defaults;		/* those that apply, fitted to the host */
static bool overridden[MSRSHIM_MAX_DEFAULTS];	/* a user's rule replaces defaults.rule[i] */
static bool host_is_clear;			/* no online pCPU can be throttled */
static u8 host_epb = ENERGY_PERF_BIAS_NORMAL;	/* the energy bias that the stub reports */

static bool is_default(const struct msrshim_rule *rule)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(intel_defaults); i++)
		if (rule->msr == intel_defaults[i].msr)
			return rule->action == intel_defaults[i].action &&
			       rule->value == intel_defaults[i].value;
	return false;
}

/* Whether @msr is one that XENPF_msr_op can read, even if this Xen lacks the hypercall. */
static bool is_hypercall_msr(u32 msr)
{
	switch (msr) {
	case MSR_IA32_PERF_STATUS:
	case MSR_IA32_THERM_CONTROL:
	case MSR_IA32_THERM_STATUS:
	case MSR_IA32_TEMPERATURE_TARGET:
	case MSR_IA32_ENERGY_PERF_BIAS:
	case MSR_IA32_PACKAGE_THERM_STATUS:
		return true;
	default:
		return false;
	}
}

/*
 * Decide whether @rule can apply on this boot; see msrshim_check_fn.
 *
 * A rule may answer only a read that Xen refuses. The exception is that the hypercall's MSRs
 * may be stubbed or forwarded even where Xen gives a value for them. That takes a hook which
 * sees reads that do not fault.
 */
static int check_applies(const struct msrshim_rule *rule, const char **cause)
{
	bool may_override_xen = is_hypercall_msr(rule->msr) && rule->action != MSRSHIM_FAIL;

	if (!is_default(rule) && security_locked_down(LOCKDOWN_MSR)) {
		*cause = "the kernel is locked down, so only the default rules apply";
		return -EPERM;
	}
	if (rule->action == MSRSHIM_PASS)
		return 0;
	if (may_override_xen && msrshim_hook != MSRSHIM_HOOK_FIXUP)
		return 0;
	if (msrshim_raw_read_faults(rule->msr))
		return 0;

	if (may_override_xen)
		*cause = NO_FAULT ", and the fixup hook sees only reads that fault";
	else
		*cause = NO_FAULT ", because Xen emulates it or msr-relaxed is on";
	return -EOPNOTSUPP;
}

static void log_dropped(const struct msrshim_rule *rule, const char *cause)
{
	char text[sizeof(LONGEST_RULE)];

	msrshim_format_rule(rule, text, sizeof(text));
	pr_notice("rule %s dropped: %s\n", text, cause);
}

/* A stored rule that cannot apply must not fail the load, or no pCPU would be repaired. */
static void drop_inapplicable(struct msrshim_rules *set)
{
	unsigned int i, kept = 0;

	for (i = 0; i < set->count; i++) {
		const char *cause;
		int err;

		err = check_applies(&set->rule[i], &cause);
		if (err) {
			log_dropped(&set->rule[i], cause);
			continue;
		}
		set->rule[kept] = set->rule[i];
		kept++;
	}
	set->count = kept;
}

/*
 * Make a default rule agree with what is known about the host. Of each rule, this changes
 * either the value or the action but never both, which msrshim_fill_slot() relies on.
 */
static void fit_default_to_host(struct msrshim_rule *rule)
{
	if (rule->msr == MSR_IA32_ENERGY_PERF_BIAS) {
		rule->value = host_epb;
		return;
	}

	/*
	 * The other default is for clock modulation, where the stub of 0 means "not throttled".
	 * dom0 must not be told so while a pCPU may be throttled. A guest always gets the stub.
	 */
	if (host_is_clear || !xen_initial_domain())
		rule->action = MSRSHIM_FORWARD_OR_STUB;
	else if (msrshim_forwards(rule->msr))
		rule->action = MSRSHIM_FORWARD;
	else
		rule->action = MSRSHIM_FAIL;
}

/* Install a table of the defaults overlaid with @user. */
static int install_with_defaults(const struct msrshim_rules *user)
{
	unsigned int i;
	int err;

	lockdep_assert_held(&defaults_lock);
	for (i = 0; i < defaults.count; i++)
		fit_default_to_host(&defaults.rule[i]);
	msrshim_overlay(&defaults, user, &merged);
	err = msrshim_install(&merged);
	if (err)
		return err;

	for (i = 0; i < defaults.count; i++)
		overridden[i] = msrshim_find(user, defaults.rule[i].msr);
	return 0;
}

static int put_in_force(const struct msrshim_rules *user)
{
	int err;

	lockdep_assert_held(&rules_lock);
	/* Parameters are set before the hooks exist. msrshim_rules_start() will come back here. */
	if (!started)
		return 0;

	mutex_lock(&defaults_lock);
	err = install_with_defaults(user);
	mutex_unlock(&defaults_lock);
	if (err)
		return err;

	msrshim_retire_table();
	msrshim_forget_refusals();
	return 0;
}

/* There is nobody to report an error to here, and only an improbable set fits no hash table. */
static void put_user_rules_in_force(void)
{
	int err = put_in_force(&user_rules);

	WARN_ON(err);
}

/* Make the candidate the user's rules. */
static int commit_candidate(struct msrshim_error *error)
{
	unsigned int i;
	int err;

	err = put_in_force(&candidate);
	if (err) {
		strscpy(error->word, "all", sizeof(error->word));
		error->cause = "no hash table fits these rules; remove one";
		return err;
	}

	/* A shell writes a text line by line, so a user can replace rules without meaning to. */
	for (i = 0; i < user_rules.count; i++)
		if (!msrshim_find(&candidate, user_rules.rule[i].msr))
			log_dropped(&user_rules.rule[i],
				    "a new value of rules= replaces all earlier rules, unless it starts with +");
	user_rules = candidate;
	return 0;
}

int msrshim_rules_set(const char *text, struct msrshim_error *error)
{
	int err;

	mutex_lock(&rules_lock);
	err = msrshim_parse(text, &user_rules, check_applies, &candidate, error);
	if (!err)
		err = commit_candidate(error);
	mutex_unlock(&rules_lock);
	return err;
}

int msrshim_rules_load(const char *text, struct msrshim_error *error)
{
	int err;

	mutex_lock(&rules_lock);
	err = msrshim_parse(text, &user_rules, NULL, &candidate, error);
	if (err)
		goto unlock;

	/* Before the start the hook is unknown, so msrshim_rules_start() does this instead. */
	if (started)
		drop_inapplicable(&candidate);
	err = commit_candidate(error);
unlock:
	mutex_unlock(&rules_lock);
	return err;
}

void __init msrshim_rules_start(void)
{
	mutex_lock(&rules_lock);
	/* This needs no defaults_lock, since pcpu/ has not started and nothing else uses them. */
	if (!started && boot_cpu_data.x86_vendor == X86_VENDOR_INTEL) {
		memcpy(defaults.rule, intel_defaults, sizeof(intel_defaults));
		defaults.count = ARRAY_SIZE(intel_defaults);
		drop_inapplicable(&defaults);
	}
	started = true;
	drop_inapplicable(&user_rules);
	put_user_rules_in_force();
	mutex_unlock(&rules_lock);
}

void msrshim_rules_refresh(void)
{
	mutex_lock(&rules_lock);
	put_user_rules_in_force();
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

/* The result is valid until rules_lock is dropped. */
static const struct msrshim_rules *rules_in_force(void)
{
	lockdep_assert_held(&rules_lock);

	mutex_lock(&defaults_lock);
	msrshim_overlay(&defaults, &user_rules, &merged);
	mutex_unlock(&defaults_lock);
	msrshim_drop_pass_rules(&merged);
	return &merged;
}

/* Even a full set of the longest rules fits in a page. */
static int format_line(const struct msrshim_rules *set, char *page)
{
	int len = msrshim_format(set, page, PAGE_SIZE);

	return len + scnprintf(page + len, PAGE_SIZE - len, "\n");
}

int msrshim_rules_show_in_force(char *page)
{
	int len;

	if (mutex_lock_interruptible(&rules_lock))
		return -ERESTARTSYS;
	len = format_line(rules_in_force(), page);
	mutex_unlock(&rules_lock);
	return len;
}

int msrshim_rules_show_user(char *page)
{
	int len;

	if (mutex_lock_interruptible(&rules_lock))
		return -ERESTARTSYS;
	len = format_line(&user_rules, page);
	mutex_unlock(&rules_lock);
	return len;
}

unsigned int msrshim_rules_count(void)
{
	unsigned int count;

	mutex_lock(&rules_lock);
	count = rules_in_force()->count;
	mutex_unlock(&rules_lock);
	return count;
}
