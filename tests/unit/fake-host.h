/* SPDX-License-Identifier: GPL-2.0-only */
/* A host of four pCPUs behind a fake hypercall and fake pins, for the real cure and timing. */
#include "pcpu/internal.h"

#define NR_FAKES 4

struct fake_pcpu {
	u64 modulation, epb, status, package_status, target;
	u64 perf_status;
	bool offline, other_pool, tpc, ignores_writes;
	bool no_acpi_objects;
	bool hot;			/* it has gaps that no write ends */
	bool disturbed_after;		/* the sample just after a write shows nothing of gaps */
	bool governor_steps, sped_up;	/* its clock rate doubles at a write, for a moment */
	unsigned int calls_until_offline;	/* hypercalls left, or 0 for no limit */
	unsigned int writes, pins;	/* of 0x19a or EPB: all, and those through a pin */
	unsigned int reads;
	unsigned int tpc_evaluations;
};

extern struct fake_host {
	bool hypercall;		/* Xen has it; the driver finds out for itself */
	bool can_pin, cannot_pause;
	bool drops_pinned_writes, lacks_modulation, hides_ratio;
	bool has_sensors;	/* without the hypercall too */
	bool stub_is_zero;	/* what the shim was last told */
	int stub_epb;
	bool threads;		/* pCPUs 0-1 are a core, and 2-3 */
	bool gapless;		/* modulation lowers the clock rate */
	unsigned int pauses_tried;
	bool disturbed;		/* timings give no verdict */
	unsigned int busy;	/* so many writes fail with EBUSY */
	unsigned int epb_busy;	/* the same, for the energy bias alone */
	struct fake_pcpu pcpu[NR_FAKES];
} fake;

extern const struct msrshim_pin_ops fake_pin_ops;
