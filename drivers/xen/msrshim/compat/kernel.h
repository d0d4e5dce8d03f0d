/* SPDX-License-Identifier: GPL-2.0-only */
/* Supply the helpers of the core kernel that were added or changed after Linux 4.19. */
#include <linux/hrtimer.h>
#include <linux/kobject.h>
#include <linux/module.h>
#include <linux/ratelimit.h>
#include <linux/rcupdate.h>
#include <linux/security.h>
#include <linux/syscore_ops.h>

/* A bit-field of negative width does not compile. */
#ifndef static_assert
#define static_assert(condition) struct __UNIQUE_ID(assertion) { int holds : (condition) ? 1 : -1; }
#endif

/* Exempts a variable from the automatic zeroing of the stack. */
#if !defined(__uninitialized) && defined(__has_attribute)
#if __has_attribute(__uninitialized__)
#define __uninitialized __attribute__((__uninitialized__))
#endif
#endif
#ifndef __uninitialized
#define __uninitialized
#endif

/* These exempt a function from control flow integrity (CFI) checks. */
#ifndef __nocfi
#define __nocfi
#endif
#ifndef ANNOTATE_NOCFI_SYM
#define ANNOTATE_NOCFI_SYM(symbol) struct symbol
#endif

/* Older kernels take a kobj_type that is not const, although they never write to it. */
#define kobject_init_and_add(kobj, type, ...) \
	kobject_init_and_add(kobj, (void *)(type), __VA_ARGS__)

/* Older kernels have a rate limit's flags, but no initializer that sets them. */
#ifndef RATELIMIT_STATE_INIT_FLAGS
#define RATELIMIT_STATE_INIT_FLAGS(name, period, count, bits) { \
	.lock = __RAW_SPIN_LOCK_UNLOCKED((name).lock), \
	.interval = (period), .burst = (count), .flags = (bits) }
#endif

#ifndef MSRSHIM_HAVE_SYSFS_EMIT
#define sysfs_emit(buf, ...) scnprintf(buf, PAGE_SIZE, __VA_ARGS__)
#endif

/*
 * Define @name, for register_syscore(), so that @fn is called at each resume. Newer kernels
 * register a struct syscore and pass its callbacks an argument; older ones do neither.
 */
#ifdef MSRSHIM_HAVE_SYSCORE
#define MSRSHIM_DEFINE_SYSCORE(name, fn) \
	static void name##_hook(void *unused) { fn(); } \
	static const struct syscore_ops name##_hooks = { .resume = name##_hook }; \
	static struct syscore name = { .ops = &name##_hooks }
#else
#define MSRSHIM_DEFINE_SYSCORE(name, fn) static struct syscore_ops name = { .resume = (fn) }
#define register_syscore register_syscore_ops
#define unregister_syscore unregister_syscore_ops
#endif

/* In older kernels, only RCU-sched waits for code that runs with preemption disabled. */
#ifdef MSRSHIM_HAVE_SCHED_EXPEDITED
#define synchronize_rcu_expedited synchronize_sched_expedited
#endif

/*
 * These are not macros, on purpose. If the probe ever misses a kernel's lockdown, they clash
 * with the kernel's declarations and the build fails, instead of bypassing the lockdown.
 */
#ifndef MSRSHIM_HAVE_LOCKDOWN
enum lockdown_reason { LOCKDOWN_MSR };

static inline int security_locked_down(enum lockdown_reason what)
{
	return 0;
}
#endif

/* Older kernels lack this mode. Without PREEMPT_RT, a timer expires in hard IRQ context anyway. */
#ifndef CONFIG_PREEMPT_RT
#define HRTIMER_MODE_REL_PINNED_HARD HRTIMER_MODE_REL_PINNED
#endif

#ifndef MSRSHIM_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif
