/* A progress bar, with the time left. It shows only on a terminal. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t total;
    size_t done_before; /* by earlier commands; left out of the estimate */
    double began_at;
    bool is_shown;
} progress_bar_t;

progress_bar_t progress_bar_start(size_t total, size_t pending);
void progress_bar_draw(const progress_bar_t *self, size_t pending);

/* Call it before anything else is written to the terminal. */
void progress_bar_clear(const progress_bar_t *self);
