// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which function is behind a fault: the first one on the stack that is not a helper.
 *
 * Finding that out takes the unwinder and kallsyms, which cost far more than the fault.
 * So it is done once for each site, which is a faulting instruction together with the
 * chain of calls that led to it. A site notes where on the stack each return address of
 * that chain lies. A later fault is from the same site if it is at the same instruction
 * and has the same addresses in those places.
 *
 * A function is named at once, since a driver whose probe failed is soon unloaded.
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
	unsigned long offset;	/* from the stack pointer at the fault */
	unsigned long return_address;
};

struct site {
	struct hlist_node node;	/* in no bucket if the site cannot be recognized again */
	unsigned long ip;
	unsigned int nr_frames;
	struct frame frames[MAX_FRAMES];
	struct msrshim_function function;
};

/* The audit's lock covers these. */
static struct site sites[NR_SITES];
static DEFINE_HASHTABLE(buckets, BUCKET_BITS);
static unsigned int oldest;	/* the site that the next new one replaces */

/* A new module may have got the addresses of an old one. */
static bool sites_are_stale;

/* The compiler may add a suffix, and kallsyms the module. */
static bool is_function(const char *name, const char *function)
{
	return strstarts(name, function) && strchr(" .", name[strlen(function)]);
}

static enum msrshim_role role_of(const char *name)
{
	static const char * const helpers[] = {
		"xen_read_msr", "xen_do_read_msr", "xen_write_msr", "xen_do_write_msr", "pmu_msr_",
		"native_read_msr", "native_write_msr", "paravirt_read_msr", "paravirt_write_msr",
		"rdmsr", "wrmsr", "__rdmsr", "__wrmsr", "__rwmsr", "msr_set_bit", "msr_clear_bit",
		"__flip_bit", "return_to_handler",
	};
	bool in_other_module = strchr(name, '[') && !strstr(name, "[msr]");
	unsigned int i;

	if (strstarts(name, "msrshim_"))
		return MSRSHIM_ROLE_HELPER;
	if (in_other_module)
		return MSRSHIM_ROLE_CALLER;
	if (is_function(name, "msr_read") || is_function(name, "msr_write") ||
	    is_function(name, "msr_ioctl"))
		return MSRSHIM_ROLE_DEVICE;
	if ((strstarts(name, "__rdmsr") || strstarts(name, "__wrmsr")) && strstr(name, "_on_cpu"))
		return MSRSHIM_ROLE_REQUEST;
	/* The frame pointer unwinder can miss one function, and so get to what runs a request. */
	if (strstr(name, "smp_call_function") || strstarts(name, "generic_exec_single") ||
	    strstarts(name, "csd_do_func"))
		return MSRSHIM_ROLE_REQUEST;
	for (i = 0; i < ARRAY_SIZE(helpers); i++)
		if (strstarts(name, helpers[i]))
			return MSRSHIM_ROLE_HELPER;
	return MSRSHIM_ROLE_CALLER;
}

static void look_up_function(struct msrshim_function *function, unsigned long address)
{
	snprintf(function->name, sizeof(function->name), "%ps", (void *)address);
	function->role = role_of(function->name);
	function->hash = jhash(function->name, strlen(function->name), 0);
}

/* Where the unwinder found its return address. The kernel's helper for this is not exported. */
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

/* A slot of another site's frame may lie past the end of this stack, so it can read as 0. */
static __always_inline unsigned long read_slot(unsigned long slot)
{
	unsigned long word = 0;

	asm volatile("1: movq (%1), %0\n2:\n" _ASM_EXTABLE(1b, 2b) : "+r" (word) : "r" (slot));
	return word;
}

/* Follow the calls from a helper up to another function. Returns whether @site has them all. */
static bool unwind_helpers(struct site *site, struct pt_regs *regs)
{
	struct unwind_state state;
	bool on_the_stack = true;

	/* To unwind a module's frames takes RCU, which a CPU that is starting lacks. */
	if (__is_defined(MODULE) && !(cpu_online(smp_processor_id()) && rcu_is_watching()))
		return false;

	for (unwind_start(&state, current, regs, NULL); !unwind_done(&state);
	     unwind_next_frame(&state)) {
		unsigned long address = unwind_get_return_address(&state);
		unsigned long slot = return_address_slot(&state);

		if (!address || site->nr_frames == MAX_FRAMES)
			break;

		/* The graph tracer keeps return addresses elsewhere. */
		if (read_slot(slot) != address)
			on_the_stack = false;
		site->frames[site->nr_frames++] = (struct frame){
			.offset = slot - regs->sp,
			.return_address = address,
		};

		look_up_function(&site->function, address - 1);
		if (site->function.role != MSRSHIM_ROLE_HELPER)
			return on_the_stack;
	}
	return false;
}

/* Sites that cannot be recognized, or too many of them, must not make a storm much dearer. */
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

/* With @regs, go on to the first function that is not a helper. */
static noinline const struct msrshim_function *add_site(unsigned long ip, struct pt_regs *regs)
{
	struct site *site = &sites[oldest];

	if (!may_add_site())
		return NULL;
	if (xchg(&sites_are_stale, false))
		forget_sites();

	hash_del(&site->node);
	site->ip = ip;
	site->nr_frames = 0;
	look_up_function(&site->function, ip);
	if (!regs || site->function.role != MSRSHIM_ROLE_HELPER || unwind_helpers(site, regs)) {
		hash_add(buckets, &site->node, ip);
		oldest = (oldest + 1) % NR_SITES;
	}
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

static __always_inline const struct msrshim_function *find_function(unsigned long ip,
								    struct pt_regs *regs)
{
	const struct site *site;

	if (READ_ONCE(sites_are_stale))
		return add_site(ip, regs);

	hash_for_each_possible(buckets, site, node, ip)
		if (site->ip == ip && (!regs || has_same_frames(site, regs)))
			return &site->function;
	return add_site(ip, regs);
}

const struct msrshim_function *msrshim_function_behind(struct pt_regs *regs)
{
	return find_function(regs->ip, regs);
}

const struct msrshim_function *msrshim_function_at(unsigned long address)
{
	return find_function(address, NULL);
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
