/* `muster study` is a program of its own, so that no other command loads LAPACK. Both programs know its flags. */
#pragma once

#include "launch/cli/command.h"

extern const flag_t study_flags[];
