#include "broker/server/dispatch.h"

#include <stdlib.h>
#include <xxhash.h>

/* A frame of turns is sent at this size, so that the process can read it while the next one is written. */
enum { TURNS_BYTES = 256 << 10 };

static bool send_encoded(dispatch_t *self, session_t *session)
{
    const driver_t *driver = self->driver;
    send_result_t result = driver->send(driver->context, CHANNEL_AGENTS, &session->route, buffer_bytes(&self->encoded));
    if (result == SEND_GONE) {
        session_disconnected(session);
    }
    return result == SEND_OK;
}

static void send_welcome(dispatch_t *self, session_t *session)
{
    const broker_t *broker = self->broker;
    size_t any = session->agents[0]->index;
    buffer_clear(&self->encoded);
    if (session->is_shared) {
        arena_t arena = {0};
        const char **names = ARENA_NEW(&arena, const char *, session->agent_count);
        for (size_t i = 0; i < session->agent_count; i++) {
            size_t index = session->agents[i]->index; /* a vacant place has the entry's name, and gets no turn */
            names[i] =
                index == NOBODY ? broker->plan->scenario->agents.names[session->entry] : broker_name(broker, index);
            any = index == NOBODY ? any : index;
        }
        turns_write_shared_welcome(broker, any, session->process, names, session->agent_count, &self->encoded);
        arena_release(&arena);
    } else {
        turns_write_welcome(broker, any, &self->encoded);
    }
    session->configuration = XXH3_64bits(self->encoded.data, self->encoded.size);
    session->revision = send_encoded(self, session) ? broker->revision : session->revision;
}

static server_agent_t *queued_at(const session_t *session, size_t position)
{
    server_agent_t *agent = session->turns.agents[position];
    return agent->session == session && agent->turn == AGENT_QUEUED ? agent : NULL;
}

static bool needs_recheck(const dispatch_t *self, const server_agent_t *agent)
{
    return recheck_is_due(&agent->recheck, self->broker, agent->index, agent->session->configuration);
}

static void write_turn(dispatch_t *self, server_agent_t *agent)
{
    const broker_t *broker = self->broker;
    bool rechecks = needs_recheck(self, agent);
    turn_input_t turn =
        rechecks ? recheck_input(&agent->recheck, broker, agent->index) : turns_input(broker, agent->index);
    /* An agent that is not deterministic may have answered one turn twice, and kept the answer that was not used. */
    bool with_memory = agent->needs_memory || rechecks || !agent_entry(agent, broker)->deterministic;
    turn_form_t form = agent->needs_reset ? TURN_RESTARTED : with_memory ? TURN_WITH_MEMORY : TURN_PLAIN;
    buffer_clear(&self->encoded);
    recheck_note_inbox(&agent->recheck, turns_write_turn(&turn, self->epoch, form, &self->encoded));
}

/* Encodes one frame, which stays empty if no turn is queued. Returns the position in the queue that it reaches. */
static size_t write_turns(dispatch_t *self, const session_t *session)
{
    size_t end = session->turns.next;
    size_t room = session->is_shared && !session->turns.one_by_one ? session->turns.count : 1;
    buffer_clear(&self->encoded);
    for (; end < session->turns.count && room > 0 && self->batch.frames.size < TURNS_BYTES; end++) {
        server_agent_t *agent = queued_at(session, end);
        if (!agent) {
            continue;
        }
        room--;
        write_turn(self, agent);
        if (session->is_shared) {
            batch_add(&self->batch, agent->place, buffer_bytes(&self->encoded));
        }
    }
    if (self->batch.count > 0) {
        batch_finish(&self->batch, WIRE_TURNS_TYPE, &self->encoded);
    }
    return end;
}

static bool send_turns(dispatch_t *self, session_t *session)
{
    size_t end = write_turns(self, session);
    if (self->encoded.size > 0 && !send_encoded(self, session)) {
        return false;
    }
    for (; session->turns.next < end; session->turns.next++) {
        server_agent_t *agent = queued_at(session, session->turns.next);
        if (agent) {
            session->since = session->turns.sent_count == 0 ? driver_now(self->driver) : session->since;
            turn_sent(agent, needs_recheck(self, agent));
        }
    }
    return true;
}

