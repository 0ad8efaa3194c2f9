#include "experiments/study/pool.h"

#include "common/file.h"
#include "experiments/study/attempt.h"
#include "experiments/study/progress_bar.h"
#include "experiments/study/usage.h"
#include "launch/cli/deployment.h"
#include "launch/cli/interrupt.h"
#include "launch/cli/present.h"
#include "launch/supervisor/suspension.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t pid; /* 0 while the slot is free */
    int output;
    bool repeats; /* it is free, and its run needs another try */
    attempt_t attempt;
} slot_t;

typedef struct {
    const batch_t *batch;
    problem_t *problem;
    slot_t *slots;
    struct pollfd *watched; /* the slots' outputs, then Ctrl-C and Ctrl-Z */
    size_t started, ended;  /* runs */
    size_t running;         /* processes */
    int status;
    progress_bar_t bar;
} pool_t;

size_t pool_cores(void)
{
    cpu_set_t allowed;
    long count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > POOL_MAX_JOBS ? POOL_MAX_JOBS : (size_t)count;
}

static int start(pool_t *self, slot_t *slot)
{
    if (!slot->repeats) {
        attempt_reset(&slot->attempt, self->batch->runs.items[self->started++]);
    }
    spawn_t spawn;
    int status = attempt_begin(&slot->attempt, self->problem, &spawn);
    int ends[2];
    if (status != EXIT_DONE || pipe2(ends, O_CLOEXEC) != 0) {
        return status != EXIT_DONE ? status : call_fail(self, EXIT_FAILED, "cannot open a pipe: %s", strerror(errno));
    }
    spawn.output = ends[1];
    pid_t pid = spawn_process(spawn);
    status = pid < 0 ? call_fail(self, EXIT_FAILED, "cannot start a run: %s", strerror(errno)) : EXIT_DONE;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return status;
    }
    slot->pid = pid;
    slot->output = ends[0];
    self->running++;
    return EXIT_DONE;
}

/* Asks the runs to end, so that each clears away its own processes. */
static void halt(pool_t *self, int status)
{
    self->status = status;
    for (size_t i = 0; i < self->batch->jobs; i++) {
        if (self->slots[i].pid) {
            kill(self->slots[i].pid, SIGTERM);
        }
    }
}

static void tell(pool_t *self, attempt_t *attempt, const char *fate, const char *cause)
{
    const design_t *design = self->batch->sources->store->design;
    size_t run = attempt->run;
    bool is_probe = run >= design->run_count;
    progress_bar_clear(&self->bar);
    present_note("%s %zu (%s) %s: %s", is_probe ? "probe" : "run", run + 1 - (is_probe ? design->run_count : 0),
                 design_describe(design, &attempt->arena, design_point_of(design, run), false), fate, cause);
}

static void finish(pool_t *self, slot_t *slot)
{
    const batch_t *batch = self->batch;
    attempt_t *attempt = &slot->attempt;
    int wait_status = 0;
    close(slot->output);
    waitpid(slot->pid, &wait_status, 0);
    slot->pid = 0;
    self->running--;
    written_result_t result;
    bool is_ending = self->status != EXIT_DONE;
    int status = attempt_end(attempt, wait_status, is_ending ? &(problem_t){{0}} : self->problem, &result);
    slot->repeats = status == GOING_ON;
    if (status != EXIT_DONE && !slot->repeats) {
        halt(self, is_ending ? self->status : status);
        return;
    }
    if (result.error && (is_ending || interrupt_has_come(self->watched[batch->jobs].fd))) {
        return; /* it was cut short, and has not failed */
    }
    if (result.error) {
        tell(self, attempt, slot->repeats ? "is run again" : "failed", result.error);
    }
    self->ended += !slot->repeats;
    if (!slot->repeats &&
        !batch->keep(batch->context, attempt->run, &result, buffer_bytes(&attempt->written), self->problem)) {
        halt(self, EXIT_FAILED);
    }
    progress_bar_draw(&self->bar, batch->runs.count - self->ended);
}

