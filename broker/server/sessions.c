#include "broker/server/sessions.h"

#include "broker/core/roster.h"
#include "common/alloc.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct sharing {
    session_t **items; /* by number; NULL for one that has not been needed */
    size_t capacity;
    size_t first_vacant; /* counted through all of them; no place before it is vacant */
    bool is_crowded;
} sharing_t;

static sharing_t *sharing_of(sessions_t *self, size_t entry)
{
    self->sharings = alloc_reserve_zeroed(self->sharings, &self->sharing_count, entry + 1, sizeof *self->sharings);
    return &self->sharings[entry];
}

void sessions_crowd(sessions_t *self, size_t entry)
{
    sharing_t *sharing = sharing_of(self, entry);
    sharing->is_crowded |= sharing->capacity == 0;
}

static size_t agents_per_process(const sessions_t *self, size_t entry)
{
    enum { CROWD = 4096 };
    const agent_entry_t *written = &self->broker->plan->scenario->agents.items[entry];
    size_t size = entry_agents_per_process(written);
    bool is_crowded = entry < self->sharing_count && self->sharings[entry].is_crowded;
    return is_crowded && written->has_count && size < CROWD ? CROWD : size;
}

static server_agent_t *new_agent(size_t index)
{
    server_agent_t *agent = alloc_zeroed(1, sizeof *agent);
    agent->index = index;
    return agent;
}

static void make_vacant(server_agent_t *agent)
{
    arena_release(&agent->answer_arena);
    recheck_release(&agent->recheck);
    *agent = (server_agent_t){.index = NOBODY};
}

/* The new places are vacant. */
static void widen(session_t *session, size_t count)
{
    session->agents = alloc_reserve(session->agents, &session->agent_capacity, count, sizeof(server_agent_t *));
    while (session->agent_count < count) {
        session->agents[session->agent_count++] = new_agent(NOBODY);
    }
}

static session_t *add_session(sessions_t *self, const char *process, size_t entry)
{
    session_t *session = alloc_zeroed(1, sizeof *session);
    *session = (session_t){.process = alloc_string(process),
                           .index = self->count,
                           .entry = entry,
                           .connections = &self->connections,
                           .since = driver_now(self->connections.driver),
                           .has_advanced = true};
    widen(session, 1);
    self->items = alloc_reserve(self->items, &self->capacity, self->count + 1, sizeof session);
    return self->items[self->count++] = session;
}

static server_agent_t *find_agent(const sessions_t *self, size_t index)
{
    return index < self->agent_capacity ? self->agents[index] : NULL;
}

/* A new agent takes over the place's record, to which the session's last round may still point. */
static server_agent_t *occupy(sessions_t *self, session_t *session, size_t place, size_t index)
{
    self->agents = alloc_reserve_zeroed(self->agents, &self->agent_capacity, index + 1, sizeof(server_agent_t *));
    if (self->agents[index]) {
        free(session->agents[place]);
        return session->agents[place] = self->agents[index];
    }
    session->agents[place]->index = index;
    session->agents[place]->restarts_seen = self->broker->agents[index].restarts_asked;
    return self->agents[index] = session->agents[place];
}

session_t *sessions_own(sessions_t *self, size_t index)
{
    const server_agent_t *agent = find_agent(self, index);
    if (agent && agent->own) {
        return agent->own;
    }
    session_t *session = add_session(self, broker_name(self->broker, index), plan_entry_of(self->broker->plan, index));
    return occupy(self, session, 0, index)->own = session;
}

static session_t *find_shared(const sessions_t *self, size_t entry, size_t number)
{
    return entry < self->sharing_count && number < self->sharings[entry].capacity ? self->sharings[entry].items[number]
                                                                                  : NULL;
}

static session_t *add_shared(sessions_t *self, size_t entry, size_t number)
{
    const scenario_t *scenario = self->broker->plan->scenario;
    size_t size = agents_per_process(self, entry);
    size_t count = entry_agent_count(&scenario->agents.items[entry]);
    size_t first = number * size + 1;
    token_t name;
    if (first <= count) {
        snprintf(name.text, sizeof name.text, "%s.%zu-%zu", scenario->agents.names[entry], first,
                 first + size - 1 < count ? first + size - 1 : count);
    } else {
        snprintf(name.text, sizeof name.text, "%s.%zu", scenario->agents.names[entry], number + 1);
    }
    sharing_t *sharing = sharing_of(self, entry);
    sharing->items = alloc_reserve_zeroed(sharing->items, &sharing->capacity, number + 1, sizeof(session_t *));
    session_t *session = sharing->items[number] = add_session(self, name.text, entry);
    session->is_shared = true;
    return session;
}

