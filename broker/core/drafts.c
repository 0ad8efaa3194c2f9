#include "broker/core/drafts.h"

#include "broker/core/post.h"
#include "concepts/core.h"
#include "ontology/conform.h"
#include "ontology/decode.h"
#include "ontology/unpack.h"

#include <muster/bind.h>
#include <string.h>

enum {
    OUTBOX_MAX_VALUES = 5000000, /* more than a frame can hold, so only absent fields can take an outbox past it */
    OUTBOX_DEPTH = 2,            /* of a message within its frame */
};

static bool has_room(const drafts_t *self)
{
    uint32_t count = self->response.draft_count;
    bool is_at_sandbox_limit = count == SANDBOX_MAX_OUTBOX && plan_is_sandboxed(self->plan, self->sender);
    return count < self->plan->scenario->limits.outbox && !is_at_sandbox_limit && self->value_count < OUTBOX_MAX_VALUES;
}

static void append(drafts_t *self, envelope_t *envelope, size_t value_count)
{
    self->value_count += value_count;
    *(self->last ? &self->last->next : &self->response.drafts) = envelope;
    self->last = envelope;
    self->response.draft_count++;
}

static bool is_short_text(const char *text, size_t least, size_t most)
{
    bytes_t bytes = bytes_of_string(text);
    return bytes.size >= least && bytes.size <= most && rule_is_text(bytes);
}

static bool check_not_outcome(const type_t *concept, problem_t *problem)
{
    return (concept != CALL_RESULT_TYPE && concept != CALL_FAILURE_TYPE) ||
           problem_set(problem, "only the environment can send a \"%s\"", concept->name);
}

static void omit_headers(const drafts_t *self, message_t *message)
{
    if (plan_omits_headers(self->plan, message->protocol)) {
        message->protocol = NULL;
        message->reply_by = 0;
    }
}

/* The rest of `message` is valid. */
static bool add_content(drafts_t *self, const message_t *message, content_facts_t *facts, problem_t *problem)
{
    if (!content_check(message->content, message->subject, facts, problem)) {
        return false;
    }
    if (self->pool && strcmp(message->receiver, ENVIRONMENT_NAME) == 0) {
        message_t brief = *message; /* with texts that outlast the turn */
        brief.sender = self->sender;
        brief.receiver = ENVIRONMENT_NAME;
        brief.subject = message->content.type->name;
        append(self, envelope_new(self->pool, &brief, facts), facts->value_count);
    } else {
        append(self, envelope_new(NULL, message, facts), facts->value_count);
    }
    return true;
}

bool drafts_add(drafts_t *self, const message_t *message, content_facts_t *facts)
{
    problem_t unread;
    message_t draft = *message;
    draft.sender = self->sender;
    draft.subject = draft.content.type->name;
    omit_headers(self, &draft);
    return has_room(self) && type_carried_by(draft.content.type, draft.performative) && draft.in_reply_to >= 0 &&
           is_short_text(draft.receiver, 0, ADDRESS_MAX_BYTES) &&
           (!draft.conversation || is_short_text(draft.conversation, 1, CONVERSATION_MAX_BYTES)) &&
           (!draft.protocol || is_short_text(draft.protocol, 1, PROTOCOL_MAX_BYTES)) && draft.reply_by >= 0 &&
           check_not_outcome(draft.content.type, &unread) && add_content(self, &draft, facts, &unread);
}

/* A wrong performative, or a content that no type would allow, is named in preference to `cause`. The message may be
 * nested too deep to be kept. */
static envelope_t *reject(const drafts_t *self, const value_t *item, problem_t *cause)
{
    arena_t *arena = self->arena;
    message_t message = {.sender = self->sender, .receiver = ""};
    message.subject = value_text_or(value_get(item, "subject"), "");
    const char *conversation = value_text_or(value_get(item, "conversation"), "");
    message.conversation = is_short_text(conversation, 1, CONVERSATION_MAX_BYTES) ? conversation : NULL;
    const char *protocol = value_text_or(value_get(item, "protocol"), "");
    message.protocol = is_short_text(protocol, 1, PROTOCOL_MAX_BYTES) ? protocol : NULL;
    omit_headers(self, &message);
    const value_t *content = value_get(item, "content");
    value_t wrapped = content ? value_with(arena, (value_t){0}, "content", *content) : (value_t){0};
    value_t shown = conform_untyped(&wrapped, "", cause) ? *item : value_without(arena, *item, "content");
    const char *performative = value_text_or(value_get(item, "performative"), NULL);
    if (performative) {
        performative_parse(performative, &message.performative, cause);
    }
    message.fields = value_with(arena, (value_t){0}, "cause", value_string(cause->text));
    if (conform_untyped(&shown, "", &(problem_t){{0}})) {
        message.fields = value_with(arena, message.fields, "rejected", shown);
    }
    envelope_t *envelope = envelope_of_fields(&message);
    envelope->is_rejected = true;
    return envelope;
}

/* A message whose bytes around its content are those of the one before needs only that content read and checked. */
typedef struct {
    message_t message;
    bytes_t before_content; /* empty if there is nothing to compare with */
    bytes_t after_content;
    burst_t burst; /* of the messages that repeat it */
    size_t filled; /* the values that reading the last content has made up, which count if it is rejected */
} heading_t;

