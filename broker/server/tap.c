#include "broker/server/tap.h"

#include "concepts/control.h"
#include "ontology/codec.h"

#include <muster/bind.h>

enum { BATCH_BYTES = 64 << 10 };
static const double batch_seconds = 0.01;

static void broadcast(tap_t *self, bytes_t frame)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->listener_count; i++) {
        if (self->driver->send(self->driver->context, CHANNEL_TAP, &self->listeners[i].route, frame) == SEND_GONE) {
            arena_release(&self->listeners[i].arena);
        } else {
            self->listeners[kept++] = self->listeners[i];
        }
    }
    self->listener_count = kept;
}

/* Even an empty batch has its use, since sending is how listeners that have gone are found. */
static void send_batch(tap_t *self)
{
    buffer_t frame = {0};
    codec_begin_map(&frame, 2);
    codec_entry(&frame, "frame", value_string(CONTROL_TRAFFIC_TYPE->name));
    codec_string(&frame, "messages");
    codec_begin_list(&frame, self->message_count);
    buffer_append(&frame, self->messages.data, self->messages.size);
    broadcast(self, buffer_bytes(&frame));
    buffer_release(&frame);
    buffer_clear(&self->messages);
    self->message_count = 0;
}

void tap_flush(tap_t *self)
{
    if (self->message_count > 0) {
        send_batch(self);
    }
}

void tap_add(tap_t *self, bytes_t annotated)
{
    if (self->message_count++ == 0) {
        self->flush_at = driver_now(self->driver) + batch_seconds;
    }
    buffer_append(&self->messages, annotated.data, annotated.size);
    if (self->messages.size >= BATCH_BYTES) {
        send_batch(self);
    }
}

/* It keeps copies of the names, since a `set` replaces the scenario. */
static listing_t list_agents(tap_t *self)
{
    const plan_t *plan = self->broker->plan;
    size_t count = plan->scenario->agents.count;
    if (self->agents.count != count) {
        arena_t *arena = &self->agents_arena;
        arena_reset(arena);
        listed_entry_t *entries = plan_list_entries(plan, arena);
        for (listed_entry_t *entry = entries; entry < entries + count; entry++) {
            entry->name = arena_string(arena, entry->name);
            entry->role = arena_string(arena, entry->role);
            entry->team = entry->team ? arena_string(arena, entry->team) : NULL;
        }
        self->agents = listing_sort(arena, entries, count);
    }
    return self->agents;
}

static bool hits(tap_t *self, listener_t *listener, const message_t *message)
{
    listener->filter.agents = list_agents(self);
    arena_t arena = {0};
    message_t whole = *message;
    whole.fields = message_fields(&arena, message);
    bool passes = filter_passes(&listener->filter, &whole);
    arena_release(&arena);
    return passes;
}

void tap_try_breakpoints(tap_t *self, const message_t *message)
{
    for (listener_t *listener = self->listeners; listener < self->listeners + self->listener_count; listener++) {
        if (listener->armed && hits(self, listener, message) &&
            !(listener->skips_routine && ontology_find(&self->broker->plan->ontology, message->subject)->routine)) {
            listener->armed = false;
            listener->hit = message->id;
            self->has_hit = true;
        }
    }
}

static bool awaits_pause(const listener_t *listener)
{
    return listener->hit > 0 && !listener->has_paused;
}

bool tap_wants_pause(tap_t *self)
{
    if (!self->has_hit) {
        return false;
    }
    send_batch(self);
    self->has_hit = false;
    for (size_t i = 0; i < self->listener_count; i++) {
        self->has_hit = self->has_hit || awaits_pause(&self->listeners[i]);
    }
    return self->has_hit;
}

static void tell_hit(tap_t *self, const listener_t *listener)
{
    control_broke_t broke = {listener->hit, listener->paused_at};
    transport_send(self->driver, CHANNEL_TAP, &listener->route, control_broke_content(&broke));
}

void tap_tell_paused(tap_t *self, int64_t tick)
{
    self->has_hit = false;
    for (listener_t *listener = self->listeners; listener < self->listeners + self->listener_count; listener++) {
        if (awaits_pause(listener)) {
            listener->has_paused = true;
            listener->paused_at = tick;
            tell_hit(self, listener);
        }
    }
}

