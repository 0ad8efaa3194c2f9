#include "environment/ball_game.h"

#include <muster/maths.h>

static const double SPILL_SPEED = 7;     /* of a ball that is knocked loose */
static const double ROLLING_DRAG = 5;    /* m/s² */
static const double MARKED_CATCH = 0.75; /* what an opponent near the receiver leaves of the chance */

static double chance_at(odds_t odds, double distance, double reach)
{
    return odds.closest + (odds.farthest - odds.closest) * maths_min(distance / reach, 1);
}

/* For a tackle or a pick-up. Whoever fails loses some time. */
static bool try_for_ball(ball_game_t *self, world_call_t *call, size_t index, odds_t odds)
{
    ball_game_player_t *player = &self->state.players.items[index];
    double distance = vec2_distance(player->at, self->state.ball.at);
    double reach = self->settings->bands.near;
    bool succeeds = distance <= reach && random_unit(&call->random) < chance_at(odds, distance, reach);
    player->busy = succeeds ? 0 : ball_game_ticks(self, self->settings->recovery_s);
    return succeeds;
}

static void spill(ball_game_t *self, world_call_t *call)
{
    ball_game_hand_ball(self, NO_PLAYER);
    self->state.ball.velocity = vec2_polar(random_between(&call->random, -M_PI, M_PI), SPILL_SPEED);
}

static void tackle(ball_game_t *self, world_call_t *call, size_t tackler)
{
    size_t carrier = (size_t)self->state.ball.carrier;
    ball_game_tally_t *tally = &self->state.teams.items[self->roster[tackler].side];
    bool succeeds = try_for_ball(self, call, tackler, self->settings->tackle);
    tally->tackles++;
    ball_game_announce(self, call, succeeds ? INCIDENT_KIND_TACKLE_SUCCEEDED : INCIDENT_KIND_TACKLE_FAILED, tackler);
    ball_game_announce(self, call, succeeds ? INCIDENT_KIND_BROUGHT_DOWN : INCIDENT_KIND_ESCAPED, carrier);
    if (succeeds) {
        tally->tackles_won++;
        self->state.players.items[carrier].fallen = true;
        self->state.players.items[carrier].busy = ball_game_ticks(self, self->settings->recovery_s);
        spill(self, call);
    }
}

static void pick_up(ball_game_t *self, world_call_t *call, size_t player)
{
    bool succeeds = try_for_ball(self, call, player, self->settings->pickup);
    ball_game_announce(self, call, succeeds ? INCIDENT_KIND_PICKUP_SUCCEEDED : INCIDENT_KIND_PICKUP_FAILED, player);
    if (succeeds) {
        ball_game_hand_ball(self, (int64_t)player);
    }
}

/* Of the teammates in range, those ahead come first, and then whoever has the most room. `order` settles a tie. */
static size_t find_receiver(const ball_game_t *self, size_t thrower, const size_t *order)
{
    const ball_game_player_t *players = self->state.players.items;
    side_t side = self->roster[thrower].side;
    size_t best = NOBODY;
    bool best_is_in_front = false;
    double best_room = -1;
    for (const size_t *mate = order; mate < order + self->count; mate++) {
        vec2_t offset = vec2_sub(players[*mate].at, players[thrower].at);
        if (*mate == thrower || self->roster[*mate].side != side || !player_stands(&players[*mate]) ||
            vec2_length(offset) > self->settings->bands.mid_far) {
            continue;
        }
        bool is_in_front = offset.x * side_forward(side) > 0;
        double room = 0;
        ball_game_nearest(self, *mate, side_against(side), &room);
        if (is_in_front != best_is_in_front ? is_in_front : room > best_room) {
            best = *mate;
            best_is_in_front = is_in_front;
            best_room = room;
        }
    }
    return best;
}

