#include "broker/server/recheck.h"

#include "broker/core/done.h"
#include "common/difference.h"
#include "common/value_order.h"
#include "ontology/codec.h"

#include <muster/alloc.h>

#include <inttypes.h>

bool recheck_compare(bytes_t memory, int64_t wake, labelled_answer_t a, labelled_answer_t b, buffer_t *out)
{
    arena_t arena = {0};
    value_t unchanged = value_map(NULL, 0);
    if (memory.size > 0 && !(a.done->has_memory && b.done->has_memory)) {
        codec_decode(&arena, memory, &unchanged, &(problem_t){{0}});
    }
    const struct {
        const char *name;
        value_t a, b;
    } parts[] = {
        /* Some languages write a map's keys in another order each time, which does not matter in a message. */
        {"outbox", value_sorted(&arena, &a.done->outbox), value_sorted(&arena, &b.done->outbox)},
        {"memory", a.done->has_memory ? a.done->memory : unchanged, b.done->has_memory ? b.done->memory : unchanged},
        {"wake", value_int(a.done->has_wake ? a.done->wake : wake), value_int(b.done->has_wake ? b.done->wake : wake)},
    };
    bool differ = false;
    for (size_t i = 0; i < COUNT_OF(parts) && !differ; i++) {
        differ = !value_equal(&parts[i].a, &parts[i].b);
        if (differ) {
            buffer_add(out, parts[i].name);
            difference_describe(out, &parts[i].a, a.label, &parts[i].b, b.label);
        }
    }
    arena_release(&arena);
    return differ;
}

void recheck_keep_turn(recheck_t *self, const broker_t *broker, size_t index, uint64_t configuration)
{
    const broker_agent_t *agent = &broker->agents[index];
    self->is_wanted = self->is_wanted && !self->is_checked;
    self->has_turn = self->pending.bytes.size > self->pending.inbox_size;
    self->is_checked = false;
    self->tick = broker->tick;
    self->round = broker->round;
    self->configuration = configuration;
    self->wake = broker_standing_wake(agent);
    self->first = agent->first;
    self->changed_memory = agent->answer.memory.size > 0;
    if (self->changed_memory) {
        buffer_assign(&self->memory, buffer_bytes(&agent->memory));
    }
    exchange_t spare = {{self->kept.bytes.data, 0, self->kept.bytes.capacity}};
    self->kept = self->pending;
    self->pending = spare;
}

bool recheck_is_due(const recheck_t *self, const broker_t *broker, size_t index, uint64_t configuration)
{
    return self->is_wanted && self->has_turn && !self->is_checked && self->configuration == configuration &&
           !broker->agents[index].first;
}

turn_input_t recheck_input(const recheck_t *self, const broker_t *broker, size_t index)
{
    const broker_agent_t *agent = &broker->agents[index];
    return (turn_input_t){.tick = self->tick,
                          .round = self->round,
                          .stem = agent->stem,
                          .first = self->first,
                          .encoded_inbox = {self->kept.bytes.data, self->kept.inbox_size},
                          .memory = buffer_bytes(self->changed_memory ? &self->memory : &agent->memory)};
}

void recheck_judge(recheck_t *self, broker_t *broker, size_t index, const wire_done_t *second)
{
    arena_t arena = {0};
    buffer_t difference = {0};
    bytes_t answer = {self->kept.bytes.data + self->kept.inbox_size, self->kept.bytes.size - self->kept.inbox_size};
    const wire_done_t *first = done_to_values(&arena, answer, &(problem_t){{0}});
    if (first && recheck_compare(recheck_input(self, broker, index).memory, self->wake,
                                 (labelled_answer_t){first, "the first time"},
                                 (labelled_answer_t){second, "the second"}, &difference)) {
        const char *name = broker_name(broker, index);
        broker_fault(broker, FAULT_KIND_HIDDEN_STATE, name,
                     "%s keeps state outside its memory: given its turn of tick %" PRId64 " again, %s. Keep that state "
                     "in the memory, or mark the agent \"deterministic: false\"",
                     name, self->tick, buffer_text(&difference));
    }
    self->is_wanted = false;
    self->is_checked = true;
    buffer_release(&difference);
    arena_release(&arena);
}

void recheck_release(recheck_t *self)
{
    buffer_release(&self->pending.bytes);
    buffer_release(&self->memory);
    buffer_release(&self->kept.bytes);
}
