/* Turns out, answers in. */
#pragma once

#include "broker/server/shared.h"

/* Sends the turns of a round that has just opened. */
void dispatch_round(server_t *self);

/* Brings a connected house up to date: its configuration, and the turns that it owes answers to. */
void dispatch_house(server_t *self, house_t *house);

/* Takes a `done` frame the quick way. False if it has to be decoded, and given to the next function. */
bool dispatch_unpack_answer(server_t *self, seat_t *seat, bytes_t encoded);

/* Takes a `done` frame that lies in `arena`. A stale or repeated one is ignored. False, with the cause, for one that is
 * invalid; the seat then still owes its answer. */
bool dispatch_take_answer(server_t *self, seat_t *seat, const frame_t *frame, bytes_t encoded, arena_t *arena,
                          problem_t *problem);

/* Its turn will be sent again. */
void dispatch_recall(seat_t *seat);

/* Has another house serve the seat, and any turn that it owes. */
void dispatch_move(server_t *self, seat_t *seat, house_t *house);

/* Takes an answer from the journal. */
void dispatch_stand_in(server_t *self, const char *agent, bytes_t encoded);

/* The seat owes nothing more in this round. */
void dispatch_settle(server_t *self, seat_t *seat);

/* The same for an agent that has gone down, and its twin. */
void dispatch_excuse(server_t *self, size_t agent);
