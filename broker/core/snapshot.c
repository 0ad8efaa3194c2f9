#include "broker/core/snapshot.h"

#include "ontology/codec.h"
#include "ontology/unpack.h"

#include <inttypes.h>
#include <muster/file.h>
#include <string.h>
#include <xxhash.h>

static const char format_name[] = "muster-snapshot";

static int64_t checksum(int64_t version, const char *made_by, bytes_t body)
{
    uint64_t seed = XXH3_64bits_withSeed(made_by, strlen(made_by), version < 3 ? 0 : (uint64_t)version);
    return (int64_t)XXH3_64bits_withSeed(body.data, body.size, seed);
}

/* Begins an entry whose bytes will be appended, and returns where they start. */
static size_t begin_bytes(buffer_t *out, const char *key)
{
    codec_string(out, key);
    *buffer_extend(out, 1 + sizeof(uint32_t)) = (char)TAG_BYTES32;
    return out->size;
}

static bytes_t end_bytes(buffer_t *out, size_t start)
{
    uint32_t size = htobe32((uint32_t)(out->size - start));
    memcpy(out->data + start - sizeof size, &size, sizeof size);
    return (bytes_t){out->data + start, out->size - start};
}

/* The body is written in its place between these two, so that it is never copied. */
static size_t begin_wrapper(const seal_key_t *key, buffer_t *out)
{
    codec_begin_map(out, SAVED_WRAPPER_TYPE->count - (key == NULL));
    codec_string_entry(out, "format", format_name);
    codec_int_entry(out, "version", SNAPSHOT_VERSION);
    codec_string_entry(out, "made_by", MUSTER_VERSION);
    return begin_bytes(out, "body");
}

static void end_wrapper(const seal_key_t *key, size_t start, buffer_t *out)
{
    arena_t arena = {0};
    bytes_t body = end_bytes(out, start);
    bytes_t seal = seal_make(key, &arena, body);
    codec_int_entry(out, "checksum", checksum(SNAPSHOT_VERSION, MUSTER_VERSION, body));
    if (key) {
        codec_entry(out, "seal", value_bytes(seal));
    }
    arena_release(&arena);
}

void snapshot_wrap(bytes_t body, const seal_key_t *key, buffer_t *out)
{
    size_t start = begin_wrapper(key, out);
    buffer_append(out, body.data, body.size);
    end_wrapper(key, start, out);
}

saved_snapshot_t snapshot_take(const broker_t *broker, arena_t *arena)
{
    return (saved_snapshot_t){
        .scenario = broker->plan->source, .folder = broker->plan->folder, .state = state_save(broker, arena)};
}

void snapshot_add_following(saved_snapshot_t *snapshot, const plan_t *plan)
{
    snapshot->has_following = plan->following.trace && snapshot->state.tick <= plan->following.end_tick;
    snapshot->following = plan->following;
    snapshot->trusted = plan->is_trusted;
}

void snapshot_write_with_following(const broker_t *broker, buffer_t *out)
{
    arena_t arena = {0};
    saved_snapshot_t snapshot = snapshot_take(broker, &arena);
    snapshot_add_following(&snapshot, broker->plan);
    snapshot_encode(&snapshot, broker, broker->plan->seal_key, out);
    arena_release(&arena);
}

void snapshot_encode(const saved_snapshot_t *snapshot, const broker_t *broker, const seal_key_t *key, buffer_t *out)
{
    size_t start = begin_wrapper(key, out);
    content_t fields = saved_snapshot_content(snapshot);
    codec_begin_map(out, codec_count_fields(fields) + (broker != NULL));
    codec_encode_fields(out, fields);
    if (broker) {
        size_t contents = begin_bytes(out, "contents");
        state_write_contents(broker, out);
        end_bytes(out, contents);
    }
    end_wrapper(key, start, out);
}

void snapshot_write(const broker_t *broker, const value_t *server, buffer_t *out)
{
    pool_stock_shed(broker->pool_stock);
    arena_t arena = {0};
    saved_snapshot_t snapshot = snapshot_take(broker, &arena);
    snapshot.has_server = server != NULL;
    snapshot.server = server ? *server : (value_t){0};
    if (server) {
        snapshot_add_following(&snapshot, broker->plan);
    }
    snapshot_encode(&snapshot, broker, broker->plan->seal_key, out);
    arena_release(&arena);
}

