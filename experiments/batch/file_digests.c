#include "experiments/batch/file_digests.h"

#include "common/clock.h"
#include "common/digest.h"
#include "common/tree.h"

#include <fcntl.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const file_state_t *)a)->path, ((const file_state_t *)b)->path);
}

static void read_digest(int descriptor, file_state_t *state)
{
    XXH3_state_t *hash = XXH3_createState();
    if (!hash) {
        alloc_failed();
    }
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

/* This compares ctime, since a program can set mtime to anything. */
static bool is_untouched(const struct stat *before, const struct stat *now)
{
    return before->st_dev == now->st_dev && before->st_ino == now->st_ino && before->st_size == now->st_size &&
           before->st_ctim.tv_sec == now->st_ctim.tv_sec && before->st_ctim.tv_nsec == now->st_ctim.tv_nsec;
}

/* It opens the file first, since only that makes NFS ask its server. */
static void refresh(file_state_t *state, bool is_first)
{
    struct stat status;
    bool exists = stat(state->path, &status) == 0 && S_ISREG(status.st_mode);
    int descriptor = exists ? open(state->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        status = (struct stat){0};
    }
    if (is_first || !is_untouched(&state->status, &status)) {
        const file_state_t before = *state;
        state->digest[0] = '\0';
        state->status = status;
        state->steady_since = is_first ? fmin(clock_seconds_of(status.st_ctim), program_clock()) : program_clock();
        state->was_absent = is_first ? !exists : state->was_absent;
        read_digest(descriptor, state);
        state->alike_since = strcmp(before.digest, state->digest) == 0 ? before.alike_since : state->steady_since;
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
}

const file_state_t *file_digests_look(file_digests_t *self, const char *path)
{
    file_state_t *const *known = tfind(&(file_state_t){path}, &self->tree, compare_paths);
    file_state_t *state = known ? *known : ARENA_NEW(&self->arena, file_state_t, 1);
    if (!known) {
        *state = (file_state_t){arena_string(&self->arena, path),
                                .is_installed = self->is_installed && self->is_installed(path)};
        tree_add(&self->tree, state, compare_paths);
    }
    if (!state->is_installed) {
        refresh(state, !known);
    }
    return state;
}

void file_digests_release(file_digests_t *self)
{
    tree_release(self->tree);
    arena_release(&self->arena);
    *self = (file_digests_t){0};
}
