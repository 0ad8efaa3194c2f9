/* Bradley-Terry ratings on the Elo scale: a lead of 400 means odds of 10 to 1, and the mean rating is 1500. */
#pragma once

#include <muster/arena.h>

typedef struct {
    double value;
    double low, high; /* its 95% interval */
} rating_t;

/* `points[i * count + j]` is what i took from j: 1 for a win, and a half for a draw. Each entrant is also given one
 * draw with an imaginary opponent, which keeps the rating of an unbeaten one finite. The intervals come from the
 * curvature of the likelihood. */
rating_t *ratings_fit(arena_t *arena, const double *points, size_t count);
