#include "broker/trace/turn_reader.h"

#include "ontology/envelope.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>

typedef struct {
    int64_t round;
    const event_t *event; /* a set or an add */
} plan_change_t;

typedef struct {
    int64_t id;
    buffer_t encoded;
} unread_t;

struct turn_reader {
    broker_t *broker;
    const char *name;
    size_t agent; /* NOBODY until it has been added */
    trace_t *trace;
    recorded_turn_t coming; /* what is known so far of the next turn */
    buffer_t memory;
    unread_t *unread; /* by rising id */
    size_t unread_count, unread_capacity;

    const trace_record_t *record;
    message_t *messages; /* of the record, with their notes in `wholes` */
    value_t *wholes;
    plan_change_t *plan_changes;
    size_t plan_change_count;
    size_t turns_used, memories_used, plan_changes_used;
    arena_t arena; /* lasts a tick */
};

static bool is_own(const turn_reader_t *self, const char *name)
{
    return name && strcmp(name, self->name) == 0;
}

static buffer_t *add_unread(turn_reader_t *self, int64_t id)
{
    self->unread = alloc_reserve(self->unread, &self->unread_capacity, self->unread_count + 1, sizeof *self->unread);
    self->unread[self->unread_count] = (unread_t){.id = id};
    return &self->unread[self->unread_count++].encoded;
}

static int compare_ids(const void *a, const void *b)
{
    int64_t ids[] = {((const unread_t *)a)->id, ((const unread_t *)b)->id};
    return (ids[0] > ids[1]) - (ids[0] < ids[1]);
}

/* Mail that was sent before the recording began is only in the trace's snapshot. */
static void take_over_mail(turn_reader_t *self)
{
    const broker_t *broker = self->broker;
    const mailbox_t *mailbox = &broker->agents[self->agent].mailbox;
    for (size_t i = 0; i < mailbox->count; i++) {
        buffer_assign(add_unread(self, mailbox->items[i]->message.id), envelope_bytes(mailbox->items[i]));
    }
    for (size_t i = 0; i < broker->delayed_count; i++) {
        const delayed_t *delayed = &broker->delayed[i];
        if (delayed->receiver == self->agent) {
            buffer_assign(add_unread(self, delayed->envelope->message.id), envelope_bytes(delayed->envelope));
        }
    }
    if (self->unread_count > 0) {
        qsort(self->unread, self->unread_count, sizeof *self->unread, compare_ids);
    }
}

static bool may_arrive(const turn_reader_t *self, const message_t *message, const value_t *lost)
{
    for (size_t i = 0; lost && lost->kind == VALUE_LIST && i < lost->count; i++) {
        if (is_own(self, value_text_or(&lost->items[i], NULL))) {
            return false;
        }
    }
    return self->agent != NOBODY &&
           agent_answers_to(&self->broker->plan->roster.actors[self->agent], message->receiver) &&
           !(is_own(self, message->sender) && address_is_group(message->receiver));
}

static bool sort_mail(turn_reader_t *self, problem_t *problem)
{
    size_t count = self->record->messages.count;
    self->messages = ARENA_NEW(&self->arena, message_t, count);
    self->wholes = ARENA_NEW(&self->arena, value_t, count);
    for (size_t i = 0; i < count; i++) {
        if (!trace_decode_message(self->trace, &self->arena, self->record->messages.items[i], &self->messages[i],
                                  &self->wholes[i], problem)) {
            return false;
        }
        if (may_arrive(self, &self->messages[i], value_get(&self->wholes[i], "lost"))) {
            message_encode(add_unread(self, self->messages[i].id), &self->messages[i]);
        }
    }
    return true;
}

static bool reads_mail_of_round_before(const turn_reader_t *self, int64_t round)
{
    const trace_record_t *record = self->record;
    for (size_t index = 0; index < record->turns.count; index++) {
        const trace_turn_t *turn = &record->turns.items[index];
        for (size_t i = 0; turn->round == round && i < turn->inbox.count; i++) {
            uint64_t place = (uint64_t)turn->inbox.items[i] - (uint64_t)record->first_id;
            if (place < record->messages.count && self->messages[place].round == round - 1) {
                return true;
            }
        }
    }
    return false;
}

/* The rounds that an injected message sets off come before the tick proper, and last while there is mail. */
static int64_t round_after_injection(const turn_reader_t *self, int64_t round)
{
    do {
        round += round < INT64_MAX;
    } while (round < INT64_MAX && reads_mail_of_round_before(self, round));
    return round;
}

