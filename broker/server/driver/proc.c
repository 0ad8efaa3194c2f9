#include "broker/server/driver/proc.h"

#include "broker/link/program.h"
#include "broker/link/usage.h"
#include "common/clock.h"
#include "common/file.h"

#include <inttypes.h>
#include <math.h>
#include <muster/file.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { FIELD_STATE = 1, FIELD_START = 20 };

/* The line from that field on, or NULL. */
static const char *read_field(arena_t *arena, int64_t pid, int number)
{
    enum { STAT_MAX_BYTES = 4096 };
    const char *path = arena_format(arena, "/proc/%" PRId64 "/stat", pid);
    const char *line = file_load(arena, path, STAT_MAX_BYTES, &(problem_t){{0}}).data;
    return line ? usage_stat_field(line, number) : NULL;
}

/* On the clock that dates files. It is asked of the kernel, since the process may be older than this one. */
static double started_at(arena_t *arena, int64_t pid)
{
    const char *field = read_field(arena, pid, FIELD_START);
    double since_boot = field ? strtod(field, NULL) / (double)sysconf(_SC_CLK_TCK) : HUGE_VAL;
    return program_clock() - clock_seconds(CLOCK_BOOTTIME) + since_boot;
}

bool proc_is_outdated(void *unused, const plan_t *plan, const agent_entry_t *entry, int64_t pid)
{
    (void)unused;
    arena_t arena = {0};
    struct stat file;
    bool outdated =
        (stat(arena_format(&arena, "/proc/%" PRId64 "/exe", pid), &file) == 0 && file.st_nlink == 0) ||
        (entry->has_command && program_changed_since(entry->command.items, entry->command.count,
                                                     plan_folder(plan, &arena, entry), started_at(&arena, pid)));
    arena_release(&arena);
    return outdated;
}

bool proc_is_suspended(void *unused, int64_t pid)
{
    (void)unused;
    arena_t arena = {0};
    const char *state = read_field(&arena, pid, FIELD_STATE);
    bool stopped = state && state[0] == 'T';
    arena_release(&arena);
    return stopped;
}

double proc_cpu_s(void *unused, int64_t pid, bool with_descendants)
{
    (void)unused;
    return with_descendants ? usage_measure((pid_t)pid).cpu_s : usage_own_cpu_s((pid_t)pid);
}
