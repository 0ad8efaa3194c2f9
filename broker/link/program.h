/* Tells whether an agent's program has been edited or built again. */
#pragma once

#include <muster/arena.h>
#include <stdbool.h>
#include <stddef.h>

/* The time now, on the clock that dates files. */
double program_clock(void);

/* Whether a file's ending is that of a script, a module or a library. */
bool program_is_code(const char *name);

/* True if a file that the command names has changed since `moment`, or a module or library beside it that the
 * program names, directly or through others. `folder` is where the command runs, or NULL for a shipped program. */
bool program_changed_since(const char *const *words, size_t count, const char *folder, double moment);

/* The modules and libraries in and below a folder, as far as the search for changes would look. They end with NULL. */
const char **program_list_modules(arena_t *arena, const char *folder);
