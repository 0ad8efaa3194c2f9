#include "environment/gbots.h"

#include <muster/maths.h>

/* In radians a second. */
static const double arm_speed = 2;

void bot_steer(bot_t *self, const gbots_steering_t *steering)
{
    const gbots_steering_t *last = &self->state->steering;

    /* A mouse that lies still repeats its direction, and must not undo what the keys have turned since. */
    if (steering->has_aim_deg && (!last->has_aim_deg || last->aim_deg != steering->aim_deg)) {
        self->state->aim = remainder(to_radians(steering->aim_deg), 2 * M_PI);
    }
    self->state->reaching |= gbots_is_down(steering->pick_up);
    self->state->steering = *steering;
}

void gbots_handle_steering(gbots_t *self, world_call_t *call, size_t sender, const message_t *request)
{
    bot_t *bot = gbots_bot_of(self, sender);
    if (!bot || bot_is_ejected(bot)) {
        world_refuse(call, request, bot ? "your bot has been ejected" : "only a player steers a bot");
        return;
    }
    bot_steer(bot, as_gbots_steering(request));
    gbots_stop_awaiting(self, call, bot);
}

void bot_let_go(bot_t *self)
{
    self->state->steering = (gbots_steering_t){.power = 1};
    self->state->reaching = false;
    self->state->launch_charge = self->state->throw_charge = 0;
}

/* Charges while the button is down. Once it is up, returns the share of a full charge that is fired. */
static double work_charger(const gbots_t *self, const bot_t *bot, double button, double *charge)
{
    if (gbots_is_down(button)) {
        double gained = *charge + 1 / (self->settings->bot.charge_s * self->tick_rate);
        *charge = gained > 1 - 1e-9 ? 1 : gained;
        return 0;
    }
    double fired = maths_min(*charge, bot->state->steering.power);
    *charge = 0;
    return fired;
}

/* The rock sets off from the bot's centre, so nothing can be in the way of the arm. */
static void work_arm(const gbots_t *self, bot_t *bot, const rock_t *rock)
{
    double fired = work_charger(self, bot, bot->state->steering.throw, &bot->state->throw_charge);
    if (fired > 0) {
        vec2_t gain = vec2_polar(bot->state->aim, fired * self->settings->bot.throw_speed);
        rock->body->velocity = vec2_add(bot->body->velocity, gain);
        rock->state->status = GBOTS_ROCK_STATUS_THROWN;
        bot->state->tally.throws++;
    }
}

static void pick_up(gbots_t *self, const bot_t *bot)
{
    const gbots_chassis_t *chassis = &self->settings->bot;
    rock_t *nearest = NULL;
    double least = chassis->reach;
    for (rock_t *rock = self->rocks; rock < self->rocks + self->rock_count; rock++) {
        double gap = body_gap(bot->body, rock->body);
        if (gap <= least && rock->state->status != GBOTS_ROCK_STATUS_HELD &&
            gbots_can_lift(chassis, rock->body->radius) &&
            vec2_distance(rock->body->velocity, bot->body->velocity) <= chassis->catch_speed) {
            nearest = rock;
            least = gap;
        }
    }
    if (nearest) {
        *nearest->state = (gbots_rock_state_t){GBOTS_ROCK_STATUS_HELD, bot - self->bots, .leaving = true};
        nearest->body->spin = 0;
    }
}

static void work_legs(const gbots_t *self, bot_t *bot)
{
    const gbots_chassis_t *chassis = &self->settings->bot;
    const gbots_steering_t *steering = &bot->state->steering;
    body_t *body = bot->body;
    bool grounded = gbots_is_grounded(self, bot->body);
    double fired = work_charger(self, bot, steering->launch, &bot->state->launch_charge);
    if (fired > 0 && grounded) {
        body->velocity = vec2_add(body->velocity, vec2_polar(bot->state->aim, fired * chassis->launch_speed));
        bot->state->tally.launches++;
    }
    body->spin = -steering->drive * chassis->drive_speed / body->radius;

    /* Without weight a wheel has no grip, so the thrusters must do. */
    bool thrusts = !grounded || self->field.law == GRAVITY_NONE;
    body->thrust = vec2_scale(gbots_thrust(steering, bot_up(bot)), thrusts ? chassis->thrust : 0);
}

static void actuate(gbots_t *self, bot_t *bot)
{
    gbots_bot_state_t *state = bot->state;
    state->aim = remainder(state->aim + state->steering.turn * arm_speed / self->tick_rate, 2 * M_PI);
    const rock_t *held = gbots_rock_held(self, bot);
    if (held) {
        work_arm(self, bot, held);
    } else if (state->reaching || gbots_is_down(state->steering.pick_up)) {
        pick_up(self, bot);
    }
    state->reaching = false;
    work_legs(self, bot);
}

void gbots_actuate(gbots_t *self, random_t *random)
{
    size_t order[GBOTS_MAX_BOTS];
    random_order(random, order, self->bot_count);
    for (size_t i = 0; i < self->bot_count; i++) {
        if (!bot_is_ejected(&self->bots[order[i]])) {
            actuate(self, &self->bots[order[i]]);
        }
    }
    gbots_mark_bodies(self);
}
