# SPDX-License-Identifier: GPL-2.0-only
# Part of migrate-settings: work out what each setting meant up to release 1.2, and write that out.
#
# The input is a file of modprobe.d, and the output is the corrected file. With show=1, only the
# lines that change are printed. With kernel=1 the input is the kernel's command line, and only the
# words that change are printed.
#
# All the input is split into words first, because a word could change the meaning of one on an
# earlier line. For word number w:
#   gap[w]      the blanks before the word
#   typed[w]    the word as it is in the input
#   word[w]     the word as the kernel gets it, without modprobe's backslashes
#   prefix[w]   on the kernel's command line, the word's "xen_msrshim."
#   new[w]      if it exists, what replaces the word; empty for a word that must go
# For line number n, which includes its continuation lines:
#   line[n]            the text
#   number[n]          where the line starts in the file
#   line_end[n]        a carriage return, if the line ends in one
#   first[n], last[n]  the numbers of its first and last word
#   comments[n]        the comments that were cut out of it
#
# A function's parameters after the wide gap are its local variables.

BEGIN {
	BLANKS = " \t\n\v\f\r\240"
	YES = "^(1|y|yes|on|t|true)$"
	NO = "^(0|n|no|off|f|false)$"
	# What kstrtobool() takes. Some kernels lack t and f, and most lack e and d.
	LAX_YES = "^([1yte]|on)"
	LAX_NO = "^([0nfd]|of)"
}

# Move the comment that starts at text[at] into comments[]. Returns the comment's length.
# modprobe passes such a comment to the kernel, where its words could be taken for settings.
function cut_comment(text, at,    comment) {
	comment = substr(text, at)
	sub(/(\\\n.*|\r)$/, "", comment)
	comments[lines] = comments[lines] comment line_end[lines] "\n"
	if (typed[words] != "")
		words++
	sub(/[ \t]*$/, " ", gap[words])
	return length(comment)
}

# Return the character at text[at]. In a file, a backslash comes together with the next character.
function piece_at(text, at) {
	if (!kernel && substr(text, at, 1) == "\\")
		return substr(text, at, 2)
	return substr(text, at, 1)
}

# Return what the kernel gets for a piece. modprobe drops a backslash, and an escaped newline.
function unescape(piece) {
	if (piece == "\\\n")
		return ""
	return substr(piece, length(piece))
}

# Return whether the character c starts a comment. The value of rules= has comments of its own.
function starts_comment(c, quoted) {
	return c == "#" && !kernel && !quoted && word[words] !~ /^"?rules=/
}

# Return whether the character c is between words. It is empty for an escaped newline, which may
# also be in the middle of a word.
function is_between_words(c, quoted) {
	if (c == "")
		return typed[words] == ""
	return !quoted && index(BLANKS, c)
}

# Add the words of a line to gap[], typed[] and word[]. The kernel splits at unquoted blanks.
function split_words(text,    at, piece, c, quoted) {
	for (at = 1; at <= length(text); at += length(piece)) {
		piece = piece_at(text, at)
		c = unescape(piece)
		if (starts_comment(c, quoted)) {
			at += cut_comment(text, at + length(piece) - 1) - 1
		} else if (is_between_words(c, quoted)) {
			if (typed[words] != "")
				words++
			gap[words] = gap[words] piece
		} else {
			typed[words] = typed[words] piece
			word[words] = word[words] c
			if (c == "\"")
				quoted = !quoted
		}
	}
}

# Record a line that starts at that line number, and split it into words if it can hold our settings.
function add_line(text, line_number,    joined) {
	lines++
	line[lines] = text
	number[lines] = line_number
	if (text ~ /\r$/)
		line_end[lines] = "\r"

	words++
	first[lines] = words
	joined = text
	gsub(/\\\n/, "", joined)
	if (kernel || joined ~ /^[ \t]*options[ \t]+xen[-_]msrshim[ \t]/)
		split_words(text)
	last[lines] = words
}

