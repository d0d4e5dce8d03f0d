// SPDX-License-Identifier: GPL-2.0-only
/* The decisions: what the design promises, over seeded random situations. */
#include "policy.h"
#include "tap.h"

static bool check_verdict(const struct msrshim_look *look)
{
	struct msrshim_verdict verdict = msrshim_decide(look);
	bool healthy = look->readable && !(look->value & 0x10);
	bool asked = look->event == MSRSHIM_REQUEST;
	bool occasion = asked || (look->event == MSRSHIM_ARRIVAL && look->automatic);
	bool reserved = look->readable && (look->value & 0x1f) == 0x10;

	if (healthy || look->limited || !look->writable || (!asked && !look->automatic))
		must(!verdict.write);
	else if (look->event == MSRSHIM_WATCH)
		must(verdict.write == reserved);
	else
		must(verdict.write == occasion);

	/* No state claims more than is known. */
	must(healthy == (verdict.state == MSRSHIM_OK || verdict.state == MSRSHIM_REPAIRED));
	must(verdict.state != MSRSHIM_REPAIRED || look->state == MSRSHIM_REPAIRED);
	must(verdict.state != MSRSHIM_THROTTLED || look->readable);
	must(verdict.state != MSRSHIM_HELD || look->limited);
	must(verdict.state != MSRSHIM_CLEARED ||
	     (look->state == MSRSHIM_CLEARED && look->event < MSRSHIM_ARRIVAL));
	must(healthy == (msrshim_status_of(verdict.state) == MSRSHIM_HEALTHY));
	return verdict.write;
}

static void verdicts(void)
{
	unsigned int writes = 0;

	for (int i = 0; i < 100000; i++) {
		struct msrshim_look look = {
			.event = random() % 4,
			.state = random() % MSRSHIM_NR_STATES,
			.automatic = random() % 2,
			.readable = random() % 2,
			.writable = random() % 2,
			.limited = random() % 2,
			.value = (u64)random() << 20 | random() % 32,
		};

		writes += check_verdict(&look);
	}
	ok(writes > 5000, "a pCPU is written when the design says, and never else");
}

static void temperatures(void)
{
	struct msrshim_temperature t;

	ok(!msrshim_decode_temperature(0x88370020, 0x05680a00, false, &t) && t.valid && t.alarm &&
	   t.input == 49000 && t.max == 94000 && t.crit == 104000, "a core's temperature");
	ok(!msrshim_decode_temperature(0x88ff0000, 0x640000, false, &t) && t.input == -27000,
	   "the readout has 7 bits, and may be below freezing");
	ok(!msrshim_decode_temperature(0x08370000, 0x640000, false, &t) && !t.valid,
	   "a core's reading needs its valid bit");
	ok(!msrshim_decode_temperature(0x08370000, 0x640000, true, &t) && t.valid,
	   "a package's does not");
	ok(!msrshim_decode_temperature(0, 0x640000, true, &t) && !t.valid, "but 0 is no reading");
	ok(msrshim_decode_temperature(0x88370000, 0, false, &t) == -ENODATA, "nor is no TjMax");
}

int main(void)
{
	srandom(seed());
	verdicts();
	temperatures();

	ok(msrshim_parse_epb("performance") == 0 && msrshim_parse_epb("balance-performance") == 4 &&
	   msrshim_parse_epb("normal\n") == 6 && msrshim_parse_epb("balance-power") == 8 &&
	   msrshim_parse_epb("power") == 15 && msrshim_parse_epb("0xf\n") == 15, "EPB's values");
	ok(msrshim_parse_epb("16") < 0 && msrshim_parse_epb("-1") < 0 &&
	   msrshim_parse_epb("") < 0 && msrshim_parse_epb("powers") < 0, "and no others");

	ok(msrshim_scheduler_can_pin("") && msrshim_scheduler_can_pin("sched=null sched=credit2") &&
	   msrshim_scheduler_can_pin("x-sched=null "), "pinning is safe under most schedulers");
	ok(!msrshim_scheduler_can_pin("smt=0  sched=null") &&
	   !msrshim_scheduler_can_pin("sched=arinc653 smt=0"), "but not under null or arinc653");
	ok(!msrshim_scheduler_can_pin("<denied>"), "nor where Xen will not say which it has");
	return done_testing();
}
