#include "experiments/study/source_paths.h"

#include "common/file.h"
#include "experiments/batch/installed.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const search_variables[] = {"PYTHONPATH", "LD_LIBRARY_PATH", "PATH"};

static char *folders_of(arena_t *arena, const char *variable)
{
    const char *folders = getenv(variable);
    return folders && folders[0] ? arena_string(arena, folders) : NULL;
}

static const char *next_folder(arena_t *arena, char **folders)
{
    const char *folder = strsep(folders, ":");
    return path_absolute(arena, folder[0] ? folder : ".");
}

static const char *search(arena_t *arena, const char *variable, const char *part)
{
    for (char *folders = folders_of(arena, variable); folders;) {
        const char *path = path_join(arena, next_folder(arena, &folders), part);
        if (access(path, F_OK) == 0) {
            return path;
        }
    }
    return NULL;
}

static void describe_search(arena_t *arena, const char *real, written_source_t *source)
{
    for (size_t i = 0; i < COUNT_OF(search_variables); i++) {
        for (char *folders = folders_of(arena, search_variables[i]); folders;) {
            const char *folder = path_real(arena, next_folder(arena, &folders));
            const char *part = folder ? path_within(real, folder) : NULL;
            const char *found =
                part && (i == 0 || !strchr(part, '/')) ? search(arena, search_variables[i], part) : NULL;
            found = found ? path_real(arena, found) : NULL;
            if (found && strcmp(found, real) == 0) {
                source->variable = search_variables[i];
                source->sought = part;
                return;
            }
        }
    }
}

/* The length of the "$ORIGIN/../../" that `file` starts with; 0 unless it leads out of the study file's folder. */
static size_t way_up(const char *file)
{
    size_t length = 0;
    for (const char *up = file; (up = strstr(up, "/../")); up++) {
        length = (size_t)(up - file) + strlen("/../");
    }
    return length;
}

/* Whether the runs may refer to the file by its absolute path, as to a library that several projects share. They do not
 * if they reached it through "..", or if it is the project's own: within the folder that holds both the study file and
 * its scenario, or code that lies directly in a folder above that. */
static bool may_stay_behind(const path_bases_t *bases, const loaded_file_t *file, const char *name,
                            const char *scenario)
{
    size_t top = scenario[0] == '/' ? 0 : way_up(path_shorten(bases, path_absolute(bases->arena, scenario)));
    return way_up(name) > top && !way_up(file->path) && (!file->is_code || strchr(name + way_up(name), '/'));
}

written_source_t source_path_describe(arena_t *arena, const loaded_file_t *file, const char *scenario)
{
    const char *path = file->path;
    path_bases_t bases = installed_bases(arena);
    written_source_t source = {.file = path_shorten(&bases, path), .shipped = installed_with_muster(arena, path)};
    const char *real = source.shipped ? NULL : path_real(arena, path);
    if (may_stay_behind(&bases, file, source.file, scenario)) {
        source.was = path_expand(&bases, source.file);
    }
    if (real) {
        describe_search(arena, real, &source);
    }
    return source;
}

const char *source_path_find(arena_t *arena, const written_source_t *source)
{
    path_bases_t bases = installed_bases(arena);
    const char *found = source->variable && source->sought ? search(arena, source->variable, source->sought) : NULL;
    if (found || !source->was) {
        return found ? found : path_expand(&bases, source->file);
    }
    /* If the file's top folder was copied along with the project, use that copy, even if the file is missing from
     * it. */
    const char *end = strchrnul(source->file + way_up(source->file), '/');
    const char *beside = path_expand(&bases, arena_copy(arena, source->file, (size_t)(end - source->file)));
    return access(beside, F_OK) == 0 ? path_expand(&bases, source->file) : source->was;
}
