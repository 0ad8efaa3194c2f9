/* Sends frames through the driver, and decodes those that it delivers. */
#pragma once

#include "broker/server/driver.h"
#include "ontology/frame.h"

/* A host starts agents' processes: `muster run`, `muster join` or `muster debug`. A node is a `muster join` that runs
 * a share of the supervisor's processes for it. HOST_NONE stands for a NULL host. */
typedef enum { HOST_NONE, HOST_SUPERVISOR, HOST_JOINED, HOST_DEBUGGER, HOST_NODE } host_kind_t;

typedef struct host {
    host_kind_t kind;
    route_t route; /* none for the supervisor */
    token_t id;
    const link_grant_t *grant;
    struct host *next;
    int64_t node_number;
    token_t node_name;
} host_t;

/* Whether the run itself starts this host's processes, and has their logs. */
static inline bool host_is_own(const host_t *self)
{
    return self && (self->kind == HOST_SUPERVISOR || self->kind == HOST_NODE);
}

send_result_t transport_send(const driver_t *driver, channel_t channel, const route_t *route, content_t content);
void transport_tell_host(const driver_t *driver, const host_t *host, content_t content);

/* Asks a peer to say who it is. That does no harm at any time, so it also tests whether the connection exists. */
bool transport_identify(const driver_t *driver, channel_t channel, const route_t *route);
bool transport_reaches_host(const driver_t *driver, const host_t *host);

/* Resets `arena`, and decodes into it. Refuses a frame that has several parts or is above `limit`. */
bool delivery_read(const delivery_t *self, size_t limit, arena_t *arena, frame_t *out, problem_t *problem);

/* Check this first in a peer's opening frame, since the other fields of another version mean nothing here. */
bool frame_check_protocol(const frame_t *frame, problem_t *problem);

/* A peer on this machine has no grant, and may take any name. */
bool grant_allows(const link_grant_t *grant, const char *agent);

int route_compare(const route_t *a, const route_t *b);

static inline bool delivery_is_new_connection(const delivery_t *self)
{
    return self->extra_parts == 0 && self->frame.size == 0;
}

static inline void transport_tell_supervisor(const driver_t *driver, content_t content)
{
    driver->tell_supervisor(driver->context, content, false);
}

static inline double driver_now(const driver_t *driver)
{
    return driver->now(driver->context);
}
