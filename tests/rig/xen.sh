# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Hypervisors. "4.14", "4.17" and "4.20" are Debian's newest binaries. "4.17+source" is Debian's binary
# of the source that xen_source has, and so the one to live patch. The rest are built from that source:
#   patched   after graft-xen
#   cure      after graft-xen --cure
#   both      after both grafts
#   debug     as patched, with assertions and FLASK
#   2022      no graft; PV domains may read 0x19a and 0x1b0, as xen-devel proposed in 2022
#   resource  no graft; XENPF_resource_op reads the temperature registers, as in XCP-ng and Xen 4.22
#   odd       as patched, but null is its default scheduler, and it drops a pinned dom0's writes
#   late      no graft; a hotplug ends 200 ms after Xen's notice of it, not a few instructions after

# debian_xen_unpack SUITE PACKAGE: the binary, and Xen's files in boot/
debian_xen_unpack() {
	unpack "$1" "$2"
	gunzip -c boot/xen-*-amd64.gz >xen
	mv boot/*.efi xen.efi
	rm -rf usr
}

# The source comes from the suite without its security updates, so this does too.
XEN_WITH_SOURCE="xen-hypervisor-4.17-amd64/bookworm"

# suite_of VERSION: the Debian release that has that Xen
suite_of() { case $1 in 4.14) echo bullseye ;; 4.20) echo trixie ;; *) echo bookworm ;; esac; }

# xen_source [VERSION]
xen_source() {
	local version suite

	suite=$(suite_of "${1:-4.17}")
	version=$(source_version xen "$suite") || exit
	cached xen-source "$(digest "$version")" "" unpack_source xen "$suite"
}

xen_build() {
	export PATH=/usr/bin:/bin PYTHON=python3
	cp -a "$1/src" src
	case $2 in
	2022)
		# shellcheck disable=SC2016 # sed's address
		edit src/xen/arch/x86/pv/emul-priv-op.c '/^static int cf_check read_msr/,/^}/{/case MSR_IA32_PERF_CAPABILITIES:/i case 0x19a: case 0x1b0: goto normal;
}'
		;;
	resource)
		edit src/xen/arch/x86/platform_hypercall.c '/^static bool msr_read_allowed/,/^}/{/case MSR_IA32_TSC:/i case 0x19c: case 0x1a2: case 0x1b1:
}'
		;;
	late)
		edit src/xen/common/cpu.c '/^#include <xen\/cpu.h>/a #include <xen/delay.h>'
		edit src/xen/common/cpu.c '/send_global_virq(VIRQ_PCPU_STATE);/a mdelay(200);'
		;;
	odd)
		edit src/xen/arch/x86/pv/emul-priv-op.c '/^static int cf_check write_msr/,/^}/{/case MSR_IA32_THERM_CONTROL:/a return X86EMUL_OKAY;
}'
		"$TOP/scripts/graft-xen" src
		;;
	cure) "$TOP/scripts/graft-xen" --cure src ;;
	both) "$TOP/scripts/graft-xen" --cure src ;&
	*) "$TOP/scripts/graft-xen" src ;;
	esac
	case $2 in
	debug) printf 'CONFIG_%s=y\n' DEBUG XSM XSM_FLASK XSM_FLASK_POLICY ;;
	odd) printf 'CONFIG_%s\n' DEBUG=n {EXPERT,UNSUPPORTED,SCHED_NULL,SCHED_NULL_DEFAULT}=y ;;
	*) echo CONFIG_DEBUG=n ;;
	esac >src/xen/.config
	make -C src/xen olddefconfig
	make -C src/xen -j"$JOBS" build
	cp src/xen/xen src/xen/.config .
	rm -rf src
}

xen_dir() {
	local suite version source

	case $1 in
	/*) echo "$1" ;;
	4.17+source)
		version=$(source_version xen) || exit
		cached "xen-$1" "$(digest "$version" "$(declare -f debian_xen_unpack)")" "" debian_xen_unpack bookworm $XEN_WITH_SOURCE
		;;
	4.*)
		suite=$(suite_of "$1")
		version=$(version "$suite" "xen-hypervisor-$1-amd64") || exit
		cached "xen-$1" "$(digest "$version")" "" debian_xen_unpack "$suite" "xen-hypervisor-$1-amd64"
		;;
	*)
		need bison flex checkpolicy m4
		source=$(xen_source) || exit
		cached "xen-$1" "$(digest "${source##*/}" "$TOP/xen/arch" "$TOP/include" "$TOP/scripts/graft.sh" \
			"$TOP/scripts/graft-xen" "$(declare -f xen_build)")" \
			"building Xen ($1) from Debian's source (1 to 3 minutes, once)" xen_build "$source" "$1"
		;;
	esac
}

LIVEPATCH_TOOL=$TOP/tools/xen-msrshim-livepatch
# What the tool reads, which is installed under share/xen-msrshim.
LIVEPATCH_DATA=("$TOP/xen" "$TOP/tools/livepatch" "$TOP/include/xen/interface/msr-op.h" "$TOP/scripts/graft-xen" "$TOP/scripts/graft.sh"
	"$TOP/scripts/series/xen")

# For expect_message: what Xen logs when it could not stop its pCPUs in time.
export LIVEPATCH_TIMED_OUT='livepatch: xen-msrshim: Timed out on (CPU|IRQ) semaphore'
# And its list of the applied patches, which the tool asks for when it finds another's.
export LIVEPATCH_LISTED="^\(XEN\) ('x' pressed|build-id|depend-on| name=\S+ state=|    \S+ patch )"

# livepatch_build XEN_DIR SOURCE_DIR
livepatch_build() {
	export PATH=/usr/bin:/bin
	mkdir -p root/usr/{sbin,share/xen-msrshim}
	cp "$LIVEPATCH_TOOL" root/usr/sbin/
	(cd root/usr/share/xen-msrshim && copy_sources "${LIVEPATCH_DATA[@]}")
	cp -r "$1/boot" root/
	root/usr/sbin/xen-msrshim-livepatch build --image root/boot/xen-*-amd64.gz --source "$2/src" \
		--output root/msr-op.livepatch
}

# livepatch_files [4.20]: for "boot xen=4.17+source with='xl flock' files=...". The folder has the tool
# as it is installed, Xen's files in /boot, and the payload /msr-op.livepatch.
livepatch_files() {
	local xen source dir

	need build-essential bison flex python3
	xen=$(xen_dir "${1:-4.17+source}") || exit
	source=$(xen_source "${1:-4.17}") || exit
	dir=$(cached livepatch "$(digest "${xen##*/}" "$LIVEPATCH_TOOL" "${LIVEPATCH_DATA[@]}" \
		"$(declare -f livepatch_build)")" "building the live patch (10 seconds)" \
		livepatch_build "$xen" "$source") || exit
	echo "$dir/root"
}
