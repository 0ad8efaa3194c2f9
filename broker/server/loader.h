/* What the server asks of whoever plays agents inside the environment, under `--in-process`. Whole entries are loaded,
 * and an entry is named by its place in the scenario. No function may call the server. */
#pragma once

#include "broker/core/agent_list.h"
#include "broker/core/open_call.h"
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

    /* Outside calls, as the frames `call`, `outcome` and `settled` are for a process. offer_outcomes() does not wait.
     */
    void (*start_call)(void *context, const open_call_t *call);
    void (*offer_outcomes)(void *context, bool (*take)(void *taker, int64_t id, bytes_t outcome), void *taker);
    void (*settle_call)(void *context, const char *ticket);

    /* For the driver: runs `block`, which waits, with a descriptor that a call's end makes readable, or with -1. */
    void (*wait)(void *context, void (*block)(void *argument, int descriptor), void *argument);
} loader_t;
