#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the releases offered outside the kernel still works: make, the scripts, the Kconfig symbols, the
# hypercall's header and the check. A later release may add to all this and reword its sentences.
. "${0%/*}/../rig/rig.sh"

need_rig
need bear jq patch perl
# Beside the cached sources, so that a copy of them can be made of links.
work=$(mktemp -d -p "$CACHE")
trap 'rm -rf "$work"' EXIT
tree=$work/tree
kernel=$(kernel_dir 6.1)

# status COMMAND...: print its exit status, and leave what it said in $work/out and $work/err
status() { "$@" >"$work/out" 2>"$work/err" && echo 0 || echo $?; }
build() { status make -s -C "$tree" "$@"; }
# missing ROOT FILE...
missing() { for file in "${@:2}"; do [ -f "$1/$file" ] || echo "$file"; done; }

# A copy with no test in it, so that a make which ignored TESTS could not start this one again.
mkdir "$tree"
tar -C "$TOP" -c --exclude=.git --exclude=./build --exclude='*.t' . | tar -C "$tree" -x
logged "$work/log" make -C "$tree" clean

module=drivers/xen/msrshim/xen-msrshim.ko
is "make KDIR=DIR builds $module" "$(build -j"$JOBS" KDIR="$kernel/build") $(missing "$tree" $module)" "0 "
for target in all module; do
	rm -f "$tree/$module"
	is "make $target builds the module" "$(build $target KDIR="$kernel/build") $(missing "$tree" $module)" "0 "
done
is "make compile_commands.json has a command for each C file of the check and of the module" \
	"$(build -j"$JOBS" compile_commands.json KDIR="$kernel/build") $(
		find "$tree"/{tools/check,drivers} -name '*.c' ! -name '*.mod.c' ! -path '*/compat/*' |
			grep -vxFf <(jq -r '.[].file' "$tree/compile_commands.json") || true)" "0 "
like "make KVER=RELEASE looks for that kernel's headers" "$(build KVER=0.1-none) $(cat "$work/err")" \
	'^2 .*/lib/modules/0\.1-none/build'

is "make install DESTDIR=DIR stages DKMS's sources, the check, and the files for boot and udev" \
	"$(build install DESTDIR="$work/a") $(missing "$work/a" usr/sbin/xen-msrshim-check \
		usr/share/man/man8/xen-msrshim-check.8 usr/lib/modules-load.d/xen-msrshim.conf \
		usr/lib/udev/rules.d/60-xen-msrshim.rules)$(missing "$work"/a/usr/src/xen-msrshim-* dkms.conf)" "0 "
places=(DESTDIR="$work/b" PREFIX=/opt UDEVDIR=/lib/udev)
is "make install obeys DKMS=no, KDIR, PREFIX and UDEVDIR" \
	"$(build install DKMS=no KDIR="$kernel/build" "${places[@]}") $(missing "$work/b" opt/sbin/xen-msrshim-check \
		opt/share/man/man8/xen-msrshim-check.8 lib/udev/rules.d/60-xen-msrshim.rules \
		"lib/modules/$(debian_release 6.1)/extra/xen-msrshim/xen-msrshim.ko")" "0 "
is "make uninstall removes all that make install staged" \
	"$(build uninstall "${places[@]}") $(find "$work/b" -type f)" "0 "
is "make clean removes the module and its objects" "$(build clean) $(find "$tree" -name '*.ko' -o -name '*.o')" "0 "
is "make help succeeds" "$(build help)" 0
is "make help names each target that a release's manual has" "$(
	for target in module tools static install uninstall deb rpm patches demo shell check bench stress; do
		grep -qE "make $target\b" "$work/out" || echo "$target"
	done)" ""
is "make tools and make static build the check" \
	"$(build tools static CFLAGS=-O0) $(missing "$tree" tools/xen-msrshim-check build/xen-msrshim-check)" "0 "
is "each path in the source that a release's manual shows is there" \
	"$(missing "$tree" scripts/{graft-linux,graft-xen,migrate-settings,series/xen,series/linux} \
		tools/60-xen-msrshim.rules xen/livepatch/msr-op-payload.c)" ""

