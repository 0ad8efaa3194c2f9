#include "broker/server/transport.h"

#include "concepts/wire.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

send_result_t transport_send(const driver_t *driver, channel_t channel, const route_t *route, content_t content)
{
    buffer_t encoded = {0};
    frame_encode(&encoded, content);
    send_result_t result = driver->send(driver->context, channel, route, buffer_bytes(&encoded));
    buffer_release(&encoded);
    return result;
}

void transport_tell_host(const driver_t *driver, const host_t *host, content_t content)
{
    if (host->kind == HOST_SUPERVISOR) {
        transport_tell_supervisor(driver, content);
    } else {
        transport_send(driver, CHANNEL_AGENTS, &host->route, content);
    }
}

bool transport_identify(const driver_t *driver, channel_t channel, const route_t *route)
{
    return route->size > 0 &&
           transport_send(driver, channel, route, wire_identify_content(&(wire_identify_t){0})) != SEND_GONE;
}

bool transport_reaches_host(const driver_t *driver, const host_t *host)
{
    return host && (host->kind == HOST_SUPERVISOR || transport_identify(driver, CHANNEL_AGENTS, &host->route));
}

bool delivery_read(const delivery_t *self, size_t limit, arena_t *arena, frame_t *out, problem_t *problem)
{
    if (self->extra_parts > 0) {
        return problem_set(problem, "a frame has one part, and this has %zu", self->extra_parts + 1);
    }
    arena_reset(arena);
    return self->frame.size <= limit
               ? frame_decode(arena, self->frame, out, problem)
               : problem_set(problem, "a frame of %zu bytes is too large; the limit is %zu", self->frame.size, limit);
}

bool frame_check_protocol(const frame_t *frame, problem_t *problem)
{
    int64_t version = value_int_or(value_get(&frame->fields, "protocol"), PROTOCOL_VERSION);
    return version == PROTOCOL_VERSION ||
           problem_set(problem, "protocol version %" PRId64 " is not supported; this environment speaks version %d",
                       version, PROTOCOL_VERSION);
}

bool grant_allows(const link_grant_t *grant, const char *agent)
{
    for (size_t i = 0; grant && i < grant->agents.count; i++) {
        if (fnmatch(grant->agents.items[i], agent, 0) == 0) {
            return true;
        }
    }
    return !grant;
}

int route_compare(const route_t *a, const route_t *b)
{
    return a->size != b->size ? a->size - b->size : memcmp(a->id, b->id, a->size);
}
