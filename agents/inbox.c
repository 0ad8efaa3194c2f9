#include "agents/inbox.h"

#include "ontology/codec.h"
#include "ontology/incoming.h"
#include "ontology/unpack.h"

#include <string.h>

typedef struct {
    unpacker_t unpacker;
    const muster_role_t *role;
    inbox_t *inbox;
    problem_t *problem;
    bool has_problem;
    bytes_t heading; /* of the last message, from its id to its content; empty if the next cannot share it */
} reader_t;

const muster_handler_t *inbox_find_handler(const muster_role_t *role, const message_t *message)
{
    for (const muster_handler_t *handler = role->handlers; handler && handler->handle; handler++) {
        if (handler->performative == message->performative &&
            (handler->subject == message->content.type || strcmp(handler->subject->name, message->subject) == 0)) {
            return handler;
        }
    }
    return NULL;
}

static bool parse_message(reader_t *self, const wire_incoming_t *mail, message_t *out)
{
    if (!incoming_open(mail, out, self->problem)) {
        return false;
    }
    arena_t *arena = self->unpacker.arena;
    bytes_t content = unpacked_bytes(&mail->content, UNPACK_EMPTY_MAP);
    const muster_handler_t *handler = inbox_find_handler(self->role, out);
    if (!handler) {
        return codec_decode(arena, content, &out->fields, self->problem);
    }
    out->content = (content_t){handler->subject, unpack_or_bind(arena, handler->subject, content, self->problem)};
    return out->content.data != NULL;
}

/* The broker begins every message so: a map of ten, whose first key is "id". */
static bool take_id(cursor_t *cursor, int64_t *out)
{
    value_t id;
    if (!cursor_take_these(cursor, (bytes_t){"\x8A\xA2id", 4}) || !cursor_take(cursor, &id) || id.kind != VALUE_INT) {
        return false;
    }
    *out = id.integer;
    return true;
}

static bool read_message(reader_t *self, cursor_t *cursor, message_t *out)
{
    cursor_t after_id = *cursor;
    const wire_incoming_t *mail = unpack_next_shallow(&self->unpacker, WIRE_INCOMING_TYPE, cursor);
    self->has_problem = mail && !parse_message(self, mail, out);
    if (!mail || self->has_problem) {
        return false;
    }
    bytes_t content = unpacked_bytes(&mail->content, UNPACK_EMPTY_MAP);
    bool is_canonical =
        out->content.type && take_id(&after_id, &out->id) && content.data + content.size == (const char *)cursor->next;
    self->heading = is_canonical ? bytes_between(after_id.next, content.data) : (bytes_t){0};
    return true;
}

/* Parses a message that differs from the previous one only in its id and its content. */
static bool read_repeat(reader_t *self, cursor_t *cursor, const message_t *before, message_t *out)
{
    cursor_t rest = *cursor;
    int64_t id = 0;
    if (self->heading.size == 0 || !take_id(&rest, &id) || !cursor_take_these(&rest, self->heading)) {
        return false;
    }
    *out = *before;
    out->id = id;
    out->content.data = unpack_next_content(&self->unpacker, before->content.type, &rest);
    *cursor = out->content.data ? rest : *cursor;
    return out->content.data != NULL;
}

static bool read_inbox(void *context, const void *turn, size_t count, cursor_t *cursor)
{
    (void)turn;
    reader_t *self = context;
    message_t *messages = ARENA_NEW(self->unpacker.arena, message_t, count);
    *self->inbox = (inbox_t){messages, count};
    for (size_t i = 0; i < count; i++) {
        if (!(i > 0 && read_repeat(self, cursor, &messages[i - 1], &messages[i])) &&
            !read_message(self, cursor, &messages[i])) {
            return false;
        }
    }
    return true;
}

const wire_turn_t *inbox_read_turn(arena_t *arena, const muster_role_t *role, bytes_t frame, inbox_t *inbox,
                                   problem_t *problem)
{
    *inbox = (inbox_t){0};
    reader_t self = {.unpacker = unpacker_trusting(arena), .role = role, .inbox = inbox, .problem = problem};
    unpack_hook_t hook = {offsetof(wire_turn_t, inbox), read_inbox, &self};
    const wire_turn_t *turn = unpack_frame_with_hook(&self.unpacker, WIRE_TURN_TYPE, frame, &hook);
    if (!turn && !self.has_problem) {
        problem_write(problem, "a turn cannot be read");
    }
    return turn;
}
