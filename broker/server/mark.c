#include "broker/server/mark.h"

#include "broker/link/folder.h"

#include <stdatomic.h>
#include <sys/mman.h>

static size_t file_size(const mark_t *self)
{
    return sizeof(mark_file_t) + self->history_length * sizeof(uint32_t);
}

bool mark_open(mark_t *self, const char *path, problem_t *problem)
{
    self->file = folder_map(path, file_size(self), problem);
    return self->file != NULL;
}

void mark_close(mark_t *self)
{
    if (self->file) {
        munmap(self->file, file_size(self));
    }
}

static void report_difference(mark_t *self, size_t agent)
{
    const char *name = agent == NOBODY || self->missed_steps ? ENVIRONMENT_NAME : broker_name(self->broker, agent);
    problem_t cause = {"the world keeps something outside the state that it saves"};
    if (self->missed_steps) {
        problem_write(&cause, "an agent keeps state outside its memory. Find it with --verify");
    } else if (agent != NOBODY) {
        problem_write(&cause,
                      "%s keeps state outside its memory. Keep it there, or mark the agent \"deterministic: false\"",
                      name);
    }
    broker_fault(self->broker, FAULT_KIND_RECOVERY_DIFFERS, name,
                 "after a recovery the run has another digest than before: %s", cause.text);
}

void mark_step(mark_t *self, size_t agent)
{
    mark_file_t *file = self->file;
    uint64_t wake = agent == NOBODY ? 0 : (uint64_t)self->broker->agents[agent].wake;
    uint32_t hash = (uint32_t)(self->broker->chain + wake);
    int64_t step = self->steps++;
    uint32_t *place = &file->history[(size_t)step & (self->history_length - 1)];
    if (step < file->steps) {
        if (file->most_steps - step >= (int64_t)self->history_length) {
            self->missed_steps = true;
            return;
        }
        if (*place == hash) {
            return;
        }
        report_difference(self, agent);
        file->steps = step;
    }
    /* In this order, so that the file is consistent wherever the process is killed. */
    file->most_steps = step < file->most_steps ? file->most_steps : step + 1;
    atomic_signal_fence(memory_order_seq_cst);
    *place = hash;
    atomic_signal_fence(memory_order_seq_cst);
    file->steps = step + 1;
}

void mark_tick(mark_t *self)
{
    mark_step(self, NOBODY);
    self->file->tick = self->broker->tick > self->file->tick ? self->broker->tick : self->file->tick;
}
