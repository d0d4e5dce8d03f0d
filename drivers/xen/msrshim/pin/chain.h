/* SPDX-License-Identifier: GPL-2.0-only */
/* Work of a known length: additions that each wait for the last take one cycle apiece. */
#ifndef MSRSHIM_CHAIN_H
#define MSRSHIM_CHAIN_H

#include <linux/stringify.h>

#define CHAIN_ADDITIONS 128	/* in a round */

static __always_inline void run_chain(unsigned long rounds)
{
	unsigned long sum = 1;

	/* Register to register: some CPUs fold additions of a constant. */
	asm volatile("1: .rept " __stringify(CHAIN_ADDITIONS) "\n"
		     "add %[sum], %[sum]\n"
		     ".endr\n"
		     "dec %[rounds]\n"
		     "jnz 1b"
		     : [sum] "+r" (sum), [rounds] "+r" (rounds) : : "cc");
}

#endif
