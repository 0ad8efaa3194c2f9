#include <muster/testing.h>

#include "agents/runtime.h"
#include "agents/tables.h"
#include "ontology/frame.h"
#include "ontology/outcome.h"
#include "ontology/seed.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_TICK_RATE = 30 };

typedef struct open_call {
    message_t request;
    const char *ticket;
    message_t outcome; /* has no content until the call has ended */
    struct open_call *next;
} open_call_t;

struct muster_rehearsal {
    const muster_role_t *role;
    runtime_t *runtime;
    const char *name;
    int64_t seed;
    int64_t tick, round, wake;
    int64_t last_id;
    bool has_begun;
    value_t memory;
    open_call_t *calls; /* in the order of their ids */
    arena_t arena;
};

static value_t lift_or_empty(arena_t *arena, const type_t *type, const void *data)
{
    return type && data ? lift_content(arena, (content_t){type, data}) : value_map(NULL, 0);
}

static bool configure(muster_rehearsal_t *self, muster_config_t given, problem_t *problem)
{
    const muster_role_t *role = self->role;
    arena_t *arena = &self->arena;
    self->runtime = runtime_new(role);
    self->name = arena_string(arena, given.name ? given.name : "agent");
    wire_welcome_t welcome = {.protocol = PROTOCOL_VERSION,
                              .name = self->name,
                              .team = given.team,
                              .teammates = {(wire_teammate_t *)given.teammates, given.teammate_count},
                              .tick_rate = given.tick_rate > 0 ? given.tick_rate : DEFAULT_TICK_RATE,
                              .settings = lift_or_empty(arena, role->settings, given.settings),
                              .own_settings = lift_or_empty(arena, role->own_settings, given.own_settings)};
    buffer_t encoded = {0};
    frame_encode(&encoded, wire_welcome_content(&welcome));
    bool is_configured = runtime_configure(self->runtime, buffer_bytes(&encoded), problem);
    buffer_release(&encoded);
    return is_configured;
}

muster_rehearsal_t *muster_rehearsal_new_sized(const muster_role_t *role, const muster_config_t *config, int64_t seed,
                                               problem_t *problem, const muster_sizes_t *sizes)
{
    problem_t unread;
    problem = problem ? problem : &unread;
    muster_rehearsal_t *self = alloc_zeroed(1, sizeof *self);
    *self = (muster_rehearsal_t){.seed = seed, .wake = MUSTER_NEVER, .memory = value_map(NULL, 0)};
    self->role = tables_upgrade_role(&self->arena, role, sizes, problem);
    muster_config_t given;
    if (!self->role || !tables_copy(&given, sizeof given, config, sizes->config) || !configure(self, given, problem)) {
        muster_rehearsal_destroy(&self);
    }
    return self;
}

muster_rehearsal_t *(muster_rehearsal_new)(const muster_role_t *role, const muster_config_t *config, int64_t seed,
                                           problem_t *problem)
{
    return muster_rehearsal_new_sized(role, config, seed, problem, &tables_first_sizes);
}

/* The end of the list if there is none. */
static open_call_t **find_call(muster_rehearsal_t *self, int64_t id)
{
    open_call_t **place = &self->calls;
    while (*place && (*place)->request.id != id) {
        place = &(*place)->next;
    }
    return place;
}

static wire_incoming_t deliver(muster_rehearsal_t *self, const message_t *message)
{
    open_call_t **answered = find_call(self, message->in_reply_to);
    *answered = *answered ? (*answered)->next : NULL;
    return (wire_incoming_t){.id = ++self->last_id,
                             .tick = self->tick,
                             .round = self->round,
                             .performative = performative_name(message->performative),
                             .sender = message->sender ? message->sender : USER_NAME,
                             .receiver = message->receiver ? message->receiver : self->name,
                             .conversation = message->conversation,
                             .has_in_reply_to = message->in_reply_to != 0,
                             .in_reply_to = message->in_reply_to,
                             .subject = message->content.type ? message->content.type->name : message->subject,
                             .content = message_fields(&self->arena, message),
                             .protocol = message->protocol,
                             .has_reply_by = message->reply_by != 0,
                             .reply_by = message->reply_by};
}

