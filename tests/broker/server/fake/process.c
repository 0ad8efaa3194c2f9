#include "process.h"

#include "chatter.h"
#include "ontology/codec.h"
#include "ontology/unpack.h"

#include <muster/alloc.h>
#include <signal.h>
#include <stdlib.h>

static timeline_t *time_of(const process_t *self)
{
    return self->peer.network->time;
}

static bool shows(const process_t *self, quirk_kind_t kind, const char *agent, int64_t tick)
{
    quirk_t *quirk = self->quirk;
    bool is_shown = quirk->kind == kind && tick >= quirk->from_tick && (!quirk->limit || quirk->shown < quirk->limit) &&
                    (!quirk->agent || strncmp(agent, quirk->agent, strlen(quirk->agent)) == 0);
    quirk->shown += is_shown;
    return is_shown;
}

process_t *process_new(network_t *network, const link_start_t *order, int64_t pid, quirk_t *quirk)
{
    process_t *self = alloc_zeroed(1, sizeof *self);
    peer_open(&self->peer, network, CHANNEL_AGENTS, order->process);
    self->quirk = quirk;
    self->agent = runtime_new(&talker_role);
    self->hello =
        (wire_hello_t){PROTOCOL_VERSION, arena_string(&self->arena, order->agent),
                       arena_string(&self->arena, order->token), pid, !shows(self, QUIRK_CANNOT_HOST, order->agent, 0)};
    if (shows(self, QUIRK_KILLED_AT_START, order->agent, 0)) {
        process_end(self, SIGKILL, 0);
    } else if (shows(self, QUIRK_EXITS_AT_START, order->agent, 0)) {
        process_end(self, 0, 3);
    } else if (shows(self, QUIRK_NEVER_STARTS, order->agent, 0)) {
        self->peer.connect_at = HUGE_VAL;
    }
    return self;
}

void process_end(process_t *self, int signal, int status)
{
    if (!self->has_ended) {
        peer_close(&self->peer);
        self->has_ended = true;
        self->signal = signal;
        self->status = status;
    }
}

void process_destroy(process_t **self)
{
    process_t *process = *self;
    if (!process) {
        return;
    }
    process_end(process, SIGKILL, 0);
    runtime_destroy(&process->agent);
    free(process->packet);
    buffer_release(&process->done);
    batch_release(&process->batch);
    arena_release(&process->frame_arena);
    arena_release(&process->arena);
    free(process);
    *self = NULL;
}

double process_due(const process_t *self)
{
    if (self->has_ended) {
        return HUGE_VAL;
    }
    double work_at =
        fmax(self->packet ? 0 : fmin(queue_due(&self->peer.inbox), fake_calls_due(&self->calls)), self->busy_until);
    return fmax(fmin(work_at, peer_connect_due(&self->peer)), self->stopped_until);
}

static void send_answers(process_t *self)
{
    if (self->batch.count > 0) {
        batch_finish(&self->batch, WIRE_ANSWERS_TYPE, &self->done);
        peer_send(&self->peer, buffer_bytes(&self->done));
    }
}

static void add_to_memory(process_t *self, int64_t number)
{
    arena_t *arena = &self->frame_arena;
    value_t done;
    problem_t problem;
    require(codec_decode(arena, buffer_bytes(&self->done), &done, &problem), problem.text);
    done = value_with(arena, done, "memory", value_with(arena, *value_get(&done, "memory"), "odd", value_int(number)));
    buffer_clear(&self->done);
    codec_encode(&self->done, &done);
}

/* False if the answer is not to be sent. */
static bool spoil_answer(process_t *self, const char *agent, int64_t tick)
{
    if (shows(self, QUIRK_CRASHES, agent, tick)) {
        process_end(self, SIGABRT, 0);
    } else if (shows(self, QUIRK_EXITS, agent, tick) ||
               (self->turn_count == 2 && shows(self, QUIRK_EXITS_IN_SECOND_TURN, agent, tick))) {
        process_end(self, 0, 7);
    } else if (shows(self, QUIRK_UNREADABLE_FRAME, agent, tick)) {
        send_answers(self);
        peer_send_garbage(&self->peer);
        return false;
    } else if (shows(self, QUIRK_INVALID_ANSWER, agent, tick)) {
        buffer_assign(&self->done, bytes_of_string("\xc1"));
    } else if (shows(self, QUIRK_COUNTS_TURNS, agent, tick)) {
        add_to_memory(self, self->turn_count);
    } else if (shows(self, QUIRK_KEEPS_FIRST_TICK, agent, tick)) {
        add_to_memory(self, self->first_tick);
    } else if (shows(self, QUIRK_THROWS_DICE, agent, tick)) {
        add_to_memory(self, (int64_t)random_below(&time_of(self)->random, INT32_MAX));
    }
    return !self->has_ended;
}

