/* Decides a match that has ended: by forfeit, or else by the world's own result. */
#pragma once

#include "experiments/tournament/scoring.h"

/* `written` is all that `muster run --json` wrote, `summary` what that holds or NULL, and `wait_status` how it ended.
 */
league_result_t verdict_of(arena_t *arena, const scoring_t *scoring, const link_summary_t *summary, int wait_status,
                           const char *written);
