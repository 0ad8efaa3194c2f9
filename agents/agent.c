#include "agents/agent.h"

#include "agents/agenda.h"
#include "agents/answer.h"
#include "agents/inbox.h"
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
    size_t rank; /* in the team; the team's size if the welcome has left it out */
    bool configured;
    void *cache;
    buffer_t memory; /* kept encoded and read anew each turn, exactly as a successor would read it from the broker */
} resident_t;

struct agent {
    const muster_role_t *role;
    arena_t config_arena;
    const wire_welcome_t *welcome;
    resident_t *residents;
    size_t resident_count;
    /* The team without the one at `absent_rank`. A list for each resident would take the square of the team's size. */
    wire_teammate_t *teammates;
    size_t absent_rank;
    buffer_t next_memory;
    arena_t turn_arena;
    answer_t answer;
};

agent_t *agent_new(const muster_role_t *role)
{
    agent_t *self = alloc_zeroed(1, sizeof *self);
    self->role = role;
    return self;
}

static void show_teammates_of(agent_t *self, const resident_t *resident)
{
    for (; self->absent_rank < resident->rank; self->absent_rank++) {
        self->teammates[self->absent_rank] = self->welcome->teammates.items[self->absent_rank];
    }
    for (; self->absent_rank > resident->rank; self->absent_rank--) {
        if (self->absent_rank < self->welcome->teammates.count) {
            self->teammates[self->absent_rank - 1] = self->welcome->teammates.items[self->absent_rank];
        }
    }
}

static void forget_cache(agent_t *self, resident_t *resident)
{
    if (resident->cache && self->role->release) {
        show_teammates_of(self, resident);
        self->role->release(resident->cache);
    }
    resident->cache = NULL;
    resident->configured = false;
}

static bool enter(agent_t *self, resident_t *resident, problem_t *problem)
{
    show_teammates_of(self, resident);
    if (!resident->configured && self->role->configure) {
        resident->cache = self->role->configure(&resident->config, problem);
    }
    resident->configured = resident->cache || !self->role->configure;
    return resident->configured;
}

/* Those that stay keep their memory. */
static void make_room(agent_t *self, size_t count)
{
    for (size_t i = 0; i < self->resident_count; i++) {
        forget_cache(self, &self->residents[i]);
        if (i >= count) {
            buffer_release(&self->residents[i].memory);
        }
    }
    arena_release(&self->config_arena);
    self->residents = alloc_resize(self->residents, count + 1, sizeof *self->residents);
    for (size_t i = self->resident_count; i < count; i++) {
        self->residents[i] = (resident_t){0};
    }
    self->resident_count = count;
}

static int compare_teammates(const void *a, const void *b)
{
    return strcmp(((const wire_teammate_t *)a)->name, ((const wire_teammate_t *)b)->name);
}

