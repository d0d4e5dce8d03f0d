/* SPDX-License-Identifier: GPL-2.0-only */
/* The driver's trace events. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM xen_msrshim

#if !defined(MSRSHIM_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define MSRSHIM_TRACE_H

#include <linux/tracepoint.h>

/* Room for the name of a function and its module, or of a program. */
#define MSRSHIM_CALLER_LEN 64

/* A rule has answered a read, with a stub or with the host's value. */
TRACE_EVENT(xen_msrshim_read,
	    TP_PROTO(u32 msr, u64 value, bool forwarded),
	    TP_ARGS(msr, value, forwarded),
	    TP_STRUCT__entry(__field(u64, value)
			     __field(u32, msr)
			     __field(bool, forwarded)),
	    TP_fast_assign(__entry->value = value;
			   __entry->msr = msr;
			   __entry->forwarded = forwarded;),
	    TP_printk("msr=0x%x value=0x%llx from=%s", __entry->msr, __entry->value,
		      __entry->forwarded ? "host" : "stub")
);

/* The driver has tried to write an MSR of a pCPU. */
TRACE_EVENT(xen_msrshim_write,
	    TP_PROTO(unsigned int pcpu, u32 msr, u64 value, int err),
	    TP_ARGS(pcpu, msr, value, err),
	    TP_STRUCT__entry(__field(u64, value)
			     __field(unsigned int, pcpu)
			     __field(u32, msr)
			     __field(int, err)),
	    TP_fast_assign(__entry->value = value;
			   __entry->pcpu = pcpu;
			   __entry->msr = msr;
			   __entry->err = err;),
	    TP_printk("pcpu=%u msr=0x%x value=0x%llx err=%d",
		      __entry->pcpu, __entry->msr, __entry->value, __entry->err)
);

/* The audit has seen an access that Xen refused. */
TRACE_EVENT(xen_msrshim_refused,
	    TP_PROTO(u32 msr, bool write, const char *caller),
	    TP_ARGS(msr, write, caller),
	    TP_STRUCT__entry(__field(u32, msr)
			     __field(bool, write)
			     __array(char, caller, MSRSHIM_CALLER_LEN)),
	    TP_fast_assign(__entry->msr = msr;
			   __entry->write = write;
			   strscpy(__entry->caller, caller, MSRSHIM_CALLER_LEN);),
	    TP_printk("msr=0x%x access=%s caller=%s", __entry->msr,
		      __entry->write ? "write" : "read", __entry->caller)
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
