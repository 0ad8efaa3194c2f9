/* The dynamic loader puts this library into every process of a study or a tournament (see rtld-audit(7)). It lists what
 * the process was started from and the libraries that it loads, however many wrapper scripts lie between. */
#include "loaded_log.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

/* The log is opened anew each time, since the program may close or count its descriptors. */
static void note(char kind, const char *path)
{
    const char *log = getenv(LOADED_VARIABLE);
    char folder[PATH_MAX] = "";
    struct stat status;
    if (!log || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (path[0] != '/' && !getcwd(folder, sizeof folder))) {
        return;
    }
    char entry[2 * PATH_MAX + 2];
    int length = snprintf(entry, sizeof entry, "%c%s%s%s", kind, folder, folder[0] ? "/" : "", path);
    int descriptor = open(log, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor >= 0 && write(descriptor, entry, (size_t)length + 1) != length + 1) {
        unlink(log); /* no run counts whose log is gone */
    }
    close(descriptor);
}

static void note_words(void)
{
    FILE *words = fopen("/proc/self/cmdline", "re");
    char *word = NULL;
    size_t room = 0;
    while (words && getdelim(&word, &room, '\0', words) > 0) {
        note(LOADED_NAMED, loaded_path_in(word));
    }
    free(word);
    if (words) {
        fclose(words);
    }
}

unsigned la_version(unsigned version)
{
    if (getenv("MUSTER_AGENT")) { /* Muster's own arguments name the scenario, which has a fingerprint */
        note(LOADED_CODE, (const char *)getauxval(AT_EXECFN)); /* NOLINT(performance-no-int-to-ptr) */
        note_words();
    }
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

static bool is_shell_of_agent(void)
{
    char program[PATH_MAX] = "";
    const char *name = readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? strrchr(program, '/') : NULL;
    return name && getenv("MUSTER_AGENT") && (strcmp(name, "/dash") == 0 || strcmp(name, "/bash") == 0);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): <link.h> declares it */
unsigned la_objopen(struct link_map *map, Lmid_t lmid, uintptr_t *cookie)
{
    (void)lmid, (void)cookie;
    note(LOADED_CODE, map->l_name);
    return !is_shell_of_agent() ? 0 : map->l_name[0] ? LA_FLG_BINDTO : LA_FLG_BINDFROM;
}

/* A shell reads the scripts that it sources by itself, and may start a static program, which has no loader. So its
 * calls of open() and execve() are redirected here. The loader passes no context, so the originals are kept in
 * globals. */
static int (*real_open)(const char *path, int flags, ...);
static int (*real_execve)(const char *path, char *const *words, char *const *variables);

static int noting_open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if ((flags & O_ACCMODE) == O_RDONLY) {
        note(LOADED_NAMED, path);
    }
    return real_open(path, flags, mode);
}

static int noting_execve(const char *path, char *const *words, char *const *variables)
{
    note(LOADED_CODE, path);
    return real_execve(path, words, variables);
}

/* NOLINTBEGIN(readability-non-const-parameter, readability-inconsistent-declaration-parameter-name,
 * performance-no-int-to-ptr) */
uintptr_t la_symbind64(Elf64_Sym *symbol, unsigned index, uintptr_t *from, uintptr_t *to, unsigned *flags,
                       const char *name)
{
    (void)index, (void)from, (void)to, (void)flags;
    if (strcmp(name, "open") == 0 || strcmp(name, "open64") == 0) {
        real_open = (__typeof__(real_open))symbol->st_value;
        return (uintptr_t)noting_open;
    }
    if (strcmp(name, "execve") == 0) {
        real_execve = (__typeof__(real_execve))symbol->st_value;
        return (uintptr_t)noting_execve;
    }
    return symbol->st_value;
}
/* NOLINTEND(readability-non-const-parameter, readability-inconsistent-declaration-parameter-name,
 * performance-no-int-to-ptr) */
