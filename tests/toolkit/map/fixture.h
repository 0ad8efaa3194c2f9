/* Maps made from text, which errors call "m". */
#pragma once

#include "support/unit.h"

#include <muster/toolkit/map.h>

/* Fails the test if `text` is refused. */
graph_t *map_of(const char *text);

/* The waypoint that lies exactly at the point. Fails the test if none does. */
waypoint_t waypoint_at(const graph_t *graph, double x, double y, double z);

void assert_counts(const char *text, size_t waypoints, size_t edges, size_t components);

/* The error must start with `start`. */
void assert_refused(const char *text, const char *start);

void append_repeated(buffer_t *out, const char *text, size_t times);
