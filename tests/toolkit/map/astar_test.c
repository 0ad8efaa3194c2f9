#include <muster/toolkit/astar.h>

#include "fixture.h"

#include <muster/random.h>

enum { SIDE = 7, MOST_WAYPOINTS = SIDE * SIDE, SEEDS = 12 };

static graph_t *random_mesh(random_t *random)
{
    buffer_t text = {0};
    for (int i = 0; i < 3 * MOST_WAYPOINTS; i++) {
        buffer_format(&text, i % 3 == 0 ? "\nv %d" : " %d", (int)random_below(random, 20));
    }
    for (int i = 0; i < 3 * MOST_WAYPOINTS; i++) {
        int vertex = 1 + (int)random_below(random, MOST_WAYPOINTS);
        buffer_format(&text, i % 3 == 0 ? "\nl %d" : " %d", vertex);
    }
    graph_t *graph = map_of(buffer_text(&text));
    buffer_release(&text);
    return graph;
}

static graph_t *random_grid(random_t *random)
{
    buffer_t text = {0};
    buffer_format(&text, "height %d\nwidth %d\nmap", SIDE, SIDE);
    for (int i = 0; i < MOST_WAYPOINTS; i++) {
        buffer_add(&text, i % SIDE == 0 ? "\n" : "");
        buffer_add(&text, random_unit(random) < 0.25 ? "@" : ".");
    }
    graph_t *graph = map_of(buffer_text(&text));
    buffer_release(&text);
    return graph;
}

static void floyd_warshall(const graph_t *graph, double least[MOST_WAYPOINTS][MOST_WAYPOINTS])
{
    for (waypoint_t a = 0; graph_has(graph, a); a++) {
        for (waypoint_t b = 0; graph_has(graph, b); b++) {
            least[a][b] = a == b || graph_adjacent(graph, a, b) ? graph_distance(graph, a, b) : INFINITY;
        }
    }
    for (waypoint_t via = 0; graph_has(graph, via); via++) {
        for (waypoint_t a = 0; graph_has(graph, a); a++) {
            for (waypoint_t b = 0; graph_has(graph, b); b++) {
                least[a][b] = fmin(least[a][b], least[a][via] + least[via][b]);
            }
        }
    }
}

/* Infinite for a path that leaves the edges. */
static double walked_length(const graph_t *graph, path_t path)
{
    double length = 0;
    for (size_t i = 1; i < path.count; i++) {
        waypoint_t a = path.waypoints[i - 1];
        waypoint_t b = path.waypoints[i];
        length += graph_adjacent(graph, a, b) ? graph_distance(graph, a, b) : INFINITY;
    }
    return length;
}

static void assert_every_path_is_shortest(graph_t *(*make_graph)(random_t *))
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        graph_t *graph = make_graph(&(random_t){.key = seed});
        double least[MOST_WAYPOINTS][MOST_WAYPOINTS] = {{0}};
        floyd_warshall(graph, least);
        astar_t *astar = astar_new(graph);
        for (waypoint_t from = 0; graph_has(graph, from); from++) {
            for (waypoint_t to = 0; graph_has(graph, to); to++) {
                path_t path;
                bool right = isinf(least[from][to]);
                if (astar_find(astar, from, to, &path)) {
                    right = path.waypoints[0] == from && path.waypoints[path.count - 1] == to &&
                            fabs(path.length - least[from][to]) < 1e-9 &&
                            fabs(walked_length(graph, path) - path.length) < 1e-9;
                }
                ck_assert_msg(right, "seed %d, from %d to %d", (int)seed, (int)from, (int)to);
            }
        }
        astar_destroy(&astar);
        graph_destroy(&graph);
    }
}

START_TEST(paths_on_random_meshes_match_floyd_warshall)
{
    assert_every_path_is_shortest(random_mesh);
}
END_TEST

START_TEST(paths_on_random_grids_match_floyd_warshall)
{
    assert_every_path_is_shortest(random_grid);
}
END_TEST

START_TEST(diagonal_costs_the_root_of_two)
{
    graph_t *graph = map_of("height 3\nwidth 4\nmap\n....\n....\n....\n");
    astar_t *astar = astar_new(graph);
    path_t path;
    ck_assert(astar_find(astar, waypoint_at(graph, 0, 0, 0), waypoint_at(graph, 3, 2, 0), &path));
    ck_assert_double_eq_tol(path.length, 1 + 2 * sqrt(2), 1e-12);
    astar_destroy(&astar);
    graph_destroy(&graph);
}
END_TEST

START_TEST(path_to_the_start_is_one_waypoint)
{
    graph_t *graph = map_of("height 1\nwidth 4\nmap\n..@.\n");
    astar_t *astar = astar_new(graph);
    path_t path;
    ck_assert(astar_find(astar, 2, 2, &path));
    ck_assert(path.count == 1 && path.waypoints[0] == 2 && path.length == 0);
    astar_destroy(&astar);
    graph_destroy(&graph);
}
END_TEST

START_TEST(no_path_joins_two_components)
{
    graph_t *graph = map_of("height 1\nwidth 4\nmap\n..@.\n");
    astar_t *astar = astar_new(graph);
    path_t path;
    ck_assert(!astar_find(astar, 0, 2, &path));
    astar_destroy(&astar);
    ck_assert_ptr_null(astar);
    graph_destroy(&graph);
}
END_TEST

START_TEST(tie_goes_by_the_lower_waypoint)
{
    graph_t *graph = map_of("v 0 0 0\nv 0 0 1\nv 1 0 0\nv 1 0 1\nf 1 3 4 2\n");
    astar_t *astar = astar_new(graph);
    path_t path;
    ck_assert(astar_find(astar, 0, 3, &path));
    ck_assert_int_eq(path.waypoints[1], 1);
    astar_destroy(&astar);
    graph_destroy(&graph);
}
END_TEST

START_TEST(earlier_searches_do_not_change_an_answer)
{
    random_t random = {.key = 1};
    graph_t *graph = random_grid(&random);
    astar_t *used = astar_new(graph);
    for (int i = 0; i < 300; i++) {
        waypoint_t from = (waypoint_t)random_below(&random, graph_waypoint_count(graph));
        waypoint_t to = (waypoint_t)random_below(&random, graph_waypoint_count(graph));
        astar_t *fresh = astar_new(graph);
        path_t first = {0};
        path_t again = {0};
        ck_assert_int_eq(astar_find(fresh, from, to, &first), astar_find(used, from, to, &again));
        ck_assert_uint_eq(first.count, again.count);
        for (size_t step = 0; step < first.count; step++) {
            ck_assert_int_eq(first.waypoints[step], again.waypoints[step]);
        }
        astar_destroy(&fresh);
    }
    astar_destroy(&used);
    graph_destroy(&graph);
}
END_TEST

UNIT_TESTS(paths_on_random_meshes_match_floyd_warshall, paths_on_random_grids_match_floyd_warshall,
           diagonal_costs_the_root_of_two, path_to_the_start_is_one_waypoint, no_path_joins_two_components,
           tie_goes_by_the_lower_waypoint, earlier_searches_do_not_change_an_answer)
