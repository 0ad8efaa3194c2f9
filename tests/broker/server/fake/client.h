/* A `muster` command. Like launch/cli/client.c, it sends its request again after each `identify`. */
#pragma once

#include "concepts/control.h"
#include "network.h"

typedef struct {
    peer_t peer;
    arena_t arena; /* all of its requests and replies last as long as the client */
    bool is_identified;
    const char *id;               /* of the request that awaits a reply, or NULL */
    buffer_t request;             /* encoded */
    const control_reply_t *reply; /* to the last request, once it has come */
    bool loses_next_reply;        /* with its connection */
    int64_t lost_replies;
} client_t;

void client_open(client_t *self, network_t *network, const char *name);
void client_close(client_t *self);

/* `request` is YAML, such as "{command: step, count: 3}", and gets `id` unless it has one. Returns its fields. */
value_t client_ask(client_t *self, const char *id, const char *request);

double client_due(const client_t *self);
void client_step(client_t *self);
