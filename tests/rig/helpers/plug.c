// SPDX-License-Identifier: GPL-2.0-only
/*
 * plug PCPU 0|1: ask Xen to take a pCPU offline or online. It is done when this returns.
 * plug PCPU cycle COUNT: both, so many times. Prints how often Xen then said it was offline.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hypercall.h"

#define GET_CPUINFO		55
#define CPU_ONLINE		56
#define CPU_OFFLINE		57
#define FLAG_ONLINE		1
#define MAX_PAUSE_US		40000

static struct {
	unsigned int cmd, version, pcpu, max_present, flags, pad[29];
} op = { .version = INTERFACE_VERSION };
static int privcmd;

static int ask(unsigned int cmd)
{
	op.cmd = cmd;
	if (!platform_op(privcmd, &op))
		return 0;
	perror("plug");
	return 1;
}

/* The pauses let measurements go on, and make each request come at another moment of one. */
static int cycle(int count)
{
	int offlined = 0;

	while (count--) {
		usleep(rand() % MAX_PAUSE_US);
		if (ask(CPU_OFFLINE) || ask(GET_CPUINFO))
			continue;
		offlined += !(op.flags & FLAG_ONLINE);
		if (ask(CPU_ONLINE))
			return 1;
	}
	printf("%d\n", offlined);
	return 0;
}

int main(int argc, char **argv)
{
	privcmd = open(PRIVCMD, O_RDWR);
	if (argc < 3 || privcmd < 0 || mlock(&op, sizeof(op)))
		return 2;
	op.pcpu = atoi(argv[1]);
	if (argc == 4 && !strcmp(argv[2], "cycle"))
		return cycle(atoi(argv[3]));
	return ask(atoi(argv[2]) ? CPU_ONLINE : CPU_OFFLINE);
}
