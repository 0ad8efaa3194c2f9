/* What a file of `run --checkpoint` holds beyond its snapshot, as a new run takes it over. */
#pragma once

#include "broker/server/checkpoint_file.h"

typedef struct {
    bool drops_journal; /* the caller's to set: the user asks for the snapshot alone */

    bool is_checkpoint; /* or else it is a plain snapshot, and the rest is empty */
    bool is_fork;
    journal_extra_t extra; /* to begin the new run with; its `speed` is the last that the old one had */
    records_t journal;     /* without what was said to the old run's clock */
    int64_t last_tick;     /* to which the journal brings the run */
    size_t torn_bytes;     /* that follow the last whole record */
} resumption_t;

/* `snapshot` is the one in `file`. The journal is not read if it is to be dropped, so it may then be damaged. */
bool resumption_read(resumption_t *self, arena_t *arena, const char *path, bytes_t file, const checkpoint_file_t *parts,
                     const saved_snapshot_t *snapshot, const seal_key_t *key, problem_t *problem);

/* Tells a fork from the same run. `scenario` has the overrides that `changes` does not, and `seed` is the file's own.
 * A change to the value that is there is taken out of `changes`, so that a run can be resumed with the flags that
 * started it. False for a fork that would lose the journal. */
bool resumption_compare(resumption_t *self, arena_t *arena, const char *path, int64_t seed, const value_t *scenario,
                        value_t *changes, problem_t *problem);
