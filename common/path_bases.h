/* Spells the absolute paths that a file holds from three folders that its reader can find again: $ORIGIN, which holds
 * the file, $HOME, and $MUSTER, where Muster is installed. */
#pragma once

#include <muster/arena.h>
#include <stdbool.h>

/* None has a symbolic link in it. */
typedef struct {
    arena_t *arena;
    const char *origin;
    const char *home; /* NULL if the user has none */
    const char *install;
    const char *project; /* NULL, or a folder whose content is spelt from $ORIGIN however far away that is */
} path_bases_t;

/* `file` need not exist yet. `project` may be NULL. */
path_bases_t path_bases_of(arena_t *arena, const char *file, const char *project);

/* `word` is any text. It holds a path if it starts with "/", or has that after its first "=". A path of the system,
 * which shares no folder with the file, the project or the home, stays as it is. A "$" in a path's place is doubled. */
const char *path_shorten(const path_bases_t *self, const char *word);
const char *path_expand(const path_bases_t *self, const char *word);

/* Whether a shortened word is a path from the file's folder. */
bool path_is_from_origin(const char *word);
