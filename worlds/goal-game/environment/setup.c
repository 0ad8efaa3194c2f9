#include "environment/goal_game.h"

#include <muster/alloc.h>
#include <muster/maths.h>
#include <muster/toolkit/map.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    goal_game_t *game;
    const world_setup_t *setup;
    problem_t *problem;
} builder_t;

static const char *goal_path(const builder_t *self, size_t goal, const char *key)
{
    return arena_format(&self->game->arena, "settings.goals.%s.%s", self->game->sites[goal].name, key);
}

/* Soldiers keep to land: every point snaps to it, and no edge leaves it. */
static bool check_has_land(const builder_t *self)
{
    return !graph_is_water(self->game->graph, 0) ||
           world_reject(self->setup, "settings.map", self->problem,
                        "the map has no land, and soldiers cannot enter water");
}

static bool snap(const builder_t *self, vec3_t point, const char *path, waypoint_t *out)
{
    const goal_game_t *game = self->game;
    *out = graph_nearest(game->graph, point);
    vec3_t nearest = graph_position(game->graph, *out);
    return vec3_distance(point, nearest) <= game->settings->snap_distance ||
           world_reject(self->setup, path, self->problem,
                        "no %s lies within %g m (snap_distance); the nearest is at [%g, %g, %g]",
                        graph_is_grid(game->graph) ? "cell of land" : "waypoint", game->settings->snap_distance,
                        nearest.x, nearest.y, nearest.z);
}

static bool read_site(const builder_t *self, size_t goal)
{
    const goal_setting_t *setting = &self->game->settings->goals.items[goal];
    site_t *site = &self->game->sites[goal];
    const char *at = goal_path(self, goal, "at");
    const char *to = goal_path(self, goal, "to");
    bool carries = setting->type == GOAL_TYPE_CARRY;
    if (goal_game_is_for_medics(self->game, goal) && setting->has_at) {
        return world_reject(self->setup, at, self->problem, "a heal or revive goal is wherever its patient is");
    }
    if ((carries || setting->type == GOAL_TYPE_SPAWN) && !setting->has_at) {
        return world_reject(self->setup, at, self->problem, "a %s goal needs this point", carries ? "carry" : "spawn");
    }
    if (carries != setting->has_to) {
        return world_reject(self->setup, to, self->problem, "%s",
                            carries ? "a carry goal needs a destination" : "only a carry goal has a destination");
    }
    if ((setting->has_at && !snap(self, setting->at, at, &site->at)) ||
        (carries && !snap(self, setting->to, to, &site->to))) {
        return false;
    }
    return !carries || site->at != site->to ||
           world_reject(self->setup, to, self->problem, "the payload lies at this waypoint already");
}

static bool read_start(const builder_t *self, size_t team)
{
    const goal_game_t *game = self->game;
    const goal_game_settings_t *settings = game->settings;
    const char *name = game->teams[team].name;
    const char *path = arena_format(&self->game->arena, "settings.starts.%s", name);
    for (size_t i = 0; i < settings->starts.count; i++) {
        if (strcasecmp(settings->starts.names[i], name) == 0) {
            return snap(self, settings->starts.items[i], path, &game->teams[team].start);
        }
    }
    size_t spawn_goal = goal_game_spawn_goal(game, team, 0);
    if (spawn_goal == NOBODY) {
        return world_reject(self->setup, path, self->problem,
                            "team %s has no place to start; give it this point, or a spawn goal", name);
    }
    game->teams[team].start = game->sites[spawn_goal].at;
    return true;
}

static bool check_starts_have_teams(const builder_t *self)
{
    const goal_game_settings_t *settings = self->game->settings;
    for (size_t i = 0; i < settings->starts.count; i++) {
        const char *name = settings->starts.names[i];
        if (goal_game_find_team(self->game, name) == NOBODY) {
            return world_reject(self->setup, arena_format(&self->game->arena, "settings.starts.%s", name),
                                self->problem, "no soldier and no goal is of team %s", name);
        }
    }
    return true;
}

static bool check_reach(const builder_t *self, const team_t *team, waypoint_t point, size_t goal, const char *key)
{
    return graph_connected(self->game->graph, team->start, point) ||
           world_reject(self->setup, goal_path(self, goal, key), self->problem,
                        "team %s cannot reach this point from where it starts", team->name);
}

