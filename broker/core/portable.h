/* The paths in a snapshot or a trace. A run knows them as absolute. A file has them from its own folder, so that it
 * goes with its project and names no home folder; docs/snapshots.md gives the spelling. `file` is the path of that
 * file. */
#pragma once

#include "broker/core/state.h"

/* The words, as the commands have them, that named an interpreter's script when the file was written. Without them a
 * script that is missing could not be told from an argument that is no file. */
typedef struct {
    const char **items;
    size_t count;
} scripts_t;

void portable_store_snapshot(arena_t *arena, const char *file, saved_snapshot_t *snapshot);

/* It need not have been checked. One that has absolute paths stays as it is. */
void portable_restore_snapshot(arena_t *arena, const char *file, saved_snapshot_t *snapshot);

/* The same for an `add` in a run whose scenario lies in `folder`. */
void portable_store_event(arena_t *arena, const char *file, const char *folder, event_t *event, scripts_t *scripts);
void portable_restore_event(arena_t *arena, const char *file, event_t *event, scripts_t *scripts);
