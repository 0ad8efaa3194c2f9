#include "launch/cli/tap_client.h"

#include "agents/dealer.h"
#include "broker/link/folder.h"
#include "concepts/wire.h"
#include "launch/cli/ending.h"
#include "ontology/codec.h"
#include "ontology/incoming.h"
#include "ontology/message_codec.h"
#include "ontology/unpack.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/clock.h>
#include <stdlib.h>

enum { POLL_MS = 100 };

/* After a silence the client asks the tap how far it has come, in case the last frames were dropped. */
static const double ask_seconds = 0.5;

struct tap_client {
    call_t *call;
    deployment_t deployment;
    dealer_t *dealer;
    control_tap_t handshake;
    const control_tapped_t *run;
    listing_t agents;
    int64_t last_id;
    int64_t tick;
    words_t unread; /* subjects whose contents are not decoded */
    cursor_t batch; /* the messages not given out yet, within the dealer's last frame */
    arena_t arena;  /* for one event */
    double ask_at;
    double gone_at; /* when the deployment was first seen to have ended; 0 until then */
    bool ended;
    value_t last_status;
};

tap_client_t *tap_client_open(call_t *call, const deployment_t *deployment)
{
    dealer_t *dealer = dealer_new(folder_endpoint(call->arena, deployment->folder, FOLDER_TAP), NULL, call->problem);
    if (!dealer) {
        return NULL;
    }
    tap_client_t *self = alloc_zeroed(1, sizeof *self);
    *self = (tap_client_t){
        .call = call, .deployment = *deployment, .dealer = dealer, .handshake.protocol = PROTOCOL_VERSION};
    return self;
}

void tap_client_set_breakpoint(tap_client_t *self, const control_breakpoint_t *breakpoint)
{
    self->handshake.has_breakpoint = true;
    self->handshake.breakpoint = *breakpoint;
}

void tap_client_skip_contents(tap_client_t *self, words_t subjects)
{
    self->unread = subjects;
}

/* Everything up to `id` has been sent. */
static tap_event_t catch_up(tap_client_t *self, int64_t id)
{
    int64_t missed = self->run ? id - self->last_id : 0;
    self->last_id = id > self->last_id ? id : self->last_id;
    return (tap_event_t){.kind = missed > 0 ? TAP_MISSED : TAP_QUIET, .count = missed};
}

static bool read_message(tap_client_t *self, cursor_t *cursor, tap_event_t *event)
{
    const unsigned char *start = cursor->next;
    problem_t *problem = self->call->problem;
    unpacker_t unpacker;
    unpacker_begin(&unpacker, &self->arena, bytes_between(start, cursor->end), UNPACK_LENIENT, problem);
    const wire_incoming_t *mail = unpack_next_shallow(&unpacker, WIRE_INCOMING_TYPE, "");
    if (!mail) {
        return problem_prefix(problem, "the tap sent a message that cannot be read: ");
    }
    *cursor = unpacker.cursor;
    bytes_t encoded = bytes_between(start, cursor->next);
    event->encoded = encoded;
    if (message_has_further_keys(encoded) || !words_contain(self->unread, mail->subject)) {
        return codec_decode(&self->arena, encoded, &event->whole, problem) &&
               message_read(&event->whole, &event->message, problem);
    }
    return incoming_open(mail, &event->message, problem);
}

static tap_event_t take_message(tap_client_t *self)
{
    tap_event_t event = {.kind = TAP_MESSAGE};
    cursor_t rest = self->batch;
    if (!read_message(self, &rest, &event)) {
        return (tap_event_t){.kind = TAP_FAILED};
    }
    if (event.message.id > self->last_id + 1) {
        return catch_up(self, event.message.id - 1);
    }
    self->batch = rest;
    if (event.message.id <= self->last_id) { /* a repeat, after a recovery */
        return (tap_event_t){.kind = TAP_QUIET};
    }
    self->last_id = event.message.id;
    self->tick = event.message.tick;
    return event;
}

static tap_event_t take_tapped(tap_client_t *self, const value_t *fields)
{
    int64_t tick = value_int_or(value_get(fields, "tick"), 0);
    self->tick = tick > self->tick ? tick : self->tick;
    tap_event_t event = catch_up(self, value_int_or(value_get(fields, "messages"), 0));
    const value_t *agents = value_get(fields, "agents");
    if (!self->run || (agents && agents->count > self->agents.count)) {
        value_t kept = value_clone(self->call->arena, fields);
        const control_tapped_t *run = bind_value(self->call->arena, CONTROL_TAPPED_TYPE, &kept);
        self->agents = listing_sort(self->call->arena, run->agents.items, run->agents.count);
        event.kind = self->run ? event.kind : TAP_ATTACHED;
        self->run = self->run ? self->run : run;
    }
    return event;
}

