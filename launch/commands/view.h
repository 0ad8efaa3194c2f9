/* What `muster view` shares with `muster run --view`, which opens the port itself, so that a busy one is an error
 * before the run begins, and then starts `muster view` with the socket as LINK_DESCRIPTOR. */
#pragma once

#include "common/token.h"
#include "launch/cli/command.h"
#include "viewer/proxy.h"

#define VIEW_TOKEN_VARIABLE "MUSTER_VIEW_TOKEN"

#define FLAG_PORT \
    { \
        "port", "N", "The viewer's port (default: the first free one from 7460)" \
    }

#define FLAG_PROXY_URL \
    { \
        "proxy-url", "URL", "The address at which a proxy serves the viewer; {port} stands for its port" \
    }

typedef struct {
    int listener;
    token_t token;
    const char *url;
    proxy_t proxy;
} view_address_t;

/* Listens on the call's --port. Returns an exit status. */
int view_listen(call_t *call, view_address_t *out);
