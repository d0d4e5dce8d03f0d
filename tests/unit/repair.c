// SPDX-License-Identifier: GPL-2.0-only
/* Whole sweeps against a fake host: what is written, which states result, and what is announced. */
#include "fake-host.h"
#include "tap.h"
#include "ui/ui.h"

enum { STOCK, PATCHED };

static char announced[256];

static void announce(const struct msrshim_sweep *done)
{
	struct msrshim_pcpu *pcpu;
	char *end = announced;

	*fake_log = '\0';
	msrshim_log_sweep(done);

	*end = '\0';
	for_each_pcpu(pcpu) {
		const struct msrshim_outcome *o = &pcpu->outcome;

		if (o->found || o->repaired || o->ended)
			end += sprintf(end, "%s%u%s%s%s", end == announced ? "" : " ", pcpu->nr,
				       o->found ? "+found" : "", o->repaired ? "+repaired" : "",
				       o->ended ? "+ended" : "");
	}
}

/* A host as firmware left it: pCPU 1 at the reserved level, and pCPU 2 at half speed. */
static void power_on(int xen)
{
	msrshim_pcpus_free();
	msrshim_report = announce;
	msrshim_pin_ops = &fake_pin_ops;
	msrshim_settings = (struct msrshim_settings){ .repair = true, .epb = MSRSHIM_NO_EPB };
	fake = (struct fake_host){ .hypercall = xen == PATCHED, .can_pin = true };
	fake.pcpu[1].modulation = 0x10;
	fake.pcpu[2].modulation = 0x18;
	fake.pcpu[3].modulation = 0x0e;
	msrshim_op_probe();
}

static int sweep(enum msrshim_event event)
{
	for (int i = 0; i < NR_FAKES; i++) {
		fake.pcpu[i].writes = 0;
		fake.pcpu[i].pins = 0;
	}
	fake.pauses_tried = 0;
	return msrshim_sweep(event, MSRSHIM_ALL_PCPUS, NULL);
}

static void load(int xen)
{
	power_on(xen);
	sweep(MSRSHIM_ARRIVAL);
}

static void is(const char *name, const char *got, const char *wanted)
{
	ok(!strcmp(got, wanted), name);
	if (strcmp(got, wanted))
		fprintf(stderr, "#    got: %s\n# wanted: %s\n", got, wanted);
}

/* For each pCPU its state as a user reads it, and a * for each write of the last sweep. */
static void shows(const char *name, const char *wanted)
{
	struct msrshim_pcpu *pcpu;
	char got[256], *end = got;

	for_each_pcpu(pcpu)
		end += sprintf(end, "%s%s%.*s", pcpu->nr ? "," : "",
			       msrshim_state_names[msrshim_query_state(pcpu, false)],
			       fake.pcpu[pcpu->nr].writes, "****");
	is(name, got, wanted);
}

/* For each pCPU, COUNT:SPEEDUP. */
static void counts(const char *name, const char *wanted)
{
	struct msrshim_pcpu *pcpu;
	char got[256], *end = got;

	for_each_pcpu(pcpu)
		end += sprintf(end, "%s%u:%u", pcpu->nr ? " " : "", pcpu->throttled_count,
			       pcpu->speedup);
	is(name, got, wanted);
}

static void loads(void)
{
	load(STOCK);
	shows("on stock Xen a load writes each pCPU once", "cleared*,cleared*,cleared*,cleared*");
	counts("on stock Xen the timing counts the throttled pCPUs", "0:0 1:400 1:200 0:0");

	load(PATCHED);
	shows("with the hypercall a load writes only throttled pCPUs", "ok,repaired*,repaired*,ok");
	counts("with the hypercall the counts are as on stock Xen", "0:0 1:400 1:200 0:0");
	ok(fake.pauses_tried == 2, "with the hypercall only the reserved level is timed");

	power_on(PATCHED);
	fake.drops_pinned_writes = true;
	sweep(MSRSHIM_ARRIVAL);
	shows("with the hypercall no cure depends on a pinned write", "ok,repaired*,repaired*,ok");

	power_on(PATCHED);
	msrshim_pin_ops = NULL;
	sweep(MSRSHIM_ARRIVAL);
	shows("the hypercall cures without anything of pin/", "ok,repaired*,repaired*,ok");

	power_on(PATCHED);
	fake.pcpu[1].other_pool = true;
	fake.pcpu[2].ignores_writes = true;
	ok(sweep(MSRSHIM_REQUEST) == -EIO, "a request fails if a write does not take");
	shows("a repair needs no timing, and is never just assumed", "ok,repaired*,throttled*,ok");
	counts("a gain that was not measured is not claimed", "0:0 1:0 1:0 0:0");

	power_on(STOCK);
	fake.disturbed = true;
	sweep(MSRSHIM_ARRIVAL);
	ok(!fake.pcpu[1].modulation && !*announced, "a disturbed timing cures, and claims nothing");

	power_on(STOCK);
	fake.can_pin = false;
	ok(sweep(MSRSHIM_REQUEST) == -EIO && msrshim_set_epb(MSRSHIM_ALL_PCPUS, 0) == -EPERM,
	   "without a route, requests fail");
	shows("without a route nothing is written",
	      "unreachable,unreachable,unreachable,unreachable");

	power_on(STOCK);
	fake.lacks_modulation = true;
	sweep(MSRSHIM_ARRIVAL);
	shows("CPUs that have no clock modulation are not written", "ok,ok,ok,ok");
}

