#include "broker/server/farewell.h"

#include "broker/server/views.h"

#include <muster/alloc.h>
#include <muster/clock.h>
#include <poll.h>
#include <stdlib.h>

static const double farewell_seconds = 1;

typedef struct {
    void *socket;
    route_t route;
} peer_t;

typedef struct {
    peer_t *peers;
    size_t count;
    size_t capacity;
} company_t;

static void add(company_t *self, void *socket, const route_t *route)
{
    self->peers = alloc_reserve(self->peers, &self->capacity, self->count + 1, sizeof *self->peers);
    self->peers[self->count++] = (peer_t){socket, *route};
}

static company_t gather(server_t *server)
{
    company_t company = {0};
    for (size_t i = 0; i < server->seats.connected_count; i++) {
        add(&company, server->agents, &server->seats.connected[i]->route);
    }
    for (const host_t *host = server->supervisor.next; host; host = host->next) {
        add(&company, server->agents, &host->route);
    }
    for (size_t i = 0; i < server->tap.listener_count; i++) {
        add(&company, server->tap.socket, &server->tap.listeners[i].route);
    }
    for (size_t i = 0; i < server->reply_count && i < CLIENTS_KEPT; i++) {
        add(&company, server->control, &server->clients[i]);
    }
    return company;
}

static void take_latecomers(company_t *self, void *socket)
{
    enum { BATCH = 256 };
    delivery_t delivery;
    for (int i = 0; i < BATCH && router_receive(socket, false, &delivery); i++) {
        if (delivery_is_knock(&delivery)) {
            add(self, socket, &delivery.route);
        }
        zmq_msg_close(&delivery.body);
    }
}

static void say_bye(company_t *self)
{
    size_t kept = 0;
    for (const peer_t *peer = self->peers; peer < self->peers + self->count; peer++) {
        if (router_say(peer->socket, &peer->route, wire_bye_content(&(wire_bye_t){0})) != ROUTER_GONE) {
            self->peers[kept++] = *peer;
        }
    }
    self->count = kept;
}

void farewell_bid(server_t *self)
{
    enum { PAUSE_MS = 2 };
    if (self->tap.listener_count > 0) {
        tap_tell_end(&self->tap, view_status(self, &self->arena));
    }
    company_t company = gather(self);
    for (double end = clock_now() + farewell_seconds; company.count > 0 && clock_now() < end;) {
        say_bye(&company);
        poll(NULL, 0, PAUSE_MS);
        take_latecomers(&company, self->agents);
        take_latecomers(&company, self->tap.socket);
    }
    free(company.peers);
}
