/* Keeps a process in every seat whose member is up, and gives up on those that keep failing. */
#pragma once

#include "broker/server/shared.h"

enum {
    KEEPER_MAX_STRIKES = 3,  /* crashes, exits, hangs and invalid answers without a completed turn */
    KEEPER_MAX_LOSSES = 100, /* the same, for SIGKILL, SIGTERM, SIGINT, SIGHUP and dropped connections */
};

/* Has the seat's host replace its process. A quiet start does not count as a restart. */
void keeper_start(server_t *self, seat_t *seat, bool quiet);

/* Whether a token was made for a borrower's process. A new environment has no other way to tell. */
bool keeper_token_is_lent(const char *token);

/* Repeats the last order, which a host over the network may have missed. */
void keeper_remind(server_t *self, const seat_t *seat);

/* Starts and stops processes to match who is up and who was told to restart. */
void keeper_reconcile(server_t *self, seat_t *seat);

/* Takes over a process that the seat's host was running before this environment, or this host, came. */
void keeper_adopt(server_t *self, seat_t *seat, const link_child_t *child);

/* Takes a host's report. One about an earlier process is ignored. */
void keeper_take_report(server_t *self, seat_t *seat, const link_child_t *child);

/* Counts a failure. False when that was one too many, and the member is down. `remedy` is for the notice. */
bool keeper_strike(server_t *self, seat_t *seat, const char *failure, const char *remedy);

/* The same for a process that somebody else has killed, or whose connection has dropped. */
bool keeper_count_loss(server_t *self, seat_t *seat);

/* Deals with seats that have kept the run waiting too long. */
void keeper_patrol(server_t *self, double now);
