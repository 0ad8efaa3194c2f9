#include "broker/server/hosts.h"

#include <muster/alloc.h>
#include <muster/bind.h>

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static void give_back(hosts_t *self, session_t *session)
{
    server_agent_t *agent = session->agents[0];
    if (session_host(session) == HOST_NODE && session_is_live(session)) { /* the node's successor will start it */
        session->restarts++;
        transport_tell_supervisor(self->driver, link_replaced_content(&(link_replaced_t){0}));
    }
    session_reset(session, sessions_usual_host(self->sessions, session), "");
    if (!session_is_home(session)) {
        session = agent->home;
        dispatch_move(self->dispatch, agent, session);
    }
    if (!session) {
        return;
    }
    if (session->host && !session_is_live(session) && session_is_needed(session, self->broker)) {
        processes_start(self->processes, session, true);
    }
    dispatch_session(self->dispatch, session);
}

/* A debugger's agents go back to where they were. Those of another host are left without one. */
static void remove_host(hosts_t *self, host_t *host)
{
    if (host->kind == HOST_NODE) {
        self->sessions->nodes[(size_t)host->node_number % self->sessions->node_count] = NULL;
    }
    for (size_t i = 0; i < self->sessions->count; i++) {
        if (self->sessions->items[i]->host == host) {
            give_back(self, self->sessions->items[i]);
        }
    }
    host_t **place = &self->first;
    while (*place != host) {
        place = &(*place)->next;
    }
    *place = host->next;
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

/* For each session, the process that the host says it is running for it, or NULL. */
static const link_child_t **children_by_session(hosts_t *self, const link_host_t *offer)
{
    const link_child_t **children = ARENA_NEW(&self->arena, const link_child_t *, self->sessions->count);
    for (size_t i = 0; i < offer->children.count; i++) {
        const session_t *session = sessions_find(self->sessions, offer->children.items[i].process);
        if (session) {
            children[session->index] = &offer->children.items[i];
        }
    }
    return children;
}

/* Vacant places count as wanted, if any agent is. */
static size_t count_wanted(const hosts_t *self, const link_host_t *offer, const session_t *session)
{
    if (session->is_twin) {
        return 0;
    }
    if (session->is_shared && !offer->borrow && is_wanted(offer, session->process)) {
        return session->agent_count;
    }
    /* A debugger takes an agent alone, out of any shared process. Other hosts take the scenario's processes whole. */
    bool is_on_offer = offer->borrow ? !session->is_shared : session_is_home(session);
    size_t count = 0;
    size_t vacant = 0;
    for (size_t i = 0; is_on_offer && i < session->agent_count; i++) {
        vacant += session->agents[i]->index == NOBODY;
        count += session->agents[i]->index != NOBODY && is_wanted(offer, agent_name(session->agents[i], self->broker));
    }
    return count > 0 ? count + vacant : 0;
}

static bool may_take(hosts_t *self, const host_t *host, const link_host_t *offer, const session_t *session,
                     const link_child_t *child, problem_t *problem)
{
    if (!session_check_grant(session, self->broker, host->grant, problem)) {
        return false;
    }
    if (session_entry(session, self->broker)->sandbox) {
        return problem_set(problem, "%s is sandboxed, and runs nowhere else", session->process);
    }
    if (!offer->borrow && !session_is_external(session, self->broker)) {
        return problem_set(problem, "%s is not marked \"external: true\" in the scenario", session->process);
    }
    if (count_wanted(self, offer, session) < session->agent_count) {
        return problem_set(problem, "the agents of %s share a process; name that, or all of them", session->process);
    }
    bool is_its_own = child && strcmp(child->token, session->token.text) == 0;
    bool taken = session->host ? !host_is_own(session->host) && transport_reaches_host(self->driver, session->host)
                               : !is_its_own && transport_identify(self->driver, CHANNEL_AGENTS, &session->route);
    return !taken || problem_set(problem, "duplicate name: %s has joined already", session->process);
}

static void take_session(hosts_t *self, host_t *host, session_t *session, const link_child_t *child)
{
    server_agent_t *agent = session->agents[0];
    if (host_is_own(session->host)) {
        transport_tell_host(self->driver, session->host, link_stop_content(&(link_stop_t){session->process}));
    }
    if (!session->is_shared && agent->session != session) {
        dispatch_move(self->dispatch, agent, session);
        if (agent->home) {
            processes_reconcile(self->processes, agent->home);
        }
    }
    session->host = host;
    session_cancel_rechecks(session);
    if (child) {
        session_adopted(session, child);
        transport_identify(self->driver, CHANNEL_AGENTS, &session->early_route);
    } else {
        session_exited(session);
    }
    processes_reconcile(self->processes, session);
}

/* It also makes a session for each agent that a debugger names. */
static bool check_names(hosts_t *self, const link_host_t *offer, problem_t *problem)
{
    for (size_t i = 0; i < offer->agents.count; i++) {
        const char *pattern = offer->agents.items[i];
        size_t index = NOBODY;
        bool is_process = strchr(pattern, '.') && sessions_find(self->sessions, pattern);
        const cast_t *roster = &self->broker->plan->roster;
        bool may_be_removed = !offer->borrow && offer->children.count > 0 && roster_has_had(roster, pattern);
        if (!strpbrk(pattern, "*?[") && !is_process && !may_be_removed &&
            !roster_find(roster, pattern, &index, problem)) {
            return false;
        }
        if (offer->borrow && index != NOBODY) {
            sessions_own(self->sessions, index);
        }
    }
    return true;
}

/* Agents that are asked for by name must all be free. With no names, it gets whichever are. */
static bool take_sessions(hosts_t *self, host_t *host, const link_host_t *offer, problem_t *problem)
{
    const link_child_t **children = children_by_session(self, offer);
    session_t **taken = ARENA_NEW(&self->arena, session_t *, self->sessions->count);
    size_t count = 0;
    for (size_t i = 0; i < self->sessions->count; i++) {
        session_t *session = self->sessions->items[i];
        /* A host that comes back to a new environment keeps to the agents that it had. */
        if (count_wanted(self, offer, session) == 0 || (offer->children.count > 0 && !children[i])) {
            continue;
        }
        if (may_take(self, host, offer, session, children[i], problem)) {
            taken[count++] = session;
        } else if (offer->agents.count > 0) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        take_session(self, host, taken[i], children[taken[i]->index]);
    }
    return count > 0 || problem_set(problem, "no free external agent matches, among those that this key may take");
}

/* The supervisor has started it since its predecessor ended, however that one's connection may look. */
static bool take_share(hosts_t *self, host_t *host, const link_host_t *offer, problem_t *problem)
{
    sessions_t *sessions = self->sessions;
    if (!host->grant || !host->grant->is_for_nodes) {
        return problem_set(problem, "only `muster run --slurm` starts a node");
    }
    size_t node = (size_t)offer->node.number % sessions->node_count;
    host_t *earlier = sessions->nodes[node];
    if (earlier && earlier->node_number >= offer->node.number) {
        return problem_set(problem, "another host has taken this one's place");
    }
    if (earlier) {
        remove_host(self, earlier);
    }
    host->kind = HOST_NODE;
    host->node_number = offer->node.number;
    host->node_name = token_of(offer->node.name);
    sessions->nodes[node] = host;
    const link_child_t **children = children_by_session(self, offer);
    for (size_t i = 0, count = sessions->count; i < count; i++) {
        session_t *session = sessions->items[i];
        if (session->is_on_node && session->node == node && !session->host && !session->is_retired) {
            take_session(self, host, session, children[i]);
        }
    }
    return true;
}

static host_t *find_or_add(hosts_t *self, const delivery_t *delivery, const link_host_t *offer, problem_t *problem)
{
    size_t count = 0;
    for (host_t *host = self->first; host; host = host->next, count++) {
        if (host->grant == delivery->grant && strcmp(host->id.text, offer->id) == 0) {
            /* The time in which it could not be reached is not held against its agents. */
            for (size_t i = 0; route_compare(&host->route, &delivery->route) != 0 && i < self->sessions->count; i++) {
                session_t *session = self->sessions->items[i];
                session->since = session->host == host ? driver_now(self->driver) : session->since;
            }
            host->route = delivery->route;
            return host;
        }
    }
    if (count >= HOSTS_MAX || (offer->borrow && delivery->grant)) {
        problem_write(problem,
                      count >= HOSTS_MAX ? "too many hosts have joined" : "only a local user can debug an agent");
        return NULL;
    }
    host_t *host = alloc_zeroed(1, sizeof *host);
    *host = (host_t){offer->borrow ? HOST_DEBUGGER : HOST_JOINED, delivery->route, token_of(offer->id), delivery->grant,
                     self->first};
    self->first = host;
    if (offer->has_node ? !take_share(self, host, offer, problem)
                        : !check_names(self, offer, problem) || !take_sessions(self, host, offer, problem)) {
        remove_host(self, host);
        return NULL;
    }
    return host;
}

static bool take_offer(hosts_t *self, const delivery_t *delivery, const frame_t *frame, problem_t *problem)
{
    const link_host_t *offer = frame_check_protocol(frame, problem)
                                   ? bind_checked(&self->arena, LINK_HOST_TYPE, &frame->fields, "host", problem)
                                   : NULL;
    host_t *host = offer ? find_or_add(self, delivery, offer, problem) : NULL;
    if (!host) {
        return false;
    }
    const link_child_t **children = children_by_session(self, offer);
    link_hosting_t hosting = {{ARENA_NEW(&self->arena, const char *, self->sessions->count), 0}};
    for (size_t i = 0; i < self->sessions->count; i++) {
        const session_t *session = self->sessions->items[i];
        if (session->host != host) {
            continue;
        }
        hosting.agents.items[hosting.agents.count++] = session->process;
        if (children[i]) {
            processes_take_report(self->processes, host, children[i]);
        }
        if (!children[i] || session->state == SESSION_STOPPING ||
            strcmp(children[i]->token, session->token.text) != 0) {
            processes_repeat_order(self->processes, session);
        }
    }
    processes_dismiss_strays(self->processes, host, offer->children.items, offer->children.count);
    if (hosting.agents.count == 0 && host->kind != HOST_NODE) {
        remove_host(self, host);
        return problem_set(problem, "others have taken this host's agents while it was away");
    }
    transport_tell_host(self->driver, host, link_hosting_content(&hosting));
    return true;
}

static bool pass_on_output(hosts_t *self, const host_t *host, const frame_t *frame, problem_t *problem)
{
    const link_output_t *output = bind_checked(&self->arena, LINK_OUTPUT_TYPE, &frame->fields, "output", problem);
    const session_t *session = output ? sessions_find(self->sessions, output->process) : NULL;
    if (session && session->host == host && host->kind == HOST_NODE) {
        transport_tell_supervisor(self->driver, link_output_content(output));
    }
    return output != NULL;
}

bool hosts_take_frame(hosts_t *self, const delivery_t *delivery, const frame_t *frame, problem_t *problem)
{
    arena_reset(&self->arena);
    if (frame_is(frame, LINK_HOST_TYPE)) {
        return take_offer(self, delivery, frame, problem);
    }
    host_t *host = self->first;
    while (host && (host->grant != delivery->grant || route_compare(&host->route, &delivery->route) != 0)) {
        host = host->next;
    }
    if (!host) {
        transport_identify(self->driver, CHANNEL_AGENTS, &delivery->route);
    } else if (frame_is(frame, LINK_LEAVE_TYPE)) {
        remove_host(self, host);
    } else if (frame_is(frame, LINK_OUTPUT_TYPE)) {
        return pass_on_output(self, host, frame, problem);
    } else {
        const link_child_t *child = bind_checked(&self->arena, LINK_CHILD_TYPE, &frame->fields, "child", problem);
        if (!child) {
            return false;
        }
        processes_take_report(self->processes, host, child);
    }
    return true;
}

void hosts_prune(hosts_t *self)
{
    for (host_t *host = self->first, *next = NULL; host; host = next) {
        next = host->next;
        bool has_session = host->kind == HOST_NODE; /* or may yet get one */
        for (size_t i = 0; i < self->sessions->count && !has_session; i++) {
            has_session = self->sessions->items[i]->host == host;
        }
        if (!has_session || (host->kind == HOST_DEBUGGER && !transport_reaches_host(self->driver, host))) {
            remove_host(self, host);
        }
    }
}

void hosts_release(hosts_t *self)
{
    for (host_t *host = self->first, *next = NULL; host; host = next) {
        next = host->next;
        free(host);
    }
    arena_release(&self->arena);
}
