/* Gives each message its id and its place in the digest, and delivers it to mailboxes, now or after a radio delay. */
#pragma once

#include "broker/core/broker.h"

/* False for a receiver that is no agent, no group with a member, and neither the environment nor the user. */
bool post_check_receiver(const plan_t *plan, const char *receiver, problem_t *problem);

/* Posts a draft from an agent, or from the user if `sender` is NOBODY; the caller still holds it. False, with the
 * cause, if its receiver is unknown. */
bool post_send(broker_t *self, envelope_t *envelope, size_t sender, problem_t *problem);

/* The names of those to whom a message goes, whatever the radio does to it. The caller frees the list. */
const char **post_list_addressees(broker_t *self, const message_t *message, size_t sender, size_t *count);

/* As post_send(), for one to the environment, which goes to no mailbox. */
void post_to_environment(broker_t *self, envelope_t *envelope);

/* A draft from the environment. It may be made on any thread. */
envelope_t *post_draft_of_environment(pool_t *pool, const message_t *message);

/* Posts a message from the environment. */
void post_from_environment(broker_t *self, const message_t *message);

/* Posts such a draft as a percept, and drops it. A percept leaves the mailbox of an agent that goes down. */
void post_percept(broker_t *self, size_t receiver, envelope_t *percept);

/* Answers `message` with `failure` or `not-understood`, unless it is one of them. `notes` is a map for the observer. */
void post_error(broker_t *self, const message_t *message, performative_t performative, const char *text);
void post_error_with_notes(broker_t *self, const message_t *message, performative_t performative, const char *text,
                           value_t notes);

/* Tells the sender of a message that waited for a removed agent, unless it went to a group or the environment sent it.
 */
void post_return(broker_t *self, const message_t *message);

/* Delivers the delayed messages whose tick has come. */
void post_deliver_delayed(broker_t *self);
