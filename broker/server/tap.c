#include "broker/server/tap.h"

#include "common/clock.h"
#include "concepts/control.h"
#include "ontology/codec.h"

enum { BATCH_BYTES = 64 << 10 };
static const double batch_seconds = 0.01;

static void broadcast(tap_t *self, bytes_t frame)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->listener_count; i++) {
        if (router_send(self->socket, &self->listeners[i], frame) != ROUTER_GONE) {
            self->listeners[kept++] = self->listeners[i];
        }
    }
    self->listener_count = kept;
}

static void send_batch(tap_t *self)
{
    buffer_t frame = {0};
    codec_begin_map(&frame, 3);
    codec_entry(&frame, "frame", value_string(CONTROL_TRAFFIC_TYPE->name));
    codec_string(&frame, "messages");
    codec_begin_list(&frame, self->message_count);
    buffer_append(&frame, self->messages.data, self->messages.size);
    codec_string(&frame, "losses");
    codec_begin_list(&frame, self->loss_count);
    buffer_append(&frame, self->losses.data, self->losses.size);
    broadcast(self, buffer_bytes(&frame));
    buffer_release(&frame);
    buffer_clear(&self->messages);
    buffer_clear(&self->losses);
    self->message_count = self->loss_count = 0;
}

void tap_flush(tap_t *self)
{
    if (self->message_count > 0) {
        send_batch(self);
    }
}

void tap_add(tap_t *self, int64_t id, bytes_t encoded, value_t lost)
{
    if (self->listener_count == 0) {
        return;
    }
    if (self->message_count++ == 0) {
        self->flush_at = clock_now() + batch_seconds;
    }
    buffer_append(&self->messages, encoded.data, encoded.size);
    if (lost.count > 0) {
        self->loss_count++;
        codec_begin_map(&self->losses, 2);
        codec_entry(&self->losses, "id", value_int(id));
        codec_entry(&self->losses, "receivers", lost);
    }
    if (self->messages.size >= BATCH_BYTES) {
        send_batch(self);
    }
}

static control_tapped_t describe_run(const broker_t *broker, arena_t *arena)
{
    const ontology_t *ontology = &broker->plan->ontology;
    size_t total = 0;
    for (size_t i = 0; i < ontology->count; i++) {
        total += ontology->vocabularies[i]->count;
    }
    control_tapped_t tapped = {.tick = broker->tick,
                               .messages = broker->messages,
                               .routine.items = ARENA_NEW(arena, const char *, total),
                               .subjects.items = ARENA_NEW(arena, const char *, total),
                               .agents = {ARENA_NEW(arena, const char *, broker->member_count), broker->member_count}};
    for (size_t i = 0; i < ontology->count; i++) {
        for (size_t j = 0; j < ontology->vocabularies[i]->count; j++) {
            const type_t *type = ontology->vocabularies[i]->types[j];
            if (type->performatives) {
                tapped.subjects.items[tapped.subjects.count++] = type->name;
            }
            if (type->routine) {
                tapped.routine.items[tapped.routine.count++] = type->name;
            }
        }
    }
    for (size_t i = 0; i < broker->member_count; i++) {
        tapped.agents.items[i] = broker_name(broker, i);
    }
    return tapped;
}

static bool admit(tap_t *self, const route_t *route, const frame_t *frame, problem_t *problem)
{
    if (!frame_is(frame, CONTROL_TAP_TYPE)) {
        return problem_set(problem, "the tap takes no \"%.64s\" frame", frame->name);
    }
    if (!frame_check_protocol(frame, problem)) {
        return false;
    }
    send_batch(self); /* even if empty, since sending is how listeners that have gone are found */
    for (size_t i = 0; i < self->listener_count; i++) {
        if (route_compare(&self->listeners[i], route) == 0) {
            return true;
        }
    }
    if (self->listener_count == TAP_MAX_LISTENERS) {
        return problem_set(problem, "the tap has its limit of %d listeners", TAP_MAX_LISTENERS);
    }
    self->listeners[self->listener_count++] = *route;
    return true;
}

void tap_serve(tap_t *self, const broker_t *broker)
{
    arena_t arena = {0};
    delivery_t delivery;
    for (size_t i = 0; i < TAP_MAX_LISTENERS && router_receive(self->socket, false, &delivery); i++) {
        frame_t frame;
        problem_t problem;
        if (delivery_is_knock(&delivery)) {
            router_say(self->socket, &delivery.route, wire_identify_content(&(wire_identify_t){0}));
        } else if (delivery_read(&delivery, &arena, &frame, &problem) &&
                   admit(self, &delivery.route, &frame, &problem)) {
            control_tapped_t tapped = describe_run(broker, &arena);
            router_say(self->socket, &delivery.route, control_tapped_content(&tapped));
        } else {
            router_say(self->socket, &delivery.route, wire_refused_content(&(wire_refused_t){problem.text, true}));
        }
        zmq_msg_close(&delivery.body);
    }
    arena_release(&arena);
}

void tap_close(tap_t *self)
{
    if (self->socket) {
        zmq_close(self->socket);
    }
    buffer_release(&self->messages);
    buffer_release(&self->losses);
    self->socket = NULL;
}
