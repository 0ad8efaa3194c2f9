/* The settings of billiards, compiled: the table that they lay out, and the sheet and rules by which a stroke is
 * judged. The world, the referee and the planner each have their own. */
#pragma once

#include "common/rolling/shot.h"
#include "concepts/billiards.h"

#include <muster/agent.h>
#include <muster/toolkit/sheet.h>

#define REFEREE_NAME "referee"

/* The first cells of every sheet: what the referee observes, then the variables that it always has. */
enum {
    CELL_CUE,
    CELL_OPPONENT,
    CELL_STROKES,
    CELL_STOPPED,
    CELL_HIT_RED,
    CELL_HIT_OPPONENT,
    CELL_RED_TIME,
    CELL_OPPONENT_TIME,
    CELL_CUE_POTTED,
    CELL_RED_POTTED,
    CELL_OPPONENT_POTTED,
    CELL_OPPONENT_DOWN,
    CELL_CUSHIONS,
    CELL_BUMPERS,
    CELL_TURN,
    CELL_WHITE_TOTAL,
    CELL_YELLOW_TOTAL,
    CELL_BREAK,
    CELL_BEST_BREAK,
    CELL_OWN_VARIABLES, /* the first of those that the settings add */
};

/* One setting, and the run of cells that its text became. */
typedef struct {
    const char *path;
    const char *name;
    const char *text;
    size_t first_cell;
    size_t cell_count;
} clause_t;

typedef struct {
    clause_t *items;
    size_t count;
} clauses_t;

typedef enum { ACTION_ASSIGN, ACTION_RESPOT, ACTION_RESPOT_IN_HAND, ACTION_END_GAME } action_kind_t;

typedef struct {
    action_kind_t kind;
    size_t variable;
    size_t first_argument; /* the cell of the new value; or of the ball, with the spot's next */
} action_t;

typedef struct {
    const char *name;
    size_t guard;
    action_t *actions;
    size_t action_count;
} rule_t;

typedef struct {
    const char *name;
    vec3_t at;
} spot_t;

typedef struct {
    table_t table;
    double baulk_line;
    double d_radius;
    double max_speed;
    spot_t *spots;
    size_t spot_count;
    vec3_t starts[SHOT_BALLS];
    int64_t colours[SHOT_BALLS];
} layout_t;

typedef struct {
    adjustment_t *items;
    size_t count;
} adjustments_t;

typedef struct {
    const billiards_settings_t *original;
    adjustments_t adjustments;
    const billiards_settings_t *settings; /* the original, with the adjustments in place of their parts' definitions */
    layout_t layout;
    sheet_t *sheet;
    sheet_cell_t *cells;
    size_t cell_count;
    bool *is_used;               /* for each cell: whether the layout, a verdict or another cell reads it */
    bool *has_effect;            /* the same, but not counting readers that have no effect themselves */
    size_t points, cannon, miss; /* the cells that a verdict reads */
    rule_t *rules;               /* one for each clause of the protocol */
    grant_t *grants;             /* one for each clause of the privileges, whose text is its condition */
    clauses_t table, spots, bumpers, starts, colours, scoring, protocol, privileges;
    arena_t arena;
} rulebook_t;

/* What is wrong with the settings, and the dotted path at which it is. */
typedef struct {
    problem_t path;
    problem_t cause;
} settings_error_t;

/* `settings` must outlive it, and `adjustments` are copied. NULL if the two do not make a valid game. */
rulebook_t *rulebook_new(const billiards_settings_t *settings, adjustments_t adjustments, settings_error_t *error);
void rulebook_destroy(rulebook_t **self);

/* rulebook_new() and rulebook_destroy(), as a role's configure() and release(). */
void *rulebook_configure(const muster_config_t *config, problem_t *problem);
void rulebook_release(void *self);

/* The names that a clause uses, each once. */
const char **rulebook_dependencies(const rulebook_t *self, const clause_t *clause, arena_t *arena, size_t *count);

/* Whether a cell's value stands for one of `count` balls or spots. */
static inline bool rulebook_is_index(double value, size_t count)
{
    return value >= 0 && value < (double)count && value == floor(value);
}

static inline const char *ball_name(size_t ball)
{
    return BALL_TYPE->words[ball];
}
