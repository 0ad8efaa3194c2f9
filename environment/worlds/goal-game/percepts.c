#include "environment/worlds/goal-game/percepts.h"

#include "environment/worlds/goal-game/bodies.h"
#include "environment/worlds/goal-game/combat.h"
#include "environment/worlds/goal-game/goals.h"

#include <inttypes.h>
#include <string.h>

/* An insertion sort into a short list, which has one spare slot for whoever falls off its end. */
static void find_neighbours(const campaign_t *self, arena_t *arena, size_t soldier, neighbourhood_t *percept)
{
    size_t most = (size_t)self->settings->max_neighbours;
    neighbour_t *nearest = ARENA_NEW(arena, neighbour_t, most + 1);
    double *distances = ARENA_NEW(arena, double, most + 1);
    size_t count = 0;
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        const campaign_soldier_t *body = &self->state.soldiers.items[i];
        vec3_t position = campaign_position(self, body->place);
        double distance = vec3_distance(percept->position, position);
        if (i == soldier || distance > self->settings->sensing_radius) {
            continue;
        }
        size_t slot = count;
        for (; slot > 0 && distances[slot - 1] > distance; slot--) {
            nearest[slot] = nearest[slot - 1];
            distances[slot] = distances[slot - 1];
        }
        const unit_t *unit = &self->soldiers[i];
        bool exposed = slot < most && campaign_is_active(&self->state.soldiers.items[soldier]) &&
                       !campaign_attack_obstacle(self, soldier, i);
        nearest[slot] = (neighbour_t){.name = unit->name,
                                      .team = self->teams[unit->team].name,
                                      .position = position,
                                      .health = body->health,
                                      .has_exposed = exposed,
                                      .exposed = true};
        distances[slot] = distance;
        count += count < most;
    }
    percept->neighbours.items = nearest;
    percept->neighbours.count = count;
}

const neighbourhood_t *campaign_sense(const campaign_t *self, arena_t *arena, size_t soldier)
{
    const campaign_soldier_t *body = &self->state.soldiers.items[soldier];
    neighbourhood_t *percept = ARENA_NEW(arena, neighbourhood_t, 1);
    percept->place = body->place;
    percept->position = campaign_position(self, body->place);
    percept->health = body->health;
    percept->has_goal = body->has_goal;
    if (body->has_goal) {
        percept->goal = campaign_describe_goal(self, (size_t)body->goal);
    }
    find_neighbours(self, arena, soldier, percept);
    return percept;
}

void campaign_tell_goals(const campaign_t *self, world_call_t *call, size_t team, const message_t *message)
{
    goals_t answer = {.goals.items = ARENA_NEW(call->scratch, goal_t, self->state.goals.count)};
    for (size_t i = 0; i < self->state.goals.count; i++) {
        if ((team == NOBODY || (size_t)self->state.goals.items[i].team == team) && !campaign_is_dormant(self, i)) {
            answer.goals.items[answer.goals.count++] = campaign_describe_goal(self, i);
        }
    }
    world_reply(call, message, MUSTER_INFORM, goals_content(&answer));
}

/* Takes the way through `end`, which lies `lead` metres off, if that is shorter than the answer's. */
static void consider_way(campaign_t *self, waypoint_t end, double lead, directions_t *answer)
{
    path_t path;
    if (astar_find(self->astar, end, answer->to, &path) && lead + path.length < answer->distance) {
        answer->distance = lead + path.length;
        answer->route.count = path.count < CAMPAIGN_MAX_ROUTE ? path.count : CAMPAIGN_MAX_ROUTE;
        memcpy(answer->route.items, path.waypoints, answer->route.count * sizeof(waypoint_t));
    }
}

void campaign_tell_directions(campaign_t *self, world_call_t *call, size_t soldier, const message_t *message)
{
    place_t place = self->state.soldiers.items[soldier].place;
    waypoint_t route[CAMPAIGN_MAX_ROUTE];
    directions_t answer = {.to = as_directions(message)->to, .route.items = route, .distance = INFINITY};
    if (!graph_has(self->graph, answer.to) || !graph_connected(self->graph, place.to, answer.to)) {
        world_refuse(call, message, "no way leads to waypoint %" PRId64, answer.to);
        return;
    }
    consider_way(self, place.to, graph_distance(self->graph, place.from, place.to) - place.along, &answer);
    if (place.from != place.to) {
        consider_way(self, place.from, place.along, &answer);
    }
    world_reply(call, message, MUSTER_INFORM, directions_content(&answer));
}
