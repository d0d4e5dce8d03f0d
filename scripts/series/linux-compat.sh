# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # variables shared with make-patches
# Part of make-patches: rewrite the driver for one kernel, so that the series needs no compat/.
#
# The driver is written for the newest kernel, and compat/ supplies what an older kernel lacks.
# Linux takes no such layer. Each edits_for_*() function looks at the tree, and prints the sed
# commands that turn one of compat/'s names into what that kernel has.

# edits_for_any_kernel: drop compat.h and the module's annotations, and use the kernel's integer types.
edits_for_any_kernel() {
	cat <<'EOF'
/^#include "compat.h"/d
s/\buint\([0-9]*\)_t /u\1 /
s/\bint16_t /s16 /
/NOCFI_SYM\|for CFI to check/d
s/ __used __nocfi//
EOF
}

# edits_for_paravirt_ops: write out the signature of the safe paravirt read. That op returns either
# the value or the error, depending on the kernel, and stores the other through a pointer.
edits_for_paravirt_ops() {
	local header=arch/x86/include/asm/paravirt_types.h returned_type stored_type returned stored

	if ! tree_has 'read_msr_safe\)\((u32|unsigned int) msr, (int|u64) \*' $header; then
		refuse_tree "the read_msr_safe op in $header has an unknown signature"
	fi
	if tree_has 'u64 \(\*read_msr_safe\)' $header; then
		returned_type=u64 returned=value
		stored_type=int stored=err
	else
		returned_type=int returned=err
		stored_type=u64 stored=value
	fi

	# The second command drops the notice about an unknown signature, which could never be printed.
	# The last one puts compat/'s helper for that op after the includes of msrshim_ops.h.
	cat <<EOF
s/^#ifdef MSRSHIM_HAVE_PV_READ/#ifdef CONFIG_PARAVIRT_XXL/
/IS_ENABLED(CONFIG_PARAVIRT_XXL)/,+1d
s/msr_safe_ret_t/$returned_type/
s/msr_safe_out_t/$stored_type/
s/msrshim_pv_ops/pv_ops.cpu/
/^#define MSRSHIM_OPS_H/,\$ {
/^#include "shim.shim.h"/a\\
\\
static __always_inline $returned_type msr_safe_result(int err, u64 value, $stored_type *out)\\
{\\
\\	*out = $stored;\\
\\	return $returned;\\
}
}
EOF
}

# edits_for_syscore: expand MSRSHIM_DEFINE_SYSCORE(), whose callback has an argument in newer kernels.
edits_for_syscore() {
	if tree_has 'register_syscore\(' include/linux/syscore_ops.h; then
		cat <<'EOF'
s/^MSRSHIM_DEFINE_SYSCORE(syscore, \(.*\));/static void syscore_resume_hook(void *unused)\
{\
\t\1();\
}\
\
static const struct syscore_ops syscore_ops = { .resume = syscore_resume_hook };\
static struct syscore syscore = { .ops = \&syscore_ops };/
EOF
	else
		cat <<'EOF'
s/^MSRSHIM_DEFINE_SYSCORE(syscore, \(.*\));/static struct syscore_ops syscore = { .resume = \1 };/
s/register_syscore(/register_syscore_ops(/
EOF
	fi
}

# edits_for_hrtimer: on a kernel without hrtimer_setup(), call hrtimer_init() and set the callback.
edits_for_hrtimer() {
	if tree_has 'hrtimer_setup\(' include/linux/hrtimer.h; then
		return
	fi
	# Join the lines of the call. The groups are its indentation, the timer, the callback and the rest.
	cat <<'EOF'
/^\t*hrtimer_setup(/ {
:join
/;$/! {
N
s/\n\s*/ /
b join
}
s/^\(\t*\)hrtimer_setup(&\([^,]*\), \([^,]*\), \(.*\));/\1hrtimer_init(\&\2, \4);\n\1\2.function = \3;/
}
EOF
}

# edits_for_renamed_helpers: use the tree's own names for a few small helpers.
edits_for_renamed_helpers() {
	if ! tree_has wrmsrq_safe arch/x86/include/asm/msr.h; then
		echo 's/msrq_safe/msrl_safe/'
	fi
	if ! tree_has 'define __uninitialized' include/linux/compiler_attributes.h; then
		echo 's/ __uninitialized//'
	fi
	if tree_has 'define kzalloc_obj\(' include/linux/slab.h; then
		printf '%s\n' 's/kzalloc(sizeof(\(\*[a-z_]*\)), GFP_KERNEL)/kzalloc_obj(\1)/'
	fi
}

# tidy_blank_lines: copy standard input, without repeated blank lines or a blank last line.
tidy_blank_lines() {
	cat -s | sed '${/^$/d}'
}

# adapt_to_this_linux FILE...: rewrite these C files for the tree's kernel, and for a built-in driver.
adapt_to_this_linux() {
	local file

	if ! tree_has 'const struct kobj_type \*ktype' include/linux/kobject.h; then
		refuse_tree "it is older than Linux 6.1"
	fi
	{
		edits_for_any_kernel
		edits_for_paravirt_ops
		edits_for_syscore
		edits_for_hrtimer
		edits_for_renamed_helpers
	} >"$work/edits"

	for file; do
		sed -f "$work/edits" "$file" | unifdef -x2 -B -UMODULE -UMSRSHIM_VERSION | tidy_blank_lines >"$work/file"
		cp "$work/file" "$file"
	done
}
