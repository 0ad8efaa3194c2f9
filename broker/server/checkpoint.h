/* A checkpoint is a snapshot with the server's own state added. A new environment starts from the last one.
 * It lies in the run's folder, or under `run --checkpoint` in the user's file, with the journal after it. */
#pragma once

#include "broker/core/history.h"
#include "broker/server/journal.h"
#include "broker/server/mark.h"
#include "broker/server/receipts.h"
#include "broker/server/tap.h"
#include "broker/server/tracing.h"

enum { CHECKPOINT_FEW_AGENTS = 1000 }; /* for whom one costs about as much as a command */

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    const link_setup_t *setup;
    run_t *run;
    journal_t *journal;
    mark_t *mark;
    receipts_t *receipts;
    tracing_t *tracing;
    tap_t *tap;
    history_t *history;

    bool is_wanted; /* at the next chance, however recent the last one is */
    bool last_failed;
    double due_at;
    double affordable_at; /* before which a durable one is not written, even if it is wanted */
    double sync_at;
    problem_t sync_failure; /* a second try would succeed, whatever the first has lost */
    int64_t steps;          /* the mark's, at the last one */
} checkpoint_t;

/* Restores the server's state from `extra`, or for NULL from the setup, and opens the mark and the journal. */
bool checkpoint_restore(checkpoint_t *self, const value_t *extra, problem_t *problem);

/* Between ticks: writes a checkpoint if one is due. A failure is reported, and the earlier checkpoint stays. */
void checkpoint_write_if_due(checkpoint_t *self, double now);

/* At the end of a replay: leaves the run as it stands in the checkpoint's place, for a fork to go on from. */
void checkpoint_hand_over(checkpoint_t *self);

/* The rest do nothing unless the journal is durable. A sync that goes wrong fails the run. */

/* Between ticks, as the run ends: leaves the file with an empty journal. */
void checkpoint_write_last(checkpoint_t *self);

bool checkpoint_sync(checkpoint_t *self, problem_t *problem);

/* Before a round: syncs what the run must not act on sooner, such as the outcome of an outside call. */
void checkpoint_sync_if_pressing(checkpoint_t *self);

/* The same, and syncs the rest as often as is cheap. */
void checkpoint_sync_if_due(checkpoint_t *self, double now);

/* A fault may never be found again, and the supervisor, which otherwise keeps it, dies with the machine. */
void checkpoint_keep_fault(checkpoint_t *self, const fault_t *fault);
