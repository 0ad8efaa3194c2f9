/* `--verify`: each turn also runs in a twin, a fresh process that has only the committed memory. */
#pragma once

#include "broker/server/processes.h"

/* When all have answered: fails the run if an agent and its twin differ, and replaces the twins that were used. */
void verify_round(const sessions_t *sessions, processes_t *processes, run_t *run);

/* Replaces the processes that twins share. Within a tick, such a twin is only set up anew for each turn. */
void verify_end_tick(const sessions_t *sessions, processes_t *processes);
