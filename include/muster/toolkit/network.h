/* An undirected graph whose nodes hold occupants, and whose edges may change during a run. space.h has the common
 * rules. For finding paths on a map, see graph.h. */
#pragma once

#include <muster/random.h>
#include <muster/toolkit/space.h>

enum { NETWORK_MAX_NODES = 1 << 24, NETWORK_MAX_EDGES = 1 << 25 };

typedef struct muster_network network_t;

/* From 0 to the number of nodes - 1. */
typedef int64_t network_node_t;

typedef struct {
    const network_node_t *items;
    size_t count;
} network_nodes_t;

typedef struct {
    int64_t nodes;
    size_t capacity;         /* the most occupants of one node; 0 for no limit */
    const vec2_t *positions; /* one for each node, which are copied; NULL puts the nodes on a circle */
} network_options_t;

/* It starts without edges. */
network_t *network_new(network_options_t options, problem_t *problem) MUSTER_PREFIXED(network_new);
void network_destroy(network_t **self) MUSTER_PREFIXED(network_destroy);
network_options_t network_options(const network_t *self) MUSTER_PREFIXED(network_options);

/* Where a node is drawn. (0, 0) if there is no such node. */
vec2_t network_position(const network_t *self, network_node_t node) MUSTER_PREFIXED(network_position);

/* Joins two different nodes, unless they are joined. Its time grows with the smaller of their degrees. */
bool network_link(network_t *self, network_node_t a, network_node_t b, problem_t *problem)
    MUSTER_PREFIXED(network_link);

/* Does nothing if they are not joined. Its time grows with the larger of their degrees. */
void network_unlink(network_t *self, network_node_t a, network_node_t b) MUSTER_PREFIXED(network_unlink);

bool network_is_linked(const network_t *self, network_node_t a, network_node_t b) MUSTER_PREFIXED(network_is_linked);
size_t network_edge_count(const network_t *self) MUSTER_PREFIXED(network_edge_count);

/* The nodes that a node is joined to, with the oldest edge first. The list is valid until its edges change. */
network_nodes_t network_links(const network_t *self, network_node_t node) MUSTER_PREFIXED(network_links);

/* Puts an occupant on a node, or moves it there, in constant time. Fails if there is no such node, or it is full. */
bool network_place(network_t *self, size_t occupant, network_node_t node, problem_t *problem)
    MUSTER_PREFIXED(network_place);

/* Does nothing if the occupant is not on the network. */
void network_remove(network_t *self, size_t occupant) MUSTER_PREFIXED(network_remove);

bool network_has(const network_t *self, size_t occupant) MUSTER_PREFIXED(network_has);

/* -1 if the occupant is not on the network. */
network_node_t network_node_of(const network_t *self, size_t occupant) MUSTER_PREFIXED(network_node_of);

size_t network_population(const network_t *self) MUSTER_PREFIXED(network_population);

/* Every occupant, in rising order. */
occupants_t network_everyone(const network_t *self, arena_t *arena) MUSTER_PREFIXED(network_everyone);

/* How many are on a node, and who, with the latest to arrive first. A node that does not exist has nobody. */
size_t network_count(const network_t *self, network_node_t node) MUSTER_PREFIXED(network_count);
occupants_t network_occupants(const network_t *self, network_node_t node, arena_t *arena)
    MUSTER_PREFIXED(network_occupants);

/* The other occupants of an occupant's node, and then those of each node that it is joined to. */
occupants_t network_neighbours(const network_t *self, size_t occupant, arena_t *arena)
    MUSTER_PREFIXED(network_neighbours);

/* A node with nobody on it, each being equally likely, in constant time. Fails if there is none. */
bool network_random_empty(const network_t *self, random_t *random, network_node_t *out, problem_t *problem)
    MUSTER_PREFIXED(network_random_empty);

/* Copies nothing: the result points into the network, and is valid until that changes. */
muster_saved_network_t network_save(const network_t *self) MUSTER_PREFIXED(network_save);

/* Replaces the edges, the positions and the occupants. The number of nodes must be the same. */
bool network_load(network_t *self, const muster_saved_network_t *saved, problem_t *problem)
    MUSTER_PREFIXED(network_load);
