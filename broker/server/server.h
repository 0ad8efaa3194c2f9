/* Runs a broker whose agents are other processes, or loaded: sessions, deadlines, commands, the journal and recovery.
 *
 * The server has no socket, clock or global state. Its driver passes it events through the functions below, and it
 * acts through the functions of driver.h. Its only files are the trace, and the checkpoint, journal and mark in the
 * run's folder, or the first two in the file of `run --checkpoint`.
 *
 *   server_t *server = server_new(broker, extra, setup, &driver);
 *   server_start(server, NULL);
 *   while (!server_is_over(server)) {
 *       double moment = fmin(server_advance(server), server_next_timer(server));
 *       wait for frames until `moment`, and pass them to server_receive() or server_child_changed();
 *       server_check_timers(server);
 *   }
 *   server_finish(server);
 *   server_destroy(&server);
 */
#pragma once

#include "broker/core/broker.h"
#include "broker/server/driver.h"

typedef struct server server_t;

/* `broker` has just been loaded from the folder's checkpoint, and `extra` is the checkpoint's `server` part or NULL. A
 * `setup->epoch` above 1 makes it recover. It copies `driver`; the rest must outlive it. It sends nothing yet, and if
 * it cannot open its files, it is over. */
server_t *server_new(broker_t *broker, const value_t *extra, const link_setup_t *setup, const driver_t *driver);

/* Frees it, and neither writes nor sends, so before server_finish() it is the same as a crash. It leaves the broker,
 * which no other server can then use. */
void server_destroy(server_t **self);

/* Adopts `setup->children` and orders the other processes. `endpoint` is where other hosts can connect, or NULL. */
void server_start(server_t *self, const char *endpoint);

/* Takes a frame, and keeps no pointer into it. True if it was a hello, and its connection now has a session. */
bool server_receive(server_t *self, channel_t channel, const delivery_t *delivery);

/* The supervisor's two frames, `child` and `halt`. */
void server_child_changed(server_t *self, const link_child_t *child);
void server_halt(server_t *self);

/* Ends the run with an error of the driver's. */
void server_fail(server_t *self, const char *cause);

/* Applies waiting commands and runs rounds, until it must wait or a tick has ended. Call it after events. Returns the
 * time at which to call it again: 0 for at once, and HUGE_VAL if only an event can help. */
double server_advance(server_t *self);

/* Acts on deadlines, and sends what was held back. Call it no later than server_next_timer(), which is at most 0.05 s
 * away. A gap of over 0.25 s is taken for a suspension of the environment, and counts towards no deadline. */
void server_check_timers(server_t *self);
double server_next_timer(const server_t *self);

/* Whether a round is open, so that the next frame is probably an answer. */
bool server_awaits_answers(const server_t *self);

/* Whether the run has reached its end, been stopped or failed. */
bool server_is_over(const server_t *self);

/* Once it is over: closes the trace, sends the supervisor `finished`, and answers the commands that still wait. */
void server_finish(server_t *self);

/* After that: sends `bye` to every peer, and to any that server_receive() has seen connect since. False when none
 * was left. A peer's ZeroMQ drops unread frames when its connection closes, so let the peers hang up first. */
bool server_say_bye(server_t *self);