static tap_event_t end_with(tap_client_t *self, const value_t *status)
{
    self->ended = true;
    self->last_status = value_clone(self->call->arena, status);
    return catch_up(self, value_int_or(value_get(status, "messages"), 0));
}

static tap_event_t take_frame(tap_client_t *self, const frame_t *frame)
{
    const value_t *fields = &frame->fields;
    if (frame_is(frame, CONTROL_TAPPED_TYPE)) {
        return take_tapped(self, fields);
    }
    if (frame_is(frame, CONTROL_BROKE_TYPE)) {
        self->handshake.has_breakpoint = false;
        self->tick = value_int_or(value_get(fields, "tick"), 0);
        return (tap_event_t){.kind = TAP_BREAKPOINT, .count = value_int_or(value_get(fields, "id"), 0)};
    }
    if (frame_is(frame, CONTROL_ENDED_TYPE) && value_get(fields, "status")) {
        return end_with(self, value_get(fields, "status"));
    }
    if (frame_is(frame, WIRE_REFUSED_TYPE)) {
        problem_write(self->call->problem, "%s", value_text_or(value_get(fields, "reason"), "refused"));
        return (tap_event_t){.kind = TAP_FAILED};
    }
    if (frame_is(frame, WIRE_IDENTIFY_TYPE)) {
        dealer_say(self->dealer, control_tap_content(&self->handshake));
    }
    return (tap_event_t){.kind = TAP_QUIET};
}

/* A listener that had fallen behind has missed the last frame too, so the run's summary says how many there were. */
static tap_event_t take_silence(tap_client_t *self)
{
    double now = clock_now();
    if (self->gone_at > 0 && now - self->gone_at >= POLL_MS / 1000.0) {
        value_t summary = {0};
        ending_read_summary(&self->deployment, self->call->arena, &summary);
        tap_event_t event = end_with(self, &summary);
        self->last_status = (value_t){0};
        return event;
    }
    if (self->gone_at == 0 && !deployment_is_running(&self->deployment)) {
        self->gone_at = now;
    }
    if (self->run && now >= self->ask_at) {
        self->ask_at = now + ask_seconds;
        dealer_say(self->dealer, control_tap_content(&self->handshake));
    }
    return (tap_event_t){.kind = TAP_QUIET};
}

/* The messages are the frame's last entry, and are read as they are asked for. */
static bool take_batch(void *context, size_t count, cursor_t *cursor)
{
    (void)count;
    ((tap_client_t *)context)->batch = *cursor;
    cursor->next = cursor->end;
    return true;
}

static tap_event_t take_encoded(tap_client_t *self, bytes_t encoded)
{
    self->gone_at = 0;
    self->ask_at = clock_now() + ask_seconds;
    if (self->run && unpack_is_frame(CONTROL_TRAFFIC_TYPE, encoded)) {
        unpacker_t unpacker;
        unpacker_begin(&unpacker, &self->arena, encoded, UNPACK_LENIENT, self->call->problem);
        unpack_hook_t hook = {offsetof(control_traffic_t, messages), take_batch, self};
        return (tap_event_t){.kind = unpack_frame(&unpacker, CONTROL_TRAFFIC_TYPE, "", &hook) ? TAP_QUIET : TAP_FAILED};
    }
    frame_t frame;
    return frame_decode(&self->arena, encoded, &frame, self->call->problem) ? take_frame(self, &frame)
                                                                            : (tap_event_t){.kind = TAP_FAILED};
}

static tap_event_t receive(tap_client_t *self, int descriptor)
{
    bytes_t encoded;
    switch (dealer_receive_bytes(self->dealer, POLL_MS, descriptor, &encoded, self->call->problem)) {
    case DEALER_FRAME:
        return take_encoded(self, encoded);
    case DEALER_QUIET:
        return take_silence(self);
    default:
        return (tap_event_t){.kind = TAP_FAILED};
    }
}

tap_event_t tap_client_next(tap_client_t *self, int descriptor)
{
    arena_reset(&self->arena);
    tap_event_t event = cursor_left(&self->batch) > 0 ? take_message(self)
                        : self->ended                 ? (tap_event_t){.kind = TAP_ENDED, .whole = self->last_status}
                                                      : receive(self, descriptor);
    event.run = self->run;
    event.agents = self->agents;
    event.tick = self->tick;
    return event;
}

bool tap_client_has_more(const tap_client_t *self)
{
    return cursor_left(&self->batch) > 0 || self->ended;
}

void tap_client_destroy(tap_client_t **self)
{
    if (*self) {
        dealer_destroy(&(*self)->dealer);
        arena_release(&(*self)->arena);
        free(*self);
        *self = NULL;
    }
}
