#include "broker/core/snapshot.h"

#include "ontology/codec.h"

#include <inttypes.h>
#include <muster/bind.h>
#include <muster/file.h>
#include <string.h>
#include <xxhash.h>

static const char format_name[] = "muster-snapshot";

static int64_t checksum(int64_t version, const char *made_by, bytes_t body)
{
    uint64_t seed = XXH3_64bits_withSeed(made_by, strlen(made_by), version < 3 ? 0 : (uint64_t)version);
    return (int64_t)XXH3_64bits_withSeed(body.data, body.size, seed);
}

void snapshot_wrap(bytes_t body, const seal_key_t *key, buffer_t *out)
{
    arena_t arena = {0};
    saved_wrapper_t wrapper = {.format = format_name,
                               .version = SNAPSHOT_VERSION,
                               .made_by = MUSTER_VERSION,
                               .checksum = checksum(SNAPSHOT_VERSION, MUSTER_VERSION, body),
                               .body = body,
                               .has_seal = key != NULL,
                               .seal = seal_make(key, &arena, body)};
    codec_encode_content(out, saved_wrapper_content(&wrapper));
    arena_release(&arena);
}

saved_snapshot_t snapshot_take(const broker_t *broker, arena_t *arena)
{
    return (saved_snapshot_t){
        .scenario = broker->plan->source, .folder = broker->plan->folder, .state = state_save(broker, arena)};
}

void snapshot_encode(const saved_snapshot_t *snapshot, const seal_key_t *key, buffer_t *out)
{
    buffer_t body = {0};
    codec_encode_content(&body, saved_snapshot_content(snapshot));
    snapshot_wrap(buffer_bytes(&body), key, out);
    buffer_release(&body);
}

void snapshot_write(const broker_t *broker, const value_t *server, buffer_t *out)
{
    arena_t arena = {0};
    saved_snapshot_t snapshot = snapshot_take(broker, &arena);
    snapshot.has_server = server != NULL;
    snapshot.server = server ? *server : (value_t){0};
    snapshot_encode(&snapshot, broker->plan->seal_key, out);
    arena_release(&arena);
}

static bool unwrap(arena_t *arena, bytes_t saved, saved_wrapper_t *out, problem_t *problem)
{
    enum { HEAD_BYTES = 32 };
    if (saved.size == 0 ||
        !memmem(saved.data, saved.size < HEAD_BYTES ? saved.size : HEAD_BYTES, format_name, strlen(format_name))) {
        return problem_set(problem, "not a Muster snapshot");
    }
    value_t value;
    if (!codec_decode(arena, saved, &value, problem)) {
        return problem_prefix(problem, "the snapshot is truncated or corrupt: ");
    }
    int64_t version = value_int_or(value_get(&value, "version"), SNAPSHOT_VERSION);
    if (version < 1 || version > SNAPSHOT_VERSION) {
        return problem_set(problem,
                           "the snapshot has format version %" PRId64 ", and this Muster reads up to version %d",
                           version, SNAPSHOT_VERSION);
    }
    const saved_wrapper_t *wrapper = bind_checked(arena, SAVED_WRAPPER_TYPE, &value, "", problem);
    if (!wrapper) {
        return problem_prefix(problem, "the snapshot is corrupt: ");
    }
    *out = *wrapper;
    return wrapper->checksum == checksum(version, wrapper->made_by, wrapper->body) ||
           problem_set(problem, "the snapshot is corrupt: its checksum does not match");
}

const saved_snapshot_t *snapshot_read(arena_t *arena, bytes_t saved, saved_wrapper_t *wrapper, problem_t *problem)
{
    saved_wrapper_t unread;
    wrapper = wrapper ? wrapper : &unread;
    if (!unwrap(arena, saved, wrapper, problem)) {
        return NULL;
    }
    value_t body;
    const saved_snapshot_t *snapshot = codec_decode(arena, wrapper->body, &body, problem)
                                           ? bind_checked(arena, SAVED_SNAPSHOT_TYPE, &body, "", problem)
                                           : NULL;
    if (!snapshot) {
        problem_write_prefix(problem, "the snapshot is corrupt: ");
    }
    return snapshot;
}

const saved_snapshot_t *snapshot_read_file(arena_t *arena, const char *path, problem_t *problem)
{
    buffer_t saved = {0};
    const saved_snapshot_t *snapshot = file_read(path, SNAPSHOT_MAX_BYTES, &saved, problem)
                                           ? snapshot_read(arena, buffer_bytes(&saved), NULL, problem)
                                           : NULL;
    buffer_release(&saved);
    return snapshot;
}
