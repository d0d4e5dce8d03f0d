/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of Linux as the files under test use, so that they compile on the host. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <asm/types.h>

#define s8 __s8
#define u8 __u8
#define u32 __u32
#define u64 __u64
#define BIT(n) (0x1UL << (n))
#define U32_MAX 0xffffffffU
#define ARRAY_SIZE(a) (sizeof(a) / sizeof(*(a)))
#define check_add_overflow __builtin_add_overflow
#define check_mul_overflow __builtin_mul_overflow
#define __init
#define CONFIG_XEN_MSRSHIM_PIN
#define xen_pv_domain() true
#define X86_VENDOR_INTEL 0
#define IS_ENABLED(...) 1
#define READ_ONCE(x) (x)
#define WRITE_ONCE(x, value) ((x) = (value))
#define roundup_pow_of_two(n) BIT(32 - __builtin_clz((n) - 1))
#define tsc_khz 2100000
#define trace_xen_msrshim_write(...) ((void)0)
#define ns_capable_noaudit(...) false
#define MODULE_PARAM_PREFIX

struct seq_file;

void msrshim_rules_follow_host(bool clear, int epb);

struct kernel_param {
	const char *name;
};

static inline long min(long a, long b)
{
	return a < b ? a : b;
}

static inline u64 max(u64 a, u64 b)
{
	return a > b ? a : b;
}

static inline u64 DIV_ROUND_CLOSEST(u64 a, u64 b)
{
	return (a + b / 2) / b;
}

#define max_t(type, a, b) ((type)max(a, b))

static const struct {
	int x86_vendor;
} boot_cpu_data;

#define MSR_IA32_PERF_STATUS		0x198
#define MSR_IA32_THERM_CONTROL		0x19a
#define MSR_IA32_THERM_STATUS		0x19c
#define MSR_IA32_TEMPERATURE_TARGET	0x1a2
#define MSR_IA32_ENERGY_PERF_BIAS	0x1b0
#define MSR_IA32_PACKAGE_THERM_STATUS	0x1b1

/* The test decides these. */
extern bool fake_lockdown;
extern unsigned long jiffies;
#define HZ 100
#define time_after(a, b) ((a) > (b))
#define security_locked_down(...) fake_lockdown

/* The test reads the log, which has no rate limit here. */
extern char fake_log[4096];
#define pr_warn(...) \
	scnprintf(strchr(fake_log, 0), sizeof(fake_log) - strlen(fake_log), __VA_ARGS__)
#define pr_notice pr_warn
#define RATELIMIT_STATE_INIT_FLAGS(...) { .allows = true }
#define __ratelimit(state) ((state)->allows)

struct ratelimit_state {
	bool allows;
};

#define kzalloc(size, ...) calloc(1, size)
#define kfree free

/* There is one thread, so the wait for a lock that is taken always times out. */
struct mutex {
	bool taken;
};

#define DEFINE_MUTEX(name) struct mutex name
#define mutex_init(lock) ((lock)->taken = false)
#define mutex_unlock mutex_init
#define mutex_lock_interruptible(lock) __atomic_exchange_n(&(lock)->taken, true, __ATOMIC_RELAXED)
#define msrshim_lock(lock, ...) (mutex_lock_interruptible(lock) ? -EBUSY : 0)
#define msrshim_unlock mutex_unlock
#define usleep_range(...) ((void)0)

#define atomic_t int
#define atomic_read(atomic) (*(atomic))
#define atomic_set(atomic, value) (*(atomic) = (value))
#define atomic_or(value, atomic) (*(atomic) |= (value))
#define atomic_xchg(atomic, value) __atomic_exchange_n(atomic, value, __ATOMIC_RELAXED)

struct list_head {
	struct list_head *next, *prev;
};

static inline void list_add_rcu(struct list_head *node, struct list_head *before)
{
	*node = (struct list_head){ before->next, before };
	before->next->prev = node;
	before->next = node;
}

static inline void list_add_tail(struct list_head *node, struct list_head *head)
{
	list_add_rcu(node, head->prev);
}

static inline void INIT_LIST_HEAD(struct list_head *head)
{
	*head = (struct list_head){ head, head };
}

static inline void list_del(struct list_head *node)
{
	node->prev->next = node->next;
	node->next->prev = node->prev;
}

/* The node of each list under test is the first member of its entry. */
#define list_first_entry(head, ...) ((void *)(head)->next)
#define LIST_HEAD(name...) struct list_head name = { &name, &name }
#define list_for_each_entry(entry, head, ...) \
	for (struct list_head *stop = (head), *at = stop->next, *ahead; \
	     ahead = at->next, at != stop && ((entry) = (void *)at); at = ahead)
#define list_for_each_entry_lockless list_for_each_entry
#define list_for_each_entry_safe(entry, spare, head...) \
	list_for_each_entry(*((void)&(spare), &(entry)), head)

/* A bitmap has a byte for each bit. */
#define DECLARE_BITMAP(name, bits) bool name[bits]
#define bitmap_zero(map, bits) memset(map, 0, bits)
#define __set_bit(nr, map) ((map)[nr] = true)
#define test_bit(nr, map) ((map)[nr])

static inline int bitmap_weight(const bool *map, int bits)
{
	int weight = 0;

	while (bits--)
		weight += map[bits];
	return weight;
}

/* snprintf(), which also knows the kernel's %*pbl in the one format that has it. */
static inline int kernel_snprintf(char *buf, size_t size, const char *format, ...)
{
	const char *mark = "";
	const bool *map;
	va_list args;
	int len, bits;

	va_start(args, format);
	if (strcmp(format, "pCPU%s %*pbl")) {
		len = vsnprintf(buf, size, format, args);
	} else {
		len = sprintf(buf, "pCPU%s ", va_arg(args, char *));
		bits = va_arg(args, int);
		map = va_arg(args, bool *);
		for (int i = 0; i < bits - 1; i++) {
			if (map[i] && (!i || !map[i - 1]))
				len += sprintf(buf + len, "%s%d", mark, i);
			else if (map[i] && !map[i + 1])
				len += sprintf(buf + len, "-%d", i);
			mark = map[i] ? "," : mark;
		}
	}
	va_end(args);
	return len;
}

#undef snprintf
#define snprintf kernel_snprintf

static inline int match_string(const char * const *words, size_t count, const char *word)
{
	for (size_t i = 0; i < count; i++)
		if (!strcmp(words[i], word))
			return i;
	return -EINVAL;
}

static inline bool strstarts(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static inline int scnprintf(char *buf, size_t size, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(buf, size, format, args);
	va_end(args);
	return strlen(buf);
}

static inline void strscpy(char *to, const char *from, size_t size)
{
	snprintf(to, size, "%s", from);
}

static inline int kstrtouint(const char *text, unsigned int base, unsigned int *result)
{
	char *end;
	unsigned long value = strtoul(text, &end, base);

	*result = value;
	return isdigit(*text) && value == *result && !*end ? 0 : -EINVAL;
}
