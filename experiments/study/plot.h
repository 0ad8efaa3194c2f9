/* The frame of a small SVG plot: its axes, their ticks and their names. */
#pragma once

#include "experiments/study/surface.h"

enum { PLOT_WIDTH = 270, PLOT_HEIGHT = 220, PLOT_LEFT = 56, PLOT_RIGHT = 256, PLOT_TOP = 10, PLOT_BOTTOM = 178 };

typedef struct {
    const char *name;
    span_t span;
    const factor_t *categories; /* or NULL; its levels stand at 0, 1, 2... in place of numbers */
} axis_t;

typedef struct {
    buffer_t *out;
    axis_t x, y;
} plot_t;

/* With some room at both ends, even if it holds one value or none. */
span_t span_padded(span_t self);

/* 1, 2 or 5 times a power of ten, which cuts the span into about `parts`. */
double span_round_step(span_t self, int parts);

/* Places in the picture. */
double plot_x(const plot_t *self, double x);
double plot_y(const plot_t *self, double y);

void plot_open(const plot_t *self);
void plot_close(const plot_t *self);
