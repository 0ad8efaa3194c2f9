/* The man page, made from the same tables as `--help`. */
#pragma once

#include "launch/cli/command.h"

void manual_add(commands_t commands, buffer_t *out);
