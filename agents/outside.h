/* The outside calls of a role in C. Its memory keeps the function's name and the argument until the outcome comes. */
#pragma once

#include <muster/script.h>

/* Has only the three members that open, run and close a call. The first takes the role's table as its `agent`. */
extern const muster_script_t outside_script;

/* True if the message is the outcome of one of those calls, and its callback has had it. */
bool outside_take(muster_turn_t *turn, const muster_message_t *message);
