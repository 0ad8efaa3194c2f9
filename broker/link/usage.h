/* What a process and its descendants use, as /proc tells it. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

typedef struct {
    double cpu_s;   /* with that of the descendants that have ended and were waited for */
    int64_t memory; /* in bytes: all that is in memory or in swap, except mapped files */
    int64_t threads;
} usage_t;

/* All zero if there is no such process. */
usage_t usage_measure(pid_t pid);

/* The CPU time of the one process, which is far quicker to get. */
double usage_own_cpu_s(pid_t pid);

/* The text of /proc/PID/stat from a field on, or NULL. Field 1 follows the name; see proc_pid_stat(5). */
const char *usage_stat_field(const char *stat, int number);
