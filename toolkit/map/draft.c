#include "toolkit/map/draft.h"

#include <muster/alloc.h>
#include <stdlib.h>

uint32_t draft_add_position(draft_t *self, vec3_t position)
{
    self->positions =
        alloc_reserve(self->positions, &self->position_capacity, self->position_count + 1, sizeof position);
    self->positions[self->position_count] = position;
    return (uint32_t)self->position_count++;
}

void draft_add_edge(draft_t *self, uint32_t a, uint32_t b)
{
    self->edges = alloc_reserve(self->edges, &self->edge_capacity, self->edge_count + 1, sizeof(edge_t));
    self->edges[self->edge_count++] = (edge_t){a, b};
}

static int compare_positions(const vec3_t *a, const vec3_t *b)
{
    if (a->x != b->x) {
        return a->x < b->x ? -1 : 1;
    }
    if (a->y != b->y) {
        return a->y < b->y ? -1 : 1;
    }
    return (a->z > b->z) - (a->z < b->z);
}

static int compare_positions_then_places(const void *left, const void *right)
{
    const vec3_t *a = *(const vec3_t *const *)left;
    const vec3_t *b = *(const vec3_t *const *)right;
    int order = compare_positions(a, b);
    return order ? order : (a > b) - (a < b);
}

/* For each position, the number of the first one equal to it. Unlike hashing, sorting has no slow input. */
static uint32_t *find_originals(const draft_t *self)
{
    const vec3_t **sorted = alloc_zeroed(self->position_count, sizeof *sorted);
    for (size_t i = 0; i < self->position_count; i++) {
        sorted[i] = &self->positions[i];
    }
    qsort(sorted, self->position_count, sizeof *sorted, compare_positions_then_places);
    uint32_t *originals = alloc_zeroed(self->position_count, sizeof *originals);
    for (size_t i = 0, first = 0; i < self->position_count; i++) {
        first = compare_positions(sorted[first], sorted[i]) == 0 ? first : i;
        originals[sorted[i] - self->positions] = (uint32_t)(sorted[first] - self->positions);
    }
    free(sorted);
    return originals;
}

static void renumber_edges(draft_t *self, const uint32_t *numbers)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->edge_count; i++) {
        edge_t edge = {numbers[self->edges[i].a], numbers[self->edges[i].b]};
        if (edge.a != edge.b) {
            self->edges[kept++] = edge;
        }
    }
    self->edge_count = kept;
}

static void drop_unused_positions(draft_t *self)
{
    bool *used = alloc_zeroed(self->position_count, sizeof *used);
    for (size_t i = 0; i < self->edge_count; i++) {
        used[self->edges[i].a] = true;
        used[self->edges[i].b] = true;
    }
    uint32_t *numbers = alloc_zeroed(self->position_count, sizeof *numbers);
    uint32_t kept = 0;
    for (size_t i = 0; i < self->position_count; i++) {
        if (used[i]) {
            numbers[i] = kept;
            self->positions[kept++] = self->positions[i];
        }
    }
    self->position_count = kept;
    renumber_edges(self, numbers);
    free(numbers);
    free(used);
}

void draft_weld(draft_t *self)
{
    uint32_t *originals = find_originals(self);
    renumber_edges(self, originals);
    free(originals);
    drop_unused_positions(self);
}

void draft_release(draft_t *self)
{
    free(self->positions);
    free(self->edges);
    *self = (draft_t){0};
}
