#include "environment/gbots.h"

/* In m/s. */
static const double idle_drift_speed = 0.1;

typedef struct {
    gbots_t *game;
    world_call_t *call;
} touch_context_t;

static void note_landing(bot_t *bot, size_t planet)
{
    gbots_bot_state_t *state = bot->state;
    state->tally.crossings += state->has_planet && state->planet != (int64_t)planet;
    state->has_planet = true;
    state->planet = (int64_t)planet;
}

static void note_hit(const touch_context_t *touches, bot_t *victim, rock_t *rock)
{
    gbots_t *self = touches->game;
    bot_t *thrower = &self->bots[rock->state->bot];
    if (rock->state->status != GBOTS_ROCK_STATUS_THROWN || thrower == victim) {
        return;
    }
    rock->state->status = GBOTS_ROCK_STATUS_LOOSE;
    thrower->state->tally.hits++;
    victim->state->tally.hits_taken++;
    gbots_hit_t hit = {thrower->name, victim->name};
    world_send(touches->call, MUSTER_INFORM, self->cast->actors[self->referee].name, gbots_hit_content(&hit));
}

static void note_touch(void *context, size_t a, size_t b)
{
    const touch_context_t *touches = context;
    gbots_t *self = touches->game;
    size_t first_bot = self->field.planet_count;
    size_t first_rock = first_bot + self->bot_count;
    if (a < first_bot && b < first_rock) {
        note_landing(&self->bots[b - first_bot], a);
    } else if (a >= first_bot && a < first_rock && b >= first_rock) {
        note_hit(touches, &self->bots[a - first_bot], &self->rocks[b - first_rock]);
    }
}

static bool recover(const gbots_t *self, body_t *body, random_t *random)
{
    return !body->absent && gbots_is_out_of_bounds(self, body) &&
           gbots_scatter(self, body, random_below(random, self->field.planet_count), random);
}

/* An arm that nothing points turns with its bot, as a person who steers it by keys expects. */
static void follow_bot(const gbots_t *self, bot_t *bot, double was_facing, random_t *random)
{
    gbots_bot_state_t *state = bot->state;
    if (!state->steering.has_aim_deg) {
        state->aim = remainder(state->aim + (bot->body->angle - was_facing), 2 * M_PI);
    }
    if (recover(self, bot->body, random)) {
        state->has_planet = false;
    }
}

/* The top of a flight is no stop. Where nothing pulls, only the air slows a rock, and never quite to nothing. */
static bool has_stopped(const gbots_t *self, const body_t *body)
{
    return self->field.law == GRAVITY_NONE ? vec2_length(body->velocity) < idle_drift_speed
                                           : gbots_is_at_rest(self, body);
}

static void follow_rock(const gbots_t *self, rock_t *rock, random_t *random)
{
    const body_t *holder = self->bots[rock->state->bot].body;
    if (rock->state->status == GBOTS_ROCK_STATUS_HELD) {
        rock->body->at = holder->at;
        rock->body->velocity = holder->velocity;
        return;
    }
    bool is_thrown = rock->state->status == GBOTS_ROCK_STATUS_THROWN;
    if (recover(self, rock->body, random) || (is_thrown && has_stopped(self, rock->body))) {
        rock->state->status = GBOTS_ROCK_STATUS_LOOSE;
    }
    rock->state->leaving = rock->state->leaving && body_gap(holder, rock->body) < 0;
}

void gbots_step(gbots_t *self, world_call_t *call)
{
    if (self->state.referee_down || self->state.has_result || gbots_awaits_person(self)) {
        return;
    }
    double angles[GBOTS_MAX_BOTS] = {0};
    for (size_t i = 0; i < self->bot_count; i++) {
        angles[i] = self->bots[i].body->angle;
    }
    gbots_actuate(self, &call->random);

    touch_context_t touches = {self, call};
    self->space.touched = note_touch;
    self->space.context = &touches;
    space_step(&self->space, 1 / self->tick_rate);
    self->space.context = NULL;
    self->state.ticks_played++;
    if (self->field.moves) {
        gbots_update_field(self);
    }

    for (size_t i = 0; i < self->bot_count; i++) {
        follow_bot(self, &self->bots[i], angles[i], &call->random);
    }
    for (size_t i = 0; i < self->rock_count; i++) {
        follow_rock(self, &self->rocks[i], &call->random);
    }
    gbots_mark_bodies(self);
}
