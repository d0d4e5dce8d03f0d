/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * XENPF_msr_op: let the hardware domain read, and within limits write, a few
 * thermal and energy MSRs on a physical CPU of its choice.  What RDMSR and
 * WRMSR do in any domain is unaffected.
 */

#include <xen/cpu.h>
#include <xen/guest_access.h>
#include <xen/hypercall.h>
#include <xen/init.h>
#include <xen/lib.h>
#include <xen/nospec.h>
#include <xen/param.h>
#include <xen/sched.h>
#include <xen/smp.h>

#include <asm/msr.h>
#include <asm/processor.h>

#include <public/msr-op.h>
#include <public/platform.h>

/* Xen 4.15 and 4.16 have neither. */
#ifndef cf_check
#define cf_check
#endif
#ifndef __ro_after_init
#define __ro_after_init __read_mostly
#endif

static bool __ro_after_init opt_msr_op = true;
boolean_param("msr-op", opt_msr_op);

enum { EAX, EBX, ECX, EDX };

/*
 * Every register on offer.  Never add one that tells of another domain's
 * work in fine detail, as the RAPL energy counters do (XSA-351).
 */
static struct allowed_msr {
    uint32_t msr;
    uint8_t leaf, reg, bit; /* The CPUID bit that enumerates it. */
    uint8_t nr_values;      /* Values below this may be written. */
    uint64_t shown;         /* The other bits read as 0. */
    bool present;
} allowed[] __ro_after_init = {
    { 0x19a, 1, EDX, 22,  1,  ~0ULL }, /* IA32_CLOCK_MODULATION */
    { 0x19c, 1, EDX, 22,  0,  ~0ULL }, /* IA32_THERM_STATUS */
    { 0x1a2, 6, EAX,  0,  0,  ~0ULL }, /* MSR_TEMPERATURE_TARGET */
    { 0x1b0, 6, ECX,  3, 16,  ~0ULL }, /* IA32_ENERGY_PERF_BIAS */
    { 0x1b1, 6, EAX,  6,  0,  ~0ULL }, /* IA32_PACKAGE_THERM_STATUS */
    { 0x198, 1, ECX,  7,  0, 0xffff }, /* IA32_PERF_STATUS, less its voltage */
};

static int __init cf_check msr_op_init(void)
{
    unsigned int i, r[4];

    BUILD_BUG_ON(!XENPF_MSR_LAYOUT_OK);
    BUILD_BUG_ON(sizeof(struct xenpf_msr_op) !=
                 sizeof(((struct xen_platform_op *)NULL)->u));
    BUILD_BUG_ON(ARRAY_SIZE(allowed) > XENPF_MSR_MAX_LISTED);

    for ( i = 0; i < ARRAY_SIZE(allowed); i++ )
    {
        struct allowed_msr *a = &allowed[i];

        if ( a->leaf > cpuid_eax(0) )
            continue;

        cpuid(a->leaf, &r[EAX], &r[EBX], &r[ECX], &r[EDX]);
        a->present = r[a->reg] & (1U << a->bit);
    }

    return 0;
}
__initcall(msr_op_init);

static always_inline int access_one(struct xenpf_msr_entry *e)
{
    const struct allowed_msr *a = allowed;
    uint64_t val;

    while ( a->msr != e->msr )
        if ( ++a == allowed + ARRAY_SIZE(allowed) )
            return -EPERM;

    /* Don't speculate past the table's end, to an MSR that isn't in it. */
    block_speculation();

    if ( !a->present )
        return -EOPNOTSUPP;

    if ( e->access == XENPF_MSR_WRITE )
    {
        if ( !a->nr_values )
            return -EACCES;
        if ( e->value >= a->nr_values )
            return -ERANGE;

        return wrmsr_safe(a->msr, e->value) ? -EIO : 0;
    }

#ifdef rdmsr_safe /* A macro that took an lvalue, until Xen 4.21. */
    if ( rdmsr_safe(a->msr, val) )
#else
    if ( rdmsr_safe(a->msr, &val) )
#endif
        return -EIO;

    e->value = val & a->shown;

    return 0;
}

static void get_info(struct xenpf_msr_info *info)
{
    const struct cpuinfo_x86 *c = &cpu_data[smp_processor_id()];
    unsigned int i;

    info->version = XENPF_MSR_VERSION;
    info->package = c->phys_proc_id;
    info->core = c->cpu_core_id;
    info->threads = c->x86_num_siblings;

    for ( i = 0; i < ARRAY_SIZE(allowed); i++ )
    {
        if ( !allowed[i].present )
            continue;

        if ( allowed[i].nr_values )
            info->writable |= 1U << info->nr_msrs;
        info->msr[info->nr_msrs++] = allowed[i].msr;
    }
}