static size_t first_vacant(sessions_t *self, size_t entry, size_t size)
{
    for (sharing_t *sharing = sharing_of(self, entry);; sharing->first_vacant++) {
        const session_t *session = find_shared(self, entry, sharing->first_vacant / size);
        size_t place = sharing->first_vacant % size;
        if (!session || place >= session->agent_count || session->agents[place]->index == NOBODY) {
            return sharing->first_vacant;
        }
    }
}

static session_t *share(sessions_t *self, size_t index, size_t size)
{
    const actor_t *actor = &self->broker->plan->roster.actors[index];
    size_t entry = plan_entry_of(self->broker->plan, index);
    size_t place = actor_is_spawned(actor) ? first_vacant(self, entry, size) : (size_t)actor->number - 1;
    session_t *session = find_shared(self, entry, place / size);
    session = session ? session : add_shared(self, entry, place / size);
    widen(session, place % size + 1);
    occupy(self, session, place % size, index)->place = place % size;
    session->revision = -1; /* its welcome lists the agents */
    return session;
}

static session_t *add_twin(sessions_t *self, const char *original, size_t entry)
{
    token_t name;
    snprintf(name.text, sizeof name.text, "%s.verify", original);
    session_t *session = add_session(self, name.text, entry);
    session->host = &self->supervisor;
    session->is_twin = true;
    return session;
}

static session_t *share_twin(sessions_t *self, session_t *home)
{
    home->twin = home->twin ? home->twin : add_twin(self, home->process, home->entry);
    home->twin->is_shared = true;
    home->twin->revision = -1;
    widen(home->twin, home->agent_count);
    return home->twin;
}

/* A model has agents by the thousand, and an interpreter is slow to start. So they share their twin's process too. */
static void give_twin(sessions_t *self, server_agent_t *agent)
{
    const broker_t *broker = self->broker;
    bool shares = agent->home->is_shared && plan_is_played_by_model(broker->plan, agent_entry(agent, broker));
    session_t *session =
        shares ? share_twin(self, agent->home) : add_twin(self, broker_name(broker, agent->index), agent->home->entry);
    size_t place = shares ? agent->place : 0;
    agent->twin = session->agents[place];
    *agent->twin = (server_agent_t){.index = agent->index,
                                    .is_twin = true,
                                    .home = session,
                                    .place = place,
                                    .own = shares ? NULL : session,
                                    .session = session,
                                    .needs_reset = shares,
                                    .restarts_seen = agent->restarts_seen};
}

/* The scenario's processes go to the nodes in turn. The choice rests on nothing that a new environment would not know,
 * so that it finds each process where it looks. Only the supervisor can confine one. */
static void choose_node(sessions_t *self, session_t *home, size_t index)
{
    const broker_t *broker = self->broker;
    if (self->node_count == 0 || home->is_on_node || session_is_external(home, broker) ||
        session_is_confined(home, broker)) {
        return;
    }
    size_t number = home->is_shared ? 0 : (size_t)broker->plan->roster.actors[index].number;
    number -= number > 0;
    while (home->is_shared && find_shared(self, home->entry, number) != home) {
        number++;
    }
    for (size_t i = 0; i < home->entry; i++) {
        const agent_entry_t *earlier = &broker->plan->scenario->agents.items[i];
        size_t count = entry_agent_count(earlier);
        number += count > 0 ? (count - 1) / entry_agents_per_process(earlier) + 1 : 0;
    }
    home->is_on_node = true;
    home->node = number % self->node_count;
}

host_t *sessions_usual_host(sessions_t *self, const session_t *session)
{
    if (!session_is_home(session) || session_is_external(session, self->broker)) {
        return NULL;
    }
    return session->is_on_node ? self->nodes[session->node] : &self->supervisor;
}

