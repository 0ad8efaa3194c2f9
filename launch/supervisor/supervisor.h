/* Runs one deployment: starts the environment and restarts it when it dies, starts and stops agents as the environment
 * orders, and leaves nothing behind. It has no threads and no ZeroMQ, so that there is little in it to fail. */
#pragma once

#include "concepts/link.h"
#include "launch/cli/checkpoint_claim.h"
#include "launch/cli/deployment.h"
#include "launch/cli/listener.h"
#include "launch/cli/series.h"
#include "launch/supervisor/spawn.h"

typedef struct {
    deployment_t deployment;
    const link_prepared_t *prepared;
    link_setup_t setup; /* all but its folder, epoch, children and faults */
    node_access_t nodes;
    double chaos_rate;
    series_t *series; /* takes the samples, if the setup asks for them */
    int trace;        /* open, if the setup records one */
    checkpoint_claim_t checkpoint;
    const char *const *private_paths; /* which no sandbox shows; they end with NULL */
    spawn_t viewer;                   /* started once beside the run, if there is a URL */
    const char *viewer_url;
    const char *greeting; /* for the user once the agents have joined, or NULL */

    /* When detached: a pipe to the waiting command, or -1. Once the run is ready, the supervisor writes one line to it
     * (the TCP address, if there is one) and detaches from the terminal. */
    int ready_pipe;
} supervision_t;

typedef struct {
    const link_summary_t *summary; /* whenever the environment gave one, even if the run failed */
    bool began;                    /* its agents joined */
} run_end_t;

/* What `end` points to lies in `arena`. */
bool supervisor_run(arena_t *arena, const supervision_t *supervision, run_end_t *end, problem_t *problem);
