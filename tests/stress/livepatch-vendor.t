#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A vendor's Xen, with a suffix to its version and a boot option in the file that we compile again.
# The live patch must not cancel that option.
. "${0%/*}/../rig/rig.sh"

need_rig
need bison flex

# With "vendor", XENPF_cpu_offline fails with EROFS.
vendor_build() {
	local file=src/xen/arch/x86/platform_hypercall.c

	export PATH=/usr/bin:/bin PYTHON=python3
	cp -a "$1/src" src
	edit $file '/^\(ret_t\|long\) do_platform_op/i #include <xen/param.h>\nstatic bool __read_mostly opt_vendor;\n#ifndef COMPAT\nboolean_param("vendor", opt_vendor);\n#endif'
	edit $file '/ret = xsm_platform_op(XSM_PRIV/i if ( opt_vendor && op->cmd == XENPF_cpu_offline ) return -EROFS;'
	cp -a src built
	printf 'CONFIG_%s\n' DEBUG=n LIVEPATCH=y >built/xen/.config
	make -C built/xen XEN_VENDORVERSION=-9.3 olddefconfig
	make -C built/xen -j"$JOBS" XEN_VENDORVERSION=-9.3 build
	mkdir boot
	cp built/xen/xen .
	gzip <xen >boot/xen-4.17-amd64.gz
	cp built/xen/.config boot/xen-4.17-amd64.config
	rm -rf built
}
export -f vendor_build

source=$(xen_source)
xen=$(cached xen-vendor "$(digest "${source##*/}" "$(declare -f vendor_build)")" "building a vendor's Xen (1 to 3 minutes, once)" \
	vendor_build "$source")
files=$(cached livepatch-vendor "$(digest "${xen##*/}" "$LIVEPATCH_TOOL" "${LIVEPATCH_DATA[@]}")" "" livepatch_build "$xen" "$xen")/root

boot xen="$xen" xen_args=vendor with="xl flock" files="$files" icount=yes smp=2
says_like "the vendor's option is in force, on a Xen with its suffix" 'xl info xen_extra; pcpu 1 0' '-9\.3.*Read-only'
says_like "the live patch applies to the vendor's Xen" \
	'modprobe xen-msrshim; xen-msrshim-livepatch apply --payload /msr-op.livepatch' 'module uses the hypercall$'
says_like "the vendor's option is still in force" 'pcpu 1 0; xl info nr_cpus' 'Read-only.*2$'

done_testing
