/* Makes the absolute paths in a snapshot, trace or study portable, by writing them relative to one of three base
 * folders: $ORIGIN, which holds that file, $HOME, and $MUSTER, where Muster is installed. */
#pragma once

#include <muster/arena.h>
#include <stdbool.h>

/* These paths contain no symbolic links. */
typedef struct {
    arena_t *arena;
    const char *origin;
    const char *home; /* NULL if the user has none */
    const char *install;
    const char *project; /* NULL, or a folder whose files are always written relative to $ORIGIN */
} path_bases_t;

/* `file` need not exist yet. `project` may be NULL. */
path_bases_t path_bases_of(arena_t *arena, const char *file, const char *project);

/* `word` is any text. It holds a path if it starts with "/", or has one right after its first "=". A system path, which
 * shares no folder with the file, the project or the home, is left alone. A "$" where a path would start is escaped by
 * doubling it. */
const char *path_shorten(const path_bases_t *self, const char *word);
const char *path_expand(const path_bases_t *self, const char *word);

/* Whether a shortened word starts with $ORIGIN. */
bool path_is_from_origin(const char *word);
