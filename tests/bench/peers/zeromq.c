/* Bare libzmq: a ROUTER and its DEALERs, with the library's defaults. ADDRESS is an endpoint. */
#include "wire.h"

#include <stdint.h>
#include <stdlib.h>
#include <zmq.h>

const bool members_are_forked = true;

struct wire {
    void *socket;
    const char *address;
};

static wire_t *open_socket(const char *address, int type)
{
    wire_t *self = calloc(1, sizeof *self);
    require(self, "allocate");
    *self = (wire_t){zmq_socket(zmq_ctx_new(), type), address};
    require(self->socket, "open a socket");
    return self;
}

/* A routing id must not begin with a zero byte. */
static uint32_t identity_of(size_t member)
{
    return (uint32_t)member << 8 | 0xFF0000FFU;
}

wire_t *hub_open(const char *address, size_t members)
{
    wire_t *self = open_socket(address, ZMQ_ROUTER);
    zmq_setsockopt(self->socket, ZMQ_ROUTER_MANDATORY, &(int){1}, sizeof(int));
    zmq_setsockopt(self->socket, ZMQ_BACKLOG, &(int){(int)members}, sizeof(int));
    require(zmq_bind(self->socket, address) == 0, "bind");
    return self;
}

const char *hub_address_for(wire_t *hub, size_t member)
{
    (void)member;
    return hub->address;
}

void hub_send(wire_t *hub, size_t member, const packet_t *packet)
{
    uint32_t identity = identity_of(member);
    require(zmq_send(hub->socket, &identity, sizeof identity, ZMQ_SNDMORE) > 0, "route");
    member_send(hub, false, packet);
}

size_t hub_receive(wire_t *hub, packet_t *packet)
{
    uint32_t identity = 0;
    require(zmq_recv(hub->socket, &identity, sizeof identity, 0) > 0, "receive");
    member_receive(hub, packet);
    return identity >> 8 & 0xFFFF;
}

wire_t *member_open(const char *address, size_t member, bool is_urgent)
{
    (void)is_urgent;
    wire_t *self = open_socket(address, ZMQ_DEALER);
    uint32_t identity = identity_of(member);
    zmq_setsockopt(self->socket, ZMQ_ROUTING_ID, &identity, sizeof identity);
    require(zmq_connect(self->socket, address) == 0, "connect");
    return self;
}

void member_send(wire_t *member, bool to_partner, const packet_t *packet)
{
    (void)to_partner;
    require(zmq_send(member->socket, packet, sizeof *packet, 0) > 0, "send");
}

void member_receive(wire_t *member, packet_t *packet)
{
    require(zmq_recv(member->socket, packet, sizeof *packet, 0) > 0, "receive");
}
