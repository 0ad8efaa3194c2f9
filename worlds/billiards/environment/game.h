/* A game of billiards: the table and its balls, and the referee's last word. It knows no scoring rule. */
#pragma once

#include "common/rulebook.h"
#include "concepts/billiards-state.h"

#include <muster/world.h>

enum { GAME_PLAYERS = 2 };

typedef struct {
    rulebook_t *book;
    const cast_t *cast;
    double tick_rate;
    size_t referee; /* in the cast */
    size_t players[GAME_PLAYERS];
    bool is_human[GAME_PLAYERS];

    phase_t phase;
    int64_t stroke;
    scoreboard_t board;
    arena_t board_arena;
    game_tally_t tally;

    int64_t struck_tick;
    int64_t rolled_ticks;
    shot_t shot;
    bool in_hand[SHOT_BALLS];
    contact_t *contacts;
    size_t contact_count;
    size_t contact_capacity;
} game_t;

/* The time from the last stroke up to which the balls have rolled. */
static inline double game_clock(const game_t *self)
{
    return (double)self->rolled_ticks / self->tick_rate;
}

static inline const table_t *game_table(const game_t *self)
{
    return &self->book->layout.table;
}

static inline anchor_t game_ball(const game_t *self, size_t ball)
{
    return shot_sample(&self->shot, game_table(self), ball, game_clock(self));
}
