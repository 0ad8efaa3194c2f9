#include "broker/server/agent_socket.h"

#include "ontology/describe.h"
#include "ontology/unpack.h"

#include <muster/bind.h>

#include <string.h>

/* An external agent that no host runs chooses its own token, and keeps its session while it stays connected. */
static bool claim_by_hand(agent_socket_t *self, session_t *session, const wire_hello_t *hello, problem_t *problem)
{
    const server_agent_t *first = session->agents[0];
    if (!session_is_external(session, self->broker)) {
        return problem_set(problem, "duplicate name: the supervisor runs %s, and this is not its token", hello->name);
    }
    if (!session_is_home(session)) {
        return problem_set(problem, "%s shares the process %s", hello->name, first->home->process);
    }
    if (transport_identify(self->driver, CHANNEL_AGENTS, &session->route) ||
        transport_reaches_host(self->driver, session->host)) {
        return problem_set(problem, "duplicate name: %s has joined already", hello->name);
    }
    if (session->hellos > 0) {
        session->restarts++;
        transport_tell_supervisor(self->driver, link_replaced_content(&(link_replaced_t){0}));
        blame_loss(self->blame, session);
    }
    session_reset(session, NULL, hello->token);
    return true;
}

static session_t *find_session(agent_socket_t *self, const wire_hello_t *hello, const link_grant_t *grant,
                               problem_t *problem)
{
    session_t *named = sessions_find(self->sessions, hello->name);
    if (named && named->is_shared) {
        return session_check_grant(named, self->broker, grant, problem) ? named : NULL;
    }
    if (!grant_allows(grant, hello->name)) {
        problem_write(problem, "this key may not take the name \"%s\"", hello->name);
        return NULL;
    }
    size_t index = cast_index(&self->broker->plan->roster, hello->name);
    const server_agent_t *agent = sessions_agent(self->sessions, index); /* a removed one has it until the tick ends */
    if (!agent && !roster_find(&self->broker->plan->roster, hello->name, &index, problem)) {
        return NULL;
    }
    bool is_twin = agent && agent->twin && strcmp(agent->twin->session->token.text, hello->token) == 0;
    return is_twin ? agent->twin->session : sessions_own(self->sessions, index);
}

/* Starting the supervisor's own program again would give the same hello, so that ends the run. */
static bool refuse_sharing(agent_socket_t *self, session_t *session, bool has_token, problem_t *problem)
{
    problem_write(
        problem,
        "the program of %s cannot host several agents (its hello lacks \"can_host\"); set agents.%s.per_process to 1",
        session->process, self->broker->plan->scenario->agents.names[session->entry]);
    if (has_token && session_is_confined(session, self->broker)) {
        blame_give_up(self->blame, session, "cannot host several agents (its hello lacks \"can_host\")");
    } else if (has_token && host_is_own(session->host)) {
        run_fail(self->run, "%s", problem->text);
    } else if (has_token) {
        notify_user(self->driver, session, "%s", problem->text);
    }
    return false;
}

/* A debugged process is not rechecked, nor is one started by hand that reconnects: a person may be typing. */
static void want_rechecks(const agent_socket_t *self, const session_t *session)
{
    bool is_exempt = session->host ? session->host->kind == HOST_DEBUGGER : session_has_joined(session);
    /* A process that this environment has started has answered nothing for an earlier one. */
    bool may_repeat = session_has_joined(session) || (self->setup->epoch > 1 && session->state != SESSION_STARTING);
    for (size_t i = 0; i < session->agent_count; i++) {
        server_agent_t *agent = session_agent(session, i);
        if (agent && !agent->is_twin && !is_exempt) {
            agent->recheck.is_wanted = !agent->was_loaded && (may_repeat || !self->broker->agents[agent->index].first);
            agent->was_loaded = false;
        }
    }
}

static bool admit(agent_socket_t *self, session_t *session, const delivery_t *delivery, const wire_hello_t *hello,
                  problem_t *problem)
{
    const server_agent_t *first = session->agents[0];
    bool has_token = strcmp(session->token.text, hello->token) == 0;
    bool is_debugged =
        !delivery->grant && strncmp(hello->token, DEBUG_TOKEN_PREFIX, sizeof DEBUG_TOKEN_PREFIX - 1) == 0;
    bool needs_host = !session->is_shared && (first->home != session || !session_is_external(session, self->broker));
    if (!has_token && ((is_debugged && needs_host) || (session->is_on_node && !session->host))) {
        session->early_route = delivery->route;
        return true;
    }
    if (session->is_shared && !hello->can_host) {
        return refuse_sharing(self, session, has_token, problem);
    }
    if (!has_token && !claim_by_hand(self, session, hello, problem)) {
        return false;
    }
    if (session->host && !session_is_live(session)) { /* from a process that is ending, or has just ended */
        return true;
    }
    if (session_has_joined(session)) { /* its deadline begins anew, so it must not be able to reconnect for ever */
        blame_loss(self->blame, session);
    }
    want_rechecks(self, session);
    session_connected(session, delivery, hello->pid);
    dispatch_session(self->dispatch, session);
    return true;
}

/* Whether a process outlived an earlier environment, and belongs to an `add` or a birth that the recovery has yet to
 * reach. */
