/* NATS, whose server is the relay between partners. ADDRESS is its URL. The hub only starts them off. */
#include "wire.h"

#include <nats/nats.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE_MS = 600000 };

const bool members_are_forked = false;

struct wire {
    natsConnection *connection;
    natsSubscription *subscription;
    const char *address;
    const char *partner;
};

static const char *subject_of(size_t member)
{
    require(member < 2, "have more than two members");
    return member == 0 ? "a" : "b";
}

static wire_t *subscribe(const char *address, const char *subject, bool is_urgent)
{
    wire_t *self = calloc(1, sizeof *self);
    natsOptions *options = NULL;
    require(self && natsOptions_Create(&options) == NATS_OK, "allocate");
    self->address = address;
    natsOptions_SetURL(options, address);
    natsOptions_SetSendAsap(options, is_urgent);
    require(natsConnection_Connect(&self->connection, options) == NATS_OK &&
                natsConnection_SubscribeSync(&self->subscription, self->connection, subject) == NATS_OK &&
                natsConnection_Flush(self->connection) == NATS_OK,
            "subscribe");
    natsOptions_Destroy(options);
    return self;
}

static void publish(wire_t *self, const char *subject, const packet_t *packet)
{
    require(natsConnection_Publish(self->connection, subject, packet, sizeof *packet) == NATS_OK, "send");
}

wire_t *hub_open(const char *address, size_t members)
{
    (void)members;
    return subscribe(address, "hub", true);
}

const char *hub_address_for(wire_t *hub, size_t member)
{
    (void)member;
    return hub->address;
}

void hub_send(wire_t *hub, size_t member, const packet_t *packet)
{
    publish(hub, subject_of(member), packet);
}

size_t hub_receive(wire_t *hub, packet_t *packet)
{
    member_receive(hub, packet);
    return 0;
}

wire_t *member_open(const char *address, size_t member, bool is_urgent)
{
    wire_t *self = subscribe(address, subject_of(member), is_urgent);
    self->partner = subject_of(1 - member);
    return self;
}

void member_send(wire_t *member, bool to_partner, const packet_t *packet)
{
    publish(member, to_partner ? member->partner : "hub", packet);
}

void member_receive(wire_t *member, packet_t *packet)
{
    natsMsg *message = NULL;
    require(natsSubscription_NextMsg(&message, member->subscription, PATIENCE_MS) == NATS_OK, "receive");
    memcpy(packet, natsMsg_GetData(message), sizeof *packet);
    natsMsg_Destroy(message);
}
