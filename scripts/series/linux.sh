# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # variables shared with make-patches
# shellcheck disable=SC2016 # the Makefiles that this writes have make's variables
# Part of make-patches: the commits for Linux, which have the built-in driver and no compat/.
#
# The finished driver is prepared in the folder $final. Each commit then takes whole files from
# there, from the lowest layer up. No later commit changes a C file of an earlier one. Only Kconfig,
# the Makefile and MAINTAINERS grow, since they list what is there. The steps are at the end.

# shellcheck source=scripts/series/linux-compat.sh
. "$top/scripts/series/linux-compat.sh"

driver=drivers/xen/msrshim
final=$work/final
# The Kconfig options, and the MAINTAINERS patterns outside $driver, that the series has so far.
options=()
maintained=()

# kbuild_objects LIST [VARIABLE=VALUE...]: print the objects in Kbuild's xen-msrshim-LIST, one on
# each line, for a built-in driver with those settings.
kbuild_objects() {
	local rule="print-list: ; @printf '%s\\n' \$(xen-msrshim-$1)"

	MAKEFLAGS='' make -s -f "$top/$driver/Kbuild" --eval "$rule" CONFIG_XEN_MSRSHIM=y "${@:2}" print-list | sort
}

# arch_objects: print the objects in arch/x86/xen/ that the built-in driver has.
arch_objects() {
	kbuild_objects y | sed -n 's|.*arch/x86/xen/||p'
}

