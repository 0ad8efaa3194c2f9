/* A checked scenario with its world: all that the broker is given to run. */
#pragma once

#include "broker/core/roster.h"
#include "common/seal.h"
#include "concepts/listing.h"
#include "concepts/state.h"
#include "ontology/ontology.h"

#include <muster/world.h>

enum { SANDBOX_MAX_OUTBOX = 4096 };

typedef struct plan plan_t;

struct plan {
    value_t source; /* the scenario in canonical form */
    const scenario_t *scenario;
    cast_t roster;
    const char *folder;          /* where the agents' own commands run */
    const seal_key_t *seal_key;  /* for the snapshots and traces of the run; NULL leaves them unsealed */
    bool is_trusted;             /* a replay or a fork may take commands from records without that seal */
    saved_following_t following; /* it has no trace in any other run */
    ontology_t ontology;
    const world_role_t *roles; /* the world's */
    const stage_t *stage;
    void *world;
    bool admits; /* whether the world is told of added agents */
    cast_t cast; /* the roster as the world sees it */

    /* The run stems from a trace that was recorded before the libraries gave the contract net a `protocol` and a
     * `reply_by`. They are taken off its messages, so that the same agents still give the recorded run. */
    bool omits_contract_headers;

    /* Changes live settings, all or none. `changes` maps dotted paths to values. Afterwards `source` and `scenario`
     * are new, and pointers into the old ones, such as an agent's entry, are invalid. */
    bool (*set)(plan_t *self, const value_t *changes, problem_t *problem);

    /* Appends the agents of an `add` to the roster, all or none. It invalidates the same pointers. */
    bool (*add)(plan_t *self, const event_t *event, int64_t tick, problem_t *problem);

    /* Frees what the owner of the plan keeps for an agent that has been removed. */
    void (*forget)(plan_t *self, size_t agent);
};

/* Whether a message of this protocol, which may be NULL, loses it and its `reply_by`. */
static inline bool plan_omits_headers(const plan_t *self, const char *protocol)
{
    return protocol && self->omits_contract_headers && strcmp(protocol, FIPA_CONTRACT_NET) == 0;
}

/* Brings `cast` up to date with the roster. */
void plan_show_roster(plan_t *self);

/* One item for each of the scenario's entries. They borrow from it. */
listed_entry_t *plan_list_entries(const plan_t *self, arena_t *arena);

/* NULL if a world's list of roles has none of that name. */
const world_role_t *role_find(const world_role_t *roles, const char *name);

/* A model is a world in Python. Its file is the scenario's plug-in. */
bool plan_is_model_file(const char *path);
bool plan_is_model(const plan_t *self);

/* Whether the entry's agents run the model's own code, and not another program. */
bool plan_is_played_by_model(const plan_t *self, const agent_entry_t *entry);

/* The words that start the Python which hosts a model or its agents, with room for `more`. */
const char **plan_python_command(arena_t *arena, size_t more, size_t *count);

/* The words that play one role of a model. */
const char **plan_model_command(arena_t *arena, const char *model, const char *role, size_t *count);

/* An entry's own command, or else its role's program: beside the world's plug-in, or Python for a model. No words for a
 * shipped role, or for one that the world does not have. */
const char **plan_command(const plan_t *self, arena_t *arena, const agent_entry_t *entry, size_t *count);

/* Where an entry's own command runs. */
const char *plan_folder(const plan_t *self, arena_t *arena, const agent_entry_t *entry);

/* The seeds of the random numbers in an entry's turns, and of those that any program draws as it loads (MUSTER_SEED).
 * Both are the run's, unless that is secret. Entries may share a loaded program, so the second is the same for all. */
int64_t plan_entry_seed(const plan_t *self, const char *entry_name);
int64_t plan_loading_seed(const plan_t *self);

/* Whether the game cannot go on until this agent acts. */
bool plan_world_awaits(const plan_t *self, size_t agent);

/* The most messages that are sent of one of the agent's turns. */
size_t plan_outbox_limit(const plan_t *self, const char *agent);

/* Also for an agent that has been removed. */
bool plan_is_sandboxed(const plan_t *self, const char *agent);

/* NULL, unless the scenario's `programs` give this agent one of its own. It then shares no process. */
const agent_program_t *plan_own_program(const plan_t *self, size_t agent);

/* A copy of an entry with that program, which may be NULL, in place of its own. */
agent_entry_t plan_with_program(const agent_entry_t *entry, const agent_program_t *program);

/* Whether somebody else starts the entry's agents. A replay starts all that have a program. */
bool plan_is_external(const plan_t *self, const agent_entry_t *entry);

/* Whether the user has changed this entry or agent for a replay or a fork. */
bool plan_is_replaced(const plan_t *self, const char *name);

/* Whether an agent of a replay or a fork still runs the program that it had in the trace. */
bool plan_has_recorded_program(const plan_t *self, size_t agent);

/* Whether the agent's answers come from a trace: always in a replay, and in a fork until that parts from it. */
bool plan_is_recorded(const plan_t *self, size_t agent);

static inline bool plan_is_replay(const plan_t *self)
{
    return self->following.trace && !self->following.is_fork;
}

/* The place in the scenario of an agent's entry. */
static inline size_t plan_entry_of(const plan_t *self, size_t agent)
{
    return (size_t)(self->roster.actors[agent].entry - self->scenario->agents.items);
}

/* Whether the world knows the agent of this index. It always knows the user, who is NOBODY. */
static inline bool plan_world_knows(const plan_t *self, size_t agent)
{
    return agent < self->roster.initial_count || agent == NOBODY || self->admits ||
           actor_is_spawned(&self->roster.actors[agent]);
}
