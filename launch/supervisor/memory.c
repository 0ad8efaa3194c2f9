#include "launch/supervisor/memory.h"

#include "common/file.h"

#include <muster/alloc.h>
#include <muster/file.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_MAX_BYTES = 1 << 20 };

/* Where each version of control groups keeps its numbers. */
static const struct {
    const char *line; /* of /proc/self/cgroup, before the group's path */
    const char *mount, *limit, *usage;
    const char *caches[2]; /* in memory.stat; the kernel frees these before it kills */
} versions[] = {
    {"\n0::", "", "memory.max", "memory.current", {"\ninactive_file ", "\nactive_file "}},
    {":memory:",
     "/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"\ntotal_inactive_file ", "\ntotal_active_file "}},
};

/* With a newline before it. A file that cannot be read is empty. */
static char *read_text(arena_t *arena, const char *folder, const char *file)
{
    bytes_t content = file_load(arena, arena_format(arena, "%s/%s", folder, file), FILE_MAX_BYTES, &(problem_t){{0}});
    return arena_format(arena, "\n%s", content.data ? content.data : "");
}

/* 0 if there is none. */
static int64_t number_after(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? strtoll(found + strlen(key), NULL, 10) : 0;
}

/* What is available beyond the reserve. */
static int64_t spare(memory_t self, int64_t before)
{
    const int64_t least = 32 << 20;
    const int64_t most = 1 << 30;
    int64_t share = self.total / 16 < before / 2 ? self.total / 16 : before / 2;
    return self.total == 0 ? INT64_MAX : self.available - (share < least ? least : share > most ? most : share);
}

static memory_t measure_group(arena_t *arena, size_t version, const char *folder)
{
    int64_t limit = number_after(read_text(arena, folder, versions[version].limit), "\n");
    if (limit <= 0 || limit > INT64_MAX / 2) {
        return (memory_t){0};
    }
    const char *stat = read_text(arena, folder, "memory.stat");
    return (memory_t){limit, limit - number_after(read_text(arena, folder, versions[version].usage), "\n") +
                                 number_after(stat, versions[version].caches[0]) +
                                 number_after(stat, versions[version].caches[1])};
}

memory_t memory_measure(const char *root)
{
    arena_t arena = {0};
    const char *machine = read_text(&arena, root, "proc/meminfo");
    memory_t tightest = {number_after(machine, "\nMemTotal:") * 1024, number_after(machine, "\nMemAvailable:") * 1024};
    const char *groups = read_text(&arena, root, "proc/self/cgroup");
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        const char *line = strstr(groups, versions[i].line);
        line = line ? line + strlen(versions[i].line) : NULL;
        for (char *path = line ? arena_copy(&arena, line, strcspn(line, "\n")) : NULL; path;) {
            memory_t group =
                measure_group(&arena, i, arena_format(&arena, "%s/sys/fs/cgroup%s%s", root, versions[i].mount, path));
            tightest = spare(group, INT64_MAX) < spare(tightest, INT64_MAX) ? group : tightest;
            const char *slash = strrchr(path, '/');
            path = slash ? arena_copy(&arena, path, (size_t)(slash - path)) : NULL;
        }
    }
    arena_release(&arena);
    return tightest;
}

bool memory_is_short(memory_t self, int64_t before)
{
    return spare(self, before) < 0;
}
