/* Whether two answers to one turn would have the same effect. */
#pragma once

#include "concepts/wire.h"

typedef struct {
    const wire_done_t *done;
    const char *label; /* where it comes from, as in "in a new process" */
} labelled_answer_t;

/* `memory` and `wake` are what holds if an answer names none. Appends the first difference, if there is one. */
bool answers_differ(bytes_t memory, int64_t wake, labelled_answer_t a, labelled_answer_t b, buffer_t *out);
