#include "broker/core/directory.h"
#include "broker/core/learners.h"
#include "broker/core/outside.h"
#include "broker/core/radio.h"
#include "broker/core/services.h"
#include "broker/core/state.h"
#include "ontology/codec.h"
#include "ontology/conform.h"
#include "ontology/message_codec.h"

#include <stdlib.h>
#include <string.h>

static const char others[] = "its agents are not those of its scenario";

typedef struct {
    envelope_t *envelope;
    size_t receiver; /* the last agent whose mailbox it was put in */
} loaded_mail_t;

typedef struct {
    unpacker_t unpacker;
    arena_t row_arena;
    problem_t *problem;
    broker_t *broker;
    loaded_mail_t *messages; /* all so far, which it holds */
    size_t message_count;
    size_t message_capacity;
} reader_t;

void state_begin_reading(unpacker_t *unpacker, arena_t *arena, bytes_t encoded, problem_t *problem)
{
    enum { FILLED_PER_BYTE = 64, MOST_FILLED = 1 << 27 };
    size_t filled = encoded.size < MOST_FILLED / FILLED_PER_BYTE ? FILLED_PER_BYTE * encoded.size : MOST_FILLED;
    unpacker_begin(unpacker, arena, encoded, UNPACK_STRICT, problem);
    unpacker->fill_limit += (long)filled;
    unpacker->room += filled * sizeof(int64_t);
}

static void reader_open(reader_t *self, broker_t *broker, bytes_t contents, problem_t *problem)
{
    *self = (reader_t){.problem = problem, .broker = broker};
    state_begin_reading(&self->unpacker, &self->row_arena, contents, problem);
}

static void reader_close(reader_t *self)
{
    for (size_t i = 0; i < self->message_count; i++) {
        envelope_drop(self->messages[i].envelope);
    }
    free(self->messages);
    arena_release(&self->row_arena);
}

/* The row lasts until the next is read. */
static const void *read_row(reader_t *self, const type_t *type)
{
    arena_reset(&self->row_arena);
    const void *row = unpack_next_shallow(&self->unpacker, type, type->name);
    if (!row || !content_check_stored((content_t){type, row}, type->name, self->problem)) {
        problem_write_prefix(self->problem, "the snapshot is corrupt: ");
        return NULL;
    }
    return row;
}

static bool load_spawned(plan_t *plan, const saved_state_t *saved, problem_t *problem)
{
    for (size_t i = 0; i < saved->spawned.count; i++) {
        size_t entry = roster_find_entry(&plan->roster, saved->spawned.names[i]);
        if (entry == NOBODY || !plan->scenario->agents.items[entry].has_count || !plan->stage->removed) {
            return problem_set(problem, "\"%s\" cannot have been spawned", saved->spawned.names[i]);
        }
        roster_restore_spawned(&plan->roster, entry, saved->spawned.items[i]);
    }
    return true;
}

static bool load_index(cast_t *roster, size_t index, const saved_agent_t *saved, problem_t *problem)
{
    if (index < roster->initial_count) {
        return (!saved->free && (!saved->name || strcmp(saved->name, roster->actors[index].name) == 0)) ||
               problem_set(problem, others);
    }
    if (saved->free == (saved->name != NULL)) {
        return problem_set(problem, others);
    }
    return roster_restore(roster, saved->name, index + saved->free, problem);
}

static bool load_indexes(reader_t *self, plan_t *plan, size_t count)
{
    cast_t *roster = &plan->roster;
    size_t missing = 0;
    for (size_t i = 0; i < plan->scenario->agents.count; i++) {
        missing += entry_agent_count(&plan->scenario->agents.items[i]);
    }
    size_t population = 0;
    for (size_t i = 0; i < count; i++) {
        const saved_agent_t *saved = read_row(self, SAVED_AGENT_TYPE);
        if (!saved || !load_index(roster, i, saved, self->problem)) {
            return false;
        }
        if (saved->free) {
            continue;
        }
        if (saved->removed && actor_is_spawned(&roster->actors[i])) {
            return problem_set(self->problem, "%s has been removed, and still has its index", roster->actors[i].name);
        }
        missing -= !actor_is_spawned(&roster->actors[i]);
        population += !saved->removed;
        if (saved->removed) {
            roster->actors[i].is_removed = true;
            roster_settle(roster, i);
        }
    }
    return missing == 0 ? entries_check_population(plan->scenario, population, self->problem)
                        : problem_set(self->problem, others);
}

