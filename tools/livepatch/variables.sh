# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: make the payload use the running Xen's variables, not copies of them.
#
# The payload compiles Xen's platform_hypercall.c again. A vendor may have added a static variable to
# that file, and a fresh copy of the variable would lose what Xen has stored in it. So each such
# variable is declared extern before the payload is compiled. Afterwards its symbol gets the name by
# which the running Xen knows it, and Xen links the two when it loads the payload.

hypercall_source=arch/x86/platform_hypercall.c
hypercall_object=arch/x86/platform_hypercall.o
# The variables that our own code defines, as an extended regular expression.
our_variables='allowed|opt_msr_op'

# list_variables OBJECT: print the writable variables that OBJECT defines.
list_variables() {
	objdump -t "$tree/xen/$1" | awk '/ O \.(data|bss)/ && !/ \.data\.rel\.ro/ { print $NF }'
}

# note_variable FILE VARIABLE: add a line to $work/variables with the variable and its symbol in Xen.
# Xen calls a static variable FILE#VARIABLE. Its configuration decides whether FILE has the folder.
note_variable() {
	if objdump -t "$tree/xen/$hypercall_object" | grep -q ' df .*arch/x86/'; then
		echo "$2 $1#$2" >>"$work/variables"
	else
		echo "$2 ${1##*/}#$2" >>"$work/variables"
	fi
}

# declare_extern VARIABLE: turn "static TYPE VARIABLE[N] __attribute = VALUE;" in platform_hypercall.c
# into "extern TYPE VARIABLE[N];". The dimensions, attributes and value are each optional.
declare_extern() {
	type='[^=(,]*[ *]'
	dimensions='\(\[[^]]*\]\)*'
	attributes='\( __[a-z_]*\)*'
	value='\( *=[^;,]*\)\{0,1\}'
	sed -i "s/^static \($type$1$dimensions\)$attributes$value;/extern \1;/" "$tree/xen/$hypercall_source"
}

# declare_variables_extern: do that for each variable of the file, and list them in $work/variables.
declare_variables_extern() {
	build_step make_xen $hypercall_object
	# This buffer keeps nothing from one call to the next, and is small enough for the stack.
	sed -i 's/static \(char name\[KSYM_NAME_LEN + 1\]\)/\1/' "$tree/xen/$hypercall_source"

	: >"$work/variables"
	# A name with a dot is that of a static variable inside a function, which cannot be extern.
	for variable in $(list_variables $hypercall_object | grep -v '[.]'); do
		declare_extern "$variable"
		note_variable $hypercall_source "$variable"
	done

	# The payload also reads Xen's command line.
	if grep -q '^static .* saved_cmdline' "$tree/xen/common/kernel.c"; then
		note_variable common/kernel.c saved_cmdline
	fi
}

# check_no_variable_is_copied OBJECT: exit if the compiled payload still defines a variable of Xen's.
check_no_variable_is_copied() {
	if copies=$(list_variables "$1" | grep -vxE "$our_variables"); then
		die "the payload would have its own copy of these variables of platform_hypercall.c: $copies" \
			"$rebuild_xen"
	fi
}

# bind_variables OBJECT: rename the symbols of the listed variables to their names in the running Xen.
bind_variables() {
	while read -r variable symbol; do
		# A global variable, such as xenpf_lock, keeps its name.
		if objdump -t "$tree/xen/$hypercall_object" | grep -q " g .* $variable\$"; then
			continue
		fi
		build_step objcopy --redefine-sym "$variable=$symbol" "$tree/xen/$1"
	done <"$work/variables"
}
