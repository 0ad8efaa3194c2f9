/* Keeps a process in every house that has an agent up. */
#pragma once

#include "broker/server/shared.h"

/* Has the house's host replace its process. A quiet start does not count as a restart. */
void keeper_start(server_t *self, house_t *house, bool quiet);

/* The same for one that has failed. */
void keeper_replace(server_t *self, house_t *house);

/* Whether a token was made for a borrower's process. A new environment has no other way to tell. */
bool keeper_token_is_lent(const char *token);

/* Repeats the last order, which a host over the network may have missed. */
void keeper_remind(server_t *self, const house_t *house);

/* Starts and stops processes to match who is up and who was told to restart. */
void keeper_reconcile(server_t *self, house_t *house);

/* Takes over a process that the house's host was running before this environment, or this host, came. */
void keeper_adopt(server_t *self, house_t *house, const link_child_t *child);

/* Takes a host's report. One about an earlier process is ignored. */
void keeper_take_report(server_t *self, house_t *house, const link_child_t *child);
