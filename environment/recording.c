#include "environment/recording.h"

#include "broker/trace/recorder.h"
#include "broker/trace/replayer.h"
#include "broker/trace/reservation.h"
#include "common/alloc.h"
#include "common/file.h"
#include "common/seal.h"
#include "ontology/message_codec.h"

#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct recording {
    recorder_t *recorder;
    const char *path;
    int lock;
    pid_t owner;
} recording_t;

/* A process that was forked from the one that records has a copy of the engine, and must leave the file alone. */
static bool is_owner(const recording_t *self)
{
    return self->owner == getpid();
}

static recorder_t *recorder_of(const muster_engine_t *engine)
{
    return engine->recording ? engine->recording->recorder : NULL;
}

static bytes_t encode(muster_engine_t *self, const message_t *message, const value_t *notes)
{
    buffer_clear(&self->encoded);
    message_encode(&self->encoded, message);
    if (notes->count > 0) {
        buffer_clear(&self->annotated);
        message_annotate(&self->annotated, buffer_bytes(&self->encoded), notes);
    }
    return buffer_bytes(notes->count > 0 ? &self->annotated : &self->encoded);
}

static void on_message(void *context, envelope_t *envelope, const value_t *notes)
{
    muster_engine_t *self = context;
    if (self->recording || replayer_compares(self->replayer)) {
        bytes_t annotated = encode(self, &envelope->message, notes);
        recorder_add_message(recorder_of(self), annotated);
        replayer_check_message(self->replayer, annotated);
    }
    if (self->watcher) {
        self->watcher(self->watcher_context, &envelope->message, notes);
    }
}

static void on_turn(void *context, size_t agent)
{
    recorder_add_turn(recorder_of(context), agent);
}

static void on_answer(void *context, size_t agent, bytes_t frame)
{
    const broker_t *broker = ((muster_engine_t *)context)->broker;
    recorder_add_change(
        recorder_of(context),
        &(trace_change_t){broker->round, true, .answer_of = broker_name(broker, agent), .answer = frame});
}

static void on_memory(void *context, size_t agent)
{
    recorder_add_memory(recorder_of(context), agent);
    replayer_check_memory(((muster_engine_t *)context)->replayer, agent);
}

static void on_settling(void *context)
{
    recorder_add_turnover(recorder_of(context));
}

static void on_fault(void *context, const fault_t *fault)
{
    recorder_add_fault(recorder_of(context), fault);
}

static void on_warning(void *context, const char *text)
{
    const muster_engine_t *self = context;
    logger_write(&self->players.logger, NULL, text);
}

/* A callback that is left out lets the broker take a faster path. */
static void observe(muster_engine_t *self)
{
    observer_t *observer = &self->broker->observer;
    *observer =
        self->recording ? (observer_t){.turn = on_turn, .settling = on_settling, .fault = on_fault} : (observer_t){0};
    observer->memory = self->recording || self->replayer ? on_memory : NULL;
    observer->message = self->watcher || self->recording || self->replayer ? on_message : NULL;
    observer->warning = on_warning;
    observer->context = self;
    self->players.keep_answer = self->recording ? on_answer : NULL;
    self->players.keeper = self;
}

void muster_engine_watch(muster_engine_t *self, muster_engine_watcher_t *watcher, void *context)
{
    self->watcher = watcher;
    self->watcher_context = context;
    observe(self);
}

bool muster_engine_record(muster_engine_t *self, const char *path, problem_t *problem)
{
    if (!engine_is_ready(self, problem)) {
        return false;
    }
    if (self->recording) {
        return problem_set(problem, "cannot record to %s: the run is recording to %s", path, self->recording->path);
    }
    if (self->broker->population > TRACE_MAX_AGENTS) {
        return problem_set(problem, "a trace begins with at most %d agents, and this run has %zu", TRACE_MAX_AGENTS,
                           self->broker->population);
    }
    if (self->plan.following.trace && path_is_same_file(path, self->plan.following.trace)) {
        return problem_set(problem, "cannot record to %s: the run follows that trace; name another file", path);
    }
    int lock = reserve_trace(path, self->broker->tick, problem);
    if (lock < 0) {
        return false;
    }
    path = path_absolute(&self->arena, path);
    if (!self->plan.seal_key) {
        self->plan.seal_key = seal_key_load(&self->arena, &(problem_t){{0}});
    }
    recorder_t *recorder = recorder_open(path, self->broker, (trace_place_t){0}, problem);
    if (!recorder) {
        release_trace(lock, path, &(problem_t){{0}});
        close(lock);
        return false;
    }
    self->recording = alloc_zeroed(1, sizeof *self->recording);
    *self->recording = (recording_t){recorder, path, lock, getpid()};
    observe(self);
    return true;
}

void recording_add_change(muster_engine_t *self, const trace_change_t *change)
{
    recorder_add_change(recorder_of(self), change);
}

void recording_add_outcome(muster_engine_t *self, int64_t id, bytes_t outcome)
{
    if (self->recording) {
        trace_change_t change = {self->broker->round, self->broker->phase != BROKER_RESTING, .answer = outcome,
                                 .has_outcome_of = true, .outcome_of = id};
        recorder_add_change(self->recording->recorder, &change);
    }
}

bool recording_flush(muster_engine_t *self, problem_t *problem)
{
    const recording_t *recording = self->recording;
    if (recording && !is_owner(recording)) {
        return problem_set(problem, "cannot record to %s: another process began that trace", recording->path);
    }
    return !recording || recorder_flush(recording->recorder, problem);
}

bool recording_finish(muster_engine_t *self, problem_t *problem)
{
    recording_t *recording = self->recording;
    if (!recording) {
        return true;
    }
    bool is_whole = true;
    if (is_owner(recording)) {
        is_whole = (self->obstacle || recorder_flush(recording->recorder, problem)) &&
                   recorder_finish(recording->recorder, problem) &&
                   release_trace(recording->lock, recording->path, problem);
        flock(recording->lock, LOCK_UN); /* a forked process may still have the descriptor */
    }
    close(recording->lock);
    recorder_destroy(&recording->recorder);
    free(recording);
    self->recording = NULL;
    observe(self);
    return is_whole;
}
