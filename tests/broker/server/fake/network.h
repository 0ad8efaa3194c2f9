/* The server's sockets and their peers, as ZeroMQ presents them. Each connection keeps its frames in order, and loses
 * the last of them when it drops. A peer then connects again, and announces itself with an empty frame. */
#pragma once

#include "broker/server/driver.h"
#include "timeline.h"

enum { PEER_HISTORY_LENGTH = 8 };

typedef struct peer peer_t;

typedef struct {
    const char *name;
    channel_t channel;
    peer_t *peer;   /* NULL once it has dropped */
    double gone_at; /* when the server's socket notices that */
} connection_t;

typedef struct {
    timeline_t *time;
    bool is_listening;
    queue_t to_server;
    connection_t *connections; /* connection n is at n - 1 */
    size_t connection_count;
    arena_t arena;
    int64_t repeated_frames;
    int64_t full_sends;
} network_t;

struct peer {
    network_t *network;
    const char *name;
    channel_t channel;
    uint32_t connection; /* 0 for none */
    double connect_at;
    queue_t inbox;
    double full_until; /* the server's sends fail until then */
    bool repeats_next; /* its next frame is sent twice */
    buffer_t history[PEER_HISTORY_LENGTH];
    size_t sent_count;
};

/* The server's side. After true, the caller frees `*packet`, in which the delivery's frame lies. */
send_result_t network_send(network_t *self, const route_t *route, bytes_t frame);
bool network_receive(network_t *self, channel_t *channel, delivery_t *delivery, packet_t **packet);

/* Drops every connection, as the environment's death does. */
void network_crash(network_t *self);
void network_release(network_t *self);

/* The peer must not move afterwards. */
void peer_open(peer_t *self, network_t *network, channel_t channel, const char *name);
void peer_close(peer_t *self);

/* When peer_connect() has something to do, which is to connect if the peer is not connected and the server listens. */
double peer_connect_due(const peer_t *self);
void peer_connect(peer_t *self);
void peer_drop_connection(peer_t *self);

/* Without a connection, the frame is lost. */
void peer_send(peer_t *self, bytes_t frame);
void peer_say(peer_t *self, content_t content);

/* These two are false if nothing was sent. The first sends one of its last frames again. */
bool peer_send_stale(peer_t *self);
bool peer_send_garbage(peer_t *self);

/* The next frame that has arrived, or NULL. The caller frees it. */
packet_t *peer_receive(peer_t *self);
