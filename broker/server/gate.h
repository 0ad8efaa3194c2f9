/* The way in from other hosts: TCP under CURVE, for known keys alone, each bound to the names it may take. */
#pragma once

#include "broker/server/router.h"
#include "concepts/link.h"

/* A zeroed gate_t is shut. */
typedef struct {
    void *questions; /* ZeroMQ asks here about each key; poll it */
    const link_setup_t *setup;
    char endpoint[300]; /* with the port filled in */
    char last_refused[41];
} gate_t;

/* Makes `socket`, whose local address is bound already, listen on `setup->listen` too. */
bool gate_open(gate_t *self, void *context, void *socket, const link_setup_t *setup, problem_t *problem);

/* Answers one question. Returns the key if it was refused and differs from the last that was, else NULL. */
const char *gate_answer(gate_t *self);

/* The key that a frame came with; NULL for a local peer. */
const link_grant_t *gate_grant(const gate_t *self, delivery_t *delivery);

/* A local peer may take any name. */
bool grant_allows(const link_grant_t *grant, const char *agent);

void gate_close(gate_t *self);
