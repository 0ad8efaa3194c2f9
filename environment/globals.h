/* Watches the global variables of a role's module. In a process of its own each agent has its own, and loaded agents
 * would share them, so a role that writes to one must not be loaded. */
#pragma once

#include <muster/buffer.h>
#include <stdatomic.h>

enum {
    GLOBALS_MAX_RANGES = 4,
    GLOBALS_SMALL_BYTES = 4096, /* up to here they are compared after every turn, and beyond after every round */
};

typedef struct {
    bytes_t ranges[GLOBALS_MAX_RANGES];
    size_t range_count;
    buffer_t original;       /* of all the ranges */
    const char *other_state; /* NULL, or something that it uses whose state cannot be watched, such as rand() */
    atomic_bool have_changed;
} globals_t;

/* Copies the writable data of the library that holds `symbol`. */
void globals_open(globals_t *self, const void *symbol);

/* Once true, it stays so. Any thread may ask. */
bool globals_have_changed(globals_t *self);

static inline bool globals_are_small(const globals_t *self)
{
    return self->original.size <= GLOBALS_SMALL_BYTES;
}

void globals_release(globals_t *self);
