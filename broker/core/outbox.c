#include "broker/core/outbox.h"

#include "broker/core/calls.h"
#include "broker/core/post.h"
#include "broker/core/receipt.h"
#include "broker/core/services.h"
#include "concepts/core.h"

#include <inttypes.h>
#include <string.h>

static void note_lost_report(broker_t *self, const message_t *message, const char *cause)
{
    if (strcmp(message->subject, REPORT_TYPE->name) == 0) {
        broker_fault(self, FAULT_KIND_REPORT_REFUSED, message->sender, "a report of %s was refused: %s",
                     message->sender, cause);
    }
}

/* An ill-typed message gets no id, so the error is the only trace of it. */
static void reject(broker_t *self, const message_t *message)
{
    const char *cause = value_get(&message->fields, "cause")->text;
    if (self->ill_typed++ == 0 && self->observer.warning) {
        const char *text = arena_format(
            &self->scratch, "%s sent an ill-typed message at tick %" PRId64 ": %s; any more are only counted",
            message->sender, self->tick, cause);
        self->observer.warning(self->observer.context, text);
    }
    note_lost_report(self, message, cause);
    post_error_with_notes(self, message, MUSTER_NOT_UNDERSTOOD, cause,
                          value_without(&self->scratch, message->fields, "cause"));
}

/* The world gets a copy, since it could change the lists of a message that its receivers have yet to read. */
static void overhear(broker_t *self, size_t sender, message_t message)
{
    message.content = content_clone(&self->scratch, message.content);
    self->plan->stage->overhear(self->plan->world, sender, call_message(self, &message));
}

/* `previous` is the message before it in the outbox, if that was posted. */
static void post(broker_t *self, envelope_t *envelope, size_t sender, const envelope_t *previous)
{
    const plan_t *plan = self->plan;
    const message_t *message = &envelope->message;
    problem_t problem;
    if (strcmp(message->receiver, ENVIRONMENT_NAME) == 0) {
        post_to_environment(self, envelope);
        if (message->performative == MUSTER_QUERY_REF && as_mail_receipt(message)) {
            receipt_send(self, sender, message, previous ? &previous->message : NULL);
        } else {
            services_handle(self, sender, message);
        }
    } else if (!post_send(self, envelope, sender, &problem)) {
        note_lost_report(self, message, problem.text);
        post_error(self, message, MUSTER_FAILURE, problem.text);
    } else if (plan->stage->overhear && sender != NOBODY && plan_world_knows(plan, sender) &&
               !plan->roster.actors[sender].is_removed) {
        overhear(self, sender, *message);
    }
}

static void report_dropped(broker_t *self, size_t sender, const response_t *answer)
{
    const message_t blank = {.sender = broker_name(self, sender)};
    size_t taken = answer->draft_count;
    size_t all = taken + answer->dropped_count;
    const char *limit = taken == (size_t)self->plan->scenario->limits.outbox ? "limits.outbox"
                        : taken == plan_outbox_limit(self->plan, blank.sender)
                            ? "a sandbox's limit"
                            : "with their defaults they are too large";
    broker_fault(self, FAULT_KIND_MAIL_DROPPED, blank.sender,
                 "only the first %zu of the %zu messages in a turn of %s were sent (%s)", taken, all, blank.sender,
                 limit);
    post_error(
        self, &blank, MUSTER_FAILURE,
        arena_format(&self->scratch, "only the first %zu of your %zu messages were sent (%s)", taken, all, limit));
}

void outbox_post(broker_t *self, size_t sender, const response_t *answer)
{
    envelope_t *previous = NULL;
    for (envelope_t *envelope = answer->drafts, *next = NULL; envelope; envelope = next) {
        next = envelope->next;
        envelope->next = NULL;
        if (envelope->is_rejected) {
            reject(self, &envelope->message);
        } else {
            post(self, envelope, sender, previous && !previous->is_rejected ? previous : NULL);
        }
        if (previous) {
            envelope_drop(previous);
        }
        previous = envelope;
    }
    if (previous) {
        envelope_drop(previous);
    }
    if (answer->dropped_count > 0) {
        report_dropped(self, sender, answer);
    }
}
