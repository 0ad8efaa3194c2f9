/* Plays agents inside the engine. They are given what their processes would be, and so give the same answers. */
#pragma once

#include "environment/lane.h"

#include <muster/engine.h>

/* A zeroed players_t is ready, and has no choices. It must not move once it has played. */
typedef struct {
    const muster_engine_player_t *choices; /* the caller's list */
    muster_sizes_t sizes;                  /* of the caller's role tables */
    logger_t logger;
    bool is_forgetful;

    struct played **of_agent; /* NULL until its first turn */
    size_t agent_capacity;
    struct player **of_entry; /* a list for each, with one for each role table that its agents have */
    size_t entry_capacity;
    int64_t revision; /* of the configurations */
    struct worker *workers;
    size_t worker_count;
    arena_t arena;
} players_t;

/* Copies the list, which may be NULL. */
void players_choose(players_t *self, const muster_engine_player_t *choices, const muster_sizes_t *sizes);

/* Checks that every agent can be played, also those that the scenario's events will add. */
bool players_check(players_t *self, const broker_t *broker, problem_t *problem);

/* The same for the agents of one `add`. Any other event passes. */
bool players_check_event(const players_t *self, const plan_t *plan, const event_t *event, problem_t *problem);

/* Answers the awaited agents of the open round. If some fail, they are still awaited, and the first is named. */
bool players_answer(players_t *self, broker_t *broker, problem_t *problem);

/* Frees what it keeps for an agent that has been removed. */
void players_forget(players_t *self, size_t agent);

/* Plays rounds until the broker rests. After a failure it is left in mid-round. */
bool players_finish_rounds(players_t *self, broker_t *broker, problem_t *problem);

void players_release(players_t *self);
