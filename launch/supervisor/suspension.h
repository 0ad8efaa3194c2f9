/* Ctrl-Z reaches only the terminal's own process group, and the children of a host or a study each have another. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

/* A descriptor that becomes readable on Ctrl-Z, which no longer suspends the process by itself. Call it before any
 * thread is made. */
int suspension_watch(void);

/* Call it when that descriptor is readable. It suspends the groups and then this process, and returns once `fg` has
 * resumed them all. The first group stops first and goes on last. A 0 stands for none. */
void suspension_hold(const pid_t *groups, size_t count);

/* Closes the descriptor, and lets Ctrl-Z work as usual. */
void suspension_unwatch(int descriptor);
