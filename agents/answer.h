/* The library's state during one turn: the answer so far, and where the agenda is. */
#pragma once

#include "agents/runtime.h"

#include <setjmp.h>

typedef struct muster_answer {
    buffer_t outbox; /* encoded messages, one after another */
    size_t count;
    bool has_wake;
    int64_t wake;
    bool is_shared;          /* other agents write to the same log */
    muster_agenda_t *agenda; /* within the memory; NULL if that has none */
    bool *has_agenda;        /* its presence flag; NULL unless the field is optional */
    int64_t was_due;         /* the time that the broker holds for the agenda */
    size_t conversations;    /* opened in this turn */
    const logger_t *logger;  /* NULL unless the runtime is embedded */
    jmp_buf *on_misuse;      /* likewise */
    const char *misuse;
} answer_t;