static control_tapped_t describe_run(const broker_t *broker, arena_t *arena)
{
    control_tapped_t tapped = {
        .tick = broker->tick,
        .messages = broker->messages,
        .agents = {plan_list_entries(broker->plan, arena), broker->plan->scenario->agents.count}};
    tapped.subjects.items = ontology_subjects(&broker->plan->ontology, arena, false, &tapped.subjects.count);
    tapped.routine.items = ontology_subjects(&broker->plan->ontology, arena, true, &tapped.routine.count);
    return tapped;
}

void tap_tell_added(tap_t *self)
{
    if (self->listener_count == 0) {
        return;
    }
    tap_flush(self);
    arena_t arena = {0};
    control_tapped_t tapped = describe_run(self->broker, &arena);
    frame_encode(&self->messages, control_tapped_content(&tapped));
    broadcast(self, buffer_bytes(&self->messages));
    buffer_clear(&self->messages);
    arena_release(&arena);
}

static bool arm(listener_t *listener, const value_t *fields, problem_t *problem)
{
    value_t kept = value_clone(&listener->arena, fields);
    const control_tap_t *tap = bind_checked(&listener->arena, CONTROL_TAP_TYPE, &kept, "", problem);
    if (!tap || !tap->has_breakpoint) {
        return tap != NULL;
    }
    const control_breakpoint_t *breakpoint = &tap->breakpoint;
    listener->armed = true;
    listener->skips_routine = breakpoint->skips_routine;
    listener->filter =
        (filter_t){.has_ticks = true, .first_tick = breakpoint->first_tick, .last_tick = breakpoint->last_tick};
    for (size_t i = 0; i < FILTER_KINDS && i < breakpoint->patterns.count; i++) {
        listener->filter.patterns[i] =
            (words_t){breakpoint->patterns.items[i].items, breakpoint->patterns.items[i].count};
    }
    return filter_set_conditions(&listener->filter, &listener->arena,
                                 (words_t){breakpoint->where.items, breakpoint->where.count}, problem);
}

static bool admit(tap_t *self, const route_t *route, const frame_t *frame, problem_t *problem)
{
    if (!frame_is(frame, CONTROL_TAP_TYPE)) {
        return problem_set(problem, "the tap takes no \"%.64s\" frame", frame->name);
    }
    if (!frame_check_protocol(frame, problem)) {
        return false;
    }
    send_batch(self);
    listener_t *listener = self->listeners;
    while (listener < self->listeners + self->listener_count && route_compare(&listener->route, route) != 0) {
        listener++;
    }
    if (listener == self->listeners + TAP_MAX_LISTENERS) {
        return problem_set(problem, "the tap has its limit of %d listeners", TAP_MAX_LISTENERS);
    }
    if (listener == self->listeners + self->listener_count) {
        self->listener_count++;
        *listener = (listener_t){.route = *route};
    }
    if (!value_get(&frame->fields, "breakpoint")) {
        return true;
    }
    if (listener->has_paused) { /* it still asks, so it has missed the `broke` frame */
        tell_hit(self, listener);
    }
    return listener->filter.has_ticks || arm(listener, &frame->fields, problem);
}

void tap_receive(tap_t *self, const delivery_t *delivery)
{
    arena_t arena = {0};
    frame_t frame;
    problem_t problem;
    if (delivery_read(delivery, FRAME_MAX_BYTES, &arena, &frame, &problem) &&
        admit(self, &delivery->route, &frame, &problem)) {
        control_tapped_t tapped = describe_run(self->broker, &arena);
        transport_send(self->driver, CHANNEL_TAP, &delivery->route, control_tapped_content(&tapped));
    } else {
        wire_refused_t refused = {problem.text, true};
        transport_send(self->driver, CHANNEL_TAP, &delivery->route, wire_refused_content(&refused));
    }
    arena_release(&arena);
}

void tap_tell_end(tap_t *self, value_t status)
{
    tap_flush(self);
    frame_encode(&self->messages, control_ended_content(&(control_ended_t){status}));
    broadcast(self, buffer_bytes(&self->messages));
    buffer_clear(&self->messages);
}

void tap_release(tap_t *self)
{
    for (size_t i = 0; i < self->listener_count; i++) {
        arena_release(&self->listeners[i].arena);
    }
    buffer_release(&self->messages);
    arena_release(&self->agents_arena);
}