static void watches(void)
{
	load(PATCHED);
	fake.pcpu[0].modulation = 0x10;
	fake.pcpu[3].modulation = 0x1e;
	sweep(MSRSHIM_WATCH);
	shows("the watch clears only the reserved level", "repaired*,repaired,repaired,throttled");
	ok(!fake.pauses_tried, "with the hypercall the watch does not pause dom0 for a timing");
	is("the watch announces what it found", announced, "0+found+repaired 3+found");
	sweep(MSRSHIM_WATCH);
	is("an episode that goes on is not announced again", announced, "");
	fake.pcpu[3].modulation = 0;
	sweep(MSRSHIM_WATCH);
	is("an episode that ends by itself is announced", announced, "3+ended");
	counts("an episode counts once, however often it is seen", "1:0 1:400 1:200 1:0");
	fake.pcpu[3].modulation = 0x1e;
	sweep(MSRSHIM_WATCH);
	fake.pcpu[3].offline = true;
	sweep(MSRSHIM_WATCH);
	is("an episode ends when its pCPU goes offline", announced, "3+ended");

	load(STOCK);
	fake.pcpu[0].modulation = 0x18;
	sweep(MSRSHIM_WATCH);
	shows("the watch makes no pinned write", "cleared,cleared,cleared,cleared");
	msrshim_settings.enforce = true;
	fake.pcpu[3].tpc = true;
	sweep(MSRSHIM_WATCH);
	shows("with enforce the watch writes by a pin, but not against _TPC",
	      "cleared*,cleared*,cleared*,held");
	is("with enforce only what the timing found is announced", announced, "0+found+repaired");
	msrshim_settings.repair = false;
	sweep(MSRSHIM_WATCH);
	shows("repair=N overrules enforce", "cleared,cleared,cleared,held");

	power_on(STOCK);
	msrshim_settings.repair = false;
	fake.cannot_pause = true;
	sweep(MSRSHIM_ARRIVAL);
	sweep(MSRSHIM_WATCH);
	ok(!msrshim_pcpu_find(0)->topology.threads && !fake.pauses_tried,
	   "the watch does not pause dom0 for a topology that is missing");

	power_on(STOCK);
	fake.busy = 1;
	sweep(MSRSHIM_ARRIVAL);
	sweep(MSRSHIM_WATCH);
	shows("the watch finishes what Xen was too busy for",
	      "cleared*,cleared*,cleared*,cleared*");
}

static void load_throttled_threads(int xen, bool gapless)
{
	power_on(xen);
	fake.threads = true;
	fake.gapless = gapless;
	for (int i = 0; i < NR_FAKES; i++)
		fake.pcpu[i].modulation = 0x10;
	sweep(MSRSHIM_ARRIVAL);
}

