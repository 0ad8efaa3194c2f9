#include "environment/billiards.h"

content_t billiards_metrics(const billiards_t *self, arena_t *arena)
{
    const scoreboard_t *board = &self->state.board;
    bool is_won = self->state.phase == PHASE_OVER && board->white_total != board->yellow_total;
    billiards_metrics_t *metrics = ARENA_NEW(arena, billiards_metrics_t, 1);
    *metrics = (billiards_metrics_t){
        .score = {board->white_total, board->yellow_total},
        .current_break = board->current_break,
        .best_break = board->best_break,
        .strokes = self->state.stroke,
        .cannons = self->state.tally.cannons,
        .pots = self->state.tally.pots,
        .in_offs = self->state.tally.in_offs,
        .misses = self->state.tally.misses,
        .winner = is_won ? ball_name(board->white_total > board->yellow_total ? BALL_WHITE : BALL_YELLOW) : NULL,
        .turn = self->state.phase == PHASE_OVER ? NULL : ball_name(board->turn),
        .points = {board->white_total + (board->turn == BALL_WHITE ? board->current_break : 0),
                   board->yellow_total + (board->turn == BALL_YELLOW ? board->current_break : 0)}};
    return billiards_metrics_content(metrics);
}
