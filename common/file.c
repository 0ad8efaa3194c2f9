#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_up_to(int descriptor, size_t limit, buffer_t *out)
{
    char chunk[16384];
    while (out->size <= limit) {
        ssize_t size = read(descriptor, chunk, sizeof chunk);
        if (size == 0) {
            break;
        }
        if (size < 0 && errno != EINTR) {
            return false;
        }
        buffer_append(out, chunk, size < 0 ? 0 : (size_t)size);
    }
    return true;
}

bool file_read(const char *path, size_t limit, buffer_t *out, problem_t *problem)
{
    buffer_clear(out);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return problem_set(problem, "%s: %s", path, strerror(errno));
    }
    struct stat status;
    bool too_large = fstat(descriptor, &status) == 0 && (size_t)status.st_size > limit;
    bool ok = too_large || read_up_to(descriptor, limit, out) || problem_set(problem, "%s: %s", path, strerror(errno));
    close(descriptor);
    if (too_large || out->size > limit) {
        return problem_set(problem, "%s: larger than the limit of %g MiB", path, (double)limit / (1 << 20));
    }
    return ok;
}

bool file_write_all(int descriptor, bytes_t content)
{
    for (size_t done = 0; done < content.size;) {
        ssize_t size = write(descriptor, content.data + done, content.size - done);
        if (size < 0 && errno != EINTR) {
            return false;
        }
        done += size < 0 ? 0 : (size_t)size;
    }
    return true;
}

/* A durable file lies among the user's own, so its temporary file takes a name that is not in use. */
static int open_draft(arena_t *arena, const char *path, file_care_t care, const char **draft)
{
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    if (care == FILE_SCRATCH) {
        *draft = arena_format(arena, "%s.draft", path);
        unlink(*draft);
        return open(*draft, flags, 0666);
    }
    for (int number = (int)getpid();; number++) {
        *draft = arena_format(arena, "%s.draft-%d", path, number);
        int descriptor = open(*draft, flags, 0666);
        if (descriptor >= 0 || errno != EEXIST) {
            return descriptor;
        }
    }
}

static bool fail_to_write(const char *path, problem_t *problem)
{
    return problem_set(problem, "cannot write %s: %s", path, strerror(errno));
}

bool file_draft_open(file_draft_t *self, arena_t *arena, const char *path, file_care_t care, problem_t *problem)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        return problem_set(problem, "cannot write %s: it is not a regular file", path);
    }
    *self = (file_draft_t){.path = path, .care = care};
    self->descriptor = open_draft(arena, path, care, &self->draft);
    if (self->descriptor >= 0 && exists && care == FILE_DURABLE) {
        fchmod(self->descriptor, status.st_mode & 0777); /* a private file stays private */
    }
    return self->descriptor >= 0 || fail_to_write(path, problem);
}

bool file_draft_commit(file_draft_t *self, problem_t *problem)
{
    bool ok = self->care == FILE_SCRATCH || fsync(self->descriptor) == 0 || fail_to_write(self->path, problem);
    ok = (close(self->descriptor) == 0 || fail_to_write(self->path, problem)) && ok &&
         (rename(self->draft, self->path) == 0 || fail_to_write(self->path, problem));
    if (!ok) {
        unlink(self->draft);
    }
    return ok;
}

void file_draft_discard(file_draft_t *self)
{
    close(self->descriptor);
    unlink(self->draft);
}

bool file_replace(const char *path, bytes_t content, file_care_t care, problem_t *problem)
{
    arena_t arena = {0};
    file_draft_t draft;
    bool ok = file_draft_open(&draft, &arena, path, care, problem);
    if (ok && !file_write_all(draft.descriptor, content)) {
        ok = fail_to_write(path, problem);
        file_draft_discard(&draft);
    }
    ok = ok && file_draft_commit(&draft, problem);
    arena_release(&arena);
    return ok;
}

static bool has_magic(arena_t *arena, int descriptor, size_t offset, const char *magic)
{
    size_t size = strlen(magic);
    char *head = ARENA_NEW(arena, char, size);
    return pread(descriptor, head, size, (off_t)offset) == (ssize_t)size && memcmp(head, magic, size) == 0;
}

const char *file_replaceable(arena_t *arena, const char *path, size_t offset, const char *magic, const char *kind,
                             problem_t *problem)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        return path;
    }
    const char *real = path_real(arena, path);
    if (!real || stat(real, &status) != 0 || !S_ISREG(status.st_mode)) {
        problem_write(problem, "cannot write %s: it is not a regular file", path);
        return NULL;
    }
    int descriptor = open(real, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        problem_write(problem, "cannot write %s: %s", path, strerror(errno));
        return NULL;
    }
    bool is_replaceable = status.st_size == 0 || has_magic(arena, descriptor, offset, magic) ||
                          problem_set(problem, "%s is not %s, so it is left as it is", path, kind);
    close(descriptor);
    return is_replaceable ? real : NULL;
}

bool file_is_at(int descriptor, const char *path)
{
    struct stat open;
    struct stat named;
    return fstat(descriptor, &open) == 0 && stat(path, &named) == 0 && open.st_dev == named.st_dev &&
           open.st_ino == named.st_ino;
}

bool file_sync_name(const char *path)
{
    arena_t arena = {0};
    int folder = open(path_folder(&arena, path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = folder >= 0 && (fsync(folder) == 0 || errno == EINVAL); /* some file systems have no such thing */
    int cause = errno;
    if (folder >= 0) {
        close(folder);
    }
    arena_release(&arena);
    errno = cause;
    return synced;
}

void folder_make(const char *path, unsigned mode)
{
    arena_t arena = {0};
    char *whole = arena_format(&arena, "%s/", path);
    for (char *slash = strchr(whole + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(whole, mode);
        *slash = '/';
    }
    arena_release(&arena);
}

const char *path_folder(arena_t *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash) {
        return ".";
    }
    return slash == path ? "/" : arena_copy(arena, path, (size_t)(slash - path));
}

const char *path_join(arena_t *arena, const char *folder, const char *path)
{
    if (path[0] == '/' || strcmp(folder, ".") == 0) {
        return arena_string(arena, path);
    }
    return arena_format(arena, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, path);
}

const char *path_absolute(arena_t *arena, const char *path)
{
    char *here = getcwd(NULL, 0);
    const char *folder = here ? here : ".";
    const char *absolute = strcmp(path, ".") == 0 ? arena_string(arena, folder) : path_join(arena, folder, path);
    free(here);
    return absolute;
}

const char *path_real(arena_t *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? arena_string(arena, real) : NULL;
}

const char *path_real_so_far(arena_t *arena, const char *path)
{
    const char *real = path_real(arena, path);
    return real ? real : path_join(arena, path_real_so_far(arena, path_folder(arena, path)), path_name(path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_stem(arena_t *arena, const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return arena_copy(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

const char *path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

bool path_is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}