static void evidence(void)
{
	load_throttled_threads(STOCK, false);
	counts("both throttled threads of a core are found", "1:400 1:400 1:400 1:400");
	load_throttled_threads(STOCK, true);
	counts("both threads are found where throttling makes no gaps", "1:400 1:400 1:400 1:400");
	load_throttled_threads(PATCHED, false);
	counts("with the hypercall both threads get their speedup", "1:400 1:400 1:400 1:400");

	power_on(PATCHED);
	fake.threads = true;
	sweep(MSRSHIM_ARRIVAL);
	counts("a thread that reads as healthy is not blamed for its sibling",
	       "0:0 1:400 1:200 0:0");

	power_on(STOCK);
	fake.threads = true;
	fake.pcpu[1].offline = true;
	fake.pcpu[2].modulation = 0;
	fake.pcpu[2].hot = true;
	sweep(MSRSHIM_ARRIVAL);
	is("gaps that go on count beside a parked thread, and not beside a repaired one",
	   announced, "0+found");
	ok(strstr(fake_log, "pCPU 3 was not throttled just now") &&
	   strstr(fake_log, "pCPUs 0,2 are still slowed after the repair"),
	   "gaps that go on are logged as that, and not as a disturbance");

	power_on(STOCK);
	fake.pcpu[1].disturbed_after = true;
	fake.pcpu[0].governor_steps = true;
	sweep(MSRSHIM_ARRIVAL);
	counts("a disturbance after the write loses no finding, and a governor's step makes none",
	       "0:0 1:400 1:200 0:0");
}

static void obstacles(void)
{
	struct list_head *first;

	power_on(PATCHED);
	fake.cannot_pause = true;
	fake.pcpu[0].modulation = 0x10;
	sweep(MSRSHIM_ARRIVAL);
	shows("with the hypercall a cure needs no pause", "repaired*,repaired*,repaired*,ok");
	ok(fake.pauses_tried == 1, "a sweep that could not pause dom0 for a timing tries no other");

	load(STOCK);
	msrshim_settings.repair = false;
	fake.cannot_pause = true;
	ok(sweep(MSRSHIM_REQUEST) == -EIO, "a request that cannot pause dom0 fails");
	ok(fake.pauses_tried == 1, "a sweep ends at the first pause that fails");
	shows("a request that fails leaves what was known", "cleared,cleared,cleared,cleared");
	fake.cannot_pause = false;
	sweep(MSRSHIM_WATCH);
	shows("the watch finishes a request, even with repair=N",
	      "cleared*,cleared*,cleared*,cleared*");

	/* An unload frees the list, while a parameter's sweep may be waiting for the lock. */
	load(STOCK);
	msrshim_pcpu_lock.taken = true;
	first = msrshim_pcpus.next;
	msrshim_pcpus.next = NULL;
	ok(sweep(MSRSHIM_SETTING) == -EBUSY, "a sweep that gives up does not walk the list");
	msrshim_pcpus.next = first;

	ok(msrshim_query_status(true) == MSRSHIM_UNVERIFIED, "a state can be read during a sweep");
	ok(sweep(MSRSHIM_ARRIVAL) == -EBUSY, "the wait for another sweep ends");
	shows("an arrival that had to give up voids a pinned write",
	      "unknown,unknown,unknown,unknown");
	msrshim_unlock(&msrshim_pcpu_lock);
	sweep(MSRSHIM_WATCH);
	shows("the watch finishes an arrival that had to give up",
	      "cleared*,cleared*,cleared*,cleared*");
}

/* A repair by hypercall is a read, a write and a read. The pCPU can go between any two. */
static void departures(void)
{
	for (int calls = 1; calls <= 2; calls++) {
		load(PATCHED);
		msrshim_settings.enforce = true;
		fake.pcpu[0].modulation = 0x18;
		fake.pcpu[0].ignores_writes = true;
		fake.pcpu[3].modulation = 0x18;
		fake.pcpu[3].calls_until_offline = calls;
		sweep(MSRSHIM_WATCH);
		ok(!strcmp(announced, "0+found 3+found+ended") &&
		   strstarts(fake_log, "pCPU 0 is throttled (0x19a is 0x18)") &&
		   !strchr(fake_log, '\n')[1],
		   calls == 1 ? "a pCPU that leaves before its write is not logged as throttled" :
				"a pCPU that leaves after its write is not logged as throttled");
	}
}

