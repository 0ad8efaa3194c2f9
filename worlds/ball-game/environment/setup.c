#include "environment/ball_game.h"

#include "common/rule_base.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

bool ball_game_headcount(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem)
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
    rule_base_t *rule_base = rule_base_new(settings, side, &scratch, &blamed, &cause);
    bool sound = rule_base || world_reject(setup, blamed, problem, "%s", cause.text);
    rule_base_destroy(&rule_base);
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

static bool add_agent(ball_game_t *self, const world_setup_t *setup, size_t agent, problem_t *problem)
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
    self->roster[self->count++] = (roster_entry_t){actor->name, side};
    return ++self->team_sizes[side] <= BALL_GAME_MAX_TEAM ||
           world_reject(setup, path, problem, "a team has at most %d players", BALL_GAME_MAX_TEAM);
}

static bool read_agents(ball_game_t *self, const world_setup_t *setup, problem_t *problem)
{
    self->roster = ARENA_NEW(&self->arena, roster_entry_t, setup->cast->count);
    self->player_of = ARENA_NEW(&self->arena, size_t, setup->cast->count);
    for (size_t i = 0; i < setup->cast->count; i++) {
        if (!add_agent(self, setup, i, problem)) {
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

static bool build(ball_game_t *self, const world_setup_t *setup, problem_t *problem)
{
    *self = (ball_game_t){.settings = setup->settings, .tick_rate = setup->tick_rate, .referee = NOBODY};
    if (!check_settings(setup, problem) || !read_agents(self, setup, problem)) {
        arena_release(&self->arena);
        return false;
    }
    ball_game_allocate_state(self);
    return true;
}

ball_game_t *ball_game_create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    ball_game_t *self = alloc_zeroed(1, sizeof *self);
    if (!build(self, setup, problem)) {
        free(self);
        return NULL;
    }
    ball_game_line_up(self, random, &self->arena);
    return self;
}

bool ball_game_configure(ball_game_t *self, const world_setup_t *setup, problem_t *problem)
{
    ball_game_t revised;
    if (!build(&revised, setup, problem)) {
        return false;
    }
    ball_game_copy_state(&revised, self);
    arena_release(&self->arena);
    *self = revised;
    return true;
}

void ball_game_destroy(ball_game_t *self)
{
    arena_release(&self->arena);
    free(self);
}
