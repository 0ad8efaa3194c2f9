/* A deployment's name and its private folder. The supervisor holds a lock in the folder for as long as it lives, so
 * the name is free however it ends. */
#pragma once

#include "launch/cli/command.h"

typedef struct {
    const char *name;
    const char *folder;
    const char *logs;

    /* Once it is claimed: a descriptor and a path that stay with the folder, even if it is moved or replaced. */
    int descriptor;
    const char *held;
} deployment_t;

/* The folder that holds the folders of all runs. It need not exist yet. */
const char *deployment_root_path(arena_t *arena);

/* The same, made if need be. NULL on failure. */
const char *deployment_root(const call_t *call);

/* These return an exit status. */

/* The deployment of that name, running or not. It makes the folder. */
int deployment_locate(call_t *call, const char *name, deployment_t *out);

/* Takes `--name`, or else `usual` with a number if need be, and clears away the last run of that name, all but
 * a checkpoint that it left. */
int deployment_claim(call_t *call, const char *usual, deployment_t *out);

/* A folder for a deployment that no command can find, and the removal of all of it. */
int deployment_claim_hidden(call_t *call, const char *name, deployment_t *out);
void deployment_remove(const deployment_t *self);

/* The running deployment that `--name` picks, or the only one. With `or_ended`, the latest to have ended will do. */
int deployment_find(call_t *call, bool or_ended, deployment_t *out);

bool deployment_is_running(const deployment_t *self);

bool deployment_is_deleted(const deployment_t *self);

/* Removes the sockets and the recovery files. The logs stay until the name is next used. */
void deployment_tidy(const deployment_t *self);
