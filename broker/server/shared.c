#include "broker/server/shared.h"

#include <inttypes.h>
#include <stdio.h>

void server_tell_host(server_t *self, const host_t *host, content_t content)
{
    if (host == &self->supervisor) {
        link_send(self->link, content);
    } else {
        router_say(self->agents, &host->route, content);
    }
}

void server_notice(server_t *self, const house_t *house, const char *format, ...)
{
    buffer_t text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    link_notice_t notice = {buffer_text(&text), house ? house->process : NULL};
    if (house && house->host && house->host != &self->supervisor) {
        server_tell_host(self, house->host, link_notice_content(&notice));
        notice.process = NULL;
    }
    server_tell_host(self, &self->supervisor, link_notice_content(&notice));
    buffer_release(&text);
}

void server_fail(server_t *self, const char *format, ...)
{
    if (self->failed) {
        return;
    }
    buffer_t text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    problem_write(&self->failure, "%s", buffer_text(&text));
    self->failed = true;
    buffer_release(&text);
}

bool server_reaches(server_t *self, const route_t *route)
{
    return route->size > 0 &&
           router_say(self->agents, route, wire_identify_content(&(wire_identify_t){0})) != ROUTER_GONE;
}

bool server_reaches_host(server_t *self, const host_t *host)
{
    return host && (host == &self->supervisor || server_reaches(self, &host->route));
}

const char *server_forbidden(const server_t *self, const link_grant_t *grant, const house_t *house)
{
    for (size_t i = 0; i < house->seat_count; i++) {
        const char *name = broker_name(self->broker, house->seats[i]->agent);
        if (!grant_allows(grant, name)) {
            return name;
        }
    }
    return NULL;
}

bool server_needs(const server_t *self, const house_t *house)
{
    for (size_t i = 0; i < house->seat_count; i++) {
        if (house_seat(house, i) && !self->broker->agents[house->seats[i]->agent].down) {
            return true;
        }
    }
    return false;
}

void server_refuse(server_t *self, const route_t *route, const char *reason, bool fatal)
{
    enum { ALL_LOGGED = 32 };
    router_say(self->agents, route, wire_refused_content(&(wire_refused_t){reason, fatal}));
    uint64_t count = ++self->refusals;
    if (count <= ALL_LOGGED || (count & (count - 1)) == 0) { /* ever more rarely, so that a flood fills no log */
        const house_t *house = seats_on_route(&self->seats, route);
        fprintf(stderr, "refusal %" PRIu64 ", to %s: %s\n", count, house ? house->process : "a stranger", reason);
    }
}
