/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The states of a physical CPU (pCPU), and the words that its "state" file in
 * sysfs shows for them. xen-msrshim-check includes this header in user space,
 * so it must not depend on any kernel header.
 */
#ifndef MSRSHIM_PCPU_STATES_H
#define MSRSHIM_PCPU_STATES_H

enum msrshim_state {
	MSRSHIM_UNKNOWN,	/* neither read nor written since firmware last ran on it */
	MSRSHIM_OK,		/* read as not throttled */
	MSRSHIM_REPAIRED,	/* was throttled, and read as not throttled after a repair */
	MSRSHIM_CLEARED,	/* 0 was written, but the register cannot be read back */
	MSRSHIM_THROTTLED,	/* read as throttled */
	MSRSHIM_HELD,		/* not repaired, because ACPI's _TPC asks for throttling */
	MSRSHIM_UNREACHABLE,	/* dom0 has no way to its register */
	MSRSHIM_OFFLINE,	/* Xen has it offline */
	MSRSHIM_NR_STATES
};

/* The initialiser for an array of MSRSHIM_NR_STATES strings. These words are ABI. */
#define MSRSHIM_STATE_NAMES {			\
	[MSRSHIM_UNKNOWN] = "unknown",		\
	[MSRSHIM_OK] = "ok",			\
	[MSRSHIM_REPAIRED] = "repaired",	\
	[MSRSHIM_CLEARED] = "cleared",		\
	[MSRSHIM_THROTTLED] = "throttled",	\
	[MSRSHIM_HELD] = "held",		\
	[MSRSHIM_UNREACHABLE] = "unreachable",	\
	[MSRSHIM_OFFLINE] = "offline",		\
}

#endif
