#include "environment/metrics.h"

content_t billiards_metrics(const billiards_t *self, arena_t *arena)
{
    const scoreboard_t *board = &self->board;
    bool is_won = self->phase == PHASE_OVER && board->white_total != board->yellow_total;
    billiards_metrics_t *metrics = ARENA_NEW(arena, billiards_metrics_t, 1);
    *metrics = (billiards_metrics_t){
        .score = {board->white_total, board->yellow_total},
        .current_break = board->current_break,
        .best_break = board->best_break,
        .strokes = self->stroke,
        .cannons = self->tally.cannons,
        .pots = self->tally.pots,
        .in_offs = self->tally.in_offs,
        .misses = self->tally.misses,
        .winner = is_won ? ball_name(board->white_total > board->yellow_total ? BALL_WHITE : BALL_YELLOW) : NULL};
    return billiards_metrics_content(metrics);
}
