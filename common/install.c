#include "common/install.h"

#include "common/file.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <muster/suggestion.h>
#include <muster/type.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char in_this_object = 0;

static struct link_map *own_library(void)
{
    struct link_map *object = NULL;
    dladdr1(&in_this_object, &(Dl_info){0}, (void **)&object, RTLD_DL_LINKMAP);
    return object && object->l_name[0] ? object : NULL;
}

const char *install_own_library(void)
{
    return own_library() ? own_library()->l_name : NULL;
}

/* A library's name may be relative to an earlier working directory, and its origin is not. */
static const char *own_folder(arena_t *arena)
{
    char path[PATH_MAX];
    if (own_library() && dlinfo(own_library(), RTLD_DI_ORIGIN, path) == 0) {
        const char *real = path_real(arena, path);
        return real ? real : arena_string(arena, path);
    }
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return path_folder(arena, arena_copy(arena, path, length > 0 ? (size_t)length : 0));
}

const char *path_of_install(arena_t *arena)
{
    const char *folder = own_folder(arena);
    bool is_in_libexec = strcmp(path_stem(arena, folder), "muster") == 0; /* and not in bin or lib */
    return path_folder(arena, is_in_libexec ? path_folder(arena, folder) : folder);
}

const char *const *install_python_variables(arena_t *arena)
{
    const char *own = path_join(arena, path_of_install(arena), "share/muster/python");
    const char *given = getenv("PYTHONPATH");
    const char *const variables[] = {
        arena_format(arena, "PYTHONPATH=%s%s%s", given ? given : "", given && given[0] ? ":" : "", own),
        "PYTHONHASHSEED=0",   /* or the order of a set would differ from one process to the next */
        "PYTHONUNBUFFERED=1", /* or a killed process's last lines would never reach its log */
    };
    return arena_extend(arena, variables, INSTALL_PYTHON_VARIABLES, sizeof *variables);
}

const char **install_list_yaml(arena_t *arena, const char *folder, size_t *count)
{
    const char **names = NULL;
    struct dirent **entries = NULL;
    int entry_count = scandir(folder, &entries, NULL, alphasort);
    *count = 0;
    for (int i = 0; i < entry_count; i++) {
        if (fnmatch("*.yaml", entries[i]->d_name, FNM_PERIOD) == 0) {
            names = arena_extend(arena, names, *count, sizeof *names);
            names[(*count)++] = path_stem(arena, entries[i]->d_name);
        }
        free(entries[i]);
    }
    free(entries);
    return names;
}

const char *install_find(arena_t *arena, const char *place, const char *kind, const char *word, problem_t *problem)
{
    const char *folder = path_join(arena, path_of_install(arena), place);
    const char *shipped = arena_format(arena, "%s/%s.yaml", folder, word);
    if (name_is_valid(word) && access(shipped, F_OK) == 0) {
        return shipped;
    }
    if ((word[0] && !name_is_valid(word)) || access(word, F_OK) == 0) {
        return word;
    }
    suggestion_t meant = {.word = word};
    const char *all = "";
    size_t count = 0;
    const char **names = install_list_yaml(arena, folder, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(word, names[i]) == 0) {
            return arena_format(arena, "%s/%s.yaml", folder, names[i]);
        }
        suggestion_offer(&meant, names[i]);
        all = arena_format(arena, "%s%s%s", all, i == 0 ? "; those are " : ", ", names[i]);
    }
    problem_write(problem, "\"%s\" is no file and no shipped %s%s%s", word, kind, suggestion_hint(&meant), all);
    return NULL;
}

bool install_is_wheel(arena_t *arena)
{
    return access(path_join(arena, path_of_install(arena), "_native.abi3.so"), F_OK) == 0;
}
