#include "broker/server/checkpoint_file.h"

#include "broker/core/portable.h"
#include "ontology/codec.h"

#include <endian.h>
#include <inttypes.h>
#include <muster/file.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct {
    char magic[sizeof CHECKPOINT_FILE_MAGIC - 1];
    uint64_t version; /* these three are little-endian */
    uint64_t snapshot_size;
    uint64_t checksum;
} head_t;

static uint64_t checksum(bytes_t snapshot)
{
    return XXH3_64bits_withSeed(snapshot.data, snapshot.size, CHECKPOINT_FILE_VERSION);
}

bool checkpoint_file_is(bytes_t file)
{
    size_t size = strlen(CHECKPOINT_FILE_MAGIC);
    return file.size >= size && memcmp(file.data, CHECKPOINT_FILE_MAGIC, size) == 0;
}

/* A pipe cannot be looked into beforehand, and has the smaller limit. */
bool checkpoint_file_read(const char *path, buffer_t *out, problem_t *problem)
{
    struct stat status;
    arena_t arena = {0};
    bool is_large = stat(path, &status) == 0 && status.st_size > SNAPSHOT_MAX_BYTES &&
                    file_replaceable(&arena, path, 0, CHECKPOINT_FILE_MAGIC, "", problem);
    arena_release(&arena);
    return file_read(path, is_large ? CHECKPOINT_FILE_MAX_BYTES : SNAPSHOT_MAX_BYTES, out, problem);
}

bool checkpoint_file_open(bytes_t file, checkpoint_file_t *out, problem_t *problem)
{
    head_t head;
    if (!checkpoint_file_is(file)) {
        return problem_set(problem, "not a file of `muster run --checkpoint`");
    }
    if (file.size < sizeof head) {
        return problem_set(problem, "the checkpoint is truncated");
    }
    memcpy(&head, file.data, sizeof head);
    if (le64toh(head.version) != CHECKPOINT_FILE_VERSION) {
        return problem_set(problem,
                           "the checkpoint has format version %" PRIu64 ", and this Muster reads up to version %d",
                           le64toh(head.version), CHECKPOINT_FILE_VERSION);
    }
    uint64_t size = le64toh(head.snapshot_size);
    if (size > file.size - sizeof head) {
        return problem_set(problem, "the checkpoint is truncated or corrupt: its snapshot ends too soon");
    }
    *out = (checkpoint_file_t){{file.data + sizeof head, size}, sizeof head + size, le64toh(head.checksum)};
    return out->salt == checksum(out->snapshot) ||
           problem_set(problem, "the checkpoint is corrupt: its checksum does not match");
}

const saved_snapshot_t *checkpoint_file_load(arena_t *arena, const char *checkpoint, const char *path,
                                             const seal_key_t *key, buffer_t *buffer, problem_t *problem)
{
    if (!path || readlink(checkpoint, &(char){0}, 1) <= 0) {
        return snapshot_read_file(arena, checkpoint, buffer, problem);
    }
    if (!checkpoint_file_read(path, buffer, problem)) {
        return NULL;
    }
    bytes_t file = buffer_bytes(buffer);
    checkpoint_file_t parts;
    saved_wrapper_t wrapper;
    const saved_snapshot_t *read =
        checkpoint_file_open(file, &parts, problem) ? snapshot_read(arena, parts.snapshot, &wrapper, problem) : NULL;
    if (!read || (key && !seal_fits(key, wrapper.body, wrapper.seal) &&
                  !problem_set(problem, "%s has changed, and no longer has your seal", path))) {
        return NULL;
    }
    saved_snapshot_t *snapshot = arena_extend(arena, read, 1, sizeof *read);
    portable_restore_snapshot(arena, path, snapshot);
    snapshot->portable = false;
    return snapshot;
}

static bytes_t encode_event(const journal_entry_t *entry, buffer_t *out)
{
    buffer_clear(out);
    codec_encode_content(out, event_content(&entry->event));
    return buffer_bytes(out);
}

bool checkpoint_file_read_journal(arena_t *arena, const char *path, bytes_t file, const checkpoint_file_t *parts,
                                  int64_t sequence, const seal_key_t *key, records_t *out, problem_t *problem)
{
    if (!records_read(arena, file, parts->journal_start, parts->salt, out, problem) ||
        !records_skip(out, sequence, problem)) {
        return false;
    }
    buffer_t encoded = {0};
    for (size_t i = 0; i < out->count; i++) {
        journal_entry_t *entry = out->items[i];
        if (entry->event.has_add) {
            entry->has_seal = seal_fits(key, encode_event(entry, &encoded), entry->seal);
            scripts_t scripts = {entry->scripts.items, entry->scripts.count};
            portable_restore_event(arena, path, &entry->event, &scripts);
            entry->scripts.items = scripts.items;
        }
    }
    buffer_release(&encoded);
    return true;
}

void checkpoint_file_begin(buffer_t *out)
{
    buffer_append(out, &(head_t){0}, sizeof(head_t));
}

uint64_t checkpoint_file_end_snapshot(buffer_t *out)
{
    bytes_t snapshot = {out->data + sizeof(head_t), out->size - sizeof(head_t)};
    uint64_t salt = checksum(snapshot);
    head_t head = {.version = htole64(CHECKPOINT_FILE_VERSION),
                   .snapshot_size = htole64(snapshot.size),
                   .checksum = htole64(salt)};
    memcpy(head.magic, CHECKPOINT_FILE_MAGIC, sizeof head.magic);
    memcpy(out->data, &head, sizeof head);
    return salt;
}

void checkpoint_file_add_entry(buffer_t *out, const char *path, const plan_t *plan, uint64_t salt,
                               const journal_entry_t *entry)
{
    arena_t arena = {0};
    journal_entry_t stored = *entry;
    if (entry->event.has_add) {
        scripts_t scripts;
        buffer_t encoded = {0};
        portable_store_event(&arena, path, plan->folder, &stored.event, &scripts);
        stored.has_scripts = true;
        stored.scripts.items = scripts.items;
        stored.scripts.count = scripts.count;
        stored.has_seal = plan->seal_key != NULL;
        stored.seal = seal_make(plan->seal_key, &arena, encode_event(&stored, &encoded));
        buffer_release(&encoded);
    }
    records_add_entry(out, salt, &stored);
    arena_release(&arena);
}
