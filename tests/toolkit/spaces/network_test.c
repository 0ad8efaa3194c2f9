#include "support/unit.h"

#include <muster/toolkit/network.h>

static problem_t problem;
static arena_t arena;

/* A star around node 0, whose edges came in the order 3, 1, 2, with occupant 10 + N on node N, and 5 on node 0 too. */
static network_t *new_star(void)
{
    network_t *star = network_new((network_options_t){.nodes = 5, .capacity = 2}, &problem);
    for (int i = 0; i < 4; i++) {
        network_link(star, 0, (network_node_t[]){3, 4, 1, 2}[i], &problem);
        network_place(star, 10 + (size_t)i, i, &problem);
    }
    network_unlink(star, 4, 0);
    network_place(star, 5, 0, &problem);
    return star;
}

static void assert_is_star(const network_t *star)
{
    ck_assert_uint_eq(network_edge_count(star), 3);
    ck_assert_uint_eq(network_links(star, 0).count, 3);
    ck_assert(memcmp(network_links(star, 0).items, (network_node_t[]){3, 1, 2}, 3 * sizeof(network_node_t)) == 0);
    ck_assert(network_is_linked(star, 2, 0) && !network_is_linked(star, 1, 2) && !network_is_linked(star, 0, 4));
    occupants_t near = network_neighbours(star, 10, &arena);
    ck_assert_uint_eq(near.count, 4);
    ck_assert(memcmp(near.items, (size_t[]){5, 13, 11, 12}, 4 * sizeof(size_t)) == 0);
    ck_assert_uint_eq(network_occupants(star, 0, &arena).items[1], 10);
    ck_assert(network_everyone(star, &arena).count == 5 && network_node_of(star, 12) == 2 && !network_has(star, 6));
    network_node_t empty = -1;
    ck_assert(network_random_empty(star, &(random_t){0}, &empty, &problem) && empty == 4);
    arena_release(&arena);
}

START_TEST(edges_and_occupants_keep_their_order_through_a_load)
{
    network_t *star = new_star();
    assert_is_star(star);
    network_t *twin = network_new((network_options_t){5, 2, (vec2_t[5]){{7, 7}}}, &problem);
    network_link(twin, 1, 2, &problem);
    ck_assert(network_position(twin, 0).y == 7);
    muster_saved_network_t saved = network_save(star);
    ck_assert(network_load(twin, &saved, &problem));
    assert_is_star(twin);
    ck_assert_double_eq_tol(network_position(twin, 0).x, 5 / (2 * M_PI), 1e-15);
    network_destroy(&star);
    network_destroy(&twin);
}
END_TEST

START_TEST(what_cannot_be_done_is_refused_and_changes_nothing)
{
    network_t *star = new_star();
    ck_assert(network_link(star, 1, 0, &problem));
    ck_assert(!network_link(star, 1, 1, &problem));
    ck_assert_str_eq(problem.text, "node 1 cannot be joined to itself");
    ck_assert(!network_link(star, 1, 5, &problem));
    ck_assert_str_eq(problem.text, "there is no node 5; the nodes are 0 to 4");
    ck_assert(!network_place(star, 11, -1, &problem));
    ck_assert(!network_place(star, 11, 0, &problem));
    ck_assert_str_eq(problem.text, "node 0 is full: its capacity is 2");
    network_unlink(star, 1, 9);
    network_remove(star, 99);
    assert_is_star(star);
    ck_assert_ptr_null(network_new((network_options_t){NETWORK_MAX_NODES + 1}, &problem));
    assert_contains(problem.text, "from 1 to 16777216 nodes");
    ck_assert_ptr_null(network_new((network_options_t){1, 0, &(vec2_t){NAN, 0}}, &problem));
    network_destroy(&star);
}
END_TEST

/* It would time out if an edge cost more at a hub. */
START_TEST(a_hub_with_half_a_million_edges_is_built_and_loaded)
{
    network_options_t options = {.nodes = 500001};
    network_t *hub = network_new(options, &problem), *twin = network_new(options, &problem);
    for (network_node_t node = 1; node < options.nodes; node++) {
        network_link(hub, 0, node, &problem);
    }
    muster_saved_network_t saved = network_save(hub);
    ck_assert(network_load(twin, &saved, &problem));
    ck_assert_uint_eq(network_links(twin, 0).count, 500000);
    network_destroy(&hub);
    network_destroy(&twin);
}
END_TEST

/* Returns the error that the damage must cause, or NULL when there is no more damage to do. */
static const char *damage(muster_saved_network_t *saved, int number)
{
    network_node_t *of_hub = saved->links.items[0].items;
    switch (number) {
    case 0:
        saved->links.count = 4;
        return "has 4 nodes, not 5";
    case 1:
        saved->positions.count = 1;
        return "1 positions for 5 nodes";
    case 2:
        of_hub[0] = 5;
        return "there is no node 5";
    case 3:
        of_hub[0] = 0;
        return "joined to itself";
    case 4:
        of_hub[0] = 4;
        return "an edge of node 0 is listed twice, or at one end only";
    case 5:
        of_hub[0] = 1;
        saved->links.items[3].count = 0;
        saved->links.items[1].items[saved->links.items[1].count++] = 0;
        return "an edge of node 0 is listed twice";
    case 6:
        saved->occupants.places.items[11] = 5;
        return "occupant 11 has node 5";
    default:
        return NULL;
    }
}

START_TEST(a_state_that_no_changes_could_reach_is_refused)
{
    const char *error = "";
    for (int number = 0; error; number++) {
        network_t *star = new_star(), *twin = new_star();
        muster_saved_network_t saved = network_save(star);
        error = damage(&saved, number);
        ck_assert_int_eq(network_load(twin, &saved, &problem), !error);
        assert_contains(problem.text, error ? error : "");
        network_destroy(&star);
        network_destroy(&twin);
    }
}
END_TEST

UNIT_TESTS(edges_and_occupants_keep_their_order_through_a_load, what_cannot_be_done_is_refused_and_changes_nothing,
           a_hub_with_half_a_million_edges_is_built_and_loaded, a_state_that_no_changes_could_reach_is_refused)
