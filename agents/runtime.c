#include "agents/runtime.h"

#include "agents/answer.h"
#include "agents/turn.h"
#include "ontology/codec.h"
#include "ontology/normalize.h"
#include "ontology/seed.h"
#include "ontology/unpack.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    muster_config_t config;
    size_t rank; /* its index among the welcome's teammates, or their count if it is not listed */
    bool configured;
    void *cache;
    buffer_t memory; /* kept encoded and read anew each turn, exactly as a restarted process would read it */
} agent_t;

struct runtime {
    const muster_role_t *role;
    arena_t config_arena;
    const wire_welcome_t *welcome;
    agent_t *agents;
    size_t agent_count;
    /* The team without the agent at `absent_rank`. The agents share it, since a list for each would be quadratic. */
    wire_teammate_t *teammates;
    size_t absent_rank;
    buffer_t next_memory;
    arena_t turn_arena;
    answer_t answer;
    const logger_t *logger;
};

runtime_t *runtime_new(const muster_role_t *role, const logger_t *logger)
{
    runtime_t *self = alloc_zeroed(1, sizeof *self);
    self->role = role;
    self->logger = logger;
    return self;
}

static void show_teammates_of(runtime_t *self, const agent_t *agent)
{
    for (; self->absent_rank < agent->rank; self->absent_rank++) {
        self->teammates[self->absent_rank] = self->welcome->teammates.items[self->absent_rank];
    }
    for (; self->absent_rank > agent->rank; self->absent_rank--) {
        if (self->absent_rank < self->welcome->teammates.count) {
            self->teammates[self->absent_rank - 1] = self->welcome->teammates.items[self->absent_rank];
        }
    }
}

static void forget_cache(runtime_t *self, agent_t *agent)
{
    if (agent->cache && self->role->release) {
        show_teammates_of(self, agent);
        self->role->release(agent->cache);
    }
    agent->cache = NULL;
    agent->configured = false;
}

static bool ensure_configured(runtime_t *self, agent_t *agent, problem_t *problem)
{
    show_teammates_of(self, agent);
    if (!agent->configured && self->role->configure) {
        agent->cache = self->role->configure(&agent->config, problem);
    }
    agent->configured = agent->cache || !self->role->configure;
    return agent->configured;
}

/* Drops the configuration. The first `count` agents keep their memory. */
static void resize(runtime_t *self, size_t count)
{
    for (size_t i = 0; i < self->agent_count; i++) {
        forget_cache(self, &self->agents[i]);
        if (i >= count) {
            buffer_release(&self->agents[i].memory);
        }
    }
    arena_release(&self->config_arena);
    self->agents = alloc_resize(self->agents, count + 1, sizeof *self->agents);
    for (size_t i = self->agent_count; i < count; i++) {
        self->agents[i] = (agent_t){0};
    }
    self->agent_count = count;
}

static int compare_teammates(const void *a, const void *b)
{
    return strcmp(((const wire_teammate_t *)a)->name, ((const wire_teammate_t *)b)->name);
}

static void name_agent(runtime_t *self, agent_t *agent, muster_config_t shared, const char *name)
{
    const wire_teammate_t *team = self->welcome->teammates.items;
    const wire_teammate_t *own =
        bsearch(&(wire_teammate_t){.name = name}, team, shared.teammate_count, sizeof *team, compare_teammates);
    agent->rank = own ? (size_t)(own - team) : shared.teammate_count;
    agent->config = shared;
    agent->config.name = name;
    agent->config.teammate_count -= own != NULL;
}

static bool read_settings(arena_t *arena, const type_t *type, const value_t *sent, const void **out, problem_t *problem)
{
    *out = type ? unpack_or_bind(arena, type, unpacked_bytes(sent, UNPACK_EMPTY_MAP), problem) : NULL;
    return *out || !type || problem_prefix(problem, "settings: ");
}

/* The environment does not know their type, so they come as the user spelt them. */
static bool read_own_settings(arena_t *arena, const type_t *type, const value_t *sent, const void **out,
                              problem_t *problem)
{
    value_t given;
    if (!type) {
        return true;
    }
    if (!codec_decode(arena, unpacked_bytes(sent, UNPACK_EMPTY_MAP), &given, problem)) {
        return problem_prefix(problem, "settings: ");
    }
    given = normalize_value(arena, type, given);
    *out = bind_value(arena, type, &given);
    return true;
}

