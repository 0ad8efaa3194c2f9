/* Bounds what one connection can make this process hold.
 *
 * ZeroMQ keeps the parts of a message until the last has come, shows none of them before, and has no limit on their
 * number. So the program puts its own accept4() and recv() before the C library's. They count what a connection has
 * sent since its last whole message, and past a limit report it as reset, on which ZeroMQ closes it and frees the
 * parts. */
#pragma once

#include <zmq.h>

/* Call it for each whole message, with its last part. */
void intake_note_message(zmq_msg_t *last);

/* Gives the message's connection the higher limit of a process that has joined. */
void intake_trust(zmq_msg_t *last);

/* How many connections have been cut since the last call. */
int intake_take_cuts(void);
