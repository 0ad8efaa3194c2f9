/* Passes what the core does to those who watch: the tap, the recorder, the replayer, and a `muster send`. */
#pragma once

#include "broker/server/shared.h"

observer_t witness_observer(server_t *self);

/* Opens the trace that the run replays. */
bool witness_open(server_t *self, problem_t *problem);

/* Opens the trace that it records, which replaces an earlier one. So call it only when the run is about to change: one
 * that fails to start must cost nothing. It does nothing the second time, and may fail the run. */
void witness_begin(server_t *self);

/* Takes a journal entry that has changed the run. */
void witness_change(server_t *self, const journal_entry_t *entry);

/* Call it when a tick has ended, and with `tick_ended` false before a checkpoint. It may fail the run. */
void witness_flush(server_t *self, bool tick_ended);

/* Ends the trace, or gives the replay's verdict. It may fail the run. */
void witness_close(server_t *self);
