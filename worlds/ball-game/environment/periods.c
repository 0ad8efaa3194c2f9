#include "environment/ball_game.h"

/* Each place has a lane of its own, and neighbours stand in different rows. Blue's places are red's, rotated by half a
 * turn. */
static vec2_t place_of(const ball_game_t *self, side_t side, size_t place)
{
    const field_size_t *field = &self->settings->field;
    size_t size = self->team_sizes[side];
    size_t rows = (size_t)ceil(sqrt((double)size / 2));
    size_t from_wing = place < size - 1 - place ? place : size - 1 - place;
    vec2_t red = {-(field->length / 2 - field->zone) * (double)(from_wing % rows + 1) / (double)(rows + 1),
                  field->width * (((double)place + 0.5) / (double)size - 0.5)};
    return vec2_scale(red, side_forward(side));
}

static void draw_homes(ball_game_t *self, random_t *random, arena_t *scratch)
{
    size_t *order = ARENA_NEW(scratch, size_t, self->count);
    size_t placed[SIDE_COUNT] = {0};
    random_order(random, order, self->count);
    for (size_t i = 0; i < self->count; i++) {
        side_t side = self->roster[order[i]].side;
        self->state.players.items[order[i]].home = place_of(self, side, placed[side]++);
    }
}

static void send_home(ball_game_t *self)
{
    for (size_t i = 0; i < self->count; i++) {
        ball_game_player_t *player = &self->state.players.items[i];
        *player = (ball_game_player_t){
            .at = player->home, .home = player->home, .absent = player->absent, .levels = player->levels};
    }
    self->state.ball.at = (vec2_t){0, 0};
    ball_game_hand_ball(self, NO_PLAYER);
}

void ball_game_line_up(ball_game_t *self, random_t *random, arena_t *scratch)
{
    draw_homes(self, random, scratch);
    send_home(self);
}

static void begin(ball_game_t *self, period_t period)
{
    self->state.period = period;
    self->state.period_ticks = 0;
}

/* After a goal, one of the team that conceded it is drawn to start with the ball. */
static void kick_off(ball_game_t *self, world_call_t *call)
{
    send_home(self);
    uint64_t candidates = 0;
    for (size_t i = 0; self->state.has_conceded && i < self->count; i++) {
        if (self->roster[i].side == self->state.conceded && !self->state.players.items[i].absent &&
            random_below(&call->random, ++candidates) == 0) {
            ball_game_hand_ball(self, (int64_t)i);
        }
    }
    begin(self, PERIOD_PLAYING);
}

static void award_goal(ball_game_t *self, world_call_t *call)
{
    size_t scorer = (size_t)self->state.ball.carrier;
    side_t side = self->roster[scorer].side;
    self->state.teams.items[side].goals++;
    self->state.has_conceded = true;
    self->state.conceded = side_against(side);
    ball_game_announce(self, call, INCIDENT_KIND_GOAL, scorer);
    ball_game_hand_ball(self, NO_PLAYER);
    begin(self, PERIOD_STOPPED);
}

bool ball_game_allows_ruling(const ball_game_t *self, ruling_t ruling)
{
    return ruling == RULING_FULL_TIME || self->state.period == (ruling == RULING_GOAL ? PERIOD_SCORED : PERIOD_STOPPED);
}

static void obey_referee(ball_game_t *self, world_call_t *call)
{
    self->state.has_ruling = false;
    if (self->state.ruling == RULING_KICK_OFF) {
        kick_off(self, call);
    } else if (self->state.ruling == RULING_GOAL) {
        award_goal(self, call);
    } else {
        begin(self, PERIOD_OVER);
    }
}

static void count_down(ball_game_t *self)
{
    for (size_t i = 0; i < self->count; i++) {
        ball_game_player_t *player = &self->state.players.items[i];
        player->wait -= player->wait > 0;
        player->busy -= player->busy > 0;
    }
}

static void play(ball_game_t *self, world_call_t *call)
{
    const ball_game_ball_t *ball = &self->state.ball;
    ball_game_settle_contests(self, call);
    ball_game_move_players(self, call->scratch);
    ball_game_move_ball(self, call);
    count_down(self);
    ball_game_count_tick(self);
    if (ball_is_held(ball) && ball_game_to_goal(self, self->roster[ball->carrier].side, ball->at) == 0) {
        begin(self, PERIOD_SCORED);
    }
}

void ball_game_step(ball_game_t *self, world_call_t *call)
{
    if (self->state.has_ruling) {
        obey_referee(self, call);
        return;
    }
    if (self->state.referee_absent) {
        return;
    }
    self->state.period_ticks++;
    if (self->state.period == PERIOD_PLAYING) {
        play(self, call);
    } else if (self->state.period == PERIOD_STOPPED) {
        ball_game_move_players(self, call->scratch);
    }
}
