// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether the platform wants a pCPU throttled. Linux binds only as many ACPI
 * processors as dom0 has vCPUs, so we find them in the namespace ourselves.
 */
#include <linux/acpi.h>
#include <acpi/processor.h>

#include "dom0.h"

static acpi_status bind_one(acpi_handle handle, u32 level, void *by_acpi_id, void **unused)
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
	pcpu = xa_load(by_acpi_id, acpi_id);
	if (pcpu && (!pcpu->acpi_handle || acpi_has_method(handle, "_TPC")))
		pcpu->acpi_handle = handle;
	return AE_OK;
}

int msrshim_acpi_bind(void)
{
	struct msrshim_pcpu *pcpu;
	struct xarray by_acpi_id;
	unsigned long nr;
	int err = 0;

	if (acpi_disabled)
		return 0;

	xa_init(&by_acpi_id);
	for_each_pcpu(nr, pcpu) {
		pcpu->acpi_handle = NULL;
		if (pcpu->id.present && !err)
			err = xa_err(xa_store(&by_acpi_id, pcpu->id.acpi_id, pcpu, GFP_KERNEL));
	}
	if (acpi_walk_namespace(ACPI_TYPE_PROCESSOR, ACPI_ROOT_OBJECT, ACPI_UINT32_MAX,
				bind_one, NULL, &by_acpi_id, NULL) == AE_NO_MEMORY ||
	    acpi_get_devices(ACPI_PROCESSOR_DEVICE_HID, bind_one, &by_acpi_id,
			     NULL) == AE_NO_MEMORY)
		err = -ENOMEM;
	xa_destroy(&by_acpi_id);
	return err;
}

/* A _TPC that can't be evaluated may be asking for a limit; ignore_tpc is for such firmware. */
bool msrshim_acpi_limits(const struct msrshim_pcpu *pcpu)
{
	unsigned long long tpc;

	if (!pcpu->acpi_handle || !acpi_has_method(pcpu->acpi_handle, "_TPC"))
		return false;
	return ACPI_FAILURE(acpi_evaluate_integer(pcpu->acpi_handle, "_TPC", NULL, &tpc)) || tpc;
}
