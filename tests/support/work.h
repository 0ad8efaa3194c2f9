/* Counts the work that Muster's own code does on this thread, so that a test can tell how a cost grows without a clock.
 * The linker sends the counted calls here (--wrap). */
#pragma once

#include <stddef.h>

/* Since the last call: one for each comparison of two strings, and for each 8 bytes of arrays from an arena. */
size_t work_take(void);

/* Fails unless a job of four times the size takes less than six times the work. `job` returns its work. */
void work_assert_proportional(size_t (*job)(size_t size), size_t size);

/* Fails unless it takes less than twice the work. */
void work_assert_flat(size_t (*job)(size_t size), size_t size);
