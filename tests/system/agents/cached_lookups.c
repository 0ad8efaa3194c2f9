/* Preloaded into a program, it makes access() behave as on NFS: a name that was not found stays so until its folder is
 * next opened. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_NAMES = 256 };

static struct {
    char path[PATH_MAX];
    ino_t folder;
} missing[MAX_NAMES];

static void remember(const char *path)
{
    char folder[PATH_MAX];
    const char *slash = strrchr(path, '/');
    snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - path) : 0, path);
    struct stat status;
    for (size_t i = 0; i < MAX_NAMES; i++) {
        if (!missing[i].path[0] && stat(folder, &status) == 0) {
            snprintf(missing[i].path, sizeof missing[i].path, "%s", path);
            missing[i].folder = status.st_ino;
            return;
        }
    }
}

#pragma GCC visibility push(default)

int access(const char *name, int type)
{
    for (size_t i = 0; i < MAX_NAMES; i++) {
        if (strcmp(missing[i].path, name) == 0) {
            errno = ENOENT;
            return -1;
        }
    }
    int result = faccessat(AT_FDCWD, name, type, 0);
    if (result != 0 && errno == ENOENT && strstr(name, "/runs/")) {
        remember(name);
        errno = ENOENT;
    }
    return result;
}

int openat(int fd, const char *file, int oflag, ...)
{
    va_list rest;
    va_start(rest, oflag);
    int descriptor = (int)syscall(SYS_openat, fd, file, oflag, oflag & O_CREAT ? va_arg(rest, int) : 0);
    va_end(rest);
    struct stat status;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0) {
        for (size_t i = 0; i < MAX_NAMES; i++) {
            if (missing[i].folder == status.st_ino) {
                missing[i].path[0] = '\0';
            }
        }
    }
    return descriptor;
}
