/* The flags that a study or a tournament hands on to each `muster run`. */
#pragma once

#include "launch/cli/command.h"

#define RUN_FLAGS \
    {"deadline", "SECONDS", "As for `muster run`"}, {"turn-timeout", "SECONDS", "As for `muster run`"}, \
        {"join-timeout", "SECONDS", "As for `muster run`"}, {"calls", "N", "As for `muster run`, in each run"}, \
    { \
        "call-timeout", "SECONDS", "As for `muster run`" \
    }

bool run_flags_check(call_t *call);

/* The words for those that the user gave, ending with NULL. */
const char **run_flags_given(const call_t *call);
