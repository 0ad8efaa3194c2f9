#include "agents/goal-game/soldier/auction.h"

#include <inttypes.h>
#include <string.h>

/* Paths of one length, summed in different orders, differ by less than this many metres. */
#define TIE 1e-6

static size_t find_name(const char *const *names, size_t count, const char *name)
{
    size_t i = 0;
    while (i < count && strcmp(names[i], name) != 0) {
        i++;
    }
    return i;
}

void auction_open(muster_turn_t *turn, const goal_t *goal)
{
    soldier_memory_t *self = turn->memory;
    const muster_config_t *config = turn->config;
    const char **teammates = ARENA_NEW(turn->arena, const char *, config->teammate_count);
    for (size_t i = 0; i < config->teammate_count; i++) {
        teammates[i] = config->teammates[i].name;
    }
    const char *conversation =
        arena_format(turn->arena, "%s/%" PRId64 ".%" PRId64, config->name, turn->tick, turn->round);
    self->has_auction = true;
    self->auction = (soldier_auction_t){.conversation = conversation,
                                        .goal = *goal,
                                        .opened = turn->tick,
                                        .awaited = {teammates, config->teammate_count}};
    muster_send(turn, MUSTER_CFP, arena_format(turn->arena, "team:%s", config->team), conversation, goal_content(goal));
}

static bool belongs_to_auction(const soldier_memory_t *self, const muster_message_t *message)
{
    return self->has_auction && message->conversation && strcmp(message->conversation, self->auction.conversation) == 0;
}

/* False for a stranger, and for a teammate that has answered before. */
static bool strike_off(soldier_auction_t *auction, const char *name)
{
    size_t found = find_name(auction->awaited.items, auction->awaited.count, name);
    if (found == auction->awaited.count) {
        return false;
    }
    auction->awaited.items[found] = auction->awaited.items[--auction->awaited.count];
    return true;
}

void auction_take_bid(muster_turn_t *turn, const muster_message_t *proposal)
{
    soldier_memory_t *self = turn->memory;
    soldier_auction_t *auction = &self->auction;
    if (!belongs_to_auction(self, proposal)) {
        muster_reply(turn, proposal, MUSTER_REJECT_PROPOSAL, reason_content(&(reason_t){"the auction is over"}));
    } else if (strike_off(auction, proposal->sender)) {
        soldier_offer_t offer = {proposal->sender, as_bid(proposal)->distance, proposal->id};
        auction->offers.items = arena_extend(turn->arena, auction->offers.items, auction->offers.count, sizeof offer);
        auction->offers.items[auction->offers.count++] = offer;
    }
}

void auction_take_refusal(muster_turn_t *turn, const muster_message_t *refusal)
{
    soldier_memory_t *self = turn->memory;
    if (belongs_to_auction(self, refusal)) {
        strike_off(&self->auction, refusal->sender);
    }
}

static bool is_award_of(const soldier_memory_t *self, const goal_t *goal)
{
    return self->has_award && strcmp(self->award.goal, goal->name) == 0 && self->award.target == goal->target;
}

void auction_review_award(soldier_memory_t *self, const goals_t *goals)
{
    bool still_open = false;
    for (size_t i = 0; i < goals->goals.count; i++) {
        still_open |= is_award_of(self, &goals->goals.items[i]) && !goals->goals.items[i].owner;
    }
    self->has_award = still_open;
}

/* Without this, a teammate that bids low and never claims would keep a goal from its team for good. */
static bool has_defaulted(const soldier_memory_t *self, const char *bidder)
{
    const soldier_award_t *award = &self->award;
    return is_award_of(self, &self->auction.goal) &&
           find_name(award->winners.items, award->winners.count, bidder) < award->winners.count;
}

static void remember_award(muster_turn_t *turn, const char *winner)
{
    soldier_memory_t *self = turn->memory;
    soldier_award_t *award = &self->award;
    if (!is_award_of(self, &self->auction.goal)) {
        self->has_award = true;
        *award = (soldier_award_t){.goal = self->auction.goal.name, .target = self->auction.goal.target};
    }
    award->winners.items = arena_extend(turn->arena, award->winners.items, award->winners.count, sizeof winner);
    award->winners.items[award->winners.count++] = winner;
}