bool runtime_configure(runtime_t *self, bytes_t welcome, problem_t *problem)
{
    const muster_role_t *role = self->role;
    arena_t fresh = {0};
    unpacker_t unpacker = unpacker_trusting(&fresh);
    const wire_welcome_t *given = unpack_frame(&unpacker, WIRE_WELCOME_TYPE, welcome);
    if (!given) {
        arena_release(&fresh);
        return problem_set(problem, "a welcome cannot be read");
    }
    resize(self, given->has_agents ? given->agents.count : 1);
    self->config_arena = fresh;
    self->welcome = given;
    arena_t *arena = &self->config_arena;
    self->teammates = arena_extend(arena, given->teammates.items, given->teammates.count, sizeof *self->teammates);
    self->absent_rank = given->teammates.count;
    muster_config_t shared = {
        .team = given->team,
        .teammates = self->teammates,
        .teammate_count = given->teammates.count,
        .tick_rate = given->tick_rate,
    };
    if (!read_settings(arena, role->settings, &given->settings, &shared.settings, problem) ||
        !read_own_settings(arena, role->own_settings, &given->own_settings, &shared.own_settings, problem)) {
        return false;
    }
    for (size_t i = 0; i < self->agent_count; i++) {
        name_agent(self, &self->agents[i], shared, given->has_agents ? given->agents.items[i] : given->name);
    }
    return given->has_agents || ensure_configured(self, self->agents, problem);
}

static bool read_memory(runtime_t *self, agent_t *agent, const wire_turn_t *given, muster_turn_t *turn,
                        problem_t *problem)
{
    if (given->has_memory || agent->memory.size == 0) {
        buffer_assign(&agent->memory, unpacked_bytes(&given->memory, UNPACK_EMPTY_MAP));
    }
    const type_t *type = self->role->memory;
    turn->memory = type ? unpack_or_bind(turn->arena, type, buffer_bytes(&agent->memory), problem) : NULL;
    return turn->memory || !type || problem_prefix(problem, "memory: ");
}

/* Whether the memory has changed. */
static bool store_memory(runtime_t *self, agent_t *agent, const muster_turn_t *turn)
{
    if (!self->role->memory) {
        return false;
    }
    buffer_clear(&self->next_memory);
    codec_encode_content(&self->next_memory, (content_t){self->role->memory, turn->memory});
    buffer_t earlier = agent->memory;
    agent->memory = self->next_memory;
    self->next_memory = earlier;
    return !bytes_equal(buffer_bytes(&earlier), buffer_bytes(&agent->memory));
}

static void write_done(const runtime_t *self, const wire_turn_t *given, const buffer_t *memory, buffer_t *out)
{
    codec_begin_map(out, 5 + (size_t)(memory != NULL) + (size_t)self->answer.has_wake);
    codec_string_entry(out, "frame", WIRE_DONE_TYPE->name);
    codec_int_entry(out, "epoch", given->epoch);
    codec_int_entry(out, "tick", given->tick);
    codec_int_entry(out, "round", given->round);
    codec_string(out, "outbox");
    codec_begin_list(out, self->answer.count);
    buffer_append(out, self->answer.outbox.data, self->answer.outbox.size);
    if (memory) {
        codec_string(out, "memory");
        buffer_append(out, memory->data, memory->size);
    }
    if (self->answer.has_wake) {
        codec_int_entry(out, "wake", self->answer.wake);
    }
}

bool runtime_take_turn(runtime_t *self, size_t place, bytes_t frame, buffer_t *done, problem_t *problem)
{
    const muster_role_t *role = self->role;
    if (place >= self->agent_count) {
        return problem_set(problem, "a turn came before the configuration");
    }
    agent_t *agent = &self->agents[place];
    arena_reset(&self->turn_arena);
    buffer_clear(&self->answer.outbox);
    self->answer =
        (answer_t){.outbox = self->answer.outbox, .is_shared = self->welcome->has_agents, .logger = self->logger};
    inbox_t inbox;
    const wire_turn_t *given = inbox_read_turn(&self->turn_arena, role, frame, &inbox, problem);
    if (!given) {
        return false;
    }
    if (given->restarted) {
        forget_cache(self, agent);
    }
    if (!ensure_configured(self, agent, problem)) {
        return false;
    }
    muster_turn_t turn = {.tick = given->tick,
                          .round = given->round,
                          .config = &agent->config,
                          .cache = agent->cache,
                          .random = {.key = seed_join(given->seed, given->seed_high)},
                          .arena = &self->turn_arena,
                          .role = role,
                          .answer = &self->answer};
    if (!read_memory(self, agent, given, &turn, problem) || !turn_play(&turn, given->first, &inbox, problem)) {
        return false;
    }
    write_done(self, given, store_memory(self, agent, &turn) ? &agent->memory : NULL, done);
    return true;
}

void runtime_destroy(runtime_t **self)
{
    if (!*self) {
        return;
    }
    resize(*self, 0);
    free((*self)->agents);
    buffer_release(&(*self)->next_memory);
    buffer_release(&(*self)->answer.outbox);
    arena_release(&(*self)->turn_arena);
    free(*self);
    *self = NULL;
}
