/* The digests of files, each read again only when the file system says that it may have changed. A zeroed contents_t is
 * ready. */
#pragma once

#include <muster/arena.h>
#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    char digest[33];     /* "" unless it is a regular file that can be read */
    double steady_since; /* by contents_now(), it has been as it is since then at least */
    double alike_since;  /* every look since then has found this content, though it may have been written again */
    bool was_absent;     /* at the first look */
    bool is_installed;   /* then it has no digest */
    struct stat status;
} content_state_t;

typedef struct {
    void *tree;
    arena_t arena;
} contents_t;

/* The result is brought up to date by the next look at that path. */
const content_state_t *contents_look(contents_t *self, const char *path);

/* The clock of files' times. */
double contents_now(void);

void contents_release(contents_t *self);
