// SPDX-License-Identifier: GPL-2.0-only
/*
 * The query that takes the sample of the CPU. A child process runs timing.c, because a process
 * that moves to a vCPU that is stuck, or hogged by a real-time task, may never run again. The check
 * waits only a short time for the child, and uses the results so far. The answer has these lines:
 *
 *   TSC 2100 MHz
 *   vCPU 0: 2652 MHz, 0 interrupts/s, loaded 21 ms, ran 99%, searches 100 100 100
 *
 * or else the one line "TSC emulated".
 */
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "internal.h"
#include "timing.h"

/*
 * How long the child may run if the CPU looks healthy, and if it needs a closer look. With the
 * child's exit, the sample then stays within about 50 ms and 300 ms.
 */
#define HEALTHY_MS	42
#define DOUBTFUL_MS	280
#define EXIT_MS		2

enum { READ_END, WRITE_END };

/* Return whether the child exits by the time @until_ms. Its exit closes its end of the pipe. */
static bool wait_for_exit(int pipe_fd, double until_ms)
{
	struct pollfd polled = { .fd = pipe_fd, .events = POLLIN };
	int left_ms = until_ms - monotonic_ms() + 0.5;

	return poll(&polled, 1, MAX(left_ms, 0)) > 0;
}

/* This pairs with the release store in time_this_vcpu(), so these vCPUs' results are visible. */
static int finished_vcpus(const struct timing *timing)
{
	return __atomic_load_n(&timing->sample.nr_vcpus, __ATOMIC_ACQUIRE);
}

/* Return whether the child has exited in the time that it is allowed. */
static bool wait_for_timing(const struct timing *timing, int pipe_fd, double began_ms)
{
	if (wait_for_exit(pipe_fd, began_ms + HEALTHY_MS))
		return true;
	/* The flag is only a hint. A stale value makes the wait shorter or longer. */
	if (finished_vcpus(timing) && !__atomic_load_n(&timing->needs_more_time, __ATOMIC_RELAXED))
		return false;
	return wait_for_exit(pipe_fd, began_ms + DOUBTFUL_MS);
}

/* A process must run in order to die, so move the child to this vCPU, which is not stuck. */
static void kill_child(pid_t child)
{
	cpu_set_t here;

	kill(child, SIGKILL);
	CPU_ZERO(&here);
	CPU_SET(sched_getcpu(), &here);
	sched_setaffinity(child, sizeof(here), &here);
}

static int time_in_child(struct timing *timing)
{
	/* After the fork, the child may run for a while before this process does. */
	double began_ms = monotonic_ms();
	int ends[2];
	pid_t child;

	if (pipe2(ends, O_CLOEXEC))
		return -errno;
	child = fork();
	if (child < 0) {
		int error = -errno;

		close(ends[READ_END]);
		close(ends[WRITE_END]);
		return error;
	}
	if (child == 0) {
		/* The reader of the check's output must not wait for a child that is stuck. */
		close(STDOUT_FILENO);
		close(STDERR_FILENO);
		time_vcpus(timing);
		_exit(EXIT_SUCCESS);
	}

	close(ends[WRITE_END]);
	if (!wait_for_timing(timing, ends[READ_END], began_ms))
		kill_child(child);
	if (wait_for_exit(ends[READ_END], monotonic_ms() + EXIT_MS))
		waitpid(child, NULL, 0);
	close(ends[READ_END]);
	return 0;
}

static void print_timing(FILE *out, const struct timing *timing)
{
	int count = finished_vcpus(timing);

	if (timing->sample.tsc_is_emulated) {
		fputs("TSC emulated\n", out);
		return;
	}
	fprintf(out, "TSC %ld MHz\n", timing->sample.tsc_mhz);
	for (int i = 0; i < count; i++) {
		const struct sampled_vcpu *vcpu = &timing->sample.vcpus[i];

		fprintf(out,
			"vCPU %d: %ld MHz, %ld interrupts/s, loaded %ld ms, ran %ld%%, searches",
			vcpu->nr, vcpu->mhz, vcpu->interrupts_per_second, vcpu->loaded_ms,
			vcpu->ran_percent);
		for (int j = 0; j < vcpu->nr_searches; j++)
			fprintf(out, " %d", vcpu->speedups[j]);
		fputc('\n', out);
	}
}

static int fetch_sample(FILE *out, const void *unused __always_unused)
{
	struct timing *timing;
	int error;

	/* The real CPU says nothing about a test's fake host. */
	if (fake_root()[0])
		return -ENOENT;

	timing = mmap(NULL, sizeof(*timing), PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (timing == MAP_FAILED)
		return -errno;
	error = time_in_child(timing);
	if (!error)
		print_timing(out, timing);
	munmap(timing, sizeof(*timing));
	return error;
}

int sample_cpu(char **text)
{
	const struct query query = { .name = "sample of the CPU", .fetch = fetch_sample };

	return run_query(&query, text);
}
