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
    const cause_t *held; /* searched when there is no trace */
    size_t held_count;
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
    if (!self->trace) {
        for (size_t i = 0; i < self->held_count; i++) {
            if (self->held[i].message.id == id) {
                *out = self->held[i];
                return true;
            }
        }
        return false;
    }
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
    for (size_t i = 0; self->record && i < self->record->turns.count; i++) {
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

/* Whether the sender of `message` had sent or got `earlier` in the same conversation. */
static bool precedes(const cause_t *earlier, const message_t *message)
{
    const message_t *other = &earlier->message;
    bool was_got = strcmp(other->receiver, message->sender) == 0;
    bool is_same_round = other->tick == message->tick && other->round == message->round;
    return other->id < message->id && share_conversation(other, message) && !value_get(&earlier->whole, "lost") &&
           (was_got || (strcmp(other->sender, message->sender) == 0 && !is_same_round));
}

static int64_t last_in_conversation(search_t *self, const message_t *message)
{
    int64_t found = 0;
    if (!self->trace) {
        for (size_t i = 0; i < self->held_count; i++) {
            found = precedes(&self->held[i], message) ? self->held[i].message.id : found;
        }
        return found;
    }
    arena_t arena = {0};
    trace_seek(self->trace, message->tick > CAUSES_LOOK_BACK_TICKS ? message->tick - CAUSES_LOOK_BACK_TICKS : 0);
    while (!self->corrupt && read_on(self) && self->record->first_id < message->id) {
        for (size_t i = 0; i < self->record->messages.count; i++) {
            bytes_t encoded = self->record->messages.items[i];
            cause_t other;
            arena_reset(&arena);
            if (memmem(encoded.data, encoded.size, message->conversation, strlen(message->conversation)) &&
                decode(self, &arena, i, &other) && precedes(&other, message)) {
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
            const trace_opening_t *opening = trace_facts(self->trace)->opening;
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

static causes_t follow(search_t *self, int64_t id, size_t limit)
{
    causes_t chain = {ARENA_NEW(self->arena, cause_t, limit) + limit, 0, false};
    int64_t next = id;
    while (next > 0 && chain.count < limit && fetch(self, self->arena, next, chain.items - 1)) {
        chain.items--;
        chain.count++;
        find_turn(self, chain.items);
        next = choose_cause(self, chain.items);
    }
    chain.goes_on = next > 0;
    return chain;
}

bool causes_find(trace_t *trace, arena_t *arena, int64_t id, size_t limit, causes_t *out, problem_t *problem)
{
    search_t self = {.trace = trace, .arena = arena, .problem = problem};
    *out = follow(&self, id, limit);
    if (!self.corrupt && out->count == 0) {
        return problem_set(problem, "%s has no message #%" PRId64, trace_facts(trace)->path, id);
    }
    return !self.corrupt;
}

causes_t causes_find_among(const cause_t *held, size_t count, arena_t *arena, int64_t id, size_t limit)
{
    return follow(&(search_t){.arena = arena, .held = held, .held_count = count}, id, limit);
}

value_t cause_describe(const cause_t *self, arena_t *arena)
{
    value_t turn = {0};
    if (self->has_turn) {
        turn = value_with(arena, turn, "agent", value_string(self->message.sender));
        turn = value_with(arena, turn, "tick", value_int(self->message.tick));
        turn = value_with(arena, turn, "round", value_int(self->message.round));
        turn = value_with(arena, turn, "inbox", self->inbox);
    }
    value_t link = self->link ? value_string(self->link) : (value_t){0};
    return value_with(arena, value_with(arena, self->whole, "turn", turn), "link", link);
}
