# SPDX-License-Identifier: GPL-2.0-only
# Part of migrate-settings: what a setting meant up to release 1.2, and how to say that now.
#
# Prints the corrected input, which is a file of modprobe.d. With show=1 it prints only the lines
# that change. With kernel=1 the input is the kernel's command line, and it prints the words that change.
#
# The input has word w as gap[w] and then typed[w], and the kernel gets it as word[w].

BEGIN {
	BLANKS = " \t\n\v\f\r\240"
	YES = "^(1|y|yes|on|t|true)$"
	NO = "^(0|n|no|off|f|false)$"
	# What kstrtobool() takes. Some kernels lack t and f, and most lack e and d.
	LAX_YES = "^([1yte]|on)"
	LAX_NO = "^([0nfd]|of)"
}

# Take the comment that starts at text[at] out of the line. Returns its length.
function cut_comment(text, at,    comment) {
	comment = substr(text, at)
	sub(/(\\\n.*|\r)$/, "", comment)
	comments[lines] = comments[lines] comment line_end[lines] "\n"
	if (typed[words] != "")
		words++
	sub(/[ \t]*$/, " ", gap[words])
	return length(comment)
}

# modprobe takes the character after a backslash as it is, and the kernel splits at unquoted blanks.
function split_words(text,    at, piece, c, quoted) {
	for (at = 1; at <= length(text); at += length(piece)) {
		piece = substr(text, at, 1 + (!kernel && substr(text, at, 1) == "\\"))
		c = piece == "\\\n" ? "" : substr(piece, length(piece))
		if (c == "#" && !kernel && !quoted && word[words] !~ /^"?rules=/) {
			at += cut_comment(text, at + length(piece) - 1) - 1
		} else if (c == "" ? typed[words] == "" : !quoted && index(BLANKS, c)) {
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

function add_line(text,    joined) {
	line[++lines] = joined = text
	number[lines] = NR - continued
	line_end[lines] = text ~ /\r$/ ? "\r" : ""
	first[lines] = ++words
	gsub(/\\\n/, "", joined)
	if (kernel || joined ~ /^[ \t]*options[ \t]+xen[-_]msrshim[ \t]/)
		split_words(text)
	last[lines] = words
}

function unquote(text) {
	if (sub(/^"/, "", text))
		sub(/"$/, "", text)
	return text
}

# Sets name, value and is_bare. On the command line only a word with our prefix has a name.
function parse(w,    equals) {
	name = unquote(word[w])
	if (kernel) {
		prefix[w] = match(name, /^xen[-_]msrshim\./) ? substr(name, 1, RLENGTH) : ""
		name = prefix[w] == "" ? "" : substr(name, RLENGTH + 1)
	}
	equals = index(name, "=")
	is_bare = !equals
	value = unquote(substr(name, equals + 1))
	if (equals)
		name = substr(name, 1, equals - 1)
}

# The old driver took these for the value of the last bare switch. It missed some ways to say no,
# and left the switch on. That is not kept.
function value_apart(text) {
	if (text ~ /^=?(1|[Yy]|[Yy]es|YES|[Oo]n|ON|[Tt]|[Tt]rue|TRUE)$/)
		return "Y"
	return tolower(text) ~ NO || tolower(text) ~ /^=($|"?([0nf]|of))/ ? "N" : ""
}

# For repair and ignore_tpc, a first letter could say no. Only a word like "yes" switched one on,
# and any other changed nothing. After a comma only a no was obeyed.
function spell_out_lax(w,    head, parts, count, i) {
	head = tolower(value)
	sub(/[ \t\r]+$/, "", head)
	if (head ~ YES || head ~ NO || (head !~ LAX_YES && head !~ LAX_NO))
		return
	sub(/[,;.!#].*/, "", head)
	if (head ~ LAX_NO)
		new[w] = prefix[w] name "=N"
	else
		new[w] = head ~ YES || head ~ /^ye[^\/|]*$/ ? prefix[w] name "=Y" : ""

	count = split(value, parts, /[,;]/)
	for (i = 2; i <= count; i++)
		if (match(parts[i], /^(repair|ignore[-_]tpc|enforce|pin)=/) &&
		    tolower(substr(parts[i], RLENGTH + 1)) ~ LAX_NO)
			new[w] = new[w] (new[w] == "" ? "" : " ") prefix[w] substr(parts[i], 1, RLENGTH) "N"
}

# Sets new[w] for each word that must change. It is empty for one that must go.
function spell_out(    w, text, waiting, setting, beside, after_equals) {
	for (w = 1; w <= words; w++) {
		parse(w)
		text = unquote(word[w])
		if (is_bare && name ~ /^(repair|ignore[-_]tpc|enforce|pin|audit)$/) {
			waiting = w
			beside = w + 1
			after_equals = 0
			setting = prefix[w] name "="
			if (name != "audit")
				new[w] = setting "Y"
		} else if (waiting && value_apart(text) != "") {
			if (!after_equals || text !~ /^=/)
				new[waiting] = setting value_apart(text)
			if (w == beside)
				new[beside++] = ""
			if (after_equals++ || text != "=")
				waiting = 0
		} else {
			# In a file, a switch that writes heard a no from any distance, and must stay off.
			if (kernel || setting == "audit=")
				waiting = 0
			if (name ~ /^(repair|ignore[-_]tpc)$/)
				spell_out_lax(w)
		}
	}
}

# The lines that take the place of line n, each with its newline.
function corrected(n,    w, text, now, kept, changed) {
	for (w = first[n]; w <= last[n]; w++) {
		changed += (w in new)
		now = (w in new) ? new[w] : typed[w]
		if (now != "") {
			# A comment that had a continued line to itself has left that line empty.
			gsub(/\n( \\\n)+/, "\n", gap[w])
			text = text gap[w] now
			kept++
		}
	}
	if (!changed && comments[n] == "")
		return line[n] "\n"
	# modprobe complains of a line that has only "options" and the name.
	return comments[n] (kept > 2 ? text line_end[n] "\n" : "")
}

function print_marked(mark, text,    parts, count, i) {
	gsub(/\r/, "", text)
	count = split(text, parts, "\n")
	for (i = 1; i < count; i++)
		print "  " mark " " parts[i]
}

function print_words(    w, old, at) {
	for (w = 1; w <= words; w++) {
		if (!(w in new) || prefix[w] == "")
			continue
		old = typed[w]
		for (at = w + 1; (at in new) && prefix[at] == ""; at++)
			old = old " " typed[at]
		print_marked("-", old "\n")
		print_marked("+", new[w] == "" ? "" : new[w] "\n")
	}
}

!kernel && match($0, /\\+$/) && RLENGTH % 2 {
	start = start $0 "\n"
	continued++
	next
}

{
	add_line(start $0)
	start = ""
	continued = 0
}

END {
	if (continued--)
		add_line(start)
	spell_out()
	if (kernel)
		print_words()
	for (n = 1; n <= lines && !kernel; n++) {
		result = corrected(n)
		if (!show) {
			printf "%s", result
		} else if (result != line[n] "\n") {
			print "  line " number[n] ":"
			print_marked("-", line[n] "\n")
			print_marked("+", result)
		}
	}
}
