#include "launch/cli/checksum.h"

#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <muster/alloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

enum { HASH_DIGITS = 16 };

static const char heading[] = "muster-stamp ";

struct checksum {
    const char *path;
    int descriptor;
    char text[sizeof heading + HASH_DIGITS + 1 + HASH_DIGITS + 1]; /* the heading, and the two hashes */
    XXH3_state_t *hash;
    arena_t arena;
};

checksum_t *checksum_open(const char *path, problem_t *problem)
{
    checksum_t *self = alloc_zeroed(1, sizeof *self);
    const char *slash = strrchr(path, '/');
    self->path = arena_format(&self->arena, "%s/.%s.muster", path_folder(&self->arena, path), slash ? slash + 1 : path);
    self->descriptor = open(self->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    self->hash = XXH3_createState();
    if (!self->hash) {
        alloc_failed();
    }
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

bool checksum_matches(const checksum_t *self, bytes_t content)
{
    char hash[HASH_DIGITS + 1];
    snprintf(hash, sizeof hash, "%016" PRIx64, (uint64_t)XXH3_64bits(content.data, content.size));
    return strstr(self->text, hash) != NULL;
}

bool checksum_expect(checksum_t *self, bytes_t content, bool replaces)
{
    char before[HASH_DIGITS + 1];
    snprintf(before, sizeof before, "%16.16s", self->text + sizeof heading + HASH_DIGITS);
    if (replaces) {
        XXH3_64bits_reset(self->hash);
    }
    XXH3_64bits_update(self->hash, content.data, content.size);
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
