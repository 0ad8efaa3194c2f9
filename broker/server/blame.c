#include "broker/server/blame.h"

#include <inttypes.h>

/* Who is charged with a failure: an agent, the session as a whole, or, with no `failures`, nobody. */
typedef struct {
    session_t *session;
    server_agent_t *agent;
    failures_t *failures;
    const char *name;
} culprit_t;

static bool never_joined(const blame_t *self, const session_t *session)
{
    return !*self->run->has_begun && session->hellos == 0;
}

static bool is_needed_to_begin(const blame_t *self, const session_t *session)
{
    return never_joined(self, session) && !session_is_confined(session, self->broker);
}

static bool is_models_own(const blame_t *self, const session_t *session)
{
    const agent_entry_t *entry = session_entry(session, self->broker);
    return plan_is_played_by_model(self->broker->plan, entry) && !entry_is_confined(entry);
}

static void mark_down(blame_t *self, server_agent_t *agent, const char *failure)
{
    token_t copy = token_of(agent_name(agent, self->broker)); /* the world may answer by removing the agent */
    const char *name = copy.text;
    problem_t problem = {"it did not fail before"};
    journal_entry_t entry = {.has_event = true, .event = {.tick = self->broker->tick, .kill = name}};
    if (agent->is_twin) {
        dispatch_settle(self->dispatch, agent);
    } else if (is_needed_to_begin(self, agent->session)) {
        run_fail(self->run, "%s failed before it joined", agent->session->process);
    } else if (is_models_own(self, agent->session) && !plan_own_program(self->broker->plan, agent->index)) {
        /* The model's other agents run the same code, so each of thousands would fail in its turn. */
        run_fail(self->run, "the model cannot go on, since %s %s", name, failure);
    } else if (!self->broker->plan->roster.actors[agent->index].is_removed) {
        /* The fault comes first, so that no crash can leave the agent down without it. */
        broker_fault(self->broker, FAULT_KIND_AGENT_DOWN, name, "%s was marked down: it %s", name, failure);
        if (run_is_recovering(self->run) || !changes_submit(self->changes, entry, &problem)) {
            run_fail(self->run, "cannot go on without %s: %s", name, problem.text);
        }
    }
}

void blame_give_up(blame_t *self, session_t *session, const char *failure)
{
    for (size_t i = 0; i < session->agent_count && self->run->state != RUN_FAILED; i++) {
        server_agent_t *agent = session_agent(session, i);
        if (agent && !self->broker->agents[agent->index].down) {
            mark_down(self, agent, failure);
        }
    }
}

void blame_entry(blame_t *self, session_t *session, const char *failure)
{
    const sessions_t *all = self->dispatch->sessions;
    notify_user(self->driver, session, "%s %s at tick %" PRId64 "; its entry is marked down", session->process, failure,
                self->broker->tick);
    blame_give_up(self, session, failure);
    problem_t shared;
    problem_write(&shared, "is of the same entry as %s, which %s", session->process, failure);
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i]->entry == session->entry) {
            blame_give_up(self, all->items[i], shared.text);
        }
    }
}

static culprit_t agent_as_culprit(const blame_t *self, server_agent_t *agent)
{
    return (culprit_t){agent->session, agent, &agent->failures, agent_name(agent, self->broker)};
}

static culprit_t find_culprit(const blame_t *self, session_t *session)
{
    turn_queue_t *turns = &session->turns;
    if (!session->is_shared) {
        return agent_as_culprit(self, session->agents[0]);
    }
    /* Nobody replaces a process that was started by hand, so its turns cannot be tried again one by one. */
    if (session->host && (turns->interrupted || turns->sent_count > 1)) {
        turns->one_by_one = true;
        return (culprit_t){session, NULL, NULL, session->process};
    }
    for (size_t i = 0; turns->sent_count == 1 && i < turns->count; i++) {
        if (turn_is_sent(turns->agents[i]) && turns->agents[i]->session == session) {
            return agent_as_culprit(self, turns->agents[i]);
        }
    }
    return (culprit_t){session, NULL, &session->failures, session->process};
}

/* Returns whether the process is still needed for other agents. */
static bool give_up_on(blame_t *self, culprit_t culprit, const char *failure)
{
    if (culprit.agent) {
        mark_down(self, culprit.agent, failure);
    } else {
        blame_give_up(self, culprit.session, failure);
    }
    return culprit.session->is_shared && self->run->state != RUN_FAILED &&
           session_is_needed(culprit.session, self->broker);
}

static bool count_error(blame_t *self, culprit_t culprit, const char *failure, const char *remedy)
{
    if (session_is_confined(culprit.session, self->broker) &&
        ++culprit.session->errors_in_run >= BLAME_MAX_CONFINED_ERRORS) {
        problem_t repeated;
        problem_write(&repeated, "failed %d times, and at last %s", BLAME_MAX_CONFINED_ERRORS, failure);
        blame_entry(self, culprit.session, repeated.text);
        return false;
    }
    bool last = ++culprit.failures->errors >= BLAME_MAX_ERRORS;
    bool stays_up =
        is_needed_to_begin(self, culprit.session) || culprit.session->is_twin || is_models_own(self, culprit.session);
    notify_user(self->driver, culprit.failures->errors == 1 || last ? culprit.session : NULL,
                "%s %s at tick %" PRId64 "; %s", culprit.name, failure, self->broker->tick,
                !last      ? remedy
                : stays_up ? "that was the third time"
                           : "that was the third time, so it is marked down");
    return !last || give_up_on(self, culprit, failure);
}

void blame_agent(blame_t *self, server_agent_t *agent, const char *failure, const char *remedy)
{
    count_error(self, agent_as_culprit(self, agent), failure, remedy);
}

bool blame_session(blame_t *self, session_t *session, const char *failure, const char *remedy)
{
    culprit_t culprit = find_culprit(self, session);
    if (culprit.failures) {
        return count_error(self, culprit, failure, remedy);
    }
    notify_user(self->driver, NULL, "%s %s at tick %" PRId64 "; %s, and running its turns one by one", session->process,
                failure, self->broker->tick, remedy);
    return true;
}

bool blame_exit(blame_t *self, session_t *session, const char *failure, bool was_clean)
{
    if (!never_joined(self, session) || !host_is_own(session->host)) {
        return blame_session(self, session, failure, "restarting it");
    }
    if (session_is_confined(session, self->broker)) {
        problem_t early;
        problem_write(&early, "failed before it joined: it %s", failure);
        notify_user(self->driver, session, "%s", "");
        blame_give_up(self, session, early.text);
    } else if (self->run->state != RUN_FAILED) {
        notify_user(self->driver, session, "%s", "");
        run_fail(self->run, "%s failed before it joined: it %s; %s", session->process, failure,
                 was_clean ? "its program must call muster_main() or agent.run()"
                           : "fix its program, or its command in the scenario");
    }
    return false;
}

bool blame_loss(blame_t *self, session_t *session)
{
    culprit_t culprit = find_culprit(self, session);
    if (!culprit.failures) {
        return true;
    }
    culprit.failures->losses += session->turns.owed_count > 0 || !session_has_joined(session);
    if (culprit.failures->losses < BLAME_MAX_LOSSES) {
        return true;
    }
    problem_t failure;
    problem_write(&failure, "was killed or cut off %d times without completing a turn", BLAME_MAX_LOSSES);
    notify_user(self->driver, session, "%s %s, so it is marked down", culprit.name, failure.text);
    return give_up_on(self, culprit, failure.text);
}
