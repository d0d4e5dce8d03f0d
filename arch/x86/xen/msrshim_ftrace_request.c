// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a module runs at the start of rdmsr_safe_on_cpu() and its relatives, which ask
 * another CPU for an MSR access. These can be traced in any kind of domain.
 */
#include "audit/audit.h"
#include "msrshim_ftrace_request.h"
#include "shim/shim.h"

#ifdef MSRSHIM_CAN_TRACE_FAULTS
/* A function whose arguments are a CPU, an MSR, and where to put the value. */
struct reader {
	const void *function;
	bool safe;	/* it returns an error if the read faults */
	bool halves;	/* it takes two pointers to u32, and not one to u64 */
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

/* @ip is ftrace's call, which is a function's first instruction or follows its ENDBR. */
static const struct reader *reader_at(unsigned long ip)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(readers); i++)
		if (ip - (unsigned long)readers[i].function < MCOUNT_INSN_SIZE)
			return &readers[i];
	return NULL;
}

/* One of these two runs in the place of a reader that has been answered. */
static int read_succeeded(void)
{
	return 0;
}

static int read_failed(void)
{
	return -EIO;
}

/* If the answer is known, store it as the function at @ip would, and skip that function. */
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

/* Some of the hooked functions take a pointer in the place of the CPU or of the MSR. */
static u32 number_or_any(unsigned long argument)
{
	return argument >= PAGE_OFFSET ? MSRSHIM_ANY : argument;
}

void msrshim_on_request(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	struct pt_regs *args = msrshim_saved_regs(fregs);

	if (msrshim_may_answer(args->si) && READ_ONCE(msrshim_answers_requests) &&
	    answer_request(ip, args))
		return;
	if (MSRSHIM_AUDITS)
		msrshim_note_sender(number_or_any(args->di), number_or_any(args->si), parent_ip);
}
#endif
