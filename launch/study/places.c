#include "launch/study/places.h"

#include "common/alloc.h"
#include "common/file.h"
#include "common/landmarks.h"
#include "common/names.h"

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
    const char *part = part_within(path, path_of_install(arena));
    for (size_t i = 0; part && i < COUNT_OF(parts); i++) {
        if (strncmp(part, parts[i], strlen(parts[i])) == 0) {
            return true;
        }
    }
    return part && strstr(part, "/libmuster.so");
}

static bool holds_packages(arena_t *arena, const char *folder)
{
    static const char *const of_system[] = {"/bin",       "/dev",       "/etc",      "/lib",        "/lib64",
                                            "/proc",      "/sbin",      "/sys",      "/usr/bin",    "/usr/lib",
                                            "/usr/lib64", "/usr/share", "/usr/sbin", "/usr/libexec"};
    static const char *const by_name[] = {"site-packages", "dist-packages", "node_modules"};
    static const char *const by_content[] = {"conda-meta", "pyvenv.cfg", "lib-dynload"};
    bool holds = names_find(of_system, COUNT_OF(of_system), folder) < COUNT_OF(of_system) ||
                 names_find(by_name, COUNT_OF(by_name), strrchr(folder, '/') + 1) < COUNT_OF(by_name);
    for (size_t i = 0; !holds && i < COUNT_OF(by_content); i++) {
        holds = access(path_join(arena, folder, by_content[i]), F_OK) == 0;
    }
    return holds;
}

/* A folder that holds the study too is no sign, since a project may lie anywhere. */
bool place_is_installed(const char *path)
{
    if (part_within(path, "/proc") || part_within(path, "/dev/fd") ||
        strncmp(path, "/dev/std", strlen("/dev/std")) == 0) {
        return true; /* and would lead this process elsewhere than the one that named it */
    }
    arena_t arena = {0};
    const char *here = arena_format(&arena, "%s/", path_absolute(&arena, "."));
    const char *real = is_shipped(&arena, path) ? NULL : path_real(&arena, path);
    bool is_ours = is_shipped(&arena, here);
    bool installed = false;
    for (const char *folder = real ? path_folder(&arena, real) : "/";
         !installed && folder[1] && (is_ours || !part_within(here, folder)); folder = path_folder(&arena, folder)) {
        installed = holds_packages(&arena, folder);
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

static landmarks_t landmarks_here(arena_t *arena)
{
    landmarks_t landmarks = landmarks_of(arena, ".", NULL);
    landmarks.origin = path_absolute(arena, ".");
    return landmarks;
}

written_source_t place_describe(arena_t *arena, const char *path)
{
    landmarks_t landmarks = landmarks_here(arena);
    written_source_t source = {.file = landmarks_shorten(&landmarks, path), .shipped = is_shipped(arena, path)};
    const char *real = source.shipped ? NULL : path_real(arena, path);
    if (strstr(source.file, "/../")) {
        source.was = landmarks_expand(&landmarks, source.file);
    }
    if (real) {
        describe_search(arena, real, &source);
    }
    return source;
}

const char *place_find(arena_t *arena, const written_source_t *source)
{
    landmarks_t landmarks = landmarks_here(arena);
    const char *found = source->variable && source->sought ? search(arena, source->variable, source->sought) : NULL;
    const char *path = found ? found : landmarks_expand(&landmarks, source->file);
    return source->was && access(path, F_OK) != 0 ? source->was : path;
}

const char *place_shorten(arena_t *arena, const char *path)
{
    if (path[0] != '/') {
        return path;
    }
    const char *here = path_absolute(arena, ".");
    const char *part = part_within(path, here);
    return part ? part : strcmp(path, here) == 0 ? "." : path;
}
