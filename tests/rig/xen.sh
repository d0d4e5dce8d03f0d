# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Hypervisors. "4.17" and "4.20" are Debian's binaries. The rest are built from Debian's 4.17 source:
#   patched   after graft-xen
#   debug     the same, with assertions and FLASK
#   2022      no graft; PV domains may read 0x19a and 0x1b0, as xen-devel proposed in 2022

debian_xen_unpack() {
	unpack "$1" "xen-hypervisor-$2-amd64"
	gunzip -c "boot/xen-$2-amd64.gz" >xen
	rm -rf boot usr
}

xen_source() {
	local version

	version=$(source_version xen) || exit
	cached xen-source "$(digest "$version")" "" unpack_source xen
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
	*) "$TOP/scripts/graft-xen" src ;;
	esac
	case $2 in
	debug) printf 'CONFIG_%s=y\n' DEBUG XSM XSM_FLASK XSM_FLASK_POLICY ;;
	*) echo CONFIG_DEBUG=n ;;
	esac >src/xen/.config
	make -C src/xen olddefconfig
	make -C src/xen -j"$JOBS" build
	cp src/xen/xen src/xen/.config .
	rm -rf src
}

xen_dir() {
	local suite=bookworm version source

	case $1 in
	/*) echo "$1" ;;
	4.*)
		[ "$1" = 4.17 ] || suite=trixie
		version=$(version $suite "xen-hypervisor-$1-amd64") || exit
		cached "xen-$1" "$(digest "$version")" "" debian_xen_unpack $suite "$1"
		;;
	*)
		need bison flex checkpolicy m4
		source=$(xen_source) || exit
		cached "xen-$1" "$(digest "${source##*/}" "$TOP/xen" "$TOP/include" "$TOP/scripts/graft.sh" \
			"$TOP/scripts/graft-xen" "$(declare -f xen_build)")" \
			"building Xen ($1) from Debian's source (1 to 3 minutes, once)" xen_build "$source" "$1"
		;;
	esac
}
