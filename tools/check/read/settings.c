// SPDX-License-Identifier: GPL-2.0-only
/* The module's settings: those in force, and the stored ones that do not mean what they say. */
#include "internal.h"

struct review {
	struct host *host;
	bool has_rules;
	struct doubt doubt;	/* about the line at hand */
};

/* Of the slips in one line, the first is told. */
static void slip(struct review *review, enum slip slip, const char *from, const char *to)
{
	if (review->doubt.slip)
		return;
	review->doubt.slip = slip;
	snprintf(review->doubt.words, WORD_SIZE, "%.*s", (int)(to - from), from);
}

static bool is_plain_word(const char *text)
{
	return *text && (int)strcspn(text, "=#") >= word_length(text);
}

/* Add the first setting of @text to the corrected line. Returns what follows it. */
static const char *review_setting(struct review *review, const char *prefix, const char *text)
{
	const char *name = text + (*text == '"'), *value, *end = text + word_length(text), *next;
	int length = strcspn(name, "=\"" BLANKS);
	bool writes = is_one_of(name, length, " repair ignore_tpc ignore-tpc enforce pin ");
	bool is_switch = writes || is_one_of(name, length, " audit "), joined = name[length] == '=';
	char *line = review->doubt.corrected;

	value = joined ? name + length + 1 : end;
	next = end + strspn(end, BLANKS);
	if (value == end && (*next == '=' || (is_switch && is_truth(next, word_length(next))) ||
			     (joined && is_plain_word(next)))) {
		value = next + (*next == '=');
		value += strspn(value, BLANKS);
		end = value + word_length(value);
		slip(review, VALUE_APART, text, end);
	} else if (writes && !joined) {
		slip(review, BARE_SWITCH, text, end);
	}

	/* The kernel itself takes the last two for any module. */
	if ((int)strcspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") < length ||
	    !(is_switch || is_one_of(name, length, " watch epb rules dyndbg async_probe "))) {
		slip(review, UNKNOWN_NAME, text, end);
		return end;
	}

	append(line, STORED_SIZE, " %s%.*s%.*s", prefix, (int)(name - text), text, length, name);
	if (is_switch) {
		const char *word = value + strspn(value, "\" ");
		bool bare = !joined && value == end;

		length = word < end ? strcspn(word, ",;#\"" BLANKS) : 0;
		next = word + length;
		if (!bare && (!is_truth(word, length) || next + strspn(next, "\" ") < end))
			slip(review, LAX_VALUE, text, end);
		append(line, STORED_SIZE, "=%c%s", bare || is_yes(word, length) ? 'Y' : 'N',
		       name > text ? "\"" : "");
		return next < end && strchr(",;#", *next) ? next + (*next != '#') : end;
	}

	append(line, STORED_SIZE, joined || value < end ? "=" : "");
	if (is_one_of(name, length, " rules ")) {
		length = strspn(value, "\"");
		append(line, STORED_SIZE, "%.*s", length, value);
		value += length;
		if (review->has_rules && value[strspn(value, BLANKS)] != '+') {
			slip(review, SECOND_RULES, text, end);
			append(line, STORED_SIZE, "+");
		}
		review->has_rules = true;
	}
	append(line, STORED_SIZE, "%.*s", (int)(end - value), value);
	return end;
}

/* Note what the @words of a corrected line give each parameter. */
static void note_stored(struct host *host, const char *words, const char *prefix)
{
	for (; *words == ' '; words += 1 + word_length(words + 1)) {
		const char *start = words + 1, *end = start + word_length(start);
		const char *value = strchrnul(start, '=');
		char name[WORD_SIZE] = "";
		struct setting *setting;

		start += starts_with(start, prefix) ? strlen(prefix) : 0;
		if (value >= end || sscanf(start + (*start == '"'), "%79[^=]", name) != 1)
			continue;
		setting = find_setting(host, strcmp(name, "ignore-tpc") ? name : "ignore_tpc");
		value += 1 + strspn(value + 1, "\"");
		if (setting && *value != '+')
			setting->stored[0] = '\0';
		if (setting && value < end)
			append_after(",", setting->stored, STORED_SIZE, "%.*s", (int)(end - value),
				     value);
	}
}

static void review_line(void *arg, const struct stored *line)
{
	const char *prefix = line->in_file ? "" : "xen_msrshim.", *text = line->words;
	struct review *review = arg;
	struct host *host = review->host;
	struct doubt *doubt = &review->doubt;

	if (strcmp(line->command, "options"))
		return;
	*doubt = (struct doubt) { .in_file = line->in_file };
	if (line->unread)
		slip(review, UNREAD_FILE, text, strchr(text, '\0'));
	if (!is_our_name(line->module))
		slip(review, WRONG_MODULE, line->module, strchr(line->module, '\0'));
	for (; *text && *text != '#'; text += strspn(text, BLANKS))
		text = review_setting(review, prefix, text);
	/* A comment comes first, since it also disarms the lines after it. */
	if (*text && !line->unread)
		doubt->slip = NO_SLIP;
	if (*text)
		slip(review, TRAILING_COMMENT, text, strchr(text, '\0'));

	note_stored(host, doubt->corrected, prefix);
	snprintf(doubt->place, LINE_SIZE, "%s", line->place);
	if (doubt->slip && host->nr_doubts < MAX_DOUBTS)
		host->doubts[host->nr_doubts++] = *doubt;
}

void read_settings(struct host *host)
{
	char *names __free(text) = list_folder(PARAMETERS, "*");
	struct review review = { .host = host };

	for_each_line(name, names) {
		struct setting *setting = &host->settings[host->nr_settings];

		if (!*name || host->nr_settings == MAX_SETTINGS)
			break;
		snprintf(setting->name, sizeof(setting->name), "%s", name);
		host->nr_settings += !read_line(setting->value, sizeof(setting->value),
						PARAMETERS "/%s", name);
	}
	visit_stored(review_line, &review);
}
