#include "agents/runtime.h"

#include "agents/turn.h"
#include "ontology/codec.h"
#include "ontology/message_codec.h"
#include "ontology/seed.h"
#include "ontology/unpack.h"

#include <muster/alloc.h>
#include <stdlib.h>

typedef struct {
    instance_t instance;
    buffer_t memory;
} agent_t;

struct runtime {
    configuration_t configuration;
    agent_t *agents;
    size_t agent_count;
    arena_t turn_arena;
    buffer_t next_memory;
    buffer_t *done; /* the frame of the present turn, which ends with its outbox so far */
    size_t sent_count;
    call_pool_t *calls;
};

runtime_t *runtime_new(const muster_role_t *role)
{
    runtime_t *self = alloc_zeroed(1, sizeof *self);
    self->configuration.role = role;
    return self;
}

static void forget_caches(runtime_t *self)
{
    for (size_t i = 0; i < self->agent_count; i++) {
        configuration_forget(&self->configuration, &self->agents[i].instance);
    }
}

/* The first `count` agents keep their memory. */
static void resize(runtime_t *self, size_t count)
{
    for (size_t i = count; i < self->agent_count; i++) {
        buffer_release(&self->agents[i].memory);
    }
    self->agents = alloc_resize(self->agents, count, sizeof *self->agents);
    for (size_t i = self->agent_count; i < count; i++) {
        self->agents[i] = (agent_t){0};
    }
    self->agent_count = count;
}

static bool prepare(runtime_t *self, size_t place, problem_t *problem)
{
    const wire_welcome_t *welcome = self->configuration.welcome;
    return configuration_prepare(&self->configuration, &self->agents[place].instance,
                                 welcome->has_agents ? welcome->agents.items[place] : welcome->name, problem);
}

bool runtime_configure(runtime_t *self, bytes_t welcome, problem_t *problem)
{
    forget_caches(self);
    if (!configuration_read(&self->configuration, welcome, problem)) {
        return false;
    }
    const wire_welcome_t *given = self->configuration.welcome;
    resize(self, given->has_agents ? given->agents.count : 1);
    return given->has_agents || prepare(self, 0, problem);
}

static void add_to_outbox(void *context, const message_t *draft)
{
    runtime_t *self = context;
    message_encode_outgoing(self->done, draft);
    self->sent_count++;
}

/* Messages are encoded straight into the frame, so it begins before its counts are known. */
static void begin_done(const wire_turn_t *given, buffer_t *out)
{
    codec_begin_map(out, 0);
    codec_string_entry(out, "frame", WIRE_DONE_TYPE->name);
    codec_int_entry(out, "epoch", given->epoch);
    codec_int_entry(out, "tick", given->tick);
    codec_int_entry(out, "round", given->round);
    codec_string(out, "outbox");
    codec_begin_list(out, UINT32_MAX);
}

static void finish_done(const runtime_t *self, size_t start, size_t outbox_start, const answer_t *answer)
{
    buffer_t *out = self->done;
    bool has_memory = self->next_memory.size > 0;
    out->data[start] = (char)(TAG_SHORT_MAP + 5 + has_memory + answer->has_wake);
    uint32_t count = htobe32((uint32_t)self->sent_count);
    memcpy(out->data + outbox_start - sizeof count, &count, sizeof count);
    if (has_memory) {
        codec_string(out, "memory");
        buffer_append(out, self->next_memory.data, self->next_memory.size);
    }
    if (answer->has_wake) {
        codec_int_entry(out, "wake", answer->wake);
    }
}

bool runtime_take_turn(runtime_t *self, size_t place, bytes_t frame, buffer_t *done, problem_t *problem)
{
    const muster_role_t *role = self->configuration.role;
    if (!self->configuration.welcome || place >= self->agent_count) {
        return problem_set(problem, "a turn came before the configuration");
    }
    agent_t *agent = &self->agents[place];
    arena_reset(&self->turn_arena);
    self->done = done;
    self->sent_count = 0;
    inbox_t inbox;
    const wire_turn_t *given = inbox_read_turn(&self->turn_arena, role, frame, &inbox, problem);
    if (!given) {
        return false;
    }
    if (given->restarted) {
        configuration_forget(&self->configuration, &agent->instance);
    }
    if (given->has_memory) {
        buffer_assign(&agent->memory, unpacked_bytes(&given->memory, UNPACK_EMPTY_MAP));
    }
    turn_t turn = {given->tick,  given->round, seed_join(given->seed, given->seed_high),
                   given->first, inbox,        buffer_bytes(&agent->memory)};
    answer_t answer = {add_to_outbox, self, self->configuration.welcome->has_agents};
    size_t start = done->size;
    begin_done(given, done);
    size_t outbox_start = done->size;
    if (!prepare(self, place, problem) ||
        !turn_play(role, &agent->instance, &turn, &self->turn_arena, &answer, &self->next_memory, problem)) {
        done->size = start;
        return false;
    }
    finish_done(self, start, outbox_start, &answer);
    if (self->next_memory.size > 0) {
        buffer_assign(&agent->memory, buffer_bytes(&self->next_memory));
    }
    return true;
}

bool runtime_start_call(runtime_t *self, bytes_t frame, problem_t *problem)
{
    unpacker_t unpacker;
    arena_reset(&self->turn_arena);
    unpacker_begin(&unpacker, &self->turn_arena, frame, UNPACK_LENIENT, problem);
    const wire_call_t *call = unpack_frame(&unpacker, WIRE_CALL_TYPE, "call", NULL);
    if (!call || call_pool_repeat(self->calls, call)) {
        return call != NULL;
    }
    size_t place = (size_t)call->agent;
    if (!self->configuration.welcome || place >= self->agent_count) {
        return problem_set(problem, "a call came before the configuration");
    }
    if (!prepare(self, place, problem)) {
        return false;
    }
    call_pool_start(&self->calls, self->configuration.role, &self->agents[place].instance, call,
                    unpacked_bytes(&call->memory, UNPACK_EMPTY_MAP));
    return true;
}

call_pool_t *runtime_calls(const runtime_t *self)
{
    return self->calls;
}

void runtime_destroy(runtime_t **self)
{
    runtime_t *runtime = *self;
    if (!runtime) {
        return;
    }
    call_pool_destroy(&runtime->calls);
    forget_caches(runtime);
    resize(runtime, 0);
    configuration_release(&runtime->configuration);
    free(runtime->agents);
    buffer_release(&runtime->next_memory);
    arena_release(&runtime->turn_arena);
    free(runtime);
    *self = NULL;
}
