#include "broker/link/usage.h"

#include "common/clock.h"

#include <dirent.h>
#include <linux/kcmp.h>
#include <muster/alloc.h>
#include <muster/file.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { FILE_MAX_BYTES = 1 << 20, MAX_THREADS = 16384 };

typedef struct {
    pid_t pid, parent;
} process_t;

typedef struct {
    usage_t usage;
    process_t *found;
    size_t count, capacity;
    buffer_t text;
} walk_t;

/* Empty if the thread has gone. */
static const char *read_file(walk_t *self, pid_t pid, const char *thread, const char *file)
{
    char path[sizeof "/proc//task//children" + 16 + NAME_MAX];
    snprintf(path, sizeof path, thread ? "/proc/%d/task/%s/%s" : "/proc/%d%s/%s", pid, thread ? thread : "", file);
    return file_read(path, FILE_MAX_BYTES, &self->text, &(problem_t){{0}}) ? buffer_text(&self->text) : "";
}

double usage_own_cpu_s(pid_t pid)
{
    clockid_t clock = 0;
    struct timespec used;
    bool is_known = pid > 0 && clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0;
    return is_known ? clock_seconds_of(used) : 0;
}

const char *usage_stat_field(const char *stat, int number)
{
    const char *space = strrchr(stat, ')');
    for (int i = 0; space && i < number; i++) {
        space = strchr(space + 1, ' ');
    }
    return space ? space + 1 : NULL;
}

static double ended_children_cpu_s(walk_t *self, pid_t pid)
{
    enum { FIELD_CUTIME = 14 }; /* cstime follows it */
    const char *field = usage_stat_field(read_file(self, pid, NULL, "stat"), FIELD_CUTIME);
    char *next = NULL;
    double ticks = field ? strtod(field, &next) : 0;
    return field ? (ticks + strtod(next, NULL)) / (double)sysconf(_SC_CLK_TCK) : 0;
}

/* 0 for a thread that has ended, as the first may have while others run. */
static int64_t memory_of(walk_t *self, pid_t pid, const char *thread)
{
    static const char *const keys[] = {"\nRssAnon:", "\nRssShmem:", "\nVmSwap:", "\nVmPTE:"};
    const char *status = read_file(self, pid, thread, "status");
    int64_t kibibytes = 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *line = strstr(status, keys[i]);
        kibibytes += line ? strtoll(line + strlen(keys[i]), NULL, 10) : 0;
    }
    return kibibytes << 10;
}

static void add_found(walk_t *self, process_t process)
{
    self->found = alloc_reserve(self->found, &self->capacity, self->count + 1, sizeof process);
    self->found[self->count++] = process;
}

static void visit(walk_t *self, process_t process)
{
    pid_t pid = process.pid;
    self->usage.cpu_s += usage_own_cpu_s(pid) + ended_children_cpu_s(self, pid);
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *threads = opendir(path);
    /* Between vfork() and exec(), a child has its parent's memory. */
    bool is_borrowed = process.parent && syscall(SYS_kcmp, pid, process.parent, KCMP_VM, 0, 0) == 0;
    int64_t memory = 0;
    for (const struct dirent *thread = NULL; threads && (thread = readdir(threads));) {
        if (thread->d_name[0] == '.') {
            continue;
        }
        self->usage.threads++;
        memory = memory || is_borrowed ? memory : memory_of(self, pid, thread->d_name);
        char *rest = (char *)read_file(self, pid, thread->d_name, "children");
        for (long child = 0; (child = strtol(rest, &rest, 10)) > 0;) {
            add_found(self, (process_t){(pid_t)child, pid});
        }
    }
    self->usage.memory += memory;
    if (threads) {
        closedir(threads);
    }
}

/* A parent comes before its children, so one that is reaped meanwhile may be missed, but is never counted twice. */
usage_t usage_measure(pid_t pid)
{
    walk_t walk = {0};
    add_found(&walk, (process_t){pid, 0});
    for (size_t i = 0; pid > 0 && i < walk.count && walk.usage.threads < MAX_THREADS; i++) {
        visit(&walk, walk.found[i]);
    }
    free(walk.found);
    buffer_release(&walk.text);
    return walk.usage;
}
