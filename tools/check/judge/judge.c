// SPDX-License-Identifier: GPL-2.0-only
/* The order in which a host is judged. Of findings that are equally grave, the first one leads. */
#include "internal.h"

void judge(const struct host *host, struct verdict *verdict)
{
	struct scene scene = set_scene(host, verdict);

	verdict->nr_findings = 0;
	verdict->causes = 0;
	judge_parking(host, verdict);
	if (host->obstacle) {
		judge_obstacle(host, verdict);
		return;
	}

	judge_repair(host, verdict);
	judge_causes(&scene);
	judge_reach(&scene);
	judge_storms(host, verdict);
	judge_health(&scene);
	add_notes(&scene);
	judge_setup(host, verdict);
	add_blind_spots(&scene);
}
