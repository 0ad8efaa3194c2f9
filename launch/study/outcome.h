/* Decides whether a run that has ended is data. */
#pragma once

#include "launch/study/trial.h"

/* `written` is all that `muster run --json` wrote, and `wait_status` how it ended. */
written_result_t outcome_of(arena_t *arena, const trial_t *trial, int wait_status, const char *written);