/* A carry goal passes to every team in turn, so all must reach both its ends. */
static bool check_site(const builder_t *self, size_t goal)
{
    const goal_game_t *game = self->game;
    const site_t *site = &game->sites[goal];
    if (site->type != GOAL_TYPE_CARRY) {
        const team_t *team = &game->teams[game->state.goals.items[goal].team];
        return !game->settings->goals.items[goal].has_at || check_reach(self, team, site->at, goal, "at");
    }
    for (const team_t *team = game->teams; team < game->teams + game->state.tallies.count; team++) {
        if (!check_reach(self, team, site->at, goal, "at") || !check_reach(self, team, site->to, goal, "to")) {
            return false;
        }
    }
    return true;
}

static bool for_each(const builder_t *self, size_t count, bool (*check)(const builder_t *, size_t))
{
    for (size_t i = 0; i < count; i++) {
        if (!check(self, i)) {
            return false;
        }
    }
    return true;
}

/* Teams that can reach each other share one list, so all the lists together are no longer than the map. */
static void list_reachable(goal_game_t *self, team_t *team)
{
    for (const team_t *other = self->teams; other < team; other++) {
        if (graph_connected(self->graph, other->start, team->start)) {
            team->reachable = other->reachable;
            team->reachable_count = other->reachable_count;
            return;
        }
    }
    size_t count = 0;
    for (waypoint_t i = 0; graph_has(self->graph, i); i++) {
        count += graph_connected(self->graph, team->start, i);
    }
    team->reachable = ARENA_NEW(&self->arena, waypoint_t, count);
    for (waypoint_t i = 0; graph_has(self->graph, i); i++) {
        if (graph_connected(self->graph, team->start, i)) {
            team->reachable[team->reachable_count++] = i;
        }
    }
}

static void place_all(goal_game_t *self, random_t *random)
{
    for (size_t i = 0; i < self->state.tallies.count; i++) {
        list_reachable(self, &self->teams[i]);
    }
    for (size_t i = 0; i < self->state.goals.count; i++) {
        goal_game_goal_state_t *goal = &self->state.goals.items[i];
        goal->has_at = true;
        goal->at = self->sites[i].at;
        if (!self->settings->goals.items[i].has_at) {
            goal->at = self->teams[goal->team].start;
        }
        if (!self->settings->goals.items[i].has_at && self->sites[i].type == GOAL_TYPE_ROAM) {
            goal_game_draw_roam_point(self, i, random);
        }
    }
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        goal_game_place_soldier(self, i, self->teams[self->soldiers[i].team].start, random);
        self->before[i] = self->state.soldiers.items[i];
    }
}

static void measure_map(goal_game_t *self)
{
    vec3_t low = graph_position(self->graph, 0);
    vec3_t high = low;
    for (waypoint_t i = 1; graph_has(self->graph, i) && !graph_is_water(self->graph, i); i++) {
        vec3_t at = graph_position(self->graph, i);
        low = (vec3_t){maths_min(low.x, at.x), maths_min(low.y, at.y), maths_min(low.z, at.z)};
        high = (vec3_t){maths_max(high.x, at.x), maths_max(high.y, at.y), maths_max(high.z, at.z)};
    }
    self->centre = vec3_between(low, high, 0.5);
    self->span = vec3_distance(low, high);
}

goal_game_t *goal_game_create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    goal_game_t *self = alloc_zeroed(1, sizeof *self);
    self->settings = setup->settings;
    self->tick_rate = setup->tick_rate;
    self->graph = map_read(self->settings->map.content, self->settings->map.path, problem);
    const builder_t builder = {self, setup, problem};
    if (!self->graph || !check_has_land(&builder) || !goal_game_read_scenery(self, problem) ||
        !goal_game_build_roster(self, setup, problem) || !for_each(&builder, self->state.goals.count, read_site) ||
        !check_starts_have_teams(&builder) || !for_each(&builder, self->state.tallies.count, read_start) ||
        !for_each(&builder, self->state.goals.count, check_site)) {
        goal_game_destroy(self);
        return NULL;
    }
    self->astar = astar_new(self->graph);
    self->path_caches = ARENA_NEW(&self->arena, path_cache_t, self->state.soldiers.count);
    measure_map(self);
    place_all(self, random);
    return self;
}

void goal_game_destroy(goal_game_t *self)
{
    astar_destroy(&self->astar);
    graph_destroy(&self->graph);
    surface_release(&self->surface);
    arena_release(&self->arena);
    free(self);
}
