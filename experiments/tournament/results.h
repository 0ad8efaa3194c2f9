/* What a tournament keeps of each match. A result counts only while all that it came from is unchanged. */
#pragma once

#include "experiments/batch/pool.h"
#include "experiments/tournament/lineup.h"

#define RESULTS_REPORT "report.html"

/* Makes the folder if need be, and holds it for the life of the process. Returns an exit status. */
int results_claim(const lineup_t *lineup, call_t *call);

/* These paths start from the folder of results. `extension` is "trace", or "log" for what `muster run` wrote. */
const char *results_match_file(const league_t *league, arena_t *arena, match_t match, const char *extension);
const char *results_entrant_log(const lineup_t *lineup, arena_t *arena, match_t match, size_t side);

/* NULL when the match has no result, a damaged one or an outdated one. A failure is a result with an `error`. */
const league_result_t *results_load(lineup_t *lineup, arena_t *arena, size_t match);

bool results_has_file(const lineup_t *lineup, size_t match);

/* Lists those of `files` that belong to the project or to Muster, with their digests. Returns one that has changed
 * since `began_at`, or NULL. */
const char *results_list_sources(lineup_t *lineup, arena_t *arena, loaded_t files, double began_at,
                                 league_result_t *out);

/* Fills in the version and the fingerprint. */
bool results_save(const lineup_t *lineup, size_t match, league_result_t result, problem_t *problem);

/* The matches that are still to be played, failed ones too. */
runs_t results_pending(lineup_t *lineup, arena_t *arena);

/* Removes the results of these matches, and the report, which they are about to outdate. */
void results_forget(const lineup_t *lineup, runs_t matches);
