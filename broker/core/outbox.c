#include "broker/core/outbox.h"

#include "broker/core/post.h"
#include "broker/core/services.h"
#include "common/value_checks.h"
#include "concepts/core.h"
#include "ontology/conform.h"
#include "ontology/envelope.h"
#include "ontology/frame.h"
#include "ontology/unpack.h"

#include <inttypes.h>
#include <muster/bind.h>
#include <string.h>

enum {
    CONVERSATION_MAX_BYTES = 128,
    OUTBOX_MAX_VALUES = 5000000, /* more than a frame can hold, so only defaults can take an outbox past it */
};

_Static_assert(FRAME_MAX_BYTES + 3 * UNPACK_BUDGET < OUTBOX_MAX_VALUES,
               "the fast parser does not count values, so all that it accepts must fit");

static void note_lost_report(broker_t *self, const char *sender, const char *subject, const char *cause)
{
    if (strcmp(subject, REPORT_TYPE->name) == 0) {
        broker_fault(self, FAULT_KIND_REPORT_REFUSED, sender, "a report of %s was refused: %s", sender, cause);
    }
}

static void note_ill_typed(broker_t *self, const char *sender, const value_t *item, const char *cause)
{
    if (self->ill_typed++ == 0 && self->observer.warning) {
        const char *text = arena_format(
            &self->scratch, "%s sent an ill-typed message at tick %" PRId64 ": %s; any more are only counted", sender,
            self->tick, cause);
        self->observer.warning(self->observer.context, text);
    }
    note_lost_report(self, sender, value_text_or(value_get(item, "subject"), ""), cause);
}

/* An ill-typed message gets no id, so the error is the only trace of it. It may be nested too deep to be kept. */
static void reject(broker_t *self, const message_t *message, const value_t *item, const char *cause)
{
    note_ill_typed(self, message->sender, item, cause);
    bool is_sound = conform_untyped(item, "", &(problem_t){{0}});
    value_t shown = is_sound || item->kind != VALUE_MAP ? *item : value_without(&self->scratch, *item, "content");
    bool is_shown = is_sound || conform_untyped(&shown, "", &(problem_t){{0}});
    post_error_with_notes(self, message, MUSTER_NOT_UNDERSTOOD, cause,
                          is_shown ? value_with(&self->scratch, (value_t){0}, "rejected", shown) : (value_t){0});
}

static void post(broker_t *self, message_t *message, size_t sender, post_address_t address)
{
    const plan_t *plan = self->plan;
    size_t recipients = post_send(self, message, sender, address);
    problem_t problem;
    if (address.is_environment) {
        services_handle(self, sender, message);
    } else if (recipients == 0 && !post_check_receiver(plan, message->receiver, &problem)) {
        note_lost_report(self, message->sender, message->subject, problem.text);
        post_error(self, message, MUSTER_FAILURE, problem.text);
    } else if (sender < plan->known_count && plan->stage->overhear) {
        plan->stage->overhear(plan->world, sender, message);
    }
}

static bool check_content(const plan_t *plan, arena_t *arena, message_t *message, problem_t *problem)
{
    const type_t *concept = ontology_subject(&plan->ontology, message->performative, message->subject, problem);
    if (!concept || !conform(arena, concept, &message->fields, concept->name, &message->fields, problem)) {
        return false;
    }
    if (concept->size > 0) {
        message->content = (content_t){concept, bind_value(arena, concept, &message->fields)};
    }
    return true;
}

/* Fills in as much of `out` as an error needs, even when it fails. */
static bool read_outgoing(broker_t *self, const value_t *item, message_t *out, problem_t *problem)
{
    const char *conversation = value_text_or(value_get(item, "conversation"), "");
    out->conversation = conversation[0] && strlen(conversation) <= CONVERSATION_MAX_BYTES ? conversation : NULL;
    const char *performative = value_text_or(value_get(item, "performative"), NULL);
    if (performative && !performative_parse(performative, &out->performative, problem)) {
        return false;
    }
    const wire_outgoing_t *outgoing = bind_checked(&self->scratch, WIRE_OUTGOING_TYPE, item, "", problem);
    if (!outgoing) {
        return false;
    }
    if (outgoing->sender && strcmp(outgoing->sender, out->sender) != 0) {
        return problem_set(problem, "sender: you are %s, and cannot send as \"%s\"", out->sender, outgoing->sender);
    }
    out->receiver = outgoing->receiver;
    out->in_reply_to = outgoing->has_in_reply_to ? outgoing->in_reply_to : 0;
    out->subject = outgoing->subject;
    out->fields = outgoing->content;
    return check_content(self->plan, &self->scratch, out, problem);
}

void outbox_post(broker_t *self, size_t sender, const value_t *outbox)
{
    size_t quota = (size_t)self->plan->scenario->limits.outbox;
    const message_t blank = {.sender = broker_name(self, sender)};
    problem_t problem;
    size_t taken = 0;
    for (long budget = OUTBOX_MAX_VALUES; taken < outbox->count && taken < quota && budget > 0; taken++) {
        message_t message = blank;
        if (read_outgoing(self, &outbox->items[taken], &message, &problem)) {
            value_fits(&message.fields, 2 * TYPE_MAX_DEPTH, &budget);
            post(self, &message, sender, post_look_up(self, message.receiver));
        } else {
            reject(self, &message, &outbox->items[taken], problem.text);
        }
    }
    if (taken < outbox->count) {
        const char *limit = taken == quota ? "limits.outbox" : "with their defaults they are too large";
        broker_fault(self, FAULT_KIND_MAIL_DROPPED, blank.sender,
                     "only the first %zu of the %" PRIu32 " messages in a turn of %s were sent (%s)", taken,
                     outbox->count, blank.sender, limit);
        problem_write(&problem, "only the first %zu of your %" PRIu32 " messages were sent (%s)", taken, outbox->count,
                      limit);
        post_error(self, &blank, MUSTER_FAILURE, problem.text);
    }
}

bool outbox_check_injection(const plan_t *plan, arena_t *arena, const injection_t *injection, message_t *out,
                            problem_t *problem)
{
    *out = (message_t){.sender = USER_NAME,
                       .receiver = injection->to,
                       .conversation = injection->conversation,
                       .subject = injection->subject,
                       .fields = injection->content};
    return performative_parse(injection->performative, &out->performative, problem) &&
           post_check_receiver(plan, injection->to, problem) && check_content(plan, arena, out, problem);
}

static bytes_t encode_heading(broker_t *self, message_t message)
{
    message.tick = self->tick;
    message.round = self->round;
    buffer_clear(&self->encoded);
    message_encode_heading(&self->encoded, &message);
    return (bytes_t){arena_copy(&self->scratch, self->encoded.data, self->encoded.size), self->encoded.size};
}

void outbox_post_drafts(broker_t *self, size_t sender, const message_t *drafts, size_t count)
{
    post_address_t address = {0};
    for (size_t i = 0; i < count; i++) {
        message_t message = drafts[i];
        message.sender = sender == NOBODY ? USER_NAME : broker_name(self, sender);
        if (i == 0 || message.receiver != drafts[i - 1].receiver) {
            address = post_look_up(self, message.receiver);
        } else if (address.heading.size == 0) {
            address.heading = encode_heading(self, message);
        }
        post(self, &message, sender, address);
    }
}
