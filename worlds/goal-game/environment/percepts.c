#include "environment/goal_game.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    size_t soldier;
    double distance;
} nearby_t;

static vec3_t locate(const goal_game_t *self, size_t soldier)
{
    unit_t *unit = &self->soldiers[soldier];
    place_t place = self->state.soldiers.items[soldier].place;
    if (!unit->is_located || place.along != unit->located.along || place.from != unit->located.from ||
        place.to != unit->located.to) {
        unit->is_located = true;
        unit->located = place;
        unit->position = goal_game_position(self, place);
    }
    return unit->position;
}

/* An insertion sort into a short list, which has one spare slot for whoever falls off its end. */
static size_t find_nearest(const goal_game_t *self, size_t soldier, nearby_t *nearest, size_t most)
{
    vec3_t own = locate(self, soldier);
    double reach = self->settings->sensing_radius;
    size_t count = 0;
    for (size_t i = 0; most > 0 && (count < most || reach > 0) && i < self->state.soldiers.count; i++) {
        vec3_t other = locate(self, i);
        if (i == soldier || fabs(other.x - own.x) > reach || fabs(other.z - own.z) > reach) {
            continue;
        }
        double distance = vec3_distance(own, other);
        if (distance > reach) {
            continue;
        }
        size_t slot = count;
        for (; slot > 0 && nearest[slot - 1].distance > distance; slot--) {
            nearest[slot] = nearest[slot - 1];
        }
        nearest[slot] = (nearby_t){i, distance};
        count += count < most;
        reach = count == most ? nearest[most - 1].distance : reach;
    }
    return count;
}

static void find_neighbours(const goal_game_t *self, arena_t *arena, size_t soldier, neighbourhood_t *percept)
{
    size_t most = (size_t)self->settings->max_neighbours;
    nearby_t *nearest = ARENA_NEW(arena, nearby_t, most + 1);
    percept->neighbours.count = find_nearest(self, soldier, nearest, most);
    percept->neighbours.items = ARENA_NEW(arena, neighbour_t, percept->neighbours.count);
    for (size_t i = 0; i < percept->neighbours.count; i++) {
        size_t other = nearest[i].soldier;
        const unit_t *unit = &self->soldiers[other];
        percept->neighbours.items[i] =
            (neighbour_t){.name = unit->name,
                          .team = self->teams[unit->team].name,
                          .position = unit->position,
                          .health = self->state.soldiers.items[other].health,
                          .has_exposed = percept->health > 0 && !goal_game_attack_refusal(self, soldier, other),
                          .exposed = true};
    }
}

const neighbourhood_t *goal_game_sense(const goal_game_t *self, arena_t *arena, size_t soldier)
{
    const goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    neighbourhood_t *percept = ARENA_NEW(arena, neighbourhood_t, 1);
    percept->place = body->place;
    percept->position = goal_game_position(self, body->place);
    percept->health = body->health;
    percept->has_goal = body->has_goal;
    if (body->has_goal) {
        percept->goal = goal_game_describe_goal(self, (size_t)body->goal);
    }
    find_neighbours(self, arena, soldier, percept);
    return percept;
}

void goal_game_answer_goals(const goal_game_t *self, world_call_t *call, size_t team, const message_t *message)
{
    goals_t answer = {.goals.items = ARENA_NEW(call->scratch, goal_t, self->state.goals.count)};
    for (size_t i = 0; i < self->state.goals.count; i++) {
        if ((team == NOBODY || (size_t)self->state.goals.items[i].team == team) && !goal_game_is_dormant(self, i)) {
            answer.goals.items[answer.goals.count++] = goal_game_describe_goal(self, i);
        }
    }
    world_reply(call, message, MUSTER_INFORM, goals_content(&answer));
}

/* Puts the path through `end`, which is `lead` metres away, in the answer if it is shorter. */
static void consider_path(const goal_game_t *self, waypoint_t end, double lead, directions_t *answer)
{
    path_t path;
    if (astar_find(self->astar, end, answer->to, &path) && lead + path.length < answer->distance) {
        answer->distance = lead + path.length;
        answer->route.count = path.count < GOAL_GAME_MAX_ROUTE ? path.count : GOAL_GAME_MAX_ROUTE;
        memcpy(answer->route.items, path.waypoints, answer->route.count * sizeof(waypoint_t));
    }
}

directions_t goal_game_directions(const goal_game_t *self, place_t place, waypoint_t to, waypoint_t *route)
{
    directions_t answer = {.to = to, .distance = INFINITY};
    answer.route.items = route;
    consider_path(self, place.to, graph_distance(self->graph, place.from, place.to) - place.along, &answer);
    if (place.from != place.to) {
        consider_path(self, place.from, place.along, &answer);
    }
    return answer;
}

void goal_game_answer_directions(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message)
{
    place_t place = self->state.soldiers.items[soldier].place;
    waypoint_t to = as_directions(message)->to;
    if (!graph_has(self->graph, to) || !graph_connected(self->graph, place.to, to)) {
        world_refuse(call, message, "no way leads to waypoint %" PRId64, to);
        return;
    }
    waypoint_t route[GOAL_GAME_MAX_ROUTE];
    directions_t answer = goal_game_directions(self, place, to, route);
    world_reply(call, message, MUSTER_INFORM, directions_content(&answer));
}
