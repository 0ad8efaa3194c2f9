#include "launch/study/pool.h"

#include "common/file.h"
#include "launch/cli/deployment.h"
#include "launch/cli/interrupt.h"
#include "launch/cli/present.h"
#include "launch/study/meter.h"
#include "launch/study/outcome.h"
#include "launch/supervisor/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t pid; /* 0 while the slot is free */
    int output;
    size_t run;
    trial_t trial;
    buffer_t written;
    arena_t arena;
} slot_t;

typedef struct {
    const batch_t *batch;
    problem_t *problem;
    const char *run_folder; /* of its deployments, apart from the user's own */
    slot_t *slots;
    struct pollfd *watched; /* the slots' outputs, then Ctrl-C */
    size_t started, ended;
    int status;
    meter_t meter;
} pool_t;

size_t pool_cores(void)
{
    cpu_set_t allowed;
    long count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > POOL_MAX_JOBS ? POOL_MAX_JOBS : (size_t)count;
}

/* A study may take days, and must not mix the runs of a scenario from before and after an edit. */
static int prepare(const pool_t *self, call_t *call, slot_t *slot)
{
    const store_t *store = self->batch->store;
    size_t point = slot->run % store->design->point_count;
    int status = trial_prepare(call, store->design, &store->design->points[point], &slot->trial);
    if (status == EXIT_DONE && strcmp(slot->trial.fingerprint, store->manifest->points.items[point]) != 0) {
        return call_fail(call, EXIT_BAD_INPUT, "the scenario of point %zu has changed since the study in %s began",
                         point + 1, store->shown);
    }
    return status;
}

static int start(pool_t *self, slot_t *slot)
{
    const batch_t *batch = self->batch;
    arena_reset(&slot->arena);
    buffer_clear(&slot->written);
    slot->run = batch->runs.items[self->started];
    call_t call = {.arena = &slot->arena, .problem = self->problem};
    int status = prepare(self, &call, slot);
    int ends[2];
    if (status != EXIT_DONE || pipe2(ends, O_CLOEXEC) != 0) {
        return status != EXIT_DONE ? status : call_fail(&call, EXIT_FAILED, "cannot open a pipe: %s", strerror(errno));
    }
    const char *name = arena_format(call.arena, "--name=%d-%td", (int)getpid(), slot - self->slots);
    const char *more[] = {"--fast", "--json", name, batch->deadline ? "--deadline" : NULL, batch->deadline, NULL};
    const char *variables[] = {arena_format(call.arena, "MUSTER_RUN_DIR=%s", self->run_folder), NULL};
    char **words = trial_command(&call, batch->store->design, slot->run, more);
    pid_t pid = spawn_process((spawn_t){.words = words, .variables = variables, .output = ends[1]});
    status = pid < 0 ? call_fail(&call, EXIT_FAILED, "cannot start a run: %s", strerror(errno)) : EXIT_DONE;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return status;
    }
    slot->pid = pid;
    slot->output = ends[0];
    self->started++;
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

static void finish(pool_t *self, slot_t *slot)
{
    const batch_t *batch = self->batch;
    int wait_status = 0;
    close(slot->output);
    waitpid(slot->pid, &wait_status, 0);
    slot->pid = 0;
    self->ended++;
    written_result_t result = outcome_of(&slot->arena, &slot->trial, wait_status, buffer_text(&slot->written));
    if (result.error && (self->status != EXIT_DONE || interrupt_has_come(self->watched[batch->jobs].fd))) {
        return; /* it was cut short, and has not failed */
    }
    if (result.error) {
        const design_t *design = batch->store->design;
        meter_clear(&self->meter);
        present_note("run %zu (%s) failed: %s", slot->run + 1,
                     design_describe(design, &slot->arena, design_point_of(design, slot->run), false), result.error);
    }
    if (!batch->keep(batch->context, slot->run, &result, buffer_bytes(&slot->written), self->problem)) {
        halt(self, EXIT_FAILED);
    }
    meter_draw(&self->meter, batch->runs.count - self->ended);
}

static void fill(pool_t *self)
{
    for (size_t i = 0; i < self->batch->jobs; i++) {
        slot_t *slot = &self->slots[i];
        bool starts = !slot->pid && self->status == EXIT_DONE && self->started < self->batch->runs.count;
        int status = starts ? start(self, slot) : EXIT_DONE;
        if (status != EXIT_DONE) {
            halt(self, status);
        }
        self->watched[i] = (struct pollfd){slot->pid ? slot->output : -1, POLLIN, 0};
    }
}

static void serve(pool_t *self)
{
    size_t jobs = self->batch->jobs;
    bool listens = self->status == EXIT_DONE;
    if (poll(self->watched, jobs + listens, -1) < 0) {
        return;
    }
    if (listens && self->watched[jobs].revents) {
        problem_write(self->problem, "interrupted; the same command resumes the study");
        halt(self, EXIT_FAILED);
    }
    for (size_t i = 0; i < jobs; i++) {
        char chunk[16384];
        ssize_t size = self->watched[i].revents ? read(self->watched[i].fd, chunk, sizeof chunk) : -1;
        if (size > 0) {
            buffer_append(&self->slots[i].written, chunk, (size_t)size);
        } else if (size == 0) {
            finish(self, &self->slots[i]);
        }
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

int pool_run(call_t *call, const batch_t *batch)
{
    enum { OPEN_FOLDERS = 8 };
    const char *root = deployment_root(call);
    if (!root) {
        return EXIT_FAILED;
    }
    pool_t self = {.batch = batch,
                   .problem = call->problem,
                   .run_folder = path_join(call->arena, root, batch->tag),
                   .slots = ARENA_NEW(call->arena, slot_t, batch->jobs),
                   .watched = ARENA_NEW(call->arena, struct pollfd, batch->jobs + 1),
                   .meter = meter_start(batch->store->design->run_count, batch->runs.count)};
    self.watched[batch->jobs] = (struct pollfd){interrupt_watch(), POLLIN, 0};
    for (fill(&self); self.ended < self.started; fill(&self)) {
        serve(&self);
    }
    meter_clear(&self.meter);
    for (size_t i = 0; i < batch->jobs; i++) {
        arena_release(&self.slots[i].arena);
        buffer_release(&self.slots[i].written);
    }
    nftw(self.run_folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    return self.status;
}