server_agent_t *sessions_place(sessions_t *self, size_t index)
{
    const agent_entry_t *entry = self->broker->plan->roster.actors[index].entry;
    size_t size = agents_per_process(self, plan_entry_of(self->broker->plan, index));
    session_t *home =
        size > 1 && !plan_own_program(self->broker->plan, index) ? share(self, index, size) : sessions_own(self, index);
    server_agent_t *agent = self->agents[index];
    agent->home = home;
    agent->session = agent->session ? agent->session : home; /* a debugger may have it already */
    choose_node(self, home, index);
    home->host = home->host ? home->host : sessions_usual_host(self, home);
    agent->needs_memory = true;
    agent->needs_reset = home->is_shared && home->hellos > 0;
    if (self->has_twins && entry->deterministic && !session_is_external(home, self->broker)) {
        give_twin(self, agent);
    }
    return agent;
}

static void retire(sessions_t *self, session_t *session)
{
    session_reset(session, NULL, "");
    session->turns.count = session->turns.next = 0;
    session->is_retired = self->has_retired = true;
}

static void note_vacancy(sessions_t *self, const server_agent_t *agent)
{
    sharing_t *sharing = &self->sharings[agent->home->entry];
    size_t size = agents_per_process(self, agent->home->entry);
    for (size_t number = 0; number * size + agent->place < sharing->first_vacant && number < sharing->capacity;
         number++) {
        if (sharing->items[number] == agent->home) {
            sharing->first_vacant = number * size + agent->place;
        }
    }
}

void sessions_vacate(sessions_t *self, size_t index)
{
    server_agent_t *agent = find_agent(self, index);
    if (!agent) {
        return;
    }
    if (agent->twin && agent->twin->own) {
        retire(self, agent->twin->own);
    }
    if (agent->twin) {
        make_vacant(agent->twin);
    }
    if (agent->own) {
        retire(self, agent->own);
    }
    if (agent->home && agent->home->is_shared) {
        note_vacancy(self, agent);
        if (agent->own) { /* the record stays with the shared session */
            agent->own->agents[0] = new_agent(NOBODY);
        }
    }
    make_vacant(agent);
    self->agents[index] = NULL;
}

static void free_session(session_t *session)
{
    for (size_t i = 0; i < session->agent_count; i++) {
        make_vacant(session->agents[i]);
        free(session->agents[i]);
    }
    free(session->agents);
    free(session->turns.agents);
    free(session->process);
    free(session);
}

void sessions_sweep(sessions_t *self)
{
    if (!self->has_retired) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        session_t *session = self->items[i];
        if (session->is_retired) {
            free_session(session);
        } else {
            session->index = kept;
            self->items[kept++] = session;
        }
    }
    self->count = kept;
    self->has_retired = false;
}

void sessions_release(sessions_t *self)
{
    free(self->nodes);
    for (size_t i = 0; i < self->count; i++) { /* a debugger's session only borrows the record of a shared one */
        session_t *session = self->items[i];
        session->agent_count = session_is_home(session) || !session->agents[0]->home ? session->agent_count : 0;
    }
    for (size_t i = 0; i < self->count; i++) {
        free_session(self->items[i]);
    }
    for (size_t i = 0; i < self->sharing_count; i++) {
        free(self->sharings[i].items);
    }
    free(self->sharings);
    free(self->agents);
    free(self->items);
    free(self->connections.items);
}

session_t *sessions_find(const sessions_t *self, const char *process)
{
    const plan_t *plan = self->broker->plan;
    token_t stem = token_of(process);
    size_t length = strcspn(stem.text, ".");
    stem.text[length] = '\0';
    char *rest = NULL;
    size_t number = process[length] ? strtoull(process + length + 1, &rest, 10) : 0;
    size_t entry = number ? roster_find_entry(&plan->roster, stem.text) : NOBODY;
    session_t *session = NULL;
    if (entry != NOBODY) {
        size_t size = *rest == '-' ? agents_per_process(self, entry) : 1;
        session = find_shared(self, entry, (number - 1) / size);
        session = session && strchr(rest, '.') ? session->twin : session;
    } else {
        const server_agent_t *agent = find_agent(self, cast_index(&plan->roster, stem.text));
        agent = agent && process[length] ? agent->twin : agent;
        session = agent ? agent->own : NULL;
    }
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
    if (session && session->host && !host_is_own(session->host)) { /* that host has the log */
        transport_tell_host(driver, session->host, link_notice_content(&notice));
        notice.process = NULL;
    }
    transport_tell_supervisor(driver, link_notice_content(&notice));
    buffer_release(&text);
}