static bool beats(const soldier_offer_t *offer, const soldier_offer_t *rival)
{
    bool tied = fabs(offer->distance - rival->distance) <= TIE;
    return tied ? strcmp(offer->bidder, rival->bidder) < 0 : offer->distance < rival->distance;
}

/* NULL when no offer is shorter than the auctioneer's own path. */
static const soldier_offer_t *best_offer(const soldier_memory_t *self, double own_distance)
{
    const soldier_offer_t *best = NULL;
    for (size_t i = 0; i < self->auction.offers.count; i++) {
        const soldier_offer_t *offer = &self->auction.offers.items[i];
        if (offer->distance < own_distance - TIE && !has_defaulted(self, offer->bidder) &&
            (!best || beats(offer, best))) {
            best = offer;
        }
    }
    return best;
}

static void claim(muster_turn_t *turn, const goal_t *goal, const char *conversation)
{
    soldier_memory_t *self = turn->memory;
    self->has_claim = true;
    self->claim = (soldier_pending_claim_t){goal->name, goal->priority, turn->tick};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, conversation, claim_content(&(claim_t){goal->name}));
}

static void answer_offer(muster_turn_t *turn, const soldier_offer_t *offer, performative_t verdict, content_t content)
{
    const soldier_memory_t *self = turn->memory;
    muster_message_t proposal = {
        .id = offer->message, .sender = offer->bidder, .conversation = self->auction.conversation};
    muster_reply(turn, &proposal, verdict, content);
}

/* The award goes first, so that it is sent even if a huge team's rejections overflow the outbox. */
static void close_auction(muster_turn_t *turn)
{
    soldier_memory_t *self = turn->memory;
    const soldier_auction_t *auction = &self->auction;
    double distance = 0;
    bool willing = !soldier_objection(turn, &auction->goal, &distance);
    const soldier_offer_t *winner = best_offer(self, willing ? distance : INFINITY);
    if (winner) {
        answer_offer(turn, winner, MUSTER_ACCEPT_PROPOSAL, goal_content(&auction->goal));
        remember_award(turn, winner->bidder);
    } else if (willing) {
        claim(turn, &auction->goal, auction->conversation);
    }
    for (size_t i = 0; i < auction->offers.count; i++) {
        if (&auction->offers.items[i] != winner) {
            reason_t reason = {"it goes to another"};
            answer_offer(turn, &auction->offers.items[i], MUSTER_REJECT_PROPOSAL, reason_content(&reason));
        }
    }
    self->has_auction = false;
}

void auction_close_if_due(muster_turn_t *turn)
{
    const soldier_memory_t *self = turn->memory;
    const goal_game_settings_t *settings = turn->config->settings;
    if (self->has_auction &&
        (self->auction.awaited.count == 0 ||
         self->auction.opened <= turn->tick - muster_ticks(turn->config, settings->auction_timeout_s))) {
        close_auction(turn);
    }
}

void auction_answer_call(muster_turn_t *turn, const muster_message_t *call)
{
    const goal_t *goal = as_goal(call);
    bid_t bid = {.goal = goal->name};
    const char *objection = soldier_objection(turn, goal, &bid.distance);
    if (objection) {
        muster_refuse(turn, call, objection);
    } else {
        muster_reply(turn, call, MUSTER_PROPOSE, bid_content(&bid));
    }
}

static bool may_give_orders(const muster_config_t *config, const char *sender)
{
    for (size_t i = 0; i < config->teammate_count; i++) {
        if (strcmp(config->teammates[i].name, sender) == 0) {
            return true;
        }
    }
    return strcmp(sender, USER_NAME) == 0;
}

/* Since it bid, the winner may have won something else, or died. */
void auction_take_award(muster_turn_t *turn, const muster_message_t *award)
{
    const char *objection = may_give_orders(turn->config, award->sender)
                                ? soldier_objection(turn, as_goal(award), &(double){0})
                                : "you are not of my team";
    if (objection) {
        muster_refuse(turn, award, objection);
    } else {
        claim(turn, as_goal(award), award->conversation);
    }
}
