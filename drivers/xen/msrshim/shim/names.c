// SPDX-License-Identifier: GPL-2.0-only
/* What is known of a register from its number alone. */
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "rule.h"

/* Linux's and the vendors' spellings. The first is the one shown. */
static const struct {
	u32 msr;
	const char *name, *alias;
} names[] = {
	{ 0x00000010, "IA32_TIME_STAMP_COUNTER", "IA32_TSC" },
	{ 0x00000017, "IA32_PLATFORM_ID" },
	{ 0x0000001b, "IA32_APIC_BASE", "IA32_APICBASE" },
	{ 0x0000002a, "IA32_EBL_CR_POWERON" },
	{ 0x0000002c, "MSR_EBC_FREQUENCY_ID" },
	{ 0x00000033, "MSR_TEST_CTRL", "MSR_MEMORY_CTRL" },
	{ 0x00000034, "MSR_SMI_COUNT" },
	{ 0x00000035, "MSR_CORE_THREAD_COUNT" },
	{ 0x0000003a, "IA32_FEATURE_CONTROL", "IA32_FEAT_CTL" },
	{ 0x0000003b, "IA32_TSC_ADJUST" },
	{ 0x00000048, "IA32_SPEC_CTRL" },
	{ 0x00000049, "IA32_PRED_CMD" },
	{ 0x0000004e, "MSR_PPIN_CTL" },
	{ 0x0000004f, "MSR_PPIN" },
	{ 0x0000008b, "IA32_BIOS_SIGN_ID", "IA32_UCODE_REV" },
	{ 0x000000bc, "MSR_MISC_PACKAGE_CTRL" },
	{ 0x000000cd, "MSR_FSB_FREQ" },
	{ 0x000000ce, "MSR_PLATFORM_INFO", "MSR_INTEL_PLATFORM_INFO" },
	{ 0x000000cf, "IA32_CORE_CAPABILITIES", "IA32_CORE_CAPS" },
	{ 0x000000e1, "IA32_UMWAIT_CONTROL" },
	{ 0x000000e2, "MSR_PKG_CST_CONFIG_CONTROL" },
	{ 0x000000e7, "IA32_MPERF" },
	{ 0x000000e8, "IA32_APERF" },
	{ 0x000000fe, "IA32_MTRRCAP" },
	{ 0x0000010a, "IA32_ARCH_CAPABILITIES" },
	{ 0x0000010b, "IA32_FLUSH_CMD" },
	{ 0x00000122, "IA32_TSX_CTRL" },
	{ 0x00000123, "IA32_MCU_OPT_CTRL" },
	{ 0x00000140, "MSR_MISC_FEATURES_ENABLES" },
	{ 0x00000150, "MSR_OC_MAILBOX" },
	{ 0x00000179, "IA32_MCG_CAP" },
	{ 0x0000017a, "IA32_MCG_STATUS" },
	{ 0x00000198, "IA32_PERF_STATUS" },
	{ 0x00000199, "IA32_PERF_CTL" },
	{ 0x0000019a, "IA32_CLOCK_MODULATION", "IA32_THERM_CONTROL" },
	{ 0x0000019b, "IA32_THERM_INTERRUPT" },
	{ 0x0000019c, "IA32_THERM_STATUS" },
	{ 0x0000019d, "MSR_THERM2_CTL" },
	{ 0x000001a0, "IA32_MISC_ENABLE" },
	{ 0x000001a2, "MSR_TEMPERATURE_TARGET" },
	{ 0x000001a4, "MSR_MISC_FEATURE_CONTROL" },
	{ 0x000001a6, "MSR_OFFCORE_RSP_0" },
	{ 0x000001a7, "MSR_OFFCORE_RSP_1" },
	{ 0x000001aa, "MSR_MISC_PWR_MGMT" },
	{ 0x000001ad, "MSR_TURBO_RATIO_LIMIT" },
	{ 0x000001ae, "MSR_TURBO_RATIO_LIMIT1" },
	{ 0x000001af, "MSR_TURBO_RATIO_LIMIT2" },
	{ 0x000001b0, "IA32_ENERGY_PERF_BIAS", "EPB" },
	{ 0x000001b1, "IA32_PACKAGE_THERM_STATUS" },
	{ 0x000001b2, "IA32_PACKAGE_THERM_INTERRUPT" },
	{ 0x000001c8, "MSR_LBR_SELECT" },
	{ 0x000001c9, "MSR_LBR_TOS" },
	{ 0x000001d9, "IA32_DEBUGCTL", "IA32_DEBUGCTLMSR" },
	{ 0x000001fc, "MSR_POWER_CTL" },
	{ 0x00000277, "IA32_PAT", "IA32_CR_PAT" },
	{ 0x00000345, "IA32_PERF_CAPABILITIES" },
	{ 0x000003f8, "MSR_PKG_C3_RESIDENCY" },
	{ 0x000003f9, "MSR_PKG_C6_RESIDENCY" },
	{ 0x000003fa, "MSR_PKG_C7_RESIDENCY", "MSR_ATOM_PKG_C6_RESIDENCY" },
	{ 0x000003fc, "MSR_CORE_C3_RESIDENCY" },
	{ 0x000003fd, "MSR_CORE_C6_RESIDENCY" },
	{ 0x000003fe, "MSR_CORE_C7_RESIDENCY" },
	{ 0x000003ff, "MSR_KNL_CORE_C6_RESIDENCY" },
	{ 0x00000601, "MSR_VR_CURRENT_CONFIG" },
	{ 0x00000606, "MSR_RAPL_POWER_UNIT" },
	{ 0x0000060a, "MSR_PKGC3_IRTL" },
	{ 0x0000060b, "MSR_PKGC6_IRTL" },
	{ 0x0000060c, "MSR_PKGC7_IRTL" },
	{ 0x0000060d, "MSR_PKG_C2_RESIDENCY" },
	{ 0x00000610, "MSR_PKG_POWER_LIMIT" },
	{ 0x00000611, "MSR_PKG_ENERGY_STATUS" },
	{ 0x00000613, "MSR_PKG_PERF_STATUS" },
	{ 0x00000614, "MSR_PKG_POWER_INFO" },
	{ 0x00000618, "MSR_DRAM_POWER_LIMIT" },
	{ 0x00000619, "MSR_DRAM_ENERGY_STATUS" },
	{ 0x0000061b, "MSR_DRAM_PERF_STATUS" },
	{ 0x0000061c, "MSR_DRAM_POWER_INFO" },
	{ 0x00000620, "MSR_UNCORE_RATIO_LIMIT" },
	{ 0x00000621, "MSR_UNCORE_PERF_STATUS" },
	{ 0x00000630, "MSR_PKG_C8_RESIDENCY" },
	{ 0x00000631, "MSR_PKG_C9_RESIDENCY" },
	{ 0x00000632, "MSR_PKG_C10_RESIDENCY" },
	{ 0x00000633, "MSR_PKGC8_IRTL" },
	{ 0x00000634, "MSR_PKGC9_IRTL" },
	{ 0x00000635, "MSR_PKGC10_IRTL" },
	{ 0x00000638, "MSR_PP0_POWER_LIMIT" },
	{ 0x00000639, "MSR_PP0_ENERGY_STATUS" },
	{ 0x0000063a, "MSR_PP0_POLICY" },
	{ 0x0000063b, "MSR_PP0_PERF_STATUS" },
	{ 0x00000640, "MSR_PP1_POWER_LIMIT" },
	{ 0x00000641, "MSR_PP1_ENERGY_STATUS" },
	{ 0x00000642, "MSR_PP1_POLICY" },
	{ 0x00000648, "MSR_CONFIG_TDP_NOMINAL" },
	{ 0x00000649, "MSR_CONFIG_TDP_LEVEL_1" },
	{ 0x0000064a, "MSR_CONFIG_TDP_LEVEL_2" },
	{ 0x0000064b, "MSR_CONFIG_TDP_CONTROL" },
	{ 0x0000064c, "MSR_TURBO_ACTIVATION_RATIO" },
	{ 0x0000064d, "MSR_PLATFORM_ENERGY_STATUS", "MSR_PLATFORM_ENERGY_COUNTER" },
	{ 0x0000064e, "MSR_PPERF" },
	{ 0x0000064f, "MSR_PERF_LIMIT_REASONS" },
	{ 0x00000650, "MSR_SECONDARY_TURBO_RATIO_LIMIT" },
	{ 0x00000658, "MSR_PKG_WEIGHTED_CORE_C0_RES" },
	{ 0x00000659, "MSR_PKG_ANY_CORE_C0_RES" },
	{ 0x0000065a, "MSR_PKG_ANY_GFXE_C0_RES" },
	{ 0x0000065b, "MSR_PKG_BOTH_CORE_GFXE_C0_RES" },
	{ 0x00000660, "MSR_CORE_C1_RES" },
	{ 0x00000664, "MSR_MODULE_C6_RES_MS" },
	{ 0x00000668, "MSR_CC6_DEMOTION_POLICY_CONFIG" },
	{ 0x00000669, "MSR_MC6_DEMOTION_POLICY_CONFIG" },
	{ 0x0000066a, "MSR_ATOM_CORE_RATIOS" },
	{ 0x0000066b, "MSR_ATOM_CORE_VIDS" },
	{ 0x0000066c, "MSR_ATOM_CORE_TURBO_RATIOS" },
	{ 0x0000066d, "MSR_ATOM_CORE_TURBO_VIDS" },
	{ 0x00000690, "MSR_CORE_PERF_LIMIT_REASONS" },
	{ 0x000006b0, "MSR_GFX_PERF_LIMIT_REASONS" },
	{ 0x000006b1, "MSR_RING_PERF_LIMIT_REASONS" },
	{ 0x000006e0, "IA32_TSC_DEADLINE" },
	{ 0x00000770, "IA32_PM_ENABLE" },
	{ 0x00000771, "IA32_HWP_CAPABILITIES" },
	{ 0x00000772, "MSR_HWP_REQUEST_PKG" },
	{ 0x00000773, "MSR_HWP_INTERRUPT" },
	{ 0x00000774, "IA32_HWP_REQUEST" },
	{ 0x00000777, "IA32_HWP_STATUS" },
	{ 0x00000da0, "IA32_XSS" },
	{ 0x00000db0, "MSR_PKG_HDC_CTL" },
	{ 0x00000db1, "MSR_PM_CTL1" },
	{ 0x000017d0, "IA32_HW_FEEDBACK_PTR" },
	{ 0x000017d1, "IA32_HW_FEEDBACK_CONFIG" },
	{ 0xc0000080, "IA32_EFER" },
	{ 0xc0000081, "IA32_STAR" },
	{ 0xc0000082, "IA32_LSTAR" },
	{ 0xc0000083, "IA32_CSTAR" },
	{ 0xc0000084, "IA32_FMASK", "MSR_SYSCALL_MASK" },
	{ 0xc0000086, "MSR_K6_EPMR" },
	{ 0xc0000087, "MSR_K6_PSOR" },
	{ 0xc00000e9, "MSR_F17H_IRPERF" },
	{ 0xc0000100, "IA32_FS_BASE" },
	{ 0xc0000101, "IA32_GS_BASE" },
	{ 0xc0000102, "IA32_KERNEL_GS_BASE" },
	{ 0xc0000103, "IA32_TSC_AUX" },
	{ 0xc0010010, "MSR_AMD64_SYSCFG" },
	{ 0xc0010015, "MSR_K7_HWCR" },
	{ 0xc001001a, "MSR_K8_TOP_MEM1" },
	{ 0xc001001b, "MSR_K7_CLK_CTL" },
	{ 0xc001001d, "MSR_K8_TOP_MEM2" },
	{ 0xc001001f, "MSR_AMD64_NB_CFG" },
	{ 0xc0010041, "MSR_K7_FID_VID_CTL" },
	{ 0xc0010042, "MSR_K7_FID_VID_STATUS" },
	{ 0xc0010055, "MSR_K8_INT_PENDING_MSG", "MSR_K8_ENABLE_C1E" },
	{ 0xc0010058, "MSR_FAM10H_MMIO_CONF_BASE" },
	{ 0xc0010061, "MSR_K8_PSTATE_LIMIT" },
	{ 0xc0010062, "MSR_AMD_PERF_CTL", "MSR_K8_PSTATE_CTRL" },
	{ 0xc0010063, "MSR_AMD_PERF_STATUS", "MSR_K8_PSTATE_STATUS" },
	{ 0xc0010064, "MSR_AMD_PSTATE_DEF_BASE", "MSR_K8_PSTATE0" },
	{ 0xc0010065, "MSR_K8_PSTATE1" },
	{ 0xc0010066, "MSR_K8_PSTATE2" },
	{ 0xc0010067, "MSR_K8_PSTATE3" },
	{ 0xc0010068, "MSR_K8_PSTATE4" },
	{ 0xc0010069, "MSR_K8_PSTATE5" },
	{ 0xc001006a, "MSR_K8_PSTATE6" },
	{ 0xc001006b, "MSR_K8_PSTATE7" },
	{ 0xc001007a, "MSR_F15H_CU_PWR_ACCUMULATOR" },
	{ 0xc001007b, "MSR_F15H_CU_MAX_PWR_ACCUMULATOR" },
	{ 0xc0010112, "MSR_K8_TSEG_ADDR" },
	{ 0xc0010280, "MSR_F15H_PTSC" },
	{ 0xc0010296, "MSR_AMD_CSTATE_CFG" },
	{ 0xc0010299, "MSR_AMD_RAPL_POWER_UNIT" },
	{ 0xc001029a, "MSR_AMD_CORE_ENERGY_STATUS" },
	{ 0xc001029b, "MSR_AMD_PKG_ENERGY_STATUS" },
	{ 0xc00102b0, "MSR_AMD_CPPC_CAP1" },
	{ 0xc00102b1, "MSR_AMD_CPPC_ENABLE" },
	{ 0xc00102b2, "MSR_AMD_CPPC_CAP2" },
	{ 0xc00102b3, "MSR_AMD_CPPC_REQ" },
	{ 0xc00102b4, "MSR_AMD_CPPC_STATUS" },
	{ 0xc0011003, "MSR_AMD_THRM_FEATURE_MASK" },
	{ 0xc0011020, "MSR_AMD64_LS_CFG" },
	{ 0xc0011029, "MSR_AMD64_DE_CFG" },
	{ 0xc001102c, "MSR_F15H_EX_CFG", "MSR_AMD64_EX_CFG" },
};

