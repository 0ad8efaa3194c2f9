#include "broker/core/turns.h"

#include "broker/core/drafts.h"
#include "common/random_stem.h"
#include "ontology/codec.h"
#include "ontology/cursor.h"
#include "ontology/seed.h"
#include "ontology/unpack.h"

#include <inttypes.h>
#include <muster/bind.h>
#include <stdlib.h>
#include <string.h>

static int compare_teammates(const void *a, const void *b)
{
    return strcmp(((const wire_teammate_t *)a)->name, ((const wire_teammate_t *)b)->name);
}

static void list_teammates(const cast_t *roster, size_t index, arena_t *arena, wire_welcome_t *out)
{
    size_t count = 0;
    const size_t *members = roster_group(roster, arena_format(arena, "team:%s", out->team), &count);
    out->teammates.items = ARENA_NEW(arena, wire_teammate_t, count);
    for (size_t i = 0; i < count; i++) {
        const actor_t *other = &roster->actors[members[i]];
        if (members[i] != index || out->has_agents) {
            out->teammates.items[out->teammates.count++] = (wire_teammate_t){other->name, other->entry->role};
        }
    }
    if (count > 0 && members[count - 1] >= roster->initial_count) {
        qsort(out->teammates.items, out->teammates.count, sizeof *out->teammates.items, compare_teammates);
    }
}

static void write_welcome(const broker_t *self, size_t index, wire_welcome_t welcome, buffer_t *out)
{
    const scenario_t *scenario = self->plan->scenario;
    const agent_entry_t *entry = self->plan->roster.actors[index].entry;
    arena_t arena = {0};
    welcome.protocol = PROTOCOL_VERSION;
    welcome.role = entry->role;
    welcome.team = entry->team;
    welcome.world = scenario->world;
    welcome.tick_rate = scenario->tick_rate;
    welcome.settings = scenario->settings;
    welcome.own_settings = entry->settings;
    if (entry->team) {
        list_teammates(&self->plan->roster, index, &arena, &welcome);
    }
    frame_encode(out, wire_welcome_content(&welcome));
    arena_release(&arena);
}

void turns_write_welcome(const broker_t *self, size_t index, buffer_t *out)
{
    write_welcome(self, index, (wire_welcome_t){.name = broker_name(self, index)}, out);
}

void turns_write_shared_welcome(const broker_t *self, size_t index, const char *process, const char **names,
                                size_t count, buffer_t *out)
{
    write_welcome(self, index, (wire_welcome_t){.name = process, .has_agents = true, .agents = {names, count}}, out);
}

turn_input_t turns_input(const broker_t *self, size_t index)
{
    const broker_agent_t *agent = &self->agents[index];
    return (turn_input_t){self->tick,
                          self->round,
                          agent->stem,
                          agent->first,
                          agent->mailbox.items,
                          agent->inbox_count,
                          buffer_bytes(&agent->memory)};
}

/* Written by hand, since the mail and the memory are encoded already. */
void turns_write_turn(const turn_input_t *turn, int64_t epoch, turn_form_t form, buffer_t *out)
{
    bool with_memory = form != TURN_PLAIN;
    uint64_t seed = random_key_from(turn->stem, turn->tick, turn->round);
    codec_begin_map(out, 8 + (size_t)with_memory + (size_t)(form == TURN_RESTARTED));
    codec_string_entry(out, "frame", WIRE_TURN_TYPE->name);
    codec_int_entry(out, "epoch", epoch);
    codec_int_entry(out, "tick", turn->tick);
    codec_int_entry(out, "round", turn->round);
    codec_int_entry(out, "seed", seed_low(seed));
    codec_int_entry(out, "seed_high", seed_high(seed));
    codec_entry(out, "first", value_bool(turn->first));
    codec_string(out, "inbox");
    codec_begin_list(out, turn->inbox_count);
    for (size_t i = 0; i < turn->inbox_count; i++) {
        envelope_write(turn->inbox[i], out);
    }
    if (with_memory && turn->memory.size == 0) {
        codec_entry(out, "memory", value_map(NULL, 0));
    } else if (with_memory) {
        codec_string(out, "memory");
        buffer_append(out, turn->memory.data, turn->memory.size);
    }
    if (form == TURN_RESTARTED) {
        codec_entry(out, "restarted", value_bool(true));
    }
}

const wire_done_t *turns_read_done(arena_t *arena, const frame_t *frame, problem_t *problem)
{
    value_t rest = value_without(arena, frame->fields, "outbox");
    wire_done_t *done = bind_checked(arena, WIRE_DONE_TYPE, &rest, "", problem);
    const value_t *outbox = value_get(&frame->fields, "outbox");
    if (done && outbox && outbox->kind != VALUE_NIL) {
        done->outbox = *outbox;
    }
    return done;
}

const wire_done_t *turns_decode_done(arena_t *arena, bytes_t encoded, problem_t *problem)
{
    frame_t frame;
    return frame_decode(arena, encoded, &frame, problem) ? turns_read_done(arena, &frame, problem) : NULL;
}

bool turns_check_memory_size(const plan_t *plan, size_t size, problem_t *problem)
{
    int64_t limit = plan->scenario->limits.memory_bytes;
    return size <= (size_t)limit ||
           problem_set(problem, "memory: %zu bytes is above the limit of %" PRId64 " (limits.memory_bytes)", size,
                       limit);
}

