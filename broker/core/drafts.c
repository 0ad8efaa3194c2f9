#include "broker/core/drafts.h"

#include "broker/core/post.h"
#include "common/text.h"
#include "common/value_checks.h"
#include "ontology/conform.h"

#include <limits.h>
#include <muster/bind.h>
#include <string.h>

enum { OUTBOX_MAX_VALUES = 5000000 }; /* more than a frame can hold, so only defaults can take an outbox past it */

bool drafts_make_room(drafts_t *self)
{
    bool has_room =
        self->response.draft_count < self->plan->scenario->limits.outbox && self->values < OUTBOX_MAX_VALUES;
    self->response.dropped_count += !has_room;
    return has_room;
}

static void append(drafts_t *self, envelope_t *envelope)
{
    *(self->last ? &self->last->next : &self->response.drafts) = envelope;
    self->last = envelope;
    self->response.draft_count++;
}

static bool is_short_text(const char *text, size_t least, size_t most)
{
    bytes_t bytes = bytes_of_string(text);
    return bytes.size >= least && bytes.size <= most && text_is_valid(bytes);
}

bool drafts_add(drafts_t *self, const message_t *message, content_facts_t *facts)
{
    problem_t unread;
    if (!type_carried_by(message->content.type, message->performative) || message->in_reply_to < 0 ||
        !is_short_text(message->receiver, 0, ADDRESS_MAX_BYTES) ||
        (message->conversation && !is_short_text(message->conversation, 1, CONVERSATION_MAX_BYTES)) ||
        !content_check(message->content, "", facts, &unread)) {
        return false;
    }
    message_t draft = *message;
    draft.sender = self->sender;
    draft.subject = draft.content.type->name;
    append(self, envelope_new(&draft, facts));
    return true;
}

/* The message may be nested too deep to be kept. */
static envelope_t *reject(arena_t *arena, message_t message, const value_t *item, const char *cause)
{
    bool is_sound = conform_untyped(item, "", &(problem_t){{0}});
    value_t shown = is_sound || item->kind != VALUE_MAP ? *item : value_without(arena, *item, "content");
    message.fields = value_with(arena, (value_t){0}, "cause", value_string(cause));
    if (is_sound || conform_untyped(&shown, "", &(problem_t){{0}})) {
        message.fields = value_with(arena, message.fields, "rejected", shown);
    }
    message.receiver = "";
    message.subject = value_text_or(value_get(item, "subject"), "");
    envelope_t *envelope = envelope_of_fields(&message);
    envelope->is_rejected = true;
    return envelope;
}

static envelope_t *seal(const plan_t *plan, arena_t *arena, message_t *message, problem_t *problem)
{
    const type_t *concept = ontology_subject(&plan->ontology, message->performative, message->subject, problem);
    if (!concept || !conform(arena, concept, &message->fields, concept->name, &message->fields, problem)) {
        return NULL;
    }
    message->content = (content_t){concept, bind_value(arena, concept, &message->fields)};
    content_facts_t facts = content_measure(message->content);
    return envelope_new(message, &facts);
}

/* Fills in as much of `out` as an error needs, even when it fails. */
static bool read_outgoing(arena_t *arena, const value_t *item, message_t *out, problem_t *problem)
{
    const char *conversation = value_text_or(value_get(item, "conversation"), "");
    out->conversation = conversation[0] && strlen(conversation) <= CONVERSATION_MAX_BYTES ? conversation : NULL;
    const char *performative = value_text_or(value_get(item, "performative"), NULL);
    if (performative && !performative_parse(performative, &out->performative, problem)) {
        return false;
    }
    const wire_outgoing_t *outgoing = bind_checked(arena, WIRE_OUTGOING_TYPE, item, "", problem);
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
    return true;
}

void drafts_read(drafts_t *self, const value_t *outgoing)
{
    message_t message = {.sender = self->sender};
    problem_t problem;
    envelope_t *envelope = read_outgoing(self->arena, outgoing, &message, &problem)
                               ? seal(self->plan, self->arena, &message, &problem)
                               : NULL;
    if (envelope) {
        long left = LONG_MAX;
        value_fits(&message.fields, 2 * TYPE_MAX_DEPTH, &left);
        self->values += (size_t)(LONG_MAX - left);
    }
    append(self, envelope ? envelope : reject(self->arena, message, outgoing, problem.text));
}

void drafts_read_all(drafts_t *self, const value_t *outbox)
{
    for (size_t i = 0; i < outbox->count; i++) {
        if (drafts_make_room(self)) {
            drafts_read(self, &outbox->items[i]);
        }
    }
}

envelope_t *drafts_inject(const plan_t *plan, arena_t *arena, const injection_t *injection, problem_t *problem)
{
    message_t message = {.sender = USER_NAME,
                         .receiver = injection->to,
                         .conversation = injection->conversation,
                         .subject = injection->subject,
                         .fields = injection->content};
    return performative_parse(injection->performative, &message.performative, problem) &&
                   post_check_receiver(plan, injection->to, problem)
               ? seal(plan, arena, &message, problem)
               : NULL;
}
