/* One run of the goal game, as the files of this folder share it. Soldiers, spawns, goals and teams go by number. */
#pragma once

#include "concepts/goal-game-state.h"

#include <muster/toolkit/astar.h>
#include <muster/toolkit/surface.h>

#define WORLD_SELF struct goal_game
#define WORLD_STATE goal_game_state_t
#include <muster/learning.h>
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
    vec3_t centre; /* of the box around the waypoints */
    double span;   /* that box's diagonal */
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

/* setup.c: builds the world at tick 0 from the scenario. */

/* NULL, with the setting at fault, for a game that cannot be played. */
goal_game_t *goal_game_create(const world_setup_t *setup, random_t *random, problem_t *problem);

void goal_game_destroy(goal_game_t *self);

/* roster.c: the game's teams, soldiers, spawns and goals, and their numbers. */

#define SOLDIER_ROLE "soldier"
#define MEDIC_ROLE "medic"
#define SPAWN_ROLE "spawn"

/* Numbers them all, and gives each a blank state. A team plays if it has a soldier, a spawn or a goal. */
bool goal_game_build_roster(goal_game_t *self, const world_setup_t *setup, problem_t *problem);

/* Adds the agents from `first` on to a running game, all or none. A soldier appears at its team's start. */
bool goal_game_add_agents(goal_game_t *self, const cast_t *cast, size_t first, random_t *random, problem_t *problem);

/* Each gives NOBODY when there is none of that name. */
size_t goal_game_find_team(const goal_game_t *self, const char *name);
size_t goal_game_find_goal(const goal_game_t *self, const char *name);
size_t goal_game_find_soldier(const goal_game_t *self, const char *name);

/* The team's spawn goal of that rank, counting round again after its last. NOBODY if it has none. */
size_t goal_game_spawn_goal(const goal_game_t *self, size_t team, size_t rank);

/* bodies.c: where soldiers are, how they walk, and how they tire and die. */

vec3_t goal_game_position(const goal_game_t *self, place_t place);

waypoint_t goal_game_nearer_end(const goal_game_t *self, place_t place);

/* Whether a body at `place`, which must lie on the graph, can follow the route. */
bool goal_game_check_route(const goal_game_t *self, place_t place, const move_t *move, problem_t *problem);

/* Keeps a copy of a checked move for the coming step, in place of any earlier one. */
void goal_game_queue_move(goal_game_t *self, size_t soldier, const move_t *move);

void goal_game_handle_move(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message);

/* Walks and tires each soldier that is alive and up. */
void goal_game_move_soldiers(goal_game_t *self, random_t *random);

/* The one way to lose health, and so to die. The soldier must be alive. */
void goal_game_hurt(goal_game_t *self, size_t soldier, double damage);

/* Puts a soldier in full health on a waypoint within the spawn radius of `centre`. */
void goal_game_place_soldier(goal_game_t *self, size_t soldier, waypoint_t centre, random_t *random);

/* goals.c: the life of a roam or carry goal: claimed, pursued, and done or released. */

/* Whether the goal, which may be any number, is one that this soldier's team can pursue now. */
bool goal_game_check_claim(const goal_game_t *self, size_t soldier, size_t goal, problem_t *problem);

/* Keeps a copy of a checked claim for the next step, which draws among the claims. */
void goal_game_queue_claim(goal_game_t *self, size_t soldier, goal_game_claim_note_t claim);

/* The same, in place of any earlier claim, which is refused. */
void goal_game_claim(goal_game_t *self, world_call_t *call, size_t soldier, goal_game_claim_note_t claim);

void goal_game_handle_claim(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message);
void goal_game_handle_cancel(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message);

/* Refuses the soldier's queued claim, if it has one. */
void goal_game_drop_claim(goal_game_t *self, world_call_t *call, size_t soldier, const char *reason);

/* Answers the queued claims in random order. */
void goal_game_settle_claims(goal_game_t *self, world_call_t *call);

/* Opens the soldier's goal, if it has one, and drops its payload at the nearer end of its edge. */
void goal_game_release_goal(goal_game_t *self, size_t soldier);

/* Does whatever the soldier's goal asks at the waypoint where it stands: pick up, deliver, or end a roam. */
void goal_game_pursue_goal(goal_game_t *self, size_t soldier, random_t *random);

/* Moves a roam goal to another waypoint that its team can reach. */
void goal_game_draw_roam_point(goal_game_t *self, size_t goal, random_t *random);

/* A goal of any type, as agents are told of it. */
goal_t goal_game_describe_goal(const goal_game_t *self, size_t goal);

/* combat.c: soldiers' attacks on their enemies. */

