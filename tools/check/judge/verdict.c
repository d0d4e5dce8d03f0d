// SPDX-License-Identifier: GPL-2.0-only
/* Putting a verdict together. */
#include <assert.h>
#include <stdarg.h>

#include "internal.h"

/* A pCPU that is known to be slow matters more than one that could not be measured. */
static const int gravity[] = { [NOTE] = 0, [OK] = 1, [WARNING] = 2, [UNKNOWN] = 3, [CRITICAL] = 4 };

struct subject subject_of(const struct host *host, const bool *chosen)
{
	struct subject subject = { .count = 0 };
	bool one;

	for (int i = 0; i < host->nr_pcpus; i++)
		subject.count += chosen[i];
	one = subject.count == 1;
	subject.is = one ? "is" : "are";
	subject.was = one ? "was" : "were";
	append(subject.name, sizeof(subject.name), one ? "pCPU " : "pCPUs ");
	append_pcpus(subject.name, sizeof(subject.name), host, chosen);
	return subject;
}

struct subject those_that(const struct host *host, bool (*test)(const struct pcpu *))
{
	bool chosen[MAX_PCPUS] = { false };

	for (int i = 0; i < host->nr_pcpus; i++)
		chosen[i] = test(&host->pcpus[i]);
	return subject_of(host, chosen);
}

struct subject those_for_which(const struct scene *scene, pcpu_test *test)
{
	bool chosen[MAX_PCPUS] = { false };

	for (int i = 0; i < scene->host->nr_pcpus; i++)
		chosen[i] = test(scene, &scene->host->pcpus[i]);
	return subject_of(scene->host, chosen);
}

bool has_verdict(const struct verdict *verdict)
{
	return verdict->nr_findings && verdict->findings[0].level != NOTE;
}

struct finding *add_finding(struct verdict *verdict, enum level level, const char *format, ...)
{
	struct finding *finding = &verdict->findings[verdict->nr_findings];
	va_list args;

	assert(verdict->nr_findings < MAX_FINDINGS);
	verdict->nr_findings++;
	while (finding > verdict->findings && gravity[finding[-1].level] < gravity[level]) {
		*finding = finding[-1];
		finding--;
	}

	finding->level = level;
	finding->step[0] = '\0';
	va_start(args, format);
	vsnprintf(finding->text, sizeof(finding->text), format, args);
	va_end(args);
	return finding;
}

void set_step(struct finding *finding, const struct host *host, const char *advice,
	      const char *command)
{
	finding->step[0] = '\0';
	if (advice)
		append(finding->step, TEXT_SIZE, "%s", advice);
	if (command)
		append(finding->step, TEXT_SIZE, "%s%s %s", advice ? " run" : "Run",
		       host->by_root ? "" : " as root:", command);
}

void set_hypercall_step(struct finding *finding, const struct host *host)
{
	set_step(finding, host,
		 host->pinning == PINS_FORBIDDEN ?
		 "Take pin=N out of the module's options, or give Xen the hypercall: on Debian," :
		 "Short of a firmware reset, only the hypercall can help. To add it on Debian,",
		 "xen-msrshim-livepatch apply");
}

static bool can_repair(const struct host *host)
{
	return host->hypercall > 0 || host->pinning == PINS_ALLOWED;
}

void set_repair_step(struct finding *finding, const struct host *host, const char *advice)
{
	if (can_repair(host))
		set_step(finding, host, advice, PROGRAM " --repair");
	else
		set_hypercall_step(finding, host);
}

void set_parked_step(struct finding *finding, const struct host *host, const char *advice)
{
	if (can_repair(host))
		set_step(finding, host, advice, PROGRAM " --repair --parked");
	else
		set_hypercall_step(finding, host);
}

const char *level_name(enum level level)
{
	static const char * const names[] = { "OK", "WARNING", "CRITICAL", "UNKNOWN" };

	return names[level];
}

const char *step_text(const struct finding *finding)
{
	return finding->step[0] ? finding->step : "Nothing to do.";
}

void format_note(char *note, const struct finding *finding)
{
	snprintf(note, NOTE_SIZE, "%s%s%s", finding->text, finding->step[0] ? " " : "",
		 finding->step);
}
