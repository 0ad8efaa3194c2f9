#include "broker/server/checkpoint.h"

#include "broker/core/portable.h"
#include "broker/link/folder.h"
#include "broker/server/sessions.h"
#include "common/file.h"

#include <muster/bind.h>

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Ten checkpoints a second, or fewer if they would take more than a fiftieth of the time. */
static const double period_seconds = 0.1;
static const double cost_ratio = 50;
/* More during a recovery, or an environment that is killed often would start the same one for ever. */
static const double recovery_period_seconds = 0.02;
/* A durable one is rarer, since it wears the disk. */
static const double durable_period_seconds = 1;

static double period(const checkpoint_t *self)
{
    return run_is_recovering(self->run) ? recovery_period_seconds
           : self->setup->checkpoint    ? durable_period_seconds
                                        : period_seconds;
}

static value_t save_extra(const checkpoint_t *self, arena_t *arena)
{
    journal_extra_t *extra = ARENA_NEW(arena, journal_extra_t, 1);
    *extra = (journal_extra_t){.sequence = self->journal->sequence,
                               .hold_at = self->run->pause_at,
                               .stop = run_is_stopping(self->run),
                               .speed = self->run->speed,
                               .trace_size = recorder_place(self->tracing->recorder).size,
                               .trace_chunk = recorder_place(self->tracing->recorder).chunk,
                               .steps = self->mark->steps,
                               .has_ticks = self->setup->has_ticks,
                               .ticks = self->setup->ticks,
                               .has_metrics = true,
                               .metrics = history_save(self->history, arena)};
    receipts_save(self->receipts, arena, extra);
    return lift_content(arena, journal_extra_content(extra));
}

static bool write_file(const checkpoint_t *self, problem_t *problem)
{
    const link_setup_t *setup = self->setup;
    arena_t arena = {0};
    buffer_t saved = {0};
    value_t extra = save_extra(self, &arena);
    if (setup->checkpoint) {
        checkpoint_file_begin(&saved);
        portable_encode_checkpoint(self->broker, setup->checkpoint, &extra, &saved);
    } else {
        snapshot_write(self->broker, &extra, &saved);
    }
    bool written = false;
    if (saved.size > SNAPSHOT_MAX_BYTES) {
        problem_write(problem, "the checkpoint is above the limit of %d bytes", SNAPSHOT_MAX_BYTES);
    } else if (setup->checkpoint) {
        written = journal_follow(self->journal, setup->checkpoint, self->broker->plan, &saved, problem);
        self->journal->tick = written ? self->broker->tick : self->journal->tick;
    } else if (folder_write(setup->folder, setup->folder_name, FOLDER_CHECKPOINT, buffer_bytes(&saved), problem)) {
        written = true;
        journal_trim(self->journal);
    }
    buffer_release(&saved);
    arena_release(&arena);
    return written;
}

/* The run begins in its folder. The link leads every later environment, and `muster status`, to the user's file. */
static bool move_to_durable_file(checkpoint_t *self, arena_t *arena, problem_t *problem)
{
    const link_setup_t *setup = self->setup;
    const char *link = path_join(arena, setup->folder, FOLDER_CHECKPOINT);
    const char *draft = arena_format(arena, "%s.link", link);
    unlink(draft);
    return write_file(self, problem) && journal_sync(self->journal, problem) &&
           ((symlink(setup->checkpoint, draft) == 0 && rename(draft, link) == 0) ||
            problem_set(problem, "cannot write in %s: %s", setup->folder_name, strerror(errno)));
}

