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
        XEN_VENDORVERSION="${vendor_suffix:-}" \
        CXX=false PUBLIC_ANSI_HEADERS= "$@"
}

# options FILE...: less ours, and less those that only describe the compiler
options() {
    grep -h '^CONFIG_' "$@" | grep -v '^CONFIG_PLATFORM_MSR_OP=' |
        grep -vE '^CONFIG_((HAS_)?(CC|AS|LD)_|(GCC|CLANG)_VERSION=)'
}

configure() {
    found=$(make_xen xenversion) || build_failed
    # A vendor's suffix, as in 4.17.6-9, is given to make and is in no file.
    case $xen_version in
    "$found"-pre* | "$found"-rc* | "$found"[0-9.]*) false ;;
    "$found"*) vendor_suffix=${xen_version#"$found"} ;;
    *) false ;;
    esac || wrong_source "Xen $found" "Xen $xen_version"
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

# Xen's main rule generates the headers and then builds everything.  Only the
# headers are needed, so that half becomes a rule of its own.
# shellcheck disable=SC2016 # make's variables
generate_headers() {
    sed -i -e 's/^$(TARGET): /payload-headers: /' \
        -e '/^\t.*$(MAKE).*asm-offsets\.h$/a $(TARGET):' "$tree/xen/Makefile"
    # xlat.lst lists the structures to convert for 32-bit callers, and Xen's
    # headers need only start_info.  Generating the rest takes some 15,000
    # processes, which a PV dom0 is slow to start.
    sed -i '/[[:blank:]]start_info[[:blank:]]/!d' "$tree/xen/include/xlat.lst"
    step make_xen payload-headers
}

# Xen refuses a payload that repeats a symbol of another, even a static one.
# So ours start with the file's name, as Xen's own do.
qualify_statics() {
    for static in $(objdump -t "$1" | awk '/ l +[FO] / { print $NF }'); do
        step objcopy --redefine-sym "$static=msr-op-payload.c#$static" "$1"
    done
}

compile() {
    object=arch/x86/msr-op-payload.o

    declare_variables_extern
    cp "$data/xen/livepatch/msr-op-payload.c" "$tree/xen/arch/x86/"
    echo "#define TARGET_BUILD_ID $(echo "$image_id" | sed 's/../0x&,/g')" \
        >"$tree/xen/arch/x86/msr-op-target.h"
    # Without this, gcc turns a static variable that the payload never writes
    # into a constant, and bind_variables would not see that copy.
    echo "CFLAGS-y += -fno-toplevel-reorder" >>"$tree/xen/arch/x86/Makefile"
    step make_xen $object
    bind_variables $object
    qualify_statics "$tree/xen/$object"
    step ld -r --strip-debug --build-id=sha1 -o "$work/payload" \
        "$tree/xen/$object"
}

check_work_suits_make() {
    case $work in
    *[!A-Za-z0-9/._+-]*)
        die "Xen's makefiles cannot work in $work, because of a blank or
             another odd character in that name" "set TMPDIR to another folder"
        ;;
    esac
    echo '#!/bin/sh' >"$work/try" && chmod +x "$work/try"
    "$work/try" 2>/dev/null ||
        die "programs cannot run in ${work%/*}, as if it were mounted noexec" \
            "set TMPDIR to another folder"
}

# build_payload: into $work/payload, after find_image and find_config
build_payload() {
    configured LIVEPATCH ||
        die "live patching is off in $image: it lacks CONFIG_LIVEPATCH" \
            "rebuild Xen after $data/scripts/graft-xen"
    need "${CC:-gcc}:build-essential" make:build-essential ld:binutils \
        objcopy:binutils objdump:binutils strings:binutils flex:flex \
        bison:bison python3:python3
    check_work_suits_make
    check_config_matches_image

    tree=$work/tree
    get_source "$tree"
    say "configuring Xen $xen_version"
    configure
    say "compiling the live patch"
    generate_headers
    compile
}
