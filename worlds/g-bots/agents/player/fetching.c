#include "agents/player/fetching.h"

#include "agents/player/travel.h"

/* It gives a rock up after the first, and looks for a better one as often as the second. */
static const double give_up_s = 12;
static const double rethink_s = 1;

/* What each m/s of a rock's speed is thought to cost, and what it takes to change its mind. */
static const double chase_s = 0.4;
static const double loyalty_s = 0.5;

static bool is_available(const outlook_t *outlook, int64_t index)
{
    if (index < 0 || index >= (int64_t)outlook->sky->rocks.count) {
        return false;
    }
    const gbots_rock_t *rock = &outlook->sky->rocks.items[index];
    return rock->status != GBOTS_ROCK_STATUS_HELD && !outlook_fears(outlook, rock) &&
           gbots_can_lift(outlook->chassis, rock->radius);
}

static double cost_of(const outlook_t *outlook, int64_t index)
{
    const player_intention_t *intention = outlook->intention;
    const gbots_rock_t *rock = &outlook->sky->rocks.items[index];
    return travel_time(outlook, rock->at) + chase_s * vec2_length(rock->velocity) +
           (intention->has_shunned && intention->shunned == index ? give_up_s : 0) -
           (intention->has_rock && intention->rock == index ? loyalty_s : 0);
}

static bool choose_rock(const outlook_t *outlook)
{
    player_intention_t *intention = outlook->intention;
    int64_t best = -1;
    double least = INFINITY;
    for (int64_t i = 0; i < (int64_t)outlook->sky->rocks.count; i++) {
        double cost = is_available(outlook, i) ? cost_of(outlook, i) : INFINITY;
        if (cost < least) {
            best = i;
            least = cost;
        }
    }
    if (!intention->has_rock || intention->rock != best) {
        intention->since = outlook->turn->tick;
    }
    intention->rock = best;
    intention->has_rock = best >= 0;
    return intention->has_rock;
}

player_state_t find_rock(const outlook_t *outlook, gbots_steering_t *steering)
{
    if (choose_rock(outlook)) {
        return PLAYER_STATE_TRAVELLING;
    }
    if (!outlook->me->grounded) {
        travel_towards(outlook, outlook->me->at, (vec2_t){0}, steering);
    }
    return PLAYER_STATE_FINDING;
}

/* Without weight it matches the rock's course. Otherwise it makes for the first place where it can be in time. */
static void intercept(const outlook_t *outlook, const gbots_rock_t *rock, gbots_steering_t *steering)
{
    if (outlook->field->law == GRAVITY_NONE) {
        travel_towards(outlook, rock->at, rock->velocity, steering);
        return;
    }
    forecast_t forecast = outlook_forecast(outlook, rock_flight(rock));
    size_t step = 1;
    while (step < FORECAST_STEPS && travel_time(outlook, forecast.at[step]) > (double)step * FORECAST_STEP_S) {
        step++;
    }
    travel_towards(outlook, forecast.at[step], rock->velocity, steering);
}

static bool keeps_a_rock_in_mind(const outlook_t *outlook)
{
    player_intention_t *intention = outlook->intention;
    if (!intention->has_rock || !is_available(outlook, intention->rock)) {
        return false;
    }
    if (outlook_patience_spent_s(outlook) > give_up_s) {
        intention->has_shunned = true;
        intention->shunned = intention->rock;
        return false;
    }
    return outlook->turn->tick % muster_ticks(outlook->turn->config, rethink_s) != 0 || choose_rock(outlook);
}

/* A gentle throw leaves the hand slowly enough to be caught again. */
static bool is_on_its_way_out(const outlook_t *outlook, const gbots_rock_t *rock)
{
    const gbots_bot_t *me = outlook->me;
    return rock->status == GBOTS_ROCK_STATUS_THROWN &&
           vec2_dot(vec2_sub(rock->at, me->at), vec2_sub(rock->velocity, me->velocity)) > 0;
}

player_state_t fetch_rock(const outlook_t *outlook, gbots_steering_t *steering)
{
    if (!keeps_a_rock_in_mind(outlook)) {
        outlook->intention->has_rock = false;
        return PLAYER_STATE_FINDING;
    }
    const gbots_rock_t *rock = &outlook->sky->rocks.items[outlook->intention->rock];
    bool moves = rock->velocity.x != 0 || rock->velocity.y != 0;
    if (moves) {
        intercept(outlook, rock, steering);
    } else {
        travel_towards(outlook, rock->at, rock->velocity, steering);
    }
    double gap = vec2_distance(outlook->me->at, rock->at) - outlook->chassis->radius - rock->radius;
    if (gap <= outlook->chassis->reach && !is_on_its_way_out(outlook, rock)) {
        steering->pick_up = 1;
        return PLAYER_STATE_PICKING_UP;
    }
    return moves ? PLAYER_STATE_INTERCEPTING : PLAYER_STATE_TRAVELLING;
}
