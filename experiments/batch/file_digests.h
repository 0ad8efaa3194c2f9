/* A cache of the digests of files. A file is read again only if its status shows that it may have changed. A zeroed
 * file_digests_t is ready. */
#pragma once

#include "broker/link/program.h"

#include <muster/arena.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    char digest[33];     /* "" unless it is a regular file that can be read */
    double steady_since; /* by program_clock(); the file has not been written since */
    double alike_since;  /* the content has been the same since, even if it was written again */
    bool was_absent;     /* at the first look */
    bool is_installed;   /* then it has no digest */
    struct stat status;
} file_state_t;

typedef struct {
    bool (*is_installed)(const char *path); /* optional: picks the files that are not to be read */
    void *tree;
    arena_t arena;
} file_digests_t;

/* The next call for the same path updates the result in place. */
const file_state_t *file_digests_look(file_digests_t *self, const char *path);

void file_digests_release(file_digests_t *self);
