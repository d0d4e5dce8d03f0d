// SPDX-License-Identifier: GPL-2.0-only
/* A hwmon device for each package, under coretemp's name, with a sensor for each online core. */
#include <linux/hwmon.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "internal.h"

#define CHIP_NAME	"coretemp"
#define FILES		(HWMON_T_INPUT | HWMON_T_MAX | HWMON_T_CRIT | HWMON_T_CRIT_ALARM | \
			 HWMON_T_LABEL)
#define LABEL_SIZE	24

/* As in coretemp, the first channel is the package, and the next is core 0. */
#define PACKAGE_CHANNEL	0

/* Without topology there is one package, and each pCPU counts as a core. */
struct chip {
	struct list_head node;
	unsigned int package, nr_channels;
	bool by_pcpu;
	char (*labels)[LABEL_SIZE];	/* empty for a channel that has no sensor */
	struct platform_device *pdev;
	struct device *hwmon;
	struct hwmon_chip_info info;
	struct hwmon_channel_info temps;
	const struct hwmon_channel_info *types[2];
	u32 config[];
};

/* Only a sweep changes these, and one runs at a time. */
static LIST_HEAD(chips);
const char *msrshim_hwmon_status;

/* The channel of @pcpu's core, or 0 if the chip can't be read through it. */
static unsigned int channel_of(const struct msrshim_pcpu *pcpu, unsigned int package, bool by_pcpu)
{
	if (!READ_ONCE(pcpu->id.online))
		return 0;
	if (by_pcpu)
		return 1 + pcpu->nr;
	if (!READ_ONCE(pcpu->topology.threads) || READ_ONCE(pcpu->topology.package) != package)
		return 0;
	return 1 + READ_ONCE(pcpu->topology.core);
}

static int chip_read(struct device *dev, enum hwmon_sensor_types type, u32 attr, int channel,
		     long *value)
{
	const struct chip *chip = dev_get_drvdata(dev);
	struct msrshim_temperature temp;
	struct msrshim_pcpu *pcpu;
	int err = -ENODEV;

	/* Any thread will do, and some may have gone offline since the last sweep. */
	for_each_pcpu(pcpu) {
		unsigned int its = channel_of(pcpu, chip->package, chip->by_pcpu);

		if (its && (its == channel || channel == PACKAGE_CHANNEL))
			err = msrshim_read_temperature(pcpu, channel == PACKAGE_CHANNEL, false,
						       &temp);
		if (err != -ENODEV)
			break;
	}
	if (err)
		return err;

	if (attr == hwmon_temp_input)
		*value = temp.input;
	else if (attr == hwmon_temp_crit_alarm)
		*value = temp.alarm;
	else
		*value = attr == hwmon_temp_max ? temp.max : temp.crit;
	return attr == hwmon_temp_input && !temp.valid ? -ENODATA : 0;
}

static int chip_read_label(struct device *dev, enum hwmon_sensor_types type, u32 attr, int channel,
			   const char **label)
{
	*label = ((const struct chip *)dev_get_drvdata(dev))->labels[channel];
	return 0;
}

static umode_t chip_is_visible(const void *data, enum hwmon_sensor_types type, u32 attr,
			       int channel)
{
	return *((const struct chip *)data)->labels[channel] ? 0444 : 0;
}

static const struct hwmon_ops chip_ops = {
	.is_visible = chip_is_visible,
	.read = chip_read,
	.read_string = chip_read_label,
};

/* The chip that the package should have now. It is not registered yet. */
static struct chip *describe_chip(unsigned int package, bool by_pcpu)
{
	const struct msrshim_pcpu *pcpu;
	unsigned int i, count = 0;
	struct chip *chip;

	for_each_pcpu(pcpu)
		count = max(count, 1 + channel_of(pcpu, package, by_pcpu));
	chip = kzalloc(struct_size(chip, config, count + 1) + count * LABEL_SIZE, GFP_KERNEL);
	if (!chip)
		return NULL;

	chip->package = package;
	chip->nr_channels = count;
	chip->by_pcpu = by_pcpu;
	chip->labels = (void *)&chip->config[count + 1];
	chip->info = (struct hwmon_chip_info){ .ops = &chip_ops, .info = chip->types };
	chip->temps = (struct hwmon_channel_info){ .type = hwmon_temp, .config = chip->config };
	chip->types[0] = &chip->temps;
	memset32(chip->config, FILES, count);