printf '#!/bin/sh\necho ran >"$0.ran"\necho 1..1\necho ok\n' | install /dev/stdin "$work/one.t"
for target in check style unit system stress bench; do
	rm -f "$work/one.t.ran"
	is "make $target TESTS=FILE runs that file" "$(build $target TESTS="$work/one.t") $(missing "$work" one.t.ran)" "0 "
done

# These scripts take minutes or a terminal, and have tests of their own. So here a stand-in takes the
# script's place, and shows that the target runs it and fails when it does.
while read -r target script; do
	[ -x "$TOP/$script" ] || die "there is no $script"
	printf '#!/bin/sh\necho "%s ran"\nexit 1\n' "$script" | install /dev/stdin "$tree/$script"
	is "make $target runs $script, and fails when that fails" \
		"$(build "$target" XEN=tree </dev/null) $(cat "$work/out")" "2 $script ran"
done <<EOF
deb scripts/build-deb
rpm scripts/build-rpm
patches scripts/make-patches
demo tests/rig/demo
shell tests/rig/shell
EOF

declare -A source
source[linux]=$(linux_source 6.12)/pristine
source[xen]=$(xen_source)/src
for project in linux xen; do
	graft=$tree/scripts/graft-$project
	cp -al "${source[$project]}" "$work/$project"
	for flag in -h --help; do
		like "graft-$project $flag prints help" "$(status "$graft" $flag) $(cat "$work/out")" '^0 .*--patch'
	done
	is "graft-$project --patch TREE prints a patch that fits TREE" "$(status "$graft" --patch "$work/$project") $(
		grep -qm1 '^+config ' "$work/out" && patch -fs -p1 --dry-run -d "$work/$project" <"$work/out" && echo fits)" "0 fits"
	is "graft-$project TREE succeeds" "$(status "$graft" "$work/$project")" 0
done

# symbol NAME DIR: its entry, from whichever Kconfig file under DIR has it
symbol() { find "$2" -name 'Kconfig*' -exec sed -sn "/^\(menu\)\?config $1\$/,/^\s*help/p" {} +; }
like "a grafted Linux has CONFIG_XEN_MSRSHIM, as a tristate" "$(symbol XEN_MSRSHIM "$work/linux/drivers/xen")" 'tristate "'
for option in XEN_MSRSHIM_AUDIT XEN_MSRSHIM_PIN; do
	like "a grafted Linux has CONFIG_$option, on by default" "$(symbol $option "$work/linux/drivers/xen")" 'bool ".*default y'
done
like "a grafted Xen has CONFIG_PLATFORM_MSR_OP, on by default" "$(symbol PLATFORM_MSR_OP "$work/xen/xen")" 'bool ".*default y'
like "a grafted Xen has the option msr-op" "$(grep -rh '"msr-op"' "$work/xen/xen/arch/x86" || true)" 'param\("msr-op"'
is "the hypercall's header has release 1's numbers and layout" \
	"$(gcc -fsyntax-only -I"$tree/include" "$TOP/tests/releases/1/hypercall.c" 2>&1 || echo failed)" ""

shim=$work/host/sys/hypervisor/msrshim
check() { XEN_MSRSHIM_ROOT=$work/host status "$tree/tools/xen-msrshim-check" "$@"; }

# host "STATE [MHZ [THERM_STATUS]]"...: release 1's files, with a nominal speed of 2100 MHz
host() {
	local nr=0 pcpu state mhz therm

	rm -rf "$work/host"
	mkdir -p "$shim" "$work/host/sys/bus/xen_cpu"
	echo 2100 >"$shim/nominal_speed"
	echo ftrace >"$shim/hook"
	echo 1 >"$shim/hypercall"
	echo 0 >"$shim/repairs"
	echo ok >"$shim/status"
	: >"$shim/repair"
	for pcpu; do
		read -r state mhz therm <<<"$pcpu"
		mkdir "$shim/pcpu$nr"
		echo "$state" >"$shim/pcpu$nr/state"
		[[ $state != @(throttled|unreachable) ]] || echo degraded >"$shim/status"
		[ -z "$mhz" ] || echo "$mhz" >"$shim/pcpu$nr/speed"
		[ -z "$therm" ] || echo "$therm" >"$shim/pcpu$nr/thermal_status"
		[ -z "$therm" ] || echo 41000 >"$shim/pcpu$nr/temperature"
		nr=$((nr + 1))
	done
}

