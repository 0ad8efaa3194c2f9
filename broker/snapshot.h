/* The file format of snapshots and checkpoints; docs/snapshots.md describes it. */
#pragma once

#include "broker/state.h"

enum { SNAPSHOT_VERSION = 1, SNAPSHOT_MAX_BYTES = 1 << 30 };

/* Appends the run as it rests. `server` is what a checkpoint holds besides, or NULL. */
void snapshot_write(const broker_t *broker, const value_t *server, buffer_t *out);

/* Puts an encoded body in the versioned and checksummed wrapper. */
void snapshot_wrap(bytes_t body, buffer_t *out);

/* Checks the format, the version and the checksum. `made_by` is the version of Muster that wrote it. */
const saved_snapshot_t *snapshot_read(arena_t *arena, bytes_t saved, const char **made_by, problem_t *problem);
