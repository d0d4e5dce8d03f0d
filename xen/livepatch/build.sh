# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: compiling the payload with Xen's own makefiles.

build_failed() { die "the live patch did not build" "see the messages above"; }
step() { quietly "$@" || build_failed; }

# The caller's CFLAGS and the like must not reach the payload.  CXX and
# PUBLIC_ANSI_HEADERS skip Xen's slow checks of its public headers.
make_xen() {
    env -i PATH="$PATH" TMPDIR="$work" make -s -C "$tree/xen" -j"$(nproc)" \
        CC="${CC:-gcc}" PYTHON=python3 XEN_TARGET_ARCH=x86_64 \
        CXX=false PUBLIC_ANSI_HEADERS= "$@"
}

# options FILE...: less ours, and less those that only describe the compiler
options() {
    grep -h '^CONFIG_' "$@" | grep -v '^CONFIG_PLATFORM_MSR_OP=' |
        grep -vE '^CONFIG_((HAS_)?(CC|AS|LD)_|(GCC|CLANG)_VERSION=)'
}

configure() {
    found=$(make_xen xenversion) || build_failed
    [ "$found" = "$xen_version" ] ||
        wrong_source "Xen $found" "Xen $xen_version"
    step "$data/scripts/graft-xen" "$tree"

    cp "$work/config" "$tree/xen/.config"
    step make_xen olddefconfig
    # Kconfig silently drops what the compiler lacks, such as support for IBT.
    changed=$(options "$work/config" "$tree/xen/.config" | sort | uniq -u |
              cut -d= -f1 | uniq)
    [ -z "$changed" ] ||
        die "this source and compiler change Xen's configuration: $changed" \
            "use the source that Xen was built from, and name its compiler in
             the variable CC"
}

# Xen's main rule generates the headers and then builds everything.  Split it.
# shellcheck disable=SC2016 # make's variables
generate_headers() {
    sed -i -e 's/^$(TARGET): /payload-headers: /' \
        -e '/^\t.*$(MAKE).*asm-offsets\.h$/a $(TARGET):' "$tree/xen/Makefile"
    # These conversions are for 32-bit callers, and Xen's headers need only one.
    # The rest take some 15,000 processes, which a PV dom0 is slow to start.
    sed -i '/[[:blank:]]start_info[[:blank:]]/!d' "$tree/xen/include/xlat.lst"
    step make_xen payload-headers
}

compile() {
    object=arch/x86/msr-op-payload.o
    id_bytes=$(echo "$image_id" | sed 's/../0x&,/g')

    cp "$data/xen/livepatch/msr-op-payload.c" "$tree/xen/arch/x86/"
    echo "%msr-op-payload.o: CFLAGS-y += -DTARGET_BUILD_ID=$id_bytes" \
        >>"$tree/xen/arch/x86/Makefile"
    step make_xen $object

    # Xen knows a static variable by its file's name and its own.
    if grep -q '^static .* saved_cmdline' "$tree/xen/common/kernel.c"; then
        step objcopy "$tree/xen/$object" \
            --redefine-sym 'saved_cmdline=common/kernel.c#saved_cmdline'
    fi
    step ld -r --strip-debug --build-id=sha1 -o "$work/payload" \
        "$tree/xen/$object"
}

# save FILE: it appears whole or not at all, even across a power cut
save() {
    new=$(mktemp -- "$1.XXXXXX") || return
    install -m 644 -- "$work/payload" "$new" && sync -- "$new" &&
        mv -fT -- "$new" "$1" && return
    rm -f -- "$new"
    return 1
}

# build_payload: into $work/payload, after find_image and find_config
build_payload() {
    configured LIVEPATCH ||
        die "live patching is off in $image: it lacks CONFIG_LIVEPATCH" \
            "rebuild Xen after $data/scripts/graft-xen"
    need "${CC:-gcc}:build-essential" make:build-essential ld:binutils \
        objcopy:binutils strings:binutils flex:flex bison:bison python3:python3
    check_config_matches_image

    tree=$work/tree
    get_source "$tree"
    say "configuring Xen $xen_version"
    configure
    say "compiling the live patch"
    generate_headers
    compile
}
