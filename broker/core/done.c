#include "broker/core/done.h"

#include "broker/core/drafts.h"
#include "ontology/codec.h"
#include "ontology/conform.h"
#include "ontology/unpack.h"

#include <inttypes.h>

typedef struct {
    drafts_t drafts;
    problem_t *problem;
} outbox_reader_t;

static wire_done_t *read_frame(arena_t *arena, bytes_t encoded, const unpack_hook_t *hook, problem_t *problem)
{
    unpacker_t unpacker;
    unpacker_begin(&unpacker, arena, encoded, UNPACK_STRICT, problem);
    wire_done_t *done = unpack_frame(&unpacker, WIRE_DONE_TYPE, "", hook);
    return done && content_check(wire_done_content(done), "", NULL, problem) ? done : NULL;
}

static bool read_outbox(void *context, size_t count, cursor_t *cursor)
{
    outbox_reader_t *self = context;
    return drafts_read(&self->drafts, cursor, count, self->problem);
}

bool done_read(broker_t *broker, size_t index, bytes_t encoded, done_t *out, problem_t *problem)
{
    /* A peer can repeat a stale frame without end, so nothing here may last for the rest of the round. */
    arena_reset(&broker->frame_arena);
    outbox_reader_t reader = {{broker->plan, &broker->frame_arena, broker_name(broker, index)}, problem};
    unpack_hook_t hook = {offsetof(wire_done_t, outbox), read_outbox, &reader};
    const wire_done_t *done = read_frame(&broker->frame_arena, encoded, &hook, problem);
    *out = (done_t){.response = reader.drafts.response};
    if (!done || (done->outbox.kind == VALUE_BYTES && !problem_set(problem, "outbox: expected a list"))) {
        done_discard(out);
        return false;
    }
    out->epoch = done->epoch;
    out->tick = done->tick;
    out->round = done->round;
    out->response.memory = unpacked_bytes(&done->memory, "");
    out->response.has_wake = done->has_wake;
    out->response.wake = done->wake;
    return true;
}

void done_discard(done_t *self)
{
    envelope_drop_drafts(self->response.drafts);
    self->response.drafts = NULL;
}

bool done_check_memory(const plan_t *plan, bytes_t *memory, buffer_t *spare, problem_t *problem)
{
    if (!codec_check(*memory, "memory", spare, memory, problem)) {
        return false;
    }
    cursor_t cursor = cursor_over(*memory);
    value_t head;
    if (!cursor_take(&cursor, &head) || head.kind != VALUE_MAP) {
        return problem_set(problem, "memory: expected a map");
    }
    int64_t limit = plan->scenario->limits.memory_bytes;
    return memory->size <= (size_t)limit ||
           problem_set(problem, "memory: %zu bytes is above the limit of %" PRId64 " (limits.memory_bytes)",
                       memory->size, limit);
}

bool done_accept(broker_t *broker, size_t index, done_t *self, problem_t *problem)
{
    bytes_t *memory = &self->response.memory;
    if (memory->size > 0) {
        if (!done_check_memory(broker->plan, memory, &broker->encoded, problem)) {
            done_discard(self);
            return false;
        }
        memory->data = arena_copy(&broker->scratch, memory->data, memory->size);
    }
    broker_accept(broker, index, &self->response);
    return true;
}

bool broker_answer(broker_t *broker, size_t index, bytes_t encoded, problem_t *problem)
{
    done_t done;
    return done_read(broker, index, encoded, &done, problem) && done_accept(broker, index, &done, problem);
}

static bool decode_payload(arena_t *arena, value_t *payload, problem_t *problem)
{
    return payload->kind != VALUE_BYTES || codec_decode(arena, unpacked_bytes(payload, ""), payload, problem);
}

const wire_done_t *done_to_values(arena_t *arena, bytes_t encoded, problem_t *problem)
{
    wire_done_t *done = read_frame(arena, encoded, NULL, problem);
    return done && decode_payload(arena, &done->outbox, problem) && decode_payload(arena, &done->memory, problem) &&
                   conform_untyped(&done->memory, "memory", problem)
               ? done
               : NULL;
}
