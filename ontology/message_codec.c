#include "ontology/message_codec.h"

#include "ontology/codec.h"

enum { KEYS_ALWAYS_THERE = 10 };

static size_t count_optional_keys(const message_t *self)
{
    return (size_t)(self->protocol != NULL) + (size_t)(self->reply_by != 0);
}

static void encode_optional_keys(buffer_t *out, const message_t *self)
{
    if (self->protocol) {
        codec_string_entry(out, "protocol", self->protocol);
    }
    if (self->reply_by != 0) {
        codec_int_entry(out, "reply_by", self->reply_by);
    }
}

/* So small a map has a head of one byte. */
static size_t count_keys(bytes_t encoded)
{
    return (size_t)((unsigned char)encoded.data[0] - TAG_SHORT_MAP);
}

static void encode_heading(buffer_t *out, const message_t *self)
{
    codec_int_entry(out, "tick", self->tick);
    codec_int_entry(out, "round", self->round);
    codec_string_entry(out, "performative", performative_name(self->performative));
    codec_string_entry(out, "sender", self->sender);
    codec_string_entry(out, "receiver", self->receiver);
    if (self->conversation) {
        codec_string_entry(out, "conversation", self->conversation);
    } else {
        codec_nil_entry(out, "conversation");
    }
    if (self->in_reply_to) {
        codec_int_entry(out, "in_reply_to", self->in_reply_to);
    } else {
        codec_nil_entry(out, "in_reply_to");
    }
    codec_string_entry(out, "subject", self->subject);
    encode_optional_keys(out, self);
    codec_string(out, "content");
}

static inline bool is_same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool has_same_heading(const message_t *a, const message_t *b)
{
    return a->performative == b->performative && a->tick == b->tick && a->round == b->round &&
           a->in_reply_to == b->in_reply_to && is_same_text(a->sender, b->sender) &&
           is_same_text(a->subject, b->subject) && is_same_text(a->receiver, b->receiver) &&
           is_same_text(a->conversation, b->conversation) && a->reply_by == b->reply_by &&
           is_same_text(a->protocol, b->protocol);
}

void message_encode(buffer_t *out, const message_t *self)
{
    message_encode_next(out, self, &(message_run_t){0});
}

void message_encode_next(buffer_t *out, const message_t *self, message_run_t *run)
{
    *buffer_extend(out, 1) = (char)(TAG_SHORT_MAP + KEYS_ALWAYS_THERE + count_optional_keys(self));
    codec_int_entry(out, "id", self->id);
    if (run->last && has_same_heading(self, run->last)) {
        char *room = buffer_extend(out, run->heading_size);
        memcpy(room, out->data + run->heading_start, run->heading_size);
        run->last = self;
    } else {
        size_t start = out->size;
        encode_heading(out, self);
        *run = (message_run_t){self, start, out->size - start};
    }
    if (self->content.type) {
        codec_encode_content(out, self->content);
    } else {
        codec_encode(out, &self->fields);
    }
}

void message_encode_outgoing(buffer_t *out, const message_t *draft)
{
    codec_begin_map(out, 4 + (size_t)(draft->conversation != NULL) + (size_t)(draft->in_reply_to != 0) +
                             count_optional_keys(draft));
    codec_string_entry(out, "performative", performative_name(draft->performative));
    codec_string_entry(out, "receiver", draft->receiver);
    codec_string_entry(out, "subject", draft->content.type ? draft->content.type->name : draft->subject);
    codec_string(out, "content");
    if (draft->content.type) {
        codec_encode_content(out, draft->content);
    } else {
        codec_encode(out, &draft->fields);
    }
    if (draft->conversation) {
        codec_string_entry(out, "conversation", draft->conversation);
    }
    if (draft->in_reply_to != 0) {
        codec_int_entry(out, "in_reply_to", draft->in_reply_to);
    }
    encode_optional_keys(out, draft);
}

static size_t text_size(const char *text)
{
    size_t length = strlen(text);
    return codec_text_head_size(length) + length;
}

size_t message_outgoing_size(const message_t *draft)
{
    return 1 + sizeof "performative" + text_size(performative_name(draft->performative)) + sizeof "receiver" +
           text_size(draft->receiver) + sizeof "subject" + text_size(draft->content.type->name) + sizeof "content" +
           (draft->conversation ? sizeof "conversation" + text_size(draft->conversation) : 0) +
           (draft->in_reply_to ? sizeof "in_reply_to" + codec_int_size(draft->in_reply_to) : 0) +
           (draft->protocol ? sizeof "protocol" + text_size(draft->protocol) : 0) +
           (draft->reply_by ? sizeof "reply_by" + codec_int_size(draft->reply_by) : 0);
}

void message_annotate(buffer_t *out, bytes_t encoded, const value_t *notes)
{
    codec_begin_map(out, count_keys(encoded) + (size_t)notes->count);
    buffer_append(out, encoded.data + 1, encoded.size - 1);
    for (size_t i = 0; i < notes->count; i++) {
        codec_entry(out, value_key_at(notes, i), *value_at(notes, i));
    }
}

bool message_has_further_keys(bytes_t encoded)
{
    return count_keys(encoded) != KEYS_ALWAYS_THERE;
}

bool message_read(const value_t *value, message_t *out, problem_t *problem)
{
    const value_t *fields = value_get(value, "content");
    *out = (message_t){
        .id = value_int_or(value_get(value, "id"), 0),
        .tick = value_int_or(value_get(value, "tick"), 0),
        .round = value_int_or(value_get(value, "round"), 0),
        .sender = value_text_or(value_get(value, "sender"), NULL),
        .receiver = value_text_or(value_get(value, "receiver"), NULL),
        .conversation = value_text_or(value_get(value, "conversation"), NULL),
        .in_reply_to = value_int_or(value_get(value, "in_reply_to"), 0),
        .subject = value_text_or(value_get(value, "subject"), NULL),
        .fields = fields ? *fields : (value_t){0},
        .protocol = value_text_or(value_get(value, "protocol"), NULL),
        .reply_by = value_int_or(value_get(value, "reply_by"), 0),
    };
    if (!out->sender || !out->receiver || !out->subject || out->fields.kind != VALUE_MAP) {
        return problem_set(problem, "a message needs a sender, a receiver, a subject and a content");
    }
    return performative_parse(value_text_or(value_get(value, "performative"), ""), &out->performative, problem);
}
