// SPDX-License-Identifier: GPL-2.0-only
/*
 * time-pread CPU RATE READS [MSR...]: the TSC ticks of a whole pread() of /dev/cpu/CPU/msr.
 * It reads the MSRs in turn, RATE times a second in all, in ten bursts a second, as a monitoring
 * agent does. With no MSR each pread() is for no bytes, which shows what the system call costs.
 *
 * The result is the median of five means, each over a fifth of the reads. Emulated CPUs take
 * turns, so now and then one read waits for a whole turn of another CPU.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

#define BURSTS_PER_SECOND	10
#define PARTS			5
#define MAX_MSRS		64
#define NSEC_PER_SEC		1000000000L
/* A tenth of a second is a whole number of timer ticks, so a tick would hit all bursts or none. */
#define DRIFT_NS		900000

static off_t msrs[MAX_MSRS];
static int fd, nr_msrs;
static struct timespec when;

static void wait_for_next_burst(void)
{
	when.tv_nsec += NSEC_PER_SEC / BURSTS_PER_SECOND + DRIFT_NS;
	when.tv_sec += when.tv_nsec / NSEC_PER_SEC;
	when.tv_nsec %= NSEC_PER_SEC;
	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &when, NULL);
}

static long mean_ticks(long reads, long burst)
{
	unsigned long long value, ticks = 0;
	size_t size = nr_msrs ? sizeof(value) : 0;
	static int next;

	for (long done = 0; done < reads;) {
		long end = done + burst < reads ? done + burst : reads;
		unsigned long long start;

		wait_for_next_burst();
		start = __rdtsc();
		for (; done < end; done++) {
			if (pread(fd, &value, size, msrs[next]) < 0 && errno != EIO)
				err(2, "pread");
			if (++next >= nr_msrs)
				next = 0;
		}
		ticks += __rdtsc() - start;
	}
	return ticks / reads;
}

static int by_size(const void *a, const void *b)
{
	return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

int main(int argc, char **argv)
{
	long burst, reads, means[PARTS];
	char path[32];

	nr_msrs = argc - 4;
	if (nr_msrs < 0 || nr_msrs > MAX_MSRS)
		errx(2, "usage: time-pread CPU RATE READS [MSR...]");
	burst = atol(argv[2]) / BURSTS_PER_SECOND;
	reads = atol(argv[3]) / PARTS;
	if (burst < 1 || reads < 1)
		errx(2, "the rate or the number of reads is too low");
	for (int i = 0; i < nr_msrs; i++)
		msrs[i] = strtoul(argv[4 + i], NULL, 0);
	snprintf(path, sizeof(path), "/dev/cpu/%d/msr", atoi(argv[1]));
	fd = open(path, O_RDONLY);
	if (fd < 0)
		err(2, "%s", path);

	clock_gettime(CLOCK_MONOTONIC, &when);
	for (int part = 0; part < PARTS; part++)
		means[part] = mean_ticks(reads, burst);
	qsort(means, PARTS, sizeof(*means), by_size);
	printf("%ld\n", means[PARTS / 2]);
	return 0;
}
