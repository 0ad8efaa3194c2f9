#include "broker/server/driver/router.h"

#include "broker/server/driver/intake.h"

#include <errno.h>

enum {
    /* Up to here an oversized frame is read, so that it can be refused with a reason. Beyond, ZeroMQ hangs up. */
    HANG_UP_BYTES = 8 * FRAME_MAX_BYTES,
    INCOMING_BACKLOG = 8,
    LINGER_MS = 500,
    /* Longer than the kernel's timer tick. A shorter wait makes the kernel reprogram the hardware timer twice, which
     * in a virtual machine costs as much as the rest of a turn. */
    WAIT_MS = 5,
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
        router_set(socket, ZMQ_RCVHWM, INCOMING_BACKLOG) && router_set(socket, ZMQ_RCVTIMEO, WAIT_MS) &&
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

bool router_receive(void *socket, bool waits, delivery_t *out, zmq_msg_t *body)
{
    int size = zmq_recv(socket, out->route.id, sizeof out->route.id, waits ? 0 : ZMQ_DONTWAIT);
    if (size < 0) {
        return false;
    }
    out->route.size = (unsigned char)size;
    size_t parts = 0;
    zmq_msg_init(body);
    do {
        while (zmq_msg_recv(body, socket, ZMQ_DONTWAIT) < 0 && errno == EINTR) {
        }
        parts++;
    } while (zmq_msg_more(body));
    intake_note_message(body);
    out->frame = (bytes_t){zmq_msg_data(body), zmq_msg_size(body)};
    out->extra_parts = parts - 1;
    out->grant = NULL;
    return true;
}

send_result_t router_send(void *socket, const route_t *route, bytes_t frame)
{
    while (zmq_send(socket, route->id, route->size, ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0) {
        if (errno != EINTR) {
            return errno == EAGAIN ? SEND_FULL : SEND_GONE;
        }
    }
    while (zmq_send(socket, frame.data, frame.size, ZMQ_DONTWAIT) < 0 && errno == EINTR) {
    }
    return SEND_OK;
}
