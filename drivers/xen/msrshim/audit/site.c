// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find the function behind a fault, which is the first one on the stack that is not a helper.
 *
 * That takes the unwinder and kallsyms, which cost far more than the fault. So the result is
 * cached for each site. A site is a faulting instruction together with the chain of calls
 * that led to it. It records where on the stack each return address of that chain lies. A
 * later fault is from the same site if it is at the same instruction, and its stack has the
 * same return addresses in the same places.
 *
 * A site stores the function's name and not its address, because the module may be gone by
 * the time the audit is read. A driver whose probe has failed is soon unloaded.
 */
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/module.h>
#include <asm/unwind.h>

#include "internal.h"

#define NR_SITES		32
#define BUCKET_BITS		5
#define MAX_FRAMES		16
#define NEW_SITES_PER_SECOND	1000

struct frame {
	unsigned long offset;	/* of the return address, from the stack pointer at the fault */
	unsigned long return_address;
};

/**
 * struct site - a cached result
 * @node: links the site into buckets[], unless it could not be recognized again
 * @ip: the instruction that faulted, or the address given to msrshim_function_at()
 * @nr_frames: how many of @frames are used; 0 if the function at @ip is itself the result
 * @frames: the chain of calls, from the innermost helper out to @function
 * @function: the result
 */
struct site {
	struct hlist_node node;
	unsigned long ip;
	unsigned int nr_frames;
	struct frame frames[MAX_FRAMES];
	struct msrshim_function function;
};

/* audit_lock in records.c covers these three. */
static struct site sites[NR_SITES];
static DEFINE_HASHTABLE(buckets, BUCKET_BITS);	/* the sites, by ip */
static unsigned int oldest;			/* the index of the site to replace next */

/*
 * Set when a module is loaded, since it may reuse the addresses of one that was unloaded. The
 * next lookup then empties the cache. The notifier sets this without the lock, but before any
 * code of the module runs, so a fault in that code sees it.
 */
static bool sites_are_stale;

/* Whether @name is @function, followed by nothing, a suffix like ".cold", or " [module]". */
static bool is_function(const char *name, const char *function)
{
	return strstarts(name, function) && strchr(" .", name[strlen(function)]);
}

