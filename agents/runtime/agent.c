#include "agents/runtime/agent.h"

#include "agents/runtime/answer.h"
#include "common/alloc.h"
#include "ontology/bind.h"
#include "ontology/codec.h"

#include <stdlib.h>
#include <string.h>

struct agent {
    const muster_role_t *role;
    arena_t config_arena;
    muster_config_t config;
    void *cache;
    /* Kept encoded and read anew each turn, exactly as a successor would read it from the broker. */
    buffer_t memory;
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

static void forget_config(agent_t *self)
{
    if (self->cache && self->role->release) {
        self->role->release(self->cache);
    }
    self->cache = NULL;
    self->config = (muster_config_t){0};
    arena_release(&self->config_arena);
}

bool agent_configure(agent_t *self, const value_t *welcome, problem_t *problem)
{
    const muster_role_t *role = self->role;
    forget_config(self);
    arena_t *arena = &self->config_arena;
    value_t kept = value_clone(arena, welcome);
    const wire_welcome_t *given = bind_value(arena, WIRE_WELCOME_TYPE, &kept);
    self->config = (muster_config_t){
        .name = given->name,
        .team = given->team,
        .teammates = given->teammates.items,
        .teammate_count = given->teammates.count,
        .tick_rate = given->tick_rate,
        .settings = role->settings ? bind_value(arena, role->settings, &given->settings) : NULL,
        .own_settings = role->own_settings ? bind_value(arena, role->own_settings, &given->own_settings) : NULL,
    };
    self->cache = role->configure ? role->configure(&self->config, problem) : NULL;
    return self->cache || !role->configure;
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

static void handle(const muster_role_t *role, muster_turn_t *turn, message_t *message)
{
    for (const muster_handler_t *handler = role->handlers; handler && handler->handle; handler++) {
        if (handler->performative == message->performative && strcmp(handler->subject->name, message->subject) == 0) {
            message->content =
                (content_t){handler->subject, bind_value(turn->arena, handler->subject, &message->fields)};
            handler->handle(turn, message);
            return;
        }
    }
    handle_otherwise(turn, message);
}

static bool recall(agent_t *self, const wire_turn_t *given, muster_turn_t *turn, problem_t *problem)
{
    if (given->has_memory) {
        buffer_clear(&self->memory);
        codec_encode(&self->memory, &given->memory);
    }
    value_t memory = {0};
    if (self->memory.size > 0 && !codec_decode(turn->arena, buffer_bytes(&self->memory), &memory, problem)) {
        return problem_prefix(problem, "memory: ");
    }
    turn->memory = self->role->memory ? bind_value(turn->arena, self->role->memory, &memory) : NULL;
    return true;
}

/* Whether the memory has changed. */
static bool remember(agent_t *self, const muster_turn_t *turn)
{
    if (!self->role->memory) {
        return false;
    }
    value_t memory = lift_content(turn->arena, (content_t){self->role->memory, turn->memory});
    buffer_clear(&self->next_memory);
    codec_encode(&self->next_memory, &memory);
    buffer_t earlier = self->memory;
    self->memory = self->next_memory;
    self->next_memory = earlier;
    return !bytes_equal(buffer_bytes(&earlier), buffer_bytes(&self->memory));
}

static void write_done(const agent_t *self, const wire_turn_t *given, bool with_memory, buffer_t *out)
{
    codec_begin_map(out, 5 + (size_t)with_memory + (size_t)self->answer.has_wake);
    codec_entry(out, "frame", value_string(WIRE_DONE_TYPE->name));
    codec_entry(out, "epoch", value_int(given->epoch));
    codec_entry(out, "tick", value_int(given->tick));
    codec_entry(out, "round", value_int(given->round));
    codec_string(out, "outbox");
    codec_begin_list(out, self->answer.count);
    buffer_append(out, self->answer.outbox.data, self->answer.outbox.size);
    if (with_memory) {
        codec_string(out, "memory");
        buffer_append(out, self->memory.data, self->memory.size);
    }
    if (self->answer.has_wake) {
        codec_entry(out, "wake", value_int(self->answer.wake));
    }
}

bool agent_take_turn(agent_t *self, const value_t *fields, buffer_t *done, problem_t *problem)
{
    const muster_role_t *role = self->role;
    if (!self->config.name) {
        return problem_set(problem, "a turn came before the configuration");
    }
    arena_reset(&self->turn_arena);
    buffer_clear(&self->answer.outbox);
    self->answer = (answer_t){.outbox = self->answer.outbox};
    const wire_turn_t *given = bind_value(&self->turn_arena, WIRE_TURN_TYPE, fields);
    muster_turn_t turn = {.tick = given->tick,
                          .round = given->round,
                          .config = &self->config,
                          .cache = self->cache,
                          .random = {.key = (uint64_t)given->seed},
                          .arena = &self->turn_arena,
                          .answer = &self->answer};
    if (!recall(self, given, &turn, problem)) {
        return false;
    }
    if (given->first && role->start) {
        role->start(&turn);
    }
    message_t *inbox = ARENA_NEW(turn.arena, message_t, given->inbox.count);
    for (size_t i = 0; i < given->inbox.count; i++) {
        if (!message_read(&given->inbox.items[i], &inbox[i], problem)) {
            return false;
        }
        handle(role, &turn, &inbox[i]);
    }
    if (role->act) {
        role->act(&turn);
    }
    write_done(self, given, remember(self, &turn), done);
    return true;
}

void agent_destroy(agent_t **self)
{
    if (!*self) {
        return;
    }
    forget_config(*self);
    buffer_release(&(*self)->memory);
    buffer_release(&(*self)->next_memory);
    buffer_release(&(*self)->answer.outbox);
    arena_release(&(*self)->turn_arena);
    free(*self);
    *self = NULL;
}
