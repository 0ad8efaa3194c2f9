/* Filled contour plots of a response surface. */
#pragma once

#include "experiments/study/surface.h"

/* A plot for each pair of the first four numeric factors, with the others at their middles, then a key to the
 * colours, which divide `scale`. Nothing, if fewer than two factors are numbers. */
void contours_add(buffer_t *out, const study_t *study, const surface_t *surface, span_t scale);
