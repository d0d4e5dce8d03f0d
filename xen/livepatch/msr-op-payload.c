/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * XENPF_msr_op as a live patch.
 *
 * xen-msrshim-livepatch adds the hypercall to a copy of the running Xen's
 * source, with scripts/graft-xen, and compiles this file in arch/x86 of that
 * copy.  The payload replaces the running do_platform_op() with the copy's.
 * Its load hook does the setup that a Xen built with the hypercall does at
 * boot.
 *
 * The tool also writes msr-op-target.h, which defines TARGET_BUILD_ID as the
 * bytes of the running Xen's build id.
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

/*
 * A payload is loaded after boot, when init sections, initcalls and command
 * line parameters no longer work.  load() does their job instead.
 */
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
 * The running Xen's FLASK does not know XENPF_msr_op.  A Xen built with the
 * hypercall guards it with the permission for XENPF_resource_op, so ask FLASK
 * about XENPF_resource_op instead.
 */
#define xsm_platform_op(action, cmd) \
    xsm_platform_op(action, (cmd) == XENPF_msr_op ? XENPF_resource_op : (cmd))

/*
 * With COMPAT defined, platform_hypercall.c defines nothing but
 * do_platform_op().  The payload then uses the running Xen's own xenpf_lock and
 * helper functions, which matters because a tasklet may call a helper after the
 * payload has been unloaded.  The calling guest is still a native one, so the
 * compat accessors are mapped back to the native ones.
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

/*
 * Parse the command line word from @word up to @end, as boolean_param() would
 * for "msr-op".  Other words, and values that are not booleans, are ignored.
 */
static void parse_word(const char *word, const char *end)
{
    static const char name[] = "msr-op", negation[] = "no-";
    bool negated = !strncmp(word, negation, sizeof(negation) - 1);
    int value = 1;

    if ( negated )
        word += sizeof(negation) - 1;

    if ( strncmp(word, name, sizeof(name) - 1) )
        return;

    word += sizeof(name) - 1;
    if ( word < end )
    {
        if ( *word != '=' )
            return;
        word++;
    }

    if ( word < end )
        value = parse_bool(word, end);

    if ( value < 0 )
        return;

    opt_msr_op = negated ? !value : value;
}

static void parse_command_line(const char *line)
{
    const char *space = strchr(line, ' ');

    while ( space )
    {
        parse_word(line, space);
        line = space + 1;
        space = strchr(line, ' ');
    }

    parse_word(line, line + strlen(line));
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
    /* Xen only checks that its jump fits.  The real size is far larger. */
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
 * xen_depends makes Xen refuse the payload on any other Xen binary.  depends
 * makes Xen refuse it on top of another live patch, unless --nodeps is given.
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
