/* SPDX-License-Identifier: GPL-2.0-only */
/* What the shim's files share. */
#ifndef MSRSHIM_SHIM_INTERNAL_H
#define MSRSHIM_SHIM_INTERNAL_H

#include "shim.h"

enum msrshim_action msrshim_look_up(u32 msr, u64 *value);
int msrshim_install(const struct msrshim_rules *set);
bool msrshim_raw_read_faults(u32 msr);

#endif
