/* A checkpoint is a snapshot with the server's own state added. A new environment starts from the last one. */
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
    int64_t steps; /* the mark's, at the last one */
} checkpoint_t;

/* Restores the server's state from `extra`, or for NULL from the setup, and opens the mark and the journal. */
bool checkpoint_restore(checkpoint_t *self, const value_t *extra, problem_t *problem);

/* Between ticks: writes a checkpoint if one is due. A failure is reported, and the earlier checkpoint stays. */
void checkpoint_write_if_due(checkpoint_t *self, double now);
