/* What a run shows on a terminal: a scoreboard, or a progress bar when it has an end. */
#pragma once

#include "concepts/link.h"

typedef struct {
    const char *name;
    int64_t first_tick;
    int64_t last_tick; /* -1 for none */
    bool colour;
    int lines; /* on the screen now */
    double rate;
    double sampled_at;
    int64_t sampled_tick;
} display_t;

/* Draws nothing while the run is a background job. */
void display_draw(display_t *self, const link_progress_t *progress);

/* Call it before anything else is written to the terminal. */
void display_clear(display_t *self);
