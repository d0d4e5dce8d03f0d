// SPDX-License-Identifier: GPL-2.0-only
/* Findings about pCPUs that dom0 could not measure or repair, each with its cause. */
#include "internal.h"

struct hindrance {
	int error;
	bool lasting;		/* no pCPU can be measured, however often one tries */
	const char *text;
	const char *advice;
	const char *command;
};

static const struct hindrance hindrances[] = {
	{ EPERM, true, "the module was loaded with pin=N",
	  "To go by the states alone,", PROGRAM " --quick" },
	{ EOPNOTSUPP, true, "a PVH dom0 cannot choose its pCPU",
	  "To go by the states alone,", PROGRAM " --quick" },
	{ EHOSTUNREACH, false,
	  "Xen will not run dom0 there (another cpupool, or a second thread under sched-gran=core)",
	  "Move each into the cpupool of dom0 and repair again, or let xen-msrshim-livepatch add the hypercall. To see the pools,",
	  "xl cpupool-list -c" },
	{ ETIMEDOUT, false, "the measurement timed out, because dom0 got too little time there",
	  "When the guests are less busy,", PROGRAM },
	{ EBUSY, false, "dom0 could not be paused and pinned there in time",
	  "The kernel's log may say why. To try again,", PROGRAM },
	{ ENODEV, false, "a CPU hotplug or a reload of the module came in between",
	  "To try again,", PROGRAM },
	/* The last one stands for every other error. */
	{ 0, false, NULL, "To go by the states alone,", PROGRAM " --quick" },
};

static const struct hindrance *find_hindrance(const struct host *host, const struct pcpu *pcpu)
{
	const struct hindrance *hindrance = hindrances;
	/* Under a cap, both ways to lack time have one cause. */
	int error = has_capped_dom0(host) && lacks_time(pcpu->speed_error) ? EBUSY :
									     pcpu->speed_error;

	if (!is_online(pcpu) || !pcpu->speed_error)
		return NULL;
	while (hindrance->error && hindrance->error != error)
		hindrance++;
	return hindrance;
}

/* @unreachable picks the pCPUs that cannot be repaired either, or the others. */
static void judge_hindrance(const struct host *host, struct verdict *verdict,
			    const struct hindrance *hindrance, bool unreachable)
{
	bool capped = has_capped_dom0(host) && lacks_time(hindrance->error), verified = true;
	bool any_measured = count_pcpus(host, pcpu->mhz != NOT_KNOWN);
	int numbers[host->nr_pcpus + 1], count = 0;
	const char *text = hindrance->text;
	const struct pcpu *pcpu;
	struct finding *finding;
	struct subject who;

	for_each_pcpu(pcpu, host) {
		bool out_of_reach = pcpu->state == STATE_UNREACHABLE;

		if (find_hindrance(host, pcpu) != hindrance || out_of_reach != unreachable)
			continue;
		numbers[count++] = pcpu->nr;
		verified &= is_verified(pcpu);
		text = text ?: strerror(pcpu->speed_error);
	}
	who = subject_of(numbers, count);
	if (!who.count)
		return;
	if (hindrance->lasting && host->pinning == PINS_LEFT_OUT)
		text = "the module was built without CONFIG_XEN_MSRSHIM_PIN";
	if (hindrance->lasting && host->pinning == PINS_UNSAFE)
		text = "Xen's scheduler is not known to be safe for a pin";
	text = capped ? textf("dom0 got too little time, and Xen caps it at %ld%% of a CPU",
			      host->domains[0].cap_percent) : text;

	/* Where measuring is never possible, a repair that was read back has still done its job. */
	if (verified && (any_measured || (hindrance->lasting && host->repaired))) {
		add_finding(verdict, NOTE, "%s %s not throttled, but could not be measured: %s.",
			    who.name, who.is, text);
		return;
	}

	/* A cap that dom0 is seen to reach has a finding of its own. */
	if (capped && suffers_from(host, 0, CPU_CAP))
		finding = add_finding(verdict, NOTE, "%s could not be measured: %s.", who.name,
				      text);
	else if (!any_measured)
		finding = add_finding(verdict, UNKNOWN, "No pCPU could be measured: %s.", text);
	else if (unreachable)
		finding = add_finding(verdict, WARNING,
				      "%s %s out of reach, and may or may not be throttled: %s.",
				      who.name, who.is, text);
	else
		finding = add_finding(verdict, WARNING, "%s could not be measured: %s.",
				      who.name, text);

	if (unreachable && (hindrance->lasting || !hindrance->error || host->schedules_cores))
		set_hypercall_step(finding, host);
	else if (capped)
		set_step(finding, host, "To lift the cap,", uncap_command(NEW_TEXT, host, 0));
	else
		set_step(finding, host, hindrance->advice, hindrance->command);
}

/* These have no error to explain them: they were measured, or nothing was. */
static void judge_unreachable(const struct scene *scene)
{
	const struct host *host = scene->host;
	struct subject who = those(host, pcpu->state == STATE_UNREACHABLE &&
				   !find_hindrance(host, pcpu) &&
				   !assessment_of(scene, pcpu)->slow);
	struct finding *finding;

	finding = about(who, scene->verdict, WARNING,
			"%s %s out of reach of the last repair, and may or may not be throttled.",
			who.name, who.was);
	if (host->repaired || host->schedules_cores)
		set_hypercall_step(finding, host);
	else
		set_repair_step(finding, host, "To try again, and to learn why if it fails,");
}

void judge_reach(const struct scene *scene)
{
	for (int i = 0; i < ARRAY_SIZE(hindrances); i++) {
		judge_hindrance(scene->host, scene->verdict, &hindrances[i], true);
		judge_hindrance(scene->host, scene->verdict, &hindrances[i], false);
	}
	judge_unreachable(scene);
}
