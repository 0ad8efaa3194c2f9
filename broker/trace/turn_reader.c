#include "broker/trace/turn_reader.h"

#include "broker/core/population.h"
#include "broker/core/radio.h"
#include "broker/trace/unread.h"
#include "ontology/message_codec.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>

typedef struct {
    int64_t round;
    const event_t *event; /* a set or an add */
} plan_change_t;

struct turn_reader {
    broker_t *broker;
    const char *name;
    size_t agent; /* NOBODY until it has been added or born */
    bool is_removed;
    trace_t *trace;
    recorded_turn_t coming; /* what is known so far of the next turn */
    buffer_t memory;
    unread_t unread;

    const trace_record_t *record;
    message_t *messages; /* of the record, with their notes in `wholes` */
    value_t *wholes;
    plan_change_t *plan_changes;
    size_t plan_change_count;
    size_t turns_used, memories_used, messages_used, turnovers_used, plan_changes_used;
    arena_t arena; /* lasts a tick */
};

static bool is_own(const turn_reader_t *self, const char *name)
{
    return name && strcmp(name, self->name) == 0;
}

/* Mail that was sent before the recording began is only in the trace's snapshot. */
static void take_over_mail(turn_reader_t *self)
{
    const broker_t *broker = self->broker;
    const mailbox_t *mailbox = &broker->agents[self->agent].mailbox;
    for (size_t i = 0; i < mailbox->count; i++) {
        buffer_assign(unread_add(&self->unread, mailbox->items[i]->message.id), envelope_bytes(mailbox->items[i]));
    }
    delayed_list_t incoming = radio_incoming(broker, self->agent);
    for (size_t i = 0; i < incoming.count; i++) {
        buffer_assign(unread_add(&self->unread, incoming.items[i].id), envelope_bytes(incoming.items[i].envelope));
    }
}

static bool may_arrive(const turn_reader_t *self, const message_t *message, const value_t *lost)
{
    for (size_t i = 0; lost && lost->kind == VALUE_LIST && i < lost->count; i++) {
        if (is_own(self, value_text_or(&lost->items[i], NULL))) {
            return false;
        }
    }
    return agent_answers_to(&self->broker->plan->roster.actors[self->agent], message->receiver) &&
           !(is_own(self, message->sender) && address_is_group(message->receiver));
}

static bool decode_messages(turn_reader_t *self, problem_t *problem)
{
    size_t count = self->record->messages.count;
    self->messages = ARENA_NEW(&self->arena, message_t, count);
    self->wholes = ARENA_NEW(&self->arena, value_t, count);
    for (size_t i = 0; i < count; i++) {
        if (!trace_decode_message(self->trace, &self->arena, self->record->messages.items[i], &self->messages[i],
                                  &self->wholes[i], problem)) {
            return false;
        }
    }
    return true;
}

static void sort_mail(turn_reader_t *self)
{
    for (size_t i = 0; i < self->record->messages.count; i++) {
        if (may_arrive(self, &self->messages[i], value_get(&self->wholes[i], "lost"))) {
            message_encode(unread_add(&self->unread, self->messages[i].id), &self->messages[i]);
        }
    }
}

/* The turns are in the order of their rounds. */
static size_t first_turn_from(const trace_record_t *record, int64_t round)
{
    size_t low = 0;
    for (size_t high = record->turns.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        bool is_before = record->turns.items[middle].round < round;
        *(is_before ? &low : &high) = middle + is_before;
    }
    return low;
}

