/* A study's progress bar, with the time left. It shows only on a terminal. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t total;
    size_t done_before; /* by earlier commands, which says nothing about the pace */
    double began_at;
    bool is_shown;
} meter_t;

meter_t meter_start(size_t total, size_t pending);
void meter_draw(const meter_t *self, size_t pending);

/* Call it before anything else is written to the terminal. */
void meter_clear(const meter_t *self);
