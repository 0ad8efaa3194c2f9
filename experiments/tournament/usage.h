/* `muster tournament` is a program of its own, so that no other command loads LAPACK. Both programs parse this table.
 */
#pragma once

#include "launch/cli/command.h"

extern const command_t tournament_command;
