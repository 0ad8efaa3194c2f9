/* A fork server is one loaded copy of a C agent's program, from which the supervisor has that program's agents forked.
 * They start sooner and share their relocated pages. Above all their code lies at the same addresses (still random for
 * each deployment), so the processor's branch predictors stay warm from one agent's turn to the next.
 *
 * The server is the program itself, started with FORK_SERVER_VARIABLE set, which stops it before main(). What it
 * prints while loading goes to a file in memory, which is copied to the start of each agent's log. For each agent:
 *
 *   1. The supervisor sends the server one byte with two descriptors: the agent's output, and a socket, the gate.
 *   2. The server forks twice, so that the supervisor, as a subreaper, adopts the agent.
 *   3. Through the gate come the agent's pid, and then a byte that says it has been adopted.
 *   4. The supervisor answers with the agent's variables, each NAME=VALUE and a zero, and one more zero. Only then does
 *      the agent enter main(), so none runs that the supervisor does not know of. */
#pragma once

#include <sys/socket.h>

#define FORK_SERVER_VARIABLE "MUSTER_FORK_SERVER" /* its value is the supervisor's pid */

/* A program can be a fork server if one of its dynamic symbols starts with this. */
#define FORK_SERVER_SYMBOL "muster_main"

enum { FORK_SERVER_DESCRIPTOR = 3 };

typedef struct {
    int output;
    int gate;
} fork_server_order_t;

/* Room for an order as a message's ancillary data. */
typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(fork_server_order_t))];
} fork_server_rights_t;
