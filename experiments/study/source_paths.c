#include "experiments/study/source_paths.h"

#include "common/file.h"
#include "common/install.h"

#include <muster/alloc.h>
#include <muster/names.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const search_variables[] = {"PYTHONPATH", "LD_LIBRARY_PATH", "PATH"};

/* NULL unless `path` lies in `folder`. */
static const char *part_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static bool is_shipped(arena_t *arena, const char *path)
{
    static const char *const parts[] = {"libexec/muster/", "share/muster/", "lib/python3/dist-packages/muster/"};
    /* A wheel's programs reach its copies of the system's libraries by a way up from the prefix. */
    const char *part = strstr(path, "/muster.libs/") ? NULL : part_within(path, path_of_install(arena));
    for (size_t i = 0; part && i < COUNT_OF(parts); i++) {
        if (strncmp(part, parts[i], strlen(parts[i])) == 0) {
            return true;
        }
    }
    return part && (strstr(part, "/libmuster.so") || install_is_wheel(arena));
}

/* Whether the path belongs to a conda or Python virtual environment. One may be made right in a project's folder, so
 * only some subfolders count. A virtual environment's lib is recognised by its site-packages. */
static bool is_of_environment(arena_t *arena, const char *folder, const char *path)
{
    static const struct {
        const char *sign, *part;
    } parts[] = {{"pyvenv.cfg", "bin"},     {"conda-meta", "bin"}, {"conda-meta", "sbin"}, {"conda-meta", "lib"},
                 {"conda-meta", "libexec"}, {"conda-meta", "etc"}, {"conda-meta", "share"}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (part_within(path, path_join(arena, folder, parts[i].part)) &&
            access(path_join(arena, folder, parts[i].sign), F_OK) == 0) {
            return true;
        }
    }
    return false;
}

static bool holds_packages(arena_t *arena, const char *folder)
{
    static const char *const of_system[] = {"/bin",       "/dev",       "/etc",      "/lib",        "/lib64",
                                            "/proc",      "/sbin",      "/sys",      "/usr/bin",    "/usr/lib",
                                            "/usr/lib64", "/usr/share", "/usr/sbin", "/usr/libexec"};
    static const char *const by_name[] = {"site-packages", "dist-packages", "node_modules", "muster.libs"};
    return names_find(of_system, COUNT_OF(of_system), folder) < COUNT_OF(of_system) ||
           names_find(by_name, COUNT_OF(by_name), strrchr(folder, '/') + 1) < COUNT_OF(by_name) ||
           access(path_join(arena, folder, "lib-dynload"), F_OK) == 0;
}

/* Folders that also hold the study are not considered, since a project may lie anywhere. */
bool source_path_is_installed(const char *path)
{
    if (part_within(path, "/proc") || part_within(path, "/dev/fd") ||
        strncmp(path, "/dev/std", strlen("/dev/std")) == 0) {
        return true; /* such a path means something else in each process */
    }
    arena_t arena = {0};
    const char *here = arena_format(&arena, "%s/", path_absolute(&arena, "."));
    const char *real = is_shipped(&arena, path) ? NULL : path_real(&arena, path);
    bool is_ours = is_shipped(&arena, here);
    bool installed = false;
    for (const char *folder = real ? path_folder(&arena, real) : "/";
         !installed && folder[1] && (is_ours || !part_within(here, folder)); folder = path_folder(&arena, folder)) {
        installed = holds_packages(&arena, folder) || is_of_environment(&arena, folder, real);
    }
    arena_release(&arena);
    return installed;
}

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
            const char *part = folder ? part_within(real, folder) : NULL;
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

path_bases_t source_path_bases(arena_t *arena)
{
    path_bases_t bases = path_bases_of(arena, ".", NULL);
    bases.origin = path_absolute(arena, ".");
    return bases;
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
    path_bases_t bases = source_path_bases(arena);
    written_source_t source = {.file = path_shorten(&bases, path), .shipped = is_shipped(arena, path)};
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
    path_bases_t bases = source_path_bases(arena);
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