static void throw_to(ball_game_t *self, size_t thrower, size_t receiver)
{
    if (receiver == NOBODY) {
        return;
    }
    ball_game_ball_t *ball = &self->state.ball;
    ball->carrier = (int64_t)receiver;
    ball->thrower = (int64_t)thrower;
    ball->thrown_from = ball->at;
    self->state.players.items[receiver].action = ACTION_NOTHING;
    self->state.teams.items[self->roster[thrower].side].throws++;
}

/* A tackle or a throw lapses while the ball is in the air. */
static void attempt(ball_game_t *self, world_call_t *call, size_t index, const size_t *order)
{
    ball_game_player_t *player = &self->state.players.items[index];
    action_t action = player->action;
    if (action == ACTION_GET_UP) {
        player->fallen = false;
        player->busy = ball_game_ticks(self, self->settings->recovery_s);
    } else if (action == ACTION_GET_BALL) {
        pick_up(self, call, index);
    } else if (action != ACTION_TACKLE && action != ACTION_THROW) {
        return;
    } else if (ball_is_held(&self->state.ball) && action == ACTION_TACKLE) {
        tackle(self, call, index);
    } else if (ball_is_held(&self->state.ball)) {
        throw_to(self, index, find_receiver(self, index, order));
    }
    player->action = ACTION_NOTHING;
}

void ball_game_settle_contests(ball_game_t *self, world_call_t *call)
{
    size_t *order = ARENA_NEW(call->scratch, size_t, self->count);
    random_order(&call->random, order, self->count);
    for (size_t i = 0; i < self->count; i++) {
        if (self->state.players.items[order[i]].busy == 0) {
            attempt(self, call, order[i], order);
        }
    }
}

static void land(ball_game_t *self, world_call_t *call)
{
    const ball_game_settings_t *settings = self->settings;
    const ball_game_ball_t ball = self->state.ball;
    side_t side = self->roster[ball.carrier].side;
    double room = 0;
    ball_game_nearest(self, (size_t)ball.carrier, side_against(side), &room);
    double chance = chance_at(settings->throw, vec2_distance(ball.thrown_from, ball.at), settings->bands.mid_far) *
                    (room <= settings->bands.near ? MARKED_CATCH : 1);
    bool is_caught = random_unit(&call->random) < chance;
    ball_game_announce(self, call, is_caught ? INCIDENT_KIND_THROW_SUCCEEDED : INCIDENT_KIND_THROW_FAILED,
                       (size_t)ball.thrower);
    if (is_caught) {
        self->state.teams.items[side].catches++;
        ball_game_hand_ball(self, ball.carrier);
    } else {
        spill(self, call);
    }
}

static void fly(ball_game_t *self, world_call_t *call)
{
    ball_game_ball_t *ball = &self->state.ball;
    vec2_t target = self->state.players.items[ball->carrier].at;
    double stride = self->settings->throw_speed / self->tick_rate;
    if (vec2_distance(ball->at, target) > stride) {
        ball->at = ball_game_confine(self, vec2_step(ball->at, vec2_unit(vec2_sub(target, ball->at)), stride));
    } else {
        ball->at = target;
        land(self, call);
    }
}

/* The ball rebounds from the edge of the field. */
static void roll(ball_game_t *self)
{
    ball_game_ball_t *ball = &self->state.ball;
    vec2_t unbounded = vec2_step(ball->at, ball->velocity, 1 / self->tick_rate);
    ball->at = ball_game_confine(self, unbounded);
    ball->velocity.x *= ball->at.x == unbounded.x ? 1 : -1;
    ball->velocity.y *= ball->at.y == unbounded.y ? 1 : -1;
    ball->velocity =
        vec2_limit(ball->velocity, maths_max(0, vec2_length(ball->velocity) - ROLLING_DRAG / self->tick_rate));
}

void ball_game_move_ball(ball_game_t *self, world_call_t *call)
{
    ball_game_ball_t *ball = &self->state.ball;
    if (ball->carrier == NO_PLAYER) {
        roll(self);
    } else if (ball_is_held(ball)) {
        ball->at = self->state.players.items[ball->carrier].at;
    } else {
        fly(self, call);
    }
}
