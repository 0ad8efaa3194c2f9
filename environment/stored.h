/* Opens a snapshot, or the one that begins a trace, for a run. Such a file may be anybody's, and so nothing that it
 * names is loaded or run unless it has this user's seal or the user trusts it. */
#pragma once

#include "broker/core/snapshot.h"
#include "environment/open.h"

typedef struct {
    saved_snapshot_t
        snapshot;    /* with absolute paths, the overrides that say how it is deployed, and a trace's `following` */
    value_t changes; /* the other overrides, by their dotted paths */
    buffer_t file;   /* which its contents borrow from; the caller releases it, also after a failure */
    const char *made_by;
    bool has_old_digest; /* it was made when the digest had another definition */
    bool lacks_program;  /* a file that one of its programs needs is not there */
    bool is_trusted;     /* it has the user's seal, or the user trusts it */
    value_t original;    /* its scenario without the overrides */
} stored_t;

/* If it refuses a file for its programs, a warning lists them. */
bool stored_open(arena_t *arena, const open_request_t *request, stored_t *out, problem_t *problem);
