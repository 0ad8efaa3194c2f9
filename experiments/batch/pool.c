#include "experiments/batch/pool.h"

#include "common/file.h"
#include "experiments/batch/progress_bar.h"
#include "experiments/batch/run_flags.h"
#include "launch/cli/deployment.h"
#include "launch/cli/interrupt.h"
#include "launch/cli/present.h"
#include "launch/supervisor/suspension.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <muster/alloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME "run"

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

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void pool_clear_folder(const char *folder)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int start(pool_t *self, slot_t *slot)
{
    const batch_t *batch = self->batch;
    attempt_t *attempt = &slot->attempt;
    if (!slot->repeats) {
        attempt->run = batch->runs.items[self->started++];
        attempt->tries = 0;
        memset(attempt->own, 0, batch->own_size);
        buffer_clear(&attempt->written);
    }
    attempt->earlier = attempt->written.size;
    arena_reset(&attempt->arena);
    folder_make(attempt->folder, 0700);
    spawn_t spawn;
    int status = batch->begin(batch->context, attempt, self->problem, &spawn);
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

static void halt_for_interrupt(pool_t *self)
{
    problem_write(self->problem, "interrupted; the same command resumes the %s", self->batch->kind);
    halt(self, EXIT_FAILED);
}

static void tell(pool_t *self, attempt_t *attempt, const char *fate)
{
    progress_bar_clear(&self->bar);
    present_note("%s %s: %s", self->batch->describe(self->batch->context, &attempt->arena, attempt->run), fate,
                 attempt->error);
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
    attempt->tries++;
    bool is_ending = self->status != EXIT_DONE;
    int status = batch->end(batch->context, attempt, wait_status, is_ending ? &(problem_t){{0}} : self->problem);
    pool_clear_folder(attempt->folder);
    slot->repeats = status == GOING_ON;
    if (status != EXIT_DONE && !slot->repeats) {
        halt(self, is_ending ? self->status : status);
        return;
    }
    if (!is_ending && attempt->error && interrupt_has_come(self->watched[batch->jobs].fd)) {
        halt_for_interrupt(self);
    }
    if (attempt->error && self->status != EXIT_DONE) {
        return; /* it was cut short, and has not failed */
    }
    if (attempt->error) {
        tell(self, attempt, slot->repeats ? "is run again" : "failed");
    }
    self->ended += !slot->repeats;
    if (!slot->repeats && !batch->keep(batch->context, attempt, self->problem)) {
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
        halt_for_interrupt(self);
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
    static const char *const usual[] = {"--fast", "--json", ("--name=" NAME)};
    const char **given = run_flags_given(call);
    size_t count = command_count_words(given);
    const char **flags = ARENA_NEW(call->arena, const char *, COUNT_OF(usual) + count + 2);
    memcpy(flags, usual, sizeof usual);
    memcpy(flags + COUNT_OF(usual), given, count * sizeof *flags);
    if ((batch->jobs > 1 && batch->runs.count > 1) || getenv("SLURM_ARRAY_TASK_ID")) {
        flags[COUNT_OF(usual) + count] = "--threads=1";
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
                   .bar = progress_bar_start(batch->total, batch->runs.count)};
    const char *folder = path_join(call->arena, root, batch->tag); /* apart from the user's own deployments */
    pool_clear_folder(folder);                                     /* of what a command that was killed has left */
    for (size_t i = 0; i < batch->jobs; i++) {
        const char *own = arena_format(call->arena, "%s/%d-%zu", folder, (int)getpid(), i);
        self.slots[i].attempt = (attempt_t){.flags = flags_for_runs(call, batch),
                                            .variable = arena_format(call->arena, "MUSTER_RUN_DIR=%s", own),
                                            .folder = own,
                                            .logs = path_join(call->arena, own, NAME "/logs"),
                                            .own = arena_array(call->arena, 1, batch->own_size)};
    }
    self.watched[batch->jobs] = (struct pollfd){interrupt_watch(), POLLIN, 0};
    self.watched[batch->jobs + 1] = (struct pollfd){suspension_watch(), POLLIN, 0};
    for (fill(&self); self.running > 0; fill(&self)) {
        serve(&self);
    }
    suspension_unwatch(self.watched[batch->jobs + 1].fd);
    progress_bar_clear(&self.bar);
    for (size_t i = 0; i < batch->jobs; i++) {
        arena_release(&self.slots[i].attempt.arena);
        buffer_release(&self.slots[i].attempt.written);
    }
    pool_clear_folder(folder);
    return self.status;
}
