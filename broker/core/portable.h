/* The paths in a snapshot or a trace. They are absolute during a run. A file stores them relative to its own folder,
 * so that it can move with its project and reveals no home folder; docs/sharing.md gives the notation. `file` is the
 * path of the snapshot or the trace. */
#pragma once

#include "broker/core/state.h"

/* The command arguments that were script files, as in `python3 agent.py`, when the file was written. Without this list
 * a missing script could not be told from an argument that never was a file. */
typedef struct {
    const char **items;
    size_t count;
} scripts_t;

void portable_store_snapshot(arena_t *arena, const char *file, saved_snapshot_t *snapshot);

/* Does that, and writes the file under the user's seal. `broker` is as for snapshot_encode(). */
bool portable_write_snapshot(arena_t *arena, const char *file, saved_snapshot_t snapshot, const broker_t *broker,
                             problem_t *problem);

/* As snapshot_write(), for a checkpoint that will lie in `file`. */
void portable_encode_checkpoint(const broker_t *broker, const char *file, const value_t *server, buffer_t *out);

/* The snapshot need not have been checked. One that was stored with absolute paths is left as it is. */
void portable_restore_snapshot(arena_t *arena, const char *file, saved_snapshot_t *snapshot);

/* The same for an `add` in a run whose scenario lies in `folder`. */
void portable_store_event(arena_t *arena, const char *file, const char *folder, event_t *event, scripts_t *scripts);
void portable_restore_event(arena_t *arena, const char *file, event_t *event, scripts_t *scripts);