static void fill(pool_t *self)
{
    for (size_t i = 0; i < self->batch->jobs; i++) {
        slot_t *slot = &self->slots[i];
        bool has_work = slot->repeats || self->started < self->batch->runs.count;
        int status = !slot->pid && self->status == EXIT_DONE && has_work ? start(self, slot) : EXIT_DONE;
        if (status != EXIT_DONE) {
            halt(self, status);
        }
        self->watched[i] = (struct pollfd){slot->pid ? slot->output : -1, POLLIN, 0};
    }
}

static void suspend(const pool_t *self)
{
    pid_t groups[POOL_MAX_JOBS];
    for (size_t i = 0; i < self->batch->jobs; i++) {
        groups[i] = self->slots[i].pid;
    }
    suspension_hold(groups, self->batch->jobs);
}

static void serve(pool_t *self)
{
    size_t jobs = self->batch->jobs;
    bool listens = self->status == EXIT_DONE;
    if (poll(self->watched, listens ? jobs + 2 : jobs, -1) < 0) {
        return;
    }
    if (listens && self->watched[jobs + 1].revents) {
        suspend(self);
    }
    if (listens && self->watched[jobs].revents) {
        problem_write(self->problem, "interrupted; the same command resumes the study");
        halt(self, EXIT_FAILED);
    }
    for (size_t i = 0; i < jobs; i++) {
        char chunk[16384];
        ssize_t size = self->watched[i].revents ? read(self->watched[i].fd, chunk, sizeof chunk) : -1;
        if (size > 0) {
            buffer_append(&self->slots[i].attempt.written, chunk, (size_t)size);
        } else if (size == 0) {
            finish(self, &self->slots[i]);
        }
    }
}

/* Runs that go side by side, here or as the tasks of a Slurm job, get one thread each. */
static const char **flags_for_runs(const call_t *call, const batch_t *batch)
{
    const char **flags = study_time_words(call);
    size_t count = command_count_words(flags);
    if ((batch->jobs > 1 && batch->runs.count > 1) || getenv("SLURM_ARRAY_TASK_ID")) {
        flags = arena_extend(call->arena, flags, count + 1, sizeof *flags);
        flags[count] = "--threads=1";
    }
    return flags;
}

int pool_run(call_t *call, const batch_t *batch)
{
    const char *root = deployment_root(call);
    if (!root) {
        return EXIT_FAILED;
    }
    pool_t self = {.batch = batch,
                   .problem = call->problem,
                   .slots = ARENA_NEW(call->arena, slot_t, batch->jobs),
                   .watched = ARENA_NEW(call->arena, struct pollfd, batch->jobs + 2),
                   .bar = progress_bar_start(design_all_runs(batch->sources->store->design), batch->runs.count)};
    const char *folder = path_join(call->arena, root, batch->tag); /* apart from the user's own deployments */
    attempt_clear(folder);                                         /* of what a study that was killed has left */
    for (size_t i = 0; i < batch->jobs; i++) {
        const char *own = arena_format(call->arena, "%s/%d-%zu", folder, (int)getpid(), i);
        self.slots[i].attempt = (attempt_t){batch->sources, flags_for_runs(call, batch), own};
    }
    self.watched[batch->jobs] = (struct pollfd){interrupt_watch(), POLLIN, 0};
    self.watched[batch->jobs + 1] = (struct pollfd){suspension_watch(), POLLIN, 0};
    for (fill(&self); self.running > 0; fill(&self)) {
        serve(&self);
    }
    suspension_unwatch(self.watched[batch->jobs + 1].fd);
    progress_bar_clear(&self.bar);
    for (size_t i = 0; i < batch->jobs; i++) {
        attempt_release(&self.slots[i].attempt);
    }
    attempt_clear(folder);
    return self.status;
}
