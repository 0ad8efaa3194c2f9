#include <muster/toolkit/network.h>

#include "toolkit/spaces/occupancy.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)NETWORK_MAX_NODES <= (int)OCCUPANCY_MAX_PLACES, "each node is a place");

/* One node's links, as they are saved. */
typedef __typeof__(*(muster_saved_network_t){0}.links.items) links_t;

struct muster_network {
    size_t node_count, edge_count;
    links_t *links;
    uint32_t *link_room; /* by node */
    vec2_t *positions;   /* NULL for a circle */
    occupancy_t occupancy;
};

static bool copy_positions(network_t *self, const vec2_t *positions, problem_t *problem)
{
    free(self->positions);
    self->positions = positions ? alloc_zeroed(self->node_count, sizeof *positions) : NULL;
    for (size_t node = 0; positions && node < self->node_count; node++) {
        if (!isfinite(positions[node].x) || !isfinite(positions[node].y)) {
            return problem_set(problem, "the position of node %zu is not finite", node);
        }
        self->positions[node] = positions[node];
    }
    return true;
}

network_t *network_new(network_options_t options, problem_t *problem)
{
    if (options.nodes < 1 || options.nodes > NETWORK_MAX_NODES) {
        problem_write(problem, "a network has from 1 to %d nodes, not %" PRId64, NETWORK_MAX_NODES, options.nodes);
        return NULL;
    }
    network_t *self = alloc_zeroed(1, sizeof *self);
    self->node_count = (size_t)options.nodes;
    self->links = alloc_zeroed(self->node_count, sizeof *self->links);
    self->link_room = alloc_zeroed(self->node_count, sizeof *self->link_room);
    occupancy_init(&self->occupancy, self->node_count, options.capacity);
    if (!copy_positions(self, options.positions, problem)) {
        network_destroy(&self);
    }
    return self;
}

void network_destroy(network_t **self)
{
    if (!*self) {
        return;
    }
    for (size_t node = 0; node < (*self)->node_count; node++) {
        free((*self)->links[node].items);
    }
    free((*self)->links);
    free((*self)->link_room);
    free((*self)->positions);
    occupancy_release(&(*self)->occupancy);
    free(*self);
    *self = NULL;
}

network_options_t network_options(const network_t *self)
{
    return (network_options_t){(int64_t)self->node_count, self->occupancy.capacity, self->positions};
}

static bool is_node(const network_t *self, network_node_t node)
{
    return node >= 0 && node < (int64_t)self->node_count;
}

static bool check_node(const network_t *self, network_node_t node, problem_t *problem)
{
    return is_node(self, node) ||
           problem_set(problem, "there is no node %" PRId64 "; the nodes are 0 to %zu", node, self->node_count - 1);
}

vec2_t network_position(const network_t *self, network_node_t node)
{
    if (!is_node(self, node)) {
        return (vec2_t){0, 0};
    }
    double count = (double)self->node_count;
    return self->positions ? self->positions[node] : vec2_polar(2 * M_PI * (double)node / count, count / (2 * M_PI));
}

/* The count if it is not among them. */
static size_t find_link(const links_t *links, network_node_t node)
{
    size_t at = 0;
    while (at < links->count && links->items[at] != node) {
        at++;
    }
    return at;
}

bool network_is_linked(const network_t *self, network_node_t a, network_node_t b)
{
    if (!is_node(self, a) || !is_node(self, b)) {
        return false;
    }
    const links_t *of_a = &self->links[a], *of_b = &self->links[b];
    return of_a->count <= of_b->count ? find_link(of_a, b) < of_a->count : find_link(of_b, a) < of_b->count;
}

static void add_link(network_t *self, network_node_t from, network_node_t to)
{
    links_t *links = &self->links[from];
    if (links->count == self->link_room[from]) {
        self->link_room[from] = links->count > 0 ? 2 * self->link_room[from] : 2;
        links->items = alloc_resize(links->items, self->link_room[from], sizeof *links->items);
    }
    links->items[links->count++] = to;
}

static bool check_edge(const network_t *self, network_node_t a, network_node_t b, problem_t *problem)
{
    return check_node(self, a, problem) && check_node(self, b, problem) &&
           (a != b || problem_set(problem, "node %" PRId64 " cannot be joined to itself", a));
}

static bool refuse_more_edges(problem_t *problem)
{
    return problem_set(problem, "a network has at most %d edges", NETWORK_MAX_EDGES);
}

bool network_link(network_t *self, network_node_t a, network_node_t b, problem_t *problem)
{
    if (!check_edge(self, a, b, problem)) {
        return false;
    }
    if (network_is_linked(self, a, b)) {
        return true;
    }
    if (self->edge_count == NETWORK_MAX_EDGES) {
        return refuse_more_edges(problem);
    }
    add_link(self, a, b);
    add_link(self, b, a);
    self->edge_count++;
    return true;
}

static void drop_link(links_t *links, network_node_t node)
{
    size_t at = find_link(links, node);
    links->count--;
    memmove(&links->items[at], &links->items[at + 1], (links->count - at) * sizeof *links->items);
}

void network_unlink(network_t *self, network_node_t a, network_node_t b)
{
    if (network_is_linked(self, a, b)) {
        drop_link(&self->links[a], b);
        drop_link(&self->links[b], a);
        self->edge_count--;
    }
}

