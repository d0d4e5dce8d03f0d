# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: a payload must never have its own copy of
# Xen's state.  A vendor may have added a static variable to the file that we
# compile again, and a fresh copy of that would lose what Xen has stored there.

# variables OBJECT: the writable ones that it defines
variables() {
    objdump -t "$tree/xen/$1" | awk '/ O \.(data|bss)/ && !/ \.data\.rel\.ro/ {
        print $NF }'
}

# Xen knows a static variable by its file's name and its own.  Whether that
# name has the folder in it depends on Xen's configuration.
symbol_in_xen() {
    if objdump -t "$tree/xen/$theirs" | grep -q ' df .*arch/x86/'; then
        echo "$1#$2"
    else
        echo "${1##*/}#$2"
    fi
}

# Turns the static variables of platform_hypercall.c into extern declarations,
# and lists them in $work/bound, each with its name in Xen.
declare_variables_extern() {
    theirs=arch/x86/platform_hypercall.o
    step make_xen $theirs
    # This buffer keeps nothing from one call to the next, and fits the stack.
    sed -i 's/static \(char name\[KSYM_NAME_LEN + 1\]\)/\1/' \
        "$tree/xen/${theirs%.o}.c"
    : >"$work/bound"
    for variable in $(variables $theirs | grep -v '[.]'); do
        declaration="^static \([^=(,]*[ *]$variable\(\[[^]]*\]\)*\)"
        rest='\( __[a-z_]*\)*\( *=[^;,]*\)\{0,1\};'
        sed -i "s/$declaration$rest/extern \1;/" "$tree/xen/${theirs%.o}.c"
        echo "$variable $(symbol_in_xen "${theirs%.o}.c" "$variable")" \
            >>"$work/bound"
    done
    ! grep -q '^static .* saved_cmdline' "$tree/xen/common/kernel.c" ||
        echo "saved_cmdline $(symbol_in_xen common/kernel.c saved_cmdline)" \
            >>"$work/bound"
}

# bind_variables OBJECT: to those of the running Xen
bind_variables() {
    copies=$(variables "$1" | grep -vxE 'allowed|opt_msr_op') || copies=
    [ -z "$copies" ] ||
        die "the payload would have its own copy of these variables of
             platform_hypercall.c: $copies" \
            "rebuild Xen after $data/scripts/graft-xen"

    while read -r variable symbol; do
        # xenpf_lock, for one, is no static variable and keeps its name.
        objdump -t "$tree/xen/$theirs" | grep -q " g .* $variable\$" ||
            step objcopy --redefine-sym "$variable=$symbol" "$tree/xen/$1"
    done <"$work/bound"
}
