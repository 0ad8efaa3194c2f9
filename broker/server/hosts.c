#include "broker/server/hosts.h"

#include "broker/server/keeper.h"
#include "common/alloc.h"
#include "common/clock.h"
#include "ontology/bind.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static void take_report(server_t *self, const host_t *host, const link_child_t *child)
{
    seat_t *seat = seats_of_process(&self->seats, self->broker, child->process);
    if (seat && seat->host == host) {
        keeper_take_report(self, seat, child);
    }
}

void hosts_serve_supervisor(server_t *self)
{
    link_pump(self->link);
    frame_t frame;
    arena_reset(&self->frame_arena);
    while (link_take(self->link, &self->frame_arena, &frame)) {
        if (frame_is(&frame, LINK_CHILD_TYPE)) {
            take_report(self, &self->supervisor, bind_value(&self->frame_arena, LINK_CHILD_TYPE, &frame.fields));
        } else if (frame_is(&frame, LINK_HALT_TYPE)) {
            self->stopping = true;
        }
    }
    if (self->link->closed) {
        server_fail(self, "the supervisor has gone");
    }
}

void hosts_dismiss(server_t *self, host_t *host)
{
    for (size_t i = 0; i < self->seats.count; i++) {
        seat_t *seat = &self->seats.all[i];
        if (seat->host != host) {
            continue;
        }
        seats_disconnect(&self->seats, seat);
        seat->host = server_entry(self, seat)->external ? NULL : &self->supervisor;
        seat->running = seat->stopping = seat->joined = false;
        seat->token = (token_t){{0}};
        seat->pid = 0;
        if (seat->host && !self->broker->members[seat->member].down) {
            keeper_start(self, seat, true);
        }
    }
    host_t *before = &self->supervisor;
    while (before->next != host) {
        before = before->next;
    }
    before->next = host->next;
    free(host);
}

static bool is_wanted(const link_host_t *offer, const char *agent)
{
    for (size_t i = 0; i < offer->agents.count; i++) {
        if (fnmatch(offer->agents.items[i], agent, 0) == 0) {
            return true;
        }
    }
    return offer->agents.count == 0;
}

static const link_child_t *child_in(const link_host_t *offer, const seat_t *seat)
{
    for (size_t i = 0; i < offer->children.count; i++) {
        if (strcmp(offer->children.items[i].process, seat->process) == 0) {
            return &offer->children.items[i];
        }
    }
    return NULL;
}

static bool may_take(server_t *self, const host_t *host, const link_host_t *offer, seat_t *seat, problem_t *problem)
{
    if (!grant_allows(host->grant, seat->process)) {
        return problem_set(problem, "this key may not take the name \"%s\"", seat->process);
    }
    if (!offer->borrow && !server_entry(self, seat)->external) {
        return problem_set(problem, "%s is not marked \"external: true\" in the scenario", seat->process);
    }
    const link_child_t *child = child_in(offer, seat);
    bool is_its_own = child && strcmp(child->token, seat->token.text) == 0;
    bool taken = seat->host ? seat->host != &self->supervisor && server_reaches_host(self, seat->host)
                            : !is_its_own && server_reaches(self, &seat->route);
    return !taken || problem_set(problem, "duplicate name: %s has joined already", seat->process);
}

static void take_seat(server_t *self, host_t *host, const link_host_t *offer, seat_t *seat)
{
    if (seat->host == &self->supervisor) {
        server_tell_host(self, seat->host, link_stop_content(&(link_stop_t){seat->process}));
    }
    seat->host = host;
    const link_child_t *child = child_in(offer, seat);
    if (child) {
        keeper_adopt(self, seat, child);
        server_reaches(self, &seat->early_route);
    } else {
        seats_disconnect(&self->seats, seat);
        seat->running = seat->stopping = false;
    }
    keeper_reconcile(self, seat);
}

/* Agents that are asked for by name must all be free. With no names, it gets whichever are. */
static bool take_seats(server_t *self, host_t *host, const link_host_t *offer, problem_t *problem)
{
    const cast_t *cast = &self->broker->plan->cast;
    for (size_t i = 0; i < offer->agents.count; i++) {
        const char *pattern = offer->agents.items[i];
        if (!strpbrk(pattern, "*?[") && !cast_find(cast, pattern, &(size_t){0}, problem)) {
            return false;
        }
    }
    seat_t **taken = ARENA_NEW(&self->frame_arena, seat_t *, cast->count);
    size_t count = 0;
    for (size_t i = 0; i < cast->count; i++) {
        seat_t *seat = &self->seats.all[i];
        /* A host that comes back to a new environment process keeps to the agents that it had. */
        if (!is_wanted(offer, seat->process) || (offer->children.count > 0 && !child_in(offer, seat))) {
            continue;
        }
        if (may_take(self, host, offer, seat, problem)) {
            taken[count++] = seat;
        } else if (offer->agents.count > 0) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        take_seat(self, host, offer, taken[i]);
    }
    return count > 0 || problem_set(problem, "no free external agent matches, among those that this key may take");
}

