/* Compresses blocks and appends them to a trace file. After a failure, `is_broken` is set. */
#pragma once

#include "broker/trace/block.h"

/* A position in the file. A recovery truncates the file to its checkpoint's position, and records the same ticks
 * again. */
typedef struct {
    int64_t size; /* 0 before the trace has begun */
    int64_t chunk;
} trace_place_t;

typedef struct {
    char *path;
    int descriptor;
    trace_place_t place;
    bool is_broken;
    struct ZSTD_CCtx_s *compressor;
    buffer_t payload, block;
} writer_t;

/* Cuts the file back to `place`. Close it even if this fails. */
bool writer_open(writer_t *self, const char *path, trace_place_t place, problem_t *problem);
void writer_close(writer_t *self);

bool writer_fail(writer_t *self, const char *cause, problem_t *problem);

bool writer_add_plain(writer_t *self, block_t block, bytes_t payload, problem_t *problem);

/* The payload is the pieces, one after another. It fills in the block's `link`. */
bool writer_add_compressed(writer_t *self, block_t block, const bytes_t *pieces, size_t count, bool ends_chunk,
                           problem_t *problem);

/* Adds the index, with `arrivals` as its link, and then the end block. */
bool writer_finish(writer_t *self, int64_t arrivals, block_t end, problem_t *problem);
