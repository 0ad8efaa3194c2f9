/* The listening end of a socket. Nothing here waits for a peer. */
#pragma once

#include "ontology/frame.h"

#include <zmq.h>

/* One connection, as the ROUTER names it. Size 0 is none. */
typedef struct {
    unsigned char size;
    unsigned char id[255];
} route_t;

typedef struct {
    route_t route;
    zmq_msg_t body;
    size_t parts;
} delivery_t;

typedef enum { ROUTER_SENT, ROUTER_FULL, ROUTER_GONE } router_result_t;

/* `backlog` is how many frames may wait for one peer. NULL on failure. */
void *router_open(void *context, const char *endpoint, int backlog, problem_t *problem);

bool router_set(void *socket, int option, int value);

/* With `patient`, waits a few milliseconds for a frame. After true, the caller closes `out->body`. */
bool router_receive(void *socket, bool patient, delivery_t *out);

/* A peer announces each new connection with an empty frame. */
bool delivery_is_knock(delivery_t *self);

/* Refuses a frame that has several parts, is too large or is not a frame. */
bool delivery_read(delivery_t *self, arena_t *arena, frame_t *out, problem_t *problem);
bool delivery_read_up_to(delivery_t *self, size_t limit, arena_t *arena, frame_t *out, problem_t *problem);

bool router_check_size(size_t size, size_t limit, problem_t *problem);

bytes_t delivery_bytes(delivery_t *self);

router_result_t router_send(void *socket, const route_t *route, bytes_t frame);
router_result_t router_say(void *socket, const route_t *route, content_t content);

int route_compare(const route_t *a, const route_t *b);

/* Checks the `protocol` of a frame that opens a conversation. It comes before all else, since the other fields of
 * another version mean nothing here. */
bool frame_check_protocol(const frame_t *frame, problem_t *problem);
