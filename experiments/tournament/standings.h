/* What all the matches of a tournament come to. */
#pragma once

#include "experiments/tournament/rating.h"
#include "experiments/tournament/results.h"

typedef struct {
    size_t won, drawn, lost;
} record_t;

typedef struct {
    size_t entrant;
    size_t rank; /* from 1; shared by those with equal points */
    record_t record;
    size_t forfeits; /* which are among those lost */
    rating_t rating;
} standing_t;

typedef struct {
    const lineup_t *lineup;
    league_result_t *results; /* by match; one that has none has an `error` */
    size_t failed, missing;
    standing_t *rows; /* the best first */
    record_t *cross;  /* of i against j at i * entrant_count + j */
} standings_t;

standings_t standings_load(arena_t *arena, lineup_t *lineup);

static inline size_t record_played(record_t self)
{
    return self.won + self.drawn + self.lost;
}

static inline double record_points(record_t self)
{
    return (double)self.won + (double)self.drawn / 2;
}

static inline const league_side_t *result_side(const league_result_t *result, size_t side)
{
    return side == 0 ? &result->first : &result->second;
}
