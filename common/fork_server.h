/* How a supervisor has the agents of one C program forked from a single loaded copy of it, the nursery. They start
 * sooner and share their relocated pages. Above all their code lies at the same addresses, which are still random for
 * each deployment, so that the processor's branch predictors stay warm from one agent's turn to the next.
 *
 * The nursery is the program, started with FORK_SERVER_VARIABLE set and stopped short of main(). Its output is a file
 * in memory, with which each agent begins its own. For each agent:
 *
 *   1. The supervisor sends it one byte with two descriptors: the agent's output, and a socket called the gate.
 *   2. The nursery forks twice, so that the supervisor, as a subreaper, adopts the agent.
 *   3. Through the gate come the agent's pid, and then a byte that says it has been adopted.
 *   4. The supervisor answers with the agent's variables, each NAME=VALUE and a zero, and one more zero. Only then does
 *      the agent enter main(), so none runs that the supervisor does not know of. */
#pragma once

#include <sys/socket.h>

#define FORK_SERVER_VARIABLE "MUSTER_FORK_SERVER" /* its value is the supervisor's pid */

/* A program that has this among its dynamic symbols can be a nursery. */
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
} fork_server_parcel_t;