static void note_event(turn_reader_t *self, const event_t *event, int64_t round)
{
    self->coming.was_down |= is_own(self, event->kill);
    if (event->has_set || event->has_add) {
        value_t value = lift_content(&self->arena, event_content(event));
        value_t copy = value_clone(&self->arena, &value);
        self->plan_changes =
            arena_extend(&self->arena, self->plan_changes, self->plan_change_count, sizeof *self->plan_changes);
        self->plan_changes[self->plan_change_count++] =
            (plan_change_t){round, bind_value(&self->arena, EVENT_TYPE, &copy)};
    }
}

/* The trace has the journal's events. Those that the scenario plans follow them, as the tick proper begins. */
static void note_events(turn_reader_t *self)
{
    const trace_record_t *record = self->record;
    int64_t opening_round = 0;
    for (size_t i = 0; i < record->changes.count; i++) {
        const trace_change_t *change = &record->changes.items[i];
        if (change->has_event) {
            note_event(self, &change->event, change->round);
            opening_round = change->event.has_send ? round_after_injection(self, change->round) : opening_round;
        }
    }
    const scenario_t *scenario = self->broker->plan->scenario;
    for (size_t i = 0; i < scenario->events.count; i++) {
        if (scenario->events.items[i].tick == record->tick) {
            note_event(self, &scenario->events.items[i], opening_round);
        }
    }
    for (size_t i = 0; i < record->agents_down.count; i++) {
        self->coming.was_down |= is_own(self, record->agents_down.items[i]);
    }
}

static trace_result_t load_tick(turn_reader_t *self, int64_t end_tick, problem_t *problem)
{
    trace_result_t result = trace_next(self->trace, &self->record, problem);
    if (result != TRACE_TICK || self->record->tick >= end_tick) {
        return result == TRACE_CORRUPT ? result : TRACE_END;
    }
    arena_reset(&self->arena);
    self->plan_change_count = self->turns_used = self->memories_used = self->plan_changes_used = 0;
    self->coming.tick = self->record->tick + self->record->has_next_digest;
    if (!sort_mail(self, problem)) {
        return TRACE_CORRUPT;
    }
    note_events(self);
    return TRACE_TICK;
}

/* A `set` that the run refused is refused again. */
static void apply_plan_change(turn_reader_t *self)
{
    plan_t *plan = self->broker->plan;
    const event_t *event = self->plan_changes[self->plan_changes_used++].event;
    self->coming.revised |= event->has_add ? plan->add(plan, event, self->record->tick, &(problem_t){{0}})
                                           : plan->set(plan, &event->set, &(problem_t){{0}});
}

/* Reads on to the `add` that brings the agent. That tick's mail was sorted without it, so it is sorted again. */
static bool read_until_added(turn_reader_t *self, problem_t *problem)
{
    const plan_t *plan = self->broker->plan;
    trace_result_t result = TRACE_TICK;
    while (result == TRACE_TICK && cast_index(&plan->roster, self->name) == NOBODY) {
        if (self->plan_changes_used < self->plan_change_count) {
            apply_plan_change(self);
        } else {
            result = load_tick(self, INT64_MAX, problem);
        }
    }
    if (result == TRACE_CORRUPT || !roster_find(&plan->roster, self->name, &self->agent, problem)) {
        return false;
    }
    broker_follow_roster(self->broker);
    return sort_mail(self, problem);
}

turn_reader_t *turn_reader_open(const char *path, broker_t *broker, const char *name, problem_t *problem)
{
    static const trace_record_t nothing = {0};
    trace_t *trace = trace_open(path, problem);
    if (!trace) {
        return NULL;
    }
    turn_reader_t *self = alloc_zeroed(1, sizeof *self);
    *self = (turn_reader_t){
        .broker = broker, .name = name, .trace = trace, .record = &nothing, .coming.tick = broker->tick};
    self->agent = cast_index(&broker->plan->roster, name);
    if (self->agent == NOBODY && !read_until_added(self, problem)) {
        turn_reader_destroy(&self);
        return NULL;
    }
    self->coming.first = broker->agents[self->agent].first;
    buffer_assign(&self->memory, buffer_bytes(&broker->agents[self->agent].memory));
    take_over_mail(self);
    return self;
}

