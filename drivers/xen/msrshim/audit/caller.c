// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who asked for a refused access: the first function on the stack that is not a
 * helper. It is worked out after the fault, so that a good access pays nothing,
 * and is named at once, since a driver whose probe failed is soon unloaded.
 *
 * Unwinding costs several times what the fault does. So the paths that were
 * unwound lately are kept, and a fault whose stack has the same return addresses
 * in the same places needs no unwinding. "make bench" shows what that saves.
 */
#include <linux/ctype.h>
#include <linux/jiffies.h>
#include <asm/unwind.h>

#include "internal.h"

#define MAX_FRAMES	12
#define NR_PATHS	16

struct call_path {
	unsigned long fault_ip, unwound;
	unsigned long end;		/* in the first function that is no helper, or 0 */
	bool by_read_op;
	unsigned int nr_frames;
	struct {
		unsigned long offset;	/* from the stack pointer at the fault */
		unsigned long return_address;
	} frames[MAX_FRAMES];
};

static struct call_path paths[NR_PATHS];
static unsigned int latest_path;

/* Where the unwinder found its address. unwind_get_return_address_ptr() is not exported. */
static unsigned long return_address_slot(const struct unwind_state *state)
{
#if defined(CONFIG_UNWINDER_ORC)
	return state->sp - sizeof(long);
#elif defined(CONFIG_UNWINDER_FRAME_POINTER)
	return (unsigned long)(state->bp + 1);
#else
	return 0;
#endif
}

static unsigned long stack_word(const struct pt_regs *regs, unsigned long offset)
{
	return READ_ONCE_NOCHECK(*(unsigned long *)(regs->sp + offset));
}

/* Each frame that matches shows that the next is there, so this stays within the stack. */
static bool path_matches(const struct call_path *path, const struct pt_regs *regs)
{
	unsigned int i;

	if (path->fault_ip != regs->ip || jiffies - path->unwound > HZ)
		return false;
	for (i = 0; i < path->nr_frames; i++)
		if (stack_word(regs, path->frames[i].offset) != path->frames[i].return_address)
			return false;
	return true;
}

static bool is_end_of_path(struct call_path *path, unsigned long address)
{
	enum msrshim_role role = msrshim_symbol_at(address)->role;

	path->by_read_op |= role == ROLE_READ_OP;
	if (role == ROLE_HELPER || role == ROLE_READ_OP)
		return false;
	path->end = address;
	return true;
}

static noinline void unwind_path(struct call_path *path, struct pt_regs *regs)
{
	struct unwind_state state;
	bool repeatable = true;

	*path = (struct call_path){ .unwound = jiffies };
	unwind_start(&state, current, regs, NULL);

	if (!is_end_of_path(path, regs->ip)) {
		for (; path->nr_frames < MAX_FRAMES; unwind_next_frame(&state)) {
			unsigned long address = unwind_get_return_address(&state);
			unsigned long offset = return_address_slot(&state) - regs->sp;

			if (!address)
				break;
			if (address == regs->ip)
				continue;
			/* The graph tracer replaces return addresses, and stacks can change. */
			repeatable &= offset < PAGE_SIZE && stack_word(regs, offset) == address;
			path->frames[path->nr_frames].offset = offset;
			path->frames[path->nr_frames++].return_address = address;
			if (is_end_of_path(path, address - 1))
				break;
		}
	}
	if (repeatable && path->end)
		path->fault_ip = regs->ip;
}

static const struct call_path *find_path(struct pt_regs *regs)
{
	unsigned int age;

	for (age = 0; age < NR_PATHS; age++) {
		const struct call_path *path = &paths[(latest_path - age) % NR_PATHS];

		if (path_matches(path, regs))
			return path;
	}
	latest_path++;
	unwind_path(&paths[latest_path % NR_PATHS], regs);
	return &paths[latest_path % NR_PATHS];
}

/* A program chooses its own name, so only printable text is taken from it. */
static void name_program(const char *comm, union msrshim_name *name)
{
	static const char suffix[] = " (via /dev/cpu/N/msr)";
	unsigned int len;
	char c;

	*name = (union msrshim_name){};
	for (len = 0; len < TASK_COMM_LEN - 1 && (c = READ_ONCE(comm[len])); len++)
		name->text[len] = isascii(c) && isprint(c) ? c : '?';
	memcpy(name->text + len, suffix, sizeof(suffix));
}

void msrshim_name_caller(struct pt_regs *regs, struct msrshim_refusal *refusal)
{
	const struct call_path *path = find_path(regs);
	const struct msrshim_symbol *symbol;
	const char *comm = current->comm;
	struct msrshim_sender sender __uninitialized;

	/* Early in boot there is no unwinder, and so no end. */
	symbol = msrshim_symbol_at(path->end ? path->end : regs->ip);
	refusal->by_read_op = path->by_read_op;

	if (symbol->role == ROLE_DISPATCHER) {
		if (!msrshim_find_sender(refusal->msr, &sender)) {
			refusal->caller = (union msrshim_name){ "(another CPU)" };
			return;
		}
		symbol = msrshim_symbol_at(sender.return_address - 1);
		comm = sender.comm;
	}

	if (symbol->role == ROLE_DEVICE)
		name_program(comm, &refusal->caller);
	else
		refusal->caller = symbol->name;
}
