#include "environment/turn_watch.h"

#include "broker/link/folder.h"

#include <muster/file.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { LOOKS = 16 }; /* They are counted, and the time is not, so that a suspended run does not seem stalled. */

/* False once the watch is closing. */
static bool pause_between_looks(turn_watch_t *self)
{
    const long second = 1000000000;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    long nanoseconds = end.tv_nsec + (long)(self->patience_s / LOOKS * (double)second);
    end = (struct timespec){end.tv_sec + nanoseconds / second, nanoseconds % second};
    return sem_clockwait(&self->closing, CLOCK_MONOTONIC, &end) != 0;
}

static void *watch(void *context)
{
    turn_watch_t *self = context;
    uint32_t counts[PARALLEL_MAX_THREADS] = {0};
    int looks[PARALLEL_MAX_THREADS] = {0};
    while (pause_between_looks(self)) {
        for (size_t i = 0; i < PARALLEL_MAX_THREADS; i++) {
            uint32_t entry = self->file->marks[i].entry;
            uint32_t count = self->file->marks[i].count;
            looks[i] = entry && count == counts[i] ? looks[i] + 1 : 0;
            counts[i] = count;
            if (looks[i] >= LOOKS) {
                self->file->states[entry - 1] = ENTRY_STALLED;
                file_write_all(STDERR_FILENO, bytes_of_string("a loaded agent does not end its turn\n"));
                _exit(1);
            }
        }
    }
    return NULL;
}

bool turn_watch_open(turn_watch_t *self, const char *path, bool has_crashed, double patience_s, problem_t *problem)
{
    turn_watch_file_t *file = folder_map(path, sizeof *file, problem);
    if (!file) {
        return false;
    }
    for (turn_mark_t *mark = file->marks; mark < file->marks + PARALLEL_MAX_THREADS; mark++) {
        size_t entry = (size_t)mark->entry - 1;
        if (has_crashed && entry < TURN_WATCH_MAX_ENTRIES && file->states[entry] == ENTRY_LOADABLE) {
            file->states[entry] = ENTRY_CRASHED;
        }
        mark->entry = 0;
    }
    *self = (turn_watch_t){file, patience_s};
    sem_init(&self->closing, 0, 0);
    int error = pthread_create(&self->thread, NULL, watch, self);
    if (error) {
        munmap(file, sizeof *file);
    }
    return !error || problem_set(problem, "cannot start a thread: %s", strerror(error));
}

void turn_watch_close(turn_watch_t *self)
{
    sem_post(&self->closing);
    pthread_join(self->thread, NULL);
    sem_destroy(&self->closing);
    munmap(self->file, sizeof *self->file);
}
