#include "client.h"

#include "concepts/wire.h"
#include "ontology/codec.h"

#include <muster/bind.h>
#include <stdlib.h>

void client_open(client_t *self, network_t *network, const char *name)
{
    *self = (client_t){0};
    peer_open(&self->peer, network, CHANNEL_CONTROL, name);
}

void client_close(client_t *self)
{
    peer_close(&self->peer);
    buffer_release(&self->request);
    arena_release(&self->arena);
}

static value_t with_default(arena_t *arena, value_t map, const char *key, value_t item)
{
    return value_get(&map, key) ? map : value_with(arena, map, key, item);
}

value_t client_ask(client_t *self, const char *id, const char *request)
{
    arena_t *arena = &self->arena;
    value_t fields = with_default(arena, parse_yaml(arena, request), "id", value_string(id));
    fields = with_default(arena, fields, "protocol", value_int(PROTOCOL_VERSION));
    fields = value_clone(arena, &fields);
    value_t frame = value_with(arena, fields, "frame", value_string(CONTROL_REQUEST_TYPE->name));
    buffer_clear(&self->request);
    codec_encode(&self->request, &frame);
    self->id = value_get(&fields, "id")->text;
    self->reply = NULL;
    if (self->is_identified) {
        peer_send(&self->peer, buffer_bytes(&self->request));
    }
    return fields;
}

double client_due(const client_t *self)
{
    return self->id ? fmin(peer_connect_due(&self->peer), queue_due(&self->peer.inbox)) : HUGE_VAL;
}

/* A reply without an id refuses a request that could not be read. */
static void take_reply(client_t *self, const control_reply_t *reply)
{
    if (reply->id[0] && strcmp(reply->id, self->id) != 0) {
        return;
    }
    if (self->loses_next_reply && self->peer.connection) {
        self->loses_next_reply = false;
        self->lost_replies++;
        peer_drop_connection(&self->peer);
        return;
    }
    self->reply = reply;
    self->id = NULL;
}

void client_step(client_t *self)
{
    peer_connect(&self->peer);
    packet_t *packet = peer_receive(&self->peer);
    if (!packet) {
        return;
    }
    frame_t frame = parse_frame(&self->arena, packet->frame);
    free(packet);
    if (frame_is(&frame, WIRE_IDENTIFY_TYPE)) {
        self->is_identified = true;
        peer_send(&self->peer, buffer_bytes(&self->request));
    } else if (frame_is(&frame, CONTROL_REPLY_TYPE)) {
        take_reply(self, bind_value(&self->arena, CONTROL_REPLY_TYPE, &frame.fields));
    }
}