static message_t collect(muster_rehearsal_t *self, const value_t *item)
{
    const wire_outgoing_t *outgoing = bind_value(&self->arena, WIRE_OUTGOING_TYPE, item);
    message_t message = {.id = ++self->last_id,
                         .tick = self->tick,
                         .round = self->round,
                         .sender = self->name,
                         .receiver = outgoing->receiver,
                         .conversation = outgoing->conversation,
                         .in_reply_to = outgoing->in_reply_to,
                         .subject = outgoing->subject,
                         .fields = outgoing->content,
                         .protocol = outgoing->protocol,
                         .reply_by = outgoing->reply_by};
    performative_parse(outgoing->performative, &message.performative, &(problem_t){{0}});
    if (strcmp(message.subject, OUTSIDE_CALL_TYPE->name) == 0) {
        open_call_t *call = *find_call(self, message.id) = ARENA_NEW(&self->arena, open_call_t, 1);
        *call = (open_call_t){message, arena_format(&self->arena, "%" PRId64, message.id)};
    }
    return message;
}

/* Only a frame that no broker could send fails, and a test cannot go on from that. */
static _Noreturn void give_up(const muster_rehearsal_t *self, const problem_t *problem)
{
    fprintf(stderr, "the rehearsal of %s: %s\n", self->name, problem->text);
    exit(EXIT_FAILURE);
}

static const wire_done_t *exchange(muster_rehearsal_t *self, const wire_turn_t *turn)
{
    buffer_t asked = {0};
    buffer_t answered = {0};
    frame_t frame;
    problem_t problem;
    frame_encode(&asked, wire_turn_content(turn));
    if (!runtime_take_turn(self->runtime, 0, buffer_bytes(&asked), &answered, &problem) ||
        !frame_decode(&self->arena, buffer_bytes(&answered), &frame, &problem)) {
        give_up(self, &problem);
    }
    buffer_release(&asked);
    buffer_release(&answered);
    return bind_value(&self->arena, WIRE_DONE_TYPE, &frame.fields);
}

/* Appends what the agent sends to `sent`. */
static void play(muster_rehearsal_t *self, const message_t *inbox, size_t count, buffer_t *sent)
{
    uint64_t key = random_key(self->seed, self->name, self->tick, self->round);
    wire_turn_t turn = {.tick = self->tick,
                        .round = self->round,
                        .seed = seed_low(key),
                        .seed_high = seed_high(key),
                        .first = !self->has_begun,
                        .inbox = {ARENA_NEW(&self->arena, wire_incoming_t, count), count},
                        .has_memory = true,
                        .memory = self->memory};
    for (size_t i = 0; i < count; i++) {
        message_t message = tables_read_message(self->role->message_size, inbox, i);
        turn.inbox.items[i] = deliver(self, &message);
    }
    const wire_done_t *done = exchange(self, &turn);
    for (size_t i = 0; i < done->outbox.count; i++) {
        message_t message = collect(self, &done->outbox.items[i]);
        buffer_append(sent, &message, sizeof message);
    }
    self->memory = done->has_memory ? done->memory : self->memory;
    self->wake = done->has_wake ? done->wake : self->wake;
    self->has_begun = true;
    self->round++;
}

static muster_outbox_t keep(muster_rehearsal_t *self, buffer_t *sent)
{
    size_t count = sent->size / sizeof(message_t);
    message_t *messages = arena_extend(&self->arena, sent->data, count, sizeof(message_t));
    tables_pack_messages(self->role->message_size, messages, count);
    buffer_release(sent);
    return (muster_outbox_t){messages, count, &self->arena};
}

muster_outbox_t muster_rehearsal_turn(muster_rehearsal_t *self, const muster_message_t *inbox, size_t count)
{
    buffer_t sent = {0};
    play(self, inbox, count, &sent);
    return keep(self, &sent);
}

muster_outbox_t muster_rehearsal_send(muster_rehearsal_t *self, const char *sender, performative_t performative,
                                      content_t content)
{
    message_t message = {.sender = sender, .performative = performative, .content = content};
    return muster_rehearsal_turn(self, &message, 1);
}

muster_outbox_t muster_rehearsal_reply(muster_rehearsal_t *self, const muster_message_t *message, const char *sender,
                                       performative_t performative, content_t content)
{
    message_t asked = tables_read_message(self->role->message_size, message, 0);
    message_t reply = message_reply(&asked, performative, content);
    reply.sender = sender;
    return muster_rehearsal_turn(self, &reply, 1);
}

