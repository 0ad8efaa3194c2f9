/* What a turn has said so far. */
#pragma once

#include <muster/agent.h>

typedef struct muster_answer {
    buffer_t outbox; /* encoded messages, one after another */
    size_t count;
    bool has_wake;
    int64_t wake;
    bool is_hosted;          /* so its log is shared */
    muster_agenda_t *agenda; /* within the memory; NULL if that has none */
    bool *has_agenda;        /* beside it; NULL unless it is optional */
    int64_t was_due;         /* the time that the broker holds for the agenda */
    size_t conversations;    /* opened in this turn */
} answer_t;