static void limits(void)
{
	unsigned int evaluations;

	for (int xen = STOCK; xen <= PATCHED; xen++) {
		power_on(xen);
		fake.pcpu[2].tpc = true;
		ok(!sweep(MSRSHIM_REQUEST) && fake.pcpu[2].modulation == 0x18,
		   xen ? "_TPC holds a pCPU that was read" :
			 "_TPC holds a pCPU that can't be read");

		fake.pcpu[2].tpc = false;
		evaluations = fake.pcpu[2].tpc_evaluations;
		ok(msrshim_query_status(false) == MSRSHIM_DEGRADED &&
		   fake.pcpu[2].tpc_evaluations == evaluations,
		   xen ? "a user's query evaluates no _TPC, with the hypercall" :
			 "a user's query evaluates no _TPC, on stock Xen");

		msrshim_query_status(true);
		fake.busy = 1;
		sweep(MSRSHIM_WATCH);
		sweep(MSRSHIM_WATCH);
		ok(!fake.pcpu[2].modulation,
		   xen ? "a lifted limit gets its repair despite a query and EBUSY, if readable" :
			 "a lifted limit gets its repair despite a query and EBUSY, on stock Xen");
	}

	power_on(PATCHED);
	msrshim_settings.repair = false;
	fake.pcpu[2].tpc = true;
	sweep(MSRSHIM_ARRIVAL);
	fake.pcpu[2].tpc = false;
	sweep(MSRSHIM_WATCH);
	is("a pCPU that is no longer held, but still throttled, is announced",
	   announced, "2+found");

	load(PATCHED);
	msrshim_settings.enforce = true;
	fake.pcpu[0] = (struct fake_pcpu){ .modulation = 0x18, .tpc = true };
	sweep(MSRSHIM_WATCH);
	msrshim_settings.enforce = false;
	fake.pcpu[0].tpc = false;
	sweep(MSRSHIM_WATCH);
	ok(fake.pcpu[0].modulation == 0x18, "a level is kept if enforce went off during a hold");

	for (int first = 0x10; first <= 0x18; first += 8) {
		load(PATCHED);
		fake.pcpu[0].modulation = first;
		fake.pcpu[0].tpc = true;
		sweep(MSRSHIM_WATCH);
		fake.pcpu[0].modulation = 0x18;
		sweep(MSRSHIM_RESCAN);
		fake.pcpu[0].tpc = false;
		sweep(MSRSHIM_WATCH);
		shows(first == 0x18 ? "a chosen level is kept when _TPC has come and gone" :
				      "a level that was set during a hold is kept after it",
		      "throttled,repaired,repaired,ok");
	}
}

static void reroute(int xen)
{
	fake.hypercall = xen == PATCHED;
	msrshim_op_probe();
	sweep(MSRSHIM_RESCAN);
}

static void routes(void)
{
	load(PATCHED);
	fake.hypercall = false;
	fake.pcpu[0].modulation = 0x12;
	ok(!sweep(MSRSHIM_REQUEST) && !fake.pcpu[0].modulation,
	   "a request that finds the hypercall gone still cures");
	shows("once the hypercall has gone, pins take over", "cleared*,cleared*,cleared*,cleared*");

	fake.hypercall = true;
	msrshim_op_probe();
	fake.pcpu[2].modulation = 0x18;
	sweep(MSRSHIM_RESCAN);
	shows("once the hypercall is back, states are verified, and a chosen level is kept",
	      "ok,ok,throttled,ok");
	fake.hypercall = false;
	msrshim_op_probe();
	sweep(MSRSHIM_RESCAN);
	shows("a chosen level is kept when the hypercall goes", "cleared,cleared,unknown,cleared");

	load(PATCHED);
	fake.pcpu[0].modulation = 0x18;
	reroute(STOCK);
	ok(fake.pcpu[0].modulation == 0x18,
	   "a level that was set since the last look is kept when the hypercall goes");

	power_on(PATCHED);
	fake.can_pin = false;
	fake.pcpu[2].tpc = true;
	sweep(MSRSHIM_ARRIVAL);
	reroute(STOCK);
	shows("a held pCPU stays held when its only route goes",
	      "unreachable,unreachable,held,unreachable");
	ok(!strstr(fake_log, "no longer held"),
	   "the loss of a route is not logged as ACPI's doing");
	fake.pcpu[2].tpc = false;
	sweep(MSRSHIM_WATCH);
	fake.pcpu[0].modulation = 0x18;
	reroute(PATCHED);
	shows("the route's return makes the repair that ACPI had put off, and no other",
	      "throttled,ok,repaired*,ok");

	load(STOCK);
	fake.pcpu[3].offline = true;
	sweep(MSRSHIM_RESCAN);
	fake.pcpu[3].offline = false;
	sweep(MSRSHIM_RESCAN);
	shows("a rescan repairs only the pCPU that has arrived",
	      "cleared,cleared,cleared,cleared*");

	power_on(STOCK);
	fake.can_pin = false;
	sweep(MSRSHIM_ARRIVAL);
	fake.hypercall = true;
	msrshim_op_probe();
	sweep(MSRSHIM_RESCAN);
	shows("a new route makes the repair that a load could not", "ok,repaired*,repaired*,ok");
}

