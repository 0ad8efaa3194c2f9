#include "broker/server/sessions.h"

#include "broker/core/roster.h"

#include <muster/alloc.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static session_t *add_session(sessions_t *self, const char *process, size_t agent_count)
{
    session_t *session = ARENA_NEW(&self->arena, session_t, 1);
    *session = (session_t){.process = process,
                           .index = self->count,
                           .agents = ARENA_NEW(&self->arena, server_agent_t *, agent_count),
                           .agent_count = agent_count,
                           .connections = &self->connections,
                           .since = driver_now(self->connections.driver)};
    self->items = alloc_reserve(self->items, &self->capacity, self->count + 1, sizeof session);
    return self->items[self->count++] = session;
}

session_t *sessions_own(sessions_t *self, server_agent_t *agent)
{
    if (!agent->own) {
        const char *name = broker_name(self->broker, agent->index);
        agent->own = add_session(self, arena_format(&self->arena, agent->is_twin ? "%s.verify" : "%s", name), 1);
        agent->own->agents[0] = agent;
    }
    return agent->own;
}

static size_t find_numbered(const cast_t *roster, const char *entry, int64_t number)
{
    arena_t arena = {0};
    size_t index = cast_index(roster, arena_format(&arena, "%s-%" PRId64, entry, number));
    arena_release(&arena);
    return index;
}

static session_t *give_home(sessions_t *self, server_agent_t *agent)
{
    const cast_t *roster = &self->broker->plan->roster;
    const char *entry = roster->actors[agent->index].entry_name;
    int64_t first = 0;
    int64_t last = 0;
    if (agent->is_twin || !roster_process_range(&roster->actors[agent->index], &first, &last)) {
        return agent->home = agent->session = sessions_own(self, agent);
    }
    const char *process = arena_format(&self->arena, "%s.%" PRId64 "-%" PRId64, entry, first, last);
    session_t *session = add_session(self, process, (size_t)(last - first + 1));
    session->is_shared = true;
    for (size_t i = 0; i < session->agent_count; i++) {
        server_agent_t *each = session->agents[i] = self->agents[find_numbered(roster, entry, first + (int64_t)i)];
        each->home = each->session = session;
        each->place = i;
    }
    return session;
}

void sessions_follow_roster(sessions_t *self)
{
    size_t first = self->agent_count;
    self->agent_count = self->broker->agent_count;
    self->agents = alloc_resize(self->agents, self->agent_count + 1, sizeof(server_agent_t *));
    server_agent_t *added = ARENA_NEW(&self->arena, server_agent_t, self->agent_count - first);
    for (size_t i = first; i < self->agent_count; i++) {
        self->agents[i] = &added[i - first];
        self->agents[i]->index = i;
    }
    for (size_t i = first; i < self->agent_count; i++) {
        server_agent_t *agent = self->agents[i];
        const agent_entry_t *entry = agent_entry(agent, self->broker);
        if (!agent->home) {
            give_home(self, agent)->host = entry->external ? NULL : &self->supervisor;
        }
        if (self->has_twins && entry->deterministic && !entry->external) {
            agent->twin = ARENA_NEW(&self->arena, server_agent_t, 1);
            *agent->twin = (server_agent_t){.index = i, .is_twin = true};
            give_home(self, agent->twin)->host = &self->supervisor;
        }
    }
}

void sessions_release(sessions_t *self)
{
    for (size_t i = 0; i < self->agent_count; i++) {
        for (server_agent_t *agent = self->agents[i]; agent; agent = agent->twin) {
            arena_release(&agent->answer_arena);
            recheck_release(&agent->recheck);
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        free(self->items[i]->turns.agents);
    }
    free(self->agents);
    free(self->items);
    free(self->connections.items);
    arena_release(&self->arena);
}

session_t *sessions_find(const sessions_t *self, const char *process)
{
    const cast_t *roster = &self->broker->plan->roster;
    token_t stem = token_of(process);
    size_t length = strcspn(stem.text, ".");
    stem.text[length] = '\0';
    int64_t first = process[length] ? strtoll(process + length + 1, NULL, 10) : 0;
    size_t index = first ? find_numbered(roster, stem.text, first) : cast_index(roster, stem.text);
    if (index == NOBODY) {
        return NULL;
    }
    const server_agent_t *agent = process[length] && !first ? self->agents[index]->twin : self->agents[index];
    session_t *session = !agent ? NULL : first ? agent->home : agent->own;
    return session && strcmp(session->process, process) == 0 ? session : NULL;
}

void sessions_refuse(sessions_t *self, const route_t *route, const char *reason, bool fatal)
{
    enum { ALL_LOGGED = 32 };
    wire_refused_t refused = {reason, fatal};
    transport_send(self->connections.driver, CHANNEL_AGENTS, route, wire_refused_content(&refused));
    uint64_t count = ++self->refusals;
    if (count <= ALL_LOGGED || (count & (count - 1)) == 0) { /* ever more rarely, so that a flood fills no log */
        const session_t *session = connections_find(&self->connections, route);
        fprintf(stderr, "refusal %" PRIu64 ", to %s: %s\n", count, session ? session->process : "a stranger", reason);
    }
}

void notify_user(const driver_t *driver, const session_t *session, const char *format, ...)
{
    buffer_t text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    link_notice_t notice = {buffer_text(&text), session ? session->process : NULL};
    if (session && session->host && session->host->kind != HOST_SUPERVISOR) { /* that host has the log */
        transport_tell_host(driver, session->host, link_notice_content(&notice));
        notice.process = NULL;
    }
    transport_tell_supervisor(driver, link_notice_content(&notice));
    buffer_release(&text);
}
