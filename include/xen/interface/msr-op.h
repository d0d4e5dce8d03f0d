/* SPDX-License-Identifier: MIT */
/*
 * XENPF_msr_op: the hardware domain's access to a few thermal and energy MSRs
 * of a physical CPU. Linux and Xen share this file.
 *
 * struct xenpf_msr_op takes the place of the union in struct xen_platform_op.
 * It has one layout for 32-bit and 64-bit callers.
 */
#ifndef __XEN_PUBLIC_MSR_OP_H__
#define __XEN_PUBLIC_MSR_OP_H__

/* "MSR\0": far from upstream's sequence, so that no later Xen mistakes it. */
#define XENPF_msr_op			0x4d535200

#define XENPF_MSR_VERSION		1
#define XENPF_MSR_MAX_ENTRIES		7
#define XENPF_MSR_MAX_LISTED		22

/* xenpf_msr_op.cmd */
#define XENPF_MSR_CMD_INFO		1
#define XENPF_MSR_CMD_ACCESS		2

/* xenpf_msr_op.flags: the CPU that the caller is on; cpu must be 0. */
#define XENPF_MSR_THIS_CPU		0x1

/* xenpf_msr_entry.access */
#define XENPF_MSR_READ			1
#define XENPF_MSR_WRITE			2

struct xenpf_msr_entry {
	uint32_t msr;		/* IN */
	uint8_t access;		/* IN */
	uint8_t pad;		/* IN: 0 */
	int16_t result;		/* IN: 0. OUT: 0, or a negative errno */
	uint64_t value;		/* IN: what to write, or 0. OUT: what was read */
};

/* IN: all 0 */
struct xenpf_msr_info {
	uint32_t version;
	uint32_t package;
	uint32_t core;		/* within the package */
	uint32_t threads;	/* per core, online or not */
	uint32_t nr_msrs;
	uint32_t writable;	/* bit N: msr[N] takes some values */
	uint32_t msr[XENPF_MSR_MAX_LISTED];
};

struct xenpf_msr_op {
	uint16_t cmd;		/* IN */
	uint16_t flags;		/* IN */
	uint32_t cpu;		/* IN: Xen's CPU number. OUT: the one used */
	uint32_t nr_entries;	/* IN: 0 for INFO; later entries are ignored */
	uint32_t pad;		/* IN: 0 */
	union {
		struct xenpf_msr_info info;
		struct xenpf_msr_entry entry[XENPF_MSR_MAX_ENTRIES];
	} u;
};

/* True if the compiler lays the ABI out as specified. Each side asserts it. */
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
