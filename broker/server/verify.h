/* `--verify`: each turn also runs in a twin, a fresh process that has only the committed memory. */
#pragma once

#include "broker/server/shared.h"

/* When all have answered: fails the run if an agent and its twin differ, and replaces the twins that were used. */
void verify_round(server_t *self);
