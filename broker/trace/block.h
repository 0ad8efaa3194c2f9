/* The framing of a trace file: a head, then blocks that each carry their own checksum. */
#pragma once

#include <muster/buffer.h>
#include <muster/problem.h>
#include <stdint.h>

enum {
    TRACE_VERSION = 3,
    TRACE_FIRST_WITH_TODAYS_DIGEST = 3,
    TRACE_MAX_VALUES = 1 << 24, /* in a tick's own lists, and in each message, memory or scene */
    TRACE_MAX_AGENTS = 500000,  /* as a recording begins; a turn and two messages for each nearly fill a tick */
    BLOCK_HEADER_BYTES = 40,
    BLOCK_MAX_BYTES = 256 << 20, /* before compression, and after */
    INDEX_ENTRY_BYTES = 24,      /* a chunk's offset, tick and first message id */
};

typedef enum {
    BLOCK_OPENING = 'O',
    BLOCK_RECORD = 'R',
    BLOCK_ARRIVALS = 'A', /* is not compressed, and so can lie within a chunk */
    BLOCK_INDEX = 'I',    /* `link` is the offset of arrivals that list all entries, or 0 if none was added */
    BLOCK_END = 'E',      /* has no payload; `link` is the offset of the index, and `tick` the last one */
} block_kind_t;

typedef struct {
    block_kind_t kind;
    bool starts_chunk; /* it begins a new zstd frame */
    bool ends_tick;
    size_t size; /* of the payload */
    int64_t tick;
    int64_t first_id;
    int64_t link; /* of a record that starts a chunk: the offset of the chunk before, or 0 */
} block_t;

void block_write_head(buffer_t *out);

/* Checks the format and the version, and gives the offset of the first block. */
bool block_read_head(int descriptor, int64_t *offset, problem_t *problem);

/* Of a file whose head is sound. */
int block_read_version(int descriptor);

/* `block.size` is taken from the payload. */
void block_write(buffer_t *out, block_t block, bytes_t payload);

/* False for a block that is cut short or corrupt. With no `payload`, only the header is read, and is not checked. */
bool block_read(int descriptor, int64_t offset, block_t *out, buffer_t *payload);

/* Numbers are little-endian. */
void block_add_number(buffer_t *out, int64_t number);
int64_t block_number_at(const char *data);

/* Whether the file begins as a trace does. */
bool trace_is_at(const char *path);