static bool is_helper(const char *name)
{
	static const char * const prefixes[] = {
		"xen_read_msr", "xen_do_read_msr", "xen_write_msr", "xen_do_write_msr", "pmu_msr_",
		"native_read_msr", "native_write_msr", "paravirt_read_msr", "paravirt_write_msr",
		"rdmsr", "wrmsr", "__rdmsr", "__wrmsr", "__rwmsr", "msr_set_bit", "msr_clear_bit",
		"__flip_bit", "return_to_handler",
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (strstarts(name, prefixes[i]))
			return true;
	return false;
}

/* Whether @name is a function that carries out a request from another CPU. */
static bool runs_request(const char *name)
{
	if ((strstarts(name, "__rdmsr") || strstarts(name, "__wrmsr")) && strstr(name, "_on_cpu"))
		return true;

	/* The frame pointer unwinder can skip such a function, and get to one of its callers. */
	return strstr(name, "smp_call_function") || strstarts(name, "generic_exec_single") ||
	       strstarts(name, "csd_do_func");
}

static enum msrshim_role role_of(const char *name)
{
	if (strstarts(name, "msrshim_"))
		return MSRSHIM_ROLE_HELPER;
	/* No other module has helpers, whatever its functions are called, except msr.ko. */
	if (strchr(name, '[') && !strstr(name, "[msr]"))
		return MSRSHIM_ROLE_CALLER;
	if (is_function(name, "msr_read") || is_function(name, "msr_write") ||
	    is_function(name, "msr_ioctl"))
		return MSRSHIM_ROLE_DEVICE;
	if (runs_request(name))
		return MSRSHIM_ROLE_REQUEST;
	if (is_helper(name))
		return MSRSHIM_ROLE_HELPER;
	return MSRSHIM_ROLE_CALLER;
}

static void look_up_function(struct msrshim_function *function, unsigned long address)
{
	snprintf(function->name, sizeof(function->name), "%ps", (void *)address);
	function->role = role_of(function->name);
	function->hash = jhash(function->name, strlen(function->name), 0);
}

/*
 * Returns where on the stack the unwinder found its current return address. The kernel has
 * unwind_get_return_address_ptr() for this, but does not export it.
 */
static unsigned long return_address_slot(const struct unwind_state *state)
{
#if defined(CONFIG_UNWINDER_ORC)
	return state->sp - sizeof(long);
#elif defined(CONFIG_UNWINDER_FRAME_POINTER)
	return (unsigned long)(state->bp + 1);
#else
	return (unsigned long)state->sp;
#endif
}

/*
 * Read a word of the stack, or return 0 if it is not mapped. An offset that was recorded for
 * another fault may point past the end of this fault's stack.
 */
static __always_inline unsigned long read_slot(unsigned long slot)
{
	unsigned long word = 0;

	asm volatile("1: movq (%[slot]), %[word]\n"
		     "2:\n"
		     _ASM_EXTABLE(1b, 2b)
		     : [word] "+r" (word)
		     : [slot] "r" (slot));
	return word;
}

/*
 * Unwind the stack until a function is found that is not a helper. Put that function and the
 * frames on the way in @site. Returns true if those frames will identify the site again.
 */
static bool unwind_helpers(struct site *site, struct pt_regs *regs)
{
	struct unwind_state state;
	bool on_the_stack = true;

	/* Unwinding a module's frames needs RCU, which a CPU that is coming online lacks. */
	if (__is_defined(MODULE) && !(cpu_online(smp_processor_id()) && rcu_is_watching()))
		return false;

	for (unwind_start(&state, current, regs, NULL); !unwind_done(&state);
	     unwind_next_frame(&state)) {
		unsigned long address = unwind_get_return_address(&state);
		unsigned long slot = return_address_slot(&state);

		if (!address || site->nr_frames == MAX_FRAMES)
			break;

		/* The function graph tracer replaces return addresses on the stack. */
		if (read_slot(slot) != address)
			on_the_stack = false;
		site->frames[site->nr_frames] = (struct frame){
			.offset = slot - regs->sp,
			.return_address = address,
		};
		site->nr_frames++;

		/* Step back into the call instruction, which may be the last in its function. */
		look_up_function(&site->function, address - 1);
		if (site->function.role != MSRSHIM_ROLE_HELPER)
			return on_the_stack;
	}
	return false;
}

/*
 * Limit the rate of lookups. If a storm comes from sites that cannot be cached, or from more
 * sites than the cache holds, each of its faults would otherwise pay for a lookup.
 */
static bool may_add_site(void)
{
	static unsigned long second_began;
	static unsigned int added;

	if (jiffies - second_began > HZ) {
		second_began = jiffies;
		added = 0;
	}
	if (added == NEW_SITES_PER_SECOND)
		return false;
	added++;
	return true;
}

static void forget_sites(void)
{
	unsigned int i;

	for (i = 0; i < NR_SITES; i++)
		hash_del(&sites[i].node);
}

/* Reuse the oldest site for the function at @ip. Returns NULL if the rate limit forbids that. */
static struct site *new_site(unsigned long ip)
{
	struct site *site = &sites[oldest];
	bool stale;

	if (!may_add_site())
		return NULL;

	/* Test and clear in one step, so that a module which loads meanwhile is not missed. */
	stale = xchg(&sites_are_stale, false);
	if (stale)
		forget_sites();

	hash_del(&site->node);
	site->ip = ip;
	site->nr_frames = 0;
	look_up_function(&site->function, ip);
	return site;
}

/* Keep the result of new_site(). Without this call, the next new_site() overwrites it. */
static void cache_site(struct site *site)
{
	hash_add(buckets, &site->node, site->ip);
	oldest = (oldest + 1) % NR_SITES;
}

static noinline const struct msrshim_function *add_fault_site(struct pt_regs *regs)
{
	struct site *site = new_site(regs->ip);
	bool recognizable = true;

	if (!site)
		return NULL;
	if (site->function.role == MSRSHIM_ROLE_HELPER)
		recognizable = unwind_helpers(site, regs);
	if (recognizable)
		cache_site(site);
	return &site->function;
}

static noinline const struct msrshim_function *add_address_site(unsigned long address)
{
	struct site *site = new_site(address);

	if (!site)
		return NULL;
	cache_site(site);
	return &site->function;
}

static __always_inline bool has_same_frames(const struct site *site, const struct pt_regs *regs)
{
	const struct frame *frame;

	for (frame = site->frames; frame < site->frames + site->nr_frames; frame++)
		if (read_slot(regs->sp + frame->offset) != frame->return_address)
			return false;
	return true;
}

/* Returns the first function on the stack of this fault that is not a helper, if it is found. */
const struct msrshim_function *msrshim_function_behind(struct pt_regs *regs)
{
	unsigned long ip = regs->ip;
	const struct site *site;

	if (READ_ONCE(sites_are_stale))
		return add_fault_site(regs);

	hash_for_each_possible(buckets, site, node, ip)
		if (site->ip == ip && has_same_frames(site, regs))
			return &site->function;
	return add_fault_site(regs);
}

/* Returns the function that contains @address, even if it is a helper. */
const struct msrshim_function *msrshim_function_at(unsigned long address)
{
	const struct site *site;

	if (READ_ONCE(sites_are_stale))
		return add_address_site(address);

	hash_for_each_possible(buckets, site, node, address)
		if (site->ip == address)
			return &site->function;
	return add_address_site(address);
}

static int on_module_event(struct notifier_block *nb, unsigned long state, void *module)
{
	if (state == MODULE_STATE_COMING)
		WRITE_ONCE(sites_are_stale, true);
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = { .notifier_call = on_module_event };

void __init msrshim_audit_start(void)
{
	register_module_notifier(&module_notifier);
}

void msrshim_audit_stop(void)
{
	unregister_module_notifier(&module_notifier);
}
