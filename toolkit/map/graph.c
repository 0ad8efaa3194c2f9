#include <muster/toolkit/graph.h>

#include "toolkit/map/draft.h"

#include <muster/alloc.h>
#include <stdlib.h>

struct graph {
    size_t waypoint_count;
    size_t land_count; /* the waypoints from this one on are water */
    size_t component_count;
    grid_size_t grid_size;
    vec3_t *positions;
    uint32_t *components; /* numbered from 1 */
    uint32_t *neighbours; /* those of waypoint w lie from starts[w] up to starts[w + 1] */
    uint32_t *starts;
};

static int compare_numbers(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* A counting sort: each start begins at the end of its range, and moves down as the range fills. */
static void list_neighbours(graph_t *self, const edge_t *edges, size_t count)
{
    self->starts = alloc_zeroed(self->waypoint_count + 1, sizeof *self->starts);
    self->neighbours = alloc_zeroed(2 * count, sizeof *self->neighbours);
    for (size_t i = 0; i < count; i++) {
        self->starts[edges[i].a]++;
        self->starts[edges[i].b]++;
    }
    for (size_t i = 0; i < self->waypoint_count; i++) {
        self->starts[i + 1] += self->starts[i];
    }
    for (size_t i = count; i-- > 0;) {
        self->neighbours[--self->starts[edges[i].a]] = edges[i].b;
        self->neighbours[--self->starts[edges[i].b]] = edges[i].a;
    }
}

static void sort_and_drop_repeats(graph_t *self)
{
    uint32_t kept = 0;
    for (size_t waypoint = 0; waypoint < self->waypoint_count; waypoint++) {
        uint32_t *listed = self->neighbours + self->starts[waypoint];
        size_t count = self->starts[waypoint + 1] - self->starts[waypoint];
        qsort(listed, count, sizeof *listed, compare_numbers);
        self->starts[waypoint] = kept;
        for (size_t i = 0; i < count; i++) {
            if (i == 0 || listed[i] != self->neighbours[kept - 1]) {
                self->neighbours[kept++] = listed[i];
            }
        }
    }
    self->starts[self->waypoint_count] = kept;
    self->neighbours = alloc_resize(self->neighbours, kept, sizeof *self->neighbours);
}

static void flood_component(graph_t *self, uint32_t first, uint32_t *pending)
{
    uint32_t component = (uint32_t)++self->component_count;
    size_t pending_count = 0;
    self->components[first] = component;
    pending[pending_count++] = first;
    while (pending_count > 0) {
        size_t count = 0;
        const uint32_t *neighbours = graph_neighbours(self, pending[--pending_count], &count);
        for (size_t i = 0; i < count; i++) {
            if (self->components[neighbours[i]] == 0) {
                self->components[neighbours[i]] = component;
                pending[pending_count++] = neighbours[i];
            }
        }
    }
}

static void label_components(graph_t *self)
{
    self->components = alloc_zeroed(self->waypoint_count, sizeof *self->components);
    uint32_t *pending = alloc_zeroed(self->waypoint_count, sizeof *pending);
    for (uint32_t waypoint = 0; waypoint < self->waypoint_count; waypoint++) {
        if (self->components[waypoint] == 0) {
            flood_component(self, waypoint, pending);
        }
    }
    free(pending);
}

graph_t *graph_new(const draft_t *draft)
{
    graph_t *self = alloc_zeroed(1, sizeof *self);
    self->waypoint_count = draft->position_count;
    self->land_count = draft->position_count - draft->water_count;
    self->grid_size = draft->grid_size;
    self->positions = alloc_zeroed(self->waypoint_count, sizeof *self->positions);
    for (size_t i = 0; i < self->waypoint_count; i++) {
        self->positions[i] = draft->positions[i];
    }
    list_neighbours(self, draft->edges, draft->edge_count);
    sort_and_drop_repeats(self);
    label_components(self);
    return self;
}

size_t graph_waypoint_count(const graph_t *self)
{
    return self->waypoint_count;
}

size_t graph_edge_count(const graph_t *self)
{
    return self->starts[self->waypoint_count] / 2;
}

size_t graph_component_count(const graph_t *self)
{
    return self->component_count;
}

bool graph_is_grid(const graph_t *self)
{
    return self->grid_size.width > 0;
}

bool graph_has(const graph_t *self, waypoint_t waypoint)
{
    return waypoint >= 0 && (uint64_t)waypoint < self->waypoint_count;
}

bool graph_is_water(const graph_t *self, waypoint_t waypoint)
{
    return (size_t)waypoint >= self->land_count;
}

vec3_t graph_position(const graph_t *self, waypoint_t waypoint)
{
    return self->positions[waypoint];
}

const uint32_t *graph_neighbours(const graph_t *self, waypoint_t waypoint, size_t *count)
{
    *count = self->starts[waypoint + 1] - self->starts[waypoint];
    return self->neighbours + self->starts[waypoint];
}

bool graph_adjacent(const graph_t *self, waypoint_t a, waypoint_t b)
{
    size_t count = 0;
    const uint32_t *neighbours = graph_neighbours(self, a, &count);
    uint32_t wanted = (uint32_t)b;
    return bsearch(&wanted, neighbours, count, sizeof wanted, compare_numbers) != NULL;
}

bool graph_connected(const graph_t *self, waypoint_t a, waypoint_t b)
{
    return self->components[a] == self->components[b];
}

double graph_distance(const graph_t *self, waypoint_t a, waypoint_t b)
{
    return vec3_distance(self->positions[a], self->positions[b]);
}

waypoint_t graph_nearest(const graph_t *self, vec3_t point)
{
    size_t nearest = 0;
    double least = INFINITY;
    size_t count = self->land_count > 0 ? self->land_count : self->waypoint_count;
    for (size_t i = 0; i < count; i++) {
        double distance = vec3_distance(self->positions[i], point);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return (waypoint_t)nearest;
}

grid_size_t graph_grid_size(const graph_t *self)
{
    return self->grid_size;
}

static int compare_cells(const void *left, const void *right)
{
    const vec3_t *a = left;
    const vec3_t *b = right;
    if (a->y != b->y) {
        return a->y < b->y ? -1 : 1;
    }
    return (a->x > b->x) - (a->x < b->x);
}

bool graph_find_cell(const graph_t *self, int64_t column, int64_t row, waypoint_t *out)
{
    if (!graph_is_grid(self)) {
        return false;
    }
    vec3_t cell = {(double)column, (double)row, 0};
    const vec3_t *found = bsearch(&cell, self->positions, self->land_count, sizeof cell, compare_cells);
    if (!found) {
        found = bsearch(&cell, self->positions + self->land_count, self->waypoint_count - self->land_count, sizeof cell,
                        compare_cells);
    }
    if (found) {
        *out = found - self->positions;
    }
    return found != NULL;
}

void graph_destroy(graph_t **self)
{
    if (*self) {
        free((*self)->positions);
        free((*self)->components);
        free((*self)->neighbours);
        free((*self)->starts);
        free(*self);
        *self = NULL;
    }
}
