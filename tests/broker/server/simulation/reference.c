#include "reference.h"

#include "../fake/calls.h"
#include "agents/runtime.h"
#include "broker/core/done.h"
#include "broker/core/events.h"
#include "broker/core/turns.h"

#include <inttypes.h>

enum { MAX_AGENTS = 32 };

typedef struct {
    broker_t *broker;
    runtime_t *agents[MAX_AGENTS];
    int64_t revision; /* that they were made for */
    buffer_t frame;
    buffer_t done;
    change_t *send; /* whose replies are being counted */
    int64_t sent_id;
} player_t;

static void count_reply(void *context, envelope_t *envelope, const value_t *notes)
{
    (void)notes;
    player_t *self = context;
    if (self->send && envelope->message.in_reply_to == self->sent_id) {
        self->send->reply_count++;
    }
}

static void dismiss_agent(void *context, size_t index)
{
    runtime_destroy(&((player_t *)context)->agents[index]);
}

static void dismiss_agents(player_t *self)
{
    for (size_t i = 0; i < MAX_AGENTS; i++) {
        runtime_destroy(&self->agents[i]);
    }
}

static void take_turn(player_t *self, size_t index)
{
    broker_t *broker = self->broker;
    problem_t problem;
    require(index < MAX_AGENTS, "too many agents");
    if (!self->agents[index]) {
        self->agents[index] = runtime_new(&talker_role);
        buffer_clear(&self->frame);
        turns_write_welcome(broker, index, &self->frame);
        require(runtime_configure(self->agents[index], buffer_bytes(&self->frame), &problem), problem.text);
    }
    turn_input_t input = turns_input(broker, index);
    buffer_clear(&self->frame);
    buffer_clear(&self->done);
    turns_write_turn(&input, 1, TURN_WITH_MEMORY, &self->frame);
    require(runtime_take_turn(self->agents[index], 0, buffer_bytes(&self->frame), &self->done, &problem), problem.text);
    require(broker_answer(broker, index, buffer_bytes(&self->done), &problem), problem.text);
}

static void play_round(player_t *self)
{
    broker_t *broker = self->broker;
    if (self->revision != broker->revision) {
        self->revision = broker->revision;
        dismiss_agents(self);
    }
    for (size_t i = 0; i < broker->called.count; i++) {
        if (broker->agents[broker->called.items[i]].turn == TURN_AWAITED) {
            take_turn(self, broker->called.items[i]);
        }
    }
    require(!outside_is_awaited(broker), "the run went on without the outcome of a call that waits");
    broker_advance(broker);
    self->send = broker->phase == BROKER_RESTING ? NULL : self->send;
}

static void apply(player_t *self, change_t *change)
{
    broker_t *broker = self->broker;
    int64_t messages = broker->messages;
    if (!change->event) { /* it makes the outcome itself, so that one which the server gave to another call shows */
        const open_call_t *call = outside_find(broker, change->outcome_of);
        require(call && call->outcome.size == 0, "an outcome was journaled twice, or for a call that is not open");
        buffer_clear(&self->frame);
        fake_outcome(call->id, call_ticket(call).text, &self->frame);
        outside_answer(broker, call->id, buffer_bytes(&self->frame));
        return;
    }
    if (change->event->has_send) {
        self->send = change;
        self->sent_id = messages + 1;
    }
    change->was_refused = !event_apply(broker, change->event, &(problem_t){{0}});
    if (!change->was_refused && event_needs_delivery(broker, change->event, messages)) {
        broker_begin_delivery(broker);
    }
}

/* A snapshot that was made of a checkpoint has the same values in other bytes. */
static bool is_same_snapshot(bytes_t first, bytes_t second)
{
    arena_t arena = {0};
    buffer_t encoded[2] = {0};
    problem_t problem;
    for (size_t i = 0; i < 2; i++) {
        const saved_snapshot_t *snapshot = snapshot_read(&arena, i ? second : first, NULL, &problem);
        require(snapshot, problem.text);
        saved_snapshot_t anywhere = *snapshot;
        anywhere.folder = ""; /* a durable checkpoint does not keep one that no program needs */
        snapshot_encode(&anywhere, NULL, NULL, &encoded[i]);
    }
    bool is_same = bytes_equal(buffer_bytes(&encoded[0]), buffer_bytes(&encoded[1]));
    buffer_release(&encoded[0]);
    buffer_release(&encoded[1]);
    arena_release(&arena);
    return is_same;
}

static void note_rest(const reference_t *self, const broker_t *broker)
{
    self->digests[broker->tick] = broker->digest;
    for (milestone_t *milestone = self->milestones; milestone < self->milestones + self->milestone_count; milestone++) {
        if (milestone->tick == broker->tick && !milestone->was_met) {
            buffer_t saved = {0};
            snapshot_write(broker, NULL, &saved);
            milestone->was_met = is_same_snapshot(buffer_bytes(&saved), milestone->saved);
            buffer_release(&saved);
        }
    }
}

bool reference_run(const reference_t *self, broker_t *broker, problem_t *problem)
{
    player_t player = {broker};
    broker->observer = (observer_t){.message = count_reply, .removed = dismiss_agent, .context = &player};
    change_t *next = self->changes;
    const change_t *end = self->changes + self->change_count;
    for (;;) {
        bool in_round = broker->phase != BROKER_RESTING;
        if (!in_round) {
            note_rest(self, broker);
        }
        if (next < end && next->tick == broker->tick && next->round == broker->round && next->in_round == in_round) {
            apply(&player, next++);
        } else if (in_round) {
            play_round(&player);
        } else if (broker->tick < self->ticks) {
            broker_begin_tick(broker);
        } else {
            break;
        }
    }
    broker->observer = (observer_t){0};
    dismiss_agents(&player);
    buffer_release(&player.frame);
    buffer_release(&player.done);
    return next == end || problem_set(problem,
                                      "a command took effect in round %" PRId64 " of tick %" PRId64
                                      ", which the undisturbed run does not reach then",
                                      next->round, next->tick);
}
