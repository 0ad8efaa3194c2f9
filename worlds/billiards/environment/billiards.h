/* A game of billiards: the table and its balls, and the referee's last verdict. It knows no scoring rule. */
#pragma once

#include "common/rulebook.h"
#include "concepts/billiards-state.h"

#define WORLD_SELF struct billiards
#define WORLD_STATE billiards_state_t
#include <muster/learning.h>
#include <muster/world.h>

enum {
    BILLIARDS_PLAYERS = 2,
    BILLIARDS_MAX_EXTRA_STRIKES = 100, /* within one stroke, so that it comes to an end */
};

typedef struct billiards {
    rulebook_t *book;
    const cast_t *cast;
    double tick_rate;
    size_t referee; /* its index among the agents */
    size_t players[BILLIARDS_PLAYERS];
    bool is_human[BILLIARDS_PLAYERS];

    billiards_state_t state; /* but the shot has the bodies, last event and impacts, and the book the adjustments */
    arena_t board_arena;
    size_t contact_capacity;
    shot_t shot;
    bool in_hand[SHOT_BALLS];
} billiards_t;

/* The time from the last stroke up to which the balls have rolled. */
static inline double billiards_clock(const billiards_t *self)
{
    return (double)self->state.rolled_ticks / self->tick_rate;
}

static inline const table_t *billiards_table(const billiards_t *self)
{
    return &self->book->layout.table;
}

/* For one of the two players. */
static inline ball_t billiards_ball_of(const billiards_t *self, size_t agent)
{
    return agent == self->players[BALL_WHITE] ? BALL_WHITE : BALL_YELLOW;
}

static inline anchor_t billiards_ball(const billiards_t *self, size_t ball)
{
    return shot_sample(&self->shot, billiards_table(self), ball, billiards_clock(self));
}

/* setup.c: from the settings to a game, at the start and whenever they change. */

#define PLAYER_ROLE "player"
#define REFEREE_ROLE "referee"

billiards_t *billiards_create(const world_setup_t *setup, random_t *random, problem_t *problem);
bool billiards_configure(billiards_t *self, const world_setup_t *setup, problem_t *problem);
bool billiards_admit(billiards_t *self, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem);
void billiards_destroy(billiards_t *self);

/* Why a ball cannot lie where its anchor is, such as "it is off the table"; NULL if it can. */
const char *billiards_placement_error(const shot_t *shot, const table_t *table, size_t ball, arena_t *arena);

/* play.c: what the players ask for, and how the balls then roll. */

situation_t billiards_situation(const billiards_t *self, arena_t *arena);
void billiards_announce(const billiards_t *self, world_call_t *call, const char *receiver);

/* Why the agent can neither strike nor place its ball now; NULL if it can. */
const char *billiards_turn_refusal(const billiards_t *self, size_t agent, arena_t *arena);

/* Why the agent cannot strike its ball while the balls roll; NULL if it can. */
const char *billiards_extra_strike_refusal(const billiards_t *self, size_t agent, arena_t *arena);

/* These two are for the player who has the table. The first says why not, and then changes nothing; otherwise NULL. The
 * second takes a speed that is in range. Neither announces anything. */
const char *billiards_place(billiards_t *self, vec3_t at, arena_t *arena);
void billiards_strike(billiards_t *self, int64_t tick, stroke_t stroke);

void billiards_handle_stroke(billiards_t *self, world_call_t *call, size_t sender, const message_t *message);
void billiards_handle_placement(billiards_t *self, world_call_t *call, size_t sender, const message_t *message);

/* Rolls the balls through one tick. */
void billiards_step(billiards_t *self, world_call_t *call);

/* privileges.c: what the definitions allow an agent beyond the ordinary game. */

/* Adds those that hold to a situation that is otherwise complete. It uses the rulebook's sheet. */
void billiards_list_privileges(const billiards_t *self, situation_t *situation, arena_t *arena);
bool billiards_same_privileges(const situation_t *one, const situation_t *other);

/* Says that the agent does not have the privilege now; NULL if it does. */
const char *billiards_privilege_refusal(const billiards_t *self, size_t agent, privilege_t privilege, arena_t *arena);

/* Refuses a grant to an agent that is not in the run: any such grant with `all`, and else one that is being set. */
bool billiards_check_grantees(const rulebook_t *book, const world_setup_t *setup, bool all, problem_t *problem);

void billiards_handle_adjustment(billiards_t *self, world_call_t *call, size_t sender, const message_t *message);

/* refereeing.c: what the referee asks for and decides. */

void billiards_handle_respot(billiards_t *self, world_call_t *call, size_t sender, const message_t *message);
void billiards_handle_verdict(billiards_t *self, world_call_t *call, size_t sender, const message_t *message);

/* Keeps a copy. */
void billiards_set_board(billiards_t *self, const scoreboard_t *board);

/* Puts a player's ball in hand on a spare spot if the rules have given it the turn, but left it in a pocket. */
void billiards_fetch_cue_ball(billiards_t *self);

/* learning.c: players as learners. */
extern const world_learning_t billiards_learning;

/* state.c: a game as a snapshot holds it, and what must be true of it. */
content_t billiards_save(const billiards_t *self, arena_t *arena);
bool billiards_load(billiards_t *self, const billiards_state_t *state, problem_t *problem);
bool billiards_audit(const billiards_t *self, problem_t *problem);

/* metrics.c: what a game measures. */
content_t billiards_metrics(const billiards_t *self, arena_t *arena);

/* scene.c: the game as people see it. The balls' centres are at z = 0. */

enum { BILLIARDS_D_CORNERS = 25 };

scene_t billiards_scene(const billiards_t *self, arena_t *arena);
scenery_t billiards_scenery(const billiards_t *self, arena_t *arena);

/* BILLIARDS_D_CORNERS points along the arc of the D. */
vec3_t *billiards_trace_d(const billiards_t *self, double z, arena_t *arena);

/* controls.c: how a person plays for a human player, and redefines the rules. */

/* It uses the rulebook's sheet, whose inputs are always set anew before they are read. */
controls_t billiards_controls(const billiards_t *self, arena_t *arena);
