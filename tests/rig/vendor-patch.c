// SPDX-License-Identifier: GPL-2.0-only
/* A live patch that stands for a vendor's fix: Xen's extra version becomes "-fixed". */
#include <xen/lib.h>
#include <xen/livepatch.h>

#include <public/sysctl.h>

#include "msr-op-target.h"

static const char *fixed_version(void)
{
	return "-fixed";
}

static struct livepatch_func __used_section(".livepatch.funcs") patch = {
	.version = LIVEPATCH_PAYLOAD_VERSION,
	.name = "xen_extra_version",
	.new_addr = fixed_version,
	.old_size = 9,
};

struct note {
	Elf_Note header;
	char owner[4];
	u8 id[20];
};

static const struct note __used_section(".livepatch.depends") note = {
	{ 4, 20, NT_GNU_BUILD_ID }, "GNU", { TARGET_BUILD_ID }
};

static const struct note __used_section(".livepatch.xen_depends") xen_note = {
	{ 4, 20, NT_GNU_BUILD_ID }, "GNU", { TARGET_BUILD_ID }
};
