// SPDX-License-Identifier: GPL-2.0-only
/*
 * A client of XENPF_msr_op that owes nothing to the module.
 *
 *   msr-op call CMD FLAGS CPU NR_ENTRIES PAD [MSR ACCESS PAD RESULT VALUE]...
 *   msr-op fuzz SEED CALLS
 */
#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <xen/interface/msr-op.h>

#include "hypercall.h"
#include "random-op.h"

static struct {
	unsigned int cmd, version;
	struct xenpf_msr_op op;
} platform;

static int privcmd;

static int call(void)
{
	platform.cmd = XENPF_msr_op;
	platform.version = INTERFACE_VERSION;
	return platform_op(privcmd, &platform) ? errno : 0;
}

static unsigned long next(char ***arg)
{
	return **arg ? strtoul(*(*arg)++, NULL, 0) : 0;
}

static void print_result(const struct xenpf_msr_op *op)
{
	const struct xenpf_msr_info *info = &op->u.info;

	printf("cpu=%u", op->cpu);
	if (op->cmd == XENPF_MSR_CMD_INFO) {
		printf(" version=%u package=%u core=%u threads=%u",
		       info->version, info->package, info->core, info->threads);
		for (unsigned int i = 0; i < info->nr_msrs; i++)
			printf(" %#x%s", info->msr[i], info->writable >> i & 1 ? "w" : "");
	}
	for (unsigned int i = 0; i < op->nr_entries; i++) {
		if (op->u.entry[i].result)
			printf(" %s", strerrorname_np(-op->u.entry[i].result));
		else
			printf(" 0x%lx", op->u.entry[i].value);
	}
	puts("");
}

static int call_once(char **arg)
{
	struct xenpf_msr_op *op = &platform.op, sent;
	int err;

	op->cmd = next(&arg);
	op->flags = next(&arg);
	op->cpu = next(&arg);
	op->nr_entries = next(&arg);
	op->pad = next(&arg);
	for (int i = 0; i < XENPF_MSR_MAX_ENTRIES; i++) {
		op->u.entry[i].msr = next(&arg);
		op->u.entry[i].access = next(&arg);
		op->u.entry[i].pad = next(&arg);
		op->u.entry[i].result = next(&arg);
		op->u.entry[i].value = next(&arg);
	}

	sent = *op;
	err = call();
	if (err)
		printf("%s%s\n", strerrorname_np(err),
		       memcmp(&sent, op, sizeof(sent)) ? ", and the buffer changed" : "");
	else
		print_result(op);
	return 0;
}

static int fuzz(char **arg)
{
	unsigned long seen[ENOTSUP + 1] = {};

	srandom(next(&arg));
	for (unsigned long calls = next(&arg); calls; calls--) {
		int err;

		random_op(&platform.op);
		err = call();
		if (err > ENOTSUP)
			return 1;
		seen[err]++;
	}
	for (int err = 0; err <= ENOTSUP; err++)
		if (seen[err])
			printf("%s=%lu ", err ? strerrorname_np(err) : "ok", seen[err]);
	puts("");
	return 0;
}

int main(int argc, char **argv)
{
	privcmd = open(PRIVCMD, O_RDWR);
	if (argc < 2 || privcmd < 0 || mlock(&platform, sizeof(platform))) {
		perror("msr-op");
		return 1;
	}
	return strcmp(argv[1], "fuzz") ? call_once(argv + 2) : fuzz(argv + 2);
}
