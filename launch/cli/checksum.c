#include "launch/cli/checksum.h"

#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <muster/alloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { HASH_DIGITS = 16 };

static const char heading[] = "muster-stamp ";

struct checksum {
    const char *file;
    const char *path;
    int descriptor;
    char text[sizeof heading + HASH_DIGITS + 1 + HASH_DIGITS + 1]; /* the heading, and the two hashes */
    XXH3_state_t *hash;
    arena_t arena;
};

checksum_t *checksum_open(const char *path, problem_t *problem)
{
    checksum_t *self = alloc_zeroed(1, sizeof *self);
    self->path = arena_format(&self->arena, "%s/.%s.muster", path_folder(&self->arena, path), path_name(path));
    self->descriptor = open(self->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    self->hash = XXH3_createState();
    if (!self->hash) {
        alloc_failed();
    }
    XXH3_64bits_reset(self->hash);
    self->file = arena_string(&self->arena, path);
    const char *cause = NULL;
    if (self->descriptor >= 0 && flock(self->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        cause = "another run is writing it";
    } else if (self->descriptor < 0 || read(self->descriptor, self->text, sizeof self->text - 1) < 0) {
        cause = strerror(errno);
    } else if (self->text[0] && strncmp(self->text, heading, sizeof heading - 1) != 0) {
        cause = arena_format(&self->arena, "%s is in the way", self->path);
    }
    if (cause) {
        problem_write(problem, "%s", cause);
        self->path = NULL;
        checksum_close(&self);
    }
    return self;
}

/* False, with errno, if the file cannot be read. */
static bool hash_file(checksum_t *self, uint64_t *out)
{
    int descriptor = open(self->file, O_RDONLY | O_CLOEXEC);
    char chunk[16384];
    ssize_t size = descriptor < 0 ? -1 : 1;
    XXH3_64bits_reset(self->hash);
    while (size > 0 && (size = read(descriptor, chunk, sizeof chunk)) > 0) {
        XXH3_64bits_update(self->hash, chunk, (size_t)size);
    }
    *out = XXH3_64bits_digest(self->hash);
    XXH3_64bits_reset(self->hash);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return size == 0;
}

bool checksum_allows_replacing(checksum_t *self, const char *kind, problem_t *problem)
{
    struct stat status;
    if (stat(self->file, &status) != 0) {
        return errno == ENOENT || problem_set(problem, "%s", strerror(errno));
    }
    uint64_t number = 0;
    if (!S_ISREG(status.st_mode) || access(self->file, W_OK) != 0 || !hash_file(self, &number)) {
        return problem_set(problem, "%s", S_ISREG(status.st_mode) ? strerror(errno) : "it is not a regular file");
    }
    char hash[HASH_DIGITS + 1];
    snprintf(hash, sizeof hash, "%016" PRIx64, number);
    return status.st_size == 0 || strstr(self->text, hash) ||
           problem_set(problem, "it is not %s as Muster wrote it, so it is left as it is", kind);
}

void checksum_add(checksum_t *self, bytes_t piece)
{
    XXH3_64bits_update(self->hash, piece.data, piece.size);
}

bool checksum_expect(checksum_t *self, bytes_t content, bool replaces)
{
    char before[HASH_DIGITS + 1];
    snprintf(before, sizeof before, "%16.16s", self->text + sizeof heading + HASH_DIGITS);
    if (replaces) {
        XXH3_64bits_reset(self->hash);
    }
    checksum_add(self, content);
    snprintf(self->text, sizeof self->text, "%s%s %016" PRIx64 "\n", heading, before,
             (uint64_t)XXH3_64bits_digest(self->hash));
    errno = ENOSPC; /* if only a part is written */
    return pwrite(self->descriptor, self->text, sizeof self->text - 1, 0) == (ssize_t)sizeof self->text - 1;
}

void checksum_close(checksum_t **self)
{
    checksum_t *checksum = *self;
    if (!checksum) {
        return;
    }
    if (checksum->path && lseek(checksum->descriptor, 0, SEEK_END) == 0) {
        unlink(checksum->path);
    }
    if (checksum->descriptor >= 0) {
        close(checksum->descriptor);
    }
    XXH3_freeState(checksum->hash);
    arena_release(&checksum->arena);
    free(checksum);
    *self = NULL;
}
