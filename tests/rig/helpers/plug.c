// SPDX-License-Identifier: GPL-2.0-only
/* plug PCPU 0|1: ask Xen to take a pCPU offline or online. It is done when this returns. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "platform.h"

#define CPU_ONLINE		56
#define CPU_OFFLINE		57

static struct {
	unsigned int cmd, version, pcpu, pad[31];
} op = { .version = INTERFACE_VERSION };

int main(int argc, char **argv)
{
	int privcmd = open(PRIVCMD, O_RDWR);

	if (argc != 3)
		return 2;
	op.pcpu = atoi(argv[1]);
	op.cmd = atoi(argv[2]) ? CPU_ONLINE : CPU_OFFLINE;
	if (privcmd < 0 || mlock(&op, sizeof(op)) || platform_op(privcmd, &op)) {
		perror("plug");
		return 1;
	}
	return 0;
}
