// SPDX-License-Identifier: GPL-2.0-only
/* load-failing N MODULE: load it while the Nth allocation fails, and say what came of that. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int nth = open("/proc/thread-self/fail-nth", O_RDWR), module, err;
	char left[16] = "";

	module = argc == 3 ? open(argv[2], O_RDONLY) : -1;
	if (nth < 0 || module < 0 || write(nth, argv[1], strlen(argv[1])) < 0) {
		perror("load-failing");
		return 1;
	}
	err = syscall(SYS_finit_module, module, "", 0);
	if (pread(nth, left, sizeof(left) - 1, 0) < 0 || write(nth, "0", 1) < 0)
		return 1;

	puts(left[0] != '0' ? "unspent" : err ? "refused" : "loaded");
	return 0;
}
