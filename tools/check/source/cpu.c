// SPDX-License-Identifier: GPL-2.0-only
/*
 * The door to the CPU. A child process does the timing, since a vCPU that is stuck, or that a
 * real-time task hogs, would keep for good whatever moves there. The answer has these lines:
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
#include "stopwatch.h"

/* With the start and the end of the child, these stay within 50 and 300 ms. */
#define HEALTHY_MS	42
#define DOUBTFUL_MS	280
#define EXIT_MS		2

/* The child's end of the pipe closes when it exits. Returns whether it has. */
static bool await_exit(int pipe_end, int ms)
{
	struct pollfd end = { .fd = pipe_end, .events = POLLIN };

	return poll(&end, 1, ms) > 0;
}

static int finished_vcpus(const struct stopwatch *stopwatch)
{
	return __atomic_load_n(&stopwatch->sample.nr_vcpus, __ATOMIC_ACQUIRE);
}

static bool await_stopwatch(const struct stopwatch *stopwatch, int pipe_end)
{
	if (await_exit(pipe_end, HEALTHY_MS))
		return true;
	if (finished_vcpus(stopwatch) &&
	    !__atomic_load_n(&stopwatch->needs_more_time, __ATOMIC_RELAXED))
		return false;
	return await_exit(pipe_end, DOUBTFUL_MS - HEALTHY_MS);
}

/* The child can die only on a vCPU that runs it, and this one does. */
static void kill_child(pid_t child)
{
	cpu_set_t here;

	kill(child, SIGKILL);
	CPU_ZERO(&here);
	CPU_SET(sched_getcpu(), &here);
	sched_setaffinity(child, sizeof(here), &here);
}

static int run_stopwatch(struct stopwatch *stopwatch)
{
	int ends[2], error;
	pid_t child;

	if (pipe2(ends, O_CLOEXEC))
		return -errno;
	child = fork();
	error = child < 0 ? -errno : 0;
	if (!child) {
		/* The reader of the check's output must not wait for a child that is stuck. */
		close(STDOUT_FILENO);
		close(STDERR_FILENO);
		time_vcpus(stopwatch);
		_exit(0);
	}

	close(ends[1]);
	if (!error && !await_stopwatch(stopwatch, ends[0]))
		kill_child(child);
	if (!error && await_exit(ends[0], EXIT_MS))
		waitpid(child, NULL, 0);
	close(ends[0]);
	return error;
}

static void print_stopwatch(FILE *out, const struct stopwatch *stopwatch)
{
	int count = finished_vcpus(stopwatch);

	if (stopwatch->sample.tsc_is_emulated) {
		fputs("TSC emulated\n", out);
		return;
	}
	fprintf(out, "TSC %ld MHz\n", stopwatch->sample.tsc_mhz);
	for (int i = 0; i < count; i++) {
		const struct sampled_vcpu *vcpu = &stopwatch->sample.vcpus[i];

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
	struct stopwatch *stopwatch;
	int error;

	/* This CPU says nothing of a host that is made up. */
	if (made_up_root()[0])
		return -ENOENT;

	stopwatch = mmap(NULL, sizeof(*stopwatch), PROT_READ | PROT_WRITE,
			 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (stopwatch == MAP_FAILED)
		return -errno;
	error = run_stopwatch(stopwatch);
	if (!error)
		print_stopwatch(out, stopwatch);
	munmap(stopwatch, sizeof(*stopwatch));
	return error;
}

int sample_cpu(char **text)
{
	return ask(text, NULL, "sample of the CPU", fetch_sample, NULL);
}
