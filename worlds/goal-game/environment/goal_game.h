/* One run of the goal game, as the files of this folder share it. Soldiers, spawns, goals and teams go by number. */
#pragma once

#include "concepts/goal-game-state.h"

#include <muster/toolkit/astar.h>
#include <muster/toolkit/surface.h>

#define WORLD_SELF struct goal_game
#define WORLD_STATE goal_game_state_t
#include <muster/world.h>

/* The limits of a move's route and of a conversation's name, as the ontology states them. */
enum { GOAL_GAME_MAX_ROUTE = 64, GOAL_GAME_MAX_CONVERSATION = 128 };

typedef struct {
    const char *name;
    waypoint_t start;
    waypoint_t *reachable; /* every waypoint that it can reach */
    size_t reachable_count;
    size_t spawn_count;
} team_t;

/* What the scenario fixes about a goal. */
typedef struct {
    const char *name;
    goal_type_t type;
    waypoint_t at, to;
} site_t;

/* A soldier or a spawn. A medic is a soldier with other goals and no weapon. */
typedef struct {
    const char *name;
    size_t team;
    size_t spawn_goal; /* a spawn's goal, or NOBODY */
    bool medic;

    /* A cache of the position of a soldier's place, which speeds up percepts. It is not saved. */
    bool is_located;
    place_t located;
    vec3_t position;

    /* Storage for what a soldier's queued move and claim point at. */
    waypoint_t route[GOAL_GAME_MAX_ROUTE];
    char conversation[GOAL_GAME_MAX_CONVERSATION + 1];
} unit_t;

enum { GOAL_GAME_MAX_CACHED_PATH = 128 };

/* The start of the path that the scene last showed for a soldier. It avoids a search each tick, and is not saved. */
typedef struct {
    waypoint_t target;
    waypoint_t waypoints[GOAL_GAME_MAX_CACHED_PATH];
    size_t count;
} path_cache_t;

/* An agent's index among the teams, the soldiers and the spawns. Each is NOBODY where it does not apply. */
typedef struct {
    size_t team, soldier, spawn;
} agent_indexes_t;

typedef struct goal_game {
    arena_t arena;
    const goal_game_settings_t *settings;
    double tick_rate;
    graph_t *graph;
    astar_t *astar;
    surface_t surface;
    path_cache_t *path_caches; /* one for each soldier */
    agent_indexes_t *indexes;
    size_t capacity; /* of every table, in agents, once some have been added */
    team_t *teams;
    site_t *sites;
    unit_t *soldiers;
    unit_t *spawns;
    goal_game_state_t state;
    goal_game_soldier_t *before; /* the soldiers as the last step found them, for the audit */
} goal_game_t;

extern const world_t goal_game_world;

static inline bool goal_game_is_active(const goal_game_soldier_t *soldier)
{
    return soldier->health > 0 && !soldier->down;
}

static inline goal_game_tally_t *goal_game_tally_of(goal_game_t *self, size_t soldier)
{
    return &self->state.tallies.items[self->soldiers[soldier].team];
}

/* Adds one to an optional count of a tally. */
#define GOAL_GAME_COUNT(tally, name) ((tally)->has_##name = true, (tally)->name++)

static inline bool goal_game_is_for_medics(const goal_game_t *self, size_t goal)
{
    return self->sites[goal].type == GOAL_TYPE_HEAL || self->sites[goal].type == GOAL_TYPE_REVIVE;
}

/* A heal or revive goal without a patient is in no list, and cannot be claimed. */
static inline bool goal_game_is_dormant(const goal_game_t *self, size_t goal)
{
    return goal_game_is_for_medics(self, goal) && !self->state.goals.items[goal].has_patient;
}
