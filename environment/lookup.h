/* Finds which plug-in a scenario means, and loads it. */
#pragma once

#include "broker/core/plan.h"

#include <muster/language.h>

/* Every world that is installed under `prefix`, in the order of their names. NULL ends the list. */
const world_t *const *lookup_shipped_worlds(arena_t *arena, const char *prefix, problem_t *problem);

/* A scenario whose file lies anywhere in its world's folder runs that folder's build/world.so, and not an installed
 * world of the same name. This gives it that `plugin`, unless it has one or this Muster's own world was built from the
 * folder. */
bool lookup_default_plugin(arena_t *arena, value_t *scenario, const char *file, problem_t *problem);

/* The world of the scenario's `plugin`, or else the shipped one that it names. `scenario` need not have been checked,
 * and a relative path starts from `folder`. `language` loads a model, and may be NULL. */
const world_t *lookup_world(arena_t *arena, const value_t *scenario, const char *folder,
                            const muster_language_t *language, problem_t *problem);

/* The module beside an entry's program. */
const muster_role_module_t *lookup_role(const plan_t *plan, const agent_entry_t *entry, problem_t *problem);

/* The role that `language`, which may be NULL, has for an entry. If it has none, `problem` is left as it was. */
const muster_role_t *lookup_script(const muster_language_t *language, const plan_t *plan, const agent_entry_t *entry,
                                   problem_t *problem);

/* The path of an entry's program. Its module, if it has one, is that with ".so" added. NULL for a command that has
 * arguments or is looked for on the PATH. */
const char *lookup_program(arena_t *arena, const plan_t *plan, const agent_entry_t *entry);