bool state_load_roster(plan_t *plan, const saved_snapshot_t *saved, problem_t *problem)
{
    reader_t reader;
    reader_open(&reader, NULL, saved->contents, problem);
    bool is_loaded =
        load_spawned(plan, &saved->state, problem) && load_indexes(&reader, plan, (size_t)saved->state.indexes);
    reader_close(&reader);
    return is_loaded;
}

/* Mail and memory are spliced into frames as they are, so they must be sound. */
static bool read_map(reader_t *self, bytes_t encoded, const char *what, value_t *out)
{
    arena_t *arena = &self->broker->scratch;
    arena_reset(arena);
    return codec_decode(arena, encoded, out, self->problem) && conform_untyped(out, what, self->problem) &&
           (out->kind == VALUE_MAP || problem_set(self->problem, "%s: expected a map", what));
}

/* The result lasts until the next call. */
static loaded_mail_t *load_mail(reader_t *self, const saved_mail_t *saved)
{
    if (saved->has_same_as ? (size_t)saved->same_as >= self->message_count : saved->message.size == 0) {
        problem_write(self->problem, "its mail refers to a message that the snapshot does not have");
        return NULL;
    }
    if (saved->has_same_as) {
        return &self->messages[saved->same_as];
    }
    value_t value;
    message_t message;
    if (!read_map(self, saved->message, "message", &value) || !message_read(&value, &message, self->problem)) {
        return NULL;
    }
    envelope_t *envelope = envelope_of_fields(&message);
    envelope->perishable = saved->perishable;
    envelope->size = saved->size > envelope->size ? (uint32_t)saved->size : envelope->size;
    self->messages =
        alloc_reserve(self->messages, &self->message_capacity, self->message_count + 1, sizeof *self->messages);
    self->messages[self->message_count] = (loaded_mail_t){envelope, NOBODY};
    return &self->messages[self->message_count++];
}

static bool load_subscriptions(reader_t *self, size_t index, const saved_agent_t *saved)
{
    broker_t *broker = self->broker;
    if (!saved->has_subscriptions) {
        broker_reset_subscriptions(broker, index);
        return true;
    }
    broker->agents[index].subscription_count = 0;
    for (size_t i = 0; i < saved->subscriptions.count; i++) {
        const saved_subscription_t *subscription = &saved->subscriptions.items[i];
        const type_t *topic = ontology_find_topic(broker->plan->stage->topics, subscription->topic);
        if (!topic || !plan_world_knows(broker->plan, index)) {
            return problem_set(self->problem, "this world has no topic \"%s\" for it", subscription->topic);
        }
        services_subscribe(&broker->agents[index],
                           (broker_subscription_t){topic, subscription->every, subscription->next});
    }
    return true;
}

static bool load_agent(reader_t *self, size_t index, const saved_agent_t *saved)
{
    broker_agent_t *agent = &self->broker->agents[index];
    agent->down = saved->down;
    agent->first = saved->first;
    agent->wake = saved->has_wake ? saved->wake : WAKE_NEVER;
    if (saved->memory.size > 0 && !read_map(self, saved->memory, "memory", &(value_t){0})) {
        return false;
    }
    buffer_assign(&agent->memory, saved->memory);
    self->broker->memory_bytes += saved->memory.size;
    for (size_t i = 0; i < saved->mailbox.count; i++) {
        loaded_mail_t *mail = load_mail(self, &saved->mailbox.items[i]);
        if (!mail) {
            return false;
        }
        if (mail->receiver == index) {
            return problem_set(self->problem, "its mailbox holds a message twice");
        }
        mail->receiver = index;
        mailbox_add(&agent->mailbox, mail->envelope);
    }
    for (size_t i = 0; i < saved->services.count; i++) {
        directory_register(self->broker, index, saved->services.items[i]);
    }
    return load_subscriptions(self, index, saved) &&
           (!saved->has_learner || learners_load(self->broker, index, &saved->learner, self->problem));
}

