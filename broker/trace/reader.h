/* Reads a trace a tick at a time, from any tick. It holds the index and one tick, however long the trace is. */
#pragma once

#include "broker/trace/listing.h"
#include "common/seal.h"
#include "concepts/trace.h"

typedef struct trace trace_t;

typedef struct {
    const char *path;
    const trace_opening_t *opening; /* with all the entries, also those that were added later */
    listing_t listing;              /* the same entries */
    size_t first_entries;           /* how many of the opening's were there as the recording began */
    bool complete;                  /* the run ended it; otherwise it reaches to its last whole tick */
    int64_t last_tick;              /* the last that can be read; below the first if there is none */
    int64_t end_tick;               /* how many ticks were completed */
    int64_t size;                   /* of the file, as it was opened */
    size_t blocks_read;
    int version;
    bool has_unsealed_changes; /* among those read since trace_check_seals() */
} trace_facts_t;

trace_t *trace_open(const char *path, problem_t *problem);
const trace_facts_t *trace_facts(const trace_t *self);

/* The warning to show for a trace that is not complete. */
void trace_describe_cut(const trace_t *self, problem_t *out);

/* From now on, notes whether the changes that are read have the seal of `key`. With NULL, none has. */
void trace_check_seals(trace_t *self, const seal_key_t *key);

/* The next tick read is `tick`, or the first if that is later. */
void trace_seek(trace_t *self, int64_t tick);

/* The next tick read has a keyframe, and is no later than `tick`. */
void trace_seek_keyframe(trace_t *self, int64_t tick);

/* The next tick read is no later than that of message `id`, and at most a chunk before it. Seeks to rising
 * ids read no block twice. */
void trace_seek_message(trace_t *self, int64_t id);

typedef enum { TRACE_TICK, TRACE_END, TRACE_CORRUPT } trace_result_t;

/* The records of one tick as one, in today's form whatever the trace's version. It lasts until the next call. */
trace_result_t trace_next(trace_t *self, const trace_record_t **out, problem_t *problem);

/* What commands did before that tick began. Its scene and its metrics show the run after them. */
typedef struct {
    size_t memories; /* how many of the tick's list they account for */
    size_t turnovers;
    bytes_t metrics_before;
} trace_prelude_t;

const trace_prelude_t *trace_prelude(const trace_t *self);

/* Decodes one of the parts that a trace keeps as bytes. Empty ones are an empty map. */
bool trace_decode(const trace_t *self, arena_t *arena, bytes_t encoded, value_t *out, problem_t *problem);

/* The same for a message. `whole` has its notes too. */
bool trace_decode_message(const trace_t *self, arena_t *arena, bytes_t encoded, message_t *out, value_t *whole,
                          problem_t *problem);

void trace_destroy(trace_t **self);
