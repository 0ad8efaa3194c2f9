#include "broker/server/scheduler.h"

#include "broker/server/verify.h"

#include <math.h>

static const double catch_up_seconds = 0.25; /* a paced run that falls further behind does not hurry to make it up */
static const double listener_grace_seconds = 0.2;
static const double absence_notice_seconds = 2;

static void tell_ready(scheduler_t *self)
{
    transport_tell_supervisor(self->driver, link_ready_content(&(link_ready_t){self->broker->tick}));
}

/* The history has the metrics for a viewer, and the supervisor for --series. */
static void take_sample(scheduler_t *self)
{
    int64_t tick = self->broker->tick;
    bool is_kept = history_wants(self->views->history, tick);
    bool is_told = self->setup->has_sample_every && tick % self->setup->sample_every == 0;
    if (!is_kept && !is_told) {
        return;
    }
    arena_t arena = {0};
    link_sample_t sample = {tick, broker_metrics(self->broker, &arena)};
    if (is_kept) {
        history_add(self->views->history, tick, &sample.metrics);
    }
    if (is_told) {
        self->driver->tell_supervisor(self->driver->context, link_sample_content(&sample), true);
    }
    arena_release(&arena);
}

void scheduler_start(scheduler_t *self)
{
    self->started_at = driver_now(self->driver);
    if (*self->run->has_begun) {
        take_sample(self);
    }
}

/* Returns whether the run needs any of them. A confined agent has a time limit of its own. */
static bool name_absent(const scheduler_t *self, buffer_t *out)
{
    enum { NAMED = 12 };
    size_t count = 0;
    bool is_needed = false;
    for (size_t i = 0; i < self->broker->agent_count; i++) {
        if (!view_is_awaited(self->views, i)) {
            continue;
        }
        is_needed = is_needed || !entry_is_confined(self->broker->plan->roster.actors[i].entry);
        if (count++ < NAMED) {
            buffer_format(out, "%s%s", count > 1 ? ", " : "", broker_name(self->broker, i));
        }
    }
    if (count > NAMED) {
        buffer_format(out, " and %zu more", count - NAMED);
    }
    return is_needed;
}

void scheduler_check_joining(scheduler_t *self, double now)
{
    buffer_t absent = {0};
    bool is_needed = name_absent(self, &absent);
    double timeout = self->setup->join_timeout_s;
    if (absent.size == 0) {
        tracing_begin(self->tracing);
        if (self->run->state != RUN_FAILED) {
            run_begin(self->run);
            take_sample(self);
            tell_ready(self);
        }
    } else if (is_needed && now - self->started_at > timeout) {
        run_fail(self->run, "after %g s, still missing: %s", timeout, buffer_text(&absent));
    } else if (is_needed && now - self->started_at > absence_notice_seconds && !self->has_named_absent) {
        self->has_named_absent = true;
        notify_user(self->driver, NULL, "waiting up to %g s for %s", timeout, buffer_text(&absent));
    }
    buffer_release(&absent);
}

/* Lets the processes catch up with kills, restarts and new settings. */
static void follow_changes(scheduler_t *self)
{
    const broker_t *broker = self->broker;
    int64_t presence = broker->presence_changes - self->placement->removals; /* it has dealt with those */
    if (self->presence_seen == presence && self->revision_seen == broker->revision) {
        return;
    }
    self->presence_seen = presence;
    self->revision_seen = broker->revision;
    for (size_t i = 0; i < self->sessions->count; i++) {
        processes_reconcile(self->processes, self->sessions->items[i]);
        dispatch_session(self->dispatch, self->sessions->items[i]);
    }
}

/* The rounds that followed a `send` or a `set` are repeated too, since the user may have seen what came of them. So are
 * those up to the last outside call, which a command that got in before it would turn into another. */
static void end_recovery_if_caught_up(scheduler_t *self)
{
    const mark_t *mark = self->mark;
    if (!run_is_recovering(self->run) || self->journal->backlog_count > 0 || self->broker->tick < mark->file->tick ||
        ((self->broker->phase == BROKER_DELIVERING || mark->steps < mark->file->call_steps) &&
         mark->steps < mark->file->steps)) {
        return;
    }
    run_caught_up(self->run);
    processes_dismiss_strays(self->processes, &self->sessions->supervisor, self->setup->children.items,
                             self->setup->children.count);
    self->checkpoint->is_wanted = true;
    if (*self->run->has_begun) {
        tell_ready(self);
    }
}

