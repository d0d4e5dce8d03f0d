// SPDX-License-Identifier: GPL-2.0-only
/* Read and decode Intel's digital thermal sensors. */
#include "pcpu.h"

#define STATUS_CRITICAL_LOG	BIT(5)
#define STATUS_VALID		BIT(31)

static long millidegrees(u64 reg, unsigned int shift)
{
	return (long)((reg >> shift) & 0xff) * 1000;
}

int msrshim_read_temperature(struct msrshim_pcpu *pcpu, bool package, bool fresh,
			     struct msrshim_temperature *temp)
{
	u32 sensor = package ? MSR_IA32_PACKAGE_THERM_STATUS : MSR_IA32_THERM_STATUS;
	u64 status, target;
	int err;

	err = msrshim_pcpu_read(pcpu, sensor, fresh, &status);
	if (err)
		return err;
	/* The sensor gives the distance below TjMax, which can change while the CPU runs. */
	err = msrshim_pcpu_read(pcpu, MSR_IA32_TEMPERATURE_TARGET, fresh, &target);
	if (err)
		return err;

	temp->crit = millidegrees(target, 16);
	if (!temp->crit)
		return -ENODATA;
	temp->max = temp->crit - millidegrees(target, 8);
	temp->input = temp->crit - millidegrees(status, 16);
	temp->alarm = status & STATUS_CRITICAL_LOG;
	/* The package's register has no valid bit. All zero is a register that isn't there. */
	temp->valid = package ? status : status & STATUS_VALID;
	return 0;
}
