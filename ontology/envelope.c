#include "ontology/envelope.h"

#include "ontology/codec.h"

enum { KEY_COUNT = 10 };

void message_encode_heading(buffer_t *out, const message_t *self)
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
    codec_string(out, "content");
}

void message_encode_under(buffer_t *out, const message_t *self, bytes_t heading)
{
    codec_begin_map(out, KEY_COUNT);
    codec_int_entry(out, "id", self->id);
    if (heading.size > 0) {
        buffer_append(out, heading.data, heading.size);
    } else {
        message_encode_heading(out, self);
    }
    if (self->content.type) {
        codec_encode_content(out, self->content);
    } else {
        codec_encode(out, &self->fields);
    }
}

void message_encode(buffer_t *out, const message_t *self)
{
    message_encode_under(out, self, (bytes_t){0});
}

void message_annotate(buffer_t *out, bytes_t encoded, const value_t *notes)
{
    codec_begin_map(out, KEY_COUNT + (size_t)notes->count);
    buffer_append(out, encoded.data + 1, encoded.size - 1); /* so small a map has a head of one byte */
    for (size_t i = 0; i < notes->count; i++) {
        codec_entry(out, value_key_at(notes, i), *value_at(notes, i));
    }
}

bool message_is_annotated(bytes_t encoded)
{
    enum { SHORT_MAP = 0x80 };
    return (unsigned char)encoded.data[0] != (SHORT_MAP | KEY_COUNT);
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
    };
    if (!out->sender || !out->receiver || !out->subject || out->fields.kind != VALUE_MAP) {
        return problem_set(problem, "a message needs a sender, a receiver, a subject and a content");
    }
    return performative_parse(value_text_or(value_get(value, "performative"), ""), &out->performative, problem);
}
