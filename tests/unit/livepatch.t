#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# xen-msrshim-livepatch builds from Debian's real binary and source, and refuses what it must.
# Xen's tools and apt are stand-ins here, so that they can fail on demand.
. "${0%/*}/../rig/rig.sh"

need_rig
installed=$(livepatch_files)
source=$(xen_source)/src
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XEN_MSRSHIM_ROOT=$work/host MOCK=$work/mock TMPDIR=$work/tmp
host=$XEN_MSRSHIM_ROOT shim=$XEN_MSRSHIM_ROOT/sys/hypervisor/msrshim
image=$host/boot/xen-4.17-amd64.gz config=$host/boot/xen-4.17-amd64.config
payload=$installed/msr-op.livepatch
gunzip -c "$installed/boot/xen-4.17-amd64.gz" >"$work/xen"
build_id=$(readelf -n "$work/xen" | sed -n 's/.*Build ID: //p')
mkdir "$work/bin" "$TMPDIR"

# mock NAME: a program, from standard input
mock() {
	printf '%s\n' '#!/bin/sh' 'cd "$MOCK"' "$(cat)" | install /dev/stdin "$work/bin/$1"
}

mock id <<<'cat uid'
mock xl <<<'[ "$1" = debug-keys ] || cat "${2:-$1}"'
mock sleep <<<true
mock apt-get <<<'echo "apt-get $*" >>calls; echo "E: no deb-src line" >&2; exit 100'
# The files busy, refuse and signal name the action that goes wrong: busy has a line for each time.
# Patches are listed by name, which stands for the order of upload. The file top names one that was applied after ours.
mock xen-livepatch <<'END'
if [ "$1" = list ]; then
	[ ! -e error ] || { cat error >&2; exit 1; }
	echo ' ID                                     | status     | metadata'
	for patch in patches/*; do
		[ ! -f "$patch" ] || printf '%-40s| %s    | \n' "${patch#*/}" "$(cat "$patch")"
	done
	exit
fi
echo "$1$([ "$1" != apply ] || echo "${3:-}")" >>calls
if grep -qsx "$1" signal; then
	kill "$(cat pid)"
fi
if grep -qsx "$1" busy; then
	sed -i 1d busy
	echo 'Error 16: Device or resource busy' >&2
	exit 2
fi
if grep -qsx "$1" refuse; then
	echo 'Error 22: Invalid argument' >&2
	exit 1
fi
if [ "$1" = revert ] && [ -e top ]; then
	echo "(XEN) livepatch: $2: can't unload. Top is $(cat top)" >>dmesg
	echo 'Error 16: Device or resource busy' >&2
	exit 2
fi
case $1 in
upload) cp "$3" uploaded && echo CHECKED >"patches/$2" ;;
apply) echo APPLIED >"patches/$2" ;;
revert) echo CHECKED >"patches/$2" ;;
unload) rm "patches/$2" ;;
esac
END

# A Debian dom0 with no live patch and no module.
fresh_host() {
	rm -rf "$host" "$MOCK"
	mkdir -p "$host"/{run,sys/hypervisor} "$MOCK/patches"
	cp -r "$installed/boot" "$host/"
	echo xen >"$host/sys/hypervisor/type"
	echo 0 >"$MOCK/uid"
	echo "$build_id" >"$MOCK/build_id"
	echo placeholder >"$MOCK/xen_commandline"
	: >"$MOCK/calls"
}

# module HYPERCALL: load a module that shows this value
module() {
	mkdir -p "$shim"
	echo "$1" >"$shim/hypercall"
	: >"$shim/rescan"
}

# run ARG...: the tool's output, then its exit status
run() {
	local status=0

	PATH=$work/bin:$PATH /bin/sh -c 'echo $$ >"$MOCK/pid"; exec "$@"' - "$LIVEPATCH_TOOL" "$@" 2>&1 ||
		status=$?
	echo "exit $status"
}

# calls: what the stand-ins were asked since the last call
calls() { xargs <"$MOCK/calls" && : >"$MOCK/calls"; }
# patches: the state of each live patch in the stand-in for Xen
patches() { (cd "$MOCK/patches" && grep -r . | sort | xargs); }
# listing FOLDER...: a hash that changes when any file there does
listing() { find "$@" -type f ! -name '*.lock' -printf '%P %i %s %T@\n' | sort | sha256sum; }

