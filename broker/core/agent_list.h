/* A growing list of agents' indexes. A zeroed agent_list_t is empty and ready; free `items` to release it. */
#pragma once

#include <muster/alloc.h>
#include <stdint.h>

typedef struct {
    uint32_t *items;
    size_t count;
    size_t capacity;
} agent_list_t;

static inline void agent_list_add(agent_list_t *self, size_t agent)
{
    if (self->count == self->capacity) {
        self->items = alloc_reserve(self->items, &self->capacity, self->count + 1, sizeof *self->items);
    }
    self->items[self->count++] = (uint32_t)agent;
}
