/* Finds what ships beside the `muster` command, in libexec/muster and share/muster, and users' own programs. */
#pragma once

#include "launch/cli/command.h"

const char *programs_muster(arena_t *arena);
const char *programs_study(arena_t *arena);
const char *programs_tournament(arena_t *arena);
const char *programs_environment(arena_t *arena);

/* A path within share/muster. */
const char *programs_shared(arena_t *arena, const char *path);

/* It lies beside the programs of the world's roles. A stranger's file may name any role, so every other program there
 * has a dot in its name, which no role can have. */
const char *programs_world_command(arena_t *arena, const char *world, const char *command);

/* Becomes `program`, with the call's words. It returns, with an exit status, only if it cannot. */
int programs_hand_over(call_t *call, const char *program);

/* A shipped file's path for its bare name, and any other path as it is. */
const char *programs_scenario(call_t *call, const char *word);
const char *programs_study_file(call_t *call, const char *word);
const char *programs_league_file(call_t *call, const char *word);

/* The file that a command's first word means in `folder`. NULL if that cannot be run. */
const char *programs_locate(arena_t *arena, const char *program, const char *folder, problem_t *problem);

/* The words that start an agent, ending with NULL: its own `command`, or else its role's program. */
char **programs_ordered(arena_t *arena, const char *world, const char *role, const char *const *command, size_t count);

/* The same, or NULL when that program cannot be run from `folder`. */
char **programs_agent(arena_t *arena, const char *world, const char *role, const char *const *command, size_t count,
                      const char *folder, problem_t *problem);

/* Runs a program to its end, and appends what it prints. It reports its own errors. Returns an exit status. */
int programs_capture(call_t *call, char **words, buffer_t *out);
