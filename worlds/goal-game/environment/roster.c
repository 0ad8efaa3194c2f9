#include "environment/goal_game.h"

#include <stdlib.h>
#include <string.h>

size_t goal_game_find_team(const goal_game_t *self, const char *name)
{
    for (size_t i = 0; name && i < self->state.tallies.count; i++) {
        if (strcasecmp(self->teams[i].name, name) == 0) {
            return i;
        }
    }
    return NOBODY;
}

size_t goal_game_find_goal(const goal_game_t *self, const char *name)
{
    for (size_t i = 0; i < self->state.goals.count; i++) {
        if (strcmp(self->sites[i].name, name) == 0) {
            return i;
        }
    }
    return NOBODY;
}

size_t goal_game_find_soldier(const goal_game_t *self, const char *name)
{
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        if (strcmp(self->soldiers[i].name, name) == 0) {
            return i;
        }
    }
    return NOBODY;
}

static bool is_spawn_goal_of(const goal_game_t *self, size_t goal, size_t team)
{
    return self->sites[goal].type == GOAL_TYPE_SPAWN && (size_t)self->state.goals.items[goal].team == team;
}

size_t goal_game_spawn_goal(const goal_game_t *self, size_t team, size_t rank)
{
    size_t count = 0;
    for (size_t i = 0; i < self->state.goals.count; i++) {
        count += is_spawn_goal_of(self, i, team);
    }
    for (size_t i = 0, seen = 0; count > 0 && i < self->state.goals.count; i++) {
        if (is_spawn_goal_of(self, i, team) && seen++ == rank % count) {
            return i;
        }
    }
    return NOBODY;
}

static bool plays(const actor_t *actor, const char *role)
{
    return strcmp(actor->entry->role, role) == 0;
}

static bool has_body(const actor_t *actor)
{
    return plays(actor, SOLDIER_ROLE) || plays(actor, MEDIC_ROLE);
}

static void add_team(goal_game_t *self, const char *name)
{
    if (goal_game_find_team(self, name) == NOBODY) {
        self->teams[self->state.tallies.count++].name = arena_string(&self->arena, name);
    }
}

static int compare_teams(const void *a, const void *b)
{
    return strcmp(((const team_t *)a)->name, ((const team_t *)b)->name);
}

static bool has_agents(const cast_t *cast, const char *team)
{
    for (size_t i = 0; i < cast->count; i++) {
        if (cast->actors[i].entry->team && strcmp(cast->actors[i].entry->team, team) == 0) {
            return true;
        }
    }
    return false;
}

static bool list_teams(goal_game_t *self, const world_setup_t *setup, problem_t *problem)
{
    const cast_t *cast = setup->cast;
    self->teams = ARENA_NEW(&self->arena, team_t, cast->count);
    for (const actor_t *actor = cast->actors; actor < cast->actors + cast->count; actor++) {
        if (!has_body(actor) && !plays(actor, SPAWN_ROLE)) {
            continue;
        }
        if (!actor->entry->team) {
            return world_reject(setup, arena_format(&self->arena, "agents.%s", actor->entry_name), problem,
                                "a %s needs a team", actor->entry->role);
        }
        add_team(self, actor->entry->team);
    }
    for (size_t i = 0; i < self->settings->goals.count; i++) {
        const char *team = self->settings->goals.items[i].team;
        if (!has_agents(cast, team)) {
            const char *path = arena_format(&self->arena, "settings.goals.%s.team", self->settings->goals.names[i]);
            return world_reject(setup, path, problem, "team %s has no agents", team);
        }
        add_team(self, team);
    }
    qsort(self->teams, self->state.tallies.count, sizeof *self->teams, compare_teams);
    self->state.tallies.items = ARENA_NEW(&self->arena, goal_game_tally_t, self->state.tallies.count);
    return true;
}

static void list_goals(goal_game_t *self)
{
    size_t count = self->settings->goals.count;
    self->sites = ARENA_NEW(&self->arena, site_t, count);
    self->state.goals.items = ARENA_NEW(&self->arena, goal_game_goal_state_t, count);
    self->state.goals.count = count;
    for (size_t i = 0; i < count; i++) {
        const goal_setting_t *setting = &self->settings->goals.items[i];
        self->sites[i].name = arena_string(&self->arena, self->settings->goals.names[i]);
        self->sites[i].type = setting->type;
        self->state.goals.items[i].team = (int64_t)goal_game_find_team(self, setting->team);
    }
}

