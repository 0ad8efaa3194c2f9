#include "environment/roster.h"

#include "environment/bodies.h"

#include <stdlib.h>
#include <string.h>

size_t campaign_find_team(const campaign_t *self, const char *name)
{
    for (size_t i = 0; name && i < self->state.tallies.count; i++) {
        if (strcasecmp(self->teams[i].name, name) == 0) {
            return i;
        }
    }
    return NOBODY;
}

size_t campaign_find_goal(const campaign_t *self, const char *name)
{
    for (size_t i = 0; i < self->state.goals.count; i++) {
        if (strcmp(self->sites[i].name, name) == 0) {
            return i;
        }
    }
    return NOBODY;
}

size_t campaign_find_soldier(const campaign_t *self, const char *name)
{
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        if (strcmp(self->soldiers[i].name, name) == 0) {
            return i;
        }
    }
    return NOBODY;
}

static bool is_spawn_goal_of(const campaign_t *self, size_t goal, size_t team)
{
    return self->sites[goal].type == GOAL_TYPE_SPAWN && (size_t)self->state.goals.items[goal].team == team;
}

size_t campaign_spawn_goal(const campaign_t *self, size_t team, size_t rank)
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

static void add_team(campaign_t *self, const char *name)
{
    if (campaign_find_team(self, name) == NOBODY) {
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

static bool list_teams(campaign_t *self, const world_setup_t *setup, problem_t *problem)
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
    self->state.tallies.items = ARENA_NEW(&self->arena, campaign_tally_t, self->state.tallies.count);
    return true;
}

static void list_goals(campaign_t *self)
{
    size_t count = self->settings->goals.count;
    self->sites = ARENA_NEW(&self->arena, site_t, count);
    self->state.goals.items = ARENA_NEW(&self->arena, campaign_goal_state_t, count);
    self->state.goals.count = count;
    for (size_t i = 0; i < count; i++) {
        const goal_setting_t *setting = &self->settings->goals.items[i];
        self->sites[i].name = arena_string(&self->arena, self->settings->goals.names[i]);
        self->sites[i].type = setting->type;
        self->state.goals.items[i].team = (int64_t)campaign_find_team(self, setting->team);
    }
}

static void list_unit(campaign_t *self, const actor_t *actor, part_t *part)
{
    *part = (part_t){campaign_find_team(self, actor->entry->team), NOBODY, NOBODY};
    unit_t unit = {.name = arena_string(&self->arena, actor->name), .team = part->team, .post = NOBODY};
    if (has_body(actor)) {
        unit.medic = plays(actor, MEDIC_ROLE);
        part->soldier = self->state.soldiers.count++;
        self->soldiers[part->soldier] = unit;
    } else if (plays(actor, SPAWN_ROLE)) {
        unit.post = campaign_spawn_goal(self, unit.team, self->teams[unit.team].spawn_count++);
        part->spawn = self->state.spawns_down.count++;
        self->spawns[part->spawn] = unit;
    }
}

static void list_units(campaign_t *self, const cast_t *cast)
{
    campaign_state_t *state = &self->state;
    self->parts = ARENA_NEW(&self->arena, part_t, cast->count);
    self->soldiers = ARENA_NEW(&self->arena, unit_t, cast->count);
    self->spawns = ARENA_NEW(&self->arena, unit_t, cast->count);
    for (size_t i = 0; i < cast->count; i++) {
        list_unit(self, &cast->actors[i], &self->parts[i]);
    }
    state->soldiers.items = ARENA_NEW(&self->arena, campaign_soldier_t, state->soldiers.count);
    state->spawns_down.items = ARENA_NEW(&self->arena, bool, state->spawns_down.count);
    self->before = ARENA_NEW(&self->arena, campaign_soldier_t, state->soldiers.count);
}

bool campaign_enlist(campaign_t *self, const world_setup_t *setup, problem_t *problem)
{
    if (!list_teams(self, setup, problem)) {
        return false;
    }
    list_goals(self);
    list_units(self, setup->cast);
    return true;
}

static bool check_recruit(const campaign_t *self, const actor_t *actor, problem_t *problem)
{
    if ((!has_body(actor) && !plays(actor, SPAWN_ROLE)) || campaign_find_team(self, actor->entry->team) != NOBODY) {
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

static void *widen(campaign_t *self, const void *items, size_t count, size_t size)
{
    return memcpy(arena_array(&self->arena, self->room, size), items, count * size);
}

#define WIDEN(items, count) ((items) = widen(self, (items), (count), sizeof *(items)))

/* The old tables stay in the arena, so a noted move or claim may go on pointing into them. */
static void make_room(campaign_t *self, size_t present, size_t wanted)
{
    if (wanted <= self->room) {
        return;
    }
    campaign_state_t *state = &self->state;
    self->room = 2 * wanted;
    WIDEN(self->parts, present);
    WIDEN(self->soldiers, state->soldiers.count);
    WIDEN(self->trails, state->soldiers.count);
    WIDEN(self->before, state->soldiers.count);
    WIDEN(state->soldiers.items, state->soldiers.count);
    WIDEN(self->spawns, state->spawns_down.count);
    WIDEN(state->spawns_down.items, state->spawns_down.count);
}

bool campaign_recruit(campaign_t *self, const cast_t *cast, size_t first, random_t *random, problem_t *problem)
{
    for (size_t i = first; i < cast->count; i++) {
        if (!check_recruit(self, &cast->actors[i], problem)) {
            return false;
        }
    }
    make_room(self, first, cast->count);
    for (size_t i = first; i < cast->count; i++) {
        part_t *part = &self->parts[i];
        list_unit(self, &cast->actors[i], part);
        if (part->soldier != NOBODY) {
            campaign_raise(self, part->soldier, self->teams[part->team].start, random);
            self->before[part->soldier] = self->state.soldiers.items[part->soldier];
        }
    }
    return true;
}
