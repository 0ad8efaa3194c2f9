#include "environment/ball_game.h"

#include <muster/names.h>

static double team_level(const ball_game_t *self, side_t side, size_t emotion)
{
    double sum = 0;
    for (size_t i = 0; i < self->count; i++) {
        sum += self->roster[i].side == side ? self->state.players.items[i].levels.items[emotion] : 0;
    }
    return sum / (double)self->team_sizes[side];
}

void ball_game_count_tick(ball_game_t *self)
{
    ball_game_state_t *state = &self->state;
    state->played_ticks++;
    if (state->ball.carrier != NO_PLAYER) {
        state->teams.items[self->roster[state->ball.carrier].side].held_ticks++;
    }
    for (side_t side = SIDE_RED; side <= SIDE_BLUE; side++) {
        for (size_t i = 0; i < state->teams.items[side].felt.count; i++) {
            state->teams.items[side].felt.items[i] += team_level(self, side, i);
        }
    }
}

void ball_game_count_rule(ball_game_t *self, side_t side, const char *rule)
{
    const rules_t *rules = rules_of(self->settings, side);
    size_t place = rule ? names_find(rules->reactive.names, rules->reactive.count, rule) : rules->reactive.count;
    if (place < rules->reactive.count) {
        self->state.fired.items[ball_game_first_rule(self, side) + place]++;
    } else {
        self->state.teams.items[side].unmatched++;
    }
}

static double share(double part, int64_t whole)
{
    return whole > 0 ? part / (double)whole : 0;
}

static ball_game_team_metrics_t measure_team(const ball_game_t *self, side_t side, arena_t *scratch)
{
    const ball_game_tally_t *own = &self->state.teams.items[side];
    const ball_game_tally_t *other = &self->state.teams.items[side_against(side)];
    const char **names = rules_of(self->settings, side)->emotions.names;
    size_t count = own->felt.count;
    ball_game_team_metrics_t team = {.goals = own->goals,
                                     .lead = own->goals - other->goals,
                                     .throws = own->throws,
                                     .catches = own->catches,
                                     .tackles = own->tackles,
                                     .tackles_won = own->tackles_won,
                                     .possession = share((double)own->held_ticks, own->held_ticks + other->held_ticks),
                                     .unmatched = own->unmatched,
                                     .emotions = {ARENA_NEW(scratch, double, count), count, names},
                                     .mean_emotions = {ARENA_NEW(scratch, double, count), count, names}};
    for (size_t i = 0; i < count; i++) {
        team.emotions.items[i] = team_level(self, side, i);
        team.mean_emotions.items[i] = share(own->felt.items[i], self->state.played_ticks);
    }
    return team;
}

/* Rules of the same name count together, whichever team has them. */
static void add_rules(const ball_game_t *self, side_t side, ball_game_metrics_t *metrics)
{
    const rules_t *rules = rules_of(self->settings, side);
    for (size_t i = 0; i < rules->reactive.count; i++) {
        size_t place = names_find(metrics->rules.names, metrics->rules.count, rules->reactive.names[i]);
        metrics->rules.count += place == metrics->rules.count;
        metrics->rules.names[place] = rules->reactive.names[i];
        metrics->rules.items[place] += self->state.fired.items[ball_game_first_rule(self, side) + i];
    }
}

content_t ball_game_metrics(const ball_game_t *self, arena_t *scratch)
{
    const ball_game_state_t *state = &self->state;
    ball_game_metrics_t *metrics = ARENA_NEW(scratch, ball_game_metrics_t, 1);
    *metrics = (ball_game_metrics_t){.period = state->period,
                                     .played_s = (double)state->played_ticks / self->tick_rate,
                                     .teams = {ARENA_NEW(scratch, ball_game_team_metrics_t, SIDE_COUNT), SIDE_COUNT,
                                               ARENA_NEW(scratch, const char *, SIDE_COUNT)},
                                     .rules = {ARENA_NEW(scratch, int64_t, state->fired.count), 0,
                                               ARENA_NEW(scratch, const char *, state->fired.count)}};
    for (side_t side = SIDE_RED; side <= SIDE_BLUE; side++) {
        ball_game_team_metrics_t team = metrics->teams.items[side] = measure_team(self, side, scratch);
        metrics->teams.names[side] = side_name(side);
        metrics->goals += team.goals;
        metrics->throws += team.throws;
        metrics->tackles += team.tackles;
        if (state->period == PERIOD_OVER && team.lead > 0) {
            metrics->winner = side_name(side);
        }
        add_rules(self, side, metrics);
    }
    return ball_game_metrics_content(metrics);
}
