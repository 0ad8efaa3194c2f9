#include "environment/goal_game.h"

#include <inttypes.h>
#include <muster/maths.h>
#include <string.h>

/* Strides that add up to an edge, but for rounding, reach its end. In metres. */
#define ARRIVAL_SLACK 1e-9

enum { SCATTER_STEPS = 32 };

vec3_t goal_game_position(const goal_game_t *self, place_t place)
{
    vec3_t from = graph_position(self->graph, place.from);
    if (place.from == place.to) {
        return from;
    }
    vec3_t to = graph_position(self->graph, place.to);
    return vec3_between(from, to, place.along / vec3_distance(from, to));
}

waypoint_t goal_game_nearer_end(const goal_game_t *self, place_t place)
{
    return 2 * place.along <= graph_distance(self->graph, place.from, place.to) ? place.from : place.to;
}

bool goal_game_check_route(const goal_game_t *self, place_t place, const move_t *move, problem_t *problem)
{
    waypoint_t last = place.to;
    for (size_t i = 0; i < move->route.count; i++) {
        waypoint_t next = move->route.items[i];
        if (!graph_has(self->graph, next)) {
            return problem_set(problem, "the map has no waypoint %" PRId64, next);
        }
        bool ends_own_edge = i == 0 && (next == place.from || next == place.to);
        if (i == 0 && !ends_own_edge && place.from != place.to) {
            return problem_set(problem, "the route must start at %" PRId64 " or %" PRId64 ", the ends of your edge",
                               place.from, place.to);
        }
        if (!ends_own_edge && !graph_adjacent(self->graph, last, next)) {
            return problem_set(problem, "no edge joins waypoints %" PRId64 " and %" PRId64, last, next);
        }
        last = next;
    }
    return true;
}

void goal_game_queue_move(goal_game_t *self, size_t soldier, const move_t *move)
{
    goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    body->has_move = true;
    body->move = *move;
    body->move.route.items = self->soldiers[soldier].route;
    memmove(body->move.route.items, move->route.items, move->route.count * sizeof(waypoint_t));
}

void goal_game_handle_move(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message)
{
    const move_t *move = as_move(message);
    problem_t problem;
    if (move->has_speed && move->speed > self->settings->speed) {
        world_refuse(call, message, "too fast: %.15g m/s is above the limit of %.15g", move->speed,
                     self->settings->speed);
    } else if (!goal_game_check_route(self, self->state.soldiers.items[soldier].place, move, &problem)) {
        world_refuse(call, message, "%s", problem.text);
    } else {
        goal_game_queue_move(self, soldier, move);
    }
}

/* Goes at most `stride` towards `next`, which ends the edge at `place` or one that leaves it. Returns how far. */
static double approach(const graph_t *graph, place_t *place, waypoint_t next, double stride)
{
    if (place->from == place->to) {
        place->to = next;
    } else if (next == place->from) {
        *place = (place_t){place->to, next, graph_distance(graph, place->to, next) - place->along};
    }
    double left = graph_distance(graph, place->from, next) - place->along;
    if (left > stride + ARRIVAL_SLACK) {
        place->along += stride;
        return stride;
    }
    *place = (place_t){next, next, 0};
    return maths_min(left, stride);
}

/* Returns the metres walked. The limit applies again, since it may have been lowered since the move was queued. */
static double walk(goal_game_t *self, size_t soldier, random_t *random)
{
    goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    const move_t *move = &body->move;
    double stride = maths_min(move->has_speed ? move->speed : INFINITY, self->settings->speed) / self->tick_rate;
    double left = stride;
    for (size_t i = 0; i < move->route.count && left > 0; i++) {
        left -= approach(self->graph, &body->place, move->route.items[i], left);
        goal_game_pursue_goal(self, soldier, random);
    }
    body->has_move = false;
    return stride - left;
}

void goal_game_move_soldiers(goal_game_t *self, random_t *random)
{
    const goal_game_settings_t *settings = self->settings;
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        const goal_game_soldier_t *body = &self->state.soldiers.items[i];
        if (goal_game_is_active(body)) {
            goal_game_pursue_goal(self, i, random);
            double walked = body->has_move ? walk(self, i, random) : 0;
            goal_game_hurt(self, i, settings->fatigue_per_s / self->tick_rate + settings->fatigue_per_m * walked);
        }
    }
}

void goal_game_hurt(goal_game_t *self, size_t soldier, double damage)
{
    goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    body->health -= damage;
    if (body->health <= 0) {
        body->health = 0;
        body->has_move = body->has_attack = false;
        goal_game_release_goal(self, soldier);
        goal_game_tally_of(self, soldier)->deaths++;
    }
}

/* A short random walk, which cannot cross a wall and costs the same on a map of any size. */
static waypoint_t scatter(const goal_game_t *self, waypoint_t centre, random_t *random)
{
    waypoint_t at = centre;
    for (int i = 0; i < SCATTER_STEPS; i++) {
        size_t count = 0;
        const uint32_t *neighbours = graph_neighbours(self->graph, at, &count);
        size_t choice = random_below(random, count + 1);
        if (choice < count && graph_distance(self->graph, centre, neighbours[choice]) <= self->settings->spawn_radius) {
            at = neighbours[choice];
        }
    }
    return at;
}

void goal_game_place_soldier(goal_game_t *self, size_t soldier, waypoint_t centre, random_t *random)
{
    waypoint_t at = scatter(self, centre, random);
    self->state.soldiers.items[soldier] = (goal_game_soldier_t){.place = {at, at, 0}, .health = self->settings->health};
}
