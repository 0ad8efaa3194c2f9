#include "launch/sandbox/relay.h"

#include "concepts/wire.h"
#include "ontology/batch.h"
#include "ontology/codec.h"
#include "ontology/frame.h"
#include "ontology/unpack.h"

#include <errno.h>
#include <muster/alloc.h>
#include <string.h>
#include <zmq.h>

enum {
    BACKLOG = 8,
    RECONNECT_MS = 10,
    HANG_UP_BYTES = 8 * FRAME_MAX_BYTES, /* as in the environment */
    EARNED_BY_FRAME = 3,                 /* an `identify` may bring a `describe` and a `hello` */
    LEAST_TURN_BYTES = 48,               /* each of a `turns` may be answered alone */
    RECONNECTION_COST = 16,              /* more than the `identify` and the `welcome` that it brings would earn */
};

/* While a frame waits for room, no other is read. */
typedef struct {
    void *from, *to;
    zmq_msg_t frame;
    bool is_waiting;
} direction_t;

struct relay {
    relay_options_t options;
    direction_t up, down;
    bool is_connected;
    int64_t allowance; /* the frames that the agent may still send */
    arena_t arena;
};

static void *open_dealer(void *context)
{
    static const int options[][2] = {
        {ZMQ_SNDHWM, BACKLOG}, {ZMQ_RCVHWM, BACKLOG}, {ZMQ_RECONNECT_IVL, RECONNECT_MS},
        {ZMQ_LINGER, 0},       {ZMQ_IMMEDIATE, 1}, /* or a new environment would get no announcement */
    };
    void *socket = context ? zmq_socket(context, ZMQ_DEALER) : NULL;
    for (size_t i = 0; socket && i < COUNT_OF(options); i++) {
        zmq_setsockopt(socket, options[i][0], &options[i][1], sizeof(int));
    }
    return socket;
}

relay_t *relay_open(relay_options_t options, problem_t *problem)
{
    void *context = zmq_ctx_new();
    void *inner = open_dealer(context);
    void *outer = open_dealer(context);
    if (!inner || !outer || zmq_setsockopt(inner, ZMQ_MAXMSGSIZE, &(int64_t){HANG_UP_BYTES}, sizeof(int64_t)) != 0 ||
        zmq_setsockopt(outer, ZMQ_PROBE_ROUTER, &(int){1}, sizeof(int)) != 0 || zmq_bind(inner, options.inner) != 0) {
        problem_write(problem, "cannot listen on %s: %s", options.inner, zmq_strerror(errno));
        return NULL;
    }
    relay_t *self = alloc_zeroed(1, sizeof *self);
    *self = (relay_t){options, {inner, outer}, {outer, inner}, .allowance = RELAY_SPARE_FRAMES};
    zmq_msg_init(&self->up.frame);
    zmq_msg_init(&self->down.frame);
    return self;
}

static bytes_t frame_of(direction_t *direction)
{
    return (bytes_t){zmq_msg_data(&direction->frame), zmq_msg_size(&direction->frame)};
}

static void replace_frame(direction_t *direction, buffer_t *encoded)
{
    zmq_msg_close(&direction->frame);
    if (zmq_msg_init_size(&direction->frame, encoded->size) != 0) {
        alloc_failed();
    }
    memcpy(zmq_msg_data(&direction->frame), encoded->data, encoded->size);
    buffer_release(encoded);
}

/* Tells the agent, and drops its frame. */
static bool refuse(relay_t *self, const char *reason, bool is_fatal)
{
    buffer_t encoded = {0};
    frame_encode(&encoded, wire_refused_content(&(wire_refused_t){reason, is_fatal}));
    zmq_send(self->up.from, encoded.data, encoded.size, ZMQ_DONTWAIT);
    buffer_release(&encoded);
    return false;
}

/* The agent has no token that is good outside, and its process id means nothing there. */
static bool sign_hello(relay_t *self, value_t fields)
{
    arena_t *arena = &self->arena;
    const char *name = self->options.name;
    if (strcmp(value_text_or(value_get(&fields, "name"), ""), name) != 0) {
        return refuse(self, arena_format(arena, "this sandbox is that of %s, and can take no other name", name), true);
    }
    fields = value_with(arena, value_without(arena, fields, "pid"), "token", value_string(self->options.token));
    fields = value_with(arena, fields, "frame", value_string(WIRE_HELLO_TYPE->name));
    buffer_t encoded = {0};
    codec_encode(&encoded, &fields);
    replace_frame(&self->up, &encoded);
    return true;
}

