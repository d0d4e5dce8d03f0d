// SPDX-License-Identifier: GPL-2.0-only
/*
 * poll-msr CPU ROUNDS REST_US MSR...: read the MSRs in turn through /dev/cpu/N/msr, as a
 * monitoring agent does. It stops at the first read that gives anything but EIO.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	unsigned long long value;
	long failed = 0;
	char path[32];
	int fd;

	if (argc < 5)
		errx(2, "usage: poll-msr CPU ROUNDS REST_US MSR...");
	snprintf(path, sizeof(path), "/dev/cpu/%d/msr", atoi(argv[1]));
	fd = open(path, O_RDONLY);
	if (fd < 0)
		err(2, "%s", path);

	for (long rounds = atol(argv[2]), rest = atol(argv[3]); rounds > 0; rounds--) {
		for (int i = 4; i < argc; i++, failed++) {
			if (pread(fd, &value, sizeof(value), strtoul(argv[i], NULL, 0)) > 0) {
				printf("%ld reads failed, and then one gave 0x%llx\n", failed,
				       value);
				return 0;
			}
			if (errno != EIO)
				err(2, "%s", argv[i]);
		}
		if (rest)
			usleep(rest);
	}
	printf("%ld reads failed\n", failed);
	return 0;
}