# remove_module_hooks: remove the files in $final/arch/x86/xen/ that only the module uses.
remove_module_hooks() {
	local arch=$final/arch/x86/xen built_in file name

	built_in=$(arch_objects)
	for file in "$arch"/msrshim*.[cS]; do
		name=${file##*/}
		if ! grep -qxF "${name%.?}.o" <<<"$built_in"; then
			rm "$file"
		fi
	done
	for file in "$arch"/msrshim*.h; do
		if ! grep -qF "#include \"${file##*/}\"" "$arch"/msrshim*.c; then
			rm "$file"
		fi
	done
}

# prepare_final: fill $final with the repository's files as they will be after the last commit.
prepare_final() {
	cp -r . "$final"
	"$top/scripts/graft-linux" "$final" >/dev/null
	rm -r "$final/$driver"/{Kbuild,compat*}
	touch "$final/$driver/Makefile"
	remove_module_hooks
	adapt_to_this_linux "$final/$driver"/{,*/}*.[ch] "$final"/arch/x86/xen/msrshim* \
		"$final/include/xen/interface/msr-op.h"

	# The driver cannot be a module here, so drop the dependency and the help that a module needs.
	sed -i -e 's/^\ttristate /\tbool /' \
		-e '/depends on HWMON/d' \
		-e '/Say Y to answer from/,/^$/d' "$final/$driver/Kconfig"
}

# print_kconfig: print the driver's Kconfig, with only the entries in $options.
print_kconfig() {
	awk -v options=" ${options[*]} " '
		$1 == "config" && NF == 2 { skipping = !index(options, " " $2 " ") }
		!skipping { print }' "$final/$driver/Kconfig" | tidy_blank_lines
}

# print_object_lines CONDITION: read objects from standard input, and print a line of the Makefile
# for each whose source the series has so far.
print_object_lines() {
	local object

	while read -r object; do
		if [[ $object != ../* && -e $driver/${object%.o}.c ]]; then
			echo "xen-msrshim-$1 += $object"
		fi
	done
}

# print_makefile: print the driver's Makefile. Kbuild says which option each object depends on.
print_makefile() {
	local option

	cat <<'EOF'
# SPDX-License-Identifier: GPL-2.0-only

ccflags-y += -I$(srctree)/drivers/xen/msrshim
ccflags-y += -D'pr_fmt(fmt)="xen-msrshim: " fmt'

obj-$(CONFIG_XEN_MSRSHIM) += xen-msrshim.o

EOF
	kbuild_objects y | print_object_lines y
	for option in CONFIG_XEN_DOM0 CONFIG_XEN_MSRSHIM_PIN CONFIG_XEN_MSRSHIM_AUDIT; do
		echo
		kbuild_objects wanted $option=wanted | print_object_lines "\$($option)"
	done

	# Some objects of dom0 also need hwmon, which built-in code can call only if that is built in too.
	echo
	kbuild_objects wanted CONFIG_XEN_DOM0=wanted >"$work/without-hwmon"
	kbuild_objects wanted CONFIG_XEN_DOM0=wanted CONFIG_HWMON=y >"$work/with-hwmon"
	comm -13 "$work/without-hwmon" "$work/with-hwmon" |
		print_object_lines '$(if $(filter y,$(CONFIG_HWMON)),$(CONFIG_XEN_DOM0))'
}

# print_arch_makefile: print the lines that arch/x86/xen/Makefile needs for the hooks.
print_arch_makefile() {
	local object

	echo
	for object in $(arch_objects); do
		echo "obj-\$(CONFIG_XEN_MSRSHIM)	+= $object"
		echo "CFLAGS_$object += -I\$(srctree)/$driver"
	done
}

# print_paths PATH: print the files under PATH for MAINTAINERS. A complete folder stands for its files.
print_paths() {
	local entry

	if [ ! -d "$1" ]; then
		echo "$1"
	elif [ "$(find "$1" | sort)" = "$(cd "$final" && find "$1" | sort)" ]; then
		echo "$1/"
	else
		for entry in "$1"/*; do
			print_paths "$entry"
		done
	fi
}

# print_maintainers: print MAINTAINERS, in which our entry names only the files that exist so far.
print_maintainers() {
	local lines

	lines=$(printf '%s\n' "${maintained[@]}" "$(print_paths $driver)" | sort | sed 's/^/F:\t/')
	OUR_LINES=$lines awk '
		/^XEN MSR SHIM$/ { in_our_entry = 1 }
		in_our_entry && /^F:/ { next }
		in_our_entry && /^$/ {
			print ENVIRON["OUR_LINES"]
			in_our_entry = 0
		}
		{ print }' "$final/MAINTAINERS"
}

# take PATTERN...: copy the matching files and folders from $final into the repository.
take() {
	# shellcheck disable=SC2068 # the patterns must be expanded, in $final
	(cd "$final" && cp -r --parents $@ "$work/repo")
}

# take_and_maintain PATTERN...: take our files outside the driver's folder, and list them in MAINTAINERS.
take_and_maintain() {
	take "$@"
	maintained+=("$@")
}

# commit_step NAME: bring the three lists up to date, and commit with the message of that name.
commit_step() {
	print_kconfig >$driver/Kconfig
	print_makefile | tidy_blank_lines >$driver/Makefile
	print_maintainers >MAINTAINERS
	commit "$1"
}

refuse_if_there $driver
import graft-linux
install -m 644 "$tree/arch/x86/xen/Makefile" arch/x86/xen/
commit_original
prepare_final

# main.c calls every layer, so it has to wait for them.
options+=(XEN_MSRSHIM)
take drivers/xen/{Kconfig,Makefile} "$driver/*.[ch]"
rm $driver/main.c
commit_step base

take $driver/host
take_and_maintain include/xen/interface/msr-op.h
commit_step host

take $driver/shim
commit_step shim

take $driver/pcpu
commit_step pcpu

# While their options are off, pin.h and audit.h supply empty functions.
take $driver/{main.c,ui,pin/pin.h,audit/audit.h}
take_and_maintain arch/x86/include/asm/xen/msrshim.h 'arch/x86/xen/msrshim*' 'Documentation/ABI/testing/*-msrshim'
take arch/x86/{xen/enlighten_pv.c,xen/enlighten_hvm.c,mm/extable.c,lib/msr-smp.c}
print_arch_makefile >>arch/x86/xen/Makefile
commit_step start

options+=(XEN_MSRSHIM_PIN)
take $driver/pin
commit_step pin

options+=(XEN_MSRSHIM_AUDIT)
take $driver/audit
commit_step audit

take Documentation/admin-guide/index.rst
take_and_maintain Documentation/admin-guide/xen-msrshim.rst
commit_step manual
