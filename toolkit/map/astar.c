#include <muster/toolkit/astar.h>

#include <muster/alloc.h>
#include <stdlib.h>

typedef struct {
    uint64_t search; /* the rest holds for this search only, so nothing is cleared between two */
    double cost;
    uint32_t previous;
    bool settled;
} visit_t;

typedef struct {
    double estimate; /* of the whole path through `waypoint` */
    double cost;
    uint32_t waypoint;
} candidate_t;

struct astar {
    const graph_t *graph;
    bool on_grid;
    uint64_t search;
    vec3_t goal;
    visit_t *visits;
    candidate_t *heap; /* may hold a waypoint more than once; all but its first turn are skipped */
    size_t heap_count;
    size_t heap_capacity;
    waypoint_t *path;
    size_t path_capacity;
};

astar_t *astar_new(const graph_t *graph)
{
    astar_t *self = alloc_zeroed(1, sizeof *self);
    self->graph = graph;
    self->on_grid = graph_is_grid(graph);
    self->visits = alloc_zeroed(graph_waypoint_count(graph), sizeof *self->visits);
    return self;
}

/* Of equal estimates, the one further along goes first, and then the lower waypoint. */
static bool goes_before(const candidate_t *a, const candidate_t *b)
{
    if (a->estimate != b->estimate) {
        return a->estimate < b->estimate;
    }
    return a->cost != b->cost ? a->cost > b->cost : a->waypoint < b->waypoint;
}

static void push(astar_t *self, candidate_t candidate)
{
    self->heap = alloc_reserve(self->heap, &self->heap_capacity, self->heap_count + 1, sizeof candidate);
    size_t at = self->heap_count++;
    for (; at > 0 && goes_before(&candidate, &self->heap[(at - 1) / 2]); at = (at - 1) / 2) {
        self->heap[at] = self->heap[(at - 1) / 2];
    }
    self->heap[at] = candidate;
}

static uint32_t pop(astar_t *self)
{
    candidate_t *heap = self->heap;
    uint32_t first = heap[0].waypoint;
    candidate_t last = heap[--self->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < self->heap_count; child = 2 * at + 1) {
        child += child + 1 < self->heap_count && goes_before(&heap[child + 1], &heap[child]);
        if (!goes_before(&heap[child], &last)) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return first;
}

/* Never more than the true distance. On a grid, the octile distance is a closer bound than a straight line. */
static double least_way_left(const astar_t *self, vec3_t from)
{
    if (!self->on_grid) {
        return vec3_distance(from, self->goal);
    }
    double across = fabs(from.x - self->goal.x);
    double down = fabs(from.y - self->goal.y);
    return across > down ? across + (M_SQRT2 - 1) * down : down + (M_SQRT2 - 1) * across;
}

static void reach(astar_t *self, uint32_t waypoint, uint32_t previous, double cost)
{
    self->visits[waypoint] = (visit_t){.search = self->search, .cost = cost, .previous = previous};
    push(self, (candidate_t){cost + least_way_left(self, graph_position(self->graph, waypoint)), cost, waypoint});
}

static void settle(astar_t *self, uint32_t waypoint)
{
    self->visits[waypoint].settled = true;
    size_t count = 0;
    const uint32_t *neighbours = graph_neighbours(self->graph, waypoint, &count);
    for (size_t i = 0; i < count; i++) {
        const visit_t *visit = &self->visits[neighbours[i]];
        bool seen = visit->search == self->search;
        if (seen && visit->settled) {
            continue;
        }
        double cost = self->visits[waypoint].cost + graph_distance(self->graph, waypoint, neighbours[i]);
        if (!seen || cost < visit->cost) {
            reach(self, neighbours[i], waypoint, cost);
        }
    }
}

static path_t trace_back(astar_t *self, waypoint_t from, waypoint_t to)
{
    size_t count = 1;
    for (waypoint_t at = to; at != from; at = self->visits[at].previous) {
        count++;
    }
    self->path = alloc_reserve(self->path, &self->path_capacity, count, sizeof *self->path);
    waypoint_t at = to;
    for (size_t i = count; i-- > 0; at = self->visits[at].previous) {
        self->path[i] = at;
    }
    return (path_t){.waypoints = self->path, .count = count, .length = self->visits[to].cost};
}

bool astar_find(astar_t *self, waypoint_t from, waypoint_t to, path_t *out)
{
    if (!graph_connected(self->graph, from, to)) {
        return false;
    }
    self->search++;
    self->goal = graph_position(self->graph, to);
    self->heap_count = 0;
    reach(self, (uint32_t)from, (uint32_t)from, 0);
    /* The two are connected, so `to` turns up before the heap runs dry. */
    for (uint32_t next = pop(self); next != to; next = pop(self)) {
        if (!self->visits[next].settled) {
            settle(self, next);
        }
    }
    *out = trace_back(self, from, to);
    return true;
}

void astar_destroy(astar_t **self)
{
    if (*self) {
        free((*self)->visits);
        free((*self)->heap);
        free((*self)->path);
        free(*self);
        *self = NULL;
    }
}
