#include "broker/server/checkpoint.h"

#include "broker/core/snapshot.h"
#include "broker/link/folder.h"
#include "broker/server/sessions.h"
#include "common/file.h"

#include <muster/bind.h>

#include <math.h>

/* Ten checkpoints a second, or fewer if they would take more than a fiftieth of the time. */
static const double period_seconds = 0.1;
static const double cost_ratio = 50;
/* More during a recovery, or an environment that is killed often would start the same one for ever. */
static const double recovery_period_seconds = 0.02;

static double period(const checkpoint_t *self)
{
    return run_is_recovering(self->run) ? recovery_period_seconds : period_seconds;
}

bool checkpoint_restore(checkpoint_t *self, const value_t *extra, problem_t *problem)
{
    const link_setup_t *setup = self->setup;
    arena_t arena = {0};
    const journal_extra_t *saved = bind_value(&arena, JOURNAL_EXTRA_TYPE, extra);
    self->run->pause_at = extra ? saved->hold_at : setup->paused ? self->broker->tick : RUN_NO_PAUSE;
    self->run->speed = extra ? saved->speed : setup->fast ? 0 : setup->speed;
    if (saved->stop) {
        run_stop(self->run);
    }
    self->tracing->place = (trace_place_t){saved->trace_size, saved->trace_chunk};
    receipts_load(self->receipts, saved);
    history_load(self->history, &saved->metrics);
    self->steps = self->mark->steps = saved->steps;
    self->due_at = driver_now(self->driver) + period(self);
    bool opened =
        mark_open(self->mark, path_join(&arena, setup->folder_name, FOLDER_MARK), problem) &&
        journal_open(self->journal, path_join(&arena, setup->folder_name, FOLDER_JOURNAL), saved->sequence, problem);
    arena_release(&arena);
    return opened;
}

static bool write_file(const checkpoint_t *self, problem_t *problem)
{
    arena_t arena = {0};
    buffer_t saved = {0};
    journal_extra_t extra = {.sequence = self->journal->sequence,
                             .hold_at = self->run->pause_at,
                             .stop = run_is_stopping(self->run),
                             .speed = self->run->speed,
                             .trace_size = recorder_place(self->tracing->recorder).size,
                             .trace_chunk = recorder_place(self->tracing->recorder).chunk,
                             .steps = self->mark->steps,
                             .has_metrics = true,
                             .metrics = history_save(self->history, &arena)};
    receipts_save(self->receipts, &arena, &extra);
    value_t lifted = lift_content(&arena, journal_extra_content(&extra));
    snapshot_write(self->broker, &lifted, &saved);
    bool written = saved.size <= SNAPSHOT_MAX_BYTES
                       ? folder_write(self->setup->folder, self->setup->folder_name, FOLDER_CHECKPOINT,
                                      buffer_bytes(&saved), problem)
                       : problem_set(problem, "the checkpoint is above the limit of %d bytes", SNAPSHOT_MAX_BYTES);
    buffer_release(&saved);
    arena_release(&arena);
    return written;
}

void checkpoint_write_if_due(checkpoint_t *self, double now)
{
    /* A replay recovers from its beginning, since a checkpoint does not say how much of the trace it has used. */
    if (self->setup->replay || (!self->is_wanted && (now < self->due_at || self->mark->steps == self->steps))) {
        return;
    }
    tracing_flush(self->tracing);
    if (self->run->state == RUN_FAILED) {
        return;
    }
    tap_flush(self->tap); /* a recovery sends again only what came after the checkpoint */
    problem_t problem;
    bool written = write_file(self, &problem);
    if (written) {
        journal_trim(self->journal);
    } else if (!self->last_failed) {
        notify_user(self->driver, NULL, "%s; the run goes on, and would recover from an earlier checkpoint",
                    problem.text);
    }
    self->last_failed = !written;
    self->is_wanted = false;
    self->steps = self->mark->steps;
    double end = driver_now(self->driver);
    self->due_at = end + fmax(period(self), (end - now) * cost_ratio);
}
