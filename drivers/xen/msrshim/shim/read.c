// SPDX-License-Identifier: GPL-2.0-only
/* The read path. */
#include "host/host.h"
#include "shim.h"

struct msrshim_answer msrshim_read(u32 msr)
{
	u64 value;
	enum msrshim_action action = msrshim_look_up(msr, &value);
	bool forwarded = IS_ENABLED(CONFIG_XEN_DOM0) && action >= MSRSHIM_FORWARD &&
			 !msrshim_op_read_here(msr, &value);

	if (forwarded || action == MSRSHIM_STUB || action == MSRSHIM_FORWARD_OR_STUB) {
		trace_xen_msrshim_read(msr, value, forwarded);
		return msrshim_give(forwarded ? MSRSHIM_FORWARDED : MSRSHIM_STUBBED, value);
	}
	if (action == MSRSHIM_FAIL)
		return msrshim_give(MSRSHIM_FAILED, 0);
	if (action != MSRSHIM_PASS)
		return msrshim_ask_xen(msr);
	return (struct msrshim_answer){};
}
