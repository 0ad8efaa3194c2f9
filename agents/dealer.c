#include "agents/dealer.h"

#include "common/address.h"

#include <errno.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

enum {
    RECONNECT_MS = 10,
    RECONNECT_MAX_MS = 100,
    HEARTBEAT_MS = 2000,
    HEARTBEAT_TIMEOUT_MS = 10000,
    LINGER_MS = 200,
    KEY_LENGTH = 40,
};

struct dealer {
    void *context;
    void *socket;
    void *monitor; /* under CURVE, to learn that the key was refused */
    zmq_msg_t received;
    arena_t arena;
    buffer_t encoded;
};

static bool set_int(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

static bool set_key(void *socket, int option, const char *key)
{
    return key && strlen(key) == KEY_LENGTH && zmq_setsockopt(socket, option, key, KEY_LENGTH + 1) == 0;
}

static bool secure(dealer_t *self, const dealer_keys_t *keys, problem_t *problem)
{
    if (!keys || !set_key(self->socket, ZMQ_CURVE_SERVERKEY, keys->server) ||
        !set_key(self->socket, ZMQ_CURVE_PUBLICKEY, keys->public) ||
        !set_key(self->socket, ZMQ_CURVE_SECRETKEY, keys->secret)) {
        return problem_set(problem, "tcp:// needs the server's key, a public key and a secret key, 40 characters each");
    }
    set_int(self->socket, ZMQ_HEARTBEAT_IVL, HEARTBEAT_MS);
    set_int(self->socket, ZMQ_HEARTBEAT_TIMEOUT, HEARTBEAT_TIMEOUT_MS);
    self->monitor = zmq_socket(self->context, ZMQ_PAIR);
    if (!self->monitor || zmq_socket_monitor(self->socket, "inproc://monitor", ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) != 0 ||
        zmq_connect(self->monitor, "inproc://monitor") != 0) {
        return problem_set(problem, "cannot watch a socket: %s", zmq_strerror(errno));
    }
    return true;
}

static bool open_socket(dealer_t *self, const char *endpoint, const dealer_keys_t *keys, problem_t *problem)
{
    self->context = zmq_ctx_new();
    self->socket = self->context ? zmq_socket(self->context, ZMQ_DEALER) : NULL;
    if (!self->socket) {
        return problem_set(problem, "cannot open a socket: %s", zmq_strerror(errno));
    }
    set_int(self->socket, ZMQ_IMMEDIATE, 1);
    set_int(self->socket, ZMQ_PROBE_ROUTER, 1);
    set_int(self->socket, ZMQ_RECONNECT_IVL, RECONNECT_MS);
    set_int(self->socket, ZMQ_RECONNECT_IVL_MAX, strncmp(endpoint, "ipc://", 6) == 0 ? 0 : RECONNECT_MAX_MS);
    set_int(self->socket, ZMQ_LINGER, LINGER_MS);
    set_int(self->socket, ZMQ_IPV6, address_needs_ipv6(endpoint));
    if (strncmp(endpoint, "tcp://", 6) == 0 && !secure(self, keys, problem)) {
        return false;
    }
    return zmq_connect(self->socket, endpoint) == 0 ||
           problem_set(problem, "cannot connect to %s: %s", endpoint, zmq_strerror(errno));
}

dealer_t *dealer_new(const char *endpoint, const dealer_keys_t *keys, problem_t *problem)
{
    dealer_t *self = alloc_zeroed(1, sizeof *self);
    zmq_msg_init(&self->received);
    if (!open_socket(self, endpoint, keys, problem)) {
        dealer_destroy(&self);
    }
    return self;
}

bool dealer_send(dealer_t *self, bytes_t frame)
{
    while (zmq_send(self->socket, frame.data, frame.size, ZMQ_DONTWAIT) < 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void dealer_say(dealer_t *self, content_t content)
{
    buffer_clear(&self->encoded);
    frame_encode(&self->encoded, content);
    dealer_send(self, buffer_bytes(&self->encoded));
}

dealer_result_t dealer_receive_bytes(dealer_t *self, long timeout_ms, int descriptor, bytes_t *out, problem_t *problem)
{
    /* An agent on a local socket has only that to wait for, and saves a system call by not polling. */
    bool blocks = timeout_ms < 0 && descriptor < 0 && !self->monitor;
    zmq_pollitem_t items[] = {
        {self->socket, 0, ZMQ_POLLIN, 0}, {self->monitor, -1, ZMQ_POLLIN, 0}, {NULL, descriptor, ZMQ_POLLIN, 0}};
    if (!blocks && zmq_poll(items, COUNT_OF(items), timeout_ms) > 0 && items[1].revents) {
        problem_write(problem, "the environment refused this key");
        return DEALER_FAILED;
    }
    if (zmq_msg_recv(&self->received, self->socket, blocks ? 0 : ZMQ_DONTWAIT) < 0) {
        return DEALER_QUIET;
    }
    *out = (bytes_t){zmq_msg_data(&self->received), zmq_msg_size(&self->received)};
    return DEALER_FRAME;
}

dealer_result_t dealer_receive(dealer_t *self, long timeout_ms, int descriptor, frame_t *out, problem_t *problem)
{
    bytes_t encoded;
    dealer_result_t result = dealer_receive_bytes(self, timeout_ms, descriptor, &encoded, problem);
    if (result != DEALER_FRAME) {
        return result;
    }
    arena_reset(&self->arena);
    return frame_decode(&self->arena, encoded, out, problem) ? DEALER_FRAME : DEALER_FAILED;
}

void dealer_destroy(dealer_t **self)
{
    dealer_t *dealer = *self;
    if (!dealer) {
        return;
    }
    zmq_msg_close(&dealer->received);
    if (dealer->monitor) {
        zmq_socket_monitor(dealer->socket, NULL, 0);
        zmq_close(dealer->monitor);
    }
    if (dealer->socket) {
        zmq_close(dealer->socket);
    }
    while (dealer->context && zmq_ctx_term(dealer->context) < 0 && errno == EINTR) {
    }
    arena_release(&dealer->arena);
    buffer_release(&dealer->encoded);
    free(dealer);
    *self = NULL;
}
