// SPDX-License-Identifier: GPL-2.0-only
/* Answer a read by its rule. */
#include "host.h"
#include "read.h"

DEFINE_PER_CPU(struct msrshim_counts, msrshim_counts);

struct msrshim_answer msrshim_apply(u32 msr, enum msrshim_action action, u64 value)
{
	bool forwards = action == MSRSHIM_FORWARD || action == MSRSHIM_FORWARD_OR_STUB;

	if (IS_ENABLED(CONFIG_XEN_DOM0) && forwards && !msrshim_host_read_here(msr, &value)) {
		this_cpu_inc(msrshim_counts.forwarded);
		trace_xen_msrshim_read(msr, value, true);
	} else if (action == MSRSHIM_STUB || action == MSRSHIM_FORWARD_OR_STUB) {
		this_cpu_inc(msrshim_counts.stubbed);
		trace_xen_msrshim_read(msr, value, false);
	} else {
		return (struct msrshim_answer){};
	}
	return (struct msrshim_answer){ value, true };
}
