// SPDX-License-Identifier: GPL-2.0-only
/*
 * A module's hook on rdmsr_safe_on_cpu() and related functions, which send another CPU a
 * request for an MSR access. If the shim knows the result of a read, the hook returns it and
 * skips the function. Otherwise it tells the audit who sent the request.
 *
 * Unlike the paravirt read ops, these functions can be traced in any kind of domain.
 */
#include "audit/audit.h"
#include "msrshim_ftrace_request.h"
#include "shim/shim.h"

#ifdef MSRSHIM_CAN_TRACE_FAULTS
/* A function that the hook can answer for. Its arguments are a CPU, an MSR and the output. */
struct reader {
	const void *function;
	bool safe;	/* the function returns an error if the read faults */
	bool halves;	/* the output is two pointers to u32, instead of one to u64 */
};

static const struct reader readers[] = {
#ifdef MSRSHIM_HAVE_SAFE_ON_CPU_HALVES
	{ .function = rdmsr_safe_on_cpu, .safe = true, .halves = true },
#endif
	{ .function = rdmsrq_safe_on_cpu, .safe = true },
#ifdef MSRSHIM_HAVE_ON_CPU_HALVES
	{ .function = rdmsr_on_cpu, .halves = true },
#endif
	{ .function = rdmsrq_on_cpu },
};

/*
 * Returns the reader that ftrace called from @ip, or NULL for any other hooked function.
 * ftrace's call is the first instruction of a function, or follows its ENDBR.
 */
static const struct reader *reader_at(unsigned long ip)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(readers); i++)
		if (ip - (unsigned long)readers[i].function < MCOUNT_INSN_SIZE)
			return &readers[i];
	return NULL;
}

/* One of these two runs instead of a reader that has been answered, to supply its return value. */
static int read_succeeded(void)
{
	return 0;
}

static int read_failed(void)
{
	return -EIO;
}

/*
 * If the answer is known, store it as the function at @ip would, skip that function and
 * return true. @args holds the function's arguments: di is the CPU, si is the MSR, and dx
 * and cx point to the output.
 */
static bool answer_request(unsigned long ip, struct pt_regs *args)
{
	const struct reader *reader = reader_at(ip);
	struct msrshim_answer answer;

	if (!reader)
		return false;
	answer = msrshim_read_for(args->di, args->si);
	if (!answer.given)
		return false;

	if (reader->halves) {
		*(u32 *)args->dx = lower_32_bits(answer.value);
		*(u32 *)args->cx = upper_32_bits(answer.value);
	} else {
		*(u64 *)args->dx = answer.value;
	}
	if (answer.err && reader->safe)
		args->ip = (unsigned long)read_failed;
	else
		args->ip = (unsigned long)read_succeeded;
	return true;
}

/* Some hooked functions take a pointer, to a cpumask or to registers, instead of a CPU or MSR. */
static u32 number_or_any(unsigned long argument)
{
	if (argument >= PAGE_OFFSET)
		return MSRSHIM_ANY;
	return argument;
}

void msrshim_on_request(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	struct pt_regs *args = msrshim_saved_regs(fregs);

	/* msrshim_answers_requests is set only once ftrace has allowed this hook to redirect. */
	if (msrshim_may_answer(args->si) && READ_ONCE(msrshim_answers_requests)) {
		if (answer_request(ip, args))
			return;
	}
	if (MSRSHIM_AUDITS)
		msrshim_note_sender(number_or_any(args->di), number_or_any(args->si), parent_ip);
}
#endif
