/* The floor: one socket pair for each member, and epoll in the hub. ADDRESS is not used. */
#include "wire.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_EVENTS = 256 };

const bool members_are_forked = false;

struct wire {
    int descriptor; /* the hub's is its epoll */
    int *ends;
    int handed_over;
    char address[16];
    struct epoll_event ready[MAX_EVENTS];
    int ready_count;
};

static void put(int descriptor, const packet_t *packet)
{
    require(write(descriptor, packet, sizeof *packet) > 0, "send");
}

static void get(int descriptor, packet_t *packet)
{
    require(read(descriptor, packet, sizeof *packet) > 0, "receive");
}

wire_t *hub_open(const char *address, size_t members)
{
    (void)address;
    wire_t *self = calloc(1, sizeof *self);
    require(self, "allocate");
    *self = (wire_t){epoll_create1(EPOLL_CLOEXEC), calloc(members, sizeof(int)), .handed_over = -1};
    return self;
}

const char *hub_address_for(wire_t *hub, size_t member)
{
    int pair[2];
    close(hub->handed_over);
    require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, pair) == 0, "open a socket pair");
    fcntl(pair[0], F_SETFD, FD_CLOEXEC);
    epoll_ctl(hub->descriptor, EPOLL_CTL_ADD, pair[0], &(struct epoll_event){EPOLLIN, {.u64 = member}});
    hub->ends[member] = pair[0];
    hub->handed_over = pair[1];
    snprintf(hub->address, sizeof hub->address, "%d", pair[1]);
    return hub->address;
}

void hub_send(wire_t *hub, size_t member, const packet_t *packet)
{
    put(hub->ends[member], packet);
}

size_t hub_receive(wire_t *hub, packet_t *packet)
{
    while (hub->ready_count <= 0) {
        hub->ready_count = epoll_wait(hub->descriptor, hub->ready, MAX_EVENTS, -1);
    }
    size_t member = hub->ready[--hub->ready_count].data.u64;
    get(hub->ends[member], packet);
    return member;
}

wire_t *member_open(const char *address, size_t member, bool is_urgent)
{
    (void)member, (void)is_urgent;
    wire_t *self = calloc(1, sizeof *self);
    require(self, "allocate");
    self->descriptor = (int)strtol(address, NULL, 10);
    return self;
}

void member_send(wire_t *member, bool to_partner, const packet_t *packet)
{
    (void)to_partner;
    put(member->descriptor, packet);
}

void member_receive(wire_t *member, packet_t *packet)
{
    get(member->descriptor, packet);
}
