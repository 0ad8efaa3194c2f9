#include "experiments/study/contents.h"

#include "common/digest.h"
#include "experiments/study/places.h"

#include <fcntl.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

static double seconds_of(struct timespec moment)
{
    return (double)moment.tv_sec + (double)moment.tv_nsec * 1e-9;
}

double contents_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return seconds_of(now);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const content_state_t *)a)->path, ((const content_state_t *)b)->path);
}

static void read_digest(int descriptor, content_state_t *state)
{
    XXH3_state_t *hash = XXH3_createState();
    XXH3_128bits_reset(hash);
    char chunk[65536];
    ssize_t size = 0;
    while ((size = read(descriptor, chunk, sizeof chunk)) > 0) {
        XXH3_128bits_update(hash, chunk, (size_t)size);
    }
    XXH128_hash_t digest = XXH3_128bits_digest(hash);
    XXH3_freeState(hash);
    if (size == 0) {
        snprintf(state->digest, sizeof state->digest, DIGEST_FORMAT DIGEST_FORMAT, digest.high64, digest.low64);
    }
}

/* Whoever writes a file can set its time of modification, but not its time of change. */
static bool is_untouched(const struct stat *before, const struct stat *now)
{
    return before->st_dev == now->st_dev && before->st_ino == now->st_ino && before->st_size == now->st_size &&
           before->st_ctim.tv_sec == now->st_ctim.tv_sec && before->st_ctim.tv_nsec == now->st_ctim.tv_nsec;
}

/* It opens the file first, since only that makes NFS ask its server. */
static void refresh(content_state_t *state, bool is_first)
{
    struct stat status;
    bool exists = stat(state->path, &status) == 0 && S_ISREG(status.st_mode);
    int descriptor = exists ? open(state->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        status = (struct stat){0};
    }
    if (is_first || !is_untouched(&state->status, &status)) {
        const content_state_t before = *state;
        state->digest[0] = '\0';
        state->status = status;
        state->steady_since = is_first ? fmin(seconds_of(status.st_ctim), contents_now()) : contents_now();
        state->was_absent = is_first ? !exists : state->was_absent;
        read_digest(descriptor, state);
        state->alike_since = strcmp(before.digest, state->digest) == 0 ? before.alike_since : state->steady_since;
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
}

const content_state_t *contents_look(contents_t *self, const char *path)
{
    content_state_t *const *known = tfind(&(content_state_t){path}, &self->tree, compare_paths);
    content_state_t *state = known ? *known : ARENA_NEW(&self->arena, content_state_t, 1);
    if (!known) {
        *state = (content_state_t){arena_string(&self->arena, path), .is_installed = place_is_installed(path)};
        tsearch(state, &self->tree, compare_paths);
    }
    if (!state->is_installed) {
        refresh(state, !known);
    }
    return state;
}

static void keep(void *state)
{
    (void)state;
}

void contents_release(contents_t *self)
{
    tdestroy(self->tree, keep);
    arena_release(&self->arena);
    *self = (contents_t){0};
}
