# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The RPMs, built outside the checkout.

RPM_SOURCES=("$TOP"/{COPYING,LICENSES,Makefile,README.md,CONTRIBUTING.md,debian/changelog,dkms.conf,Documentation,rpm,scripts,tools,xen}
	"${MODULE_SOURCES[@]}")

rpm_build() {
	copy_sources "${RPM_SOURCES[@]}"
	make rpm "$@"
}

# rpm_dir [VARIABLE=VALUE...]: the folder with the packages that "make rpm" gives
rpm_dir() {
	local dir

	need build-essential libelf1 pahole kmod cpio rpm
	dir=$(cached rpm "$(digest "$*" "${RPM_SOURCES[@]}" "$(declare -f rpm_build)")" \
		"building RPMs${1:+ with $*} (under a minute)" rpm_build "$@") || exit
	echo "$dir/build"
}

# unpack_rpms DIR RPM...
unpack_rpms() {
	local rpm

	mkdir -p "$1"
	for rpm in "${@:2}"; do
		rpm2cpio "$rpm" | cpio -id --quiet -D "$1"
	done
}
