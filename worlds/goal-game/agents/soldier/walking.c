#include "agents/soldier/walking.h"

#include "agents/soldier/navigator.h"
#include "concepts/soldier-memory.h"

#include <string.h>

/* The most that a move may list. No more of a path is remembered, so memory stays small on a large map. */
enum { HORIZON = 64 };

static void forget_passed_waypoints(soldier_intention_t *intention, place_t place)
{
    while (intention->route.count > 0 && intention->route.items[0] != place.to) {
        intention->route.items++;
        intention->route.count--;
    }
}

/* How many waypoints of the route one stride needs; 0 if the route breaks off before the stride or the trip ends. */
static size_t waypoints_needed(const graph_t *graph, const soldier_memory_t *self, double stride)
{
    const waypoint_t *route = self->intention.route.items;
    size_t count = self->intention.route.count;
    place_t place = self->beliefs.place;
    if (count == 0 || count > HORIZON || !graph_has(graph, place.from) || !graph_has(graph, place.to)) {
        return 0;
    }
    double reach = route[0] == place.to ? graph_distance(graph, place.from, place.to) - place.along : place.along;
    size_t used = 1;
    for (; reach < stride && used < count; used++) {
        if (!graph_has(graph, route[used]) || !graph_adjacent(graph, route[used - 1], route[used])) {
            return 0;
        }
        reach += graph_distance(graph, route[used - 1], route[used]);
    }
    return reach >= stride || used == HORIZON || route[used - 1] == self->intention.target ? used : 0;
}

static void plan_route(muster_turn_t *turn)
{
    soldier_memory_t *self = turn->memory;
    soldier_intention_t *intention = &self->intention;
    path_t path;
    intention->route.count = 0;
    if (navigator_find(turn->cache, self->beliefs.place, intention->target, &path)) {
        intention->route.count = path.count < HORIZON ? path.count : HORIZON;
        intention->route.items = ARENA_NEW(turn->arena, waypoint_t, intention->route.count);
        memcpy(intention->route.items, path.waypoints, intention->route.count * sizeof(waypoint_t));
    }
}

void soldier_walk(muster_turn_t *turn)
{
    soldier_memory_t *self = turn->memory;
    const navigator_t *navigator = turn->cache;
    const goal_game_settings_t *settings = turn->config->settings;
    double stride = settings->speed / turn->config->tick_rate;
    forget_passed_waypoints(&self->intention, self->beliefs.place);
    size_t needed = waypoints_needed(navigator->graph, self, stride);
    if (needed == 0) {
        plan_route(turn);
        needed = waypoints_needed(navigator->graph, self, stride);
    }
    if (needed > 0) {
        move_t move = {.route = {self->intention.route.items, needed}, .has_speed = true, .speed = settings->speed};
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, move_content(&move));
    }
}
