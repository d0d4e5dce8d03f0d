// SPDX-License-Identifier: GPL-2.0-only
/*
 * The only code that compares findings: which hides which, what --accept does, and which finding is
 * the headline, whose level is the result of the check. It knows no cause by name; the rows of the
 * table in checks.c tell it what to do. judge.h explains the members of a row.
 *
 * The findings arrive in the order of that table, and that order is their priority: a finding can
 * be hidden only by a finding from a higher row, and the higher row wins a tie.
 */
#include "internal.h"

/*
 * The levels, from the mildest to the gravest. The order differs from that of the exit codes: a
 * pCPU that is known to be slow matters more than a pCPU that could not be measured.
 */
enum gravity { GRAVITY_NOTE, GRAVITY_OK, GRAVITY_WARNING, GRAVITY_UNKNOWN, GRAVITY_CRITICAL };

static enum gravity gravity_of(const struct finding *finding)
{
	static const enum gravity by_level[] = {
		[NOTE] = GRAVITY_NOTE,
		[OK] = GRAVITY_OK,
		[WARNING] = GRAVITY_WARNING,
		[UNKNOWN] = GRAVITY_UNKNOWN,
		[CRITICAL] = GRAVITY_CRITICAL,
	};

	return by_level[finding->level];
}

/* Whether the finding's row has one of @ids, which may be NULL. */
static bool has_id_in(const struct finding *finding, const char * const *ids)
{
	if (!ids)
		return false;
	for (; *ids; ids++)
		if (!strcmp(finding->check->id, *ids))
			return true;
	return false;
}

/* Whether a row other than @check's has a finding in @list, with one of @ids. */
static bool another_row_has(const struct findings *list, const struct check *check,
			    const char * const *ids)
{
	for (int i = 0; i < list->count; i++)
		if (list->items[i]->check != check && has_id_in(list->items[i], ids))
			return true;
	return false;
}

static bool same_text(const char *a, const char *b)
{
	if (!a || !b)
		return a == b;
	return !strcmp(a, b);
}

/*
 * Whether two findings of one row say the same about different pCPUs, and so can be merged. A
 * cause's text has the figures of its own pCPU, so the texts of causes are not compared.
 */
static bool are_alike(const struct finding *a, const struct finding *b)
{
	if (!a->pcpu || !b->pcpu || a->check != b->check || a->level != b->level)
		return false;
	if (a->check->kind != KIND_CAUSE && !same_text(a->text, b->text))
		return false;
	return same_text(a->step.now.words, b->step.now.words) &&
	       same_text(a->step.now.command, b->step.now.command);
}

static bool is_slower(const struct pcpu *pcpu, const struct pcpu *other)
{
	return pcpu->mhz != NOT_KNOWN && (other->mhz == NOT_KNOWN || pcpu->mhz < other->mhz);
}

/* Add @finding to @kept, or merge it with a similar finding. The slowest pCPU's text is kept. */
static void keep_or_merge(struct findings *kept, struct finding *finding)
{
	for (int i = 0; i < kept->count; i++) {
		struct finding *group = kept->items[i];
		struct idset pcpus = group->pcpus;

		if (!are_alike(group, finding))
			continue;
		idset_add(&pcpus, finding->pcpu->nr);
		if (is_slower(finding->pcpu, group->pcpu))
			*group = *finding;
		group->pcpus = pcpus;
		return;
	}
	push_finding(kept, finding);
}

/*
 * Raise each finding in @kept that hides @hidden to at least the level of @hidden. Such a finding
 * explains the same fault better, but must not make the fault look milder.
 */
static void pass_level_on(const struct finding *hidden, const struct findings *kept)
{
	for (int i = 0; i < kept->count; i++) {
		struct finding *other = kept->items[i];

		if (has_id_in(other, hidden->check->hidden_by) &&
		    gravity_of(other) < gravity_of(hidden))
			other->level = hidden->level;
	}
}

/*
 * Return the findings that remain, with similar findings merged. A finding is dropped if a finding
 * that was kept has an id in its row's "hidden_by". A cause from a row with "is_fallback" is also
 * dropped if an earlier cause fully explains the speed of the same pCPU.
 */
static struct findings drop_hidden(const struct host *host, const struct findings *found)
{
	bool *explained = pool_alloc(host->nr_pcpus * sizeof(*explained));
	struct findings kept = { 0 };

	for (int i = 0; i < found->count; i++) {
		struct finding *finding = found->items[i];
		const struct check *check = finding->check;

		if (another_row_has(&kept, check, check->hidden_by)) {
			if (check->kind == KIND_CAUSE)
				pass_level_on(finding, &kept);
			continue;
		}
		if (check->kind == KIND_CAUSE && finding->pcpu) {
			int index = finding->pcpu - host->pcpus;

			if (check->is_fallback && explained[index])
				continue;
			if (!finding->explains_only_part)
				explained[index] = true;
		}
		keep_or_merge(&kept, finding);
	}
	return kept;
}

