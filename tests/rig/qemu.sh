# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# QEMU from Debian's source package, with our model of the MSRs; and the firmware's tables.

# edit FILE SED-SCRIPT: an edit that must change something
edit() {
	sed "$2" "$1" >"$1.new"
	! cmp -s "$1" "$1.new" || die "$1 is not as expected: nothing matches $2"
	mv "$1.new" "$1"
}

qemu_add_model() {
	local tcg=target/i386/tcg/sysemu file

	cp "$RIG"/qemu/*.[ch] target/i386/
	echo "i386_softmmu_ss.add(files('../../thermal-msr.c', '../../lost-time.c'))" >>$tcg/meson.build
	for file in $tcg/misc_helper.c $tcg/seg_helper.c $tcg/../{misc_helper,tcg-cpu}.c target/i386/cpu.c; do
		edit "$file" '/^#include "cpu.h"/a #include "thermal-msr.h"'
	done
	edit $tcg/misc_helper.c '/SVM_EXIT_MSR, 1,/a if (thermal_msr_write(env, GETPC())) return;'
	edit $tcg/misc_helper.c '/SVM_EXIT_MSR, 0,/a if (thermal_msr_read(env)) return;'
	edit $tcg/misc_helper.c '/SVM_EXIT_MSR, 0,/i thermal_msr_guest_read(env);'
	edit $tcg/../misc_helper.c '/val = cpu_get_tsc(env)/i lost_time_settle(env_cpu(env));'
	edit $tcg/../misc_helper.c '/SVM_EXIT_PAUSE/a lost_time_pause();'
	edit $tcg/../tcg-cpu.c '/CC_OP = CC_OP_EFLAGS;/a lost_time_enter(cs);'
	edit $tcg/../tcg-cpu.c '/env->eflags = cpu_compute_eflags(env);/a lost_time_settle(cs);'
	edit $tcg/seg_helper.c '/if (cs->exception_index == EXCP_VMEXIT)/i thermal_msr_exception(env);'
	edit target/i386/cpu.c '/Thermal and Power Leaf/,/break;/{/break;/i if (env->features[FEAT_1_EDX] & CPUID_ACPI) thermal_msr_cpuid6(eax, ecx);
}'
	# QEMU 7.2 delivers an injected interrupt twice if the CPU is kicked just then.
	edit $tcg/svm_helper.c '/do_interrupt_x86_hardirq(env, vector, 1);/a cs->exception_index = -1;'
	# It can also keep the translation of an INT3 that another CPU has patched away meanwhile.
	edit $tcg/../excp_helper.c '/^#include "cpu.h"/a #include "exec/cpu_ldst.h"'
	edit $tcg/../excp_helper.c '/raise_interrupt(env, intno, 1, 0, next_eip_addend);/i if (intno == 3 && next_eip_addend == 1 && cpu_ldub_code(env, env->segs[R_CS].base + env->eip) != 0xcc) { tb_flush(env_cpu(env)); cpu_loop_exit(env_cpu(env)); }'
	# -object takes only the types that the schema lists.
	edit qapi/qom.json "/^{ 'enum': 'ObjectType',/,/] }/s/^    'throttle-group',/&\n    'thermal-msr',/"
	edit qapi/qom.json "/^      'throttle-group':/a\      'thermal-msr': 'ThermalMsrProperties',"
	edit qapi/qom.json "/^{ 'struct': 'ThreadContextProperties'/,/^\$/s/^\$/\n##\n# @ThermalMsrProperties:\n##\n{ 'struct': 'ThermalMsrProperties', 'data': { 'record': 'str', '*power-on': 'str' } }\n/"
}

qemu_build() {
	# A python from pyenv or the like doesn't know Debian's meson.
	export PATH=/usr/bin:/bin
	unpack_source qemu
	(
		cd src || exit
		qemu_add_model
		printf 'CONFIG_%s=y\n' Q35 AMD_IOMMU HPET >configs/devices/x86_64-softmmu/rig.mak
		./configure --target-list=x86_64-softmmu --without-default-features \
			--without-default-devices --with-devices-x86_64=rig --with-git-submodules=ignore \
			--disable-debug-info --disable-qom-cast-debug --disable-install-blobs \
			--disable-werror --enable-fdt=system
		ninja -C build -j"$JOBS" qemu-system-x86_64
	)
	mv src/build/qemu-system-x86_64 .
	rm -rf src
}

firmware_unpack() {
	unpack bookworm seabios qemu-system-data
	cp usr/share/seabios/bios-256k.bin usr/share/qemu/{kvmvapic,pvh,multiboot_dma}.bin .
	rm -rf usr
}

firmware_dir() { cached firmware "$(digest "$(declare -f firmware_unpack)")" "" firmware_unpack; }

qemu_dir() {
	local version

	version=$(source_version qemu) || exit
	cached qemu "$(digest "$version" "$RIG/qemu" "$(declare -f qemu_add_model qemu_build)")" \
		"building QEMU with our CPU model (2 to 5 minutes, once)" qemu_build
}
