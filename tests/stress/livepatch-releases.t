#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The payload that each earlier release built and kept still loads, on a host that cannot build a new one.
# This needs the git history, which is why it is not in make check.
. "${0%/*}/../rig/rig.sh"

need_rig
need git
commits=(111ef1e f398dba 1fe97ef)
today=$(livepatch_files)
source=$(xen_source)
files=$(mktemp -d)
cp -r "$today/usr" "$files"

# release_payload COMMIT IMAGE SOURCE: as that release's own tool builds it
release_payload() {
	git -C "$TOP" archive "$1" | tar -x
	PATH=/usr/bin:/bin tools/xen-msrshim-livepatch build --image "$2" --source "$3" --output payload
}
export -f release_payload

for commit in "${commits[@]}"; do
	dir=$(cached release-payload "$(digest "$commit" "${source##*/}")" "building the live patch of $commit (10 seconds)" \
		release_payload "$commit" "$today/boot/xen-4.17-amd64.gz" "$source/src")
	cp "$dir/payload" "$files/$commit.livepatch"
done
boot xen=4.17+source with="xl flock" files="$files" icount=yes smp=2 power_on="$THROTTLED all:0x1b0=13"
rm -r "$files"
must 'modprobe xen-msrshim watch=0 && mkdir -p /var/cache/xen-msrshim'

for commit in "${commits[@]}"; do
	must "cp /$commit.livepatch /var/cache/xen-msrshim/\$(xl info build_id)-0123456789ab.livepatch"
	says_like "$commit's kept payload gives the hypercall, and apply says why it built no new one" \
		'xen-msrshim-livepatch apply; probe safe 0x1b0' 'programs are missing.*is used for now.*module uses the hypercall.0xd$'
	says_like "$commit's payload is not saved as this release's" 'ls /var/cache/xen-msrshim' '^[0-9a-f]+-0123456789ab\.livepatch$'
	poke 1:0x19a=0x12
	says "$commit's payload lets a repair be verified" 'echo 1 >$SHIM/repair; get $SHIM/pcpu1/state' repaired
	is "$commit's payload lets the repair reach the register" "$(registers 0x19a)" "0x0 0x0"
	must xen-msrshim-livepatch revert
done

done_testing
