#include "environment/goal_game.h"

#include <muster/bind.h>
#include <muster/maths.h>
#include <string.h>

/* The index of `from` in the cached path, or its count if too little of the path from there is cached. */
static size_t find_in_cache(const path_cache_t *cache, waypoint_t from, waypoint_t target)
{
    size_t usable = cache->count == GOAL_GAME_MAX_CACHED_PATH ? GOAL_GAME_MAX_CACHED_PATH / 2 : cache->count;
    for (size_t i = 0; cache->target == target && i < usable; i++) {
        if (cache->waypoints[i] == from) {
            return i;
        }
    }
    return cache->count;
}

static path_t path_ahead(const goal_game_t *self, size_t soldier, waypoint_t target)
{
    path_cache_t *cache = &self->path_caches[soldier];
    waypoint_t from = self->state.soldiers.items[soldier].place.to;
    size_t start = find_in_cache(cache, from, target);
    path_t found = {0};
    if (start == cache->count && astar_find(self->astar, from, target, &found)) {
        start = 0;
        cache->target = target;
        cache->count = found.count < GOAL_GAME_MAX_CACHED_PATH ? found.count : GOAL_GAME_MAX_CACHED_PATH;
        memcpy(cache->waypoints, found.waypoints, cache->count * sizeof *cache->waypoints);
    }
    return (path_t){.waypoints = cache->waypoints + start, .count = cache->count - start};
}

static bool lies_between(vec3_t before, vec3_t point, vec3_t after)
{
    return vec3_distance(before, point) + vec3_distance(point, after) - vec3_distance(before, after) < 1e-9;
}

/* The world does not know what a soldier plans, so it shows a shortest way to its target. Only the bends are listed. */
static void show_path(const goal_game_t *self, arena_t *arena, size_t soldier, entity_t *entity)
{
    goal_t goal = goal_game_describe_goal(self, (size_t)self->state.soldiers.items[soldier].goal);
    path_t way = path_ahead(self, soldier, goal.target);
    entity->has_path = true;
    entity->path.items = ARENA_NEW(arena, vec3_t, way.count);
    vec3_t last = entity->position;
    for (size_t i = 0; i < way.count; i++) {
        vec3_t point = graph_position(self->graph, way.waypoints[i]);
        if (i + 1 == way.count || !lies_between(last, point, graph_position(self->graph, way.waypoints[i + 1]))) {
            entity->path.items[entity->path.count++] = last = point;
        }
    }
}

static entity_t show_soldier(const goal_game_t *self, arena_t *arena, size_t soldier)
{
    const goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    const unit_t *unit = &self->soldiers[soldier];
    const goal_game_soldier_t *before = &self->before[soldier];
    goal_game_soldier_details_t details = {.health = body->health,
                                           .max_health = self->settings->health,
                                           .alive = body->health > 0,
                                           .down = body->down,
                                           .goal = body->has_goal ? self->sites[body->goal].name : NULL,
                                           .carrying = body->carrying,
                                           .attacking =
                                               before->has_attack ? self->soldiers[before->attack].name : NULL};
    entity_t entity = {.name = unit->name,
                       .kind = unit->medic ? MEDIC_ROLE : SOLDIER_ROLE,
                       .position = goal_game_position(self, body->place),
                       .team = self->teams[unit->team].name,
                       .details = lift_content(arena, goal_game_soldier_details_content(&details)),
                       .has_gauge = body->health > 0,
                       .gauge = maths_min(body->health / self->settings->health, 1),
                       .link = details.attacking,
                       .has_faded = !goal_game_is_active(body),
                       .faded = true};
    if (body->has_goal) {
        show_path(self, arena, soldier, &entity);
    }
    return entity;
}

static entity_t show_spawn(const goal_game_t *self, arena_t *arena, size_t spawn)
{
    const unit_t *unit = &self->spawns[spawn];
    goal_game_spawn_details_t details = {.down = self->state.spawns_down.items[spawn]};
    waypoint_t at = self->teams[unit->team].start;
    if (unit->spawn_goal != NOBODY) {
        at = self->sites[unit->spawn_goal].at;
        details.goal = self->sites[unit->spawn_goal].name;
        details.has_next_wave = true;
        details.next_wave = goal_game_next_wave(self, unit->spawn_goal);
    }
    return (entity_t){.name = unit->name,
                      .kind = SPAWN_ROLE,
                      .position = graph_position(self->graph, at),
                      .team = self->teams[unit->team].name,
                      .details = lift_content(arena, goal_game_spawn_details_content(&details)),
                      .has_faded = details.down,
                      .faded = true};
}

/* A carry goal is shown at its destination, since its payload is shown too. */
static entity_t show_goal(const goal_game_t *self, arena_t *arena, const goal_t *goal)
{
    goal_game_goal_details_t details = {goal->type, goal->priority, goal->owner, goal->patient};
    vec3_t position = graph_position(self->graph, goal->has_destination ? goal->destination : goal->target);
    return (entity_t){.name = goal->name,
                      .kind = "goal",
                      .position = position,
                      .team = goal->team,
                      .details = lift_content(arena, goal_game_goal_details_content(&details))};
}

/* No agent or goal can share its name, which has a dot. */
static entity_t show_payload(const goal_game_t *self, arena_t *arena, const goal_t *goal,
                             const goal_game_goal_state_t *state)
{
    goal_game_payload_details_t details = {goal->name, state->has_at ? NULL : goal->owner};
    vec3_t position = state->has_at ? graph_position(self->graph, state->at)
                                    : goal_game_position(self, self->state.soldiers.items[state->owner].place);
    return (entity_t){.name = arena_format(arena, "%s.payload", goal->name),
                      .kind = "payload",
                      .position = position,
                      .team = goal->team,
                      .details = lift_content(arena, goal_game_payload_details_content(&details)),
                      .link = details.carrier};
}

scene_t goal_game_scene(const goal_game_t *self, arena_t *arena)
{
    const goal_game_state_t *state = &self->state;
    size_t most = state->soldiers.count + state->spawns_down.count + 2 * state->goals.count;
    entity_t *entities = ARENA_NEW(arena, entity_t, most);
    size_t count = 0;
    for (size_t i = 0; i < state->soldiers.count; i++) {
        entities[count++] = show_soldier(self, arena, i);
    }
    for (size_t i = 0; i < state->spawns_down.count; i++) {
        entities[count++] = show_spawn(self, arena, i);
    }
    for (size_t i = 0; i < state->goals.count; i++) {
        goal_t goal = goal_game_describe_goal(self, i);
        if (!goal_game_is_dormant(self, i)) {
            entities[count++] = show_goal(self, arena, &goal);
        }
        if (goal.type == GOAL_TYPE_CARRY) {
            entities[count++] = show_payload(self, arena, &goal, &state->goals.items[i]);
        }
    }
    return (scene_t){.entities = {entities, count}};
}
