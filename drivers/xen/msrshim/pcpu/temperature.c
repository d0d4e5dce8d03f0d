// SPDX-License-Identifier: GPL-2.0-only
/* Read and decode Intel's digital thermal sensors. */
#include "pcpu.h"

/* IA32_THERM_STATUS and IA32_PACKAGE_THERM_STATUS */
#define STATUS_CRITICAL_LOG	BIT(5)
#define STATUS_READOUT_SHIFT	16	/* the temperature, in degrees below TjMax */
#define STATUS_VALID		BIT(31)	/* only in a core's register */

/* MSR_TEMPERATURE_TARGET */
#define TARGET_FAN_SHIFT	8	/* where fans should run fully, in degrees below TjMax */
#define TARGET_TJMAX_SHIFT	16

/* Convert the byte at @shift from degrees. */
static long millidegrees(u64 reg, unsigned int shift)
{
	return (long)((reg >> shift) & 0xff) * 1000;
}

/* Return 0 or an error; -ENODATA if the CPU does not report TjMax. */
int msrshim_read_temperature(struct msrshim_pcpu *pcpu, enum msrshim_sensor sensor, bool fresh,
			     struct msrshim_temperature *temp)
{
	bool package = sensor == MSRSHIM_PACKAGE_SENSOR;
	u32 msr = package ? MSR_IA32_PACKAGE_THERM_STATUS : MSR_IA32_THERM_STATUS;
	u64 status, target;
	int err;

	err = msrshim_pcpu_read(pcpu, msr, fresh, &status);
	if (err)
		return err;
	/* Read TjMax each time, because it can change while the CPU runs. */
	err = msrshim_pcpu_read(pcpu, MSR_IA32_TEMPERATURE_TARGET, fresh, &target);
	if (err)
		return err;

	temp->crit = millidegrees(target, TARGET_TJMAX_SHIFT);
	if (!temp->crit)
		return -ENODATA;
	temp->max = temp->crit - millidegrees(target, TARGET_FAN_SHIFT);
	temp->input = temp->crit - millidegrees(status, STATUS_READOUT_SHIFT);
	temp->alarm = status & STATUS_CRITICAL_LOG;

	/* The package's register has no valid bit. A value of 0 means that it is not there. */
	if (package)
		temp->valid = status != 0;
	else
		temp->valid = status & STATUS_VALID;
	return 0;
}
