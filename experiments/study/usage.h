/* `muster study` is a program of its own, so that no other command loads LAPACK. Both programs parse this table. */
#pragma once

#include "experiments/batch/run_flags.h"

extern const command_t study_command;
