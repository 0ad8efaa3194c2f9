#include "environment/turn_watch.h"

#include "broker/link/folder.h"
#include "common/clock.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <muster/file.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { LOOKS = 16 }; /* in the time that a turn may take */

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

/* Whether any thread besides this one runs, or waits for a processor. A turn may be stuck within malloc(), so this
 * allocates nothing. */
static bool is_busy(void)
{
    int folder = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    _Alignas(struct dirent64) char listing[8192];
    ssize_t size = getdents64(folder, listing, sizeof listing);
    int runnable = 0;
    for (const char *at = listing; at - listing < size; at += ((const struct dirent64 *)(const void *)at)->d_reclen) {
        char text[NAME_MAX + sizeof "/stat"] = "";
        snprintf(text, sizeof text, "%s/stat", ((const struct dirent64 *)(const void *)at)->d_name);
        int file = text[0] == '.' ? -1 : openat(folder, text, O_RDONLY | O_CLOEXEC);
        if (file >= 0) {
            ssize_t length = read(file, text, sizeof text);
            runnable += length > 0 && memmem(text, (size_t)length, ") R ", 4);
            close(file);
        }
    }
    close(folder);
    return runnable > 1;
}

/* A pause counts as no more than was meant, however long a suspension has made it. */
static void *watch(void *context)
{
    turn_watch_t *self = context;
    uint32_t counts[PARALLEL_MAX_THREADS] = {0};
    double seconds[PARALLEL_MAX_THREADS] = {0};
    double pause = self->patience_s / LOOKS;
    for (double used = clock_seconds(CLOCK_PROCESS_CPUTIME_ID); pause_between_looks(self);) {
        double used_before = used;
        used = clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
        for (size_t i = 0; i < PARALLEL_MAX_THREADS; i++) {
            uint32_t entry = self->file->marks[i].entry;
            uint32_t count = self->file->marks[i].count;
            bool is_same_turn = entry && count == counts[i];
            seconds[i] = !is_same_turn ? 0 : seconds[i] + (is_busy() ? fmin(used - used_before, pause) : pause);
            counts[i] = count;
            if (seconds[i] >= self->patience_s) {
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
    bool is_blamed = false;
    for (turn_mark_t *mark = file->marks; mark < file->marks + PARALLEL_MAX_THREADS; mark++) {
        size_t entry = (size_t)mark->entry - 1;
        if (has_crashed && entry < TURN_WATCH_MAX_ENTRIES && file->states[entry] == ENTRY_LOADABLE) {
            file->states[entry] = ENTRY_CRASHED;
        }
        is_blamed = is_blamed || mark->entry;
        mark->entry = 0;
    }
    for (size_t entry = 0; entry < TURN_WATCH_MAX_ENTRIES; entry++) {
        if (has_crashed && !is_blamed && file->is_calling[entry] && file->states[entry] == ENTRY_LOADABLE) {
            file->states[entry] = ENTRY_CRASHED;
        }
        file->is_calling[entry] = false;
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
