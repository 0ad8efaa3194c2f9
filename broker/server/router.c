#include "broker/server/router.h"

#include "broker/server/intake.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    /* Up to here an oversized frame is read, so that it can be refused with a reason. Beyond, ZeroMQ hangs up. */
    HANG_UP_BYTES = 8 * FRAME_MAX_BYTES,
    INCOMING_BACKLOG = 8,
    LINGER_MS = 500,
    /* Longer than a tick of the kernel's. A shorter wait has the hardware's timer set anew, and then back, which in a
     * virtual machine costs as much as the rest of a turn. */
    PATIENCE_MS = 5,
    LISTEN_BACKLOG = 4096,
};

bool router_set(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

void *router_open(void *context, const char *endpoint, int backlog, problem_t *problem)
{
    void *socket = zmq_socket(context, ZMQ_ROUTER);
    int64_t limit = HANG_UP_BYTES;
    if (socket && router_set(socket, ZMQ_ROUTER_MANDATORY, 1) && router_set(socket, ZMQ_SNDHWM, backlog) &&
        router_set(socket, ZMQ_RCVHWM, INCOMING_BACKLOG) && router_set(socket, ZMQ_RCVTIMEO, PATIENCE_MS) &&
        router_set(socket, ZMQ_LINGER, LINGER_MS) && router_set(socket, ZMQ_BACKLOG, LISTEN_BACKLOG) &&
        zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &limit, sizeof limit) == 0 && zmq_bind(socket, endpoint) == 0) {
        return socket;
    }
    problem_write(problem, "cannot listen on %s: %s", endpoint, zmq_strerror(errno));
    if (socket) {
        zmq_close(socket);
    }
    return NULL;
}

bool router_receive(void *socket, bool patient, delivery_t *out)
{
    int size = zmq_recv(socket, out->route.id, sizeof out->route.id, patient ? 0 : ZMQ_DONTWAIT);
    if (size < 0) {
        return false;
    }
    out->route.size = (unsigned char)size;
    out->parts = 0;
    zmq_msg_init(&out->body);
    do {
        while (zmq_msg_recv(&out->body, socket, ZMQ_DONTWAIT) < 0 && errno == EINTR) {
        }
        out->parts++;
    } while (zmq_msg_more(&out->body));
    intake_note_message(&out->body);
    return true;
}

bytes_t delivery_bytes(delivery_t *self)
{
    return (bytes_t){zmq_msg_data(&self->body), zmq_msg_size(&self->body)};
}

bool delivery_is_knock(delivery_t *self)
{
    return self->parts == 1 && zmq_msg_size(&self->body) == 0;
}

bool router_check_size(size_t size, size_t limit, problem_t *problem)
{
    return size <= limit || problem_set(problem, "a frame of %zu bytes is too large; the limit is %zu", size, limit);
}

bool delivery_read_up_to(delivery_t *self, size_t limit, arena_t *arena, frame_t *out, problem_t *problem)
{
    bytes_t encoded = delivery_bytes(self);
    if (self->parts != 1) {
        return problem_set(problem, "a frame has one part, and this has %zu", self->parts);
    }
    arena_reset(arena);
    return router_check_size(encoded.size, limit, problem) && frame_decode(arena, encoded, out, problem);
}

bool delivery_read(delivery_t *self, arena_t *arena, frame_t *out, problem_t *problem)
{
    return delivery_read_up_to(self, FRAME_MAX_BYTES, arena, out, problem);
}

router_result_t router_send(void *socket, const route_t *route, bytes_t frame)
{
    while (zmq_send(socket, route->id, route->size, ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0) {
        if (errno != EINTR) {
            return errno == EAGAIN ? ROUTER_FULL : ROUTER_GONE;
        }
    }
    while (zmq_send(socket, frame.data, frame.size, ZMQ_DONTWAIT) < 0 && errno == EINTR) {
    }
    return ROUTER_SENT;
}

router_result_t router_say(void *socket, const route_t *route, content_t content)
{
    buffer_t encoded = {0};
    frame_encode(&encoded, content);
    router_result_t result = router_send(socket, route, buffer_bytes(&encoded));
    buffer_release(&encoded);
    return result;
}

int route_compare(const route_t *a, const route_t *b)
{
    return a->size != b->size ? a->size - b->size : memcmp(a->id, b->id, a->size);
}

bool frame_check_protocol(const frame_t *frame, problem_t *problem)
{
    int64_t version = value_int_or(value_get(&frame->fields, "protocol"), PROTOCOL_VERSION);
    return version == PROTOCOL_VERSION ||
           problem_set(problem, "protocol version %" PRId64 " is not supported; this environment speaks version %d",
                       version, PROTOCOL_VERSION);
}
