/* A seat is the place of one process at the broker: who runs it, how to reach it, and how it has behaved. Nothing in
 * it affects the run. Seat i serves member i; under `--verify` seat i + member_count is that member's twin. */
#pragma once

#include "broker/broker.h"
#include "broker/server/router.h"
#include "common/token.h"
#include "concepts/link.h"

/* Whatever starts processes for the broker. */
typedef struct host {
    struct host *next;
    route_t route; /* none for the supervisor */
    token_t id;
    const link_grant_t *grant;
    bool borrows;
} host_t;

typedef struct {
    size_t member;
    const char *process;
    bool twin;
    host_t *host; /* NULL for an external agent that is started by hand, or not yet */

    token_t token;
    bool running; /* a process with that token has been ordered, and is not known to have ended */
    bool stopping;
    bool stopped; /* the last process ended because it was told to */
    bool joined;  /* the process has said hello */
    bool ever_joined;
    int64_t pid;
    int64_t restarts;
    int64_t restarts_seen; /* the member's `restarts_asked`, as last acted on */

    route_t route;
    route_t early_route; /* of a debugged process that found a new environment before its borrower did */
    const link_grant_t *grant;
    int64_t revision;  /* of the configuration that it has */
    bool memory_stale; /* its own copy may differ from the broker's */

    bool owed;       /* an answer in the open round */
    bool dispatched; /* the turn has gone out on the present connection */
    double since;    /* when the broker began to wait for it in this state */
    int strikes;     /* both since it last completed a turn */
    int losses;
    const wire_done_t *answer; /* in the open round */
    arena_t answer_arena;
} seat_t;

typedef struct {
    seat_t *all;
    size_t count;
    seat_t **connected; /* in the order of their routes */
    size_t connected_count;
} seats_t;

/* They lie in `arena`. */
seats_t seats_new(arena_t *arena, const broker_t *broker, host_t *supervisor, bool twins);
void seats_release(seats_t *self);

/* Both give NULL for none. */
seat_t *seats_on_route(const seats_t *self, const route_t *route);
seat_t *seats_of_process(const seats_t *self, const broker_t *broker, const char *process);

/* NULL without `--verify`, and for an agent that cannot be run twice. */
seat_t *seats_twin(const seats_t *self, const broker_t *broker, size_t member);

void seats_connect(seats_t *self, seat_t *seat, const route_t *route);
void seats_disconnect(seats_t *self, seat_t *seat);

static inline bool seat_is_connected(const seat_t *self)
{
    return self->route.size > 0;
}
