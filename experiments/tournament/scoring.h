/* Reads who has won from a world's metrics. A world declares its result there: by `winner` and `draw`, by a score for
 * each side, or by both. Nothing under `reports` is ever read, since agents write that. */
#pragma once

#include "concepts/link.h"
#include "experiments/tournament/league.h"

enum { NO_SIDE = 2 };

typedef struct {
    const link_prepared_t *start;
    const char *entries[2]; /* by side, as the scenario spells them */
    const char *scores[2];  /* dotted paths into the metrics; NULL where the world keeps no score */
} scoring_t;

/* Checks that the sides are entries of the scenario, and that its world can tell which has won. */
bool scoring_read(arena_t *arena, const league_t *league, const link_prepared_t *start, scoring_t *out,
                  problem_t *problem);

/* 0, 1 or NO_SIDE. */
size_t scoring_side_of(const scoring_t *self, const char *agent);

/* Sets each side's `won` and `score` from a match's last metrics. False if those make no sense. */
bool scoring_judge(const scoring_t *self, const value_t *metrics, league_side_t sides[2], problem_t *problem);
