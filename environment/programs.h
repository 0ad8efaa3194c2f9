/* Lists the commands and the plug-in of a snapshot or a trace before any of them is loaded or run. Those that the user
 * has replaced with a flag are left out. */
#pragma once

#include "broker/core/portable.h"

enum {
    PROGRAMS_MAX_BYTES = 1 << 20, /* of the listing */
    PROGRAMS_WORD_BYTES = 1000,   /* of one word in it */
};

typedef struct {
    bool is_replay;
    const char *only_agent; /* NULL, or the one agent whose command will run; "" for none */

    buffer_t listing; /* a newline and a line for each program, safe for a terminal; the caller releases it */
    size_t count;
    size_t unlisted; /* how many of them did not fit in the listing */
    bool has_cut_word;

    problem_t missing; /* the first file that a program which will run needs, and that is not there; or empty */
} programs_t;

/* The snapshot's scenario is in canonical form, and its paths are absolute. */
void programs_list_snapshot(programs_t *self, const saved_snapshot_t *snapshot);

/* An `add` that a trace has recorded in a run whose scenario lay in `folder`. */
void programs_list_event(programs_t *self, const event_t *event, const char *folder, scripts_t scripts);

/* Whether the user has given all of this entry's command in a flag. */
bool programs_is_replaced(const value_t *entry);