/* A made-up value for one of these could crash Linux or switch off a mitigation. */
static const struct {
	u32 first, last;
} protected[] = {
	{ 0x00000010, 0x00000010 },	/* TSC */
	{ 0x0000001b, 0x0000001b },	/* APIC base */
	{ 0x0000003a, 0x0000003b },	/* feature control, TSC adjust */
	{ 0x00000048, 0x00000049 },	/* speculation control */
	{ 0x00000079, 0x00000079 },	/* microcode */
	{ 0x0000008b, 0x0000008b },
	{ 0x000000cf, 0x000000cf },	/* core capabilities */
	{ 0x000000fe, 0x000000fe },	/* MTRR capabilities */
	{ 0x0000010a, 0x0000010f },	/* vulnerabilities and their mitigations */
	{ 0x00000122, 0x00000123 },
	{ 0x00000174, 0x0000017b },	/* SYSENTER, machine check */
	{ 0x000001a0, 0x000001a0 },	/* misc enable */
	{ 0x000001c4, 0x000001c5 },	/* XFD */
	{ 0x000001cc, 0x000001d9 },	/* FRED, debug control */
	{ 0x00000200, 0x000002ff },	/* MTRRs, PAT */
	{ 0x00000400, 0x00000493 },	/* machine check banks, VMX */
	{ 0x000006a0, 0x000006a8 },	/* CET */
	{ 0x000006e0, 0x000006e1 },	/* TSC deadline, PKRS */
	{ 0x00000800, 0x000008ff },	/* x2APIC */
	{ 0x00000da0, 0x00000da0 },	/* XSS */
	{ 0x40000000, 0x4000ffff },	/* the hypervisor's */
	{ 0xc0000080, 0xc0000084 },	/* EFER, SYSCALL */
	{ 0xc0000100, 0xc0000104 },	/* segment bases, TSC aux and ratio */
	{ 0xc0002000, 0xc0002fff },	/* AMD: machine check banks */
	{ 0xc0010010, 0xc0010010 },	/* SYSCFG */
	{ 0xc0010015, 0xc0010015 },	/* HWCR */
	{ 0xc0010114, 0xc0010131 },	/* SVM, virtual speculation control, SEV */
	{ 0xc0011020, 0xc001102e },	/* errata and mitigations */
};