muster_outbox_t muster_rehearsal_wait(muster_rehearsal_t *self, int64_t ticks)
{
    buffer_t sent = {0};
    if (!self->has_begun) {
        play(self, NULL, 0, &sent);
    }
    for (int64_t end = self->tick + ticks; self->tick < end;) {
        int64_t due = self->wake > self->tick ? self->wake : self->tick + 1;
        bool is_woken = self->wake != MUSTER_NEVER && due <= end;
        self->tick = is_woken ? due : end;
        self->round = 0;
        if (is_woken) {
            self->wake = MUSTER_NEVER;
            play(self, NULL, 0, &sent);
        }
    }
    return keep(self, &sent);
}

static const char *key_of(const open_call_t *call)
{
    return value_text_or(value_get(&call->request.fields, "key"), "");
}

static void start_call(muster_rehearsal_t *self, const open_call_t *call)
{
    buffer_t frame = {0};
    problem_t problem;
    frame_encode(&frame,
                 wire_call_content(&(wire_call_t){
                     .id = call->request.id, .ticket = call->ticket, .key = key_of(call), .memory = self->memory}));
    if (!runtime_start_call(self->runtime, buffer_bytes(&frame), &problem)) {
        give_up(self, &problem);
    }
    buffer_release(&frame);
}

static bool take_outcome(void *context, int64_t id, bytes_t encoded)
{
    muster_rehearsal_t *self = context;
    open_call_t *call = *find_call(self, id);
    message_t outcome = outcome_message(&self->arena, key_of(call), encoded);
    call->outcome = message_reply(&call->request, outcome.performative, outcome.content);
    call->outcome.sender = ENVIRONMENT_NAME;
    return true;
}

muster_outbox_t muster_rehearsal_run_calls(muster_rehearsal_t *self)
{
    size_t count = 0;
    for (const open_call_t *call = self->calls; call; call = call->next, count++) {
        start_call(self, call);
    }
    call_pool_t *pool = runtime_calls(self->runtime);
    message_t *inbox = ARENA_NEW(&self->arena, message_t, count);
    count = 0;
    for (const open_call_t *call = self->calls; call; call = call->next) {
        while (call_pool_offer(pool, take_outcome, self) && !call->outcome.content.type) {
            call_pool_await(pool, -1);
        }
        call_pool_settle(pool, call->ticket);
        inbox[count++] = call->outcome;
    }
    return count > 0 ? muster_rehearsal_turn(self, inbox, count) : (muster_outbox_t){.arena = &self->arena};
}

int64_t muster_rehearsal_tick(const muster_rehearsal_t *self)
{
    return self->tick;
}

void *muster_rehearsal_memory(muster_rehearsal_t *self)
{
    return self->role->memory ? bind_value(&self->arena, self->role->memory, &self->memory) : NULL;
}

void muster_rehearsal_set_memory(muster_rehearsal_t *self, const void *memory)
{
    value_t lifted = lift_or_empty(&self->arena, self->role->memory, memory);
    self->memory = value_clone(&self->arena, &lifted);
}

void muster_rehearsal_destroy(muster_rehearsal_t **self)
{
    if (*self) {
        runtime_destroy(&(*self)->runtime);
        arena_release(&(*self)->arena);
        free(*self);
        *self = NULL;
    }
}

const muster_message_t *muster_sent_sized(muster_outbox_t outbox, performative_t performative, const type_t *subject,
                                          size_t skip, size_t message_size)
{
    for (size_t i = 0; i < outbox.count; i++) {
        message_t message = tables_read_message(message_size, outbox.messages, i);
        if (message.performative == performative && strcmp(message.subject, subject->name) == 0 && skip-- == 0) {
            message_t *typed = ARENA_NEW(outbox.arena, message_t, 1);
            *typed = message;
            typed->content = (content_t){subject, bind_value(outbox.arena, subject, &typed->fields)};
            return typed;
        }
    }
    return NULL;
}

const muster_message_t *(muster_sent)(muster_outbox_t outbox, performative_t performative, const type_t *subject,
                                      size_t skip)
{
    return muster_sent_sized(outbox, performative, subject, skip, tables_first_sizes.message);
}
