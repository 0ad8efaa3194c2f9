/* `muster study` is a program of its own, so that no other command loads LAPACK. Both programs parse this table. */
#pragma once

#include "launch/cli/command.h"

extern const command_t study_command;

/* The flags that a study hands on to its runs, each a number of seconds, and the words for those that the user gave.
 * Both lists end with NULL. */
extern const char *const study_time_flags[];
const char **study_time_words(const call_t *call);
