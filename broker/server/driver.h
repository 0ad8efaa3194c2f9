/* All that the server asks of the world outside it. The environment program implements this with ZeroMQ, the system's
 * clock and /proc (driver/serve.h); a test implements it with queues and a number. No function may call the server. */
#pragma once

#include "broker/server/loader.h"
#include "common/token.h"
#include "concepts/link.h"

/* Agents and hosts connect to the first socket, commands to the second, and sniffers and viewers to the third. */
typedef enum { CHANNEL_AGENTS, CHANNEL_CONTROL, CHANNEL_TAP, CHANNEL_COUNT } channel_t;

/* Names one connection of a channel. Size 0 means none. */
typedef struct {
    unsigned char size;
    unsigned char id[255];
} route_t;

/* A frame that has arrived. A peer announces each new connection with an empty one, and is sent `identify`. */
typedef struct {
    route_t route;
    bytes_t frame;
    size_t extra_parts;        /* of its ZeroMQ message; any makes it invalid */
    const link_grant_t *grant; /* the names that the peer's key may take; NULL for a peer on this machine */
} delivery_t;

typedef enum {
    SEND_OK,   /* queued; it is still lost if the connection drops */
    SEND_FULL, /* not queued, since the peer has too much unread */
    SEND_GONE, /* there is no such connection */
} send_result_t;

enum { DRIVER_HISTORY_LENGTH = 1 << 17 };

typedef struct {
    void *context; /* the first argument of each function */

    /* Never waits. `frame` is valid only during the call. */
    send_result_t (*send)(void *context, channel_t channel, const route_t *route, bytes_t frame);

    /* Sends a frame of link.yaml, or a fault. With `flush`, it must survive a crash that follows the call. */
    void (*tell_supervisor)(void *context, content_t content, bool flush);

    double (*now)(void *context);        /* in seconds; above 0, and never going back */
    token_t (*new_token)(void *context); /* never the same twice in a run, and at least 4 characters long */

    /* Whether a signal has stopped a process on this machine, and whether its program has changed since it started. */
    bool (*is_suspended)(void *context, int64_t pid);
    bool (*is_outdated)(void *context, const plan_t *plan, const agent_entry_t *entry, int64_t pid);

    int64_t pid;               /* of the environment, for `muster ps` */
    uint64_t descriptor_limit; /* no more processes are started than these are enough for */

    /* How many turns a recovery can compare with the run before the crash. Each takes 4 bytes of a file. It is a power
     * of two, usually DRIVER_HISTORY_LENGTH, and the same for all servers of a run. */
    size_t history_length;

    const loader_t *loader; /* NULL if every agent runs in a process */

    /* The CPU time of a process on this machine, with or without its descendants. It may be NULL. */
    double (*cpu_s)(void *context, int64_t pid, bool with_descendants);
} driver_t;
