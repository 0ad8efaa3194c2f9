#include "environment/ball_game.h"

static outlook_t *outlook_of(const ball_game_t *self, arena_t *scratch, size_t index)
{
    const ball_game_ball_t *ball = &self->state.ball;
    vec2_t at = self->state.players.items[index].at;
    side_t side = self->roster[index].side;
    side_t attackers = ball->carrier == NO_PLAYER ? side : self->roster[ball->carrier].side;
    outlook_t *outlook = ARENA_NEW(scratch, outlook_t, 1);
    *outlook = (outlook_t){.mode = ball_game_mode(self, index),
                           .at = at,
                           .to_ball = vec2_distance(at, ball->at),
                           .to_goal = ball_game_to_goal(self, attackers, at),
                           .ball_to_goal = ball_game_to_goal(self, attackers, ball->at)};
    ball_game_nearest(self, index, side_against(side), &outlook->to_opponent);
    ball_game_nearest(self, index, side, &outlook->to_teammate);
    return outlook;
}

static pitch_t *pitch_of(const ball_game_t *self, arena_t *scratch)
{
    const ball_game_ball_t *ball = &self->state.ball;
    pitch_t *pitch = ARENA_NEW(scratch, pitch_t, 1);
    *pitch = (pitch_t){.ball = ball->at,
                       .carrier = ball->carrier == NO_PLAYER ? NULL : self->roster[ball->carrier].name,
                       .players = {ARENA_NEW(scratch, figure_t, self->count), self->count}};
    for (size_t i = 0; i < self->count; i++) {
        const ball_game_player_t *player = &self->state.players.items[i];
        pitch->players.items[i] =
            (figure_t){self->roster[i].name, self->roster[i].side, player->at, player->velocity, player_stands(player)};
    }
    return pitch;
}

static standing_t *standing_of(const ball_game_t *self, arena_t *scratch)
{
    const ball_game_state_t *state = &self->state;
    standing_t *standing = ARENA_NEW(scratch, standing_t, 1);
    *standing = (standing_t){.period = state->period,
                             .period_s = (double)state->period_ticks / self->tick_rate,
                             .played_s = (double)state->played_ticks / self->tick_rate,
                             .red = state->teams.items[SIDE_RED].goals,
                             .blue = state->teams.items[SIDE_BLUE].goals};
    return standing;
}

content_t ball_game_sense(const ball_game_t *self, world_call_t *call, size_t agent, const type_t *topic)
{
    arena_t *scratch = call->scratch;
    if (topic == STANDING_TYPE) {
        return standing_content(standing_of(self, scratch));
    }
    if (topic == PITCH_TYPE) {
        return pitch_content(pitch_of(self, scratch));
    }
    size_t player = self->player_of[agent];
    return player != NOBODY && ball_game_has_choice(self, player) ? outlook_content(outlook_of(self, scratch, player))
                                                                  : (content_t){0};
}
