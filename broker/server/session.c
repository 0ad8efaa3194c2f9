#include "broker/server/session.h"

#include <muster/alloc.h>

#include <string.h>

/* Where `route` is, or would go. */
static size_t place_of(const connections_t *self, const route_t *route)
{
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (route_compare(&self->items[middle]->route, route) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

session_t *connections_find(const connections_t *self, const route_t *route)
{
    size_t place = place_of(self, route);
    return place < self->count && route_compare(&self->items[place]->route, route) == 0 ? self->items[place] : NULL;
}

static void enter(session_t *self, session_state_t state)
{
    connections_t *all = self->connections;
    if (self->state == SESSION_CONNECTED) {
        size_t place = place_of(all, &self->route);
        memmove(&all->items[place], &all->items[place + 1], (--all->count - place) * sizeof self);
        self->route.size = 0;
        self->turns.interrupted = NULL;
        turn_requeue_all(self);
    }
    if (self->state == SESSION_CONNECTED || state == SESSION_CONNECTED || state == SESSION_STARTING) {
        self->since = driver_now(all->driver);
    }
    self->state = state;
}

void session_started(session_t *self, token_t token)
{
    enter(self, SESSION_STARTING);
    self->token = token;
    self->pid = self->hello_pid = 0;
}

void session_adopted(session_t *self, const link_child_t *child)
{
    if (!child->running) {
        enter(self, child->stopped ? SESSION_STOPPED : SESSION_EXITED);
    } else if (child->stopped) {
        enter(self, SESSION_STOPPING); /* or its exit would look like a kill from outside */
    } else if (!session_has_joined(self) || strcmp(self->token.text, child->token) != 0) {
        enter(self, SESSION_ADOPTED);
    }
    self->token = token_of(child->token);
    self->pid = child->running ? child->pid : 0;
    self->restarts = child->restarts;
    self->ended_cpu_s = session_host(self) == HOST_SUPERVISOR ? child->cpu_s : self->ended_cpu_s;
}

void session_connected(session_t *self, const delivery_t *hello, int64_t pid)
{
    enter(self, SESSION_CONNECTED);
    connections_t *all = self->connections;
    size_t place = place_of(all, &hello->route);
    all->items = alloc_reserve(all->items, &all->capacity, all->count + 1, sizeof self);
    memmove(&all->items[place + 1], &all->items[place], (all->count++ - place) * sizeof self);
    all->items[place] = self;
    self->route = hello->route;
    self->grant = hello->grant;
    self->revision = -1;
    self->has_advanced |= self->hellos++ == 0;
    self->hello_pid = pid;
    self->pid = self->host && self->host->kind != HOST_DEBUGGER ? self->pid : pid;
    for (size_t i = 0; i < self->agent_count; i++) {
        self->agents[i]->needs_memory = true;
    }
}

void session_disconnected(session_t *self)
{
    enter(self, self->state == SESSION_CONNECTED ? SESSION_DISCONNECTED : self->state);
}

void session_stopping(session_t *self)
{
    enter(self, SESSION_STOPPING);
}

void session_exited(session_t *self)
{
    enter(self, session_is_live(self)             ? SESSION_EXITED
                : self->state == SESSION_STOPPING ? SESSION_STOPPED
                                                  : self->state);
}

void session_reset(session_t *self, host_t *host, const char *token)
{
    enter(self, SESSION_IDLE);
    session_cancel_rechecks(self);
    self->host = host;
    self->token = token_of(token);
    self->pid = 0;
}

void session_cancel_rechecks(session_t *self)
{
    for (size_t i = 0; i < self->agent_count; i++) {
        self->agents[i]->recheck.has_turn = false;
        recheck_note_answer(&self->agents[i]->recheck, (bytes_t){0});
    }
}

bool session_is_needed(const session_t *self, const broker_t *broker)
{
    for (size_t i = 0; i < self->agent_count; i++) {
        if (session_agent(self, i) && !broker->agents[self->agents[i]->index].down) {
            return true;
        }
    }
    return false;
}

bool session_check_grant(const session_t *self, const broker_t *broker, const link_grant_t *grant, problem_t *problem)
{
    for (size_t i = 0; i < self->agent_count; i++) {
        const char *name = self->agents[i]->index == NOBODY ? NULL : broker_name(broker, self->agents[i]->index);
        if (name && !grant_allows(grant, name)) {
            return problem_set(problem, "this key may not take the name \"%s\"", name);
        }
    }
    return true;
}