static bool load_delayed(reader_t *self, const saved_delayed_t *saved)
{
    const cast_t *roster = &self->broker->plan->roster;
    size_t sender = NOBODY;
    size_t receiver = NOBODY;
    if ((saved->sender && !roster_find(roster, saved->sender, &sender, self->problem)) ||
        !roster_find(roster, saved->receiver, &receiver, self->problem)) {
        return false;
    }
    const loaded_mail_t *mail = load_mail(self, &(saved_mail_t){.message = saved->message,
                                                                .has_same_as = saved->has_same_as,
                                                                .same_as = saved->same_as,
                                                                .size = saved->size});
    if (mail && message_is_from_environment(&mail->envelope->message)) {
        return problem_set(self->problem, "mail from the environment cannot be on the air");
    }
    return mail && (radio_hold(self->broker, saved->due, sender, receiver, mail->envelope) ||
                    problem_set(self->problem, "%s has too many messages on the air", saved->sender));
}

static bool load_rows(reader_t *self, const saved_state_t *saved)
{
    for (size_t i = 0; i < (size_t)saved->indexes; i++) {
        const saved_agent_t *agent = read_row(self, SAVED_AGENT_TYPE);
        if (!agent) {
            return false;
        }
        if (!agent->free && !agent->removed && !load_agent(self, i, agent)) {
            return problem_prefix(self->problem, "%s: ", broker_name(self->broker, i));
        }
    }
    for (int64_t i = 0; i < saved->delayed; i++) {
        const saved_delayed_t *delayed = read_row(self, SAVED_DELAYED_TYPE);
        if (!delayed || !load_delayed(self, delayed)) {
            return false;
        }
    }
    return true;
}

static bool load_counters(broker_t *self, const saved_state_t *saved, problem_t *problem)
{
    self->tick = saved->tick;
    self->round = saved->round;
    self->messages = saved->messages;
    self->digest = (uint64_t)saved->digest;
    self->chain = (uint64_t)saved->chain;
    self->ill_typed = saved->ill_typed;
    self->plan->omits_contract_headers = saved->has_contract_headers && !saved->contract_headers;
    for (size_t side = 0; side < saved->ticks_waited.count; side++) {
        self->waited[side] = saved->ticks_waited.items[side];
    }
    for (size_t side = 0; side < saved->ticks_held_up.count; side++) {
        self->held_up[side] = saved->ticks_held_up.items[side];
    }
    for (size_t i = 0; i < saved->faults.count; i++) {
        faults_add(&self->faults, &saved->faults.items[i]);
    }
    for (size_t i = 0; i < saved->reports.count; i++) {
        reported_t *report = services_report(self, saved->reports.names[i]);
        if (!report) {
            return problem_set(problem, "it has too many reports");
        }
        report->value = saved->reports.items[i];
    }
    for (size_t i = 0; i < saved->report_makers.count; i++) {
        size_t entry = roster_find_entry(&self->plan->roster, saved->report_makers.items[i]);
        reported_t *report = services_report(self, saved->report_makers.names[i]);
        if (!report || entry == NOBODY) {
            return problem_set(problem, "it has too many reports, or one of an unknown entry");
        }
        report->maker = 1 + entry;
    }
    return true;
}

static const void *read_world(reader_t *self, arena_t *arena, const type_t *type)
{
    self->unpacker.arena = arena;
    const void *state = unpack_next(&self->unpacker, type, "world");
    bool is_sound = state && content_check_stored((content_t){type, state}, "world", self->problem) &&
                    (cursor_left(&self->unpacker.cursor) == 0 ||
                     problem_set(self->problem, "the snapshot is corrupt: bytes follow the world's state"));
    return is_sound ? state : NULL;
}

const void *state_load(broker_t *self, const saved_snapshot_t *saved, arena_t *arena, const type_t *type,
                       problem_t *problem)
{
    reader_t reader;
    reader_open(&reader, self, saved->contents, problem);
    bool is_loaded = load_counters(self, &saved->state, problem) && load_rows(&reader, &saved->state) &&
                     outside_load(self, &saved->state, problem);
    const void *state = is_loaded ? read_world(&reader, arena, type) : NULL;
    reader_close(&reader);
    return state;
}
