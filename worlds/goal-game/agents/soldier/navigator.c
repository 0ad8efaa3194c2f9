#include "agents/soldier/navigator.h"

#include <muster/alloc.h>
#include <muster/toolkit/map.h>
#include <stdlib.h>

navigator_t *navigator_new(file_t map, problem_t *problem)
{
    graph_t *graph = map_read(map.content, map.path, problem);
    if (!graph) {
        return NULL;
    }
    navigator_t *self = alloc_zeroed(1, sizeof *self);
    *self = (navigator_t){graph, astar_new(graph)};
    return self;
}

/* `end` is `lead` metres away. */
static bool find_through(navigator_t *self, waypoint_t end, double lead, waypoint_t target, path_t *out)
{
    if (!astar_find(self->astar, end, target, out)) {
        return false;
    }
    out->length += lead;
    return true;
}

bool navigator_find(navigator_t *self, place_t place, waypoint_t target, path_t *out)
{
    if (!graph_has(self->graph, place.from) || !graph_has(self->graph, place.to) || !graph_has(self->graph, target)) {
        return false;
    }
    path_t back = {.length = INFINITY};
    if (place.from != place.to && !find_through(self, place.from, place.along, target, &back)) {
        return false;
    }
    double ahead = graph_distance(self->graph, place.from, place.to) - place.along;
    return find_through(self, place.to, ahead, target, out) &&
           (out->length <= back.length || find_through(self, place.from, place.along, target, out));
}

double navigator_distance(navigator_t *self, place_t place, waypoint_t target)
{
    path_t path;
    return navigator_find(self, place, target, &path) ? path.length : INFINITY;
}

void navigator_destroy(navigator_t **self)
{
    if (!*self) {
        return;
    }
    astar_destroy(&(*self)->astar);
    graph_destroy(&(*self)->graph);
    free(*self);
    *self = NULL;
}
