/* The command that starts an agent's process in a sandbox. */
#pragma once

#include "launch/supervisor/supervisor.h"

/* `words` would start it outside one. */
char **sandboxes_wrap(arena_t *arena, const supervision_t *supervision, const link_start_t *order, char **words);