static bool is_added_later(const agent_socket_t *self, const link_grant_t *grant, const char *process)
{
    if (run_is_recovering(self->run) && grant && grant->is_for_nodes) {
        return !sessions_find(self->sessions, process);
    }
    for (size_t i = 0; run_is_recovering(self->run) && i < self->setup->children.count; i++) {
        if (strcmp(self->setup->children.items[i].process, process) == 0) {
            return strcmp(process, ENVIRONMENT_NAME) != 0 && !sessions_find(self->sessions, process);
        }
    }
    return false;
}

static bool take_hello(agent_socket_t *self, const session_t *present, const delivery_t *delivery, const frame_t *frame,
                       problem_t *problem)
{
    const wire_hello_t *hello = frame_check_protocol(frame, problem)
                                    ? bind_checked(&self->arena, WIRE_HELLO_TYPE, &frame->fields, "hello", problem)
                                    : NULL;
    if (!hello) {
        return false;
    }
    if (present) {
        const char *name = present->is_shared ? present->process : broker_name(self->broker, present->agents[0]->index);
        return strcmp(name, hello->name) == 0 ||
               problem_set(problem, "this connection is %s, and cannot be \"%s\" too", present->process, hello->name);
    }
    if (is_added_later(self, delivery->grant, hello->name)) {
        return true; /* it will be replaced then */
    }
    session_t *session = find_session(self, hello, delivery->grant, problem);
    return session && admit(self, session, delivery, hello, problem);
}

static void refuse(agent_socket_t *self, session_t *session, const route_t *route, const char *cause)
{
    if (session) {
        answers_reject(self->answers, session, cause);
    } else {
        sessions_refuse(self->sessions, route, cause, false);
    }
}

static bool take_frame(agent_socket_t *self, session_t *session, const delivery_t *delivery, const frame_t *frame)
{
    const route_t *route = &delivery->route;
    problem_t problem;
    bool is_answer = frame_is(frame, WIRE_DONE_TYPE) || frame_is(frame, WIRE_ANSWERS_TYPE);
    if (is_answer && session) {
        problem_write(&problem, "%s answers with \"%s\"", session->process,
                      (session->is_shared ? WIRE_ANSWERS_TYPE : WIRE_DONE_TYPE)->name);
        answers_reject(self->answers, session, problem.text);
    } else if (is_answer) {
        transport_identify(self->driver, CHANNEL_AGENTS, route);
    } else if (frame_is(frame, WIRE_HELLO_TYPE)) {
        if (take_hello(self, session, delivery, frame, &problem)) {
            return connections_find(&self->sessions->connections, route) != NULL;
        }
        sessions_refuse(self->sessions, route, problem.text, !session);
    } else if (frame_is(frame, WIRE_DESCRIBE_TYPE)) {
        wire_ontology_t ontology = {describe_ontology(&self->arena, &self->broker->plan->ontology)};
        transport_send(self->driver, CHANNEL_AGENTS, route, wire_ontology_content(&ontology));
    } else if (!frame_is(frame, LINK_HOST_TYPE) && !frame_is(frame, LINK_CHILD_TYPE) &&
               !frame_is(frame, LINK_LEAVE_TYPE) && !frame_is(frame, LINK_OUTPUT_TYPE)) {
        problem_write(&problem, "unknown frame \"%.64s\"; an agent sends hello and done", frame->name);
        refuse(self, session, route, problem.text);
    } else if (!hosts_take_frame(self->hosts, delivery, frame, &problem)) {
        sessions_refuse(self->sessions, route, problem.text, true);
    }
    return false;
}

/* From a connection that has not said hello, it is dropped: the call will be sent again, and answered again. */
static void take_outcome(agent_socket_t *self, const session_t *session, const delivery_t *delivery)
{
    problem_t problem;
    if (!session) {
        transport_identify(self->driver, CHANNEL_AGENTS, &delivery->route);
    } else if (!call_dispatch_take(self->calls, session, delivery->frame, &problem)) {
        sessions_refuse(self->sessions, &delivery->route, problem.text, false);
    }
}

bool agent_socket_receive(agent_socket_t *self, const delivery_t *delivery)
{
    session_t *session = connections_find(&self->sessions->connections, &delivery->route);
    if (session && (session->grant != delivery->grant || delivery_is_new_connection(delivery))) {
        session_disconnected(session); /* a new connection has chosen the routing id of an old one */
        session = NULL;
    }
    size_t limit = session && session->is_shared ? BATCH_MAX_BYTES : FRAME_MAX_BYTES;
    bool is_whole = delivery->extra_parts == 0 && delivery->frame.size <= limit;
    if (session && is_whole && answers_take(self->answers, session, delivery->frame, &self->arena)) {
        return false;
    }
    if (is_whole && unpack_is_frame(WIRE_OUTCOME_TYPE, delivery->frame)) {
        take_outcome(self, session, delivery);
        return false;
    }
    frame_t frame;
    problem_t problem;
    if (delivery_is_new_connection(delivery)) {
        transport_identify(self->driver, CHANNEL_AGENTS, &delivery->route);
    } else if (delivery_read(delivery, limit, &self->arena, &frame, &problem)) {
        return take_frame(self, session, delivery, &frame);
    } else {
        refuse(self, session, &delivery->route, problem.text);
    }
    return false;
}
