/* A league file, read and checked as far as can be without its scenario, and the matches that it calls for. All of it
 * lies in one arena. */
#pragma once

#include "concepts/league.h"

enum { LEAGUE_MAX_ENTRANTS = 200, LEAGUE_MAX_MATCHES = 100000, LEAGUE_MAX_NAME_BYTES = 80 };

typedef struct {
    const char *name;
    const char *file_name; /* the name, spelt so that it can be a file's */
    const char *folder;    /* NULL unless it has a command */
    value_t source;        /* with origins, for error messages */
    const value_t *key;    /* where its name stands */
    const league_entrant_t *written;
} entrant_t;

typedef struct {
    const league_spec_t *written;
    value_t source;
    const char *title;
    entrant_t *entrants; /* in the order of their names */
    size_t entrant_count;
    size_t match_count;
} league_t;

typedef struct {
    size_t entrants[2]; /* by side */
    int64_t seed;
} match_t;

bool league_read(arena_t *arena, bytes_t saved, const char *file, league_t *out, problem_t *problem);

/* Matches are numbered from 0, a seed at a time. */
match_t league_match(const league_t *self, size_t index);

static inline const entrant_t *league_entrant_in(const league_t *self, match_t match, size_t side)
{
    return &self->entrants[match.entrants[side]];
}

/* As in "ann against bob with seed 3". */
const char *league_describe(const league_t *self, arena_t *arena, match_t match);

/* Sets a problem at the line of a dotted path of the file, and yields false. */
#define league_reject(self, path, problem, ...) \
    value_reject(value_nearest(&(self)->source, (path)), (problem), __VA_ARGS__)
