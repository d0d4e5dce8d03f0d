// SPDX-License-Identifier: GPL-2.0-only
/*
 * A hwmon chip for each package, under coretemp's names: temp1 is the package,
 * and temp(N+2) is core N. Without topology there is one chip, and N is the pCPU.
 */
#include <linux/hwmon.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "dom0.h"

#define CHIP_NAME	"coretemp"
#define PACKAGE_CHANNEL	0
#define MAX_CHANNEL	8192
#define NO_CHANNEL	UINT_MAX
#define FILES		(HWMON_T_INPUT | HWMON_T_MAX | HWMON_T_CRIT | HWMON_T_CRIT_ALARM | \
			 HWMON_T_LABEL)

struct sensor {
	char label[24];		/* empty in a gap between core numbers */
	u64 expires;
	int err;
	struct msrshim_temperature temp;
};

struct member {
	unsigned int pcpu, channel;
};

/* When its online pCPUs change, a chip is replaced. So a reader needs no msrshim_lock. */
struct chip {
	struct platform_device *pdev;
	struct device *hwmon;
	struct mutex lock;	/* the sensors' readings */
	struct sensor *sensors;
	u32 *config;
	struct hwmon_channel_info channels;
	const struct hwmon_channel_info *channel_list[2];
	struct hwmon_chip_info info;
	unsigned int nr_members;
	struct member members[];
};

static DEFINE_XARRAY(chips);	/* by package */
static bool by_pcpu;
static int last_err;

static void refresh(const struct chip *chip, unsigned int channel, struct sensor *sensor)
{
	bool package = channel == PACKAGE_CHANNEL;
	unsigned int i;

	/* Any thread will do, and some may have gone offline. */
	sensor->err = -ENODEV;
	for (i = 0; i < chip->nr_members && sensor->err == -ENODEV; i++)
		if (package || chip->members[i].channel == channel)
			sensor->err = msrshim_host_temperature(chip->members[i].pcpu, package,
							       &sensor->temp);
	sensor->expires = get_jiffies_64() + HZ;
}

