/* Decides which role table plays which agent, for players.h. */
#pragma once

#include "environment/players.h"

/* The agents of an entry that have the same role table. They share a configuration, as under `per_process: all`. */
typedef struct player {
    const muster_engine_player_t *choice; /* NULL for the world's own role */
    size_t program;                       /* its place in the scenario's `programs` plus one, or 0 for none */
    configuration_t configuration;        /* has no role if they are silent */
    size_t entry;
    globals_t *globals;  /* NULL, or those to compare after each turn */
    size_t vocabularies; /* how many a scripted role has learnt */
    bool is_parallel;    /* false until it is set up */
    struct player *next;
} player_t;

/* Makes the agent's player, if it is the first of its kind. NULL if the engine cannot play it. */
player_t *player_find(players_t *self, const plan_t *plan, const actor_t *agent, problem_t *problem);

/* Tells a scripted role of any concepts that it has yet to learn. */
bool player_teach(player_t *player, const plan_t *plan, problem_t *problem);
