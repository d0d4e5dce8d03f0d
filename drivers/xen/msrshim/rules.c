// SPDX-License-Identifier: GPL-2.0-only
/* The rules parameter: check a new set aside, then swap one pointer. */
#include <linux/bitmap.h>
#include <linux/cpu.h>
#include <linux/moduleparam.h>
#include <linux/mutex.h>
#include <linux/processor.h>
#include <xen/xen.h>

#include "host.h"
#include "read.h"

/* All static: built in, the command line is parsed before there is an allocator. */
static DEFINE_MUTEX(rules_lock);
static struct msrshim_rules user_rules, candidate, merged;
static struct msrshim_table tables[2];
static bool sealed;

const struct msrshim_table __rcu *msrshim_table __read_mostly = RCU_INITIALIZER(&tables[0]);
DECLARE_BITMAP(msrshim_filter, MSRSHIM_FILTER_BITS);

static const char lockdown_cause[] = "the kernel is locked down, so only the default rules apply";

static bool forwards(u32 msr)
{
	return xen_initial_domain() && msrshim_host_forwards(msr);
}

static void merge(const struct msrshim_rules *user)
{
	msrshim_overlay(user, boot_cpu_data.x86_vendor == X86_VENDOR_INTEL, &merged);
}

/* Other MSRs may share a bit, so each one is set or cleared only once, to its final value. */
static void filter_update(const struct msrshim_table *from, const struct msrshim_table *keep)
{
	unsigned int i, j;

	for (i = 0; i < MSRSHIM_SLOTS; i++) {
		u16 bit = from->msr[i];
		bool wanted = false;

		if (from->action[i] == MSRSHIM_PASS)
			continue;
		for (j = 0; j < MSRSHIM_SLOTS; j++)
			wanted |= keep->action[j] != MSRSHIM_PASS && (u16)keep->msr[j] == bit;
		assign_bit(bit, msrshim_filter, wanted);
	}
}

static int publish(const struct msrshim_rules *user)
{
	const struct msrshim_table *old;
	struct msrshim_table *new;
	int err;

	old = rcu_dereference_protected(msrshim_table, lockdep_is_held(&rules_lock));
	new = &tables[old == &tables[0]];
	merge(user);
	err = msrshim_build(&merged, forwards, new);
	if (err)
		return err;

	filter_update(new, new);
	/* RCU would not wait for a CPU that is on its way up. */
	cpus_read_lock();
	rcu_assign_pointer(msrshim_table, new);
	if (!irqs_disabled())	/* in early boot there is nobody to wait for */
		synchronize_rcu();
	cpus_read_unlock();
	filter_update(old, new);

	if (user != &user_rules)
		user_rules = *user;
	return 0;
}

static int vet(const struct msrshim_rule *rule, const char **cause)
{
	if (!msrshim_is_default(rule) && msrshim_locked_down()) {
		*cause = lockdown_cause;
		return -EPERM;
	}
	if (rule->action == MSRSHIM_PASS || msrshim_msr_listed(rule->msr) ||
	    msrshim_raw_read_faults(rule->msr))
		return 0;

	*cause = "its read does not fault in this domain: Xen emulates it, or msr-relaxed is on";
	return -EOPNOTSUPP;
}

static int rules_set(const char *text, const struct kernel_param *kp)
{
	struct msrshim_error error = { "all", "no hash table fits them" };
	int err;

	if (!xen_domain())
		return sealed ? -ENODEV : 0;

	mutex_lock(&rules_lock);
	err = msrshim_parse(text, vet, &candidate, &error) ?: publish(&candidate);
	if (err)
		pr_err("rules unchanged: \"%s\": %s\n", error.word, error.cause);
	/*
	 * Stored rules must not keep a locked-down host from being repaired, and
	 * an error on the kernel's command line would cost init its arguments.
	 */
	if (!sealed && (error.cause == lockdown_cause || !__is_defined(MODULE)))
		err = 0;
	mutex_unlock(&rules_lock);
	return err;
}

static int rules_get(char *buf, const struct kernel_param *kp)
{
	int len;

	mutex_lock(&rules_lock);
	len = msrshim_format(&user_rules, buf, PAGE_SIZE - 1);
	mutex_unlock(&rules_lock);
	buf[len++] = '\n';
	buf[len] = '\0';
	return len;
}

static const struct kernel_param_ops rules_ops = { .set = rules_set, .get = rules_get };
module_param_cb(rules, &rules_ops, NULL, 0644);
MODULE_PARM_DESC(rules, "MSR=ACTION,... over the defaults; ACTION is stub:VALUE, forward[:VALUE] or pass");

/* Put the rules in force, now that it is known what Xen forwards. */
void __init msrshim_rules_start(void)
{
	mutex_lock(&rules_lock);
	WARN_ON(publish(&user_rules));
	mutex_unlock(&rules_lock);
}

/* Start-up is over. Lockdown may have begun since the command line was read. */
void __init msrshim_rules_seal(void)
{
	unsigned int i;

	mutex_lock(&rules_lock);
	sealed = true;
	for (i = 0; i < user_rules.count; i++) {
		if (!msrshim_is_default(&user_rules.rule[i]) && msrshim_locked_down()) {
			pr_err("rules dropped: %s\n", lockdown_cause);
			user_rules.count = 0;
			WARN_ON(publish(&user_rules));
		}
	}
	mutex_unlock(&rules_lock);
}

/* Returns how many there are. @buf may be NULL. */
int msrshim_rules_in_force(char *buf, size_t size)
{
	int count;

	mutex_lock(&rules_lock);
	merge(&user_rules);
	count = merged.count;
	if (buf)
		msrshim_format(&merged, buf, size);
	mutex_unlock(&rules_lock);
	return count;
}
