/* A league's entrants as they are now: checked against the scenario, and with the fingerprints that tell whether a
 * stored match was played by the same. The working directory must be the league file's folder. */
#pragma once

#include "experiments/batch/file_digests.h"
#include "experiments/batch/loaded.h"
#include "experiments/batch/out_folder.h"
#include "experiments/batch/variant.h"
#include "experiments/tournament/scoring.h"

/* For a world with an end of its own. */
enum { LINEUP_USUAL_TICKS = 100000 };

typedef struct {
    const char *folder;       /* with no symbolic link; NULL for the world's own role */
    const char *files;        /* the digest of that folder and of its program */
    const char *cannot_start; /* NULL, or why it forfeits every match unplayed */
    const char *scenarios[2]; /* by side: the fingerprint of the scenario with this entrant there */
} lined_up_t;

typedef struct {
    const league_t *league;
    const out_folder_t *out;
    prepared_variant_t plain; /* the scenario with no entrant */
    loaded_t files;           /* of its agents that are of neither side */
    scoring_t scoring;
    lined_up_t *entrants;
    file_digests_t digests;
} lineup_t;

/* These two return an exit status. */

/* `out` may have no path. The result lies in the call's arena. */
int lineup_open(lineup_t *self, call_t *call, const league_t *league, const out_folder_t *out);

/* Refuses if the scenario, or an entrant of the match, has changed since. */
int lineup_check_unchanged(lineup_t *self, call_t *call, match_t match);

int64_t lineup_ticks(const lineup_t *self);

variant_t lineup_variant(const lineup_t *self, arena_t *arena, match_t match);

/* Of all that decides the match, but for the files of the world and of the agents outside the sandboxes. */
const char *lineup_fingerprint(const lineup_t *self, arena_t *arena, match_t match);

void lineup_release(lineup_t *self);
