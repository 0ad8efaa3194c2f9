/* A tournament's outcome as `muster tournament` prints it. */
#pragma once

#include "experiments/tournament/standings.h"

/* What --json shows. `resumed` matches had their result before this command. */
value_t tournament_summary(arena_t *arena, const standings_t *standings, size_t resumed);

/* The same, for a person. */
void tournament_present(buffer_t *out, const value_t *summary);
