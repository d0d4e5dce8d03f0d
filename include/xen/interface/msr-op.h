/* SPDX-License-Identifier: MIT */
/*
 * XENPF_msr_op lets the hardware domain read a few thermal and energy MSRs on
 * any physical CPU, and write a few values to them. Linux and Xen share this
 * file.
 *
 * The caller sets xen_platform_op.cmd to XENPF_msr_op, and puts a struct
 * xenpf_msr_op in the place of that structure's union. The layout is the same
 * for 32-bit and 64-bit callers. Xen refuses a malformed request as a whole,
 * before it touches any register.
 */
#ifndef __XEN_PUBLIC_MSR_OP_H__
#define __XEN_PUBLIC_MSR_OP_H__

/*
 * The number spells "MSR\0". It is far from upstream's sequence, so that no
 * later Xen takes it for another operation.
 */
#define XENPF_msr_op			0x4d535200

#define XENPF_MSR_VERSION		1
#define XENPF_MSR_MAX_ENTRIES		7
#define XENPF_MSR_MAX_LISTED		22

/*
 * Values of xenpf_msr_op.cmd. INFO describes a CPU and lists the MSRs on offer.
 * ACCESS runs the entries in order on one CPU; a failed entry does not stop
 * the next.
 */
#define XENPF_MSR_CMD_INFO		1
#define XENPF_MSR_CMD_ACCESS		2

/*
 * A bit of xenpf_msr_op.flags: use the CPU that the caller is running on. The
 * cpu field must be 0. Xen then takes no lock, so this is safe even in an NMI.
 */
#define XENPF_MSR_THIS_CPU		0x1

/* Values of xenpf_msr_entry.access. */
#define XENPF_MSR_READ			1
#define XENPF_MSR_WRITE			2

/* One read or write, for XENPF_MSR_CMD_ACCESS. */
struct xenpf_msr_entry {
	uint32_t msr;		/* IN: the register's number */
	uint8_t access;		/* IN: XENPF_MSR_READ or XENPF_MSR_WRITE */
	uint8_t pad;		/* IN: 0 */
	int16_t result;		/* IN: 0. OUT: 0, or a negative errno */
	uint64_t value;		/* IN: what to write, or 0. OUT: what was read */
};

/* The answer to XENPF_MSR_CMD_INFO. The caller must pass it in as all zero. */
struct xenpf_msr_info {
	uint32_t version;	/* XENPF_MSR_VERSION */
	uint32_t package;	/* the CPU's package */
	uint32_t core;		/* the CPU's core within that package */
	uint32_t threads;	/* threads per core, online or not */
	uint32_t nr_msrs;	/* how many elements of msr[] are in use */
	uint32_t writable;	/* bit N is set if msr[N] accepts some writes */
	uint32_t msr[XENPF_MSR_MAX_LISTED];
};

struct xenpf_msr_op {
	uint16_t cmd;		/* IN: XENPF_MSR_CMD_* */
	uint16_t flags;		/* IN: 0 or XENPF_MSR_THIS_CPU */
	uint32_t cpu;		/* IN: Xen's CPU number. OUT: the CPU used */
	uint32_t nr_entries;	/* IN: entries in use; must be 0 for INFO */
	uint32_t pad;		/* IN: 0 */
	union {
		struct xenpf_msr_info info;
		struct xenpf_msr_entry entry[XENPF_MSR_MAX_ENTRIES];
	} u;
};

/* True if the compiler's layout matches the ABI. Linux and Xen assert this. */
#define XENPF_MSR_LAYOUT_OK (					\
	sizeof(struct xenpf_msr_op) == 128 &&			\
	offsetof(struct xenpf_msr_op, flags) == 2 &&		\
	offsetof(struct xenpf_msr_op, cpu) == 4 &&		\
	offsetof(struct xenpf_msr_op, nr_entries) == 8 &&	\
	offsetof(struct xenpf_msr_op, pad) == 12 &&		\
	offsetof(struct xenpf_msr_op, u) == 16 &&		\
	sizeof(struct xenpf_msr_entry) == 16 &&			\
	offsetof(struct xenpf_msr_entry, access) == 4 &&	\
	offsetof(struct xenpf_msr_entry, pad) == 5 &&		\
	offsetof(struct xenpf_msr_entry, result) == 6 &&	\
	offsetof(struct xenpf_msr_entry, value) == 8 &&		\
	sizeof(struct xenpf_msr_info) == 112 &&			\
	offsetof(struct xenpf_msr_info, package) == 4 &&	\
	offsetof(struct xenpf_msr_info, core) == 8 &&		\
	offsetof(struct xenpf_msr_info, threads) == 12 &&	\
	offsetof(struct xenpf_msr_info, nr_msrs) == 16 &&	\
	offsetof(struct xenpf_msr_info, writable) == 20 &&	\
	offsetof(struct xenpf_msr_info, msr) == 24)

#endif /* __XEN_PUBLIC_MSR_OP_H__ */
