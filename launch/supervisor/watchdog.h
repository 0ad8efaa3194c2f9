/* The kernel kills a host's children when the host dies, but not their children, which a command such as `sh -c '...'`
 * leaves behind. The watchdog is a small process that waits for the host to end, in whatever way, and then kills the
 * process groups that are still registered. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { WATCHDOG_SLOTS = 16384 };

/* A zeroed watchdog_t is not running. */
typedef struct {
    pid_t pid;
    int lifeline;
    pid_t *groups; /* shared with it; 0 is an empty slot */
} watchdog_t;

/* Does nothing if it is running already. False, with errno, on failure. */
bool watchdog_start(watchdog_t *self);

/* Registers a group, or with 0 clears the slot. Does nothing if the watchdog is not running. */
void watchdog_note(watchdog_t *self, size_t slot, pid_t group);

/* Lets it kill the registered groups, and waits for it to exit. */
void watchdog_stop(watchdog_t *self);
