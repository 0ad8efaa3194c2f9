#include "launch/supervisor/nodes.h"

#include "launch/cli/programs.h"
#include "launch/supervisor/logs.h"

#include <errno.h>
#include <fcntl.h>
#include <muster/clock.h>
#include <muster/file.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { SPARE_FAILURES = 2, MAX_OUTSIDE_KILLS = 1000 };
static const double steady_seconds = 60; /* after which a join's end is no repeat of the last one's */

typedef struct share {
    const child_t *srun;
    size_t node;
    size_t starts;
    double started_at;
    size_t failures, outside_kills;
} share_t;

/* The step overlaps the job's others, and has all the cores that the job has on its node. */
static char **srun_words(const nodes_t *self, size_t index)
{
    arena_t *arena = self->arena;
    const allocation_t *allocation = &self->access->allocation;
    const share_t *share = &self->shares[index];
    const char *words[] = {"srun",
                           "--job-name=muster",
                           arena_format(arena, "--nodelist=%s", allocation->names[share->node]),
                           "--nodes=1",
                           "--ntasks=1",
                           "--ntasks-per-node=1",
                           "--overlap",
                           "--whole",
                           "--cpu-bind=none",
                           "--mpi=none",
                           "--export=ALL",
                           "--input=all",
                           programs_muster(arena),
                           "join",
                           self->endpoint,
                           arena_format(arena, "--node=%zu", index + share->starts * allocation->count),
                           arena_format(arena, "--timeout=%g", self->timeout_s),
                           NULL};
    return memcpy(ARENA_NEW(arena, char *, sizeof words / sizeof *words), words, sizeof words);
}

/* The keys go by srun's input, since every user can see a command line. No agent's name has a dot. */
static bool start(nodes_t *self, children_t *children, size_t index, problem_t *problem)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return problem_set(problem, "cannot start srun: %s", strerror(errno));
    }
    file_write_all(ends[1], bytes_of_string(self->access->keys));
    close(ends[1]);
    share_t *share = &self->shares[index];
    spawn_t spawn = {.words = srun_words(self, index), .input = ends[0], .loads_itself = true};
    share->srun =
        children_start(children, arena_format(self->arena, "slurm.node-%zu", index + 1), spawn, true, problem);
    close(ends[0]);
    share->starts++;
    share->started_at = clock_now();
    return share->srun != NULL;
}

bool nodes_start(nodes_t *self, children_t *children, const char *endpoint, problem_t *problem)
{
    const allocation_t *allocation = &self->access->allocation;
    bool is_wildcard = strstr(endpoint, "//0.0.0.0:") || strstr(endpoint, "//[::]:");
    self->endpoint = is_wildcard && allocation->count > 0
                         ? arena_format(self->arena, "tcp://%s%s", allocation->own_address, strrchr(endpoint, ':'))
                         : endpoint;
    self->shares = ARENA_NEW(self->arena, share_t, allocation->count);
    bool started = true;
    for (size_t i = 0; started && i < allocation->count; i++) {
        self->shares[i].node = i;
        started = start(self, children, i, problem);
    }
    return started;
}

static share_t *find_share(const nodes_t *self, const child_t *child)
{
    for (size_t i = 0; self->shares && i < self->access->allocation.count; i++) {
        if (self->shares[i].srun == child) {
            return &self->shares[i];
        }
    }
    return NULL;
}

bool nodes_own(const nodes_t *self, const child_t *child)
{
    return find_share(self, child) != NULL;
}

/* srun reports its task's signal as a shell does, and a join that is asked to end exits with 0. */
static bool was_killed(const child_t *srun)
{
    return srun->signal == SIGKILL || srun->status == 128 + SIGKILL || srun->status == 128 + SIGTERM ||
           (!srun->signal && !srun->status);
}

bool nodes_replace(nodes_t *self, children_t *children, const child_t *child, bool has_begun, problem_t *text)
{
    const allocation_t *allocation = &self->access->allocation;
    share_t *share = find_share(self, child);
    const char *name = allocation->names[share->node];
    if (clock_now() - share->started_at > steady_seconds) {
        share->failures = share->outside_kills = 0;
    }
    if (was_killed(child)) {
        problem_write(text, "the agents on %s were killed", name);
        if (++share->outside_kills >= MAX_OUTSIDE_KILLS) {
            return false;
        }
    } else {
        const char *line = logs_last_line(children->logs, child->process, self->arena);
        problem_write(text, "srun failed on %s%s%s", name, line ? ": " : "", line ? line : "");
        if (!has_begun || ++share->failures >= allocation->count + SPARE_FAILURES) {
            return false;
        }
        share->node = (share->node + (share->failures > 1)) % allocation->count;
    }
    problem_t cause = *text;
    problem_write(text, "%s; starting its agents again on %s", cause.text, allocation->names[share->node]);
    return start(self, children, (size_t)(share - self->shares), text);
}
