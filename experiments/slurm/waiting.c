#include "experiments/slurm/waiting.h"

#include "experiments/batch/progress_bar.h"
#include "experiments/slurm/shares.h"
#include "launch/cli/interrupt.h"
#include "launch/cli/present.h"

#include <muster/clock.h>
#include <poll.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { FIRST_PAUSE_MS = 100, LONGEST_PAUSE_MS = 10000 };

/* By default, NFS remembers for up to 60 s that a file was not there. */
enum { RESULTS_PATIENCE_S = 90 };

bool waiting_pause(waiting_t *self)
{
    int longer = self->pause_ms ? self->pause_ms + self->pause_ms / 8 : FIRST_PAUSE_MS;
    self->pause_ms = longer < LONGEST_PAUSE_MS ? longer : LONGEST_PAUSE_MS;
    return poll(&(struct pollfd){self->client.interrupt, POLLIN, 0}, 1, self->pause_ms) <= 0;
}

static const char *first_line(arena_t *arena, const char *text)
{
    return text[0] ? arena_copy(arena, text, strcspn(text, "\n")) : "it gives no reason";
}

int waiting_cancel(waiting_t *self)
{
    call_t *call = self->call;
    for (struct signalfd_siginfo taken; read(self->client.interrupt, &taken, sizeof taken) > 0;) {
    }
    slurm_answer_t answer = slurm_ask_of_job(&self->client, call->arena, "scancel", (const char *[]){"--quiet", NULL});
    if (answer.succeeded) {
        shares_remove(call->arena, self->job);
    }
    return answer.succeeded
               ? call_fail(call, EXIT_FAILED, "interrupted, and the job is cancelled; the same command resumes the %s",
                           self->job->kind)
               : call_fail(call, EXIT_FAILED, "interrupted, but scancel failed (%s), so the job may still be running",
                           first_line(call->arena, answer.errors));
}

static int find_job(waiting_t *self, arena_t *arena, const progress_bar_t *bar, const char **id)
{
    double end = clock_now() + WAITING_PATIENCE_S;
    for (bool is_first = true;; is_first = false) {
        slurm_answer_t answer = slurm_find_job(&self->client, arena);
        *id = answer.printed;
        if (interrupt_has_come(self->client.interrupt)) {
            progress_bar_clear(bar);
            return waiting_cancel(self);
        }
        if (answer.succeeded) {
            return EXIT_DONE;
        }
        const char *cause = first_line(arena, answer.errors);
        if (clock_now() > end) {
            return call_fail(self->call, EXIT_FAILED,
                             "squeue does not answer (%s); any job goes on, and the same command resumes the %s", cause,
                             self->job->kind);
        }
        if (is_first) {
            progress_bar_clear(bar);
            present_note("squeue does not answer (%s); trying for up to %d minutes", cause, WAITING_PATIENCE_S / 60);
        }
        waiting_pause(self);
    }
}

int waiting_find_job(waiting_t *self, arena_t *arena, const char **id)
{
    return find_job(self, arena, &(progress_bar_t){0}, id);
}

int waiting_await_results(waiting_t *self)
{
    call_t *call = self->call;
    slurm_refresh(self->job->folder);
    runs_t hidden = shares_list(call->arena, self->job, true);
    shares_drop_done(self->job, &hidden);
    if (hidden.count > 0) {
        present_note("the job has ended; waiting up to %d s for the file system to show %zu of its results",
                     RESULTS_PATIENCE_S, hidden.count);
    }
    self->pause_ms = 0;
    for (double end = clock_now() + RESULTS_PATIENCE_S; hidden.count > 0 && clock_now() < end;) {
        if (!waiting_pause(self)) {
            return call_fail(call, EXIT_FAILED, "interrupted; the same command resumes the %s", self->job->kind);
        }
        shares_drop_done(self->job, &hidden);
    }
    shares_remove(call->arena, self->job);
    return EXIT_DONE;
}

int waiting_await_end(waiting_t *self, size_t *missing)
{
    runs_t runs = shares_list(self->call->arena, self->job, false);
    shares_drop_done(self->job, &runs);
    progress_bar_t bar = progress_bar_start(self->job->total, runs.count);
    arena_t arena = {0};
    int status = EXIT_DONE;
    self->pause_ms = 0;
    for (bool is_over = false; status == EXIT_DONE && !is_over; arena_reset(&arena)) {
        progress_bar_draw(&bar, runs.count);
        waiting_pause(self);
        const char *id = NULL;
        status = find_job(self, &arena, &bar, &id);
        is_over = !id[0];
        shares_drop_done(self->job, &runs);
    }
    progress_bar_clear(&bar);
    arena_release(&arena);
    status = status == EXIT_DONE ? waiting_await_results(self) : status;
    shares_drop_done(self->job, &runs);
    *missing = runs.count;
    return status;
}
