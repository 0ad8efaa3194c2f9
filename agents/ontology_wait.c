#include "agents/ontology_wait.h"

static void ask(ontology_wait_t *self, dealer_t *dealer)
{
    self->is_current = false;
    dealer_say(dealer, wire_describe_content(&(wire_describe_t){0}));
}

bool ontology_wait_may_greet(ontology_wait_t *self, dealer_t *dealer)
{
    self->owes_hello = self->role->script && !self->is_current;
    if (self->owes_hello) {
        ask(self, dealer);
    }
    return !self->owes_hello;
}

bool ontology_wait_hold(ontology_wait_t *self, dealer_t *dealer, bytes_t frame, bool is_welcome)
{
    if (!self->role->script) {
        return false;
    }
    if (is_welcome && self->has_welcome && self->is_current) {
        ask(self, dealer);
    }
    self->has_welcome = self->has_welcome || is_welcome;
    if (!self->is_current) {
        buffer_append(&self->held, &frame.size, sizeof frame.size);
        buffer_append(&self->held, frame.data, frame.size);
    }
    return !self->is_current;
}

bool ontology_wait_learn(ontology_wait_t *self, bytes_t encoded, problem_t *problem)
{
    self->is_current = true;
    if (!self->role->script || bytes_equal(encoded, buffer_bytes(&self->ontology))) {
        return true;
    }
    buffer_assign(&self->ontology, encoded);
    arena_t arena = {0};
    frame_t frame;
    bool is_learnt = frame_decode(&arena, encoded, &frame, problem);
    if (is_learnt) {
        const wire_ontology_t *ontology = bind_value(&arena, WIRE_ONTOLOGY_TYPE, &frame.fields);
        is_learnt = self->role->script->learn(self->role, &ontology->concepts, problem);
    }
    arena_release(&arena);
    return is_learnt;
}

bytes_t ontology_wait_next_held(ontology_wait_t *self, size_t *offset)
{
    if (*offset == self->held.size) {
        buffer_clear(&self->held);
        return (bytes_t){0};
    }
    bytes_t frame = {self->held.data + *offset + sizeof frame.size};
    memcpy(&frame.size, self->held.data + *offset, sizeof frame.size);
    *offset += sizeof frame.size + frame.size;
    return frame;
}

void ontology_wait_release(ontology_wait_t *self)
{
    buffer_release(&self->ontology);
    buffer_release(&self->held);
}
