#include "experiments/batch/installed.h"

#include "common/file.h"
#include "common/install.h"

#include <muster/alloc.h>
#include <muster/names.h>
#include <string.h>
#include <unistd.h>

bool installed_with_muster(arena_t *arena, const char *path)
{
    static const char *const parts[] = {"libexec/muster/", "share/muster/", "lib/python3/dist-packages/muster/"};
    /* A wheel's programs reach its copies of the system's libraries by a way up from the prefix. */
    const char *part = strstr(path, "/muster.libs/") ? NULL : path_within(path, path_of_install(arena));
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
        if (path_within(path, path_join(arena, folder, parts[i].part)) &&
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
           names_find(by_name, COUNT_OF(by_name), path_name(folder)) < COUNT_OF(by_name) ||
           access(path_join(arena, folder, "lib-dynload"), F_OK) == 0;
}

/* Folders that also hold the working directory are not considered, since a project may lie anywhere. */
bool installed_by_package(const char *path)
{
    if (path_within(path, "/proc") || path_within(path, "/dev/fd") ||
        strncmp(path, "/dev/std", strlen("/dev/std")) == 0) {
        return true; /* such a path means something else in each process */
    }
    arena_t arena = {0};
    const char *here = arena_format(&arena, "%s/", path_absolute(&arena, "."));
    const char *real = installed_with_muster(&arena, path) ? NULL : path_real(&arena, path);
    bool is_ours = installed_with_muster(&arena, here);
    bool installed = false;
    for (const char *folder = real ? path_folder(&arena, real) : "/";
         !installed && folder[1] && (is_ours || !path_within(here, folder)); folder = path_folder(&arena, folder)) {
        installed = holds_packages(&arena, folder) || is_of_environment(&arena, folder, real);
    }
    arena_release(&arena);
    return installed;
}

path_bases_t installed_bases(arena_t *arena)
{
    path_bases_t bases = path_bases_of(arena, ".", NULL);
    bases.origin = path_absolute(arena, ".");
    return bases;
}
