/* An agent with the privilege `move_table` cannot change the settings. Its adjustments are part of the game's state
 * instead, and take the place of those definitions in every rulebook. */
#pragma once

#include "common/rulebook.h"

/* Whether `adjustment` names a part that can be moved, and has as many numbers as that part's definition. */
bool adjustment_check(const billiards_settings_t *settings, const adjustment_t *adjustment, problem_t *problem);

/* Sets the `settings` and `adjustments` of a new rulebook, which has only its `original`. */
bool adjustments_apply(rulebook_t *self, adjustments_t adjustments, settings_error_t *error);

/* Rebuilds an agent's rulebook in place if the situation has other adjustments than it has. Call it first in a turn,
 * since pointers into the old one become invalid. */
void adjustments_follow(rulebook_t *self, const situation_t *situation);
