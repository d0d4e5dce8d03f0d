// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who asked for a refused access: the first function on the stack that is not a
 * helper. It is worked out after the fault, so that a good access pays nothing,
 * and is named at once, since a driver whose probe failed is soon unloaded.
 */
#include <linux/ctype.h>
#include <linux/stacktrace.h>

#include "internal.h"

/* About ten of them are the fault handler's and our own. */
#define MAX_FRAMES 28

/* What a function on the stack has to do with an MSR access. */
enum role {
	ROLE_CALLER,		/* it wants the access */
	ROLE_HELPER,		/* it makes the access for its caller */
	ROLE_DISPATCHER,	/* it runs the access for another CPU */
	ROLE_DEVICE,		/* /dev/cpu/N/msr, which makes it for a program */
};

/* The compiler may add a suffix, and kallsyms the module. */
static bool is_function(const char *name, const char *function)
{
	return strstarts(name, function) && strchr(" .", name[strlen(function)]);
}

/* This also puts the function's name in @name. */
static enum role role_at(unsigned long address, char *name)
{
	static const char * const helpers[] = {
		"xen_read_msr", "xen_do_read_msr", "xen_write_msr", "xen_do_write_msr", "pmu_msr_",
		"native_read_msr", "native_write_msr", "paravirt_read_msr", "paravirt_write_msr",
		"rdmsr", "wrmsr", "__rdmsr", "__wrmsr", "__rwmsr", "msr_set_bit", "msr_clear_bit",
		"__flip_bit", "generic_exec_single", "smp_call_function", "__smp_call_function",
		"on_each_cpu", "csd_do_func", "return_to_handler",
	};
	bool in_module;
	unsigned int i;

	snprintf(name, MSRSHIM_CALLER_LEN, "%ps", (void *)address);
	in_module = strchr(name, '[');

	if (is_function(name, "msr_read") || is_function(name, "msr_write") ||
	    is_function(name, "msr_ioctl"))
		return !in_module || strstr(name, "[msr]") ? ROLE_DEVICE : ROLE_CALLER;
	if (strstarts(name, "msrshim_"))
		return ROLE_HELPER;
	if (strstr(name, "flush_smp_call_function_queue"))
		return ROLE_DISPATCHER;
	for (i = 0; i < ARRAY_SIZE(helpers) && !in_module; i++)
		if (strstarts(name, helpers[i]))
			return ROLE_HELPER;
	return ROLE_CALLER;
}

/* A program chooses its own name, so only printable text is taken from it. */
static void name_program(const char *comm, char *name)
{
	unsigned int len;
	char c;

	for (len = 0; len < TASK_COMM_LEN - 1 && (c = READ_ONCE(comm[len])); len++)
		name[len] = isascii(c) && isprint(c) ? c : '?';
	strscpy(name + len, " (via /dev/cpu/N/msr)", MSRSHIM_CALLER_LEN - len);
}

/* Where one helper that sends requests calls another, the outer one's note is older. */
static void name_sender(u32 msr, char *name)
{
	const struct msrshim_sender *sender;
	unsigned int age = 0;

	while ((sender = msrshim_next_sender(msr, &age))) {
		enum role role = role_at(sender->return_address - 1, name);

		if (role == ROLE_DEVICE)
			name_program(sender->comm, name);
		if (role == ROLE_DEVICE || role == ROLE_CALLER)
			return;
	}
	strscpy(name, "(another CPU)", MSRSHIM_CALLER_LEN);
}

void msrshim_name_caller(const struct pt_regs *regs, u32 msr, char *name)
{
	enum role role = role_at(regs->ip, name);
	unsigned long frames[MAX_FRAMES];
	unsigned int i = 0, count = 0;

	/*
	 * To unwind a module's own frames takes RCU, which a CPU that is starting lacks. There,
	 * and early in boot when there is no unwinder, the helper's own name stays.
	 */
	if (role == ROLE_HELPER &&
	    (!__is_defined(MODULE) || (cpu_online(smp_processor_id()) && rcu_is_watching())))
		count = stack_trace_save(frames, MAX_FRAMES, 0);
	while (i < count && frames[i] != regs->ip)
		i++;
	while (role == ROLE_HELPER && ++i < count)
		role = role_at(frames[i] - 1, name);

	if (role == ROLE_DISPATCHER)
		name_sender(msr, name);
	else if (role == ROLE_DEVICE)
		name_program(current->comm, name);
}
