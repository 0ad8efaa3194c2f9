#include "broker/server/records.h"

#include "ontology/frame.h"

#include <endian.h>
#include <inttypes.h>
#include <muster/bind.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    uint64_t size;
    uint64_t checksum;
} header_t; /* little-endian */

static header_t header_of(uint64_t salt, bytes_t body)
{
    return (header_t){htole64(body.size), htole64(XXH3_64bits_withSeed(body.data, body.size, salt))};
}

/* It depends on its place, so that one inside an entry's own bytes is no mark. */
static header_t mark_at(uint64_t salt, size_t offset)
{
    uint64_t place = htole64(offset);
    return (header_t){0, htole64(XXH3_64bits_withSeed(&place, sizeof place, salt))};
}

void records_add_entry(buffer_t *out, uint64_t salt, const journal_entry_t *entry)
{
    buffer_append(out, &(header_t){0}, sizeof(header_t));
    size_t start = out->size;
    frame_encode(out, journal_entry_content(entry));
    header_t header = header_of(salt, (bytes_t){out->data + start, out->size - start});
    memcpy(out->data + start - sizeof header, &header, sizeof header);
}

void records_add_mark(buffer_t *out, uint64_t salt, size_t offset)
{
    header_t mark = mark_at(salt, offset);
    buffer_append(out, &mark, sizeof mark);
}

/* Whether a whole record lies at `offset`, of which at least a header's bytes are left. */
static bool read_record(bytes_t file, size_t offset, uint64_t salt, bytes_t *body)
{
    header_t header;
    memcpy(&header, file.data + offset, sizeof header);
    uint64_t size = le64toh(header.size);
    if (size > file.size - offset - sizeof header) {
        return false;
    }
    *body = (bytes_t){file.data + offset + sizeof header, size};
    return header.checksum == (size > 0 ? header_of(salt, *body) : mark_at(salt, offset)).checksum;
}

static bool has_mark_after(bytes_t file, size_t offset, uint64_t salt)
{
    static const uint64_t no_size = 0;
    for (offset++; offset + sizeof(header_t) <= file.size; offset++) {
        if (memcmp(file.data + offset, &no_size, sizeof no_size) == 0 &&
            read_record(file, offset, salt, &(bytes_t){0})) {
            return true;
        }
    }
    return false;
}

static bool add_entry(arena_t *arena, bytes_t body, buffer_t *entries, problem_t *problem)
{
    frame_t frame;
    journal_entry_t *entry = frame_decode(arena, body, &frame, problem)
                                 ? bind_checked(arena, JOURNAL_ENTRY_TYPE, &frame.fields, "", problem)
                                 : NULL;
    buffer_append(entries, &entry, entry ? sizeof entry : 0);
    return entry != NULL;
}

bool records_read(arena_t *arena, bytes_t file, size_t start, uint64_t salt, records_t *out, problem_t *problem)
{
    buffer_t entries = {0};
    size_t end = start;
    bool is_sound = true;
    for (bytes_t body; is_sound && file.size - end >= sizeof(header_t) && read_record(file, end, salt, &body);) {
        is_sound = body.size == 0 || add_entry(arena, body, &entries, problem) ||
                   problem_prefix(problem, "the journal's entry at byte %zu cannot be read: ", end);
        end += sizeof(header_t) + body.size;
    }
    *out = (records_t){.count = entries.size / sizeof *out->items, .end = end};
    out->items = arena_extend(arena, entries.data, out->count, sizeof *out->items);
    buffer_release(&entries);
    return is_sound && (!has_mark_after(file, end, salt) ||
                        problem_set(problem, "the journal is damaged at byte %zu, where it had been synced", end));
}

bool records_skip(records_t *self, int64_t sequence, problem_t *problem)
{
    while (self->count > 0 && (*self->items)->sequence <= sequence) {
        self->items++;
        self->count--;
    }
    for (size_t i = 0; i < self->count; i++) {
        if (sequence == INT64_MAX || self->items[i]->sequence != ++sequence) {
            return problem_set(problem, "the journal is damaged: its entry %" PRId64 " is missing", sequence);
        }
    }
    return true;
}
