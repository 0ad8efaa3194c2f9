#include "network.h"

#include "concepts/wire.h"
#include "ontology/unpack.h"

#include <muster/alloc.h>
#include <stdlib.h>

static const double reconnect_seconds = 0.01;

static double next_due(network_t *self)
{
    return self->time->now + timeline_delay(self->time);
}

send_result_t network_send(network_t *self, const route_t *route, bytes_t frame)
{
    uint32_t number = 0;
    memcpy(&number, route->id, sizeof number);
    require(route->size == sizeof number && number > 0 && number <= self->connection_count, "an unknown route");
    const connection_t *connection = &self->connections[number - 1];
    peer_t *peer = connection->peer;
    if (!peer) {
        timeline_log_frame(self->time, "environment", "a closed connection", frame);
        return self->time->now < connection->gone_at ? SEND_OK : SEND_GONE;
    }
    if (self->time->now < peer->full_until) {
        self->full_sends++;
        return SEND_FULL;
    }
    queue_put(&peer->inbox, next_due(self), number, frame);
    return SEND_OK;
}

bool network_receive(network_t *self, channel_t *channel, delivery_t *delivery, packet_t **packet)
{
    *packet = queue_take(&self->to_server, self->time->now);
    if (!*packet) {
        return false;
    }
    uint32_t number = (*packet)->connection;
    *channel = self->connections[number - 1].channel;
    *delivery = (delivery_t){.route.size = sizeof number, .frame = (*packet)->frame};
    memcpy(delivery->route.id, &number, sizeof number);
    timeline_log_frame(self->time, self->connections[number - 1].name, "environment", delivery->frame);
    return true;
}

void network_crash(network_t *self)
{
    for (size_t i = 0; i < self->connection_count; i++) {
        if (self->connections[i].peer) {
            peer_drop_connection(self->connections[i].peer);
        }
    }
    queue_clear(&self->to_server);
    self->is_listening = false;
}

void network_release(network_t *self)
{
    queue_clear(&self->to_server);
    free(self->connections);
    arena_release(&self->arena);
}

void peer_open(peer_t *self, network_t *network, channel_t channel, const char *name)
{
    *self = (peer_t){network, arena_string(&network->arena, name), channel, .connect_at = next_due(network)};
}

void peer_close(peer_t *self)
{
    peer_drop_connection(self);
    queue_clear(&self->inbox);
    for (size_t i = 0; i < PEER_HISTORY_LENGTH; i++) {
        buffer_release(&self->history[i]);
    }
    self->connect_at = HUGE_VAL;
}

double peer_connect_due(const peer_t *self)
{
    return self->connection || !self->network->is_listening ? HUGE_VAL : self->connect_at;
}

static bool transmit(peer_t *self, bytes_t frame)
{
    if (self->connection) {
        queue_put(&self->network->to_server, next_due(self->network), self->connection, frame);
    }
    return self->connection != 0;
}

void peer_connect(peer_t *self)
{
    network_t *network = self->network;
    if (peer_connect_due(self) > network->time->now) {
        return;
    }
    self->connection = (uint32_t)++network->connection_count;
    network->connections = alloc_resize(network->connections, self->connection, sizeof *network->connections);
    network->connections[self->connection - 1] = (connection_t){
        network->time->verbose ? arena_format(&network->arena, "%s #%u", self->name, self->connection) : self->name,
        self->channel, self};
    transmit(self, bytes_of_string(""));
}

/* The frames that survive can be read after those of the next connection. A hello cannot: a socket reads its
 * connections in turn, and the next hello is a round trip behind. */
void peer_drop_connection(peer_t *self)
{
    network_t *network = self->network;
    timeline_t *time = network->time;
    if (!self->connection) {
        return;
    }
    queue_cut(&network->to_server, self->connection, random_below(&time->random, 3));
    queue_cut(&self->inbox, self->connection, random_below(&time->random, 3));
    for (packet_t *packet = self->inbox.first; packet; packet = packet->next) {
        packet->due = fmin(packet->due, time->now); /* one socket reads its old connection before its new one */
    }
    network->connections[self->connection - 1].peer = NULL;
    network->connections[self->connection - 1].gone_at = next_due(network);
    self->connect_at = time->now + random_between(&time->random, 0, reconnect_seconds);
    for (const packet_t *packet = network->to_server.first; packet; packet = packet->next) {
        if (packet->connection == self->connection && unpack_is_frame(WIRE_HELLO_TYPE, packet->frame)) {
            self->connect_at = fmax(self->connect_at, packet->due);
        }
    }
    self->connection = 0;
    self->full_until = 0;
}

void peer_send(peer_t *self, bytes_t frame)
{
    buffer_assign(&self->history[self->sent_count++ % PEER_HISTORY_LENGTH], frame);
    if (transmit(self, frame) && self->repeats_next) {
        self->repeats_next = false;
        self->network->repeated_frames += transmit(self, frame);
    }
}

void peer_say(peer_t *self, content_t content)
{
    buffer_t encoded = {0};
    frame_encode(&encoded, content);
    peer_send(self, buffer_bytes(&encoded));
    buffer_release(&encoded);
}

bool peer_send_stale(peer_t *self)
{
    size_t count = self->sent_count < PEER_HISTORY_LENGTH ? self->sent_count : PEER_HISTORY_LENGTH;
    return count > 0 && transmit(self, buffer_bytes(&self->history[random_below(&self->network->time->random, count)]));
}

bool peer_send_garbage(peer_t *self)
{
    return transmit(self, bytes_of_string("\xc1"));
}

packet_t *peer_receive(peer_t *self)
{
    packet_t *packet = queue_take(&self->inbox, self->network->time->now);
    if (packet) {
        timeline_log_frame(self->network->time, "environment", self->name, packet->frame);
    }
    return packet;
}
