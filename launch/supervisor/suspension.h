/* Ctrl-Z reaches only the terminal's own process group, and a host's children each have another. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

/* Call it on taking a blocked SIGTSTP. It suspends the groups and then this process, and returns once `fg` has resumed
 * them all. The first group stops first and goes on last. A 0 stands for none. */
void suspension_hold(const pid_t *groups, size_t count);