# refuses WHAT CAUSE ARG...: with a next step, and with the host left as it was. Then start afresh.
refuses() {
	local before

	before=$(listing "$host" "$MOCK/patches")
	like "$1 is refused, with the cause and the next step" "$(run "${@:3}")" "$2"$'[^\n]*\nNext: [^\n]+\nexit 1$'
	is "$1 changes nothing" "$(listing "$host" "$MOCK/patches")" "$before"
	fresh_host
}

fresh_host
pristine=$(listing "$source")
ln -s "$source" "$work/odd \$name's source"
like "apply builds for the running Xen, shows progress, and names an absent module" \
	"$(CFLAGS=--bogus run apply --source="$work/odd \$name's source")" \
	'configuring Xen 4\.17.*compiling.*built .*is applied.*module is not loaded.*exit 0$'
is "apply leaves the tree of --source unchanged" "$(listing "$source")" "$pristine"
is "apply uploads and applies the payload" "$(calls) / $(patches)" "upload apply / xen-msrshim:APPLIED"
for section in depends xen_depends; do
	objcopy -O binary -j .livepatch.$section "$MOCK/uploaded" "$work/note"
	is "the payload's $section is the build id of the binary" "$(od -An -tx1 -j16 "$work/note" | tr -d ' \n')" "$build_id"
done
is "the payload uses Xen's own xenpf_lock" "$(nm "$MOCK/uploaded" | grep xenpf_lock | xargs)" "U xenpf_lock"
is "no static symbol of the payload can clash with a vendor's" \
	"$(nm "$MOCK/uploaded" | sed -n 's/^[0-9a-f]* [bdrt] \([^.]\)/\1/p' | cut -d# -f1 | sort -u)" msr-op-payload.c
like "a second apply succeeds, and asks nothing of Xen" "$(run apply) / $(calls)" 'applied already.*exit 0 / $'
like "status shows the applied patch and the saved payload" "$(run status)" \
	$'^live patch: applied\n.*/var/cache/xen-msrshim/'"$build_id"$'-[0-9a-f]+\\.livepatch\n.*vendor.*revert.*exit 0$'
like "revert succeeds" "$(run revert)" 'is reverted.exit 0$'
is "revert also unloads" "$(calls) / $(patches)" "revert unload / "
like "a second revert succeeds" "$(run revert)" 'is not applied.exit 0$'
like "status exits with 3 when the patch is not applied" "$(run status)" '^live patch: not loaded.*exit 3$'
run apply >/dev/null
is "the next apply uses the saved payload, and not apt" "$(calls)" "upload apply"
echo CHECKED >"$MOCK/patches/xen-msrshim"
run apply >/dev/null
is "apply after a plain revert loads the payload afresh" "$(calls)" "unload upload apply"