static bool has_agent(const session_t *session)
{
    size_t place = 0;
    while (place < session->agent_count && session->agents[place]->index == NOBODY) {
        place++;
    }
    return place < session->agent_count;
}

void dispatch_session(dispatch_t *self, session_t *session)
{
    int64_t revision = broker_entry_revision(self->broker, session->entry);
    if (session->state == SESSION_CONNECTED && session->revision < revision && has_agent(session)) {
        send_welcome(self, session);
    }
    /* A host's first report of a process says whether its program is new, which decides whether it is rechecked. */
    bool is_reported = session->pid || !session->host || session->host->kind == HOST_DEBUGGER;
    bool is_ready = session->state == SESSION_CONNECTED && session->revision >= revision && is_reported;
    const turn_queue_t *turns = &session->turns;
    while (is_ready && turns->next < turns->count && !(turns->one_by_one && turns->sent_count > 0)) {
        is_ready = send_turns(self, session);
    }
}

static void queue(dispatch_t *self, server_agent_t *agent, double now, bool may_be_listed)
{
    agent->session->since = agent->session->turns.owed_count == 0 ? now : agent->session->since;
    turn_queue(agent, may_be_listed);
    self->owed_count++;
}

/* `agents` may be a copy of `loaded`, since that is written no faster than it is read. */
static void assign(dispatch_t *self, agent_list_t agents)
{
    double now = 0;
    self->loaded.count = 0;
    for (size_t place = 0; place < agents.count; place++) {
        size_t index = agents.items[place];
        server_agent_t *agent = sessions_agent(self->sessions, index);
        if (self->broker->agents[index].turn != TURN_AWAITED) {
            continue;
        }
        if (!agent) {
            agent_list_add(&self->loaded, index);
            continue;
        }
        now = now > 0 ? now : driver_now(self->driver);
        queue(self, agent, now, false);
        if (agent->twin) {
            queue(self, agent->twin, now, false);
            dispatch_session(self, agent->twin->session);
        }
    }
}

void dispatch_round(dispatch_t *self)
{
    const agent_list_t *called = &self->broker->called;
    assign(self, *called);
    const session_t *last = NULL;
    for (size_t i = 0; self->owed_count > 0 && i < called->count; i++) {
        const server_agent_t *agent = sessions_agent(self->sessions, called->items[i]);
        if (agent && agent->session != last) {
            last = agent->session;
            dispatch_session(self, agent->session);
        }
    }
}

void dispatch_review_loaded(dispatch_t *self)
{
    assign(self, self->loaded);
}

void dispatch_settle(dispatch_t *self, server_agent_t *agent)
{
    self->owed_count -= agent->turn != AGENT_IDLE;
    turn_settle(agent);
}

static void withdraw(dispatch_t *self, server_agent_t *agent)
{
    if (turn_is_sent(agent) && agent->session->is_shared) {
        agent->session->turns.interrupted = agent;
    }
    dispatch_settle(self, agent);
    agent->needs_memory = true;
}

void dispatch_move(dispatch_t *self, server_agent_t *agent, session_t *session)
{
    bool owes = agent->turn != AGENT_IDLE;
    if (agent->session) {
        withdraw(self, agent);
    }
    agent->session = session;
    if (owes && session) {
        queue(self, agent, driver_now(self->driver), true);
    } else if (owes) {
        agent_list_add(&self->loaded, agent->index);
    }
}

void dispatch_cancel(dispatch_t *self, size_t index)
{
    server_agent_t *agent = sessions_agent(self->sessions, index);
    if (agent && agent->twin) {
        dispatch_settle(self, agent->twin);
    }
    if (agent) {
        withdraw(self, agent);
    }
}

void dispatch_release(dispatch_t *self)
{
    free(self->loaded.items);
    buffer_release(&self->encoded);
    batch_release(&self->batch);
}