#define THERMAL_LIMIT	0x88000001
#define PROCHOT		0x88000004
#define POWER_LIMIT	0x88000400

static void power_on_without_acpi(int xen)
{
	power_on(xen);
	for (int i = 0; i < NR_FAKES; i++)
		fake.pcpu[i].no_acpi_objects = true;
}

static void deliberate_levels(void)
{
	power_on_without_acpi(PATCHED);
	sweep(MSRSHIM_ARRIVAL);
	shows("without ACPI's objects a load clears only the reserved level",
	      "ok,repaired*,throttled,ok");
	ok(strstr(fake_log, "pCPU 2 is throttled (0x19a is 0x18); someone may have chosen"),
	   "the level that is kept is reported");
	sweep(MSRSHIM_WATCH);
	sweep(MSRSHIM_SETTING);
	ok(fake.pcpu[2].modulation == 0x18, "neither the watch nor repair=Y clears that level");
	sweep(MSRSHIM_REQUEST);
	shows("root's request clears that level", "ok,repaired,repaired*,ok");

	power_on_without_acpi(PATCHED);
	msrshim_settings.enforce = true;
	sweep(MSRSHIM_ARRIVAL);
	shows("with enforce a load clears any level", "ok,repaired*,repaired*,ok");

	power_on_without_acpi(STOCK);
	sweep(MSRSHIM_ARRIVAL);
	shows("a level that cannot be read is cleared", "cleared*,cleared*,cleared*,cleared*");
}

static void hot_pcpus(void)
{
	power_on(PATCHED);
	fake.pcpu[0].modulation = 0x18;
	fake.pcpu[0].status = POWER_LIMIT;
	fake.pcpu[1].status = THERMAL_LIMIT;
	fake.pcpu[2].status = THERMAL_LIMIT;
	fake.pcpu[3].modulation = 0x18;
	fake.pcpu[3].package_status = PROCHOT;
	sweep(MSRSHIM_ARRIVAL);
	shows("heat and PROCHOT put off the repair of a valid level, and of no other",
	      "repaired*,repaired*,throttled,throttled");
	ok(strstr(fake_log, "pCPUs 2-3 are at a thermal limit or under PROCHOT"),
	   "a repair that waits for heat to end is logged");
	msrshim_settings.enforce = true;
	sweep(MSRSHIM_WATCH);
	shows("enforce waits for heat too", "repaired,repaired,throttled,throttled");
	ok(!strstr(fake_log, "repair waits"), "the wait is logged once");
	msrshim_settings.enforce = false;
	fake.pcpu[2].status = 0;
	sweep(MSRSHIM_WATCH);
	shows("the watch repairs a pCPU that has cooled", "repaired,repaired,repaired*,throttled");
	sweep(MSRSHIM_REQUEST);
	shows("root's request does not wait for heat", "repaired,repaired,repaired,repaired*");

	power_on(STOCK);
	fake.has_sensors = true;
	fake.pcpu[2].status = PROCHOT;
	sweep(MSRSHIM_ARRIVAL);
	shows("a pinned repair waits where heat can be seen", "cleared*,cleared*,unknown,cleared*");
	fake.pcpu[2].status = 0;
	sweep(MSRSHIM_WATCH);
	shows("the watch then makes the pinned repair", "cleared,cleared,cleared*,cleared");
}

static void stubs(void)
{
	power_on(STOCK);
	fake.pcpu[1].other_pool = true;
	sweep(MSRSHIM_ARRIVAL);
	ok(!fake.stub_is_zero, "one pCPU that was missed keeps 0x19a from reading as 0");
	fake.pcpu[1].offline = true;
	sweep(MSRSHIM_WATCH);
	ok(fake.stub_is_zero, "an offline pCPU does not");
	ok(msrshim_sweep(MSRSHIM_ARRIVAL, 99, NULL) == -ENODEV && fake.stub_is_zero,
	   "news of a pCPU that does not exist changes nothing");

	msrshim_pcpu_lock.taken = true;
	sweep(MSRSHIM_ARRIVAL);
	msrshim_unlock(&msrshim_pcpu_lock);
	ok(!fake.stub_is_zero, "nothing is known after an arrival that had to give up");
	sweep(MSRSHIM_WATCH);
}

