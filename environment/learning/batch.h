/* The inside of <muster/batch.h>. */
#pragma once

#include "environment/learning/episode.h"

struct muster_batch {
    task_t task;
    episode_t preview; /* has the original's learners */
    episode_t *episodes;
    size_t threads;
    parallel_backoff_t backoff;
    arena_t arena;
};
