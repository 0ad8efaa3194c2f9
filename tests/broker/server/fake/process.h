/* An agent's process: the real agent runtime and the role "talker", on a fake connection. */
#pragma once

#include "agents/runtime.h"
#include "calls.h"
#include "network.h"
#include "ontology/batch.h"

typedef enum {
    QUIRK_NONE,
    /* As its process starts: */
    QUIRK_KILLED_AT_START,
    QUIRK_EXITS_AT_START,
    QUIRK_NEVER_STARTS,
    QUIRK_CANNOT_HOST,
    /* In a turn: */
    QUIRK_SLOW, /* it takes `seconds`, which may be HUGE_VAL */
    QUIRK_CRASHES,
    QUIRK_EXITS,
    QUIRK_EXITS_IN_SECOND_TURN, /* of each process */
    QUIRK_INVALID_ANSWER,
    QUIRK_UNREADABLE_FRAME,
    /* In the memory that it answers with: */
    QUIRK_COUNTS_TURNS,     /* those of its process */
    QUIRK_KEEPS_FIRST_TICK, /* likewise; it gives the same answer twice in one process */
    QUIRK_THROWS_DICE,
} quirk_kind_t;

/* A way in which an agent misbehaves. */
typedef struct {
    quirk_kind_t kind;
    const char *agent; /* the start of its name; NULL for all */
    int64_t from_tick;
    double seconds;
    int64_t limit; /* of the times that it shows; 0 for none */
    int64_t shown;
} quirk_t;

typedef struct {
    peer_t peer;
    quirk_t *quirk;
    wire_hello_t hello;
    runtime_t *agent;
    const wire_welcome_t *welcome; /* NULL before the first */
    uint32_t welcomed_on;          /* the connection on which it came */
    arena_t arena;
    arena_t frame_arena;

    packet_t *packet; /* the frame in hand, and its turns that are still to be taken */
    const wire_turns_t *turns;
    size_t next_turn;
    buffer_t done;
    batch_t batch;
    bool has_waited; /* for the next turn */
    int64_t turn_count;
    int64_t first_tick;
    fake_calls_t calls;

    double busy_until;    /* it reads nothing, but its socket still connects */
    double stopped_until; /* by a signal */
    bool has_ended;
    int signal;
    int status;
} process_t;

process_t *process_new(network_t *network, const link_start_t *order, int64_t pid, quirk_t *quirk);
void process_destroy(process_t **self);

double process_due(const process_t *self);
void process_step(process_t *self);

/* With signal 0 it exits with `status`. */
void process_end(process_t *self, int signal, int status);
