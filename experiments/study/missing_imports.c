#include "experiments/study/missing_imports.h"

#include "experiments/batch/installed.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool has(const char *const *sorted, size_t count, const char *text)
{
    return count > 0 && bsearch((const void *)&text, (const void *)sorted, count, sizeof *sorted, compare_texts);
}

static const char **paths_of(arena_t *arena, const written_sources_t *listed)
{
    path_bases_t bases = installed_bases(arena);
    const char **paths = ARENA_NEW(arena, const char *, listed->absent.count + 1);
    for (size_t i = 0; i < listed->absent.count; i++) {
        paths[i] = path_expand(&bases, listed->absent.items[i]);
    }
    return paths;
}

const char *missing_imports_find_present(arena_t *arena, const written_sources_t *listed)
{
    const char **path = paths_of(arena, listed);
    while (*path && access(*path, F_OK) != 0) {
        path++;
    }
    return *path;
}

const char *missing_imports_gather(arena_t *arena, const written_sources_t *listed, loaded_t sought, buffer_t *names)
{
    path_bases_t bases = installed_bases(arena);
    size_t count = listed->absent.count;
    const char **known = paths_of(arena, listed);
    qsort((void *)known, count, sizeof *known, compare_texts);
    const char *filled = NULL;
    for (size_t i = 0; i < sought.count; i++) {
        const char *path = sought.items[i].path;
        if (has(known, count, path)) {
            continue;
        }
        const char *name = path_shorten(&bases, path);
        if (access(path, F_OK) == 0) {
            filled = path;
        } else if (!has(listed->absent.items, count, name)) {
            buffer_append(names, (const void *)&name, sizeof name);
        }
    }
    return filled;
}

void missing_imports_merge(const written_sources_t *listed, buffer_t *names, written_sources_t *out)
{
    buffer_append(names, (const void *)listed->absent.items, listed->absent.count * sizeof(const char *));
    out->absent.items = (const char **)(void *)names->data;
    out->absent.count = names->size / sizeof(const char *);
    if (out->absent.count > 0) {
        qsort((void *)out->absent.items, out->absent.count, sizeof(const char *), compare_texts);
    }
}