/* Applies what came from outside before the turns of `round`. */
static void catch_up(turn_reader_t *self, int64_t round)
{
    while (self->plan_changes_used < self->plan_change_count &&
           self->plan_changes[self->plan_changes_used].round <= round) {
        apply_plan_change(self);
    }
    for (; self->memories_used < self->record->memories.count; self->memories_used++) {
        const trace_memory_t *change = &self->record->memories.items[self->memories_used];
        if (change->round > round || (change->round == round && change->memory.size > 0)) {
            break;
        }
        if ((size_t)change->agent == self->agent) {
            buffer_assign(&self->memory, change->memory);
            self->coming.first = change->memory.size == 0;
        }
    }
}

static bool read_inbox(turn_reader_t *self, const trace_turn_t *turn, value_t *out, problem_t *problem)
{
    value_t *inbox = ARENA_NEW(&self->arena, value_t, turn->inbox.count);
    *out = value_list(inbox, turn->inbox.count);
    for (size_t i = 0; i < turn->inbox.count; i++) {
        unread_t wanted = {.id = turn->inbox.items[i]};
        unread_t *message =
            self->unread ? bsearch(&wanted, self->unread, self->unread_count, sizeof wanted, compare_ids) : NULL;
        if (!message) {
            return problem_set(problem, "%s is corrupt: tick %" PRId64 " reads message #%" PRId64 ", which it lacks",
                               trace_facts(self->trace)->path, self->record->tick, wanted.id);
        }
        if (!trace_decode(self->trace, &self->arena, buffer_bytes(&message->encoded), &inbox[i], problem)) {
            return false;
        }
        buffer_release(&message->encoded);
        memmove(message, message + 1, (size_t)(self->unread + --self->unread_count - message) * sizeof *message);
    }
    return true;
}

static value_t read_outbox(turn_reader_t *self, int64_t round)
{
    value_t *outbox = ARENA_NEW(&self->arena, value_t, self->record->messages.count);
    size_t count = 0;
    for (size_t i = 0; i < self->record->messages.count; i++) {
        const message_t *message = &self->messages[i];
        if (message->round == round && is_own(self, message->sender)) {
            outbox[count++] = self->wholes[i];
        } else if (message->round == round && is_own(self, message->receiver)) {
            count += value_get(&self->wholes[i], "rejected") != NULL;
        }
    }
    return value_list(outbox, count);
}

static bytes_t memory_after(const turn_reader_t *self, int64_t round)
{
    const trace_memory_t *changes = self->record->memories.items;
    for (size_t i = self->memories_used; i < self->record->memories.count && changes[i].round == round; i++) {
        if ((size_t)changes[i].agent == self->agent) {
            return changes[i].memory;
        }
    }
    return buffer_bytes(&self->memory);
}

static bool read_turn(turn_reader_t *self, const trace_turn_t *turn, recorded_turn_t *out, problem_t *problem)
{
    catch_up(self, turn->round);
    *out = self->coming;
    self->coming = (recorded_turn_t){.tick = out->tick};
    out->tick = self->record->tick;
    out->round = turn->round;
    out->outbox = read_outbox(self, turn->round);
    return read_inbox(self, turn, &out->inbox, problem) &&
           trace_decode(self->trace, &self->arena, buffer_bytes(&self->memory), &out->memory, problem) &&
           trace_decode(self->trace, &self->arena, memory_after(self, turn->round), &out->next_memory, problem);
}

trace_result_t turn_reader_next(turn_reader_t *self, int64_t end_tick, recorded_turn_t *out, problem_t *problem)
{
    trace_result_t result = self->record->tick < end_tick ? TRACE_TICK : TRACE_END;
    while (result == TRACE_TICK) {
        while (self->turns_used < self->record->turns.count) {
            const trace_turn_t *turn = &self->record->turns.items[self->turns_used++];
            if ((size_t)turn->agent == self->agent) {
                return read_turn(self, turn, out, problem) ? TRACE_TICK : TRACE_CORRUPT;
            }
        }
        catch_up(self, INT64_MAX);
        result = load_tick(self, end_tick, problem);
    }
    *out = self->coming;
    return result;
}

void turn_reader_destroy(turn_reader_t **self)
{
    turn_reader_t *reader = *self;
    if (!reader) {
        return;
    }
    for (size_t i = 0; i < reader->unread_count; i++) {
        buffer_release(&reader->unread[i].encoded);
    }
    free(reader->unread);
    trace_destroy(&reader->trace);
    buffer_release(&reader->memory);
    arena_release(&reader->arena);
    free(reader);
    *self = NULL;
}
