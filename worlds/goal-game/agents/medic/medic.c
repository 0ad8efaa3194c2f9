#include "agents/medic/medic.h"

#include "agents/rejection.h"
#include "concepts/medic-memory.h"

#include <string.h>

#define REVIEW "review"

static int64_t timeout_ticks(const muster_turn_t *turn)
{
    const goal_game_settings_t *settings = turn->config->settings;
    return muster_ticks(turn->config, settings->auction_timeout_s);
}

/* Why it would not take the goal; NULL if it would. */
static const char *objection_to(const muster_turn_t *turn, const goal_t *goal)
{
    const medic_memory_t *self = turn->memory;
    if (!goal->patient || !turn->config->team || strcmp(goal->team, turn->config->team) != 0) {
        return "that is no goal for me";
    }
    if (self->health <= 0) {
        return "I am dead";
    }
    return self->has_intention && self->intention.priority >= goal->priority ? "I am busy" : NULL;
}

static void walk(muster_turn_t *turn)
{
    const medic_memory_t *self = turn->memory;
    move_t move = {.route = {self->route.items, self->route.count}};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, move_content(&move));
}

/* The patient may be on the move, so the route holds only while it ends at the goal's target. */
static void follow_patient(muster_turn_t *turn)
{
    medic_memory_t *self = turn->memory;
    while (self->route.count > 0 && self->route.items[0] != self->place.to) {
        self->route.items++;
        self->route.count--;
    }
    if (self->route.count > 0 && self->route.items[self->route.count - 1] == self->intention.target) {
        walk(turn);
    } else {
        directions_t question = {.to = self->intention.target};
        muster_send(turn, MUSTER_QUERY_REF, ENVIRONMENT_NAME, NULL, directions_content(&question));
    }
}

static void perceive(muster_turn_t *turn, const muster_message_t *message)
{
    medic_memory_t *self = turn->memory;
    const neighbourhood_t *percept = as_neighbourhood(message);
    if (!message_is_from_environment(message)) {
        return;
    }
    self->health = percept->health;
    self->place = percept->place;
    self->has_intention = percept->has_goal;
    self->intention = percept->goal;
    if (self->has_intention) {
        follow_patient(turn);
    } else {
        self->route.count = 0;
    }
}

static void review(muster_turn_t *turn)
{
    const medic_memory_t *self = turn->memory;
    const goal_game_settings_t *settings = turn->config->settings;
    if (self->health > 0) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, goals_content(&(goals_t){0}));
    }
    muster_after(turn, REVIEW, muster_ticks(turn->config, settings->review_s));
}

/* The call goes to the team's medics and to itself, so it bids in the same way as they do. */
static void auction(muster_turn_t *turn, const goal_t *goal)
{
    const muster_config_t *config = turn->config;
    const char **medics = ARENA_NEW(turn->arena, const char *, config->teammate_count + 1);
    size_t count = 0;
    medics[count++] = config->name;
    for (size_t i = 0; i < config->teammate_count; i++) {
        if (strcmp(config->teammates[i].role, "medic") == 0) {
            medics[count++] = config->teammates[i].name;
        }
    }
    muster_call(turn, medics, count, goal_content(goal), timeout_ticks(turn));
}

static void deliberate(muster_turn_t *turn, const muster_message_t *message)
{
    const goals_t *goals = as_goals(message);
    const goal_t *best = NULL;
    for (size_t i = 0; i < goals->goals.count; i++) {
        const goal_t *goal = &goals->goals.items[i];
        if (!goal->owner && !objection_to(turn, goal) && (!best || goal->priority > best->priority)) {
            best = goal;
        }
    }
    if (best && message_is_from_environment(message) && !muster_is_calling(turn, GOAL_TYPE)) {
        auction(turn, best);
    }
}

static void consider_call(muster_turn_t *turn, const muster_message_t *call)
{
    medic_memory_t *self = turn->memory;
    const goal_t *goal = as_goal(call);
    if (objection_to(turn, goal)) {
        muster_refuse(turn, call, objection_to(turn, goal));
        return;
    }
    content_t question = directions_content(&(directions_t){.to = goal->target});
    const char *query = muster_request(turn, MUSTER_QUERY_REF, ENVIRONMENT_NAME, question, timeout_ticks(turn));
    self->estimates.items =
        arena_extend(turn->arena, self->estimates.items, self->estimates.count, sizeof(medic_estimate_t));
    self->estimates.items[self->estimates.count++] =
        (medic_estimate_t){query, goal->name, call->sender, call->conversation, call->id};
}