kept=$(echo "$host"/var/cache/xen-msrshim/*)
cp "$kept" "$work/whole"
# flip FILE OFFSET: overwrite four bytes
flip() { printf '\1\2\3\4' | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }
for damage in 'flip "$kept" 1000' 'flip "$kept" $(($(wc -c <"$kept") - 80))' 'flip "$kept" 40' ': >"$kept"' 'truncate -s -90 "$kept"'; do
	rm -f "$MOCK/patches/xen-msrshim"
	cp "$work/whole" "$kept"
	eval "$damage"
	like "a saved payload is built anew, and never uploaded, after: $damage" "$(run apply) / $(calls)" \
		'saved payload .* is damaged, and is ignored.*fetching the source.*exit 1 / apt-get [^ ]* [^ ]* [^ ]* [^ ]*$'
done
cp "$kept" "$work/damaged"
refuses "a given payload that is damaged" 'is damaged, or is not a payload' apply --payload "$work/damaged"
echo 0123abcd >"$MOCK/build_id"
refuses "a given payload for another Xen" 'is for another Xen' apply --payload "$payload"

run apply --payload "$payload" >/dev/null
like "status names a payload that was given" "$(run status)" $'^live patch: applied\n.*payload: /[^ ]*livepatch\n'
rm "$MOCK/patches/xen-msrshim" "$host"/boot/*
calls >/dev/null
like "a payload that was given once serves the next boot, with no compiler, image or room in TMPDIR" \
	"$(CC=absent-gcc TMPDIR=/dev/null run apply) / $(calls)" 'is applied.*exit 0 / upload apply$'

# After an update the saved payload has the name of other sources. Release 1.1's has no seal, and release 1.2's has one.
old=$host/var/cache/xen-msrshim/$build_id-0123456789ab.livepatch
for seal in 84 0; do
	fresh_host
	install -D <(head -c -$seal "$payload") "$old"
	before=$(listing "$host/var")
	like "where the build fails, apply says why, and uses another release's payload (less $seal bytes)" "$(CC=absent-gcc run apply)" \
		'programs are missing: absent-gcc.*0123456789ab.* is used for now.*is applied.*exit 0$'
	is "that payload is uploaded whole, and is not saved as this release's" \
		"$(cmp "$MOCK/uploaded" "$old" 2>&1) $(listing "$host/var")" " $before"
done
like "status says that the saved payload is another release's" "$(run status)" '0123456789ab.*from another release.*exit 0$'
rm "$MOCK/patches/xen-msrshim"
calls >/dev/null
like "the next apply tries to build again, and shows what apt said" "$(run apply) / $(calls)" \
	'no deb-src line.*is used for now.*exit 0 / apt-get source .* upload apply$'
rm "$MOCK/patches/xen-msrshim"
# This apt and dpkg-source deliver the source.
mv "$work/bin/apt-get" "$work/"
mock apt-get <<<true
mock dpkg-source <<<"ln -s '$source' \"\$4\""
like "once the build works, apply uses the new payload" "$(run apply; cmp "$MOCK/uploaded" "$kept" && echo same)" \
	"built $kept.*is applied.*exit 0.same\$"
mv "$work/apt-get" "$work/bin/"
rm "$work/bin/dpkg-source" "$MOCK/patches/xen-msrshim"
touch -d tomorrow "$old"
calls >/dev/null
like "this release's payload comes before another's that is newer by the clock" "$(run apply) / $(calls)" 'exit 0 / upload apply$'
rm "$MOCK/patches/xen-msrshim"
echo 0123abcd >"$MOCK/build_id"
refuses "a running Xen that is not the installed one, though a payload is saved," 'installed Xen is not the running one' apply

printf 'apply\n%.0s' 1 2 3 >"$MOCK/busy"
like "apply tries again when Xen cannot stop its pCPUs" "$(run apply --payload "$payload")" '\(4 of 30\).*is applied.*exit 0$'
echo revert >"$MOCK/busy"
like "revert tries again when Xen cannot stop its pCPUs" "$(run revert)" 'trying to revert again.*is reverted.exit 0$'
printf 'apply\n%.0s' {1..30} >"$MOCK/busy"
refuses "a Xen that stays busy" 'too busy to apply' apply --payload "$payload"
for action in upload apply; do
	echo $action >"$MOCK/refuse"
	refuses "a payload that fails in Xen's $action" 'Xen refused.*Invalid argument' apply --payload "$payload"
done
echo upload >"$MOCK/signal"
is "a signal after the upload leaves no payload" "$(run apply --payload "$payload" | tail -n 1) / $(patches)" "exit 1 / "
echo apply >"$MOCK/signal"
like "a signal during the apply reports the applied patch" "$(run apply --payload "$payload")" 'applied after all.*exit 1$'

fresh_host
module 0
like "apply fails if the module still lacks the hypercall" "$(run apply --payload "$payload")" 'does not let the module use it.*exit 1$'
: >"$shim/rescan"
run revert >/dev/null
is "revert tells the module" "$(cat "$shim/rescan")" 1
fresh_host
module 1
like "a Xen where the module finds the hypercall is left alone" "$(run apply) / $(calls)" 'has the hypercall already.*exit 0 / $'
fresh_host
echo CONFIG_PLATFORM_MSR_OP=y >>"$config"
printf 'Failed to get list sizes.\nError 38: Function not implemented\n' >"$work/off"
cp "$work/off" "$MOCK/error"
like "a grafted Xen needs neither live patching nor the module" "$(run apply)" 'has the hypercall already.*exit 0$'

fresh_host
cp "$work/off" "$MOCK/error"
like "status says when live patching is off" "$(run status)" 'live patching is off.*exit 3$'
refuses "a running Xen without live patching" 'live patching is off' apply
fresh_host
cp "$work/off" "$MOCK/error"
rm "$XEN_MSRSHIM_ROOT"/boot/xen*
refuses "a running Xen without live patching, whose binary is gone" 'live patching is off' apply
echo 'failed to get the handler' >"$MOCK/error"
refuses "a Xen that the tools cannot reach" 'cannot list.*handler' apply

# vendor_patch FUNCTION...: it is applied, and Xen's list of patches has those
vendor_patch() {
	echo APPLIED >"$MOCK/patches/a-fix"
	{
		printf '%s\n' "'x' pressed - Dumping all livepatch patches" ' name=a-fix state=APPLIED(2) ffff using 3 pages.'
		for function; do echo "    $function patch ffff(16) with ffff (0)"; done
		echo build-id=1234
	} | sed 's/^/(XEN) [  12.5] /' >"$MOCK/dmesg"
}
for function in do_platform_op 'arch/x86/platform_hypercall.c#check_resource_access'; do
	vendor_patch do_sysctl "$function"
	refuses "apply beside a patch of $function" "applied: a-fix. It replaces $function" apply
done
vendor_patch
refuses "apply beside a patch that works by hooks alone" 'a-fix. Xen does not show what it changes' apply
vendor_patch do_sysctl
sed -i '$d' "$MOCK/dmesg"
refuses "apply beside a patch whose list was cut short" 'a-fix. Xen does not show what it changes' apply
vendor_patch do_sysctl
like "ours goes on top of a patch that replaces other functions, and comes off again" \
	"$(run apply --payload "$payload"; run revert) / $(calls) / $(patches)" 'exit 0 / upload apply--nodeps revert unload / a-fix:APPLIED$'
for other in a-fix xsa999; do
	fresh_host
	echo APPLIED | tee "$MOCK"/patches/{$other,xen-msrshim} >/dev/null
	like "revert works where $other was applied before ours, whenever it was uploaded" "$(run revert) / $(patches)" "exit 0 / $other:APPLIED\$"
	echo APPLIED >"$MOCK/patches/xen-msrshim"
	echo $other >"$MOCK/top"
	refuses "revert where $other was applied after ours" "^[^ ]* another live patch is applied on top of xen-msrshim's: $other" revert
done
echo APPLIED >"$MOCK/patches/xen-msrshim"
echo "(XEN) livepatch: xen-msrshim: can't unload. Top is a-fix" >"$MOCK/dmesg"
echo revert >"$MOCK/busy"
like "an old line in Xen's log about a patch that has gone does not stop a revert" "$(run revert)" 'trying to revert again.*exit 0$'

# A vendor's replace leaves ours loaded, but not applied.
vendor_patch do_sysctl
echo CHECKED >"$MOCK/patches/xen-msrshim"
like "after a vendor's replace, status says what to run" "$(run status)" \
	'^live patch: loaded, but not applied.*a-fix.*replace: run xen-msrshim-livepatch apply.exit 3$'
fresh_host
for words in msr-op=off no-msr-op 'msr-op msr-op=0'; do
	echo "placeholder $words" >"$MOCK/xen_commandline"
	refuses "'$words' on Xen's command line" 'switches the hypercall off' apply
done
echo 'msr-op=off msr-op=on' >"$MOCK/xen_commandline"
like "a later msr-op=on overrides msr-op=off" "$(run apply --payload "$payload")" 'is applied.*exit 0$'
fresh_host
echo 1000 >"$MOCK/uid"
refuses "a user who is not root" 'only root' apply
rm "$host/sys/hypervisor/type"
refuses "a host without Xen" 'no Xen is running' apply
run apply >/dev/null
is "apt is asked for exactly the binary's version" "$(calls)" \
	"apt-get source --only-source --download-only xen=$(source_version xen)"
refuses "a source that apt lacks" 'no deb-src line.*could not fetch the source' apply
CC=absent-gcc refuses "a missing compiler" 'programs are missing: absent-gcc' apply

cp -a "$source" "$work/other"
sed -i '1s/)/+other)/' "$work/other/debian/changelog"
refuses "the source of another package version" 'the source is .*\+other, but' apply --source "$work/other"
rm -r "$work/other/debian"
refuses "upstream's source for Debian's binary" 'the source is not a Debian package' apply --source "$work/other"
cp -r "$source/debian" "$work/other/"
sed -i 's/^export XEN_SUBVERSION *= 17/&0/' "$work/other/xen/Makefile"
refuses "the source of another Xen release" 'the source is Xen 4\.170' apply --source "$work/other"
cp "$source/xen/Makefile" "$work/other/xen/"
vendors=$work/other/xen/arch/x86/platform_hypercall.c
sed -i -e '/^ret_t do_platform_op/i #include <xen/param.h>\nstatic bool __read_mostly opt_vendor = true;\nboolean_param("vendor", opt_vendor);' \
	-e '/ret = xsm_platform_op(XSM_PRIV/i if ( !opt_vendor ) return -EPERM;' "$vendors"
run build --source "$work/other" --output "$work/vendors" >/dev/null
is "a vendor's static variable is bound to the running Xen's" "$(nm "$work/vendors" | grep opt_vendor | xargs)" \
	"U arch/x86/platform_hypercall.c#opt_vendor"
sed -i 's/^if ( !opt_vendor )/{ static int calls; if ( ++calls == 9 ) return 0; }\n&/' "$vendors"
refuses "a vendor's variable that cannot be bound" 'its own copy of .*: calls' apply --source "$work/other"

mkdir "$work/a b"
TMPDIR="$work/a b" refuses "a blank in TMPDIR" 'has a space or another special character' apply --source "$source"
TMPDIR=$work/absent refuses "a TMPDIR that is not there" 'no room in .*absent, or it cannot be written' apply
# A limit on the size of files stands for a full disk, and a chmod that does nothing for noexec.
like "a full TMPDIR is named as the cause" "$(trap '' XFSZ; ulimit -f 1000; run apply --source "$source")" \
	$'^[^\n]*no room in [^\n]*\nNext: make room[^\n]*\nexit 1$'
mock chmod <<<true
refuses "a TMPDIR in which programs cannot run" 'mounted noexec' apply --source "$source"
rm "$work/bin/chmod"

cp "$(xen_dir 4.17+source)/xen.efi" "${image%.gz}.efi"
objdump -p "${image%.gz}.efi" | sed -En 's/.*signature (..)(..)(..)(..)(..)(..)(..)(..)(.{16}) .*/\4\3\2\1\6\5\8\7\9/p' >"$MOCK/build_id"
like "a Xen that was started as xen.efi gets a payload for that binary" "$(run apply --source "$source"
	objcopy -O binary -j .livepatch.xen_depends "$MOCK/uploaded" "$work/note"; od -An -tx1 -j16 "$work/note" | tr -d ' \n')" \
	"is applied.*exit 0.$(cat "$MOCK/build_id")\$"