/* The pauses of a load on stock Xen that writes nothing. */
static unsigned int pauses_for_topology(void)
{
	msrshim_settings.repair = false;
	sweep(MSRSHIM_ARRIVAL);
	return fake.pauses_tried;
}

static void needless_pauses(void)
{
	power_on(STOCK);
	ok(!pauses_for_topology(), "a load that writes nothing does not pause dom0");
	power_on(STOCK);
	fake.lacks_modulation = true;
	fake.pcpu[1].offline = true;
	ok(!pauses_for_topology(), "nor does one on CPUs without clock modulation");
	power_on(STOCK);
	fake.pcpu[1].offline = true;
	ok(pauses_for_topology() == 1, "the topology tells whether an offline pCPU is parked");
	power_on(STOCK);
	fake.has_sensors = true;
	ok(pauses_for_topology() == 1, "the topology names the sensors");

	power_on(STOCK);
	fake.cannot_pause = true;
	sweep(MSRSHIM_ARRIVAL);
	fake.cannot_pause = false;
	sweep(MSRSHIM_WATCH);
	ok(msrshim_pcpu_find(0)->topology.threads,
	   "the watch gets the topology along with the writes that were left to it");
}

static void user_reads(void)
{
	unsigned int reads;

	load(PATCHED);
	reads = fake.pcpu[0].reads;
	for (int i = 0; i < 100; i++)
		msrshim_query_status(false);
	ok(fake.pcpu[0].reads == reads + 1, "a user's 100 queries interrupt a pCPU once");
	fake.pcpu[0].modulation = 0x18;
	ok(msrshim_query_status(true) == MSRSHIM_DEGRADED, "root's query is fresh");
	jiffies += HZ + 1;
	ok(msrshim_query_status(false) == MSRSHIM_DEGRADED, "a user's is fresh after a second");
	sweep(MSRSHIM_REQUEST);
	ok(msrshim_query_status(false) == MSRSHIM_HEALTHY, "and at once after a repair");
}

static int temperature(unsigned int nr, enum msrshim_sensor sensor, struct msrshim_temperature *t)
{
	return msrshim_read_temperature(msrshim_pcpu_find(nr), sensor, true, t);
}

static void temperatures(void)
{
	struct msrshim_temperature t;

	load(PATCHED);
	fake.pcpu[0] = (struct fake_pcpu){ .status = 0x88370020, .target = 0x05680a00 };
	fake.pcpu[1] = (struct fake_pcpu){ .status = 0x08820000, .target = 0x640000 };
	fake.pcpu[1].package_status = fake.pcpu[1].status;
	fake.pcpu[2] = (struct fake_pcpu){ .status = 0, .target = 0x640000 };
	fake.pcpu[3] = (struct fake_pcpu){ .status = 0x88370000, .target = 0 };
	ok(!temperature(0, MSRSHIM_CORE_SENSOR, &t) && t.valid && t.alarm && t.input == 49000 &&
	   t.max == 94000 && t.crit == 104000, "a core's temperature, limits and alarm are read");
	ok(!temperature(1, MSRSHIM_CORE_SENSOR, &t) && !t.valid,
	   "a core's reading needs its valid bit");
	ok(!temperature(1, MSRSHIM_PACKAGE_SENSOR, &t) && t.valid && t.input == -30000,
	   "a package's reading needs no valid bit, and has 8 bits");
	ok(!temperature(2, MSRSHIM_PACKAGE_SENSOR, &t) && !t.valid, "a package's 0 is no reading");
	ok(temperature(3, MSRSHIM_CORE_SENSOR, &t) == -ENODATA,
	   "without TjMax there is no reading");
}

static void watch_times(int times)
{
	while (times--)
		sweep(MSRSHIM_WATCH);
}

