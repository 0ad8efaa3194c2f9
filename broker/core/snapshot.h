/* The file format of snapshots and checkpoints; docs/formats.md describes it. */
#pragma once

#include "broker/core/state.h"
#include "common/seal.h"

enum { SNAPSHOT_VERSION = 3, SNAPSHOT_FIRST_WITH_TODAYS_DIGEST = 3, SNAPSHOT_MAX_BYTES = 1 << 30 };

/* What a snapshot of any version has from its second byte on. */
#define SNAPSHOT_MAGIC "\246format\257muster-snapshot"

/* The state of a run between ticks, with absolute paths and without its `contents`. It borrows from the broker. */
saved_snapshot_t snapshot_take(const broker_t *broker, arena_t *arena);

/* Adds the trace that the run follows, if it has not left that behind. A user's snapshot never has this. */
void snapshot_add_following(saved_snapshot_t *snapshot, const plan_t *plan);

/* Appends a snapshot, under a seal unless `key` is NULL. `broker` is the one that it was taken of, and gives the
 * contents; it is NULL for a snapshot that was read. */
void snapshot_encode(const saved_snapshot_t *snapshot, const broker_t *broker, const seal_key_t *key, buffer_t *out);

/* Does both, with the plan's key. `server` is what a checkpoint holds besides, or NULL. It first frees the room of a
 * crowd's messages, which is idle between ticks, so that the snapshot does not add to the run's peak memory. */
void snapshot_write(const broker_t *broker, const value_t *server, buffer_t *out);

/* The same without a server's state, but with the trace that the run follows. */
void snapshot_write_with_following(const broker_t *broker, buffer_t *out);

/* Puts an encoded body in the versioned and checksummed wrapper. */
void snapshot_wrap(bytes_t body, const seal_key_t *key, buffer_t *out);

/* Checks the format, the version and the checksum. Unless `wrapper` is NULL, it gets the seal and the version of Muster
 * that wrote the snapshot. The `contents` borrow from `saved`, and are checked only when they are loaded. */
const saved_snapshot_t *snapshot_read(arena_t *arena, bytes_t saved, saved_wrapper_t *wrapper, problem_t *problem);

/* The caller releases `file`, whatever the result, once it is done with the contents. */
const saved_snapshot_t *snapshot_read_file(arena_t *arena, const char *path, buffer_t *file, problem_t *problem);