/* Answers the call that has waited for this message, if there is one. */
static bool finish_estimate(muster_turn_t *turn, const muster_message_t *answer)
{
    medic_memory_t *self = turn->memory;
    for (size_t i = 0; answer->conversation && i < self->estimates.count; i++) {
        medic_estimate_t estimate = self->estimates.items[i];
        if (strcmp(estimate.query, answer->conversation) != 0) {
            continue;
        }
        self->estimates.items[i] = self->estimates.items[--self->estimates.count];
        muster_message_t call = {.id = estimate.message,
                                 .sender = estimate.caller,
                                 .conversation = estimate.conversation,
                                 .protocol = FIPA_CONTRACT_NET};
        if (as_directions(answer)) {
            muster_reply(turn, &call, MUSTER_PROPOSE,
                         bid_content(&(bid_t){estimate.goal, as_directions(answer)->distance}));
        } else {
            muster_refuse(turn, &call, "I know no way there");
        }
        return true;
    }
    return false;
}

static void take_directions(muster_turn_t *turn, const muster_message_t *message)
{
    medic_memory_t *self = turn->memory;
    if (message_is_from_environment(message) && !finish_estimate(turn, message) && self->has_intention) {
        self->route.items = as_directions(message)->route.items;
        self->route.count = as_directions(message)->route.count;
        walk(turn);
    }
}

static void take_refusal(muster_turn_t *turn, const muster_message_t *message)
{
    finish_estimate(turn, message);
}

/* A tie goes to the auctioneer, then to the lowest name. */
static bool beats(const muster_message_t *one, const muster_message_t *other, const char *auctioneer)
{
    if (as_bid(one)->distance != as_bid(other)->distance) {
        return as_bid(one)->distance < as_bid(other)->distance;
    }
    return strcmp(other->sender, auctioneer) != 0 &&
           (strcmp(one->sender, auctioneer) == 0 || strcmp(one->sender, other->sender) < 0);
}

static const muster_message_t *choose_nearest(muster_turn_t *turn, const muster_tender_t *tender)
{
    const muster_message_t *best = NULL;
    for (size_t i = 0; i < tender->proposal_count; i++) {
        if (!best || beats(&tender->proposals[i], best, turn->config->name)) {
            best = &tender->proposals[i];
        }
    }
    if (best) {
        reject_in_favour_of(turn, tender, best->sender, as_bid(best)->distance);
    }
    return best;
}

static const char *claim(muster_turn_t *turn, const muster_message_t *award)
{
    const goal_t *goal = as_goal(award);
    const char *objection = objection_to(turn, goal);
    if (!objection) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, award->conversation, claim_content(&(claim_t){goal->name}));
    }
    return objection;
}

static void start(muster_turn_t *turn)
{
    muster_subscribe(turn, NEIGHBOURHOOD_TYPE, 1);
    muster_after(turn, REVIEW, 1);
}

static const muster_handler_t handlers[] = {
    {MUSTER_INFORM, NEIGHBOURHOOD_TYPE, perceive},
    {MUSTER_INFORM, GOALS_TYPE, deliberate},
    {MUSTER_INFORM, DIRECTIONS_TYPE, take_directions},
    {MUSTER_CFP, GOAL_TYPE, consider_call},
    {MUSTER_REFUSE, REASON_TYPE, take_refusal},
    {MUSTER_FAILURE, REASON_TYPE, take_refusal},
    {0},
};
static const muster_timer_t timers[] = {{REVIEW, review}, {0}};
static const muster_contract_t contracts[] = {{GOAL_TYPE, BID_TYPE, .decide = choose_nearest, .perform = claim}, {0}};

const muster_role_t medic_role = {
    .settings = GOAL_GAME_SETTINGS_TYPE,
    .memory = MEDIC_MEMORY_TYPE,
    .start = start,
    .handlers = handlers,
    .timers = timers,
    .contracts = contracts,
    .is_thread_safe = true,
};