bool broker_answer(broker_t *self, size_t index, const wire_done_t *done, problem_t *problem)
{
    if (done->outbox.kind != VALUE_LIST) {
        return problem_set(problem, "outbox: expected a list");
    }
    drafts_t drafts = {
        self->plan, &self->scratch, broker_name(self, index), {.has_wake = done->has_wake, .wake = done->wake}};
    if (done->has_memory) {
        if (done->memory.kind != VALUE_MAP) {
            return problem_set(problem, "memory: expected a map");
        }
        buffer_clear(&self->encoded);
        codec_encode(&self->encoded, &done->memory);
        if (!turns_check_memory_size(self->plan, self->encoded.size, problem)) {
            return false;
        }
        drafts.response.memory =
            (bytes_t){arena_copy(&self->scratch, self->encoded.data, self->encoded.size), self->encoded.size};
    }
    drafts_read_all(&drafts, &done->outbox);
    broker_accept(self, index, &drafts.response);
    return true;
}

typedef struct {
    broker_t *broker;
    size_t agent;
    int64_t epoch;
    unpacker_t unpacker;
    drafts_t drafts;
    bytes_t heading; /* what came before the content of the last message, */
    bytes_t ending;  /* and after it */
} outbox_reader_t;

static bool check_draft(outbox_reader_t *self, const wire_outgoing_t *outgoing, message_t *out)
{
    problem_t unused;
    if (!performative_parse(outgoing->performative, &out->performative, &unused) ||
        (outgoing->sender && strcmp(outgoing->sender, broker_name(self->broker, self->agent)) != 0)) {
        return false;
    }
    const type_t *concept = ontology_find(&self->broker->plan->ontology, outgoing->subject);
    if (!concept || !type_carried_by(concept, out->performative)) {
        return false;
    }
    out->receiver = outgoing->receiver;
    out->conversation = outgoing->conversation;
    out->in_reply_to = outgoing->in_reply_to;
    out->subject = outgoing->subject;
    out->content = (content_t){
        concept, unpack_content(&self->unpacker, concept, unpacked_bytes(&outgoing->content, UNPACK_EMPTY_MAP))};
    return out->content.data != NULL;
}

static bool unpack_draft(outbox_reader_t *self, cursor_t *cursor, message_t *out)
{
    const unsigned char *start = cursor->next;
    const wire_outgoing_t *outgoing = unpack_next_shallow(&self->unpacker, WIRE_OUTGOING_TYPE, cursor);
    self->heading = (bytes_t){0};
    if (outgoing && outgoing->content.kind == VALUE_BYTES) {
        self->heading = bytes_between(start, outgoing->content.text);
        self->ending = bytes_between(outgoing->content.text + outgoing->content.count, cursor->next);
    }
    return outgoing && check_draft(self, outgoing, out);
}

/* Parses a message that differs from the previous one only in its content. The other bytes need no second check. */
static bool unpack_repeat(outbox_reader_t *self, cursor_t *cursor, const message_t *before, message_t *out)
{
    cursor_t rest = *cursor;
    if (self->heading.size == 0 || !cursor_take_these(&rest, self->heading)) {
        return false;
    }
    const void *content = unpack_next_content(&self->unpacker, before->content.type, &rest);
    if (!content || !cursor_take_these(&rest, self->ending)) {
        return false;
    }
    *out = *before;
    out->content.data = content;
    *cursor = rest;
    return true;
}

static bool is_for_this_turn(const outbox_reader_t *self, const wire_done_t *done)
{
    return done->epoch == self->epoch && done->tick == self->broker->tick && done->round == self->broker->round;
}

static bool unpack_outbox(void *context, const void *done, size_t count, cursor_t *cursor)
{
    outbox_reader_t *self = context;
    broker_agent_t *agent = &self->broker->agents[self->agent];
    self->unpacker.budget -= (long)(count * (sizeof(wire_outgoing_t) / sizeof(double) + 1));
    if (!is_for_this_turn(self, done) || agent->outbox_unpacked || self->unpacker.budget < 0 ||
        count > (size_t)self->broker->plan->scenario->limits.outbox) {
        return false;
    }
    agent->outbox_unpacked = true;
    message_t message = {0};
    for (size_t i = 0; i < count; i++) {
        if ((!(i > 0 && unpack_repeat(self, cursor, &message, &message)) && !unpack_draft(self, cursor, &message)) ||
            !drafts_add(&self->drafts, &message, &(content_facts_t){0})) {
            return false;
        }
    }
    return true;
}

static bool unpack_memory(broker_t *self, bytes_t encoded, response_t *out)
{
    if (encoded.size > (size_t)self->plan->scenario->limits.memory_bytes || !cursor_finds_canonical_map(encoded)) {
        return false;
    }
    out->memory = (bytes_t){arena_copy(&self->scratch, encoded.data, encoded.size), encoded.size};
    return true;
}

bool turns_unpack_done(broker_t *self, size_t index, int64_t epoch, bytes_t encoded, response_t *out)
{
    /* A peer can repeat a stale frame without end, so that must take no room for the rest of the round. */
    arena_reset(&self->frame_arena);
    unpacker_t unpacker = unpacker_checking(&self->frame_arena);
    outbox_reader_t reader = {self,
                              index,
                              epoch,
                              unpacker_checking(&self->frame_arena),
                              {self->plan, &self->frame_arena, broker_name(self, index)}};
    unpack_hook_t hook = {offsetof(wire_done_t, outbox), unpack_outbox, &reader};
    const wire_done_t *done =
        encoded.size <= FRAME_MAX_BYTES ? unpack_frame_with_hook(&unpacker, WIRE_DONE_TYPE, encoded, &hook) : NULL;
    *out = reader.drafts.response;
    if (!done || !is_for_this_turn(&reader, done) ||
        (done->has_memory && !unpack_memory(self, unpacked_bytes(&done->memory, UNPACK_EMPTY_MAP), out))) {
        envelope_drop_drafts(out->drafts);
        return false;
    }
    out->has_wake = done->has_wake;
    out->wake = done->wake;
    return true;
}
