/* Lets other machines connect, over TCP with CURVE encryption. Only known keys are admitted. */
#pragma once

#include "broker/server/driver/router.h"

/* A zeroed curve_t admits nobody. */
typedef struct {
    void *requests; /* ZeroMQ asks here about each key; poll it */
    const link_setup_t *setup;
    char endpoint[300]; /* with the port filled in */
    char last_refused[41];
} curve_t;

/* Makes `socket`, whose local address is bound already, listen on `setup->listen` too. */
bool curve_open(curve_t *self, void *context, void *socket, const link_setup_t *setup, problem_t *problem);

/* Answers one request. Returns the key if it was refused and differs from the last that was, else NULL. */
const char *curve_answer(curve_t *self);

/* The names that a frame's key may take; NULL for a peer on this machine. */
const link_grant_t *curve_grant(const curve_t *self, zmq_msg_t *body);

void curve_close(curve_t *self);