# Return the text without the quotes around it.
function unquote(text) {
	if (text ~ /^"/) {
		sub(/^"/, "", text)
		sub(/"$/, "", text)
	}
	return text
}

# Set name, value and is_bare (which means that there is no "=") from word w.
# On the kernel's command line, only a word with our prefix has a name.
function parse(w,    equals) {
	name = unquote(word[w])
	if (kernel) {
		if (match(name, /^xen[-_]msrshim\./)) {
			prefix[w] = substr(name, 1, RLENGTH)
			name = substr(name, RLENGTH + 1)
		} else {
			name = ""
		}
	}
	equals = index(name, "=")
	is_bare = !equals
	value = unquote(substr(name, equals + 1))
	if (equals)
		name = substr(name, 1, equals - 1)
}

# Return Y or N if release 1.2 took this separate word for the value of the last bare switch, as in
# "pin = N" or "pin off". Otherwise return "". That release missed some ways to say no, and left the
# switch on; here they all give N.
function separate_value(text) {
	if (text ~ /^=?(1|[Yy]|[Yy]es|YES|[Oo]n|ON|[Tt]|[Tt]rue|TRUE)$/)
		return "Y"
	if (tolower(text) ~ NO || tolower(text) ~ /^=($|"?([0nf]|of))/)
		return "N"
	return ""
}

# Add a setting to the replacement of word w.
function add_setting(w, setting) {
	if (new[w] != "")
		new[w] = new[w] " "
	new[w] = new[w] prefix[w] setting
}

# Set new[w] for a value of repair or ignore_tpc that is no proper yes or no, such as "never".
# In release 1.2 its first letter could say no. Only a word like "yes" switched the setting on, and
# any other word changed nothing.
function correct_lax_value(w,    head, parts, count, i) {
	head = tolower(value)
	sub(/[ \t\r]+$/, "", head)
	if (head ~ YES || head ~ NO)
		return
	# Such a value stopped the module from loading, so it has no meaning to keep.
	if (head !~ LAX_YES && head !~ LAX_NO)
		return

	new[w] = ""
	sub(/[,;.!#].*/, "", head)
	if (head ~ LAX_NO)
		add_setting(w, name "=N")
	else if (head ~ YES || head ~ /^ye[^\/|]*$/)
		add_setting(w, name "=Y")

	# More switches could follow a comma or semicolon, but there only a no was obeyed.
	count = split(value, parts, /[,;]/)
	for (i = 2; i <= count; i++) {
		if (!match(parts[i], /^(repair|ignore[-_]tpc|enforce|pin)=/))
			continue
		if (tolower(substr(parts[i], RLENGTH + 1)) ~ LAX_NO)
			add_setting(w, substr(parts[i], 1, RLENGTH) "N")
	}
}

# Word w is a bare switch. It meant Y, unless a separate value follows, so wait for one:
#   switch_word     the switch's word number, or 0 when no switch is waiting
#   switch_text     the switch with its "=", to which the value is added
#   adjacent_word   the number of the word that would directly continue the switch
#   after_equals    whether a lone "=" has followed the switch
function start_switch(w) {
	switch_word = w
	switch_text = prefix[w] name "="
	adjacent_word = w + 1
	after_equals = 0
	# A bare audit still means Y.
	if (name != "audit")
		new[w] = switch_text "Y"
}

# Word w, with that text, is a separate value for the waiting switch.
function continue_switch(w, text) {
	if (!after_equals || text !~ /^=/)
		new[switch_word] = switch_text separate_value(text)
	if (w == adjacent_word) {
		new[w] = ""
		adjacent_word++
	}
	if (text == "=" && !after_equals)
		after_equals = 1
	else
		switch_word = 0
}

# Set new[w] for each word that must change.
function correct_words(    w, text) {
	for (w = 1; w <= words; w++) {
		parse(w)
		text = unquote(word[w])
		if (is_bare && name ~ /^(repair|ignore[-_]tpc|enforce|pin|audit)$/) {
			start_switch(w)
		} else if (switch_word && separate_value(text) != "") {
			continue_switch(w, text)
		} else {
			# In a file, release 1.2 let a "no" at any distance turn off a switch that
			# causes writes. Such a switch must stay off, so it goes on waiting.
			if (kernel || switch_text == "audit=")
				switch_word = 0
			if (name ~ /^(repair|ignore[-_]tpc)$/)
				correct_lax_value(w)
		}
	}
}

# Return the lines that take the place of line n, each with its newline.
function corrected_line(n,    w, text, replacement, kept_words, changed) {
	for (w = first[n]; w <= last[n]; w++) {
		replacement = typed[w]
		if (w in new) {
			replacement = new[w]
			changed = 1
		}
		if (replacement == "")
			continue
		# A comment that had a continuation line to itself has left that line empty.
		gsub(/\n( \\\n)+/, "\n", gap[w])
		text = text gap[w] replacement
		kept_words++
	}
	if (!changed && comments[n] == "")
		return line[n] "\n"
	# modprobe complains of a line that has only "options" and the module's name.
	if (kept_words <= 2)
		return comments[n]
	return comments[n] text line_end[n] "\n"
}

# Print each line of the text, which ends in a newline, after the mark "-" or "+".
function print_marked(mark, text,    parts, count, i) {
	gsub(/\r/, "", text)
	count = split(text, parts, "\n")
	for (i = 1; i < count; i++)
		print "  " mark " " parts[i]
}

# Print the words of the kernel's command line that change.
function print_changed_words(    w, old, at) {
	for (w = 1; w <= words; w++) {
		if (!(w in new) || prefix[w] == "")
			continue
		# Show a separate value together with its switch.
		old = typed[w]
		for (at = w + 1; (at in new) && prefix[at] == ""; at++)
			old = old " " typed[at]
		print_marked("-", old "\n")
		if (new[w] != "")
			print_marked("+", new[w] "\n")
	}
}

# Print the lines of the file that change.
function print_changed_lines(    n, result) {
	for (n = 1; n <= lines; n++) {
		result = corrected_line(n)
		if (result == line[n] "\n")
			continue
		print "  line " number[n] ":"
		print_marked("-", line[n] "\n")
		print_marked("+", result)
	}
}

# Print the whole corrected file.
function print_file(    n) {
	for (n = 1; n <= lines; n++)
		printf "%s", corrected_line(n)
}

unfinished == "" { start_number = NR }

# In a file, an odd number of backslashes at the end continues the line.
!kernel && match($0, /\\+$/) && RLENGTH % 2 {
	unfinished = unfinished $0 "\n"
	next
}

{
	add_line(unfinished $0, start_number)
	unfinished = ""
}

END {
	if (unfinished != "")
		add_line(unfinished, start_number)
	correct_words()
	if (kernel)
		print_changed_words()
	else if (show)
		print_changed_lines()
	else
		print_file()
}
