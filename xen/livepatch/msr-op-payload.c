/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * XENPF_msr_op as a live patch.  It replaces do_platform_op() with that of the
 * grafted tree, and does at load time what a grafted Xen does at boot.
 *
 * xen-msrshim-livepatch compiles this in arch/x86 of a grafted copy of the
 * source.  Its msr-op-target.h defines TARGET_BUILD_ID, as the bytes of the
 * build id to patch.
 */

#include <xen/efi.h>
#include <xen/guest_access.h>
#include <xen/hypercall.h>
#include <xen/init.h>
#include <xen/lib.h>
#include <xen/livepatch.h>
#include <xen/livepatch_payload.h>
#include <xen/param.h>
#include <xen/sched.h>

#include <public/sysctl.h>
#include <public/version.h>

#include <xsm/xsm.h>

#include "msr-op-target.h"

/* A payload arrives after boot, so load() stands in for these. */
#undef __init
#define __init
#undef __ro_after_init
#define __ro_after_init
#undef __initcall
#define __initcall(fn)
#undef boolean_param
#define boolean_param(name, var)

#include "msr-op.c"

/*
 * The running Xen's FLASK does not know XENPF_msr_op.  A grafted one guards it
 * with the permission of XENPF_resource_op, so ask for that.
 */
#define xsm_platform_op(action, cmd) \
    xsm_platform_op(action, (cmd) == XENPF_msr_op ? XENPF_resource_op : (cmd))

/*
 * With COMPAT, platform_hypercall.c defines nothing but do_platform_op().  So
 * xenpf_lock stays Xen's own, and so do the helpers, which a tasklet may call
 * after this payload has gone.  The caller is still a native one.
 */
#define COMPAT
typedef long ret_t;
#undef copy_from_compat
#define copy_from_compat copy_from_guest
#undef copy_to_compat
#define copy_to_compat copy_to_guest
#undef guest_from_compat_handle
#define guest_from_compat_handle(to, from) ((to) = (from))

#include "platform_hypercall.c"

extern xen_commandline_t saved_cmdline;

/* One word of a command line, as boolean_param("msr-op") would take it. */
static void parse_word(const char *word, const char *end)
{
    static const char name[] = "msr-op";
    bool negated = !strncmp(word, "no-", 3);
    int value = 1;

    if ( negated )
        word += 3;

    if ( strncmp(word, name, sizeof(name) - 1) )
        return;

    word += sizeof(name) - 1;
    if ( word < end && *word++ != '=' )
        return;

    if ( word < end )
        value = parse_bool(word, end);

    if ( value >= 0 )
        opt_msr_op = value != negated;
}

static void parse_command_line(const char *line)
{
    while ( *line )
    {
        const char *end = strchr(line, ' ') ?: line + strlen(line);

        parse_word(line, end);
        line = *end ? end + 1 : end;
    }
}

/* Xen calls this with every CPU stopped, just before it patches. */
static void cf_check load(void)
{
#ifdef CONFIG_CMDLINE
    parse_command_line(CONFIG_CMDLINE);
#endif
    parse_command_line(saved_cmdline);
    msr_op_init();
}
LIVEPATCH_LOAD_HOOK(load);

static struct livepatch_func __used_section(".livepatch.funcs") patch = {
    .version = LIVEPATCH_PAYLOAD_VERSION,
    .name = "do_platform_op",
    .new_addr = do_platform_op,
    /* Xen only checks that its jump fits.  The function is far longer. */
    .old_size = 16,
};

struct build_id_note {
    Elf_Note header;
    char owner[4];
    uint8_t id[sizeof((uint8_t[]){ TARGET_BUILD_ID })];
};

#define TARGET_NOTE(name)                                                   \
    static const struct build_id_note __used_section(".livepatch." #name)   \
    name = {                                                                \
        .header = { sizeof(name.owner), sizeof(name.id), NT_GNU_BUILD_ID }, \
        .owner = "GNU",                                                     \
        .id = { TARGET_BUILD_ID },                                          \
    }

/*
 * With the first note, Xen refuses the payload on another binary.  With the
 * second, it refuses it on top of another patch, unless --nodeps is given.
 */
TARGET_NOTE(xen_depends);
TARGET_NOTE(depends);

/*
 * Local variables:
 * mode: C
 * c-file-style: "BSD"
 * c-basic-offset: 4
 * tab-width: 4
 * indent-tabs-mode: nil
 * End:
 */
