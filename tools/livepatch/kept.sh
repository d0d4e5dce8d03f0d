# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: payloads as files, and the one that is kept.
#
# A payload is an ELF file and then a seal, which is a line with its checksum.
# Xen ignores the seal.  A payload from release 1.1 has none.

# An ELF file ends with its section headers, of 64 bytes each.  Its own header
# has their offset at byte 40, and their number at byte 60.
elf_size() {
    od -An -tu2 -j40 -N22 -w22 -- "$1" 2>/dev/null |
        awk '{ size = $1 + 65536 * $2 + 64 * $11 } END { print size + 0 }'
}

# sealed FILE: its ELF part, and the seal for that
sealed() {
    size=$(elf_size "$1")
    head -c "$size" -- "$1"
    echo "xen-msrshim sha256 $(head -c "$size" -- "$1" | sha256sum | cut -c-64)"
}

is_whole() {
    [ "$(head -c 4 -- "$1" | tr -c ELF -)" = -ELF ] || return
    [ "$(wc -c <"$1")" = "$(elf_size "$1")" ] || sealed "$1" | cmp -s -- - "$1"
}

fits_running_xen() {
    od -An -v -tx1 -- "$1" | tr -d ' \n' | grep -q "$running_id"
}

# save PAYLOAD FILE: it appears whole or not at all, even across a power cut
save() {
    new=$(mktemp -- "$2.XXXXXX") || return
    sealed "$1" >"$new" && is_whole "$new" && chmod 644 -- "$new" &&
        sync -- "$new" && mv -fT -- "$new" "$2" && return
    rm -f -- "$new"
    return 1
}

# An update of Xen or of our source changes this name.
kept_name() {
    # shellcheck disable=SC2086 # a list
    made_from=$(cd "$data" && cat $inputs | sha256sum | cut -c1-12)
    echo "$cache/$running_id-$made_from.livepatch"
}

# A whole payload for the running Xen: this release's, or else the newest.
find_kept() {
    # shellcheck disable=SC2012 # the names are our own
    {
        ls -- "$(kept_name)" || true
        ls -t -- "$cache/$running_id"-*.livepatch
    } 2>/dev/null | awk '!seen[$0]++' |
    while read -r file; do
        if is_whole "$file"; then
            echo "$file"
            break
        fi
        say "the kept payload $file is damaged" >&2
    done
}

# keep FILE: for each later boot of this Xen
keep() {
    { mkdir -p "$cache" && save "$1" "$(kept_name)"; } ||
        die "could not write $(kept_name)" "see the message above"
}
