/* The library's state during one turn: the answer so far, and where the agenda is. */
#pragma once

#include "agents/logger.h"

#include <muster/agent.h>
#include <setjmp.h>

/* The conversations in which a turn has sent something, the latest first. */
typedef struct spoken {
    const char *conversation;
    struct spoken *earlier;
} spoken_t;

/* Whoever plays a turn sets the first four members, and zeroes the rest. */
typedef struct muster_answer {
    void (*send)(void *context, const message_t *draft); /* must copy it at once */
    void *context;
    bool is_shared; /* other agents write to the same log */
    /* NULL in an agent's own process. With one, the library neither prints nor exits: muster_log() goes to the logger,
     * and a misuse of the library fails the turn. */
    const logger_t *logger;

    bool has_wake;
    int64_t wake;
    muster_agenda_t *agenda;    /* within the memory; NULL if that has none */
    struct agenda_index *index; /* only if there is an agenda */
    bool *has_agenda;           /* its presence flag; NULL unless the field is optional */
    int64_t was_due;            /* the time that the broker holds for the agenda */
    size_t conversations;       /* opened in this turn */
    spoken_t *spoken;           /* only if there is an agenda */
    jmp_buf *on_misuse;         /* only if there is a logger */
    const char *misuse;
    const void *roomy_calls; /* the list of outside calls, once it has room as a list of the agenda has */
} answer_t;

/* Sends a draft that is in the library's own layout. */
void answer_add_message(muster_turn_t *turn, message_t draft);
