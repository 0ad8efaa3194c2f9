#include "common/observe.h"

#include <muster/names.h>

contact_t observe_impact(const shot_t *shot, const impact_t *impact)
{
    static const obstacle_t obstacles[] = {[IMPACT_BALL] = OBSTACLE_BALL,
                                           [IMPACT_CUSHION] = OBSTACLE_CUSHION,
                                           [IMPACT_BUMPER] = OBSTACLE_BUMPER,
                                           [IMPACT_POCKET] = OBSTACLE_POCKET};
    bool is_pair = impact->kind == IMPACT_BALL;
    return (contact_t){.time_s = impact->time,
                       .ball = (ball_t)impact->ball,
                       .with = obstacles[impact->kind],
                       .other = (int64_t)impact->other,
                       .speed = impact->speed,
                       .at = shot->balls[impact->ball].at,
                       .has_other_at = is_pair,
                       .other_at = is_pair ? shot->balls[impact->other].at : (vec3_t){0}};
}

static void note_contact(double *seen, ball_t cue, const contact_t *contact)
{
    bool by_cue = contact->ball == cue;
    if (contact->with == OBSTACLE_POCKET) {
        seen[by_cue ? CELL_CUE_POTTED : contact->ball == BALL_RED ? CELL_RED_POTTED : CELL_OPPONENT_POTTED] = 1;
    } else if (contact->with != OBSTACLE_BALL) {
        seen[contact->with == OBSTACLE_CUSHION ? CELL_CUSHIONS : CELL_BUMPERS] += by_cue;
    } else if (by_cue || contact->other == cue) {
        bool is_red = contact->other == BALL_RED;
        double *hit = &seen[is_red ? CELL_HIT_RED : CELL_HIT_OPPONENT];
        if (*hit == 0) {
            seen[is_red ? CELL_RED_TIME : CELL_OPPONENT_TIME] = contact->time_s;
        }
        *hit = 1;
    }
}

void observe_situation(rulebook_t *book, const situation_t *situation)
{
    ball_t cue = situation->board.turn;
    ball_t opponent = cue == BALL_WHITE ? BALL_YELLOW : BALL_WHITE;
    double seen[CELL_TURN] = {[CELL_CUE] = cue,
                              [CELL_OPPONENT] = opponent,
                              [CELL_STROKES] = (double)situation->stroke,
                              [CELL_STOPPED] = situation->phase == PHASE_JUDGING && situation->stroke > 0,
                              [CELL_OPPONENT_DOWN] = situation->balls.items[opponent].potted};
    for (size_t i = 0; i < situation->contacts.count; i++) {
        note_contact(seen, cue, &situation->contacts.items[i]);
    }
    for (size_t cell = 0; cell < CELL_TURN; cell++) {
        sheet_assign(book->sheet, cell, seen[cell]);
    }
}

static double variable_of(const scoreboard_t *board, const char *name)
{
    size_t place = names_find(board->variables.names, board->variables.count, name);
    return place < board->variables.count ? board->variables.items[place] : 0;
}

void observe_board(rulebook_t *book, const scoreboard_t *board)
{
    sheet_assign(book->sheet, CELL_TURN, board->turn);
    sheet_assign(book->sheet, CELL_WHITE_TOTAL, board->white_total);
    sheet_assign(book->sheet, CELL_YELLOW_TOTAL, board->yellow_total);
    sheet_assign(book->sheet, CELL_BREAK, board->current_break);
    sheet_assign(book->sheet, CELL_BEST_BREAK, board->best_break);
    for (size_t i = 0; i < book->settings->variables.count; i++) {
        sheet_assign(book->sheet, CELL_OWN_VARIABLES + i, variable_of(board, book->settings->variables.items[i]));
    }
}

scoreboard_t observe_variables(rulebook_t *book, arena_t *arena)
{
    size_t count = book->settings->variables.count;
    scoreboard_t board = {.turn = sheet_value(book->sheet, CELL_TURN) == BALL_WHITE ? BALL_WHITE : BALL_YELLOW,
                          .white_total = sheet_value(book->sheet, CELL_WHITE_TOTAL),
                          .yellow_total = sheet_value(book->sheet, CELL_YELLOW_TOTAL),
                          .current_break = sheet_value(book->sheet, CELL_BREAK),
                          .best_break = sheet_value(book->sheet, CELL_BEST_BREAK),
                          .variables = {ARENA_NEW(arena, double, count), count, book->settings->variables.items}};
    for (size_t i = 0; i < count; i++) {
        board.variables.items[i] = sheet_value(book->sheet, CELL_OWN_VARIABLES + i);
    }
    return board;
}
