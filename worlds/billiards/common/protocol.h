/* Reads the referee's rules: `guard -> action; action`. */
#pragma once

#include "common/rulebook.h"

/* Makes a rule, and its cells, of each clause of the protocol. The variables must have their cells already. */
bool protocol_parse(rulebook_t *self, settings_error_t *error);

/* Refuses a respot whose ball or spot is a constant that stands for none. The rulebook must have its sheet. */
bool protocol_check(rulebook_t *self, settings_error_t *error);
