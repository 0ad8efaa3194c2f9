/* How much memory is left for a run, on the machine and under the limits of its control groups. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t total; /* in bytes; 0 if it is not known */
    int64_t available;
} memory_t;

/* The tightest of them. `root` is "", or a folder with a `proc` and a `sys` of a test's. */
memory_t memory_measure(const char *root);

/* Whether so little is left that the kernel may soon kill a process. That is a sixteenth, and at most 1 GiB or half of
 * what was available `before` the run grew, but at least 32 MiB. */
bool memory_is_short(memory_t self, int64_t before);
