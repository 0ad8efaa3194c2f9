/* Timers, and conversations that take more than one turn: requests, the contract net and subscriptions.
 *
 * They keep their state in the role's memory, which needs this field (any name will do):
 *
 *   agenda: {type: agenda, optional: true}
 *
 * The library wakes the agent whenever something falls due. A time is in ticks from now, and at least 1. A conversation
 * that a function returns lasts for the turn, or for as long as the memory points at it. */
#pragma once

#include "agents/runtime/muster.h"
#include "concepts/agenda.h"

/* An entry of the role's `timers`. */
typedef struct muster_timer {
    const char *name;
    void (*ring)(muster_turn_t *turn);
} muster_timer_t;

/* Setting a timer replaces its earlier setting. Timers ring after the turn's messages, and before act(). */
void muster_after(muster_turn_t *turn, const char *timer, int64_t ticks);
void muster_every(muster_turn_t *turn, const char *timer, int64_t ticks);
void muster_cancel_timer(muster_turn_t *turn, const char *timer);

/* Sends a request or a query in a new conversation, which it returns. Answers go to the role's handlers. If none has
 * come after `timeout` ticks, the handlers get a `failure reason` in that conversation, as if from the receiver. */
const char *muster_request(muster_turn_t *turn, performative_t performative, const char *receiver, content_t content,
                           int64_t timeout);

/* A call for proposals that has closed. */
typedef struct {
    const char *conversation;
    const void *task;
    const muster_message_t *proposals; /* in the order in which they were delivered */
    size_t proposal_count;
} muster_tender_t;

/* An entry of the role's `contracts`. The task's concept is carried by cfp and accept-proposal, and the proposal's by
 * propose. A role leaves out the functions of a side that it does not take, or takes with handlers of its own. */
typedef struct muster_contract {
    const type_t *task;
    const type_t *proposal;

    /* The caller's side. Returns the winner among the proposals, or NULL. The library answers them all. */
    const muster_message_t *(*decide)(muster_turn_t *turn, const muster_tender_t *tender);

    /* The bidder's side. Each returns NULL to go along, or the reason with which the library refuses. The first fills
     * in a zeroed proposal. */
    const char *(*bid)(muster_turn_t *turn, const muster_message_t *call, void *proposal);
    const char *(*perform)(muster_turn_t *turn, const muster_message_t *award);
} muster_contract_t;

/* Each sends a cfp in a new conversation, which it returns. The call closes when every bidder has proposed or refused,
 * or after `timeout` ticks. A group among the bidders, such as "role:porter", keeps it open until then. The library
 * rejects later proposals. */
const char *muster_call(muster_turn_t *turn, const char *const *bidders, size_t count, content_t task, int64_t timeout);
const char *muster_call_team(muster_turn_t *turn, content_t task, int64_t timeout);

/* Whether a call for a task of this type is open. */
bool muster_is_calling(const muster_turn_t *turn, const type_t *task);

/* Forgets the open calls for tasks of this type, without a decision or an answer. */
void muster_abandon_calls(muster_turn_t *turn, const type_t *task);

/* Asks another agent for what it publishes on a topic, at most once in `every` ticks. */
void muster_subscribe_to(muster_turn_t *turn, const char *publisher, const type_t *topic, int64_t every);
void muster_unsubscribe_from(muster_turn_t *turn, const char *publisher, const type_t *topic);

/* Informs those who have subscribed to the content's concept, which must be among the role's `topics`. */
void muster_publish(muster_turn_t *turn, content_t content);
