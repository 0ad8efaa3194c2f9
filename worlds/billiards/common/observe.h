/* Copies the state of a game into a rulebook's sheet, and back. */
#pragma once

#include "common/rulebook.h"

/* The record of an impact that `shot` has just settled. */
contact_t observe_impact(const shot_t *shot, const impact_t *impact);

/* Sets what the referee sees from a situation with all three balls, whose board says who struck. */
void observe_situation(rulebook_t *book, const situation_t *situation);

/* Set the referee's variables from a board, and make a board of them. */
void observe_board(rulebook_t *book, const scoreboard_t *board);
scoreboard_t observe_variables(rulebook_t *book, arena_t *arena);