/* Why a soldier cannot attack the target, which may be any number, just now. NULL when it can. */
const char *goal_game_attack_refusal(const goal_game_t *self, size_t soldier, size_t target);

/* Keeps an attack that is not refused for the coming step. */
void goal_game_queue_attack(goal_game_t *self, size_t soldier, size_t target);

void goal_game_handle_attack(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message);

/* Applies all of a tick's attacks at once, so two soldiers can kill each other, and the order of names gives no
 * advantage. */
void goal_game_apply_attacks(goal_game_t *self, arena_t *scratch);

/* sight.c: a map has no walls, only missing edges, so two bodies see each other when the way between them is nearly
 * straight. */

/* Whether two soldiers are at most `range` apart, with nothing in between. The order of the two does not matter. */
bool goal_game_in_sight(const goal_game_t *self, size_t one, size_t other, double range);

/* care.c: heal and revive goals. Each follows one patient at a time, and is on offer only while it has one. */

/* Lets each medic treat its patient if it is near enough, and finds a patient for each goal that needs one. */
void goal_game_treat_patients(goal_game_t *self, world_call_t *call);

/* revival.c: spawns, and the waves in which they bring the dead back. */

/* The first tick at which a spawn goal allows another wave. */
int64_t goal_game_next_wave(const goal_game_t *self, size_t goal);

/* Both take a spawn that has a spawn goal. */
void goal_game_answer_casualties(goal_game_t *self, world_call_t *call, size_t spawn, const message_t *message);
void goal_game_handle_revival(goal_game_t *self, world_call_t *call, size_t spawn, const message_t *message);

/* Raises the soldiers that this tick's waves have named, and those that a medic has reached. */
void goal_game_revive(goal_game_t *self, random_t *random);

/* percepts.c: what agents may learn of the game. Nothing here changes it. */

const neighbourhood_t *goal_game_sense(const goal_game_t *self, arena_t *arena, size_t soldier);

/* `team` is NOBODY for the goals of every team. */
void goal_game_answer_goals(const goal_game_t *self, world_call_t *call, size_t team, const message_t *message);

/* A shortest way to a waypoint that can be reached. `route` has room for GOAL_GAME_MAX_ROUTE. */
directions_t goal_game_directions(const goal_game_t *self, place_t place, waypoint_t to, waypoint_t *route);

void goal_game_answer_directions(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message);

/* compass.c: directions as a team sees them. Ahead is the map's axis that leads most nearly from the team's start to
 * the centre, so on a symmetrical map all teams see the same. */

enum { COMPASS_HEADINGS = 8 }; /* ahead, and then to the left in steps of 45 degrees */

/* The offset between two points, as ahead, left and up. */
vec3_t goal_game_turn_for(const goal_game_t *self, size_t team, vec3_t from, vec3_t to);

/* The neighbour that lies most nearly in a heading. False if none lies within 60 degrees of it. */
bool goal_game_find_edge(const goal_game_t *self, size_t team, waypoint_t from, size_t heading, waypoint_t *out);

/* A move along such edges for one tick. `route` has room for GOAL_GAME_MAX_ROUTE. */
move_t goal_game_follow_heading(const goal_game_t *self, size_t soldier, size_t heading, waypoint_t *route);

/* learning.c: soldiers and medics as learners. */
extern const world_learning_t goal_game_learning;

/* state.c: copies a state that fits its type. One that the game could not be in is refused, and changes nothing. */
bool goal_game_load(goal_game_t *self, const goal_game_state_t *state, problem_t *problem);

/* audit.c: the game's invariants. The checks use only the graph, and share no code with the rules. */

/* The invariants of a single state. Its lists have the right lengths, and may be wrong in any other way. */
bool goal_game_audit_state(const goal_game_t *self, const goal_game_state_t *state, problem_t *problem);

/* The same for the present state, and the limits on how far the last step moved the soldiers. */
bool goal_game_audit(const goal_game_t *self, problem_t *problem);

/* metrics.c: the metrics of a game. */
content_t goal_game_metrics(const goal_game_t *self, arena_t *arena);

/* scene.c: the game as people see it. What it returns lies in `arena`. */
scene_t goal_game_scene(const goal_game_t *self, arena_t *arena);

/* scenery.c: what the viewer draws around the soldiers: the map, and the faces of the `scenery` setting. */

/* A map with more edges, or a grid with more walls, is drawn more coarsely. */
enum { GOAL_GAME_MAX_DRAWN = 30000 };

bool goal_game_read_scenery(goal_game_t *self, problem_t *problem);

/* What it returns lies in `arena`. */
scenery_t goal_game_scenery(const goal_game_t *self, arena_t *arena);
