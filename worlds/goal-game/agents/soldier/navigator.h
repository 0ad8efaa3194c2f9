/* A soldier's knowledge of the map. It is a cache: an answer depends on the question alone. */
#pragma once

#include "concepts/goal-game.h"

#include <muster/problem.h>
#include <muster/toolkit/astar.h>

typedef struct {
    graph_t *graph;
    astar_t *astar;
} navigator_t;

navigator_t *navigator_new(file_t map, problem_t *problem);

/* These take any numbers, since they come from messages. */

/* A shortest path that starts at one end of the edge at `place`. Its length counts from `place`, and its waypoints
 * last until the next question. */
bool navigator_find(navigator_t *self, place_t place, waypoint_t target, path_t *out);

/* INFINITY when no path joins the two. */
double navigator_distance(navigator_t *self, place_t place, waypoint_t target);

void navigator_destroy(navigator_t **self);
