/* What the installed worlds add to the `muster` command. Each says so in its world.yaml, which is installed as
 * share/muster/worlds/NAME.yaml. */
#pragma once

#include "concepts/declaration.h"
#include "launch/cli/command.h"

typedef struct {
    const char *world;
    const declared_world_t *declares;
    value_t written; /* the same as it was read, for the file and line of an error */
} declaration_t;

typedef struct {
    declaration_t *items; /* in the order of the worlds' names */
    size_t count;
    const char *default_scenario; /* NULL if no world declares one */
} declarations_t;

bool declarations_read(arena_t *arena, declarations_t *out, problem_t *problem);

/* The default scenario, or else the one that every install has. */
static inline const char *declarations_example_scenario(const declarations_t *self)
{
    return self->default_scenario ? self->default_scenario : "empty";
}

/* Replaces `commands` by a copy that has the worlds' examples, followed by the worlds' own commands. */
bool declarations_extend(const declarations_t *self, arena_t *arena, commands_t *commands, problem_t *problem);
