/* Plays matches on this machine, and keeps the result, the trace and the logs of each. */
#pragma once

#include "experiments/tournament/results.h"

/* `tag` is as for a pool. Returns an exit status, as pool_run() does. */
int play_matches(call_t *call, lineup_t *lineup, runs_t matches, size_t jobs, const char *tag);
