#include "broker/sniffer/causes.h"

#include "broker/sniffer/filter.h"

#include <inttypes.h>
#include <string.h>

enum { INBOX_LOOKED_AT = 4096 }; /* each may cost a seek */

typedef struct {
    trace_t *trace;
    arena_t *arena;
    problem_t *problem;
    const trace_record_t *record; /* the last one read, or NULL */
    bool corrupt;
} search_t;

static bool read_on(search_t *self)
{
    trace_result_t result = trace_next(self->trace, &self->record, self->problem);
    self->corrupt = self->corrupt || result == TRACE_CORRUPT;
    self->record = result == TRACE_TICK ? self->record : NULL;
    return self->record != NULL;
}

static bool holds(const trace_record_t *record, int64_t id)
{
    return record && id >= record->first_id && id - record->first_id < (int64_t)record->messages.count;
}

static bool decode(search_t *self, arena_t *arena, size_t index, cause_t *out)
{
    *out = (cause_t){.inbox = value_list(NULL, 0)};
    bytes_t encoded = self->record->messages.items[index];
    self->corrupt =
        self->corrupt || !trace_decode_message(self->trace, arena, encoded, &out->message, &out->whole, self->problem);
    return !self->corrupt;
}

/* False when the trace does not have it. */
static bool fetch(search_t *self, arena_t *arena, int64_t id, cause_t *out)
{
    if (!holds(self->record, id)) {
        trace_seek_message(self->trace, id);
        while (read_on(self) && self->record->first_id <= id && !holds(self->record, id)) {
        }
    }
    return holds(self->record, id) && decode(self, arena, (size_t)(id - self->record->first_id), out);
}

/* Right after fetch(). */
static void find_turn(search_t *self, cause_t *cause)
{
    for (size_t i = 0; i < self->record->turns.count; i++) {
        const trace_turn_t *turn = &self->record->turns.items[i];
        if (turn->round == cause->message.round && strcmp(turn->name, cause->message.sender) == 0) {
            value_t *ids = ARENA_NEW(self->arena, value_t, turn->inbox.count);
            for (size_t j = 0; j < turn->inbox.count; j++) {
                ids[j] = value_int(turn->inbox.items[j]);
            }
            cause->has_turn = true;
            cause->inbox = value_list(ids, turn->inbox.count);
        }
    }
}

static bool share_conversation(const message_t *a, const message_t *b)
{
    return a->conversation && b->conversation && strcmp(a->conversation, b->conversation) == 0;
}

static int64_t last_in_conversation(search_t *self, const message_t *message)
{
    int64_t found = 0;
    arena_t arena = {0};
    trace_seek(self->trace, message->tick > CAUSES_LOOK_BACK_TICKS ? message->tick - CAUSES_LOOK_BACK_TICKS : 0);
    while (!self->corrupt && read_on(self) && self->record->first_id < message->id) {
        for (size_t i = 0; i < self->record->messages.count; i++) {
            bytes_t encoded = self->record->messages.items[i];
            cause_t other;
            arena_reset(&arena);
            if (memmem(encoded.data, encoded.size, message->conversation, strlen(message->conversation)) &&
                decode(self, &arena, i, &other) && other.message.id < message->id &&
                share_conversation(&other.message, message) && !value_get(&other.whole, "lost") &&
                (strcmp(other.message.receiver, message->sender) == 0 ||
                 strcmp(other.message.sender, message->sender) == 0) &&
                !(other.message.tick == message->tick && other.message.round == message->round &&
                  strcmp(other.message.receiver, message->sender) != 0)) {
                found = other.message.id;
            }
        }
    }
    arena_release(&arena);
    return found;
}

/* The id of the cause, or 0. */
static int64_t choose_cause(search_t *self, cause_t *effect)
{
    const message_t *message = &effect->message;
    const trace_opening_t *opening = trace_facts(self->trace)->opening;
    if (strcmp(message->sender, USER_NAME) == 0) {
        return 0;
    }
    if (message->in_reply_to > 0 && message->in_reply_to < message->id) {
        effect->link = "reply";
        return message->in_reply_to;
    }
    int64_t same_conversation = 0;
    int64_t notable = 0;
    int64_t routine = 0;
    arena_t arena = {0};
    size_t first = effect->inbox.count > INBOX_LOOKED_AT ? effect->inbox.count - INBOX_LOOKED_AT : 0;
    for (size_t i = first; i < effect->inbox.count && !self->corrupt; i++) {
        int64_t id = effect->inbox.items[i].integer;
        cause_t read;
        arena_reset(&arena);
        if (id < message->id && fetch(self, &arena, id, &read)) {
            bool is_routine =
                words_contain((words_t){opening->routine.items, opening->routine.count}, read.message.subject);
            *(share_conversation(&read.message, message) ? &same_conversation : is_routine ? &routine : &notable) = id;
        }
    }
    arena_release(&arena);
    int64_t earlier =
        same_conversation || !message->conversation ? same_conversation : last_in_conversation(self, message);
    effect->link = earlier ? "conversation" : notable || routine ? "inbox" : NULL;
    return earlier ? earlier : notable ? notable : routine;
}

bool causes_find(trace_t *trace, arena_t *arena, int64_t id, size_t limit, causes_t *out, problem_t *problem)
{
    search_t self = {trace, arena, problem, NULL, false};
    cause_t *end = ARENA_NEW(arena, cause_t, limit) + limit;
    *out = (causes_t){end, 0, false};
    int64_t next = id;
    while (next > 0 && out->count < limit && fetch(&self, arena, next, out->items - 1)) {
        out->items--;
        out->count++;
        find_turn(&self, out->items);
        next = choose_cause(&self, out->items);
    }
    out->goes_on = next > 0;
    if (!self.corrupt && out->count == 0) {
        return problem_set(problem, "%s has no message #%" PRId64, trace_facts(trace)->path, id);
    }
    return !self.corrupt;
}
