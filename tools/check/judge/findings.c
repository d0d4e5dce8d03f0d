// SPDX-License-Identifier: GPL-2.0-only
/* Adding a finding to a list. */
#include "internal.h"

void push_finding(struct findings *list, struct finding *finding)
{
	list->items = pool_grow(list->items, list->count, sizeof(*list->items));
	list->items[list->count++] = finding;
}

static struct finding *new_finding(struct findings *found, enum level level, const char *text)
{
	struct finding *finding = pool_alloc(sizeof(*finding));

	finding->level = level;
	finding->text = text;
	push_finding(found, finding);
	return finding;
}

struct finding *add_finding(struct findings *found, enum level level, const char *format, ...)
{
	struct finding *finding;
	va_list args;

	va_start(args, format);
	finding = new_finding(found, level, vformatted(format, args));
	va_end(args);
	return finding;
}

struct finding *add_for_pcpu(struct findings *found, const struct pcpu *pcpu, enum level level,
			     enum subject subject, const char *format, ...)
{
	struct finding *finding;
	va_list args;

	va_start(args, format);
	finding = new_finding(found, level, vformatted(format, args));
	va_end(args);

	finding->subject = subject;
	finding->pcpu = pcpu;
	idset_add(&finding->pcpus, pcpu->nr);
	return finding;
}

enum level level_by_speed(const struct facts *facts, const struct pcpu *pcpu)
{
	return is_slow(facts, pcpu) ? CRITICAL : WARNING;
}

struct finding *add_slow_pcpu(struct findings *found, const struct facts *facts,
			      const struct pcpu *pcpu, const char *rest)
{
	const char *how = is_slow(facts, pcpu) ? "slow" : "somewhat below the nominal speed";

	return add_for_pcpu(found, pcpu, level_by_speed(facts, pcpu), PCPUS_ARE, "%s%s", how, rest);
}
