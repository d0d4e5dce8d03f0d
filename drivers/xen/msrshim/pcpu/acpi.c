// SPDX-License-Identifier: GPL-2.0-only
/*
 * Ask ACPI whether the platform wants a pCPU throttled.
 *
 * Three objects of an ACPI processor describe throttling: _PTC names the registers,
 * _TSS lists the levels, and _TPC returns the fastest level that is allowed now, where
 * 0 means full speed. Linux binds only as many ACPI processors as dom0 has vCPUs, so
 * this file searches the namespace itself.
 */
#include <linux/acpi.h>
#include <acpi/processor.h>

#include "internal.h"

#define PTC_REGISTERS	2	/* control and status */
#define TSS_FIELDS	5	/* the first is the speed in percent */
#define ANY_COUNT	0	/* for check_package() */

/* A Processor object contains its ACPI id, and a processor Device has it in _UID. */
static acpi_status get_acpi_id(acpi_handle handle, unsigned long long *acpi_id)
{
	union acpi_object object;
	struct acpi_buffer buffer = { .length = sizeof(object), .pointer = &object };
	acpi_object_type type;
	acpi_status status;

	status = acpi_get_type(handle, &type);
	if (ACPI_FAILURE(status) || type != ACPI_TYPE_PROCESSOR)
		return acpi_evaluate_integer(handle, METHOD_NAME__UID, NULL, acpi_id);

	status = acpi_evaluate_object(handle, NULL, NULL, &buffer);
	if (ACPI_SUCCESS(status))
		*acpi_id = object.processor.proc_id;
	return status;
}

static acpi_status bind_processor(acpi_handle handle, u32 level, void *context, void **unused)
{
	struct list_head *pcpus = context;
	unsigned long long acpi_id = 0;
	struct msrshim_pcpu *pcpu;
	acpi_status status;

	status = get_acpi_id(handle, &acpi_id);
	if (status == AE_NO_MEMORY)
		return status;
	/* Skip a broken object, and go on with the walk. */
	if (ACPI_FAILURE(status))
		return AE_OK;

	list_for_each_entry(pcpu, pcpus, node) {
		if (!pcpu->id.present || pcpu->id.acpi_id != acpi_id)
			continue;
		/* Firmware may describe a CPU twice, and give only one object a _TPC. */
		if (!pcpu->acpi_handle || acpi_has_method(handle, "_TPC"))
			WRITE_ONCE(pcpu->acpi_handle, handle);
	}
	return AE_OK;
}

/* Find each pCPU's ACPI processor. A pCPU that has none is no error. */
int msrshim_acpi_bind(struct list_head *pcpus)
{
	acpi_status status;

	if (acpi_disabled)
		return 0;

	status = acpi_walk_namespace(ACPI_TYPE_PROCESSOR, ACPI_ROOT_OBJECT, ACPI_UINT32_MAX,
				     bind_processor, NULL, pcpus, NULL);
	if (status == AE_NO_MEMORY)
		return -ENOMEM;

	status = acpi_get_devices(ACPI_PROCESSOR_DEVICE_HID, bind_processor, pcpus, NULL);
	if (status == AE_NO_MEMORY)
		return -ENOMEM;
	return 0;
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
	return object->package.elements[0].integer.value != 0;
}

static bool is_valid_package(const union acpi_object *object, unsigned int count,
			     bool (*is_valid)(const union acpi_object *element))
{
	unsigned int i;

	if (!object || object->type != ACPI_TYPE_PACKAGE)
		return false;
	if (count != ANY_COUNT && object->package.count != count)
		return false;
	for (i = 0; i < object->package.count; i++)
		if (!is_valid(&object->package.elements[i]))
			return false;
	return true;
}

/* Return 0 if @name evaluates to a package of @count valid elements; or -EINVAL or -ENOMEM. */
static int check_package(acpi_handle handle, acpi_string name, unsigned int count,
			 bool (*is_valid)(const union acpi_object *element))
{
	struct acpi_buffer buffer = { .length = ACPI_ALLOCATE_BUFFER };
	acpi_status status;
	bool valid;

	status = acpi_evaluate_object(handle, name, NULL, &buffer);
	if (status == AE_NO_MEMORY)
		return -ENOMEM;
	if (ACPI_FAILURE(status))
		return -EINVAL;

	valid = is_valid_package(buffer.pointer, count, is_valid);
	kfree(buffer.pointer);
	return valid ? 0 : -EINVAL;
}

static bool has_throttling_objects(acpi_handle handle)
{
	return handle && acpi_has_method(handle, "_PTC") && acpi_has_method(handle, "_TSS");
}

/* Return 0 if _PTC and _TSS are both valid, -EINVAL if either is not, or -ENOMEM. */
static int check_throttling_objects(acpi_handle handle)
{
	int err = check_package(handle, "_PTC", PTC_REGISTERS, is_ptc_register);

	if (err)
		return err;
	return check_package(handle, "_TSS", ANY_COUNT, is_tss_state);
}

/*
 * Whether _TPC asks for throttling. As in Linux's processor_throttling.c, _TPC counts
 * only if _PTC and _TSS are valid too, and if _TPC fails its last answer stands. When
 * memory runs out, assume that the pCPU is held, so that nothing is written.
 *
 * A query calls this without the sweep lock. That is safe because a sweep only replaces
 * the handle, and never frees the ACPI object behind it.
 */
bool msrshim_acpi_holds(const struct msrshim_pcpu *pcpu)
{
	acpi_handle handle = READ_ONCE(pcpu->acpi_handle);
	unsigned long long tpc;
	acpi_status status;

	if (!has_throttling_objects(handle))
		return false;

	status = acpi_evaluate_integer(handle, "_TPC", NULL, &tpc);
	if (status == AE_NO_MEMORY)
		return true;
	if (ACPI_FAILURE(status))
		return READ_ONCE(pcpu->held);
	if (!tpc)
		return false;

	return check_throttling_objects(handle) != -EINVAL;
}

/* Whether _PTC, _TSS and _TPC are all valid. Firmware then leaves the throttling to the OS. */
bool msrshim_acpi_manages(const struct msrshim_pcpu *pcpu)
{
	acpi_handle handle = READ_ONCE(pcpu->acpi_handle);
	unsigned long long tpc;
	acpi_status status;

	if (!has_throttling_objects(handle))
		return false;
	status = acpi_evaluate_integer(handle, "_TPC", NULL, &tpc);
	if (ACPI_FAILURE(status))
		return false;
	return !check_throttling_objects(handle);
}
