// SPDX-License-Identifier: GPL-2.0-only
/*
 * Show the host's CPU temperatures in hwmon, as the coretemp driver does on bare metal.
 * Each package gets a hwmon device, here called a chip, with a sensor for the package and
 * one for each online core. If Xen gives no topology, there is a single chip with a
 * sensor for each online pCPU.
 */
#include <linux/hwmon.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "internal.h"

#define CHIP_NAME	"coretemp"
#define FILES		(HWMON_T_INPUT | HWMON_T_MAX | HWMON_T_CRIT | HWMON_T_CRIT_ALARM | \
			 HWMON_T_LABEL)
#define LABEL_SIZE	24

/* As in coretemp, the first channel is the package, and the next is core 0. */
#define PACKAGE_CHANNEL		0
#define FIRST_CORE_CHANNEL	1

/* A chip does not change once it is registered, so its files are read without a lock. */
struct chip {
	struct list_head node;
	unsigned int package;
	unsigned int nr_channels;
	bool by_pcpu;			/* there is no topology, so each pCPU counts as a core */
	char (*labels)[LABEL_SIZE];	/* one for each channel; empty if it has no sensor */
	struct platform_device *pdev;
	struct device *hwmon;

	/* The description of the chip that hwmon wants. Both arrays end with a zero. */
	struct hwmon_chip_info info;
	struct hwmon_channel_info temps;
	const struct hwmon_channel_info *types[2];
	u32 config[];			/* the labels follow this, in the same allocation */
};

/* The sweep lock covers this list. msrshim_hwmon_exit() runs after the last sweep. */
static LIST_HEAD(chips);

/* For debugfs, which reads this without a lock. A sweep points it at a constant string. */
const char *msrshim_hwmon_status;

/*
 * Return the channel of @pcpu's core in the chip of @package, or -ENODEV if @pcpu is
 * offline or in another package. Readers call this without the sweep lock, so the answer
 * may be out of date; reading a pCPU that has gone offline just fails with -ENODEV.
 */
static int channel_of(const struct msrshim_pcpu *pcpu, unsigned int package, bool by_pcpu)
{
	if (!READ_ONCE(pcpu->id.online))
		return -ENODEV;
	if (by_pcpu)
		return FIRST_CORE_CHANNEL + pcpu->nr;
	if (!READ_ONCE(pcpu->topology.threads) || READ_ONCE(pcpu->topology.package) != package)
		return -ENODEV;
	return FIRST_CORE_CHANNEL + READ_ONCE(pcpu->topology.core);
}

/* Read through any thread that has the sensor. Some may have gone offline since the last sweep. */
static int read_channel(const struct chip *chip, int channel, struct msrshim_temperature *temp)
{
	enum msrshim_sensor sensor = MSRSHIM_CORE_SENSOR;
	struct msrshim_pcpu *pcpu;
	int err;

	if (channel == PACKAGE_CHANNEL)
		sensor = MSRSHIM_PACKAGE_SENSOR;

	for_each_pcpu(pcpu) {
		int core_channel = channel_of(pcpu, chip->package, chip->by_pcpu);

		if (core_channel < 0)
			continue;
		if (sensor == MSRSHIM_CORE_SENSOR && core_channel != channel)
			continue;
		err = msrshim_read_temperature(pcpu, sensor, false, temp);
		if (err != -ENODEV)
			return err;
	}
	return -ENODEV;
}

static int chip_read(struct device *dev, enum hwmon_sensor_types type, u32 attr, int channel,
		     long *value)
{
	struct msrshim_temperature temp;
	int err;

	err = read_channel(dev_get_drvdata(dev), channel, &temp);
	if (err)
		return err;

	switch (attr) {
	case hwmon_temp_input:
		if (!temp.valid)
			return -ENODATA;
		*value = temp.input;
		return 0;
	case hwmon_temp_max:
		*value = temp.max;
		return 0;
	case hwmon_temp_crit:
		*value = temp.crit;
		return 0;
	case hwmon_temp_crit_alarm:
		*value = temp.alarm;
		return 0;
	default:
		return -EOPNOTSUPP;
	}
}

static int chip_read_label(struct device *dev, enum hwmon_sensor_types type, u32 attr, int channel,
			   const char **label)
{
	const struct chip *chip = dev_get_drvdata(dev);

	*label = chip->labels[channel];
	return 0;
}

static umode_t chip_is_visible(const void *data, enum hwmon_sensor_types type, u32 attr,
			       int channel)
{
	const struct chip *chip = data;

	return chip->labels[channel][0] ? 0444 : 0;
}

static const struct hwmon_ops chip_ops = {
	.is_visible = chip_is_visible,
	.read = chip_read,
	.read_string = chip_read_label,
};

static void label_channels(struct chip *chip)
{
	const char *kind = chip->by_pcpu ? "pCPU" : "Core";
	const struct msrshim_pcpu *pcpu;

	if (!chip->by_pcpu && msrshim_host_can_read(MSR_IA32_PACKAGE_THERM_STATUS))
		snprintf(chip->labels[PACKAGE_CHANNEL], LABEL_SIZE, "Package id %u", chip->package);

	for_each_pcpu(pcpu) {
		int channel = channel_of(pcpu, chip->package, chip->by_pcpu);

		if (channel < 0)
			continue;
		snprintf(chip->labels[channel], LABEL_SIZE, "%s %d", kind,
			 channel - FIRST_CORE_CHANNEL);
	}
}

/* Allocate the chip that @package should have now, without registering it. */
static struct chip *alloc_chip(unsigned int package, bool by_pcpu)
{
	const struct msrshim_pcpu *pcpu;
	int last = PACKAGE_CHANNEL;
	unsigned int count;
	struct chip *chip;