/* Runs on the target CPU, perhaps in an IPI handler. */
static void cf_check execute(void *data)
{
    struct xenpf_msr_op *op = data;
    unsigned int i;

    op->cpu = smp_processor_id();

    if ( op->cmd == XENPF_MSR_CMD_INFO )
        get_info(&op->u.info);

    for ( i = 0; i < op->nr_entries; i++ )
    {
        struct xenpf_msr_entry *e = &array_access_nospec(op->u.entry, i);

        e->result = access_one(e);
    }
}

static bool entry_valid(const struct xenpf_msr_entry *e)
{
    if ( e->pad || e->result )
        return false;

    return e->access == XENPF_MSR_READ ? !e->value
                                       : e->access == XENPF_MSR_WRITE;
}

/* A malformed request is refused whole, before any register is touched. */
static int check(const struct xenpf_msr_op *op)
{
    static const struct xenpf_msr_info blank;
    unsigned int i;

    if ( op->pad || (op->flags & ~XENPF_MSR_THIS_CPU) ||
         ((op->flags & XENPF_MSR_THIS_CPU) && op->cpu) )
        return -EINVAL;

    if ( op->cmd == XENPF_MSR_CMD_INFO )
        return op->nr_entries || memcmp(&op->u.info, &blank, sizeof(blank))
               ? -EINVAL : 0;

    if ( op->cmd != XENPF_MSR_CMD_ACCESS )
        return -EOPNOTSUPP;

    if ( op->nr_entries > XENPF_MSR_MAX_ENTRIES )
        return -E2BIG;

    for ( i = 0; i < op->nr_entries; i++ )
        if ( !entry_valid(&array_access_nospec(op->u.entry, i)) )
            return -EINVAL;

    return 0;
}

static int execute_on(unsigned int cpu, struct xenpf_msr_op *op)
{
    int rc = -ENODEV;

    if ( cpu >= nr_cpu_ids )
        return rc;

    cpu = array_index_nospec(cpu, nr_cpu_ids);

    if ( !get_cpu_maps() )
        return -EBUSY;

    if ( cpu_online(cpu) )
    {
        on_selected_cpus(cpumask_of(cpu), execute, op, 1);
        rc = 0;
    }

    put_cpu_maps();

    return rc;
}

/* The caller's copy_from_guest() has checked the range. */
static always_inline int copy_back(XEN_GUEST_HANDLE_PARAM(void) u_xenpf_op,
                                   const struct xenpf_msr_op *op,
                                   size_t body_size)
{
    size_t size = offsetof(struct xenpf_msr_op, u) + body_size;

    return __copy_to_guest_offset(u_xenpf_op,
                                  offsetof(struct xen_platform_op, u),
                                  (const char *)op, size) ? -EFAULT : 0;
}

/* Not inlined, so that the short path need not save this one's registers. */
static noinline int serve_any(struct xenpf_msr_op *op,
                              XEN_GUEST_HANDLE_PARAM(void) u_xenpf_op)
{
    size_t body_size = sizeof(op->u);
    int rc = check(op);

    if ( rc )
        return rc;

    if ( op->flags & XENPF_MSR_THIS_CPU )
        execute(op);
    else if ( (rc = execute_on(op->cpu, op)) != 0 )
        return rc;

    if ( op->cmd == XENPF_MSR_CMD_ACCESS )
        body_size = sizeof(op->u.entry[0]) *
                    array_index_nospec(op->nr_entries,
                                       XENPF_MSR_MAX_ENTRIES + 1);

    return copy_back(u_xenpf_op, op, body_size);
}

static bool is_one_local_access(const struct xenpf_msr_op *op)
{
    return op->cmd == XENPF_MSR_CMD_ACCESS && op->flags == XENPF_MSR_THIS_CPU &&
           !op->cpu && op->nr_entries == 1 && !op->pad &&
           entry_valid(&op->u.entry[0]);
}

/*
 * @body is Xen's copy of the union in @u_xenpf_op.  Called without xenpf_lock,
 * since a guest reads MSRs where it cannot wait, such as in its NMI handler.
 */
int platform_msr_op(void *body, XEN_GUEST_HANDLE_PARAM(void) u_xenpf_op)
{
    struct xenpf_msr_op *op = body;

    if ( !opt_msr_op )
        return -ENOSYS;

    /* XSM_PRIV admits the control domain, which may be another one. */
    if ( !is_hardware_domain(current->domain) )
        return -EPERM;

    if ( unlikely(!is_one_local_access(op)) )
        return serve_any(op, u_xenpf_op);

    /*
     * Every RDMSR that the hardware domain forwards comes here.  The result is
     * that of serve_any(), without the cost of its loops and index masks.
     */
    op->cpu = smp_processor_id();
    op->u.entry[0].result = access_one(&op->u.entry[0]);

    return copy_back(u_xenpf_op, op, sizeof(op->u.entry[0]));
}

/*
 * Local variables:
 * mode: C
 * c-file-style: "BSD"
 * c-basic-offset: 4
 * tab-width: 4
 * indent-tabs-mode: nil
 * End:
 */
