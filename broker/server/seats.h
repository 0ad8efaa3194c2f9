/* A seat is the place of one agent at the broker, and a house is a process that serves one seat or hosts several: who
 * runs it, how to reach it, and how it has behaved. Nothing in either affects the run. Seat i is agent i's; under
 * `--verify` seat i + agent_count is that agent's twin. */
#pragma once

#include "broker/core/broker.h"
#include "broker/server/recheck.h"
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

/* Both since a turn was last completed. */
typedef struct {
    int strikes;
    int losses;
} record_t;

typedef struct house house_t;

typedef struct {
    size_t agent;
    bool twin;
    house_t *home;
    size_t place;   /* among the seats of its home */
    house_t *own;   /* where it is alone: its home, or else one that is made when it is first borrowed */
    house_t *house; /* whichever of the two serves it now */

    int64_t restarts_seen; /* the agent's `restarts_asked`, as last acted on */
    int64_t renewals;      /* restarts within a process that went on */
    bool renewed;          /* its next turn says so */
    bool memory_stale;     /* its own copy may differ from the broker's */

    bool owed;       /* an answer in the open round */
    bool dispatched; /* the turn has gone out on the present connection */
    bool rechecking; /* and what went out is its last turn */
    size_t rank;     /* among the called seats of its house */
    recheck_t recheck;
    record_t record;
    const wire_done_t *answer; /* in the open round, unless it was unpacked, which none is under `--verify` */
    arena_t answer_arena;
} seat_t;

struct house {
    const char *process; /* AGENT, AGENT.verify, or ENTRY.FIRST-LAST when it hosts */
    size_t index;
    bool hosts;
    seat_t **seats; /* one that is borrowed keeps its place */
    size_t seat_count;
    host_t *host; /* NULL for an external agent that is started by hand, or not yet */

    token_t token;
    bool running; /* a process with that token has been ordered, and is not known to have ended */
    bool stopping;
    bool stopped; /* the last process ended because it was told to */
    bool joined;  /* the process has said hello */
    bool ever_joined;
    bool is_known; /* it has said hello, or may have to an earlier environment */
    int64_t pid;
    int64_t own_pid; /* as its hello gave it, which differs behind a wrapper */
    int64_t restarts;

    route_t route;
    route_t early_route; /* of a debugged process that found a new environment before its borrower did */
    const link_grant_t *grant;
    int64_t revision;       /* of the configuration that it has */
    uint64_t configuration; /* a hash of that, which a change for other agents leaves alone */

    seat_t **called; /* in the open round */
    size_t called_count;
    size_t called_capacity;
    size_t sent_count; /* none before this one is waiting to be sent */
    size_t owed_count;
    size_t dispatched_count;
    double since;     /* when the broker began to wait for it in this state */
    double probed_at; /* when it last looked why */
    bool was_stopped; /* by a signal, at that look */
    double told_at;   /* when it last told the user of a wait; 0 for never */

    bool sifting;          /* it failed with several turns in hand, so the rest of the round goes one by one */
    const seat_t *doubted; /* taken from it in mid-turn, so it may be stuck there through no fault of the others */
    record_t record;       /* of failures with no turn in hand */
};

typedef struct {
    arena_t *arena;
    bool twins;
    seat_t *all;
    size_t count;
    house_t **houses;
    size_t house_count;
    house_t **connected; /* in the order of their routes */
    size_t connected_count;
} seats_t;

/* The houses lie in `arena`. */
seats_t seats_new(arena_t *arena, const broker_t *broker, host_t *supervisor, bool twins);
void seats_release(seats_t *self);

/* Seats the agents that have been added, in new houses after the others. Every seat moves. */
void seats_follow_cast(seats_t *self, const broker_t *broker, host_t *supervisor);

/* Both give NULL for none. */
house_t *seats_on_route(const seats_t *self, const route_t *route);
house_t *seats_find_process(const seats_t *self, const broker_t *broker, const char *process);

/* NULL without `--verify`, and for an agent that cannot be run twice. */
seat_t *seats_twin(const seats_t *self, const broker_t *broker, size_t agent);

/* The house in which this seat is alone. It need not be there now. */
house_t *seats_own_house(seats_t *self, const broker_t *broker, seat_t *seat);

/* The house's next process may run another program, which need not answer as the last one did. */
void house_forget_turns(house_t *self);

void seats_connect(seats_t *self, house_t *house, const route_t *route);
void seats_disconnect(seats_t *self, house_t *house);

static inline bool house_is_connected(const house_t *self)
{
    return self->route.size > 0;
}

/* NULL while that seat is served elsewhere. */
static inline seat_t *house_seat(const house_t *self, size_t place)
{
    return self->seats[place]->house == self ? self->seats[place] : NULL;
}
