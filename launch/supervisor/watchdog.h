/* The kernel kills a host's children when the host dies, but not their children, which a command such as
 * `sh -c '...'` leaves behind. The watchdog is a small process that waits for the host's end, however that comes, and
 * then kills the process groups that were still noted. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { WATCHDOG_SLOTS = 16384 };

/* A zeroed watchdog_t is not hired yet. */
typedef struct {
    pid_t pid;
    int lifeline;
    pid_t *groups; /* shared with it; 0 is an empty slot */
} watchdog_t;

/* Does nothing if it is hired already. False, with errno, on failure. */
bool watchdog_start(watchdog_t *self);

/* Does nothing if it is not hired. */
void watchdog_note(watchdog_t *self, size_t slot, pid_t group);

/* Waits for it to end. */
void watchdog_stop(watchdog_t *self);
