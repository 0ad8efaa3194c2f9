#include "environment/ball_game.h"

enum { OWN_NUMBERS = PLAY_MODE_COUNT + 8, OTHER_NUMBERS = 3, GREATEST_LEAD = 10 };
enum { MATCH_NUMBERS = 5, PLAYER_NUMBERS = 6 }; /* of the state */

static size_t places_in_team(const ball_game_t *self)
{
    return (size_t)self->settings->team_size;
}

static bool spaces(const ball_game_t *self, const char *role, learner_spaces_t *out)
{
    *out = (learner_spaces_t){OWN_NUMBERS + OTHER_NUMBERS * (2 * places_in_team(self) - 1), .bound = 1,
                              .choices = ACTION_TYPE->count};
    return strcmp(role, PLAYER_ROLE) == 0;
}

static double lead_of(const ball_game_t *self, side_t side)
{
    return (double)(self->state.teams.items[side].goals - self->state.teams.items[side_against(side)].goals);
}

static float share_played(const ball_game_t *self)
{
    double duration_s = self->settings->duration_s;
    return (float)((double)self->state.played_ticks / self->tick_rate / (duration_s > 0 ? duration_s : 1));
}

/* In lengths and widths of the field, turned so that `side` heads for positive x. */
static float *write_offset(const ball_game_t *self, side_t side, vec2_t offset, float *out)
{
    *out++ = (float)(side_forward(side) * offset.x / self->settings->field.length);
    *out++ = (float)(side_forward(side) * offset.y / self->settings->field.width);
    return out;
}

/* The nearest `places` players of a side, of whom the earlier comes first in a tie. */
static float *write_others(const ball_game_t *self, arena_t *scratch, size_t own, side_t side, size_t places,
                           float *out)
{
    const ball_game_player_t *players = self->state.players.items;
    struct {
        double square;
        size_t player;
    } *sorted = arena_array(scratch, self->count, sizeof *sorted);
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (i == own || self->roster[i].side != side) {
            continue;
        }
        vec2_t offset = vec2_sub(players[i].at, players[own].at);
        double square = vec2_dot(offset, offset);
        size_t place = count++;
        for (; place > 0 && square < sorted[place - 1].square; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place].square = square;
        sorted[place].player = i;
    }
    for (size_t i = 0; i < count && i < places; i++) {
        const ball_game_player_t *other = &players[sorted[i].player];
        vec2_t offset = vec2_sub(other->at, players[own].at);
        *write_offset(self, self->roster[own].side, offset, &out[i * OTHER_NUMBERS]) = player_stands(other) ? 1 : -1;
    }
    return out + places * OTHER_NUMBERS;
}

static void observe(const ball_game_t *self, world_call_t *call, size_t agent, float *out)
{
    size_t own = self->player_of[agent];
    side_t side = self->roster[own].side;
    vec2_t at = self->state.players.items[own].at;
    out[ball_game_mode(self, own)] = 1;
    out += PLAY_MODE_COUNT;
    *out++ = ball_game_has_choice(self, own);
    *out++ = self->state.period == PERIOD_PLAYING ? 1 : 0;
    *out++ = share_played(self);
    *out++ = (float)(lead_of(self, side) / GREATEST_LEAD);
    out = write_offset(self, side, at, out);
    out = write_offset(self, side, vec2_sub(self->state.ball.at, at), out);
    out = write_others(self, call->scratch, own, side, places_in_team(self) - 1, out);
    write_others(self, call->scratch, own, side_against(side), places_in_team(self), out);
}

static void mask(const ball_game_t *self, world_call_t *call, size_t agent, bool *allowed)
{
    (void)call;
    play_mode_t mode = ball_game_mode(self, self->player_of[agent]);
    for (action_t action = 0; action < ACTION_TYPE->count; action++) {
        allowed[action] = mode_allows(mode, action);
    }
}

/* A learner chooses as often as a shipped player. An action that its mode does not allow leaves the choice open. */
static void act(ball_game_t *self, world_call_t *call, size_t agent, learner_move_t move)
{
    (void)call;
    size_t player = self->player_of[agent];
    if (ball_game_has_choice(self, player) && mode_allows(ball_game_mode(self, player), (action_t)move.choice)) {
        ball_game_play(self, player, &(play_t){.action = (action_t)move.choice});
    }
}

static double score(const ball_game_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    return lead_of(self, self->roster[self->player_of[agent]].side);
}

static size_t state_size(const ball_game_t *self)
{
    return MATCH_NUMBERS + PLAYER_NUMBERS * self->count;
}

static void state(const ball_game_t *self, world_call_t *call, float *out)
{
    (void)call;
    *out++ = self->state.period == PERIOD_PLAYING ? 1 : 0;
    *out++ = share_played(self);
    *out++ = (float)(lead_of(self, SIDE_RED) / GREATEST_LEAD);
    out = write_offset(self, SIDE_RED, self->state.ball.at, out);
    for (size_t i = 0; i < self->count; i++) {
        const ball_game_player_t *player = &self->state.players.items[i];
        out = write_offset(self, SIDE_RED, player->at, out);
        *out++ = (float)(player->velocity.x / self->settings->run_speed);
        *out++ = (float)(player->velocity.y / self->settings->run_speed);
        *out++ = player_stands(player);
        *out++ = self->state.ball.carrier == (int64_t)i ? 1 : 0;
    }
}

const world_learning_t ball_game_learning = {.spaces = spaces,
                                             .observe = observe,
                                             .mask = mask,
                                             .act = act,
                                             .score = score,
                                             .state_size = state_size,
                                             .state = state,
                                             .ticks_per_step = 5};
