/* A checked scenario with its world: all that the broker is given to run. */
#pragma once

#include "broker/stage.h"
#include "ontology/ontology.h"

typedef struct plan plan_t;

struct plan {
    value_t source; /* the scenario in canonical form */
    const scenario_t *scenario;
    cast_t cast;
    const char *folder; /* where the agents' own commands run */
    ontology_t ontology;
    const stage_t *stage;
    void *world;

    /* Changes live settings, all or none. `changes` maps dotted paths to values. Afterwards `source`, `scenario` and
     * `cast` are new, with the same agents, and what pointed into the old ones is void. */
    bool (*revise)(plan_t *self, const value_t *changes, problem_t *problem);
};

/* An entry's own command, or else its role's program beside the world's plug-in. No words for a shipped role. */
const char **plan_command(const plan_t *self, arena_t *arena, const agent_entry_t *entry, size_t *count);