	for_each_pcpu(pcpu)
		last = max(last, channel_of(pcpu, package, by_pcpu));
	count = last + 1;

	chip = kzalloc(struct_size(chip, config, count + 1) + count * LABEL_SIZE, GFP_KERNEL);
	if (!chip)
		return NULL;

	chip->package = package;
	chip->nr_channels = count;
	chip->by_pcpu = by_pcpu;
	chip->labels = (void *)&chip->config[count + 1];
	label_channels(chip);

	memset32(chip->config, FILES, count);
	chip->temps.type = hwmon_temp;
	chip->temps.config = chip->config;
	chip->types[0] = &chip->temps;
	chip->info.ops = &chip_ops;
	chip->info.info = chip->types;
	return chip;
}

/* Register a chip for @package, unless it has one. */
static int add_chip(unsigned int package, bool by_pcpu)
{
	struct chip *chip;
	int err;

	list_for_each_entry(chip, &chips, node)
		if (chip->package == package)
			return 0;

	chip = alloc_chip(package, by_pcpu);
	if (!chip)
		return -ENOMEM;

	/* Tools name a chip after its parent device: coretemp-isa-0000, platform_coretemp_0. */
	chip->pdev = platform_device_register_simple(CHIP_NAME, package, NULL, 0);
	if (IS_ERR(chip->pdev)) {
		err = PTR_ERR(chip->pdev);
		goto free;
	}

	chip->hwmon = hwmon_device_register_with_info(&chip->pdev->dev, CHIP_NAME, chip,
						      &chip->info, NULL);
	if (IS_ERR(chip->hwmon)) {
		err = PTR_ERR(chip->hwmon);
		goto unregister;
	}

	list_add_tail(&chip->node, &chips);
	return 0;

unregister:
	platform_device_unregister(chip->pdev);
free:
	kfree(chip);
	return err;
}

static int add_missing_chips(bool by_pcpu)
{
	const struct msrshim_pcpu *pcpu;
	int err;

	for_each_pcpu(pcpu) {
		if (channel_of(pcpu, pcpu->topology.package, by_pcpu) < 0)
			continue;
		err = add_chip(pcpu->topology.package, by_pcpu);
		if (err)
			return err;
	}
	return 0;
}

/* This waits for the readers of the chip's files, so those must never take the sweep lock. */
static void remove_chip(struct chip *chip)
{
	list_del(&chip->node);
	hwmon_device_unregister(chip->hwmon);
	platform_device_unregister(chip->pdev);
	kfree(chip);
}

static void remove_all_chips(void)
{
	struct chip *chip, *next;

	list_for_each_entry_safe(chip, next, &chips, node)
		remove_chip(chip);
}

static bool chip_is_current(const struct chip *chip, bool by_pcpu)
{
	struct chip *wanted = alloc_chip(chip->package, by_pcpu);
	bool same;

	if (!wanted)
		return false;
	same = wanted->nr_channels == chip->nr_channels &&
	       !memcmp(wanted->labels, chip->labels, chip->nr_channels * LABEL_SIZE);
	kfree(wanted);
	return same;
}

/* A hwmon device's channels are fixed, so a chip must be replaced when a core comes or goes. */
static void remove_outdated_chips(bool by_pcpu)
{
	struct chip *chip, *next;

	list_for_each_entry_safe(chip, next, &chips, node)
		if (!chip_is_current(chip, by_pcpu))
			remove_chip(chip);
}

#define NO_TJMAX "none: these CPUs do not report TjMax, so their readings cannot be converted"

/* Return the reason why the host has no readable sensors, or NULL if it may have some. */
static const char *why_no_sensors(void)
{
	struct msrshim_pcpu *first = list_first_entry(&msrshim_pcpus, struct msrshim_pcpu, node);
	struct msrshim_temperature temp;
	int err;

	/* Try pCPU 0, which is never offline. */
	err = msrshim_read_temperature(first, MSRSHIM_CORE_SENSOR, true, &temp);

	if (msrshim_host_lacks(MSR_IA32_THERM_STATUS) ||
	    msrshim_host_lacks(MSR_IA32_TEMPERATURE_TARGET))
		return "none: these CPUs have no Intel thermal sensor";
	if (err == -EOPNOTSUPP)
		return "none: reading them needs an Intel CPU, and XENPF_msr_op or Xen 4.22";
	if (err == -ENODATA)
		return NO_TJMAX;
	if (err == -EIO)
		return "none: no sensor could be read";
	return NULL;
}

static bool has_topology(void)
{
	const struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu)
		if (pcpu->topology.threads)
			return true;
	return false;
}

/* Make the chips match the host, and return the text for msrshim_hwmon_status. */
static const char *update_chips(void)
{
	const char *reason = why_no_sensors();
	bool by_pcpu = !has_topology();
	int err;

	if (reason) {
		remove_all_chips();
		return reason;
	}

	remove_outdated_chips(by_pcpu);
	err = add_missing_chips(by_pcpu);
	if (err == -EEXIST)
		return "none: the coretemp driver already uses the device name";
	if (err)
		return "a hwmon device could not be registered";
	if (by_pcpu)
		return "in hwmon by pCPU, since Xen gives no topology";
	return "in hwmon, as coretemp";
}

/* After a failure, the next sweep tries again. */
void msrshim_hwmon_update(void)
{
	const char *status = update_chips();

	WRITE_ONCE(msrshim_hwmon_status, status);
}

void msrshim_hwmon_exit(void)
{
	remove_all_chips();
}
