/* What the server asks of whoever plays agents inside the environment, under `--in-process`. Whole entries are loaded,
 * and an entry is named by its place in the scenario. No function may call the server. */
#pragma once

#include "broker/core/agent_list.h"
#include "broker/core/plan.h"

typedef enum {
    LOAD_DONE,
    LOAD_DECLINED, /* its agents run in processes, for the rest of the run */
    LOAD_GIVEN_UP, /* the same, but they may share processes, as they have shared the environment */
    LOAD_BROKEN,   /* as if declined, but the user must repair its module */
} load_result_t;

typedef struct {
    void *context; /* the first argument of each function */

    /* Loads an entry, or says whether it is still loaded. `cause` stays empty if the user has been given it before. */
    load_result_t (*load)(void *context, size_t entry, problem_t *cause);

    /* Whether load() is likely to take an entry that is yet to be added. */
    bool (*has_module)(void *context, const agent_entry_t *entry);

    /* Answers those of `agents` that are awaited. If false, some still are, and an entry is no longer loaded. */
    bool (*answer)(void *context, const agent_list_t *agents);

    /* Gives up the entry if its module or its program has been built again, and says whether it did. */
    bool (*unload_if_rebuilt)(void *context, size_t entry);
} loader_t;
