#include "environment/setup.h"

#include "common/playbook.h"
#include "environment/periods.h"
#include "environment/state.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

bool match_headcount(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem)
{
    const ball_game_settings_t *settings = setup->settings;
    *out = strcmp(entry->role, PLAYER_ROLE) == 0 ? settings->team_size : 1;
    return strcmp(entry->role, PLAYER_ROLE) == 0 || strcmp(entry->role, REFEREE_ROLE) == 0 ||
           world_reject(setup, "agents", problem, "the ball game has no places for a \"%s\" to fill", entry->role);
}

static bool check_rules(const world_setup_t *setup, const ball_game_settings_t *settings, side_t side,
                        problem_t *problem)
{
    arena_t scratch = {0};
    const char *blamed = NULL;
    problem_t cause;
    playbook_t *book = playbook_new(settings, side, &scratch, &blamed, &cause);
    bool sound = book || world_reject(setup, blamed, problem, "%s", cause.text);
    playbook_destroy(&book);
    arena_release(&scratch);
    return sound;
}

static bool check_settings(const world_setup_t *setup, problem_t *problem)
{
    const ball_game_settings_t *settings = setup->settings;
    if (4 * settings->field.zone > settings->field.length) {
        return world_reject(setup, "settings.field", problem, "a zone takes at most a quarter of the length");
    }
    ball_game_settings_t common = *settings;
    common.team_rules = (team_rules_t){0};
    return check_rules(setup, &common, SIDE_RED, problem) &&
           (!settings->team_rules.has_red || check_rules(setup, settings, SIDE_RED, problem)) &&
           (!settings->team_rules.has_blue || check_rules(setup, settings, SIDE_BLUE, problem));
}

static bool enrol(match_t *self, const world_setup_t *setup, size_t agent, problem_t *problem)
{
    const actor_t *actor = &setup->cast->actors[agent];
    const char *path = arena_format(&self->arena, "agents.%s", actor->entry_name);
    self->player_of[agent] = NOBODY;
    if (strcmp(actor->entry->role, REFEREE_ROLE) == 0) {
        bool is_first = self->referee == NOBODY;
        self->referee = agent;
        return is_first || world_reject(setup, path, problem, "a match has one referee");
    }
    if (strcmp(actor->entry->role, PLAYER_ROLE) != 0) {
        return true;
    }
    side_t side = SIDE_RED;
    if (!side_parse(actor->entry->team, &side)) {
        return world_reject(setup, path, problem, "a player's team is red or blue");
    }
    self->player_of[agent] = self->count;
    self->shirts[self->count++] = (shirt_t){actor->name, side};
    return ++self->team_sizes[side] <= MATCH_MAX_TEAM ||
           world_reject(setup, path, problem, "a team has at most %d players", MATCH_MAX_TEAM);
}

static bool read_cast(match_t *self, const world_setup_t *setup, problem_t *problem)
{
    self->shirts = ARENA_NEW(&self->arena, shirt_t, setup->cast->count);
    self->player_of = ARENA_NEW(&self->arena, size_t, setup->cast->count);
    for (size_t i = 0; i < setup->cast->count; i++) {
        if (!enrol(self, setup, i, problem)) {
            return false;
        }
    }
    for (side_t side = SIDE_RED; side <= SIDE_BLUE; side++) {
        if (self->team_sizes[side] == 0) {
            return world_reject(setup, "agents", problem, "the team %s has no player", side_name(side));
        }
    }
    return self->referee != NOBODY || world_reject(setup, "agents", problem, "a match needs a referee");
}

static bool build(match_t *self, const world_setup_t *setup, problem_t *problem)
{
    *self = (match_t){.settings = setup->settings, .tick_rate = setup->tick_rate, .referee = NOBODY};
    if (!check_settings(setup, problem) || !read_cast(self, setup, problem)) {
        arena_release(&self->arena);
        return false;
    }
    match_shape_state(self);
    return true;
}

match_t *match_new(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    match_t *self = alloc_zeroed(1, sizeof *self);
    if (!build(self, setup, problem)) {
        free(self);
        return NULL;
    }
    match_line_up(self, random, &self->arena);
    return self;
}

bool match_configure(match_t *self, const world_setup_t *setup, problem_t *problem)
{
    match_t revised;
    if (!build(&revised, setup, problem)) {
        return false;
    }
    match_copy_state(&revised, self);
    arena_release(&self->arena);
    *self = revised;
    return true;
}

void match_destroy(match_t **self)
{
    arena_release(&(*self)->arena);
    free(*self);
    *self = NULL;
}
