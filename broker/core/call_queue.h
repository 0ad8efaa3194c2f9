/* Decides which of the broker's open calls run now: the oldest, up to a limit. None of it affects the run. */
#pragma once

#include "broker/core/outside.h"
#include "ontology/outcome.h"

enum { CALL_QUEUE_USUAL_LIMIT = 32, CALL_QUEUE_USUAL_TIMEOUT_S = 3600 };

typedef struct {
    char text[sizeof "0123456789abcdef"];
} ticket_t;

typedef struct {
    int64_t id;
    ticket_t ticket;
    size_t agent;
    double since;
    const void *place;  /* the caller's own two, which start as zero: where it has sent the call, */
    int64_t connection; /* and over which connection */
} running_call_t;

/* A zeroed call_queue_t is ready. A limit or a timeout of 0 stands for the usual one. */
typedef struct {
    size_t limit;
    double timeout_s;

    running_call_t *items;
    size_t count, capacity;
    int64_t last_id;  /* no call up to this one needs starting, */
    int64_t revision; /* as long as the calls have this revision */
} call_queue_t;

ticket_t call_ticket(const open_call_t *call);

/* Takes calls off the list that have their outcome or are closed, and passes each to `settle`, which may return false
 * to be asked again. Those of agents that are down leave it unsettled. Then it adds as many as there is room for. */
typedef bool call_settler_t(void *context, const running_call_t *call);
void call_queue_update(call_queue_t *self, const broker_t *broker, double now, call_settler_t *settle, void *context);

bool call_queue_has(const call_queue_t *self, int64_t id);

/* In a fork: whether the call is the one that its trace has under that id, and whether it must not be run since the
 * trace may still bring its outcome. */
bool call_is_recorded(const broker_t *broker, const open_call_t *call);
bool call_is_held_back(const broker_t *broker, const open_call_t *call);

/* NULL once the call needs no more running. */
const open_call_t *call_queue_pending(const broker_t *broker, const running_call_t *call);

/* False, with the cause, if the call has run for too long. */
bool call_queue_check_time(const call_queue_t *self, const broker_t *broker, const running_call_t *call, double now,
                           problem_t *problem);

void call_queue_release(call_queue_t *self);
