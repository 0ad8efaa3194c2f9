/* The man page, made from the same tables as `--help`. */
#pragma once

#include "launch/cli/command.h"

void manual_add(const command_t *const *commands, size_t count, buffer_t *out);
