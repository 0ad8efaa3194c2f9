#include "agents/soldier/auction.h"

#include "agents/rejection.h"

#include <string.h>

/* Paths of one length, summed in different orders, differ by less than this many metres. */
#define TIE 1e-6

void auction_open(muster_turn_t *turn, const goal_t *goal)
{
    const goal_game_settings_t *settings = turn->config->settings;
    muster_call_team(turn, goal_content(goal), muster_ticks(turn->config, settings->auction_timeout_s));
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
static bool has_defaulted(const soldier_memory_t *self, const goal_t *goal, const char *bidder)
{
    for (size_t i = 0; is_award_of(self, goal) && i < self->award.winners.count; i++) {
        if (strcmp(self->award.winners.items[i], bidder) == 0) {
            return true;
        }
    }
    return false;
}

static void remember_award(muster_turn_t *turn, const goal_t *goal, const char *winner)
{
    soldier_memory_t *self = turn->memory;
    soldier_award_t *award = &self->award;
    if (!is_award_of(self, goal)) {
        self->has_award = true;
        *award = (soldier_award_t){.goal = goal->name, .target = goal->target};
    }
    award->winners.items = arena_extend(turn->arena, award->winners.items, award->winners.count, sizeof winner);
    award->winners.items[award->winners.count++] = winner;
}

static bool beats(const muster_message_t *offer, const muster_message_t *rival)
{
    double lead = as_bid(rival)->distance - as_bid(offer)->distance;
    return fabs(lead) <= TIE ? strcmp(offer->sender, rival->sender) < 0 : lead > 0;
}

/* NULL when no offer is shorter than the auctioneer's own path. */
static const muster_message_t *best_offer(const soldier_memory_t *self, const muster_tender_t *tender,
                                          double own_distance)
{
    const muster_message_t *best = NULL;
    for (size_t i = 0; i < tender->proposal_count; i++) {
        const muster_message_t *offer = &tender->proposals[i];
        if (as_bid(offer)->distance < own_distance - TIE && !has_defaulted(self, tender->task, offer->sender) &&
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

static const muster_message_t *close_auction(muster_turn_t *turn, const muster_tender_t *tender)
{
    double distance = 0;
    bool willing = !soldier_objection(turn, tender->task, &distance);
    const muster_message_t *winner = best_offer(turn->memory, tender, willing ? distance : INFINITY);
    if (winner) {
        remember_award(turn, tender->task, winner->sender);
        reject_in_favour_of(turn, tender, winner->sender, as_bid(winner)->distance);
    } else if (willing) {
        claim(turn, tender->task, tender->conversation);
        reject_in_favour_of(turn, tender, turn->config->name, distance);
    } else {
        *tender->rejection = "nobody wins: each bidder has won it before, and not claimed it";
    }
    return winner;
}

static const char *answer_call(muster_turn_t *turn, const muster_message_t *call, void *proposal)
{
    bid_t *bid = proposal;
    bid->goal = as_goal(call)->name;
    return soldier_objection(turn, as_goal(call), &bid->distance);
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
static const char *take_award(muster_turn_t *turn, const muster_message_t *award)
{
    const char *objection = may_give_orders(turn->config, award->sender)
                                ? soldier_objection(turn, as_goal(award), &(double){0})
                                : "you are not of my team";
    if (!objection) {
        claim(turn, as_goal(award), award->conversation);
    }
    return objection;
}

const muster_contract_t auction_contracts[] = {{GOAL_TYPE, BID_TYPE, close_auction, answer_call, take_award}, {0}};
