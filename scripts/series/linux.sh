# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154,SC2016 # variables shared with make-patches, and make's own
# Part of make-patches: the commits for Linux, with the built-in driver alone and no compat/.

driver=drivers/xen/msrshim
final=$work/final

# What compat/ would have decided when compiling, as edits.
edits_for_this_linux() {
	local returned=int stored=u64 body='*out = value;\n\treturn err;'

	has 'read_msr_safe\)\((u32|unsigned int) msr, (int|u64) \*' arch/x86/include/asm/paravirt_types.h ||
		refuse_tree "its paravirt MSR ops have an unknown shape"
	has 'const struct kobj_type \*ktype' include/linux/kobject.h || refuse_tree "it is older than Linux 6.1"
	! has 'u64 \(\*read_msr_safe\)' arch/x86/include/asm/paravirt_types.h ||
		returned=u64 stored=int body='*out = err;\n\treturn value;'

	cat <<-EOF
		/^#include "compat.h"/d
		s/\\buint\\([0-9]*\\)_t /u\\1 /; s/\\bint16_t /s16 /
		s/^#ifdef MSRSHIM_HAVE_PV_READ/#ifdef CONFIG_PARAVIRT_XXL/
		/IS_ENABLED(CONFIG_PARAVIRT_XXL)/,+1d
		/^typedef u64 msrshim_read_t/i static __always_inline $returned msr_safe_result(int err, u64 value, $stored *out)\\n{\\n\\t$body\\n}\\n
		/NOCFI_SYM\|for CFI to check/d; s/ __used __nocfi//
		s/msr_safe_ret_t/$returned/; s/msr_safe_out_t/$stored/; s/msrshim_pv_ops/pv_ops.cpu/
	EOF
	has wrmsrq_safe arch/x86/include/asm/msr.h || echo 's/msrq_safe/msrl_safe/'
	if has 'register_syscore\(' include/linux/syscore_ops.h; then
		printf '%s' 's/^MSRSHIM_DEFINE_SYSCORE(syscore, \(.*\));/static void on_resume(void *unused)\n{\n\t\1();\n}\n\n' \
			'static const struct syscore_ops syscore_ops = { .resume = on_resume };\n' \
			$'static struct syscore syscore = { .ops = \\&syscore_ops };/\n'
	else
		printf '%s\n' 's/register_syscore(/register_syscore_ops(/' \
			's/^MSRSHIM_DEFINE_SYSCORE(syscore, \(.*\));/static struct syscore_ops syscore = { .resume = \1 };/'
	fi
	has 'define __uninitialized' include/linux/compiler_attributes.h || echo 's/ __uninitialized//'
	! has 'define kzalloc_obj\(' include/linux/slab.h ||
		printf '%s\n' 's/kzalloc(sizeof(\(\*[a-z_]*\)), GFP_KERNEL)/kzalloc_obj(\1)/'
	has 'hrtimer_setup\(' include/linux/hrtimer.h || printf '%s\n' \
		'/hrtimer_setup(/{N;s/hrtimer_setup(\([^,]*\), \([^,]*\), \([^,]*\),\s*\(.*\));/hrtimer_init(\1, \3, \4);\n\t\tthread->timer.function = \2;/}'
}

# The finished driver, in $final.
prepare() {
	local file

	cp -r . "$final"
	"$top/scripts/graft-linux" "$final" >/dev/null
	edits_for_this_linux >"$work/edits"
	rm -r "$final/$driver"/{Kbuild,compat*} "$final"/arch/x86/xen/msrshim_{entry,ftrace}*
	for file in "$final/$driver"/{,*/}*.[ch] "$final"/{arch/x86/xen/msrshim*,include/xen/interface/msr-op.h}; do
		sed -f "$work/edits" "$file" | unifdef -x2 -B -UMODULE -UMSRSHIM_VERSION | cat -s | sed '${/^$/d}' >"$work/file"
		cp "$work/file" "$file"
	done
	sed -i -e 's/^\ttristate /\tbool /' -e '/depends on HWMON/d' -e '/Say Y to answer from/,/^$/d' "$final/$driver/Kconfig"
}

# These three follow the files that are there by now.
write_kconfig() {
	cp "$final/$driver/Kconfig" $driver/
	[ -e $driver/audit/records.c ] || sed -i '/^config XEN_MSRSHIM_AUDIT/,/^config/{/^config XEN_MSRSHIM_PIN/!d}' $driver/Kconfig
	[ -e $driver/pin/write.c ] || sed -i '/^config XEN_MSRSHIM_PIN/,$d' $driver/Kconfig
	sed -i '${/^$/d}' $driver/Kconfig
}