/* False if it must come back to this turn later. */
static bool take_turn(process_t *self, size_t place, bytes_t turn)
{
    require(self->welcome, "a turn came before the welcome");
    const char *agent = self->turns ? self->welcome->agents.items[place] : self->welcome->name;
    int64_t tick = 0;
    if (self->quirk->kind != QUIRK_NONE) {
        frame_t frame = parse_frame(&self->frame_arena, turn);
        tick = value_int_or(value_get(&frame.fields, "tick"), 0);
    }
    self->has_waited = !self->has_waited && shows(self, QUIRK_SLOW, agent, tick);
    if (self->has_waited) {
        send_answers(self);
        self->busy_until = time_of(self)->now + self->quirk->seconds;
        return false;
    }
    self->first_tick = self->turn_count++ == 0 ? tick : self->first_tick;
    problem_t problem;
    buffer_clear(&self->done);
    require(runtime_take_turn(self->agent, place, turn, &self->done, &problem), problem.text);
    if (!spoil_answer(self, agent, tick)) {
        return true;
    }
    if (self->turns) {
        batch_add(&self->batch, place, buffer_bytes(&self->done));
    } else {
        peer_send(&self->peer, buffer_bytes(&self->done));
    }
    return true;
}

/* Now and then it sends the answers that it has and stops, so that anything can happen between two of the turns. */
static bool take_turns(process_t *self)
{
    const wire_turns_t *turns = self->turns;
    do {
        if (!take_turn(self, (size_t)turns->agents.items[self->next_turn], turns->frames.items[self->next_turn])) {
            return false;
        }
    } while (++self->next_turn < turns->agents.count && !self->has_ended && timeline_chance(time_of(self), 0.8));
    if (!self->has_ended) {
        send_answers(self);
    }
    return self->next_turn == turns->agents.count;
}

/* NULL for a frame of another type. */
static const void *read_as(arena_t *arena, const type_t *type, bytes_t encoded)
{
    problem_t problem;
    unpacker_t unpacker;
    unpacker_begin(&unpacker, arena, encoded, UNPACK_LENIENT, &problem);
    return unpack_is_frame(type, encoded) ? unpack_frame(&unpacker, type, "", NULL) : NULL;
}

static void take_welcome(process_t *self, bytes_t encoded)
{
    problem_t problem;
    require(runtime_configure(self->agent, encoded, &problem), problem.text);
    self->welcome = read_as(&self->arena, WIRE_WELCOME_TYPE, encoded);
    self->welcomed_on = self->packet->connection;
}

/* False if it has more to do with this frame. */
static bool take_frame(process_t *self, bytes_t encoded)
{
    if (unpack_is_frame(WIRE_TURN_TYPE, encoded)) {
        return take_turn(self, 0, encoded);
    }
    self->turns = read_as(&self->frame_arena, WIRE_TURNS_TYPE, encoded);
    if (self->turns) {
        return take_turns(self);
    }
    const wire_refused_t *refused = read_as(&self->frame_arena, WIRE_REFUSED_TYPE, encoded);
    const wire_call_t *call = read_as(&self->frame_arena, WIRE_CALL_TYPE, encoded);
    const wire_settled_t *settled = read_as(&self->frame_arena, WIRE_SETTLED_TYPE, encoded);
    if (refused && refused->fatal) {
        process_end(self, 0, 1);
    } else if (call) {
        require(self->welcome, "a call came before the welcome");
        fake_calls_start(&self->calls, time_of(self), call->id, call->ticket);
    } else if (settled) {
        fake_calls_settle(&self->calls, settled->ticket);
    } else if (unpack_is_frame(WIRE_WELCOME_TYPE, encoded)) {
        take_welcome(self, encoded);
    } else if (unpack_is_frame(WIRE_IDENTIFY_TYPE, encoded)) {
        peer_say(&self->peer, wire_hello_content(&self->hello));
    }
    return true;
}

static bool send_outcome(void *peer, int64_t id, bytes_t outcome)
{
    (void)id;
    peer_send(peer, outcome);
    return true;
}

void process_step(process_t *self)
{
    peer_connect(&self->peer);
    if (self->busy_until > time_of(self)->now) {
        return;
    }
    if (!self->packet) {
        fake_calls_offer(&self->calls, time_of(self)->now, send_outcome, &self->peer);
        self->packet = peer_receive(&self->peer);
        self->turns = NULL;
        self->next_turn = 0;
    }
    arena_reset(&self->frame_arena);
    if (self->packet && take_frame(self, self->packet->frame)) {
        free(self->packet);
        self->packet = NULL;
    }
}
