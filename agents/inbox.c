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
    bytes_t heading;           /* of the last message, from its id to its content; empty if the next cannot share it */
    const message_t *repeated; /* the first with that heading */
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
    out->content = (content_t){handler->subject, unpack_content(arena, handler->subject, content, self->problem)};
    return out->content.data != NULL;
}

/* The broker begins every message so: a map of ten, whose first key is "id". False for an id beyond 32 bits. */
CURSOR_TAKE take_id(cursor_t *cursor, int64_t *out)
{
    return cursor_take_these(cursor, (bytes_t){"\x8A\xA2id", 4}) && cursor_take_natural(cursor, out);
}

static bool read_message(reader_t *self, message_t *out)
{
    cursor_t after_id = self->unpacker.cursor;
    const wire_incoming_t *mail = unpack_next_shallow(&self->unpacker, WIRE_INCOMING_TYPE, "");
    if (!mail || !parse_message(self, mail, out)) {
        return false;
    }
    bytes_t content = unpacked_bytes(&mail->content, UNPACK_EMPTY_MAP);
    bool may_be_shared = out->content.type && take_id(&after_id, &out->id) &&
                         content.data + content.size == (const char *)self->unpacker.cursor.next;
    self->repeated = out;
    self->heading = may_be_shared ? bytes_between(after_id.next, content.data) : (bytes_t){0};
    return true;
}

/* A message that differs from the one before only in its id and its content needs nothing else read. */
static bool read_next(reader_t *self, message_t *out)
{
    cursor_t rest = self->unpacker.cursor;
    int64_t id = 0;
    if (self->heading.size == 0 || !take_id(&rest, &id) || !cursor_take_these(&rest, self->heading)) {
        return read_message(self, out);
    }
    *out = *self->repeated;
    out->id = id;
    self->unpacker.cursor.next = rest.next;
    out->content.data = unpack_next(&self->unpacker, out->content.type, "");
    return out->content.data != NULL;
}

static bool read_inbox(void *context, size_t count, cursor_t *cursor)
{
    reader_t *self = context;
    *self->inbox = (inbox_t){ARENA_NEW(self->unpacker.arena, message_t, count), count};
    self->unpacker.cursor = *cursor;
    for (size_t i = 0; i < count; i++) {
        if (!read_next(self, &self->inbox->messages[i])) {
            return false;
        }
    }
    *cursor = self->unpacker.cursor;
    return true;
}

const wire_turn_t *inbox_read_turn(arena_t *arena, const muster_role_t *role, bytes_t frame, inbox_t *inbox,
                                   problem_t *problem)
{
    *inbox = (inbox_t){0};
    reader_t self = {.role = role, .inbox = inbox, .problem = problem};
    unpacker_begin(&self.unpacker, arena, frame, UNPACK_LENIENT, problem);
    unpacker_t unpacker;
    unpacker_begin(&unpacker, arena, frame, UNPACK_LENIENT, problem);
    unpack_hook_t hook = {offsetof(wire_turn_t, inbox), read_inbox, &self};
    const wire_turn_t *turn = unpack_frame(&unpacker, WIRE_TURN_TYPE, "", &hook);
    if (!turn) {
        problem_write_prefix(problem, "a turn cannot be read: ");
    }
    return turn;
}