	if (!by_pcpu && msrshim_host_can_read(MSR_IA32_PACKAGE_THERM_STATUS))
		snprintf(chip->labels[PACKAGE_CHANNEL], LABEL_SIZE, "Package id %u", package);
	for_each_pcpu(pcpu) {
		i = channel_of(pcpu, package, by_pcpu);
		if (i)
			snprintf(chip->labels[i], LABEL_SIZE, "%s %u", by_pcpu ? "pCPU" : "Core",
				 i - 1);
	}
	return chip;
}

/* Clients name a chip after its parent: coretemp-isa-0000, platform_coretemp_0. */
static int add_chip(unsigned int package, bool by_pcpu)
{
	struct chip *chip;
	int err;

	list_for_each_entry(chip, &chips, node)
		if (chip->package == package)
			return 0;
	chip = describe_chip(package, by_pcpu);
	if (!chip)
		return -ENOMEM;

	chip->pdev = platform_device_register_simple(CHIP_NAME, package, NULL, 0);
	err = PTR_ERR_OR_ZERO(chip->pdev);
	if (err)
		goto free;
	chip->hwmon = hwmon_device_register_with_info(&chip->pdev->dev, CHIP_NAME, chip,
						      &chip->info, NULL);
	err = PTR_ERR_OR_ZERO(chip->hwmon);
	if (!err) {
		list_add_tail(&chip->node, &chips);
		return 0;
	}
	platform_device_unregister(chip->pdev);
free:
	kfree(chip);
	return err;
}

/*
 * hwmon's channels are fixed, so a chip is replaced when a core has come or gone. This
 * waits for the files' readers, who therefore must not take the sweep's lock.
 */
static void remove_chips(bool all, bool by_pcpu)
{
	struct chip *chip, *next;

	list_for_each_entry_safe(chip, next, &chips, node) {
		struct chip *now = all ? NULL : describe_chip(chip->package, by_pcpu);

		if (!now || now->nr_channels != chip->nr_channels ||
		    memcmp(now->labels, chip->labels, now->nr_channels * LABEL_SIZE)) {
			list_del(&chip->node);
			hwmon_device_unregister(chip->hwmon);
			platform_device_unregister(chip->pdev);
			kfree(chip);
		}
		kfree(now);
	}
}

static const char *why_no_sensors(void)
{
	struct msrshim_pcpu *first = list_first_entry(&msrshim_pcpus, struct msrshim_pcpu, node);
	struct msrshim_temperature temp;
	/* pCPU 0 is never offline. */
	int err = msrshim_read_temperature(first, false, true, &temp);

	if (msrshim_host_lacks(MSR_IA32_THERM_STATUS) ||
	    msrshim_host_lacks(MSR_IA32_TEMPERATURE_TARGET))
		return "none: these CPUs have no Intel thermal sensor";
	if (err == -EOPNOTSUPP)
		return "none: reading them needs an Intel CPU, and XENPF_msr_op or Xen 4.22";
	if (err == -ENODATA)
		return "none: these CPUs do not report TjMax, so their readings cannot be converted";
	return err == -EIO ? "none: no sensor could be read" : NULL;
}

/* After a failure, the next sweep tries again. */
void msrshim_hwmon_update(void)
{
	const char *status = why_no_sensors();
	const struct msrshim_pcpu *pcpu;
	bool by_pcpu = true;
	int err = 0;

	for_each_pcpu(pcpu)
		by_pcpu &= !pcpu->topology.threads;
	remove_chips(status, by_pcpu);
	for_each_pcpu(pcpu)
		if (!status && !err && channel_of(pcpu, pcpu->topology.package, by_pcpu))
			err = add_chip(pcpu->topology.package, by_pcpu);

	if (err)
		status = err == -EEXIST ? "none: the coretemp driver already uses the device name" :
					  "a hwmon device could not be registered";
	if (!status && by_pcpu)
		status = "in hwmon by pCPU, since Xen gives no topology";
	WRITE_ONCE(msrshim_hwmon_status, status ?: "in hwmon, as coretemp");
}

void msrshim_hwmon_exit(void)
{
	remove_chips(true, false);
}
