/* A transport that Muster is measured against. A hub starts its members, and every message has the same size. Any
 * failure ends the process. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char bytes[100];
} packet_t;

typedef struct wire wire_t;

/* Whether the members are forked before the hub opens, as Muster's C agents are. Otherwise each is loaded by itself. */
extern const bool members_are_forked;

/* What `address` means is up to the transport. */
wire_t *hub_open(const char *address, size_t members);

/* What to give member_open() in the process that is started next. It lasts until the next call. */
const char *hub_address_for(wire_t *hub, size_t member);

void hub_send(wire_t *hub, size_t member, const packet_t *packet);

/* Returns the sender. */
size_t hub_receive(wire_t *hub, packet_t *packet);

/* `is_urgent` asks for latency rather than throughput. */
wire_t *member_open(const char *address, size_t member, bool is_urgent);

/* Members 0 and 1 are partners. A transport with no relay of its own gives the hub all packets to pass on. */
void member_send(wire_t *member, bool to_partner, const packet_t *packet);
void member_receive(wire_t *member, packet_t *packet);

static inline void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}
