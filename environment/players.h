/* Plays agents inside the engine. They get the same frames as their processes would, and so give the same answers. */
#pragma once

#include "agents/runtime.h"
#include "broker/core/broker.h"

#include <muster/engine.h>

/* A zeroed players_t is ready, and has no choices. It must not move once it has played. */
typedef struct {
    const muster_engine_player_t *choices; /* the caller's list */
    muster_sizes_t sizes;                  /* of the caller's role tables */
    logger_t logger;
    bool is_forgetful;

    struct player **of_agent; /* NULL for a silent one */
    size_t agent_count;
    struct player *newest;
    buffer_t turn;
    buffer_t done;
    arena_t arena;
} players_t;

/* Copies the list, which may be NULL. */
void players_choose(players_t *self, const muster_engine_player_t *choices, const muster_sizes_t *sizes);

/* Checks that every agent can be played, also those that the scenario's events will add. */
bool players_check(players_t *self, const broker_t *broker, problem_t *problem);

/* The same for the agents of one `add`. Any other event passes. */
bool players_check_event(const players_t *self, const plan_t *plan, const event_t *event, problem_t *problem);

/* Plays rounds until the broker rests. After a failure it is left in mid-round. */
bool players_finish_rounds(players_t *self, broker_t *broker, problem_t *problem);

void players_release(players_t *self);
