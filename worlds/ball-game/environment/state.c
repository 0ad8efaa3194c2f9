#include "environment/ball_game.h"

#include <muster/names.h>

static const double FASTEST = 1000; /* far above any speed that the settings allow */

static size_t emotion_count(const ball_game_t *self, side_t side)
{
    return rules_of(self->settings, side)->emotions.count;
}

static size_t rule_count(const ball_game_t *self)
{
    return ball_game_first_rule(self, SIDE_BLUE) + rules_of(self->settings, SIDE_BLUE)->reactive.count;
}

void ball_game_allocate_state(ball_game_t *self)
{
    arena_t *arena = &self->arena;
    ball_game_state_t *state = &self->state;
    *state = (ball_game_state_t){.players = {ARENA_NEW(arena, ball_game_player_t, self->count), self->count},
                                 .teams = {ARENA_NEW(arena, ball_game_tally_t, SIDE_COUNT), SIDE_COUNT},
                                 .fired = {ARENA_NEW(arena, int64_t, rule_count(self)), rule_count(self)}};
    for (size_t i = 0; i < self->count; i++) {
        state->players.items[i].levels.count = emotion_count(self, self->roster[i].side);
        state->players.items[i].levels.items = ARENA_NEW(arena, double, state->players.items[i].levels.count);
    }
    for (side_t side = SIDE_RED; side <= SIDE_BLUE; side++) {
        state->teams.items[side].felt.count = emotion_count(self, side);
        state->teams.items[side].felt.items = ARENA_NEW(arena, double, emotion_count(self, side));
    }
}

static void copy_levels(const ball_game_t *self, const ball_game_t *from, side_t side, const double *old,
                        double *levels)
{
    const rules_t *rules = rules_of(self->settings, side);
    for (size_t i = 0; i < rules->emotions.count; i++) {
        size_t place = rules_find_emotion(rules_of(from->settings, side), rules->emotions.names[i]);
        levels[i] = place == NO_EMOTION ? 0 : old[place];
    }
}

static void copy_fired(ball_game_t *self, const ball_game_t *from, side_t side)
{
    const rules_t *rules = rules_of(self->settings, side);
    const rules_t *old = rules_of(from->settings, side);
    for (size_t i = 0; i < rules->reactive.count; i++) {
        size_t place = names_find(old->reactive.names, old->reactive.count, rules->reactive.names[i]);
        if (place < old->reactive.count) {
            self->state.fired.items[ball_game_first_rule(self, side) + i] =
                from->state.fired.items[ball_game_first_rule(from, side) + place];
        }
    }
}

void ball_game_copy_state(ball_game_t *self, const ball_game_t *from)
{
    const ball_game_state_t own = self->state;
    self->state = from->state;
    self->state.players = own.players;
    self->state.teams = own.teams;
    self->state.fired = own.fired;
    for (size_t i = 0; i < self->count; i++) {
        ball_game_player_t player = from->state.players.items[i];
        copy_levels(self, from, self->roster[i].side, player.levels.items, own.players.items[i].levels.items);
        player.levels = own.players.items[i].levels;
        own.players.items[i] = player;
    }
    for (side_t side = SIDE_RED; side <= SIDE_BLUE; side++) {
        ball_game_tally_t tally = from->state.teams.items[side];
        copy_levels(self, from, side, tally.felt.items, own.teams.items[side].felt.items);
        tally.felt = own.teams.items[side].felt;
        own.teams.items[side] = tally;
        copy_fired(self, from, side);
    }
}

static bool is_on_field(const ball_game_t *self, vec2_t point)
{
    vec2_t confined = ball_game_confine(self, point);
    return confined.x == point.x && confined.y == point.y;
}

static bool audit_ball(const ball_game_t *self, problem_t *problem)
{
    const ball_game_ball_t *ball = &self->state.ball;
    if (!is_on_field(self, ball->at) || !is_on_field(self, ball->thrown_from) ||
        vec2_length(ball->velocity) > FASTEST) {
        return problem_set(problem, "the ball has left the field");
    }
    if (ball->carrier >= (int64_t)self->count || ball->thrower >= (int64_t)self->count ||
        (ball->carrier == NO_PLAYER && ball->thrower != NO_PLAYER)) {
        return problem_set(problem, "the ball is with a player who does not exist");
    }
    if (ball->carrier != NO_PLAYER && self->state.players.items[ball->carrier].fallen) {
        return problem_set(problem, "%s has the ball while it is down", self->roster[ball->carrier].name);
    }
    return self->state.period != PERIOD_SCORED || ball_is_held(ball) ||
           problem_set(problem, "a goal is claimed, but nobody has the ball");
}

static bool audit_player(const ball_game_t *self, size_t index, problem_t *problem)
{
    const ball_game_player_t *player = &self->state.players.items[index];
    const roster_entry_t *entry = &self->roster[index];
    if (!is_on_field(self, player->at) || !is_on_field(self, player->home) || vec2_length(player->velocity) > FASTEST) {
        return problem_set(problem, "%s has left the field", entry->name);
    }
    if (player->levels.count != emotion_count(self, entry->side)) {
        return problem_set(problem, "%s has other emotions than its rules", entry->name);
    }
    return mode_allows(ball_game_mode(self, index), player->action) ||
           problem_set(problem, "%s cannot %s in its mode", entry->name, ACTION_TYPE->words[player->action]);
}

bool ball_game_audit(const ball_game_t *self, problem_t *problem)
{
    const ball_game_state_t *state = &self->state;
    if (state->players.count != self->count) {
        return problem_set(problem, "has %zu players, but the scenario has %zu", state->players.count, self->count);
    }
    if (state->fired.count != rule_count(self) ||
        state->teams.items[SIDE_RED].felt.count != emotion_count(self, SIDE_RED) ||
        state->teams.items[SIDE_BLUE].felt.count != emotion_count(self, SIDE_BLUE)) {
        return problem_set(problem, "counts other rules or emotions than the scenario has");
    }
    if (state->has_ruling && !ball_game_allows_ruling(self, state->ruling)) {
        return problem_set(problem, "the referee's ruling does not fit the period");
    }
    bool sound = audit_ball(self, problem);
    for (size_t i = 0; sound && i < self->count; i++) {
        sound = audit_player(self, i, problem);
    }
    return sound;
}

bool ball_game_load(ball_game_t *self, const ball_game_state_t *state, problem_t *problem)
{
    ball_game_t saved = *self;
    saved.state = *state;
    if (!ball_game_audit(&saved, problem)) {
        return false;
    }
    ball_game_copy_state(self, &saved);
    return true;
}
