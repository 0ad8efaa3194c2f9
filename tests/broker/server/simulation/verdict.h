/* Judges a schedule that has run to its end. */
#pragma once

#include "tally.h"
#include "user.h"

/* `undisturbed` is the same scenario at tick 0. The journal says only when each command took effect: what it was, and
 * whether it was acknowledged, are taken from the user. */
bool verdict_pass(const user_t *user, broker_t *undisturbed, tally_t *tally, problem_t *problem);