/*
 * Set the cause's bit in the verdict's masks. If --accept names the cause, the bit is still set,
 * but the finding becomes a NOTE.
 */
static void record_cause(const struct host *host, struct finding *finding, struct verdict *verdict)
{
	unsigned int mask = BIT(finding->check->bit);

	verdict->causes |= mask;
	for (int i = 0; i < finding->pcpus.count; i++) {
		const struct pcpu *pcpu = find_pcpu(host, finding->pcpus.ids[i]);

		verdict->pcpus[pcpu - host->pcpus].causes |= mask;
	}
	for (int i = 0; i < finding->domains.count; i++)
		verdict->domain_causes[finding->domains.ids[i]] |= mask;

	if (host->accepted & mask) {
		finding->accepted = true;
		finding->level = NOTE;
	}
}

/*
 * Change the level of @finding because of the alarms in @kept. An alarm is a finding that is at
 * least a WARNING, and does not have "yields" set.
 *
 * If @finding has "yields" set, any alarm lowers @finding to a NOTE. If an alarm's id is in the
 * "comes_before" of @finding's row, @finding is raised to that alarm's level, unless --accept names
 * @finding. The two then tie, and @finding comes first because its row is higher.
 */
static void adjust_level(struct finding *finding, const struct findings *kept)
{
	for (int i = 0; i < kept->count; i++) {
		const struct finding *other = kept->items[i];

		if (other->yields || gravity_of(other) < GRAVITY_WARNING)
			continue;
		if (finding->yields)
			finding->level = NOTE;
		if (!finding->accepted && has_id_in(other, finding->check->comes_before) &&
		    gravity_of(other) > gravity_of(finding))
			finding->level = other->level;
	}
}

/* @kinds has BIT() of each enum kind to pick. */
static struct findings of_kinds(const struct findings *all, unsigned int kinds)
{
	struct findings picked = { 0 };

	for (int i = 0; i < all->count; i++)
		if (kinds & BIT(all->items[i]->check->kind))
			push_finding(&picked, all->items[i]);
	return picked;
}

/* Findings that are equally grave stay in the order of the table. */
static struct findings gravest_first(const struct findings *all)
{
	struct findings sorted = { 0 };

	for (int gravity = GRAVITY_CRITICAL; gravity >= GRAVITY_NOTE; gravity--)
		for (int i = 0; i < all->count; i++)
			if ((int)gravity_of(all->items[i]) == gravity)
				push_finding(&sorted, all->items[i]);
	return sorted;
}

/*
 * On entry, @verdict->notes has all causes and statuses, of any level, the gravest first. Take the
 * first out of that list as the headline, unless its level is NOTE.
 *
 * Otherwise the result is OK. The headline then says that only accepted causes were found, or else
 * is the first KIND_SUMMARY finding. In that case the table always gives such a finding.
 */
static void choose_headline(const struct host *host, const struct findings *kept,
			    struct verdict *verdict)
{
	static const struct check summary = { .id = "accepted", .kind = KIND_SUMMARY };
	static const struct finding only_accepted = {
		.check = &summary,
		.level = OK,
		.text = "The only causes found are those that --accept names.",
	};
	struct findings *notes = &verdict->notes;

	if (notes->count && notes->items[0]->level != NOTE) {
		verdict->headline = notes->items[0];
		notes->items++;
		notes->count--;
	} else if (verdict->causes & host->accepted) {
		verdict->headline = &only_accepted;
	} else {
		verdict->headline = of_kinds(kept, BIT(KIND_SUMMARY)).items[0];
	}
}

void rank(const struct host *host, const struct findings *found, struct verdict *verdict)
{
	struct findings kept = drop_hidden(host, found);
	struct findings candidates = of_kinds(&kept, BIT(KIND_CAUSE) | BIT(KIND_STATUS));
	struct findings unseen = of_kinds(&kept, BIT(KIND_UNSEEN));
	bool is_ok;

	for (int i = 0; i < candidates.count; i++)
		if (candidates.items[i]->check->kind == KIND_CAUSE)
			record_cause(host, candidates.items[i], verdict);
	for (int i = 0; i < candidates.count; i++)
		adjust_level(candidates.items[i], &candidates);

	verdict->notes = gravest_first(&candidates);
	verdict->leads = of_kinds(&kept, BIT(KIND_LEAD));
	choose_headline(host, &kept, verdict);

	is_ok = verdict->headline->level == OK;
	if (is_ok)
		verdict->scope = of_kinds(&kept, BIT(KIND_SCOPE));
	/* Say what the check could not see: with an OK, or beside a finding in "matters_to". */
	if (unseen.count) {
		const struct check *check = unseen.items[0]->check;

		if (is_ok || another_row_has(&kept, check, check->matters_to))
			verdict->unseen = unseen.items[0];
	}
}
