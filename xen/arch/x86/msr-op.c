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

/* Xen 4.15 and 4.16 have neither of these annotations. */
#ifndef cf_check
#define cf_check
#endif
#ifndef __ro_after_init
#define __ro_after_init __read_mostly
#endif

static bool __ro_after_init opt_msr_op = true;
boolean_param("msr-op", opt_msr_op);

enum { EAX, EBX, ECX, EDX };

#define ALL_BITS (~0ULL)

/*
 * Every register that the hypercall offers.  Never add a register that reveals
 * another domain's work in fine detail, as the RAPL energy counters do
 * (XSA-351).
 */
static struct allowed_msr {
    uint32_t msr;
    uint8_t leaf, reg, bit; /* The CPUID bit that enumerates the MSR. */
    uint8_t nr_values;      /* Values below this may be written; 0 for none. */
    uint64_t read_mask;     /* The other bits read as 0. */
    bool present;           /* CPUID shows the MSR.  Set by msr_op_init(). */
} allowed[] __ro_after_init = {
    {
        .msr = 0x19a, /* IA32_CLOCK_MODULATION */
        .leaf = 1, .reg = EDX, .bit = 22,
        .nr_values = 1, /* Throttling may be switched off, but never on. */
        .read_mask = ALL_BITS,
    },
    {
        .msr = 0x19c, /* IA32_THERM_STATUS */
        .leaf = 1, .reg = EDX, .bit = 22,
        .read_mask = ALL_BITS,
    },
    {
        .msr = 0x1a2, /* MSR_TEMPERATURE_TARGET */
        .leaf = 6, .reg = EAX, .bit = 0,
        .read_mask = ALL_BITS,
    },
    {
        .msr = 0x1b0, /* IA32_ENERGY_PERF_BIAS */
        .leaf = 6, .reg = ECX, .bit = 3,
        .nr_values = 16,
        .read_mask = ALL_BITS,
    },
    {
        .msr = 0x1b1, /* IA32_PACKAGE_THERM_STATUS */
        .leaf = 6, .reg = EAX, .bit = 6,
        .read_mask = ALL_BITS,
    },
    {
        .msr = 0x198, /* IA32_PERF_STATUS */
        .leaf = 1, .reg = ECX, .bit = 7,
        .read_mask = 0xffff, /* The clock ratio, but not the voltage. */
    },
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

static always_inline const struct allowed_msr *find_allowed(uint32_t msr)
{
    const struct allowed_msr *a;

    for ( a = allowed; a < allowed + ARRAY_SIZE(allowed); a++ )
        if ( a->msr == msr )
            return a;

    return NULL;
}

/* Read or write one MSR on this CPU.  Returns the entry's result. */
static always_inline int access_one(struct xenpf_msr_entry *e)
{
    const struct allowed_msr *a = find_allowed(e->msr);
    uint64_t val;

    if ( !a )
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
        if ( wrmsr_safe(a->msr, e->value) )
            return -EIO;

        return 0;
    }

#ifdef rdmsr_safe /* A macro that took an lvalue, until Xen 4.21. */
    if ( rdmsr_safe(a->msr, val) )
#else
    if ( rdmsr_safe(a->msr, &val) )
#endif
        return -EIO;

    e->value = val & a->read_mask;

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
        info->msr[info->nr_msrs] = allowed[i].msr;
        info->nr_msrs++;
    }
}

/* Carry out a valid request.  Runs on the target CPU, perhaps in an IPI. */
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

    if ( e->access == XENPF_MSR_READ )
        return !e->value;

    return e->access == XENPF_MSR_WRITE;
}

/* A malformed request is refused whole, before any register is touched. */
static int check_request(const struct xenpf_msr_op *op)
{
    static const struct xenpf_msr_info blank;
    unsigned int i;

    if ( op->pad || (op->flags & ~XENPF_MSR_THIS_CPU) )
        return -EINVAL;

    if ( (op->flags & XENPF_MSR_THIS_CPU) && op->cpu )
        return -EINVAL;

    if ( op->cmd == XENPF_MSR_CMD_INFO )
    {
        if ( op->nr_entries || memcmp(&op->u.info, &blank, sizeof(blank)) )
            return -EINVAL;

        return 0;
    }

    if ( op->cmd != XENPF_MSR_CMD_ACCESS )
        return -EOPNOTSUPP;

    if ( op->nr_entries > XENPF_MSR_MAX_ENTRIES )
        return -E2BIG;

    for ( i = 0; i < op->nr_entries; i++ )
        if ( !entry_valid(&array_access_nospec(op->u.entry, i)) )
            return -EINVAL;

    return 0;
}

/* Run execute() on @cpu and wait for it, with CPU hotplug held off. */
static int execute_on(unsigned int cpu, struct xenpf_msr_op *op)
{
    int rc = -ENODEV;

    if ( cpu >= nr_cpu_ids )
        return -ENODEV;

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

/*
 * Copy the request's header, and @body_size bytes of its union, to the guest.
 * do_platform_op() has already checked the range, in its copy_from_guest().
 */
static always_inline int copy_back(XEN_GUEST_HANDLE_PARAM(void) u_xenpf_op,
                                   const struct xenpf_msr_op *op,
                                   size_t body_size)
{
    size_t size = offsetof(struct xenpf_msr_op, u) + body_size;

    if ( __copy_to_guest_offset(u_xenpf_op, offsetof(struct xen_platform_op, u),
                                (const char *)op, size) )
        return -EFAULT;

    return 0;
}

/*
 * Handle a request of any kind.  Not inlined, so that the fast path in
 * platform_msr_op() need not save the registers that this function uses.
 */
static noinline int slow_path(struct xenpf_msr_op *op,
                              XEN_GUEST_HANDLE_PARAM(void) u_xenpf_op)
{
    size_t body_size = sizeof(op->u);
    int rc = check_request(op);

    if ( rc )
        return rc;

    if ( op->flags & XENPF_MSR_THIS_CPU )
        execute(op);
    else
    {
        rc = execute_on(op->cpu, op);
        if ( rc )
            return rc;
    }

    if ( op->cmd == XENPF_MSR_CMD_ACCESS )
        body_size = sizeof(op->u.entry[0]) *
                    array_index_nospec(op->nr_entries,
                                       XENPF_MSR_MAX_ENTRIES + 1);

    return copy_back(u_xenpf_op, op, body_size);
}

/* Is this a valid request for a single access on the caller's own CPU? */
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

    /* XSM_PRIV admits the control domain, which may be a different domain. */
    if ( !is_hardware_domain(current->domain) )
        return -EPERM;

    if ( unlikely(!is_one_local_access(op)) )
        return slow_path(op, u_xenpf_op);

    /*
     * The fast path, taken by every RDMSR that the hardware domain forwards.
     * It gives the same result as slow_path(), without the cost of that
     * function's loops and index masks.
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
