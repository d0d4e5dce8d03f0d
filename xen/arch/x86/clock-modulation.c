/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Switch off clock modulation that firmware has left on.
 *
 * Some firmware hands CPUs over with clock modulation enabled at the reserved
 * level, which at least halves their speed.  A native OS switches it off.  The
 * hardware domain cannot read the register, and cannot reach a parked thread,
 * so Xen clears the reserved level on each CPU that it brings up.
 *
 * Any other level may be what ACPI's _TPC asks for.  Xen cannot evaluate _TPC,
 * so it reports such a level and leaves it alone.
 */

#include <xen/cpu.h>
#include <xen/init.h>
#include <xen/lib.h>
#include <xen/param.h>
#include <xen/tasklet.h>

#include <asm/msr.h>
#include <asm/processor.h>

/* Xen 4.15 and 4.16 have neither of these annotations. */
#ifndef cf_check
#define cf_check
#endif
#ifndef __ro_after_init
#define __ro_after_init __read_mostly
#endif

#define MSR_CLOCK_MODULATION    0x0000019a
#define  MODULATION_LEVEL       0x0f /* In sixteenths; 0 is reserved. */
#define  MODULATION_ENABLE      0x10

/* With clock-modulation=keep, Xen neither reads nor writes the register. */
static bool __ro_after_init opt_keep;

/*
 * What has been found since the last report: the CPUs that were cleared, the
 * CPUs that were left throttled, and a bit for each level that was left.
 */
static cpumask_t cleared, left;
static unsigned long levels_left;

static int __init cf_check parse_clock_modulation(const char *s)
{
    if ( !strcmp(s, "keep") )
        opt_keep = true;
    else if ( !strcmp(s, "clear") )
        opt_keep = false;
    else
        return -EINVAL;

    return 0;
}
custom_param("clock-modulation", parse_clock_modulation);

/* Runs on each CPU that comes up, at boot, at hotplug and after S3. */
void check_clock_modulation(void)
{
    unsigned int cpu = smp_processor_id();
    unsigned int level;
    uint64_t val;
    int rc;

    if ( opt_keep || !(cpuid_edx(1) & cpufeat_mask(X86_FEATURE_ACPI)) )
        return;

#ifdef rdmsr_safe /* A macro that took an lvalue, until Xen 4.21. */
    rc = rdmsr_safe(MSR_CLOCK_MODULATION, val);
#else
    rc = rdmsr_safe(MSR_CLOCK_MODULATION, &val);
#endif
    if ( rc || !(val & MODULATION_ENABLE) )
        return;

    level = val & MODULATION_LEVEL;
    if ( !level )
    {
        rc = wrmsr_safe(MSR_CLOCK_MODULATION, 0);
        if ( !rc )
        {
            cpumask_set_cpu(cpu, &cleared);
            return;
        }
    }

    set_bit(level, &levels_left);
    cpumask_set_cpu(cpu, &left);
}

/* Log one line for all the CPUs that have come up since the last report. */
static void cf_check report(void *unused)
{
    if ( cpumask_empty(&cleared) && cpumask_empty(&left) )
        return;

    printk(XENLOG_WARNING "Clock modulation:");
    if ( !cpumask_empty(&cleared) )
        printk(" cleared on CPUs {%*pbl}", CPUMASK_PR(&cleared));
    if ( !cpumask_empty(&left) )
        printk(" left on CPUs {%*pbl} at {%*pbl}/16", CPUMASK_PR(&left),
               MODULATION_LEVEL + 1, &levels_left);
    printk("\n");

    cpumask_clear(&cleared);
    cpumask_clear(&left);
    levels_left = 0;
}

static DECLARE_TASKLET(report_tasklet, report, NULL);

/*
 * After boot, Xen brings CPUs up from a tasklet on CPU0.  The report's tasklet
 * queues behind that one, and so runs once, after the last CPU is up.
 */
static int cf_check cpu_callback(
    struct notifier_block *nfb, unsigned long action, void *hcpu)
{
    if ( action == CPU_ONLINE )
        tasklet_schedule_on_cpu(&report_tasklet, 0);

    return NOTIFY_DONE;
}

static struct notifier_block cpu_nfb = {
    .notifier_call = cpu_callback,
};

static int __init cf_check clock_modulation_init(void)
{
    report(NULL);
    register_cpu_notifier(&cpu_nfb);

    return 0;
}
__initcall(clock_modulation_init);

/*
 * Local variables:
 * mode: C
 * c-file-style: "BSD"
 * c-basic-offset: 4
 * tab-width: 4
 * indent-tabs-mode: nil
 * End:
 */
