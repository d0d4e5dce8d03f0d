// SPDX-License-Identifier: GPL-2.0-only
/* The name and the role of the function at an address. */
#include <linux/hash.h>
#include <linux/jiffies.h>
#include <linux/string.h>
#include <xen/xen.h>

#include "internal.h"

#define CACHE_BITS 6

/* A lookup costs more than the fault. Entries expire, because modules come and go. */
static struct msrshim_symbol cache[1 << CACHE_BITS];

static bool starts_with_any(const char *name, const char * const *prefixes)
{
	for (; *prefixes; prefixes++)
		if (strstarts(name, *prefixes))
			return true;
	return false;
}

/* The compiler may add a suffix, and kallsyms the module. */
static bool is_function(const char *name, const char *function)
{
	return strstarts(name, function) && strchr(" .", name[strlen(function)]);
}

static enum msrshim_role role_of(const char *name)
{
	static const char * const read_ops[] = {
		"xen_read_msr", "xen_do_read_msr", "msrshim_op_read", NULL
	};
	static const char * const helpers[] = {
		"native_read_msr", "native_write_msr", "paravirt_read_msr", "paravirt_write_msr",
		"xen_write_msr", "xen_do_write_msr", "pmu_msr_",
		"rdmsr", "wrmsr", "__rdmsr", "__wrmsr", "__rwmsr", "msr_set_bit", "msr_clear_bit",
		"__flip_bit", "generic_exec_single", "smp_call_function", "__smp_call_function",
		"on_each_cpu", "csd_do_func", "return_to_handler", NULL
	};
	bool in_module = strchr(name, '[');

	if (is_function(name, "msr_read") || is_function(name, "msr_write") ||
	    is_function(name, "msr_ioctl"))
		return !in_module || strstr(name, "[msr]") ? ROLE_DEVICE : ROLE_CALLER;
	if (in_module)
		return ROLE_CALLER;
	if (strstr(name, "flush_smp_call_function_queue"))
		return ROLE_DISPATCHER;
	/* Outside a PV domain, the paravirt ops end in the native functions. */
	if (starts_with_any(name, read_ops) ||
	    (!xen_pv_domain() && strstarts(name, "native_read_msr")))
		return ROLE_READ_OP;
	return starts_with_any(name, helpers) ? ROLE_HELPER : ROLE_CALLER;
}

static noinline void look_up(struct msrshim_symbol *symbol, unsigned long address)
{
	*symbol = (struct msrshim_symbol){ .address = address, .looked_up = jiffies };
	snprintf(symbol->name.text, sizeof(symbol->name), "%ps", (void *)address);
	symbol->role = role_of(symbol->name.text);
}

/* The result is good until the next call. */
const struct msrshim_symbol *msrshim_symbol_at(unsigned long address)
{
	struct msrshim_symbol *symbol = &cache[hash_long(address, CACHE_BITS)];

	if (symbol->address != address || jiffies - symbol->looked_up > HZ)
		look_up(symbol, address);
	return symbol;
}
