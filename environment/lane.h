/* Takes the turns of loaded agents on one thread. Their mail and their messages stay structs. A message that is not
 * plainly valid is encoded, and read as a process's would be, so that it earns the same error. */
#pragma once

#include "agents/configuration.h"
#include "agents/logger.h"
#include "broker/core/drafts.h"

enum { LANE_KNOWN_TYPES = 64 };

/* A zeroed lane_t is ready. */
typedef struct {
    /* A role has its own copy of each type. This remembers which of the ontology's concepts has the same layout. */
    struct {
        const type_t *own;
        const type_t *concept;
    } known[LANE_KNOWN_TYPES];
    pool_t *pool;
    arena_t turn_arena;
    arena_t round_arena; /* has the memories that were answered */
    buffer_t memory;
    buffer_t encoded;
    buffer_t log; /* for each line, the agent's name and the text, both terminated */

    drafts_t drafts; /* of the turn under way */
    size_t frame_size;
    bool is_unreadable;
    bool keeps_frame; /* set it for lane_encode_answer() */
    buffer_t outbox;
    size_t outbox_count;
    problem_t *problem;
} lane_t;

/* Answers an awaited agent, whose instance has been prepared. After a failure it is still awaited. */
bool lane_play(lane_t *self, broker_t *broker, size_t index, const muster_role_t *role, const instance_t *instance,
               problem_t *problem);

/* The `done` frame in which a process would have given the answer that the lane has just accepted. It lasts until the
 * lane is next used. */
bytes_t lane_encode_answer(lane_t *self, const broker_t *broker, size_t index);

/* Passes on the lines that the roles have logged. */
void lane_flush_log(lane_t *self, const logger_t *logger);

/* Call it when the lane's answers have been applied. */
static inline void lane_begin_round(lane_t *self, pool_t *pool)
{
    self->pool = pool;
    arena_reset(&self->round_arena);
}

void lane_release(lane_t *self);