const char *msrshim_msr_name(u32 msr)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i].msr == msr)
			return names[i].name;
	return NULL;
}

/* Whether @word starts with the @len characters of @name. People type any case, and - for _. */
static bool is_spelled(const char *word, const char *name, size_t len)
{
	size_t i;

	for (i = 0; i < len; i++)
		if ((word[i] == '-' ? '_' : toupper((u8)word[i])) != name[i])
			return false;
	return true;
}

static size_t prefix_len(const char *word, size_t len)
{
	size_t skip = 0;

	if (len > 4 && is_spelled(word, "MSR_", 4))
		skip = 4;
	if (len - skip > 5 && is_spelled(word + skip, "IA32_", 5))
		skip += 5;
	return skip;
}

static bool is_name(const char *word, size_t len, const char *name)
{
	size_t skip = prefix_len(word, len);

	name += prefix_len(name, strlen(name));
	return strlen(name) == len - skip && is_spelled(word + skip, name, len - skip);
}

bool msrshim_msr_by_name(const char *word, size_t len, u32 *msr)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++) {
		*msr = names[i].msr;
		if (is_name(word, len, names[i].name) ||
		    (names[i].alias && is_name(word, len, names[i].alias)))
			return true;
	}
	return false;
}

bool msrshim_msr_protected(u32 msr)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(protected); i++)
		if (msr >= protected[i].first && msr <= protected[i].last)
			return true;
	return false;
}
