/* The one error type. A function that can fail takes a problem_t, fills it in and returns false or NULL; the cause
 * travels up to the one place that prints it or sends it. */
#pragma once

#include <muster/export.h>
#include <stdbool.h>

/* One line, safe to print on a terminal. Text too long for it ends in "...". */
typedef struct {
    char text[1024];
} problem_t;

MUSTER_API void problem_write(problem_t *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
MUSTER_API void problem_write_prefix(problem_t *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool problem_failure(void)
{
    return false;
}

/* Both evaluate to false, so a caller can `return problem_set(...)`. The second prepends text to the problem. */
#define problem_set(self, ...) (problem_write((self), __VA_ARGS__), problem_failure())
#define problem_prefix(self, ...) (problem_write_prefix((self), __VA_ARGS__), problem_failure())