static int chip_read(struct device *dev, enum hwmon_sensor_types type, u32 attr, int channel,
		     long *value)
{
	struct chip *chip = dev_get_drvdata(dev);
	struct sensor *sensor = &chip->sensors[channel];
	struct msrshim_temperature temp;
	int err;

	mutex_lock(&chip->lock);
	if (!sensor->expires || time_after64(get_jiffies_64(), sensor->expires))
		refresh(chip, channel, sensor);
	temp = sensor->temp;
	err = sensor->err;
	mutex_unlock(&chip->lock);
	if (err)
		return err;

	switch (attr) {
	case hwmon_temp_input:
		*value = temp.input;
		return temp.valid ? 0 : -ENODATA;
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

static int chip_read_string(struct device *dev, enum hwmon_sensor_types type, u32 attr,
			    int channel, const char **label)
{
	const struct chip *chip = dev_get_drvdata(dev);

	*label = chip->sensors[channel].label;
	return 0;
}

static umode_t chip_is_visible(const void *data, enum hwmon_sensor_types type, u32 attr,
			       int channel)
{
	const struct chip *chip = data;

	return *chip->sensors[channel].label ? 0444 : 0;
}

static const struct hwmon_ops chip_ops = {
	.is_visible = chip_is_visible,
	.read = chip_read,
	.read_string = chip_read_string,
};

static void chip_destroy(struct chip *chip)
{
	if (!chip)
		return;
	if (!IS_ERR_OR_NULL(chip->hwmon))
		hwmon_device_unregister(chip->hwmon);
	platform_device_unregister(chip->pdev);
	kfree(chip->config);
	kfree(chip->sensors);
	kfree(chip);
}

static int chip_describe(struct chip *chip, unsigned int package)
{
	unsigned int i, nr_channels = 0;

	for (i = 0; i < chip->nr_members; i++)
		nr_channels = max(nr_channels, chip->members[i].channel + 1);
	chip->sensors = kcalloc(nr_channels, sizeof(*chip->sensors), GFP_KERNEL);
	chip->config = kcalloc(nr_channels + 1, sizeof(*chip->config), GFP_KERNEL);
	if (!chip->sensors || !chip->config)
		return -ENOMEM;

	if (!by_pcpu && msrshim_host_can_read(MSRSHIM_PACKAGE_STATUS))
		snprintf(chip->sensors[PACKAGE_CHANNEL].label, sizeof(chip->sensors->label),
			 "Package id %u", package);
	for (i = 0; i < chip->nr_members; i++) {
		unsigned int channel = chip->members[i].channel;

		snprintf(chip->sensors[channel].label, sizeof(chip->sensors->label), "%s %u",
			 by_pcpu ? "pCPU" : "Core", channel - 1);
	}

	memset32(chip->config, FILES, nr_channels);
	chip->channels = (struct hwmon_channel_info){ .type = hwmon_temp, .config = chip->config };
	chip->channel_list[0] = &chip->channels;
	chip->info = (struct hwmon_chip_info){ .ops = &chip_ops, .info = chip->channel_list };
	return 0;
}

/* Clients name a chip after its parent: coretemp-isa-0000, platform_coretemp_0. */
static int chip_register(struct chip *chip, unsigned int package)
{
	chip->pdev = platform_device_register_simple(CHIP_NAME, package, NULL, 0);
	if (IS_ERR(chip->pdev))
		return PTR_ERR(chip->pdev);

	chip->hwmon = hwmon_device_register_with_info(&chip->pdev->dev, CHIP_NAME, chip,
						      &chip->info, NULL);
	return PTR_ERR_OR_ZERO(chip->hwmon);
}

static unsigned int package_of(const struct msrshim_pcpu *pcpu)
{
	return by_pcpu ? 0 : pcpu->topology.package;
}

static unsigned int channel_in(unsigned int package, const struct msrshim_pcpu *pcpu)
{
	unsigned int n = by_pcpu ? pcpu->nr : pcpu->topology.core;

	if (!pcpu->id.online || package_of(pcpu) != package || n >= MAX_CHANNEL ||
	    (!by_pcpu && !pcpu->topology.threads))
		return NO_CHANNEL;
	return n + 1;
}

static struct chip *chip_plan(unsigned int package)
{
	struct msrshim_pcpu *pcpu;
	unsigned int count = 0;
	struct chip *chip;
	unsigned long nr;

	for_each_pcpu(nr, pcpu)
		count += channel_in(package, pcpu) != NO_CHANNEL;
	chip = kzalloc(struct_size(chip, members, count), GFP_KERNEL);
	if (!chip)
		return NULL;

	mutex_init(&chip->lock);
	for_each_pcpu(nr, pcpu) {
		struct member member = { nr, channel_in(package, pcpu) };

		if (member.channel != NO_CHANNEL)
			chip->members[chip->nr_members++] = member;
	}
	return chip;
}

static bool same_members(const struct chip *a, const struct chip *b)
{
	return a->nr_members == b->nr_members &&
	       !memcmp(a->members, b->members, flex_array_size(a, members, a->nr_members));
}

static int update_package(unsigned int package)
{
	struct chip *old = xa_load(&chips, package), *new = chip_plan(package);
	int err;

	if (!new)
		return -ENOMEM;
	if (old && same_members(old, new)) {
		kfree(new);
		return 0;
	}

	chip_destroy(xa_erase(&chips, package));
	if (!new->nr_members) {
		kfree(new);
		return 0;
	}

	err = chip_describe(new, package) ?: chip_register(new, package) ?:
	      xa_insert(&chips, package, new, GFP_KERNEL);
	if (err)
		chip_destroy(new);
	return err;
}

static bool sensors_readable(void)
{
	return msrshim_host_can_read(MSRSHIM_THERM_STATUS) &&
	       msrshim_host_can_read(MSRSHIM_TEMP_TARGET);
}

/* Repair matters more than temperatures, so a failure is only noted, and tried again. */
void msrshim_hwmon_update(void)
{
	unsigned int package, last = 0;
	struct msrshim_pcpu *pcpu;
	unsigned long nr;

	lockdep_assert_held(&msrshim_lock);
	if (!sensors_readable())
		return;

	by_pcpu = true;
	for_each_pcpu(nr, pcpu) {
		if (pcpu->topology.threads) {
			by_pcpu = false;
			last = max(last, min_t(u32, pcpu->topology.package, U8_MAX));
		}
	}

	last_err = 0;
	for (package = 0; package <= last; package++)
		last_err = update_package(package) ?: last_err;
}

const char *msrshim_hwmon_status(void)
{
	if (!sensors_readable() && msrshim_host_version())
		return "none: these CPUs have no Intel thermal sensor";
	if (!sensors_readable())
		return "none: that takes an Intel CPU, and XENPF_msr_op or Xen 4.22";
	if (last_err == -EEXIST)
		return "none: the coretemp driver has the device's name";
	if (last_err)
		return "a hwmon device could not be registered";
	return by_pcpu ? "in hwmon by pCPU, since Xen gives no topology" : "in hwmon, as coretemp";
}

void msrshim_hwmon_exit(void)
{
	unsigned long package;
	struct chip *chip;

	xa_for_each(&chips, package, chip)
		chip_destroy(chip);
	xa_destroy(&chips);
}