/* Reads all of a message but its content, which it leaves in `content`. */
static bool read_heading(drafts_t *self, cursor_t *cursor, heading_t *out, cursor_t *content, problem_t *problem)
{
    unpacker_t unpacker;
    unpacker_begin(&unpacker, self->arena, bytes_between(cursor->next, cursor->end), UNPACK_STRICT, problem);
    const wire_outgoing_t *sent = unpack_next_shallow(&unpacker, WIRE_OUTGOING_TYPE, "");
    performative_t performative;
    if (!sent || !content_check(wire_outgoing_content(sent), "", NULL, problem) ||
        !performative_parse(sent->performative, &performative, problem)) {
        return false;
    }
    if (sent->sender && strcmp(sent->sender, self->sender) != 0) {
        return problem_set(problem, "sender: you are %s, and cannot send as \"%s\"", self->sender, sent->sender);
    }
    const type_t *concept = ontology_subject(&self->plan->ontology, performative, sent->subject, problem);
    if (!concept || !check_not_outcome(concept, problem)) {
        return false;
    }
    *out = (heading_t){{.performative = performative,
                        .sender = self->sender,
                        .receiver = sent->receiver,
                        .conversation = sent->conversation,
                        .in_reply_to = sent->in_reply_to,
                        .subject = concept->name,
                        .content.type = concept,
                        .protocol = sent->protocol,
                        .reply_by = sent->reply_by}};
    omit_headers(self, &out->message);
    *content = cursor_over(unpacked_bytes(&sent->content, UNPACK_EMPTY_MAP));
    if (sent->content.kind == VALUE_BYTES) {
        out->before_content = bytes_between(cursor->next, content->next);
        out->after_content = bytes_between(content->end, unpacker.cursor.next);
    }
    cursor->next = unpacker.cursor.next;
    return true;
}

static bool read_content(drafts_t *self, cursor_t *cursor, heading_t *heading, problem_t *problem)
{
    message_t *out = &heading->message;
    unpacker_t unpacker;
    unpacker_begin(&unpacker, self->arena, bytes_between(cursor->next, cursor->end), UNPACK_STRICT, problem);
    size_t room = unpacker.room;
    out->content.data = unpack_next(&unpacker, out->content.type, out->subject);
    heading->filled = (size_t)(RULES_MAX_FILLED - unpacker.fill_budget) + (room - unpacker.room) / RULES_BYTES_PER_FILL;
    cursor->next = unpacker.cursor.next;
    return out->content.data != NULL;
}

static bool read_message(drafts_t *self, cursor_t *cursor, heading_t *heading, problem_t *problem)
{
    cursor_t content = {cursor->next, cursor->end};
    content_facts_t facts;
    if (heading->before_content.size > 0 && cursor_take_these(&content, heading->before_content) &&
        read_content(self, &content, heading, problem) && cursor_take_these(&content, heading->after_content)) {
        cursor->next = content.next;
        if (!content_check(heading->message.content, heading->message.subject, &facts, problem)) {
            return false;
        }
        append(self, envelope_new_in_burst(&heading->burst, &heading->message, &facts), facts.value_count);
        return true;
    }
    heading->filled = 0;
    return read_heading(self, cursor, heading, &content, problem) && read_content(self, &content, heading, problem) &&
           add_content(self, &heading->message, &facts, problem);
}

bool drafts_read(drafts_t *self, cursor_t *cursor, size_t count, problem_t *problem)
{
    heading_t heading = {0};
    rejection_t malformed;
    rejection_begin(&malformed, problem);
    for (size_t i = 0; i < count; i++) {
        const unsigned char *start = cursor->next;
        problem_t cause;
        if (!has_room(self)) {
            self->response.dropped_count++;
            if (!cursor_skip(cursor)) {
                return cursor_reject(*cursor, &malformed);
            }
        } else if (!read_message(self, cursor, &heading, &cause)) {
            value_t item; /* for the sniffer to show */
            cursor->next = start;
            if (!decode_next(self->arena, cursor, OUTBOX_DEPTH, &item, &malformed)) {
                return false;
            }
            append(self, reject(self, &item, &cause), heading.filled);
        }
    }
    return true;
}

envelope_t *drafts_inject(const plan_t *plan, arena_t *arena, const injection_t *injection, problem_t *problem)
{
    message_t message = {.sender = USER_NAME,
                         .receiver = injection->to,
                         .conversation = injection->conversation,
                         .subject = injection->subject,
                         .protocol = injection->protocol,
                         .reply_by = injection->reply_by};
    if (!performative_parse(injection->performative, &message.performative, problem) ||
        !post_check_receiver(plan, injection->to, problem)) {
        return NULL;
    }
    const type_t *concept = ontology_subject(&plan->ontology, message.performative, message.subject, problem);
    const void *data = concept && check_not_outcome(concept, problem)
                           ? bind_checked(arena, concept, &injection->content, concept->name, problem)
                           : NULL;
    if (!data) {
        return NULL;
    }
    message.content = (content_t){concept, data};
    content_facts_t facts = content_measure(message.content);
    return envelope_new(NULL, &message, &facts);
}
