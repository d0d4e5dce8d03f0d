// SPDX-License-Identifier: GPL-2.0-only
/* Decide who wanted an access that has faulted: a function in the kernel, or a program. */
#include <linux/ctype.h>
#include <linux/hash.h>

#include "internal.h"

static void set_function(struct msrshim_caller *caller, const struct msrshim_function *function)
{
	*caller = (struct msrshim_caller){ .id = function->hash, .function = function->name };
}

/* This runs for each fault, so the name is hashed as two words and not byte by byte. */
static void set_program(struct msrshim_caller *caller, const char *comm)
{
	u64 words[2];

	BUILD_BUG_ON(sizeof(words) != TASK_COMM_LEN);
	memcpy(words, comm, sizeof(words));
	*caller = (struct msrshim_caller){
		.id = words[0] * GOLDEN_RATIO_64 + words[1],
		.comm = comm,
	};
}

/*
 * Find who sent the request that this CPU is carrying out.
 *
 * One function that sends requests may call another, and then both leave a note. The newer
 * note names only the outer helper, so go on to older notes until one names a real caller.
 */
static bool find_sender(u32 msr, struct msrshim_caller *caller)
{
	static const struct msrshim_function unknown = { .name = "(another CPU)" };
	const struct msrshim_function *function;
	const struct msrshim_sender *sender;
	unsigned int age = 0;

	for (;;) {
		sender = msrshim_next_sender(msr, &age);
		if (!sender)
			break;

		/* Step back into the call instruction, which may be the last in its function. */
		function = msrshim_function_at(sender->return_address - 1);
		if (!function)
			return false;
		if (function->role == MSRSHIM_ROLE_DEVICE) {
			set_program(caller, sender->comm);
			return true;
		}
		if (function->role == MSRSHIM_ROLE_CALLER) {
			set_function(caller, function);
			return true;
		}
	}
	set_function(caller, &unknown);
	return true;
}

/* Fill in @caller for the fault that @regs describe. Returns false if that was not possible. */
bool msrshim_find_caller(struct pt_regs *regs, u32 msr, struct msrshim_caller *caller)
{
	const struct msrshim_function *function = msrshim_function_behind(regs);

	if (!function)
		return false;
	if (function->role == MSRSHIM_ROLE_REQUEST)
		return find_sender(msr, caller);

	if (function->role == MSRSHIM_ROLE_DEVICE)
		set_program(caller, current->comm);
	else
		set_function(caller, function);
	return true;
}

/* Write the name of @caller to @name, which has MSRSHIM_CALLER_LEN bytes. */
void msrshim_name_caller(const struct msrshim_caller *caller, char *name)
{
	unsigned int len;

	if (caller->function) {
		strscpy(name, caller->function, MSRSHIM_CALLER_LEN);
		return;
	}

	/*
	 * A program chooses its own name, so replace anything that is not printable. The name can
	 * also change meanwhile, so load each character only once, and do not rely on a NUL.
	 */
	for (len = 0; len < TASK_COMM_LEN - 1; len++) {
		char c = READ_ONCE(caller->comm[len]);

		if (!c)
			break;
		name[len] = isascii(c) && isprint(c) ? c : '?';
	}
	strscpy(name + len, " (via /dev/cpu/N/msr)", MSRSHIM_CALLER_LEN - len);
}
