#include "broker/server/processes.h"

#include "broker/link/link.h"
#include "broker/server/confinement.h"

#include <inttypes.h>
#include <string.h>

static agent_entry_t deployed_entry(const processes_t *self, const session_t *session)
{
    size_t only = session->is_shared ? NOBODY : session->agents[0]->index;
    return plan_with_program(session_entry(session, self->broker), plan_own_program(self->broker->plan, only));
}

/* An order that replaces a live process must survive a crash. That process may exit because its token is refused, and
 * the next environment would blame it for that. */
static void order_start(processes_t *self, const session_t *session, bool quiet, bool replaces)
{
    const plan_t *plan = self->broker->plan;
    const server_agent_t *first = session->agents[0];
    agent_entry_t entry = deployed_entry(self, session);
    arena_t arena = {0};
    link_start_t start = {.process = session->process,
                          .agent = session->is_shared ? session->process : broker_name(self->broker, first->index),
                          .token = session->token.text,
                          .seed = plan_loading_seed(plan),
                          .world = plan->scenario->world,
                          .role = entry.role,
                          .folder = plan_folder(plan, &arena, &entry),
                          .restarts = session->restarts,
                          .quiet = quiet};
    start.command.items = plan_command(plan, &arena, &entry, &start.command.count);
    confinement_describe(plan, session->entry, &arena, &start);
    if (replaces && session->host->kind == HOST_SUPERVISOR) {
        self->driver->tell_supervisor(self->driver->context, link_start_content(&start), true);
    } else {
        transport_tell_host(self->driver, session->host, link_start_content(&start));
    }
    arena_release(&arena);
}

void processes_start(processes_t *self, session_t *session, bool quiet)
{
    token_t token = self->driver->new_token(self->driver->context);
    if (session->host->kind == HOST_DEBUGGER) {
        memcpy(token.text, DEBUG_TOKEN_PREFIX, sizeof DEBUG_TOKEN_PREFIX - 1);
    }
    bool replaces = session_is_live(session);
    session_started(session, token);
    order_start(self, session, quiet || session->is_twin, replaces);
}

void processes_replace(processes_t *self, session_t *session)
{
    if (!session->is_twin) {
        transport_tell_supervisor(self->driver, link_replaced_content(&(link_replaced_t){0}));
    }
    processes_start(self, session, false);
}

void processes_repeat_order(processes_t *self, const session_t *session)
{
    if (session->state == SESSION_STOPPING) {
        transport_tell_host(self->driver, session->host, link_stop_content(&(link_stop_t){session->process}));
    } else if (session_is_live(session)) {
        order_start(self, session, false, false);
    }
}

/* Acts on a `restart` of the agent, and returns whether that takes a new process. An agent in a shared process is set
 * up anew within it, unless the program has been rebuilt. */
static bool follow_restart(processes_t *self, server_agent_t *agent)
{
    const broker_t *broker = self->broker;
    session_t *session = agent->session;
    bool asked = agent->restarts_seen != broker->agents[agent->index].restarts_asked;
    bool is_new = asked && !run_is_recovering(self->run); /* one that a recovery repeats has had its process */
    agent->restarts_seen = broker->agents[agent->index].restarts_asked;
    if (asked || broker->agents[agent->index].down) {
        agent->needs_memory = true;
        agent->failures = (failures_t){0};
    }
    if (asked) {
        session->failures = (failures_t){0};
    }
    if (is_new && session->is_shared && session->host && session_is_live(session)) {
        if (session->host->kind == HOST_SUPERVISOR &&
            self->driver->is_outdated(self->driver->context, broker->plan, agent_entry(agent, broker), session->pid)) {
            return true;
        }
        agent->needs_reset = true;
        agent->resets++;
        session->turns.interrupted = turn_is_sent(agent) ? agent : session->turns.interrupted;
    }
    return is_new && !session->is_shared;
}

void processes_reconcile(processes_t *self, session_t *session)
{
    bool restarts = false;
    for (size_t i = 0; i < session->agent_count; i++) {
        restarts = (session_agent(session, i) && follow_restart(self, session->agents[i])) || restarts;
    }
    bool is_live = session_is_live(session);
    if (!session->host || (is_live && session->host->kind == HOST_DEBUGGER)) {
        return;
    }
    bool needed = session_is_needed(session, self->broker);
    bool recovering = run_is_recovering(self->run);
    if (!needed && is_live) {
        session_stopping(session);
        processes_repeat_order(self, session);
    } else if (needed && recovering && session->state == SESSION_EXITED) { /* while there was no environment */
        processes_replace(self, session);
    } else if (needed && (!is_live || restarts)) {
        bool was_stopped = session->state == SESSION_STOPPING || session->state == SESSION_STOPPED;
        processes_start(self, session, recovering && was_stopped);
    }
}

