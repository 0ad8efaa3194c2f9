#include "environment/ball_game.h"

#include <muster/maths.h>
#include <muster/ticks.h>

play_mode_t ball_game_mode(const ball_game_t *self, size_t player)
{
    int64_t carrier = self->state.ball.carrier;
    if (self->state.players.items[player].fallen) {
        return PLAY_MODE_FALLEN;
    }
    if (carrier == NO_PLAYER) {
        return PLAY_MODE_FREE;
    }
    if ((size_t)carrier == player) {
        return PLAY_MODE_CARRYING;
    }
    return self->roster[carrier].side == self->roster[player].side ? PLAY_MODE_ATTACKING : PLAY_MODE_DEFENDING;
}

double ball_game_to_goal(const ball_game_t *self, side_t attackers, vec2_t point)
{
    const field_size_t *field = &self->settings->field;
    return maths_max(0, field->length / 2 - field->zone - side_forward(attackers) * point.x);
}

size_t ball_game_nearest(const ball_game_t *self, size_t player, side_t side, double *distance)
{
    const ball_game_player_t *players = self->state.players.items;
    size_t nearest = NOBODY;
    double least = (double)OUT_OF_SIGHT * OUT_OF_SIGHT;
    for (size_t i = 0; i < self->count; i++) {
        vec2_t apart = vec2_sub(players[i].at, players[player].at);
        if (i != player && self->roster[i].side == side && player_stands(&players[i]) &&
            vec2_dot(apart, apart) < least) {
            nearest = i;
            least = vec2_dot(apart, apart);
        }
    }
    *distance = sqrt(least);
    return nearest;
}

vec2_t ball_game_confine(const ball_game_t *self, vec2_t point)
{
    vec2_t corner = {self->settings->field.length / 2, self->settings->field.width / 2};
    return (vec2_t){maths_max(-corner.x, maths_min(point.x, corner.x)),
                    maths_max(-corner.y, maths_min(point.y, corner.y))};
}

int64_t ball_game_ticks(const ball_game_t *self, double seconds)
{
    return ticks_nearest(seconds, self->tick_rate);
}

size_t ball_game_first_rule(const ball_game_t *self, side_t side)
{
    return side == SIDE_RED ? 0 : rules_of(self->settings, SIDE_RED)->reactive.count;
}

void ball_game_hand_ball(ball_game_t *self, int64_t carrier)
{
    ball_game_ball_t *ball = &self->state.ball;
    *ball = (ball_game_ball_t){.at = carrier == NO_PLAYER ? ball->at : self->state.players.items[carrier].at,
                               .carrier = carrier,
                               .thrower = NO_PLAYER};
    for (size_t i = 0; i < self->count; i++) {
        self->state.players.items[i].action = ACTION_NOTHING;
        self->state.players.items[i].wait = 0;
    }
}

void ball_game_announce(const ball_game_t *self, world_call_t *call, incident_kind_t event, size_t player)
{
    incident_t incident = {event, self->roster[player].name, self->roster[player].side};
    world_send(call, MUSTER_INFORM, ALL_PLAYERS, incident_content(&incident));
}

/* While the ball is in the air everybody carries on, and chooses afresh when it lands. */
bool ball_game_has_choice(const ball_game_t *self, size_t player)
{
    const ball_game_state_t *state = &self->state;
    return state->period == PERIOD_PLAYING && !state->referee_absent && state->ball.thrower == NO_PLAYER &&
           state->players.items[player].wait == 0 && state->players.items[player].busy == 0;
}

void ball_game_play(ball_game_t *self, size_t player, const play_t *play)
{
    self->state.players.items[player].action = play->action;
    self->state.players.items[player].wait = ball_game_ticks(self, self->settings->decision_s);
    ball_game_count_rule(self, self->roster[player].side, play->rule);
}