static void list_unit(goal_game_t *self, const actor_t *actor, agent_indexes_t *indexes)
{
    *indexes = (agent_indexes_t){goal_game_find_team(self, actor->entry->team), NOBODY, NOBODY};
    unit_t unit = {.name = arena_string(&self->arena, actor->name), .team = indexes->team, .spawn_goal = NOBODY};
    if (has_body(actor)) {
        unit.medic = plays(actor, MEDIC_ROLE);
        indexes->soldier = self->state.soldiers.count++;
        self->soldiers[indexes->soldier] = unit;
    } else if (plays(actor, SPAWN_ROLE)) {
        unit.spawn_goal = goal_game_spawn_goal(self, unit.team, self->teams[unit.team].spawn_count++);
        indexes->spawn = self->state.spawns_down.count++;
        self->spawns[indexes->spawn] = unit;
    }
}

static void list_units(goal_game_t *self, const cast_t *cast)
{
    goal_game_state_t *state = &self->state;
    self->indexes = ARENA_NEW(&self->arena, agent_indexes_t, cast->count);
    self->soldiers = ARENA_NEW(&self->arena, unit_t, cast->count);
    self->spawns = ARENA_NEW(&self->arena, unit_t, cast->count);
    for (size_t i = 0; i < cast->count; i++) {
        list_unit(self, &cast->actors[i], &self->indexes[i]);
    }
    state->soldiers.items = ARENA_NEW(&self->arena, goal_game_soldier_t, state->soldiers.count);
    state->spawns_down.items = ARENA_NEW(&self->arena, bool, state->spawns_down.count);
    self->before = ARENA_NEW(&self->arena, goal_game_soldier_t, state->soldiers.count);
}

bool goal_game_build_roster(goal_game_t *self, const world_setup_t *setup, problem_t *problem)
{
    if (!list_teams(self, setup, problem)) {
        return false;
    }
    list_goals(self);
    list_units(self, setup->cast);
    return true;
}

static bool check_added_agent(const goal_game_t *self, const actor_t *actor, problem_t *problem)
{
    if ((!has_body(actor) && !plays(actor, SPAWN_ROLE)) || goal_game_find_team(self, actor->entry->team) != NOBODY) {
        return true;
    }
    buffer_t teams = {0};
    for (size_t i = 0; i < self->state.tallies.count; i++) {
        buffer_format(&teams, "%s%s", i ? ", " : "", self->teams[i].name);
    }
    problem_write(problem, "a new %s needs one of the teams that play: %s", actor->entry->role,
                  teams.size ? buffer_text(&teams) : "there is none");
    buffer_release(&teams);
    return false;
}

static void *grow(goal_game_t *self, const void *items, size_t count, size_t size)
{
    return memcpy(arena_array(&self->arena, self->capacity, size), items, count * size);
}

#define GROW(items, count) ((items) = grow(self, (items), (count), sizeof *(items)))

/* The old tables stay in the arena, so a queued move or claim may go on pointing into them. */
static void reserve(goal_game_t *self, size_t present, size_t wanted)
{
    if (wanted <= self->capacity) {
        return;
    }
    goal_game_state_t *state = &self->state;
    self->capacity = 2 * wanted;
    GROW(self->indexes, present);
    GROW(self->soldiers, state->soldiers.count);
    GROW(self->path_caches, state->soldiers.count);
    GROW(self->before, state->soldiers.count);
    GROW(state->soldiers.items, state->soldiers.count);
    GROW(self->spawns, state->spawns_down.count);
    GROW(state->spawns_down.items, state->spawns_down.count);
}

bool goal_game_add_agents(goal_game_t *self, const cast_t *cast, size_t first, random_t *random, problem_t *problem)
{
    for (size_t i = first; i < cast->count; i++) {
        if (!check_added_agent(self, &cast->actors[i], problem)) {
            return false;
        }
    }
    reserve(self, first, cast->count);
    for (size_t i = first; i < cast->count; i++) {
        agent_indexes_t *indexes = &self->indexes[i];
        list_unit(self, &cast->actors[i], indexes);
        if (indexes->soldier != NOBODY) {
            goal_game_place_soldier(self, indexes->soldier, self->teams[indexes->team].start, random);
            self->before[indexes->soldier] = self->state.soldiers.items[indexes->soldier];
        }
    }
    return true;
}
