#include "broker/server/driver/curve.h"

#include <errno.h>
#include <string.h>

enum { KEY_BYTES = 32, KEY_LENGTH = 40, HEARTBEAT_MS = 1000, HEARTBEAT_TIMEOUT_MS = 4000 };

bool curve_open(curve_t *self, void *context, void *socket, const link_setup_t *setup, problem_t *problem)
{
    static const char domain[] = "muster";
    self->setup = setup;
    self->requests = zmq_socket(context, ZMQ_REP);
    size_t size = sizeof self->endpoint;
    /* A listener keeps the options that it was bound with, so the local one is not affected by these. */
    bool open = self->requests && setup->secret_key && router_set(self->requests, ZMQ_LINGER, 0) &&
                zmq_bind(self->requests, "inproc://zeromq.zap.01") == 0 && router_set(socket, ZMQ_CURVE_SERVER, 1) &&
                zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, setup->secret_key, strlen(setup->secret_key) + 1) == 0 &&
                zmq_setsockopt(socket, ZMQ_ZAP_DOMAIN, domain, strlen(domain)) == 0 &&
                router_set(socket, ZMQ_HEARTBEAT_IVL, HEARTBEAT_MS) &&
                router_set(socket, ZMQ_HEARTBEAT_TIMEOUT, HEARTBEAT_TIMEOUT_MS) &&
                router_set(socket, ZMQ_IPV6, strchr(setup->listen, '[') != NULL) &&
                zmq_bind(socket, setup->listen) == 0 &&
                zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, self->endpoint, &size) == 0;
    return open || problem_set(problem, "cannot listen on %s: %s", setup->listen, zmq_strerror(errno));
}

static const link_grant_t *find_grant(const curve_t *self, const char *key)
{
    for (size_t i = 0; i < self->setup->grants.count; i++) {
        if (strcmp(self->setup->grants.items[i].key, key) == 0) {
            return &self->setup->grants.items[i];
        }
    }
    return NULL;
}

/* The ZeroMQ Authentication Protocol (RFC 27): a request's second part is its id, and its seventh the client's key. */
const char *curve_answer(curve_t *self)
{
    enum { ID_PART = 1, KEY_PART = 6 };
    buffer_t id = {0};
    char key[KEY_LENGTH + 1] = "";
    size_t count = 0;
    zmq_msg_t part;
    zmq_msg_init(&part);
    for (bool more = true; more && zmq_msg_recv(&part, self->requests, ZMQ_DONTWAIT) >= 0; count++) {
        if (count == ID_PART) {
            buffer_append(&id, zmq_msg_data(&part), zmq_msg_size(&part));
        } else if (count == KEY_PART && zmq_msg_size(&part) == KEY_BYTES) {
            zmq_z85_encode(key, zmq_msg_data(&part), KEY_BYTES);
        }
        more = zmq_msg_more(&part);
    }
    zmq_msg_close(&part);
    bool known = find_grant(self, key) != NULL;
    const bytes_t reply[] = {bytes_of_string("1.0"),
                             buffer_bytes(&id),
                             bytes_of_string(known ? "200" : "400"),
                             bytes_of_string(known ? "OK" : "unknown key"),
                             bytes_of_string(known ? key : ""),
                             bytes_of_string("")};
    for (size_t i = 0, last = sizeof reply / sizeof *reply - 1; count > 0 && i <= last; i++) {
        zmq_send(self->requests, reply[i].data, reply[i].size, i < last ? ZMQ_SNDMORE : 0);
    }
    buffer_release(&id);
    if (known || count == 0 || strcmp(key, self->last_refused) == 0) {
        return NULL;
    }
    return memcpy(self->last_refused, key, sizeof key);
}

const link_grant_t *curve_grant(const curve_t *self, zmq_msg_t *body)
{
    static const link_grant_t nothing = {.key = ""};
    const char *key = self->requests ? zmq_msg_gets(body, "User-Id") : NULL;
    if (!key) {
        return NULL;
    }
    const link_grant_t *grant = find_grant(self, key);
    return grant ? grant : &nothing;
}

void curve_close(curve_t *self)
{
    if (self->requests) {
        zmq_close(self->requests);
    }
}
