/* Which of the machine's files a sandbox has. Each is read-only, and at its usual path. Of a shown and a hidden path
 * above a file, the nearer one decides. */
#pragma once

#include <muster/arena.h>
#include <muster/problem.h>

enum { LAYOUT_MAX_MOUNTS = 1000 };

typedef struct {
    const char **items; /* they end with NULL */
    size_t count, capacity;
} words_t;

void words_add(words_t *self, arena_t *arena, const char *const *more);
#define WORDS_ADD(self, arena, ...) words_add(self, arena, (const char *const[]){__VA_ARGS__, NULL})

/* Set the arena, and zero the rest. */
typedef struct {
    arena_t *arena;
    words_t shown, hidden;
    words_t links; /* outside the shown paths, they are made anew */
} layout_t;

/* Both paths are absolute, with no links. A path is within itself. */
bool layout_is_within(const char *path, const char *folder);

/* `path` need not exist yet. */
void layout_hide(layout_t *self, const char *path);

/* The real path of an absolute one, or NULL. The links on the way to it become part of the layout. */
const char *layout_follow(layout_t *self, const char *path);

/* Shows a path and the links that lead to it, if it exists. */
void layout_show(layout_t *self, const char *path);

/* Adds a link, whose folder is a real path, and returns its target as an absolute path. NULL if it is no link. */
const char *layout_add_link(layout_t *self, const char *path);

/* Whether the sandbox will have this real path. */
bool layout_has(const layout_t *self, const char *path);

/* Appends bubblewrap's options. A folder that holds a hidden path is put together from its other entries, since a
 * mount that merely covered the path would go when that is replaced. */
bool layout_write(const layout_t *self, words_t *out, problem_t *problem);
