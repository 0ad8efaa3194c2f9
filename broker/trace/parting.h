/* Says how two runs differ in one message, one memory or another value. A replay and `muster diff` both do that. */
#pragma once

#include "broker/trace/reader.h"

/* One of the two runs. Its parts are decoded as those of `trace`. */
typedef struct {
    const trace_t *trace;
    const char *label; /* as in "in the trace" */
} side_t;

typedef struct {
    const char *kind; /* message, call, memory, command, setting or state */
    const char *text;
    int64_t id;           /* of the message or the call, or 0 */
    const char *agent;    /* this and the next may be NULL */
    const char *function; /* of a call */
    value_t values[2];    /* nil for what a side lacks */
} parting_t;

/* Either message may be empty, if only the other run has one. False if one is corrupt. */
bool parting_of_messages(arena_t *arena, const side_t sides[2], const bytes_t encoded[2], parting_t *out,
                         problem_t *problem);

bool parting_of_memories(arena_t *arena, const side_t sides[2], const char *agent, const bytes_t encoded[2],
                         parting_t *out, problem_t *problem);

/* For a memory that changes on one side only. */
parting_t parting_of_lone_memory(arena_t *arena, side_t side, const char *agent);

parting_t parting_of_digests(arena_t *arena, const side_t sides[2], uint64_t first, uint64_t second);

/* `path` names the two values, which are unequal. */
parting_t parting_of_values(arena_t *arena, const side_t sides[2], const char *kind, const char *path,
                            const value_t values[2]);
