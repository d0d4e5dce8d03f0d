/* SPDX-License-Identifier: GPL-2.0-only */
/* The time-out. Once it has passed, system calls that wait fail with EINTR. */
#ifndef CHECK_DEADLINE_H
#define CHECK_DEADLINE_H

#include <stdbool.h>

/* 0 seconds switches the timer off. */
void set_deadline(int seconds);
bool deadline_passed(void);
double now_ms(void);
/* Sleep for that long, or until the deadline. */
void rest(double seconds);

#endif