/* Fields of type `bytes` borrow from `encoded`, and those of type `any` are left encoded. */
static void *read_shallow(arena_t *arena, const type_t *type, bytes_t encoded, unpack_mode_t mode, problem_t *problem)
{
    unpacker_t unpacker;
    state_begin_reading(&unpacker, arena, encoded, problem);
    unpacker.is_strict = mode == UNPACK_STRICT;
    void *read = unpack_next_shallow(&unpacker, type, "");
    bool is_sound = read && (cursor_left(&unpacker.cursor) == 0 || problem_set(problem, "bytes follow its end")) &&
                    (mode == UNPACK_LENIENT || content_check_stored((content_t){type, read}, "", problem));
    return is_sound ? read : NULL;
}

static bool unwrap(arena_t *arena, bytes_t saved, saved_wrapper_t *out, problem_t *problem)
{
    enum { HEAD_BYTES = 32 };
    if (saved.size == 0 ||
        !memmem(saved.data, saved.size < HEAD_BYTES ? saved.size : HEAD_BYTES, format_name, strlen(format_name))) {
        return problem_set(problem, "not a Muster snapshot");
    }
    /* A later version may have other keys. */
    const saved_wrapper_t *wrapper = read_shallow(arena, SAVED_WRAPPER_TYPE, saved, UNPACK_LENIENT, problem);
    if (!wrapper) {
        return problem_prefix(problem, "the snapshot is truncated or corrupt: ");
    }
    if (wrapper->version < 1 || wrapper->version > SNAPSHOT_VERSION) {
        return problem_set(problem,
                           "the snapshot has format version %" PRId64 ", and this Muster reads up to version %d",
                           wrapper->version, SNAPSHOT_VERSION);
    }
    if (!read_shallow(arena, SAVED_WRAPPER_TYPE, saved, UNPACK_STRICT, problem)) {
        return problem_prefix(problem, "the snapshot is corrupt: ");
    }
    *out = *wrapper;
    return wrapper->checksum == checksum(wrapper->version, wrapper->made_by, wrapper->body) ||
           problem_set(problem, "the snapshot is corrupt: its checksum does not match");
}

/* Versions 1 and 2 keep in the state what is now in the contents. */
static void gather_contents(arena_t *arena, saved_snapshot_t *snapshot)
{
    saved_state_t *state = &snapshot->state;
    buffer_t contents = {0};
    for (size_t i = 0; i < state->agents.count; i++) {
        state->agents.items[i].name = state->agents.names[i];
        codec_encode_content(&contents, saved_agent_content(&state->agents.items[i]));
    }
    for (size_t i = 0; i < state->radio.count; i++) {
        codec_encode_content(&contents, saved_delayed_content(&state->radio.items[i]));
    }
    bytes_t world = unpacked_bytes(&state->world, "");
    buffer_append(&contents, world.data, world.size);
    state->indexes = (int64_t)state->agents.count;
    state->delayed = (int64_t)state->radio.count;
    state->has_agents = state->has_radio = state->has_world = false;
    snapshot->has_contents = true;
    snapshot->contents = (bytes_t){arena_copy(arena, buffer_bytes(&contents).data, contents.size), contents.size};
    buffer_release(&contents);
}

static bool decode_in_place(arena_t *arena, value_t *any, problem_t *problem)
{
    return codec_decode(arena, unpacked_bytes(any, UNPACK_EMPTY_MAP), any, problem);
}

const saved_snapshot_t *snapshot_read(arena_t *arena, bytes_t saved, saved_wrapper_t *wrapper, problem_t *problem)
{
    saved_wrapper_t unread;
    wrapper = wrapper ? wrapper : &unread;
    if (!unwrap(arena, saved, wrapper, problem)) {
        return NULL;
    }
    saved_snapshot_t *snapshot = read_shallow(arena, SAVED_SNAPSHOT_TYPE, wrapper->body, UNPACK_STRICT, problem);
    if (!snapshot || !decode_in_place(arena, &snapshot->scenario, problem) ||
        !decode_in_place(arena, &snapshot->server, problem) ||
        (wrapper->version >= 3 && !snapshot->has_contents && !problem_set(problem, "it has no contents"))) {
        problem_write_prefix(problem, "the snapshot is corrupt: ");
        return NULL;
    }
    if (wrapper->version < 3) {
        gather_contents(arena, snapshot);
    }
    return snapshot;
}

const saved_snapshot_t *snapshot_read_file(arena_t *arena, const char *path, buffer_t *file, problem_t *problem)
{
    return file_read(path, SNAPSHOT_MAX_BYTES, file, problem) ? snapshot_read(arena, buffer_bytes(file), NULL, problem)
                                                              : NULL;
}