static host_t *admit(server_t *self, const route_t *route, const link_grant_t *grant, const link_host_t *offer,
                     problem_t *problem)
{
    size_t count = 0;
    for (host_t *host = self->supervisor.next; host; host = host->next, count++) {
        if (host->grant == grant && strcmp(host->id.text, offer->id) == 0) {
            /* The time in which it could not be reached is not held against its agents. */
            for (size_t i = 0; route_compare(&host->route, route) != 0 && i < self->seats.count; i++) {
                self->seats.all[i].since = self->seats.all[i].host == host ? clock_now() : self->seats.all[i].since;
            }
            host->route = *route;
            return host;
        }
    }
    if (count >= HOSTS_MAX || (offer->borrow && grant)) {
        problem_write(problem,
                      count >= HOSTS_MAX ? "too many hosts have joined" : "only a local user can debug an agent");
        return NULL;
    }
    host_t *host = alloc_zeroed(1, sizeof *host);
    *host = (host_t){self->supervisor.next, *route, token_of(offer->id), grant, offer->borrow};
    self->supervisor.next = host;
    if (!take_seats(self, host, offer, problem)) {
        hosts_dismiss(self, host);
        return NULL;
    }
    return host;
}

static bool take_offer(server_t *self, const route_t *route, const link_grant_t *grant, const frame_t *frame,
                       problem_t *problem)
{
    const link_host_t *offer = frame_check_protocol(frame, problem)
                                   ? bind_checked(&self->frame_arena, LINK_HOST_TYPE, &frame->fields, "host", problem)
                                   : NULL;
    host_t *host = offer ? admit(self, route, grant, offer, problem) : NULL;
    if (!host) {
        return false;
    }
    link_hosting_t hosting = {{ARENA_NEW(&self->frame_arena, const char *, self->seats.count), 0}};
    for (seat_t *seat = self->seats.all; seat < self->seats.all + self->seats.count; seat++) {
        if (seat->host != host) {
            continue;
        }
        hosting.agents.items[hosting.agents.count++] = seat->process;
        const link_child_t *child = child_in(offer, seat);
        if (child) {
            keeper_take_report(self, seat, child);
        }
        if (!child || seat->stopping || strcmp(child->token, seat->token.text) != 0) {
            keeper_remind(self, seat);
        }
    }
    if (hosting.agents.count == 0) {
        hosts_dismiss(self, host);
        return problem_set(problem, "others have taken this host's agents while it was away");
    }
    server_tell_host(self, host, link_hosting_content(&hosting));
    return true;
}

bool hosts_frame_is_theirs(const frame_t *frame)
{
    return frame_is(frame, LINK_HOST_TYPE) || frame_is(frame, LINK_CHILD_TYPE) || frame_is(frame, LINK_LEAVE_TYPE);
}

bool hosts_take_frame(server_t *self, const route_t *route, const link_grant_t *grant, const frame_t *frame,
                      problem_t *problem)
{
    if (frame_is(frame, LINK_HOST_TYPE)) {
        return take_offer(self, route, grant, frame, problem);
    }
    host_t *host = self->supervisor.next;
    while (host && (host->grant != grant || route_compare(&host->route, route) != 0)) {
        host = host->next;
    }
    if (!host) {
        server_reaches(self, route);
    } else if (frame_is(frame, LINK_LEAVE_TYPE)) {
        hosts_dismiss(self, host);
    } else {
        const link_child_t *child = bind_checked(&self->frame_arena, LINK_CHILD_TYPE, &frame->fields, "child", problem);
        if (!child) {
            return false;
        }
        take_report(self, host, child);
    }
    return true;
}

static bool has_seat(const server_t *self, const host_t *host)
{
    for (size_t i = 0; i < self->seats.count; i++) {
        if (self->seats.all[i].host == host) {
            return true;
        }
    }
    return false;
}

void hosts_patrol(server_t *self)
{
    for (host_t *host = self->supervisor.next, *next = NULL; host; host = next) {
        next = host->next;
        if (!has_seat(self, host) || (host->borrows && !server_reaches_host(self, host))) {
            hosts_dismiss(self, host);
        }
    }
}

void hosts_close(server_t *self)
{
    while (self->supervisor.next) {
        host_t *host = self->supervisor.next;
        self->supervisor.next = host->next;
        free(host);
    }
}
