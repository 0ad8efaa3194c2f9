/* Decides whether a run that has ended succeeded, and so counts as data. */
#pragma once

#include "concepts/formats.h"
#include "concepts/link.h"

typedef struct {
    written_result_t result;
    bool was_disturbed;            /* a process was replaced unplanned, so another try may go better */
    const link_summary_t *summary; /* NULL if it gave none */
} outcome_t;

/* `written` is all that `muster run --json` wrote, and `wait_status` how it ended. */
outcome_t outcome_of(arena_t *arena, int wait_status, const char *written);
