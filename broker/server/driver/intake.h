/* Bounds what one connection can make this process hold.
 *
 * ZeroMQ keeps the parts of a message until the last has come, shows none of them before, and has no limit on their
 * number. So the program puts its own accept4() and recv() before the C library's. They count what a connection has
 * sent since its last whole message, and past a limit report it as reset, on which ZeroMQ closes it and frees the
 * parts. */
#pragma once

#include <stdbool.h>
#include <zmq.h>

/* Call it for each whole message, with its last part. */
void intake_note_message(zmq_msg_t *last);

/* Gives the message's connection the higher limit of a process that has joined. */
void intake_trust(zmq_msg_t *last);

/* Whether a connection has ever been cut. */
bool intake_has_cut(void);