bool checkpoint_restore(checkpoint_t *self, const value_t *extra, problem_t *problem)
{
    const link_setup_t *setup = self->setup;
    arena_t arena = {0};
    const journal_extra_t *saved = bind_value(&arena, JOURNAL_EXTRA_TYPE, extra);
    bool is_start = !extra || saved->is_start;
    self->run->pause_at = !is_start ? saved->hold_at : setup->paused ? self->broker->tick : RUN_NO_PAUSE;
    self->run->speed = !is_start ? saved->speed : setup->fast ? 0 : setup->speed;
    if (saved->stop) {
        run_stop(self->run);
    }
    self->tracing->place = (trace_place_t){saved->trace_size, saved->trace_chunk};
    receipts_load(self->receipts, saved);
    history_load(self->history, &saved->metrics);
    self->steps = self->mark->steps = saved->steps;
    self->due_at = driver_now(self->driver) + period(self);
    bool has_moved = setup->checkpoint && !is_start;
    const char *journal = has_moved ? setup->checkpoint : path_join(&arena, setup->folder_name, FOLDER_JOURNAL);
    bool opened =
        mark_open(self->mark, path_join(&arena, setup->folder_name, FOLDER_MARK), problem) &&
        journal_open(self->journal, journal, has_moved ? self->broker->plan : NULL, saved->sequence, problem) &&
        (!setup->checkpoint || has_moved || move_to_durable_file(self, &arena, problem));
    arena_release(&arena);
    return opened;
}

static void write_now(checkpoint_t *self, double now)
{
    tracing_flush(self->tracing);
    if (self->run->state == RUN_FAILED) {
        return;
    }
    tap_flush(self->tap); /* a recovery sends again only what came after the checkpoint */
    problem_t problem;
    bool written = write_file(self, &problem);
    if (!written && !self->last_failed) {
        notify_user(self->driver, NULL, "%s; the run goes on, and would recover from an earlier checkpoint",
                    problem.text);
    }
    checkpoint_sync_if_pressing(self);
    self->last_failed = !written;
    self->is_wanted = false;
    self->steps = self->mark->steps;
    double end = driver_now(self->driver);
    self->affordable_at = end + (end - now) * cost_ratio;
    self->due_at = fmax(end + period(self), self->affordable_at);
}

void checkpoint_write_if_due(checkpoint_t *self, double now)
{
    bool is_wanted = self->is_wanted && (!self->setup->checkpoint || now >= self->affordable_at);
    /* A replay recovers from its beginning, since a checkpoint does not say how it has differed so far. */
    if (!plan_is_replay(self->broker->plan) &&
        (is_wanted || (now >= self->due_at && self->mark->steps != self->steps))) {
        write_now(self, now);
    }
}

void checkpoint_write_last(checkpoint_t *self)
{
    if (journal_is_durable(self->journal)) {
        write_now(self, driver_now(self->driver));
    }
}

bool checkpoint_sync(checkpoint_t *self, problem_t *problem)
{
    if (!self->sync_failure.text[0] && !journal_sync(self->journal, &self->sync_failure)) {
        run_fail(self->run, "%s", self->sync_failure.text);
    }
    return !self->sync_failure.text[0] || problem_set(problem, "%s", self->sync_failure.text);
}

void checkpoint_sync_if_pressing(checkpoint_t *self)
{
    if (self->journal->is_pressing) {
        checkpoint_sync(self, &(problem_t){{0}});
    }
}

void checkpoint_sync_if_due(checkpoint_t *self, double now)
{
    if (self->journal->is_pressing || (self->journal->is_unsynced && now >= self->sync_at)) {
        checkpoint_sync(self, &(problem_t){{0}});
        double end = driver_now(self->driver);
        self->sync_at = end + fmax(period_seconds, (end - now) * cost_ratio);
    }
}

void checkpoint_keep_fault(checkpoint_t *self, const fault_t *fault)
{
    self->is_wanted = true;
    if (journal_is_durable(self->journal) && self->journal->backlog_count == 0) {
        journal_append(self->journal, &(journal_entry_t){.has_fault = true, .fault = *fault}, &(problem_t){{0}});
    }
}

void checkpoint_hand_over(checkpoint_t *self)
{
    if (self->broker->phase != BROKER_RESTING) { /* it was interrupted */
        return;
    }
    buffer_t saved = {0};
    problem_t problem;
    snapshot_write_with_following(self->broker, &saved);
    if (!folder_write(self->setup->folder, self->setup->folder_name, FOLDER_CHECKPOINT, buffer_bytes(&saved),
                      &problem)) {
        run_fail(self->run, "%s", problem.text);
    }
    buffer_release(&saved);
}