write_makefile() {
	local line first

	printf '%s\n' '# SPDX-License-Identifier: GPL-2.0-only' '' 'ccflags-y += -I$(srctree)/drivers/xen/msrshim' \
		"ccflags-y += -D'pr_fmt(fmt)=\"xen-msrshim: \" fmt'" '' 'obj-$(CONFIG_XEN_MSRSHIM) += xen-msrshim.o' ''
	sed -n '/^xen-msrshim-y := /,/^$/{/^$/!p}' "$top/$driver/Kbuild" | while read -r line; do
		first=$(sed -E 's/.*= (\$\(addprefix )?//; s/,//; s/\.o.*//' <<<"$line")
		[ ! -e "$driver/$first.c" ] || echo "${line/if \$(CONFIG_HWMON)/if \$(filter y,\$(CONFIG_HWMON))}"
	done
}

# present PATH: the files there, with a folder that is complete in the place of its own
present() {
	local entry

	if [ ! -d "$1" ]; then
		echo "$1"
	elif [ "$(find "$1" | sort)" = "$(cd "$final" && find "$1" | sort)" ]; then
		echo "$1/"
	else
		for entry in "$1"/*; do present "$entry"; done
	fi
}

# write_maintainers PATTERN...
write_maintainers() {
	PATTERNS=$(printf 'F:\t%s\n' "$@" | sort) awk '
		/^XEN MSR SHIM$/ { ours = 1 }
		ours && /^F:/ { next }
		ours && /^$/ { print ENVIRON["PATTERNS"]; ours = 0 } 1' "$final/MAINTAINERS" >MAINTAINERS
}

# The kernel's own files, which each step changes so that it is built and called.
connect() {
	case $1 in
	base) take drivers/xen/{Kconfig,Makefile} ;;
	manual) take Documentation/admin-guide/index.rst ;;
	start)
		take arch/x86/{xen/enlighten_{pv,hvm}.c,mm/extable.c,lib/msr-smp.c}
		printf '%s\n' '' 'obj-$(CONFIG_XEN_MSRSHIM)	+= msrshim_fixup.o msrshim_paravirt.o' \
			CFLAGS_msrshim_{fixup,paravirt}'.o += -I$(srctree)/drivers/xen/msrshim' >>arch/x86/xen/Makefile
		;;
	esac
}

take() { tar -C "$final" -c "$@" | tar -C "$work/repo" -x; }

# without PATTERN FILE: take out each statement that matches, with the "if" or the comment before it
without() {
	PATTERN=$1 awk '
		$0 ~ ENVIRON["PATTERN"] { dropping = 1; held = ""; end = /[{]$/ ? "^\t*[}]$" : ";$|^#include" }
		dropping { dropping = $0 !~ end; next }
		{ printf "%s", held; held = "" }
		/^\t+if .*[)]$|^\t*\/[*].*[*]\/$/ { held = $0 "\n"; next }
		{ print }' "$2" | cat -s >"$work/file"
	cp "$work/file" "$2"
}

refuse_if_there $driver
import graft-linux
install -m 644 "$tree/arch/x86/xen/Makefile" arch/x86/xen/
git add -A
git commit -qm base
prepare
: >"$final/$driver/Makefile"

brought=()
mapfile -t steps < <(grep '^=== .* ' "$top/scripts/series/linux")
for i in "${!steps[@]}"; do
	read -r -a step <<<"${steps[i]%% -- *}"
	patterns=("${step[@]:2}")
	brought+=("${patterns[@]/@/$driver}")
	# shellcheck disable=SC2068 # they are patterns
	(cd "$final" && take ${brought[@]})
	later=$(printf '%s\n' "${steps[@]:i+1}" | sed -n 's/.* -- //p' | paste -sd'|')
	[ -z "$later" ] || for file in $(grep -rlE "$later" $driver arch/x86/xen --include='*.[ch]' || true); do
		without "$later" "$file"
	done
	connect "${step[1]}"
	write_kconfig
	write_makefile >$driver/Makefile
	mapfile -t covered < <(present $driver)
	for pattern in "${brought[@]}"; do [[ $pattern == "$driver"/* ]] || covered+=("$pattern"); done
	write_maintainers "${covered[@]}"
	commit "${step[1]}"
done
