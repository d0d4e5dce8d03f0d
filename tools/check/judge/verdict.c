// SPDX-License-Identifier: GPL-2.0-only
/* Putting a verdict together. */
#include <assert.h>

#include "internal.h"

/* A pCPU that is known to be slow matters more than one that could not be measured. */
static const int gravity[] = { [NOTE] = 0, [OK] = 1, [WARNING] = 2, [UNKNOWN] = 3, [CRITICAL] = 4 };

struct subject subject_of(const int *numbers, int count)
{
	struct subject subject = count == 1 ? (struct subject) { count, "pCPU ", "is", "was" } :
					      (struct subject) { count, "pCPUs ", "are", "were" };

	append_numbers(subject.name, sizeof(subject.name), numbers, count);
	return subject;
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

struct finding *add_cause(const struct host *host, struct verdict *verdict, enum cause cause,
			  enum level level, const char *text)
{
	bool accepted = host->accepted >> cause & 1;

	verdict->causes |= 1U << cause;
	return add_finding(verdict, accepted ? NOTE : level, "%s%s", accepted ? "Accepted: " : "",
			   text);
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

void step_to_hypercall(struct finding *finding, const struct host *host, const char *why)
{
	static const char * const ways[][2] = {
		[DEBIAN] = {
			"On Debian, enable xen-msrshim-livepatch.service for later boots, and for this one",
			"xen-msrshim-livepatch apply" },
		[XCP_NG] = {
			"Build a payload and enable its unit as Documentation/livepatch.rst says, and",
			"xen-msrshim-livepatch apply --payload msr-op.livepatch" },
		[QUBES] = {
			"Qubes cannot live patch: rebuild Xen as Documentation/patches.rst says." },
	};

	set_step(finding, host, textf("%s %s", why, ways[host->distribution][0]),
		 ways[host->distribution][1]);
}

void set_hypercall_step(struct finding *finding, const struct host *host)
{
	step_to_hypercall(finding, host, host->pinning == PINS_FORBIDDEN ?
			  "Take pin=N out of the module's options, or add the hypercall." :
			  "Only the hypercall reaches there.");
}

void step_to_repair(struct finding *finding, const struct host *host, const char *advice,
		    const char *command)
{
	if (host->hypercall > 0 || host->pinning == PINS_ALLOWED)
		set_step(finding, host, advice, host->loaded ? command : "modprobe xen-msrshim");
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

char *format_note(char *note, const struct finding *finding)
{
	snprintf(note, NOTE_SIZE, "%s%s%s", finding->text, finding->step[0] ? " " : "",
		 finding->step);
	return note;
}

/* Of findings that are equally grave, the first one leads. */
void judge(const struct host *host, struct verdict *verdict)
{
	struct scene scene = set_scene(host, verdict);

	verdict->nr_findings = 0;
	verdict->causes = 0;
	verdict->seen_length = 0;
	verdict->nr_leads = 0;
	judge_parking(host, verdict);
	if (host->obstacle) {
		judge_obstacle(host, verdict);
		return;
	}

	judge_repair(host, verdict);
	judge_causes(&scene);
	judge_reach(&scene);
	judge_storms(host, verdict);
	judge_domains(host, verdict);
	judge_module(&scene);
	judge_health(&scene);
	add_notes(&scene);
	judge_setup(host, verdict);
	add_blind_spots(&scene);
	find_leads(host, verdict);
}
