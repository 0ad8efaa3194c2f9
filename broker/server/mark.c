#include "broker/server/mark.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t file_size(const mark_t *self)
{
    return sizeof(mark_file_t) + self->history_length * sizeof(uint32_t);
}

bool mark_open(mark_t *self, const char *path, problem_t *problem)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    /* The room is reserved now, since a store into a hole on a full disk would be a SIGBUS. */
    int error = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, (off_t)file_size(self));
    void *mapped = error ? MAP_FAILED : mmap(NULL, file_size(self), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (mapped == MAP_FAILED) {
        problem_write(problem, "cannot write %s: %s", path, strerror(error ? error : errno));
    } else {
        self->file = mapped;
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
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