static void pause_at_breakpoint(scheduler_t *self)
{
    int64_t tick = self->broker->tick;
    problem_t problem;
    if (self->broker->phase != BROKER_RESTING || !tap_wants_pause(self->tap)) {
        return;
    }
    if (!changes_submit(self->changes, (journal_entry_t){.has_hold_at = true, .hold_at = tick}, &problem)) {
        self->run->pause_at = tick; /* it would not outlast a crash, but the user is looking now */
    }
    tap_tell_paused(self->tap, tick);
}

static void end_round(scheduler_t *self)
{
    broker_t *broker = self->broker;
    if (self->setup->verify) {
        verify_round(self->sessions, self->processes, self->run);
    }
    int64_t tick = broker->tick;
    mark_step(self->mark, NOBODY);
    broker_advance(broker);
    self->is_round_sent = false;
    if (broker->phase == BROKER_RESTING) {
        self->receipts->collecting = NULL;
    }
    if (broker->tick == tick) {
        return;
    }
    if (self->setup->verify) {
        verify_end_tick(self->sessions, self->processes);
    }
    tracing_flush(self->tracing);
    replayer_check_tick(self->tracing->replayer);
    tracing_check_replay(self->tracing, false);
    take_sample(self);
    mark_tick(self->mark);
    problem_t problem;
    if (self->setup->check_invariants && !broker_audit(broker, &problem)) {
        run_fail(self->run, "%s", problem.text);
    }
}

static bool has_ended(const scheduler_t *self)
{
    bool is_out_of_ticks = self->setup->has_ticks && self->broker->tick >= self->setup->ticks;
    return self->run->state == RUN_STOPPING ||
           (self->run->state == RUN_RUNNING && (is_out_of_ticks || replayer_is_over(self->tracing->replayer))) ||
           (!run_is_recovering(self->run) && broker_is_finished(self->broker));
}

/* When the next tick may begin. A recovery and `muster step` are not paced. */
static double next_tick_at(const scheduler_t *self)
{
    const run_t *run = self->run;
    if (run_is_recovering(run) && *run->has_begun) {
        bool all_back = (int64_t)self->tap->listener_count >= self->mark->file->listeners;
        return all_back ? 0 : self->started_at + listener_grace_seconds;
    }
    if (run->state != RUN_RUNNING || run_is_paused(run, self->broker->tick)) {
        return HUGE_VAL;
    }
    return run->speed == 0 || run->speed != self->paced_speed || run->pause_at != RUN_NO_PAUSE ? 0 : self->tick_at;
}

static void begin_tick(scheduler_t *self, double now)
{
    double speed = self->paced_speed = self->run->speed;
    double period = speed > 0 ? 1 / (self->broker->plan->scenario->tick_rate * speed) : 0;
    bool on_time = self->tick_at <= now && now - self->tick_at < catch_up_seconds;
    self->tick_at = (on_time ? self->tick_at : now) + period;
    if (!run_is_recovering(self->run)) {
        self->mark->file->listeners = (int64_t)self->tap->listener_count;
    }
    view_keep_last_tick(self->views);
    broker_begin_tick(self->broker);
}

/* A state in which the world has failed must be neither continued nor saved. */
static bool has_failed(scheduler_t *self)
{
    if (self->broker->failure.text[0]) {
        run_fail(self->run, "%s", self->broker->failure.text);
    }
    return self->run->state == RUN_FAILED;
}

double scheduler_advance(scheduler_t *self)
{
    for (bool began = false; self->run->state != RUN_FAILED;) {
        changes_apply_due(self->changes);
        if (has_failed(self)) {
            break;
        }
        follow_changes(self);
        end_recovery_if_caught_up(self);
        pause_at_breakpoint(self);
        control_advance(self->control);
        if (has_failed(self)) {
            break;
        }
        follow_changes(self);
        call_dispatch_advance(self->calls);
        if (outside_is_awaited(self->broker) || self->run->state == RUN_FAILED) {
            break;
        }
        if (self->broker->phase != BROKER_RESTING) {
            if (!self->is_round_sent) {
                self->is_round_sent = true;
                checkpoint_sync_if_pressing(self->checkpoint);
                dispatch_round(self->dispatch);
            }
            placement_play_loaded(self->placement);
            if (self->dispatch->owed_count > 0 || self->run->state == RUN_FAILED) {
                break;
            }
            end_round(self);
            continue;
        }
        if (has_ended(self)) {
            checkpoint_write_last(self->checkpoint);
            run_end(self->run);
            break;
        }
        sessions_sweep(self->sessions);
        double now = driver_now(self->driver);
        checkpoint_write_if_due(self->checkpoint, now);
        if (began || next_tick_at(self) > now) {
            return next_tick_at(self);
        }
        began = true;
        begin_tick(self, now);
    }
    return HUGE_VAL;
}
