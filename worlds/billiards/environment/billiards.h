/* A game of billiards: the table and its balls, and the referee's last verdict. It knows no scoring rule. */
#pragma once

#include "common/rulebook.h"
#include "concepts/billiards-state.h"

#define WORLD_SELF struct billiards
#define WORLD_STATE billiards_state_t
#include <muster/world.h>

enum { BILLIARDS_PLAYERS = 2 };

typedef struct billiards {
    rulebook_t *book;
    const cast_t *cast;
    double tick_rate;
    size_t referee; /* its index among the agents */
    size_t players[BILLIARDS_PLAYERS];
    bool is_human[BILLIARDS_PLAYERS];

    phase_t phase;
    int64_t stroke;
    scoreboard_t board;
    arena_t board_arena;
    billiards_tally_t tally;

    int64_t struck_tick;
    int64_t rolled_ticks;
    shot_t shot;
    bool in_hand[SHOT_BALLS];
    contact_t *contacts;
    size_t contact_count;
    size_t contact_capacity;
} billiards_t;

/* The time from the last stroke up to which the balls have rolled. */
static inline double billiards_clock(const billiards_t *self)
{
    return (double)self->rolled_ticks / self->tick_rate;
}

static inline const table_t *billiards_table(const billiards_t *self)
{
    return &self->book->layout.table;
}

static inline anchor_t billiards_ball(const billiards_t *self, size_t ball)
{
    return shot_sample(&self->shot, billiards_table(self), ball, billiards_clock(self));
}
