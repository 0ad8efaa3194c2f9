/* The frames that arrive on the agents' socket. It takes each `hello` itself, and passes the others on. */
#pragma once

#include "broker/server/answers.h"
#include "broker/server/call_dispatch.h"
#include "broker/server/hosts.h"

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    const link_setup_t *setup;
    run_t *run;
    sessions_t *sessions;
    dispatch_t *dispatch;
    blame_t *blame;
    answers_t *answers;
    hosts_t *hosts;
    call_dispatch_t *calls;

    arena_t arena; /* lasts one frame */
} agent_socket_t;

/* True if it was a hello, and its connection now has a session. */
bool agent_socket_receive(agent_socket_t *self, const delivery_t *delivery);
