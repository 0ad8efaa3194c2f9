#include "agents/player/fsm.h"

/* How long it pursues a rock before giving up, and how often it looks for a better one. */
static const double give_up_s = 12;
static const double rethink_s = 1;

/* The estimated cost of each m/s of a rock's speed, and how much better another rock must be to replace it. */
static const double chase_s = 0.4;
static const double loyalty_s = 0.5;

static bool is_available(const situation_t *situation, int64_t index)
{
    if (index < 0 || index >= (int64_t)situation->sky->rocks.count) {
        return false;
    }
    const gbots_rock_t *rock = &situation->sky->rocks.items[index];
    return rock->status != GBOTS_ROCK_STATUS_HELD && !situation_fears(situation, rock) &&
           gbots_can_lift(situation->chassis, rock->radius);
}

static double cost_of(const situation_t *situation, int64_t index)
{
    const player_intention_t *intention = situation->intention;
    const gbots_rock_t *rock = &situation->sky->rocks.items[index];
    return travel_time(situation, rock->at) +
           chase_s * vec2_distance(rock->velocity, gravity_ground_velocity(situation->field, rock->at)) +
           (intention->has_shunned && intention->shunned == index ? give_up_s : 0) -
           (intention->has_rock && intention->rock == index ? loyalty_s : 0);
}

static bool choose_rock(const situation_t *situation)
{
    player_intention_t *intention = situation->intention;
    int64_t best = -1;
    double least = INFINITY;
    for (int64_t i = 0; i < (int64_t)situation->sky->rocks.count; i++) {
        double cost = is_available(situation, i) ? cost_of(situation, i) : INFINITY;
        if (cost < least) {
            best = i;
            least = cost;
        }
    }
    if (!intention->has_rock || intention->rock != best) {
        intention->since = situation->turn->tick;
    }
    intention->rock = best;
    intention->has_rock = best >= 0;
    return intention->has_rock;
}

player_state_t find_rock(const situation_t *situation, gbots_steering_t *steering)
{
    if (choose_rock(situation)) {
        return PLAYER_STATE_TRAVELLING;
    }
    if (!situation->me->grounded) {
        travel_towards(situation, situation->me->at, (vec2_t){0}, steering);
    }
    return PLAYER_STATE_FINDING;
}

/* The spot that a moving planet will carry to a place of the forecast. */
static vec2_t place_now(const situation_t *situation, const forecast_t *forecast, size_t step)
{
    vec2_t place = forecast->at[step];
    return vec2_step(place, gravity_ground_velocity(situation->field, place), -(double)step * FORECAST_STEP_S);
}

/* Without weight it matches the rock's course. Otherwise it makes for the first place where it can be in time. */
static void intercept(const situation_t *situation, const gbots_rock_t *rock, gbots_steering_t *steering)
{
    if (situation->field->law == GRAVITY_NONE) {
        travel_towards(situation, rock->at, rock->velocity, steering);
        return;
    }
    forecast_t forecast = situation_forecast(situation, rock_flight(rock));
    size_t step = 1;
    while (step < FORECAST_STEPS &&
           travel_time(situation, place_now(situation, &forecast, step)) > (double)step * FORECAST_STEP_S) {
        step++;
    }
    travel_towards(situation, place_now(situation, &forecast, step), rock->velocity, steering);
}

static bool has_chosen_rock(const situation_t *situation)
{
    player_intention_t *intention = situation->intention;
    if (!intention->has_rock || !is_available(situation, intention->rock)) {
        return false;
    }
    if (situation_waited_s(situation) > give_up_s) {
        intention->has_shunned = true;
        intention->shunned = intention->rock;
        return false;
    }
    return situation->turn->tick % muster_ticks(situation->turn->config, rethink_s) != 0 || choose_rock(situation);
}

/* A gentle throw leaves the hand slowly enough to be caught again. */
static bool is_on_its_way_out(const situation_t *situation, const gbots_rock_t *rock)
{
    const gbots_bot_t *me = situation->me;
    return rock->status == GBOTS_ROCK_STATUS_THROWN &&
           vec2_dot(vec2_sub(rock->at, me->at), vec2_sub(rock->velocity, me->velocity)) > 0;
}

player_state_t fetch_rock(const situation_t *situation, gbots_steering_t *steering)
{
    if (!has_chosen_rock(situation)) {
        situation->intention->has_rock = false;
        return PLAYER_STATE_FINDING;
    }
    const gbots_rock_t *rock = &situation->sky->rocks.items[situation->intention->rock];
    bool moves = !gbots_keeps_pace_with_ground(situation->field, rock->at, rock->velocity);
    if (moves) {
        intercept(situation, rock, steering);
    } else {
        travel_towards(situation, rock->at, rock->velocity, steering);
    }
    double gap = vec2_distance(situation->me->at, rock->at) - situation->chassis->radius - rock->radius;
    if (gap <= situation->chassis->reach && !is_on_its_way_out(situation, rock)) {
        steering->pick_up = 1;
        return PLAYER_STATE_PICKING_UP;
    }
    return moves ? PLAYER_STATE_INTERCEPTING : PLAYER_STATE_TRAVELLING;
}
