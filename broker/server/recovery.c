#include "broker/server/recovery.h"

#include "broker/core/snapshot.h"
#include "broker/link/folder.h"
#include "broker/server/outside.h"
#include "broker/server/witness.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/clock.h>
#include <muster/file.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A checkpoint every tenth of a second, or less often if that would take more than a fiftieth of the time. */
static const double checkpoint_seconds = 0.1;
/* While it recovers, or an environment that is killed often would start the same replay for ever. */
static const double recovery_checkpoint_seconds = 0.02;
static const double checkpoint_cost_ratio = 50;
enum { KEPT_REPLY_BYTES = 64 << 10 };

static double checkpoint_period(const server_t *self)
{
    return self->recovering ? recovery_checkpoint_seconds : checkpoint_seconds;
}

static bool open_mark(server_t *self, problem_t *problem)
{
    const char *path = path_join(&self->arena, self->setup->folder_name, FOLDER_MARK);
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    /* The room is reserved now, since a store into a hole on a full disk would be a SIGBUS. */
    int error = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, sizeof(mark_t));
    void *mapped = error ? MAP_FAILED : mmap(NULL, sizeof(mark_t), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (mapped == MAP_FAILED) {
        problem_write(problem, "cannot write %s: %s", path, strerror(error ? error : errno));
    } else {
        self->mark = mapped;
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return self->mark != NULL;
}

bool recovery_open(server_t *self, const value_t *extra, problem_t *problem)
{
    const journal_extra_t *saved = bind_value(&self->arena, JOURNAL_EXTRA_TYPE, extra);
    self->hold_at = extra ? saved->hold_at : self->setup->paused ? self->broker->tick : HOLD_NEVER;
    self->stopping = saved->stop;
    self->speed = extra ? saved->speed : self->setup->fast ? 0 : self->setup->speed;
    self->trace_place = (trace_place_t){saved->trace_size, saved->trace_chunk};
    for (size_t i = 0; i < saved->receipts.count; i++) {
        const journal_receipt_t *kept = &saved->receipts.items[i];
        receipt_t *receipt = outside_new_receipt(self, kept->id);
        receipt->error = kept->error ? alloc_string(kept->error) : NULL;
        buffer_assign(&receipt->replies, kept->replies);
        receipt->reply_count = (size_t)kept->reply_count;
    }
    self->steps = self->checkpoint_steps = saved->steps;
    self->recovering = self->setup->epoch > 1;
    self->checkpoint_at = clock_now() + checkpoint_period(self);
    return open_mark(self, problem) &&
           journal_open(&self->journal, path_join(&self->arena, self->setup->folder_name, FOLDER_JOURNAL),
                        saved->sequence, problem);
}

static void report_divergence(server_t *self, size_t agent)
{
    const char *name = agent == NOBODY || self->missed_steps ? ENVIRONMENT_NAME : broker_name(self->broker, agent);
    problem_t cause = {"the world keeps something outside the state that it saves"};
    if (self->missed_steps) {
        problem_write(&cause, "an agent keeps state outside its memory. Find it with --verify");
    } else if (agent != NOBODY) {
        problem_write(&cause,
                      "%s keeps state outside its memory. Keep it there, or mark the agent "
                      "\"deterministic: false\"",
                      name);
    }
    broker_fault(self->broker, FAULT_KIND_RECOVERY_DIFFERS, name,
                 "after a recovery the run has another digest than before: %s", cause.text);
}

void recovery_mark_step(server_t *self, size_t agent)
{
    const broker_t *broker = self->broker;
    mark_t *mark = self->mark;
    uint64_t wake = agent == NOBODY ? 0 : (uint64_t)broker->agents[agent].wake;
    uint32_t hash = (uint32_t)(broker->chain + wake);
    int64_t step = self->steps++;
    uint32_t *place = &mark->trail[step % TRAIL_STEPS];
    if (step < mark->steps) {
        if (mark->most_steps - step >= TRAIL_STEPS) {
            self->missed_steps = true;
            return;
        }
        if (*place == hash) {
            return;
        }
        report_divergence(self, agent);
        mark->steps = step;
    }
    mark->most_steps = step < mark->most_steps ? mark->most_steps : step + 1;
    atomic_signal_fence(memory_order_seq_cst);
    *place = hash;
    atomic_signal_fence(memory_order_seq_cst);
    mark->steps = step + 1;
}

void recovery_mark_tick(server_t *self)
{
    recovery_mark_step(self, NOBODY);
    self->mark->tick = self->broker->tick > self->mark->tick ? self->broker->tick : self->mark->tick;
}

void recovery_mark_change(server_t *self)
{
    self->mark->steps = self->steps;
}

bool recovery_catch_up(server_t *self)
{
    if (!self->recovering || self->journal.backlog_count > 0 || self->broker->tick < self->mark->tick) {
        return false;
    }
    self->recovering = false;
    self->checkpoint_wanted = true;
    return true;
}

static value_t save_extra(const server_t *self, arena_t *arena)
{
    journal_extra_t extra = {
        self->journal.sequence, self->hold_at, self->stopping, {ARENA_NEW(arena, journal_receipt_t, RECEIPTS_KEPT), 0}};
    extra.speed = self->speed;
    extra.steps = self->steps;
    extra.trace_size = recorder_place(self->recorder).size;
    extra.trace_chunk = recorder_place(self->recorder).chunk;
    for (size_t i = 0; i < RECEIPTS_KEPT; i++) {
        const receipt_t *receipt = &self->receipts[(self->receipt_count + i) % RECEIPTS_KEPT];
        bool small = receipt->replies.size <= KEPT_REPLY_BYTES;
        if (receipt->id.text[0]) {
            extra.receipts.items[extra.receipts.count++] = (journal_receipt_t){
                receipt->id.text, receipt->error, small ? buffer_bytes(&receipt->replies) : (bytes_t){0},
                small ? (int64_t)receipt->reply_count : 0};
        }
    }
    return lift_content(arena, journal_extra_content(&extra));
}

void recovery_checkpoint(server_t *self, double now)
{
    /* A replay recovers from its beginning, since a checkpoint does not say how much of the trace it has used. */
    if (self->replayer) {
        return;
    }
    if (!self->checkpoint_wanted && (now < self->checkpoint_at || self->steps == self->checkpoint_steps)) {
        return;
    }
    witness_flush(self, false);
    if (self->failed) {
        return;
    }
    tap_flush(&self->tap); /* a recovery sends again only what came after the checkpoint */
    arena_t arena = {0};
    buffer_t saved = {0};
    value_t extra = save_extra(self, &arena);
    snapshot_write(self->broker, &extra, &saved);
    problem_t problem;
    bool written = saved.size <= SNAPSHOT_MAX_BYTES
                       ? folder_write(self->setup->folder, self->setup->folder_name, FOLDER_CHECKPOINT,
                                      buffer_bytes(&saved), &problem)
                       : problem_set(&problem, "the checkpoint is above the limit of %d bytes", SNAPSHOT_MAX_BYTES);
    if (written) {
        journal_trim(&self->journal);
    } else if (!self->checkpoint_failing) {
        server_notice(self, NULL, "%s; the run goes on, and would recover from an earlier checkpoint", problem.text);
    }
    self->checkpoint_failing = !written;
    self->checkpoint_wanted = false;
    self->checkpoint_steps = self->steps;
    double end = clock_now();
    self->checkpoint_at = end + fmax(checkpoint_period(self), (end - now) * checkpoint_cost_ratio);
    buffer_release(&saved);
    arena_release(&arena);
}

void recovery_close(server_t *self)
{
    if (self->mark) {
        munmap(self->mark, sizeof *self->mark);
    }
    journal_close(&self->journal);
    outside_release(self);
}
