#include "environment/calls.h"

#include "common/clock.h"
#include "environment/engine.h"
#include "environment/recording.h"

#include <inttypes.h>

enum { LOOK_MS = 50 }; /* how often a wait asks the interrupter */

/* What precedes each outcome that is kept. They are taken at one point of a round only, so this tells the moment. */
typedef struct {
    int64_t tick, round, id;
    uint64_t size;
} kept_t;

static bool settle(void *context, const running_call_t *call)
{
    call_pool_settle(((muster_engine_t *)context)->players.calls, call->ticket.text);
    return true;
}

void engine_calls_start(muster_engine_t *self)
{
    call_queue_t *queue = &self->calls.queue;
    if (self->broker->outside.made == 0 || self->calls.is_following || plan_is_replay(&self->plan)) {
        return;
    }
    call_queue_update(queue, self->broker, clock_now(), settle, self);
    for (size_t i = 0; i < queue->count; i++) {
        running_call_t *call = &queue->items[i];
        if (!call->place) {
            call->place = self;
            players_start_call(&self->players, self->broker, call_queue_pending(self->broker, call));
        }
    }
}

static bool take_outcome(void *context, int64_t id, bytes_t outcome)
{
    muster_engine_t *self = context;
    if (!outside_answer(self->broker, id, outcome)) {
        return true;
    }
    recording_add_outcome(self, id, outcome);
    if (self->calls.keeps_outcomes && !self->calls.is_following) {
        kept_t kept = {self->broker->tick, self->broker->round, id, outcome.size};
        buffer_append(&self->calls.outcomes, &kept, sizeof kept);
        buffer_append(&self->calls.outcomes, outcome.data, outcome.size);
    }
    return true;
}

static calls_result_t follow(muster_engine_t *self, problem_t *problem)
{
    engine_calls_t *calls = &self->calls;
    for (kept_t kept; calls->outcomes.size - calls->followed >= sizeof kept;) {
        const char *next = calls->outcomes.data + calls->followed;
        memcpy(&kept, next, sizeof kept);
        if (kept.tick != self->broker->tick || kept.round != self->broker->round ||
            kept.size > calls->outcomes.size - calls->followed - sizeof kept) {
            break;
        }
        take_outcome(self, kept.id, (bytes_t){next + sizeof kept, kept.size});
        calls->followed += sizeof kept + kept.size;
    }
    if (outside_is_awaited(self->broker)) {
        problem_write(problem,
                      "at tick %" PRId64 " the run waits for an outside call that the earlier run did not finish",
                      self->broker->tick);
        return CALLS_FAILED;
    }
    return CALLS_DONE;
}

static bool check_times(const muster_engine_t *self, problem_t *problem)
{
    const call_queue_t *queue = &self->calls.queue;
    double now = clock_now();
    for (size_t i = 0; i < queue->count; i++) {
        if (!call_queue_check_time(queue, self->broker, &queue->items[i], now, problem)) {
            return false;
        }
    }
    return true;
}

calls_result_t engine_calls_collect(muster_engine_t *self, problem_t *problem)
{
    const engine_calls_t *calls = &self->calls;
    if (self->broker->outside.made == 0) {
        return CALLS_DONE;
    }
    if (calls->is_following || plan_is_replay(&self->plan)) {
        return follow(self, problem);
    }
    for (;;) {
        call_pool_offer(self->players.calls, take_outcome, self);
        engine_calls_start(self);
        if (!check_times(self, problem)) {
            return CALLS_FAILED;
        }
        if (!outside_is_awaited(self->broker)) {
            return CALLS_DONE;
        }
        if (calls->interrupter && calls->interrupter(calls->interrupter_context)) {
            return CALLS_INTERRUPTED;
        }
        call_pool_await(self->players.calls, LOOK_MS);
    }
}

void engine_calls_release(engine_calls_t *self)
{
    call_queue_release(&self->queue);
    buffer_release(&self->outcomes);
}

void muster_engine_set_interrupter(muster_engine_t *self, muster_engine_interrupter_t *interrupter, void *context)
{
    self->calls.interrupter = interrupter;
    self->calls.interrupter_context = context;
}

bool muster_engine_is_interrupted(const muster_engine_t *self)
{
    return self->obstacle == engine_is_interrupted;
}

muster_engine_calls_t muster_engine_calls(const muster_engine_t *self)
{
    const outside_t *all = &self->broker->outside;
    return (muster_engine_calls_t){all->made, all->failed, (int64_t)all->count};
}

void muster_engine_keep_outcomes(muster_engine_t *self)
{
    self->calls.keeps_outcomes = true;
}

bytes_t muster_engine_outcomes(const muster_engine_t *self)
{
    return buffer_bytes(&self->calls.outcomes);
}

void muster_engine_follow_outcomes(muster_engine_t *self, bytes_t outcomes)
{
    self->calls.is_following = true;
    self->calls.followed = 0;
    buffer_assign(&self->calls.outcomes, outcomes);
}
