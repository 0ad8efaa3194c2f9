#include "broker/server/journal.h"

#include "ontology/frame.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/file.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct {
    uint64_t size;
    uint64_t checksum;
} header_t;

static journal_entry_t *read_entry(journal_t *self, bytes_t saved)
{
    header_t header;
    if (saved.size - self->size < sizeof header) {
        return NULL;
    }
    memcpy(&header, saved.data + self->size, sizeof header);
    bytes_t body = {saved.data + self->size + sizeof header, header.size};
    frame_t frame;
    if (header.size > saved.size - self->size - sizeof header || XXH3_64bits(body.data, body.size) != header.checksum ||
        !frame_decode(&self->arena, body, &frame, &(problem_t){{0}})) {
        return NULL;
    }
    self->size += sizeof header + header.size;
    return bind_value(&self->arena, JOURNAL_ENTRY_TYPE, &frame.fields);
}

static void read_backlog(journal_t *self, bytes_t saved)
{
    journal_entry_t **entries = NULL;
    size_t capacity = 0;
    for (journal_entry_t *entry = read_entry(self, saved); entry; entry = read_entry(self, saved)) {
        if (entry->sequence > self->sequence) {
            entries = alloc_reserve(entries, &capacity, self->backlog_count + 1, sizeof *entries);
            entries[self->backlog_count++] = entry;
        }
    }
    self->backlog = arena_extend(&self->arena, entries, self->backlog_count, sizeof *entries);
    free(entries);
}

static bool cut_to_size(const journal_t *self)
{
    return ftruncate(self->descriptor, (off_t)self->size) == 0;
}

bool journal_open(journal_t *self, const char *path, int64_t sequence, problem_t *problem)
{
    *self =
        (journal_t){.descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), .sequence = sequence};
    self->path = arena_string(&self->arena, path);
    if (self->descriptor < 0) {
        return problem_set(problem, "cannot open %s: %s", path, strerror(errno));
    }
    buffer_t saved = {0};
    bool read = file_read(path, SSIZE_MAX, &saved, problem);
    read_backlog(self, buffer_bytes(&saved));
    buffer_release(&saved);
    return read && (cut_to_size(self) || problem_set(problem, "cannot write %s: %s", path, strerror(errno)));
}

bool journal_append(journal_t *self, journal_entry_t *entry, problem_t *problem)
{
    entry->sequence = self->sequence + 1;
    header_t header = {0};
    buffer_t record = {0};
    buffer_append(&record, &header, sizeof header);
    frame_encode(&record, journal_entry_content(entry));
    header.size = record.size - sizeof header;
    header.checksum = XXH3_64bits(record.data + sizeof header, header.size);
    memcpy(record.data, &header, sizeof header);
    bool written = file_write_all(self->descriptor, buffer_bytes(&record));
    if (written) {
        self->size += record.size;
        self->sequence++;
    } else {
        problem_write(problem, "cannot write %s: %s", self->path, strerror(errno));
        cut_to_size(self);
    }
    buffer_release(&record);
    return written;
}

const journal_entry_t *journal_take(journal_t *self)
{
    self->backlog_count--;
    self->sequence = (*self->backlog)->sequence;
    return *self->backlog++;
}

void journal_trim(journal_t *self)
{
    if (self->backlog_count == 0 && self->size > 0 && ftruncate(self->descriptor, 0) == 0) {
        self->size = 0;
    }
}

void journal_close(journal_t *self)
{
    if (self->path && self->descriptor >= 0) {
        close(self->descriptor);
    }
    arena_release(&self->arena);
    *self = (journal_t){0};
}