static bool reads_mail_of_round_before(const turn_reader_t *self, int64_t round)
{
    const trace_record_t *record = self->record;
    for (size_t index = first_turn_from(record, round);
         index < record->turns.count && record->turns.items[index].round == round; index++) {
        const trace_turn_t *turn = &record->turns.items[index];
        for (size_t i = 0; i < turn->inbox.count; i++) {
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
    self->plan_change_count = self->turns_used = self->memories_used = 0;
    self->messages_used = self->turnovers_used = self->plan_changes_used = 0;
    self->coming.tick = self->record->tick + self->record->has_next_digest;
    bool needs_messages = self->agent != NOBODY || self->record->changes.count > 0; /* note_events() may read them */
    if (needs_messages && !decode_messages(self, problem)) {
        return TRACE_CORRUPT;
    }
    if (self->agent != NOBODY) {
        sort_mail(self);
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
    broker_follow_roster(self->broker);
}

static bool is_teammate(const turn_reader_t *self, size_t other)
{
    const actor_t *agents = self->broker->plan->roster.actors;
    const char *team = self->agent == NOBODY ? NULL : agents[self->agent].entry->team;
    return team && agents[other].entry->team && strcmp(agents[other].entry->team, team) == 0;
}

static bool refuse_turnover(const turn_reader_t *self, const char *name, problem_t *problem)
{
    return broker_is_sound(self->broker, problem) &&
           problem_set(problem, "%s is corrupt: %s cannot come or go in tick %" PRId64, trace_facts(self->trace)->path,
                       name, self->record->tick);
}

/* The run has checked the limit on agents. It is not checked again, since the removals that made room come last here.
 */
static bool apply_turnover(turn_reader_t *self, problem_t *problem)
{
    const trace_turnover_t *turnover = &self->record->turnovers.items[self->turnovers_used++];
    broker_t *broker = self->broker;
    cast_t *roster = &broker->plan->roster;
    size_t population = broker->population;
    for (size_t i = 0; i < turnover->born.count; i++) {
        const char *name = turnover->born.items[i];
        const listed_entry_t *entry = listing_find(trace_facts(self->trace)->listing, name, &(int64_t){0});
        broker->population = 0;
        size_t agent = entry ? population_spawn(broker, entry->name) : NOBODY;
        if (agent == NOBODY || strcmp(broker_name(broker, agent), name) != 0) {
            return refuse_turnover(self, name, problem);
        }
        self->coming.revised |= is_teammate(self, agent);
    }
    broker->population = population + turnover->born.count;
    for (size_t i = 0; i < turnover->removed.count; i++) {
        size_t agent = cast_index(roster, turnover->removed.items[i]);
        if (agent == NOBODY) {
            return refuse_turnover(self, turnover->removed.items[i], problem);
        }
        self->is_removed |= is_own(self, turnover->removed.items[i]);
        self->coming.revised |= is_teammate(self, agent);
        population_remove(broker, agent);
    }
    if (!self->is_removed) { /* the agent keeps its place in the roster, for whoever asks about it */
        population_settle(broker);
    }
    arena_reset(&broker->scratch);
    return true;
}

/* Applies the next change to the plan or the roster that came before the turns of `round`. TRACE_END if there is none.
 */
static trace_result_t apply_next(turn_reader_t *self, int64_t round, problem_t *problem)
{
    const trace_record_t *record = self->record;
    const trace_turnover_t *turnover =
        self->turnovers_used < record->turnovers.count ? &record->turnovers.items[self->turnovers_used] : NULL;
    bool plan_changes =
        self->plan_changes_used < self->plan_change_count && self->plan_changes[self->plan_changes_used].round <= round;
    if (turnover && turnover->round <= round && !self->is_removed &&
        (!plan_changes || turnover->entries <= (int64_t)self->broker->plan->scenario->agents.count)) {
        return apply_turnover(self, problem) ? TRACE_TICK : TRACE_CORRUPT;
    }
    if (plan_changes && !self->is_removed) {
        apply_plan_change(self);
        return TRACE_TICK;
    }
    return TRACE_END;
}

/* Reads on to the `add` or the birth that brings the agent. */
static bool read_until_it_comes(turn_reader_t *self, problem_t *problem)
{
    const cast_t *roster = &self->broker->plan->roster;
    trace_result_t result = TRACE_TICK;
    while (result == TRACE_TICK && !roster_has_had(roster, self->name)) {
        result = apply_next(self, INT64_MAX, problem);
        result = result == TRACE_END ? load_tick(self, INT64_MAX, problem) : result;
    }
    if (result == TRACE_CORRUPT || !roster_find(roster, self->name, &self->agent, problem) ||
        !decode_messages(self, problem)) {
        return false;
    }
    sort_mail(self);
    return true;
}

turn_reader_t *turn_reader_open(const char *path, broker_t *broker, const char *name, problem_t *problem)
{
    static const trace_record_t nothing = {0};
    trace_t *trace = trace_open(path, problem);
    if (!trace) {
        return NULL;
    }
    turn_reader_t *self = alloc_zeroed(1, sizeof *self);
    *self = (turn_reader_t){.broker = broker,
                            .name = name,
                            .agent = NOBODY,
                            .trace = trace,
                            .record = &nothing,
                            .coming.tick = broker->tick};
    if (!read_until_it_comes(self, problem)) {
        turn_reader_destroy(&self);
        return NULL;
    }
    self->coming.first = broker->agents[self->agent].first;
    buffer_assign(&self->memory, buffer_bytes(&broker->agents[self->agent].memory));
    take_over_mail(self);
    return self;
}

/* Applies what came from outside before the turns of `round`. */
static bool catch_up(turn_reader_t *self, int64_t round, problem_t *problem)
{
    trace_result_t result = TRACE_TICK;
    while (result == TRACE_TICK) {
        result = apply_next(self, round, problem);
    }
    for (; self->memories_used < self->record->memories.count; self->memories_used++) {
        const trace_memory_t *change = &self->record->memories.items[self->memories_used];
        if (change->round > round || (change->round == round && change->memory.size > 0)) {
            break;
        }
        if (is_own(self, change->name)) {
            buffer_assign(&self->memory, change->memory);
            self->coming.first = change->memory.size == 0;
        }
    }
    return result != TRACE_CORRUPT;
}

static bool read_inbox(turn_reader_t *self, const trace_turn_t *turn, value_t *out, problem_t *problem)
{
    value_t *inbox = ARENA_NEW(&self->arena, value_t, turn->inbox.count);
    *out = value_list(inbox, turn->inbox.count);
    for (size_t i = 0; i < turn->inbox.count; i++) {
        buffer_t message = unread_take(&self->unread, turn->inbox.items[i]);
        bool is_read =
            message.size > 0
                ? trace_decode(self->trace, &self->arena, buffer_bytes(&message), &inbox[i], problem)
                : problem_set(problem, "%s is corrupt: tick %" PRId64 " reads message #%" PRId64 ", which it lacks",
                              trace_facts(self->trace)->path, self->record->tick, turn->inbox.items[i]);
        buffer_release(&message);
        if (!is_read) {
            return false;
        }
    }
    return true;
}

/* The messages are in the order of their rounds, so each is looked at once. */
static value_t read_outbox(turn_reader_t *self, int64_t round)
{
    size_t first = self->messages_used;
    while (self->messages_used < self->record->messages.count && self->messages[self->messages_used].round <= round) {
        self->messages_used++;
    }
    value_t *outbox = ARENA_NEW(&self->arena, value_t, self->messages_used - first);
    size_t count = 0;
    for (size_t i = first; i < self->messages_used; i++) {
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
        if (is_own(self, changes[i].name)) {
            return changes[i].memory;
        }
    }
    return buffer_bytes(&self->memory);
}

static bool read_turn(turn_reader_t *self, const trace_turn_t *turn, recorded_turn_t *out, problem_t *problem)
{
    if (!catch_up(self, turn->round, problem)) {
        return false;
    }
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
            if (is_own(self, turn->name)) {
                return read_turn(self, turn, out, problem) ? TRACE_TICK : TRACE_CORRUPT;
            }
        }
        if (!catch_up(self, INT64_MAX, problem)) {
            return TRACE_CORRUPT;
        }
        self->coming.tick = self->is_removed ? self->record->tick : self->coming.tick;
        result = self->is_removed ? TRACE_END : load_tick(self, end_tick, problem);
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
    unread_release(&reader->unread);
    trace_destroy(&reader->trace);
    buffer_release(&reader->memory);
    arena_release(&reader->arena);
    free(reader);
    *self = NULL;
}
