/* What the broker keeps of outside calls. Only outside.h changes it. */
#pragma once

#include <muster/buffer.h>
#include <stdint.h>

typedef struct {
    int64_t id;      /* of its request */
    uint64_t ticket; /* the run's hash at that moment. A run that goes another way after a crash may reuse the id. */
    size_t agent;
    char *key;
    char *function;
    char *conversation; /* NULL for none */
    bool waits;
    buffer_t outcome; /* empty until it is in */
} open_call_t;

typedef struct {
    open_call_t *items; /* in the order of their ids */
    size_t count, capacity;
    bool is_holding; /* the open round is a hold */

    size_t waiting_count; /* of agents that are up: the calls that wait, */
    size_t awaited_count; /* those of them that lack their outcome, */
    size_t arrived_count; /* and the calls that do not wait and have theirs */
    int64_t revision;     /* grows when calls are dropped, or their agent goes down or comes up */

    int64_t made, failed;
} outside_t;

void open_call_release(open_call_t *call);
void open_call_release_all(outside_t *all);