/* Whether to pass the agent's frame on. The environment refuses an invalid one with its cause. */
static bool screen(relay_t *self)
{
    bytes_t encoded = frame_of(&self->up);
    frame_t frame;
    arena_reset(&self->arena);
    if (encoded.size > BATCH_MAX_BYTES || unpack_is_frame(WIRE_DONE_TYPE, encoded) ||
        unpack_is_frame(WIRE_ANSWERS_TYPE, encoded) || unpack_is_frame(WIRE_OUTCOME_TYPE, encoded) ||
        !frame_decode(&self->arena, encoded, &frame, &(problem_t){{0}})) {
        return true;
    }
    if (frame_is(&frame, WIRE_HELLO_TYPE)) {
        return sign_hello(self, frame.fields);
    }
    return frame_is(&frame, WIRE_DESCRIBE_TYPE) ||
           refuse(self,
                  arena_format(&self->arena, "unknown frame \"%.64s\"; an agent sends hello and done", frame.name),
                  false);
}

/* The environment hears nothing until the agent speaks. The connection then announces itself, as the agent's did. */
static bool take_from_agent(relay_t *self)
{
    bool has_parts = zmq_msg_more(&self->up.frame);
    while (zmq_msg_more(&self->up.frame)) {
        zmq_msg_recv(&self->up.frame, self->up.from, 0);
    }
    bool is_announcement = zmq_msg_size(&self->up.frame) == 0;
    self->allowance -= is_announcement ? RECONNECTION_COST : 1;
    if (!self->is_connected) {
        self->is_connected = zmq_connect(self->up.to, self->options.outer) == 0;
        if (is_announcement) {
            return false;
        }
    }
    return has_parts ? refuse(self, "a frame has one part, and this has more", false) : screen(self);
}

static void take_from_environment(relay_t *self)
{
    bytes_t frame = frame_of(&self->down);
    if (unpack_is_frame(WIRE_TURNS_TYPE, frame)) {
        self->allowance += (int64_t)(frame.size / LEAST_TURN_BYTES);
    } else if (!unpack_is_frame(WIRE_REFUSED_TYPE, frame) && !unpack_is_frame(WIRE_ONTOLOGY_TYPE, frame)) {
        self->allowance += EARNED_BY_FRAME;
    }
}

static bool receive(direction_t *direction, short events)
{
    return (events & ZMQ_POLLIN) && !direction->is_waiting &&
           zmq_msg_recv(&direction->frame, direction->from, ZMQ_DONTWAIT) >= 0;
}

static void pass_on(direction_t *direction)
{
    direction->is_waiting = direction->is_waiting && zmq_msg_send(&direction->frame, direction->to, ZMQ_DONTWAIT) < 0;
}

static zmq_pollitem_t poll_item(const direction_t *from_it, const direction_t *to_it)
{
    int events = (from_it->is_waiting ? 0 : ZMQ_POLLIN) | (to_it->is_waiting ? ZMQ_POLLOUT : 0);
    return (zmq_pollitem_t){from_it->from, 0, (short)events, 0};
}

bool relay_run(relay_t *self, int descriptor, problem_t *problem)
{
    while (self->allowance >= 0) {
        zmq_pollitem_t items[] = {
            poll_item(&self->up, &self->down), poll_item(&self->down, &self->up), {NULL, descriptor, ZMQ_POLLIN, 0}};
        zmq_poll(items, COUNT_OF(items), -1);
        if (items[2].revents) {
            return true;
        }
        if (receive(&self->up, items[0].revents)) {
            self->up.is_waiting = take_from_agent(self);
        }
        if (receive(&self->down, items[1].revents)) {
            take_from_environment(self);
            self->down.is_waiting = true;
        }
        pass_on(&self->up);
        pass_on(&self->down);
    }
    return problem_set(problem, "flooded the broker, with over %d frames that it was not asked for",
                       RELAY_SPARE_FRAMES);
}
