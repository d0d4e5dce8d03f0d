/* SPDX-License-Identifier: GPL-2.0-only */
/* Random XENPF_msr_op requests. Most are nearly right, since noise dies at the first check. */
#ifndef RANDOM_OP_H
#define RANDOM_OP_H

/* @usual, but for one time in @odds. */
static inline unsigned long mostly(unsigned long usual, int odds)
{
	if (random() % odds)
		return usual;
	return ((unsigned long)random() << 33 ^ random()) >> random() % 64;
}

static inline void random_op(struct xenpf_msr_op *op)
{
	static const unsigned int msrs[] = {
		0x19a, 0x19c, 0x1a2, 0x1b0, 0x1b1, 0x198, 0x199, 0x611
	};

	memset(op, 0, sizeof(*op));
	op->cmd = mostly(random() % 8 ? XENPF_MSR_CMD_ACCESS : XENPF_MSR_CMD_INFO, 30);
	op->flags = mostly(random() % 2, 30);
	op->cpu = mostly(op->flags ? 0 : random() % 5, 30);
	op->nr_entries = mostly(op->cmd == XENPF_MSR_CMD_INFO ? 0 : random() % 8, 30);
	op->pad = mostly(0, 30);
	for (unsigned int i = 0; i < op->nr_entries && i < XENPF_MSR_MAX_ENTRIES; i++) {
		struct xenpf_msr_entry *entry = &op->u.entry[i];

		entry->msr = mostly(msrs[random() % 8], 10);
		entry->access = mostly(1 + random() % 2, 100);
		entry->pad = mostly(0, 100);
		entry->result = mostly(0, 100);
		if (entry->access == XENPF_MSR_WRITE)
			entry->value = mostly(random() % 20, 5);
	}
	if (random() % 30 == 0)
		((unsigned char *)op)[random() % sizeof(*op)] = random();
}

#endif