static void hardware_limits(void)
{
	const struct msrshim_pcpu *first, *last;

	load(PATCHED);
	first = msrshim_pcpu_find(0);
	last = msrshim_pcpu_find(3);
	fake.pcpu[0].status = 0x881f000a;
	watch_times(1);
	ok(!first->limited_count && !*fake_log, "a limit of an earlier time is no event");
	fake.pcpu[0].status = 0x88020004;
	fake.pcpu[3].package_status = 0x88000001;
	watch_times(1);
	is("the start of a limit is logged, from either register", fake_log,
	   "pCPU 0 is at a hardware limit (prochot); run xen-msrshim-check for details\n"
	   "pCPU 3 is at a hardware limit (thermal); run xen-msrshim-check for details\n");
	fake.pcpu[3].package_status = 0;
	watch_times(1);
	fake.pcpu[3].package_status = 0x88000001;
	watch_times(1);
	ok(last->limited_count == 2 && !last->outcome.limit,
	   "a limit that comes back at once is counted, and not announced");
	watch_times(20);
	ok(first->limited_count == 1 && !*fake_log, "a limit that lasts counts once");

	load(PATCHED);
	first = msrshim_pcpu_find(0);
	last = msrshim_pcpu_find(3);
	for (int i = 0; i < NR_FAKES; i++) {
		fake.pcpu[i].package_status = 0x88300400;
		fake.pcpu[i].perf_status = 8 << 8;
	}
	fake.pcpu[2].perf_status = 24 << 8;
	watch_times(1);
	ok(!first->limited_count && !last->limited_count,
	   "turbo at its power limit is no event, even for the idle pCPUs beside it");
	ok(!fake.pauses_tried, "a power limit does not make the watch pause dom0");
	fake.pcpu[2].perf_status = 14 << 8;
	fake.hides_ratio = true;
	watch_times(1);
	ok(!first->limited_count && !fake.pauses_tried, "without the ratio no power limit counts");
	fake.hides_ratio = false;
	watch_times(1);
	is("a power limit that slows the package is an event", fake_log,
	   "pCPUs 0-3 are at a hardware limit (power); run xen-msrshim-check for details\n");
	watch_times(100);
	ok(last->limited_count == 1, "a power limit that lasts counts once");
}

/* The bias for all pCPUs outlives a power_on(), so this comes last. */
static void energy_bias(void)
{
	load(STOCK);
	fake_lockdown = true;
	ok(msrshim_set_epb(0, 4) == -EPERM && !fake.pcpu[0].epb, "lockdown refuses an energy bias");
	fake_lockdown = false;

	fake.pcpu[3].offline = true;
	ok(!msrshim_set_epb(MSRSHIM_ALL_PCPUS, 4) && msrshim_set_epb(3, 9) == -ENODEV &&
	   !msrshim_set_epb(2, 15), "only an offline pCPU's own energy bias fails");
	fake.pcpu[3].offline = false;
	sweep(MSRSHIM_WATCH);
	ok(fake.pcpu[3].epb == 4, "a pCPU that comes online gets the energy bias for all");

	for (int i = 0; i < NR_FAKES; i++)
		fake.pcpu[i].epb = 6;
	ok(fake.stub_epb == 4, "the stub follows the bias for all once each pCPU has taken it");
	fake.epb_busy = 1;
	sweep(MSRSHIM_ARRIVAL);
	ok(fake.stub_epb == MSRSHIM_NO_EPB, "the stub drops a bias that could not be put back");
	sweep(MSRSHIM_WATCH);
	shows("the watch does just what was left after an energy bias met EBUSY",
	      "cleared*,cleared**,cleared**,cleared**");
	ok(fake.pcpu[0].epb == 4 && fake.pcpu[2].epb == 15, "each pCPU gets its own bias back");

	fake.cannot_pause = true;
	fake.pauses_tried = 0;
	ok(msrshim_set_epb(MSRSHIM_ALL_PCPUS, 0) == -EBUSY && fake.pauses_tried == 1,
	   "a change of each pCPU's bias ends at the first pause that fails");
	ok(fake.stub_epb == 4, "the stub does not follow a write that failed");
	fake.cannot_pause = false;
	sweep(MSRSHIM_WATCH);
	ok(fake.pcpu[3].epb == 0 && fake.stub_epb == 0, "the stub follows the watch's write");

	fake.can_pin = false;
	sweep(MSRSHIM_RESCAN);
	ok(!msrshim_pcpu_find(0)->outcome.epb_err,
	   "the loss of a route is no failure to set a bias");
}

int main(void)
{
	loads();
	watches();
	evidence();
	obstacles();
	departures();
	limits();
	routes();
	deliberate_levels();
	hot_pcpus();
	stubs();
	needless_pauses();
	user_reads();
	temperatures();
	hardware_limits();
	energy_bias();
	msrshim_pcpus_free();
	return done_testing();
}
