#include "broker/server/hosts.h"

#include "broker/server/dispatch.h"
#include "broker/server/keeper.h"

#include <fnmatch.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/clock.h>
#include <stdlib.h>
#include <string.h>

static void take_report(server_t *self, const host_t *host, const link_child_t *child)
{
    house_t *house = seats_find_process(&self->seats, self->broker, child->process);
    if (house && house->host == host) {
        keeper_take_report(self, house, child);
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

static void give_back(server_t *self, house_t *house)
{
    seat_t *seat = house->seats[0];
    seats_disconnect(&self->seats, house);
    house_forget_turns(house);
    house->host = server_entry(self, seat)->external || seat->home != house ? NULL : &self->supervisor;
    house->running = house->stopping = house->joined = false;
    house->token = (token_t){{0}};
    house->pid = 0;
    if (seat->home != house) {
        dispatch_move(self, seat, seat->home);
        house = seat->home;
    }
    if (house->host && (!house->running || house->stopping) && server_needs(self, house)) {
        keeper_start(self, house, true);
    }
    dispatch_house(self, house);
}

/* Gives a host's borrowed agents back to the supervisor, leaves its others without a host, and frees it. */
static void dismiss(server_t *self, host_t *host)
{
    for (size_t i = 0; i < self->seats.house_count; i++) {
        if (self->seats.houses[i]->host == host) {
            give_back(self, self->seats.houses[i]);
        }
    }
    host_t *before = &self->supervisor;
    while (before->next != host) {
        before = before->next;
    }
    before->next = host->next;
    free(host);
}

static bool is_wanted(const link_host_t *offer, const char *name)
{
    for (size_t i = 0; i < offer->agents.count; i++) {
        if (fnmatch(offer->agents.items[i], name, 0) == 0) {
            return true;
        }
    }
    return offer->agents.count == 0;
}

/* For each house, the offer's process of that name or NULL. It lies in the frame arena. */
static const link_child_t **sort_children(server_t *self, const link_host_t *offer)
{
    const link_child_t **children = ARENA_NEW(&self->frame_arena, const link_child_t *, self->seats.house_count);
    for (size_t i = 0; i < offer->children.count; i++) {
        const house_t *house = seats_find_process(&self->seats, self->broker, offer->children.items[i].process);
        if (house) {
            children[house->index] = &offer->children.items[i];
        }
    }
    return children;
}

static size_t count_wanted(const server_t *self, const link_host_t *offer, const house_t *house)
{
    if (house->hosts && !offer->borrow && is_wanted(offer, house->process)) {
        return house->seat_count;
    }
    /* A borrower takes a hosted agent into a house of its own. Any other host takes whole homes. */
    bool is_on_offer = !house->seats[0]->twin && (offer->borrow ? !house->hosts : house->seats[0]->home == house);
    size_t count = 0;
    for (size_t i = 0; is_on_offer && i < house->seat_count; i++) {
        count += is_wanted(offer, broker_name(self->broker, house->seats[i]->agent));
    }
    return count;
}

static bool may_take(server_t *self, const host_t *host, const link_host_t *offer, const house_t *house,
                     const link_child_t *child, problem_t *problem)
{
    const char *forbidden = server_forbidden(self, host->grant, house);
    if (forbidden) {
        return problem_set(problem, "this key may not take the name \"%s\"", forbidden);
    }
    if (!offer->borrow && !server_entry(self, house->seats[0])->external) {
        return problem_set(problem, "%s is not marked \"external: true\" in the scenario", house->process);
    }
    if (count_wanted(self, offer, house) < house->seat_count) {
        return problem_set(problem, "the agents of %s share a process; name that, or all of them", house->process);
    }
    bool is_its_own = child && strcmp(child->token, house->token.text) == 0;
    bool taken = house->host ? house->host != &self->supervisor && server_reaches_host(self, house->host)
                             : !is_its_own && server_reaches(self, &house->route);
    return !taken || problem_set(problem, "duplicate name: %s has joined already", house->process);
}

static void take_house(server_t *self, host_t *host, house_t *house, const link_child_t *child)
{
    seat_t *seat = house->seats[0];
    if (house->host == &self->supervisor) {
        server_tell_host(self, house->host, link_stop_content(&(link_stop_t){house->process}));
    }
    if (!house->hosts && seat->house != house) {
        dispatch_move(self, seat, house);
        keeper_reconcile(self, seat->home);
    }
    house->host = host;
    house_forget_turns(house);
    if (child) {
        keeper_adopt(self, house, child);
        server_reaches(self, &house->early_route);
    } else {
        seats_disconnect(&self->seats, house);
        house->running = house->stopping = false;
    }
    keeper_reconcile(self, house);
}

static bool check_names(server_t *self, const link_host_t *offer, problem_t *problem)
{
    for (size_t i = 0; i < offer->agents.count; i++) {
        const char *pattern = offer->agents.items[i];
        size_t agent = NOBODY;
        bool is_process = strchr(pattern, '.') && seats_find_process(&self->seats, self->broker, pattern);
        if (!strpbrk(pattern, "*?[") && !is_process &&
            !cast_find(&self->broker->plan->roster, pattern, &agent, problem)) {
            return false;
        }
        if (offer->borrow && agent != NOBODY) {
            seats_own_house(&self->seats, self->broker, &self->seats.all[agent]);
        }
    }
    return true;
}

/* Agents that are asked for by name must all be free. With no names, it gets whichever are. */
static bool take_houses(server_t *self, host_t *host, const link_host_t *offer, problem_t *problem)
{
    if (!check_names(self, offer, problem)) {
        return false;
    }
    const link_child_t **children = sort_children(self, offer);
    house_t **taken = ARENA_NEW(&self->frame_arena, house_t *, self->seats.house_count);
    size_t count = 0;
    for (size_t i = 0; i < self->seats.house_count; i++) {
        house_t *house = self->seats.houses[i];
        /* A host that comes back to a new environment process keeps to the agents that it had. */
        if (count_wanted(self, offer, house) == 0 || (offer->children.count > 0 && !children[i])) {
            continue;
        }
        if (may_take(self, host, offer, house, children[i], problem)) {
            taken[count++] = house;
        } else if (offer->agents.count > 0) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        take_house(self, host, taken[i], children[taken[i]->index]);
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
            for (size_t i = 0; route_compare(&host->route, route) != 0 && i < self->seats.house_count; i++) {
                house_t *house = self->seats.houses[i];
                house->since = house->host == host ? clock_now() : house->since;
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
    if (!take_houses(self, host, offer, problem)) {
        dismiss(self, host);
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
    const link_child_t **children = sort_children(self, offer);
    link_hosting_t hosting = {{ARENA_NEW(&self->frame_arena, const char *, self->seats.house_count), 0}};
    for (size_t i = 0; i < self->seats.house_count; i++) {
        house_t *house = self->seats.houses[i];
        if (house->host != host) {
            continue;
        }
        hosting.agents.items[hosting.agents.count++] = house->process;
        if (children[i]) {
            keeper_take_report(self, house, children[i]);
        }
        if (!children[i] || house->stopping || strcmp(children[i]->token, house->token.text) != 0) {
            keeper_remind(self, house);
        }
    }
    if (hosting.agents.count == 0) {
        dismiss(self, host);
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
        dismiss(self, host);
    } else {
        const link_child_t *child = bind_checked(&self->frame_arena, LINK_CHILD_TYPE, &frame->fields, "child", problem);
        if (!child) {
            return false;
        }
        take_report(self, host, child);
    }
    return true;
}

static bool has_house(const server_t *self, const host_t *host)
{
    for (size_t i = 0; i < self->seats.house_count; i++) {
        if (self->seats.houses[i]->host == host) {
            return true;
        }
    }
    return false;
}

void hosts_patrol(server_t *self)
{
    for (host_t *host = self->supervisor.next, *next = NULL; host; host = next) {
        next = host->next;
        if (!has_house(self, host) || (host->borrows && !server_reaches_host(self, host))) {
            dismiss(self, host);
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
