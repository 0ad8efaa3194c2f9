#include "environment/percepts.h"

/* While the ball is in the air everybody carries on, and chooses afresh when it lands. */
static bool has_choice(const match_t *self, size_t index)
{
    const match_state_t *state = &self->state;
    return state->period == PERIOD_PLAYING && !state->referee_absent && state->ball.thrower == NO_PLAYER &&
           state->players.items[index].wait == 0 && state->players.items[index].busy == 0;
}

static outlook_t *outlook_of(const match_t *self, arena_t *scratch, size_t index)
{
    const match_ball_t *ball = &self->state.ball;
    vec2_t at = self->state.players.items[index].at;
    side_t side = self->shirts[index].side;
    side_t attackers = ball->carrier == NO_PLAYER ? side : self->shirts[ball->carrier].side;
    outlook_t *outlook = ARENA_NEW(scratch, outlook_t, 1);
    *outlook = (outlook_t){.mode = match_mode(self, index),
                           .at = at,
                           .to_ball = vec2_distance(at, ball->at),
                           .to_goal = match_to_goal(self, attackers, at),
                           .ball_to_goal = match_to_goal(self, attackers, ball->at)};
    match_nearest(self, index, side_against(side), &outlook->to_opponent);
    match_nearest(self, index, side, &outlook->to_teammate);
    return outlook;
}

static pitch_t *pitch_of(const match_t *self, arena_t *scratch)
{
    const match_ball_t *ball = &self->state.ball;
    pitch_t *pitch = ARENA_NEW(scratch, pitch_t, 1);
    *pitch = (pitch_t){.ball = ball->at,
                       .carrier = ball->carrier == NO_PLAYER ? NULL : self->shirts[ball->carrier].name,
                       .players = {ARENA_NEW(scratch, figure_t, self->count), self->count}};
    for (size_t i = 0; i < self->count; i++) {
        const match_player_t *player = &self->state.players.items[i];
        pitch->players.items[i] =
            (figure_t){self->shirts[i].name, self->shirts[i].side, player->at, player->velocity, player_stands(player)};
    }
    return pitch;
}

static standing_t *standing_of(const match_t *self, arena_t *scratch)
{
    const match_state_t *state = &self->state;
    standing_t *standing = ARENA_NEW(scratch, standing_t, 1);
    *standing = (standing_t){.period = state->period,
                             .period_s = (double)state->period_ticks / self->tick_rate,
                             .played_s = (double)state->played_ticks / self->tick_rate,
                             .red = state->teams.items[SIDE_RED].goals,
                             .blue = state->teams.items[SIDE_BLUE].goals};
    return standing;
}

content_t match_sense(const match_t *self, arena_t *scratch, size_t agent, const type_t *topic)
{
    if (topic == STANDING_TYPE) {
        return standing_content(standing_of(self, scratch));
    }
    if (topic == PITCH_TYPE) {
        return pitch_content(pitch_of(self, scratch));
    }
    size_t player = self->player_of[agent];
    return player != NOBODY && has_choice(self, player) ? outlook_content(outlook_of(self, scratch, player))
                                                        : (content_t){0};
}