fresh_host
refuses "a folder that is no source" 'not a Xen source tree' apply --source "$TOP/tools"

build=(build --image "$image" --source "$source" --output "$host/payload")
sed -i 's/^CONFIG_NR_CPUS=.*/CONFIG_NR_CPUS=7/' "$config"
refuses "another binary's configuration" 'not the configuration that .* was built with' "${build[@]}"
sed -i /^CONFIG_LIVEPATCH=/d "$config"
refuses "an image without live patching" 'lacks CONFIG_LIVEPATCH' "${build[@]}"
rm "$config"
refuses "a missing configuration" 'cannot read the configuration' "${build[@]}"
refuses "an image that is no ELF file" 'not an ELF or EFI binary' "${build[@]}" --image "$config"
refuses "an output in a missing folder" 'cannot write the file' "${build[@]}" --output "$host/absent/payload"
mkfifo "$host/pipe"
refuses "an output that is no ordinary file" 'cannot write the file' "${build[@]}" --output "$host/pipe"
refuses "a name with a newline and an escape" 'cannot read the payload a b\?c' apply --payload $'a\nb\ec'

for words in '' Apply 'apply revert' 'apply --sauce x' 'apply --pay x' rev 'apply --image' build 'status --image x' 'apply --output x'; do
	# shellcheck disable=SC2086 # several words
	like "'$words' is bad usage" "$(run $words)" $'^[^\n]+--help\nexit 2$'
done
is "no run left a temporary file" "$(ls -A "$TMPDIR")" ""

done_testing