# json PATH...: those members of the last answer, as JSON. A path is like pcpus.0.state.
json() {
	perl -MJSON::PP -e 'local $/; my $top = decode_json(<STDIN>);
		print join " ", map {
			my ($at, $there) = ($top, 1);
			for (split /\./) {
				$there &&= ref $at eq "ARRAY" ? $_ < @$at : exists $at->{$_};
				$at = ref $at eq "ARRAY" ? $at->[$_] : $at->{$_};
			}
			$there ? JSON::PP->new->allow_nonref->encode($at) : "missing"
		} @ARGV' "$@" <"$work/out" 2>&1 || true
}
pcpu_json() { json pcpus."$1".{pcpu,state,mhz,mhz_before,slow,celsius,reason}; }

# verdict_kept HOST CODE WORD
verdict_kept() {
	like "the check says $3 and exits with $2 for $1" "$(check) $(cat "$work/out")" "^$2 (.*"$'\n'")?$3: .*"$'\n'"Next: "
	like "the check's JSON has result $3, exit $2, verdict, next and notes for $1" \
		"$(check --json) $(json result exit verdict next notes)" "^$2 \"$3\" $2 \".+\" \".+\" \[.*\]\$"
}

host "ok 2100 0x88000000" "repaired 2700" offline
verdict_kept "a healthy host" 0 OK
is "the check's JSON has nominal_mhz" "$(json nominal_mhz)" 2100
is "the check's JSON describes a healthy pCPU" "$(pcpu_json 0)" '0 "ok" 2100 null false 41 null'
is "the check's JSON has null for what is unknown of an offline pCPU" "$(pcpu_json 2)" '2 "offline" null null null null null'
is "without --progress the check is silent on standard error" "$(cat "$work/err")" ""
like "with --progress the check writes to standard error" "$(check --progress) $(cat "$work/err")" '^0 .'
is "without --repair the check asks for no repair" "$(cat "$shim/repair")" ""
is "with --repair the check asks for a repair, and its JSON has mhz_before" \
	"$(check --repair --json) $(cat "$shim/repair") $(json pcpus.1.mhz_before)" "0 1 2700"
for flag in -h --help; do
	like "the check's $flag prints help" "$(check $flag) $(cat "$work/out")" '^0 .*--repair'
done
is "the check exits with 3 for an unknown option" "$(check --no-such-option)" 3
mkdir -p "$work/host/lib/modules/99.0/kernel"
: >"$work/host/lib/modules/99.0/modules.dep"
verdict_kept "a newest kernel without the module" 1 WARNING

host "cleared 2100" unreachable
verdict_kept "a pCPU out of reach" 1 WARNING
host "ok 2100" "throttled 525"
verdict_kept "a throttled pCPU" 2 CRITICAL
host "ok 800 0x88000004"
verdict_kept "a pCPU that the hardware slows" 2 CRITICAL
like "the check's JSON describes a slow pCPU, with the hardware's reason" "$(pcpu_json 0)" '^0 "ok" 800 null true 41 "PROCHOT"$'
host "ok 800 0x88001415"
echo 100000 >"$shim/pcpu0/temperature"
is "the check's JSON has the five reasons in release 1's words" "$(check --json) $(json pcpus.0.reason)" \
	'2 "overheating, PROCHOT, critical temperature, power limit, current limit"'
rm -r "$shim"
verdict_kept "a dom0 without the module" 3 UNKNOWN
is "the check's JSON has an empty pcpus where it cannot tell" "$(json pcpus)" "[]"
rm -r "$work/host/sys/bus"
verdict_kept "a machine that is no dom0" 3 UNKNOWN

done_testing