size_t network_edge_count(const network_t *self)
{
    return self->edge_count;
}

network_nodes_t network_links(const network_t *self, network_node_t node)
{
    return is_node(self, node) ? (network_nodes_t){self->links[node].items, self->links[node].count}
                               : (network_nodes_t){0};
}

bool network_place(network_t *self, size_t occupant, network_node_t node, problem_t *problem)
{
    return check_node(self, node, problem) && occupant_check(occupant, problem) &&
           (occupancy_put(&self->occupancy, occupant, (size_t)node) ||
            problem_set(problem, "node %" PRId64 " is full: its capacity is %zu", node, self->occupancy.capacity));
}

void network_remove(network_t *self, size_t occupant)
{
    occupancy_remove(&self->occupancy, occupant);
}

bool network_has(const network_t *self, size_t occupant)
{
    return network_node_of(self, occupant) >= 0;
}

network_node_t network_node_of(const network_t *self, size_t occupant)
{
    return occupancy_place_of(&self->occupancy, occupant);
}

size_t network_population(const network_t *self)
{
    return self->occupancy.population;
}

occupants_t network_everyone(const network_t *self, arena_t *arena)
{
    return occupancy_everyone(&self->occupancy, arena);
}

size_t network_count(const network_t *self, network_node_t node)
{
    return is_node(self, node) ? self->occupancy.places[node].count : 0;
}

occupants_t network_occupants(const network_t *self, network_node_t node, arena_t *arena)
{
    return is_node(self, node) ? occupancy_list(&self->occupancy, (size_t)node, arena) : (occupants_t){0};
}

occupants_t network_neighbours(const network_t *self, size_t occupant, arena_t *arena)
{
    network_node_t node = network_node_of(self, occupant);
    if (node < 0) {
        return (occupants_t){0};
    }
    const links_t *links = &self->links[node];
    size_t most = network_count(self, node);
    for (size_t i = 0; i < links->count; i++) {
        most += network_count(self, links->items[i]);
    }
    occupants_t found = {ARENA_NEW(arena, size_t, most), 0};
    occupancy_append(&self->occupancy, (size_t)node, occupant, &found);
    for (size_t i = 0; i < links->count; i++) {
        occupancy_append(&self->occupancy, (size_t)links->items[i], occupant, &found);
    }
    return found;
}

bool network_random_empty(const network_t *self, random_t *random, network_node_t *out, problem_t *problem)
{
    *out = occupancy_random_empty(&self->occupancy, random);
    return *out >= 0 || problem_set(problem, "none of the network's %zu nodes is empty", self->node_count);
}

muster_saved_network_t network_save(const network_t *self)
{
    return (muster_saved_network_t){.links = {self->links, self->node_count},
                                    .positions = {self->positions, self->positions ? self->node_count : 0},
                                    .occupants = occupancy_save(&self->occupancy)};
}

/* Gives each node the nodes whose saved links name it. If the saved links are sound, those are the same nodes. */
static bool load_reversed(network_t *self, const links_t *saved, problem_t *problem)
{
    for (size_t node = 0; node < self->node_count; node++) {
        self->links[node].count = 0;
    }
    size_t ends = 0;
    for (network_node_t node = 0; is_node(self, node); node++) {
        for (size_t i = 0; i < saved[node].count; i++) {
            if (!check_edge(self, node, saved[node].items[i], problem)) {
                return false;
            }
            if (++ends > 2 * (size_t)NETWORK_MAX_EDGES) {
                return refuse_more_edges(problem);
            }
            add_link(self, saved[node].items[i], node);
        }
    }
    self->edge_count = ends / 2;
    return true;
}

/* Puts a node's links in their saved order, if they are the same ones, each once. `is_listed` begins and ends clear. */
static bool load_order(links_t *links, const links_t *saved, bool *is_listed)
{
    if (links->count != saved->count) {
        return false;
    }
    for (size_t i = 0; i < links->count; i++) {
        is_listed[links->items[i]] = true;
    }
    for (size_t i = 0; i < links->count; i++) {
        if (!is_listed[saved->items[i]]) {
            return false;
        }
        is_listed[saved->items[i]] = false;
        links->items[i] = saved->items[i];
    }
    return true;
}

static bool load_links(network_t *self, const links_t *saved, problem_t *problem)
{
    bool *is_listed = alloc_zeroed(self->node_count, sizeof *is_listed);
    bool is_sound = load_reversed(self, saved, problem);
    for (size_t node = 0; is_sound && node < self->node_count; node++) {
        is_sound = load_order(&self->links[node], &saved[node], is_listed) ||
                   problem_set(problem, "an edge of node %zu is listed twice, or at one end only", node);
    }
    free(is_listed);
    return is_sound;
}

bool network_load(network_t *self, const muster_saved_network_t *saved, problem_t *problem)
{
    size_t positions = saved->positions.count;
    if (saved->links.count != self->node_count) {
        return problem_set(problem, "the saved network has %zu nodes, not %zu", saved->links.count, self->node_count);
    }
    if (positions != 0 && positions != self->node_count) {
        return problem_set(problem, "the saved network has %zu positions for %zu nodes", positions, self->node_count);
    }
    return copy_positions(self, positions ? saved->positions.items : NULL, problem) &&
           load_links(self, saved->links.items, problem) &&
           occupancy_load(&self->occupancy, &saved->occupants, "node", problem);
}
