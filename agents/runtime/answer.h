/* What a turn has said so far. */
#pragma once

#include "agents/runtime/muster.h"

typedef struct muster_answer {
    buffer_t outbox; /* encoded messages, one after another */
    size_t count;
    bool has_wake;
    int64_t wake;
    bool is_hosted; /* so its log is shared */
} answer_t;
