// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether the platform wants a pCPU throttled. Linux binds only as many ACPI
 * processors as dom0 has vCPUs, so we find them in the namespace ourselves.
 */
#include <linux/acpi.h>
#include <acpi/processor.h>

#include "internal.h"

#define PTC_REGISTERS	2	/* control and status */
#define TSS_FIELDS	5	/* the first is the speed in percent */

static acpi_status bind_processor(acpi_handle handle, u32 level, void *pcpus, void **unused)
{
	union acpi_object object;
	struct acpi_buffer buffer = { sizeof(object), &object };
	struct msrshim_pcpu *pcpu;
	unsigned long long acpi_id;
	acpi_object_type type;
	acpi_status status;

	status = acpi_get_type(handle, &type);
	if (ACPI_SUCCESS(status) && type == ACPI_TYPE_PROCESSOR) {
		status = acpi_evaluate_object(handle, NULL, NULL, &buffer);
		acpi_id = ACPI_SUCCESS(status) ? object.processor.proc_id : 0;
	} else {
		status = acpi_evaluate_integer(handle, METHOD_NAME__UID, NULL, &acpi_id);
	}
	if (ACPI_FAILURE(status))
		return status == AE_NO_MEMORY ? status : AE_OK;

	/* Firmware may describe a CPU both ways, and give only one of them a _TPC. */
	list_for_each_entry(pcpu, (struct list_head *)pcpus, node)
		if (pcpu->id.present && pcpu->id.acpi_id == acpi_id &&
		    (!pcpu->acpi_handle || acpi_has_method(handle, "_TPC")))
			WRITE_ONCE(pcpu->acpi_handle, handle);
	return AE_OK;
}

int msrshim_acpi_bind(struct list_head *pcpus)
{
	acpi_status status;

	if (acpi_disabled)
		return 0;

	status = acpi_walk_namespace(ACPI_TYPE_PROCESSOR, ACPI_ROOT_OBJECT, ACPI_UINT32_MAX,
				     bind_processor, NULL, pcpus, NULL);
	if (status != AE_NO_MEMORY)
		status = acpi_get_devices(ACPI_PROCESSOR_DEVICE_HID, bind_processor, pcpus, NULL);
	return status == AE_NO_MEMORY ? -ENOMEM : 0;
}

static bool is_ptc_register(const union acpi_object *object)
{
	const struct acpi_ptc_register *reg;

	if (object->type != ACPI_TYPE_BUFFER || object->buffer.length < sizeof(*reg))
		return false;
	reg = (const struct acpi_ptc_register *)object->buffer.pointer;
	return reg->bit_offset + reg->bit_width <= 32;
}

static bool is_tss_state(const union acpi_object *object)
{
	unsigned int i;

	if (object->type != ACPI_TYPE_PACKAGE || object->package.count < TSS_FIELDS)
		return false;
	for (i = 0; i < TSS_FIELDS; i++)
		if (object->package.elements[i].type != ACPI_TYPE_INTEGER)
			return false;
	return object->package.elements[0].integer.value;
}

/* -EINVAL unless @name gives a package of valid elements: @count of them, or with 0 any number. */
static int check_package(acpi_handle handle, acpi_string name, unsigned int count,
			 bool (*is_valid)(const union acpi_object *element))
{
	struct acpi_buffer buffer = { ACPI_ALLOCATE_BUFFER };
	const union acpi_object *object;
	acpi_status status;
	unsigned int i;
	bool valid;

	status = acpi_evaluate_object(handle, name, NULL, &buffer);
	if (ACPI_FAILURE(status))
		return status == AE_NO_MEMORY ? -ENOMEM : -EINVAL;

	object = buffer.pointer;
	valid = object && object->type == ACPI_TYPE_PACKAGE &&
		(!count || object->package.count == count);
	for (i = 0; valid && i < object->package.count; i++)
		valid = is_valid(&object->package.elements[i]);
	kfree(buffer.pointer);
	return valid ? 0 : -EINVAL;
}

static bool has_throttling_objects(acpi_handle handle)
{
	return handle && acpi_has_method(handle, "_PTC") && acpi_has_method(handle, "_TSS");
}

/* 0 if _PTC and _TSS are valid, -EINVAL if one is not, or -ENOMEM. */
static int check_throttling_objects(acpi_handle handle)
{
	int err = check_package(handle, "_PTC", PTC_REGISTERS, is_ptc_register);

	if (err)
		return err;
	return check_package(handle, "_TSS", 0, is_tss_state);
}

/*
 * As in processor_throttling.c, _TPC counts only beside a valid _PTC and _TSS, and
 * a _TPC that fails leaves things as they were. For lack of memory, assume a hold.
 */
bool msrshim_acpi_holds(const struct msrshim_pcpu *pcpu)
{
	acpi_handle handle = READ_ONCE(pcpu->acpi_handle);
	unsigned long long tpc;
	acpi_status status;

	if (!has_throttling_objects(handle))
		return false;

	status = acpi_evaluate_integer(handle, "_TPC", NULL, &tpc);
	if (ACPI_FAILURE(status))
		return pcpu->held || status == AE_NO_MEMORY;

	return tpc && check_throttling_objects(handle) != -EINVAL;
}

/* Whether _PTC, _TSS and _TPC are all valid. Firmware then leaves the throttling to the OS. */
bool msrshim_acpi_manages(const struct msrshim_pcpu *pcpu)
{
	acpi_handle handle = READ_ONCE(pcpu->acpi_handle);
	unsigned long long tpc;

	if (!has_throttling_objects(handle))
		return false;
	if (ACPI_FAILURE(acpi_evaluate_integer(handle, "_TPC", NULL, &tpc)))
		return false;
	return !check_throttling_objects(handle);
}