static void name_resident(agent_t *self, resident_t *resident, muster_config_t shared, const char *name)
{
    const wire_teammate_t *team = self->welcome->teammates.items;
    const wire_teammate_t *own =
        bsearch(&(wire_teammate_t){.name = name}, team, shared.teammate_count, sizeof *team, compare_teammates);
    resident->rank = own ? (size_t)(own - team) : shared.teammate_count;
    resident->config = shared;
    resident->config.name = name;
    resident->config.teammate_count -= own != NULL;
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

bool agent_configure(agent_t *self, bytes_t welcome, problem_t *problem)
{
    const muster_role_t *role = self->role;
    arena_t fresh = {0};
    unpacker_t unpacker = unpacker_trusting(&fresh);
    const wire_welcome_t *given = unpack_frame(&unpacker, WIRE_WELCOME_TYPE, welcome);
    if (!given) {
        arena_release(&fresh);
        return problem_set(problem, "a welcome cannot be read");
    }
    make_room(self, given->has_agents ? given->agents.count : 1);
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
    for (size_t i = 0; i < self->resident_count; i++) {
        name_resident(self, &self->residents[i], shared, given->has_agents ? given->agents.items[i] : given->name);
    }
    return given->has_agents || enter(self, self->residents, problem);
}

static void handle_otherwise(muster_turn_t *turn, const message_t *message)
{
    const char *performative = performative_name(message->performative);
    if (message->performative == MUSTER_REQUEST && strcmp(message->subject, PING_TYPE->name) == 0) {
        muster_reply(turn, message, MUSTER_INFORM, ping_content(bind_value(turn->arena, PING_TYPE, &message->fields)));
    } else if (performative_asks(message->performative)) {
        reason_t reason = {
            arena_format(turn->arena, "%s takes no %s of \"%s\"", turn->config->name, performative, message->subject)};
        muster_reply(turn, message, MUSTER_NOT_UNDERSTOOD, reason_content(&reason));
    } else if (performative_is_error(message->performative)) {
        muster_log(turn, "%s from %s: %s", performative, message->sender,
                   value_text_or(value_get(&message->fields, "text"), message->subject));
    }
}

static void handle(muster_turn_t *turn, message_t *message)
{
    const muster_handler_t *handler = inbox_find_handler(turn->role, message);
    if (!handler) {
        handle_otherwise(turn, message);
        return;
    }
    if (message->content.type != handler->subject) {
        message->content = (content_t){handler->subject, bind_value(turn->arena, handler->subject, &message->fields)};
    }
    handler->handle(turn, message);
}

static bool recall(agent_t *self, resident_t *resident, const wire_turn_t *given, muster_turn_t *turn,
                   problem_t *problem)
{
    if (given->has_memory || resident->memory.size == 0) {
        buffer_assign(&resident->memory, unpacked_bytes(&given->memory, UNPACK_EMPTY_MAP));
    }
    const type_t *type = self->role->memory;
    turn->memory = type ? unpack_or_bind(turn->arena, type, buffer_bytes(&resident->memory), problem) : NULL;
    return turn->memory || !type || problem_prefix(problem, "memory: ");
}

/* Whether the memory has changed. */
static bool remember(agent_t *self, resident_t *resident, const muster_turn_t *turn)
{
    if (!self->role->memory) {
        return false;
    }
    buffer_clear(&self->next_memory);
    codec_encode_content(&self->next_memory, (content_t){self->role->memory, turn->memory});
    buffer_t earlier = resident->memory;
    resident->memory = self->next_memory;
    self->next_memory = earlier;
    return !bytes_equal(buffer_bytes(&earlier), buffer_bytes(&resident->memory));
}

static void write_done(const agent_t *self, const wire_turn_t *given, const buffer_t *memory, buffer_t *out)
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

bool agent_take_turn(agent_t *self, size_t place, bytes_t frame, buffer_t *done, problem_t *problem)
{
    const muster_role_t *role = self->role;
    if (place >= self->resident_count) {
        return problem_set(problem, "a turn came before the configuration");
    }
    resident_t *resident = &self->residents[place];
    arena_reset(&self->turn_arena);
    buffer_clear(&self->answer.outbox);
    self->answer = (answer_t){.outbox = self->answer.outbox, .is_hosted = self->welcome->has_agents};
    inbox_t inbox;
    const wire_turn_t *given = inbox_read_turn(&self->turn_arena, role, frame, &inbox, problem);
    if (!given) {
        return false;
    }
    if (given->restarted) {
        forget_cache(self, resident);
    }
    if (!enter(self, resident, problem)) {
        return false;
    }
    muster_turn_t turn = {.tick = given->tick,
                          .round = given->round,
                          .config = &resident->config,
                          .cache = resident->cache,
                          .random = {.key = seed_join(given->seed, given->seed_high)},
                          .arena = &self->turn_arena,
                          .role = role,
                          .answer = &self->answer};
    if (!recall(self, resident, given, &turn, problem)) {
        return false;
    }
    agenda_begin(&turn);
    if (given->first && role->start) {
        role->start(&turn);
    }
    for (size_t i = 0; i < inbox.count; i++) {
        if (!agenda_take(&turn, &inbox.messages[i])) {
            handle(&turn, &inbox.messages[i]);
        }
    }
    agenda_settle(&turn, handle);
    if (role->act) {
        role->act(&turn);
    }
    agenda_end(&turn);
    write_done(self, given, remember(self, resident, &turn) ? &resident->memory : NULL, done);
    return true;
}

void agent_destroy(agent_t **self)
{
    if (!*self) {
        return;
    }
    make_room(*self, 0);
    free((*self)->residents);
    buffer_release(&(*self)->next_memory);
    buffer_release(&(*self)->answer.outbox);
    arena_release(&(*self)->turn_arena);
    free(*self);
    *self = NULL;
}
