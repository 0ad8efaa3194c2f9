/* One seed's scenario, commands and disturbances, run and judged. */
#pragma once

#include "tally.h"

#include <muster/problem.h>

typedef struct {
    bool has_passed;
    problem_t failure;
    uint64_t draws; /* the random numbers that it used, which differ if any two events change places */
} schedule_result_t;

/* With `verbose` it prints the scenario, and each frame and disturbance. */
schedule_result_t schedule_run(int64_t seed, bool verbose, tally_t *tally);
