#include "broker/server/rebuilt.h"

#include "common/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static double seconds_of(struct timespec moment)
{
    return (double)moment.tv_sec + (double)moment.tv_nsec / 1e9;
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return seconds_of(now);
}

/* On the clock of files' times. It is asked of the kernel, since the process may be older than this one. */
static double started_at(arena_t *arena, int64_t pid)
{
    enum { STAT_MAX_BYTES = 4096, FIELDS_FROM_NAME_TO_START = 20 }; /* see proc_pid_stat(5) */
    buffer_t line = {0};
    bool read = file_read(arena_format(arena, "/proc/%" PRId64 "/stat", pid), STAT_MAX_BYTES, &line, &(problem_t){{0}});
    const char *field = read ? strrchr(buffer_text(&line), ')') : NULL;
    for (int i = 0; field && i < FIELDS_FROM_NAME_TO_START; i++) {
        field = strchr(field + 1, ' ');
    }
    double since_boot = field ? strtod(field, NULL) / (double)sysconf(_SC_CLK_TCK) : HUGE_VAL;
    buffer_release(&line);
    return read_clock(CLOCK_REALTIME) - read_clock(CLOCK_BOOTTIME) + since_boot;
}

bool rebuilt_since_start(const plan_t *plan, const agent_entry_t *entry, int64_t pid)
{
    arena_t arena = {0};
    struct stat file;
    bool rebuilt = stat(arena_format(&arena, "/proc/%" PRId64 "/exe", pid), &file) == 0 && file.st_nlink == 0;
    double start = started_at(&arena, pid);
    for (size_t i = 0; !rebuilt && i < entry->command.count; i++) {
        const char *path = path_join(&arena, plan_folder(plan, &arena, entry), entry->command.items[i]);
        rebuilt = stat(path, &file) == 0 && S_ISREG(file.st_mode) && seconds_of(file.st_ctim) > start;
    }
    arena_release(&arena);
    return rebuilt;
}
