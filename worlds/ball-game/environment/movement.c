#include "environment/ball_game.h"

#include <muster/maths.h>

static const double ACCELERATION = 18; /* m/s² */
static const double BRAKING_S = 0.25;  /* a player slows down once its target is this close */
static const double SEPARATION = 1.6;  /* closer than this, two players give way to each other */
static const double LONGEST_LEAD_S = 1;

/* Straight for the zone, but swerving from the nearest opponent if that one is in the way. */
static vec2_t carriers_target(const ball_game_t *self, size_t index)
{
    const ball_game_player_t *players = self->state.players.items;
    side_t side = self->roster[index].side;
    double wary = self->settings->bands.mid_near;
    vec2_t ahead = {side_forward(side) * wary, 0};
    double distance = 0;
    size_t opponent = ball_game_nearest(self, index, side_against(side), &distance);
    if (distance < wary) {
        vec2_t away = vec2_sub(players[index].at, players[opponent].at);
        ahead.y = vec2_dot(away, ahead) < 0 ? ((away.y > 0) - (away.y < 0)) * (wary - distance) : 0;
    }
    return vec2_add(players[index].at, ahead);
}

/* Where the carrier will be by the time that the chaser has come this far. */
static vec2_t interception(const ball_game_t *self, const ball_game_player_t *chaser)
{
    const ball_game_player_t *carrier = &self->state.players.items[self->state.ball.carrier];
    double lead_s = maths_min(vec2_distance(chaser->at, carrier->at) / self->settings->run_speed, LONGEST_LEAD_S);
    return vec2_step(carrier->at, carrier->velocity, lead_s + BRAKING_S);
}

/* Halfway from the ball to the zone, and a little towards the player's own lane, so that defenders form a line. */
static vec2_t cover(const ball_game_t *self, size_t index)
{
    side_t attackers = side_against(self->roster[index].side);
    vec2_t ball = self->state.ball.at;
    return (vec2_t){ball.x + side_forward(attackers) * ball_game_to_goal(self, attackers, ball) / 2,
                    (2 * ball.y + self->state.players.items[index].home.y) / 3};
}

static vec2_t target_of(const ball_game_t *self, size_t index)
{
    const ball_game_player_t *player = &self->state.players.items[index];
    const ball_game_ball_t *ball = &self->state.ball;
    double stretch = self->settings->bands.mid_near;
    switch (player->action) {
    case ACTION_RUN:
        return ball->carrier == (int64_t)index
                   ? carriers_target(self, index)
                   : (vec2_t){player->at.x + side_forward(self->roster[index].side) * stretch, player->home.y};
    case ACTION_SUPPORT:
        return vec2_add(ball->at, vec2_limit(vec2_sub(player->at, ball->at), stretch / 2));
    case ACTION_CHASE:
        return interception(self, player);
    case ACTION_RETREAT:
        return cover(self, index);
    case ACTION_GO_TO_BALL:
        return ball->at;
    default:
        return player->at;
    }
}

static vec2_t desired_velocity(const ball_game_t *self, size_t index)
{
    const ball_game_player_t *player = &self->state.players.items[index];
    if (!player_stands(player) || player->busy > 0) {
        return (vec2_t){0, 0};
    }
    vec2_t target = self->state.period == PERIOD_STOPPED ? player->home : target_of(self, index);
    double speed = self->state.ball.carrier == (int64_t)index ? self->settings->carry_speed : self->settings->run_speed;
    vec2_t way = vec2_sub(ball_game_confine(self, target), player->at);
    return vec2_limit(vec2_scale(way, maths_min(1 / BRAKING_S, self->tick_rate)), speed);
}

static void separate(const ball_game_t *self, vec2_t *desired)
{
    const ball_game_player_t *players = self->state.players.items;
    for (size_t i = 0; i < self->count; i++) {
        for (size_t j = 0; j < i && player_stands(&players[i]); j++) {
            vec2_t apart = vec2_sub(players[i].at, players[j].at);
            if (vec2_dot(apart, apart) < SEPARATION * SEPARATION && player_stands(&players[j])) {
                double urge = 2 * self->settings->run_speed * (1 - vec2_length(apart) / SEPARATION);
                desired[i] = vec2_step(desired[i], vec2_unit(apart), urge);
                desired[j] = vec2_step(desired[j], vec2_unit(apart), -urge);
            }
        }
    }
}

void ball_game_move_players(ball_game_t *self, arena_t *scratch)
{
    vec2_t *desired = ARENA_NEW(scratch, vec2_t, self->count);
    for (size_t i = 0; i < self->count; i++) {
        desired[i] = desired_velocity(self, i);
    }
    separate(self, desired);
    double top_speed = maths_max(self->settings->run_speed, self->settings->carry_speed);
    for (size_t i = 0; i < self->count; i++) {
        ball_game_player_t *player = &self->state.players.items[i];
        vec2_t change = vec2_sub(vec2_limit(desired[i], top_speed), player->velocity);
        player->velocity = vec2_add(player->velocity, vec2_limit(change, ACCELERATION / self->tick_rate));
        player->at = ball_game_confine(self, vec2_step(player->at, player->velocity, 1 / self->tick_rate));
    }
}