void processes_adopt(processes_t *self)
{
    for (size_t i = 0; i < self->setup->children.count; i++) {
        session_t *session = sessions_find(self->sessions, self->setup->children.items[i].process);
        if (session) {
            session_adopted(session, &self->setup->children.items[i]);
        }
    }
    for (size_t i = 0; i < self->sessions->count; i++) {
        processes_reconcile(self, self->sessions->items[i]);
    }
}

/* Whether the process is to be replaced. */
static bool judge_exit(processes_t *self, session_t *session, const link_child_t *child)
{
    int number = (int)child->signal;
    if (child->breach) {
        blame_entry(self->blame, session, child->breach);
        return false;
    }
    if (link_signal_is_from_outside(number)) {
        if (!blame_loss(self->blame, session)) {
            return false;
        }
        notify_user(self->driver, NULL, "%s was killed (signal %d) at tick %" PRId64 "; restarting it",
                    session->process, number, self->broker->tick);
        return true;
    }
    problem_t failure;
    if (number) {
        problem_write(&failure, "crashed (%s)", strsignal(number));
    } else {
        problem_write(&failure, "exited with status %" PRId64, child->status);
    }
    problem_t explained;
    problem_write(&explained, "%s%s%s", failure.text, child->last_line ? ", after writing: " : "",
                  child->last_line ? child->last_line : "");
    return blame_exit(self->blame, session, explained.text, !number && child->status == 0);
}

void processes_take_report(processes_t *self, const host_t *host, const link_child_t *child)
{
    session_t *session = sessions_find(self->sessions, child->process);
    if (!session || session->host != host || strcmp(child->token, session->token.text) != 0 ||
        !(session_is_live(session) || session->state == SESSION_STOPPING)) {
        return;
    }
    if (child->rebuilt && session->pid == 0) {
        session_cancel_rechecks(session);
    }
    session->restarts = host->kind == HOST_DEBUGGER ? session->restarts : child->restarts;
    session->pid = child->running ? child->pid : 0;
    session->ended_cpu_s = host->kind == HOST_SUPERVISOR ? child->cpu_s : session->ended_cpu_s;
    if (child->running) {
        dispatch_session(self->dispatch, session);
        return;
    }
    bool is_replaced = session->state != SESSION_STOPPING && judge_exit(self, session, child);
    session_exited(session);
    if (is_replaced) {
        processes_replace(self, session);
    }
}

static void order_final_stop(processes_t *self, const host_t *host, const char *process)
{
    transport_tell_host(self->driver, host, link_stop_content(&(link_stop_t){process, .is_final = true}));
}

static bool has_other_session(const processes_t *self, const session_t *session)
{
    for (size_t i = 0; i < self->sessions->count; i++) {
        if (self->sessions->items[i] != session && self->sessions->items[i]->host == session->host) {
            return true;
        }
    }
    return false;
}

void processes_dismiss(processes_t *self, const session_t *session)
{
    content_t bye = wire_bye_content(&(wire_bye_t){0});
    if (session->state == SESSION_CONNECTED && session_host(session) != HOST_SUPERVISOR) {
        transport_send(self->driver, CHANNEL_AGENTS, &session->route, bye);
    }
    if (session_host(session) == HOST_JOINED && !has_other_session(self, session)) {
        transport_tell_host(self->driver, session->host, bye);
    } else if (session_host(session) == HOST_JOINED || session_host(session) == HOST_NODE) {
        order_final_stop(self, session->host, session->process);
    } else if (!session_is_external(session, self->broker)) { /* also while a debugger has the agent */
        order_final_stop(self, &self->sessions->supervisor, session->process);
    }
}

void processes_dismiss_strays(processes_t *self, const host_t *host, const link_child_t *children, size_t count)
{
    for (size_t i = 0; !run_is_recovering(self->run) && i < count; i++) {
        bool is_agents = children[i].token[0]; /* the environment and the viewer have no token */
        if (is_agents && !sessions_find(self->sessions, children[i].process)) {
            order_final_stop(self, host, children[i].process);
        }
    }
}

void processes_follow_ontology(processes_t *self)
{
    bool has_new_concepts = self->vocabularies_seen < self->broker->plan->ontology.count;
    self->vocabularies_seen = self->broker->plan->ontology.count;
    for (size_t i = 0; has_new_concepts && i < self->sessions->count; i++) {
        session_t *session = self->sessions->items[i];
        if (deployed_entry(self, session).has_command && session_is_live(session) && session->host &&
            session->host->kind != HOST_DEBUGGER) {
            processes_start(self, session, true);
        }
    }
}
