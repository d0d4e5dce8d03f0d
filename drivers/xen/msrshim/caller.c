// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who asked for a refused access. All of it is worked out after the fault, so
 * that an access that succeeds pays nothing; and into a name at once, since a
 * driver whose probe failed is soon unloaded.
 */
#include <linux/ctype.h>
#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>
#include <asm/text-patching.h>
#include <asm/unwind.h>

#include "msrshim.h"

#define MAX_FRAMES	16
#define MAX_WORDS	64
#define KNOWN_BITS	6

enum role {
	CALLER,
	HELPER,		/* makes the access for its caller */
	DISPATCHER,	/* runs it for another CPU */
	DEVICE,		/* /dev/cpu/N/msr */
};

/* Addresses in the kernel's helpers, which never move. It saves looking them up again. */
static unsigned long known_helpers[1 << KNOWN_BITS];

static bool starts_with_any(const char *name, const char * const *prefixes)
{
	for (; *prefixes; prefixes++)
		if (strstarts(name, *prefixes))
			return true;
	return false;
}

static bool is_function(const char *name, const char *function)
{
	return strstarts(name, function) && strchr(" .", name[strlen(function)]);
}

static enum role role_of(unsigned long addr, char *name)
{
	static const char * const helpers[] = {
		"native_read_msr", "native_write_msr", "paravirt_read_msr", "paravirt_write_msr",
		"xen_read_msr", "xen_write_msr", "xen_do_read_msr", "xen_do_write_msr", "pmu_msr_",
		"rdmsr", "wrmsr", "__rdmsr", "__wrmsr", "__rwmsr", "msr_set_bit", "msr_clear_bit",
		"__flip_bit", "generic_exec_single", "smp_call_function", "__smp_call_function",
		"on_each_cpu", "csd_do_func", "return_to_handler", NULL
	};
	unsigned long *known = &known_helpers[hash_long(addr, KNOWN_BITS)];

	if (READ_ONCE(*known) == addr)
		return HELPER;

	snprintf(name, MSRSHIM_CALLER_LEN, "%ps", (void *)addr);
	if (is_function(name, "msr_read") || is_function(name, "msr_write") ||
	    is_function(name, "msr_ioctl"))
		return !strchr(name, '[') || strstr(name, "[msr]") ? DEVICE : CALLER;
	if (strstr(name, "flush_smp_call_function_queue"))
		return DISPATCHER;
	if (!strstarts(name, "msrshim_op_read") &&
	    (strchr(name, '[') || !starts_with_any(name, helpers)))
		return CALLER;

	WRITE_ONCE(*known, addr);
	return HELPER;
}

static void name_program(const struct task_struct *task, char *name)
{
	char *c;

	snprintf(name, MSRSHIM_CALLER_LEN, "%.*s (via /dev/cpu/N/msr)", TASK_COMM_LEN - 1,
		 task->comm);
	for (c = name; *c; c++)
		if (!isascii(*c) || !isprint(*c))
			*c = '?';
}

/* Another task's stack has red zones, and may be freed as we look. 0 if unreadable. */
static unsigned long peek(unsigned long addr)
{
	unsigned long word;

	pagefault_disable();
	__get_kernel_nofault(&word, addr, unsigned long, fault);
	pagefault_enable();
	return word;
fault:
	pagefault_enable();
	return 0;
}

/* If @word is the return address of a direct call, the function called. */
static unsigned long callee_of(unsigned long word)
{
	unsigned long code;

	if (word < __START_KERNEL_map + sizeof(code) || word >= MODULES_END)
		return 0;
	code = peek(word - sizeof(code));
	return (u8)(code >> 24) == CALL_INSN_OPCODE ? word + (s32)(code >> 32) : 0;
}

static struct task_struct *stack_owner(unsigned long addr)
{
	struct task_struct *process, *task;

	if (IS_ENABLED(CONFIG_VMAP_STACK) ? !is_vmalloc_addr((void *)addr) : addr < PAGE_OFFSET)
		return NULL;
	for_each_process_thread(process, task)
		if (addr - (unsigned long)READ_ONCE(task->stack) < THREAD_SIZE)
			return task;
	return NULL;
}

/*
 * rdmsr_on_cpu() and its kin keep their request on their stack, and wait for
 * us. If @request points to one for @msr, their caller's address lies above it.
 */
static bool name_requester(unsigned long request, u32 msr, char *name)
{
	unsigned long addr, top = (request | (THREAD_SIZE - 1)) + 1;
	struct task_struct *task = stack_owner(request);
	bool has_msr = false;

	if (!task || !IS_ALIGNED(request, sizeof(long)))
		return false;

	top = min(top, request + MAX_WORDS * sizeof(long));
	for (addr = request; addr < top; addr += sizeof(long)) {
		unsigned long word = peek(addr), callee = callee_of(word);
		enum role role;

		has_msr |= (u32)word == msr;
		if (!callee)
			continue;
		snprintf(name, MSRSHIM_CALLER_LEN, "%ps", (void *)callee);
		/* The _regs_ helpers' request only points to the MSR's number. */
		if (!strstr(name, "msr") || !strstr(name, "_on_cpu") ||
		    !(has_msr || strstr(name, "_regs_")))
			continue;

		role = role_of(word - 1, name);
		if (role == DEVICE)
			name_program(task, name);
		if (role == DEVICE || role == CALLER)
			return true;
	}
	return false;
}

/* The IPI handler has the request's address in a register, or a callee has saved it. */
static void name_remote_caller(const struct pt_regs *regs, u32 msr, char *name)
{
	const unsigned long saved[] = {
		regs->bx, regs->bp, regs->r12, regs->r13, regs->r14, regs->r15
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(saved) + MAX_WORDS / 2; i++) {
		unsigned long word = i < ARRAY_SIZE(saved) ? saved[i] :
				     peek(regs->sp + (i - ARRAY_SIZE(saved)) * sizeof(long));

		if (abs((long)(word - regs->sp)) > PAGE_SIZE && name_requester(word, msr, name))
			return;
	}
	strscpy(name, "(another CPU)", MSRSHIM_CALLER_LEN);
}

/* Preemption must be off. @name has room for MSRSHIM_CALLER_LEN. */
void msrshim_name_caller(struct pt_regs *regs, u32 msr, char *name)
{
	enum role role = role_of(regs->ip, name);
	struct unwind_state state;
	unsigned int depth = 0;

	unwind_start(&state, current, regs, NULL);
	for (; role == HELPER && depth < MAX_FRAMES && !unwind_done(&state); depth++) {
		unsigned long addr = unwind_get_return_address(&state);

		if (!addr)
			break;
		role = role_of(addr - 1, name);
		unwind_next_frame(&state);
	}

	if (role == DEVICE) {
		name_program(current, name);
	} else if (role == DISPATCHER) {
		rcu_read_lock();
		name_remote_caller(regs, msr, name);
		rcu_read_unlock();
	} else if (role == HELPER) {
		/* Early in boot there is no unwinder. */
		snprintf(name, MSRSHIM_CALLER_LEN, "%ps", (void *)regs->ip);
	}
}
