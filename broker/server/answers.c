#include "broker/server/answers.h"

#include "broker/core/done.h"
#include "ontology/unpack.h"

static void complete_turn(answers_t *self, server_agent_t *agent, bytes_t encoded)
{
    problem_t problem;
    if (agent_entry(agent, self->broker)->deterministic) {
        recheck_note_answer(&agent->recheck, encoded);
    } else if (!changes_keep_answer(self->changes, agent_name(agent, self->broker), encoded, &problem)) {
        run_fail(self->run, "%s", problem.text);
    }
    /* A call that crashes its process would be made for ever, if the turns in between made up for that. */
    bool is_calling = agent->session->owes_outcome || self->broker->agents[agent->index].call_count > 0;
    agent->failures = (failures_t){.errors = is_calling ? agent->failures.errors : 0};
    agent->session->failures = (failures_t){.errors = is_calling ? agent->session->failures.errors : 0};
    agent->session->has_advanced = true;
    dispatch_settle(self->dispatch, agent);
}

static bool is_stale(const answers_t *self, const server_agent_t *agent, const done_t *done)
{
    int64_t tick = agent->turn == AGENT_RECHECKING ? agent->recheck.tick : self->broker->tick;
    int64_t round = agent->turn == AGENT_RECHECKING ? agent->recheck.round : self->broker->round;
    return !turn_is_sent(agent) || done->epoch != self->setup->epoch || done->tick != tick || done->round != round;
}

/* An answer that will be compared with another is also kept as values. */
static bool keep_values(answers_t *self, server_agent_t *agent, bytes_t encoded, const wire_done_t **out,
                        problem_t *problem)
{
    if (!self->setup->verify && agent->turn != AGENT_RECHECKING) {
        return true;
    }
    arena_reset(&agent->answer_arena);
    return (*out = done_to_values(&agent->answer_arena, encoded, problem)) != NULL;
}

static bool take_done(answers_t *self, server_agent_t *agent, bytes_t encoded, problem_t *problem)
{
    done_t done;
    if (!done_read(self->broker, agent->index, encoded, &done, problem)) {
        return problem_prefix(problem, "done: ");
    }
    const wire_done_t *values = NULL;
    bool is_current = !is_stale(self, agent, &done);
    bool sound = !is_current || keep_values(self, agent, encoded, &values, problem);
    if (sound && is_current && agent->turn == AGENT_SENT && !agent->is_twin) {
        sound = done_accept(self->broker, agent->index, &done, problem);
    } else {
        done_discard(&done);
    }
    if (!sound || !is_current) {
        return sound || problem_prefix(problem, "done: ");
    }
    if (agent->turn == AGENT_RECHECKING) {
        recheck_judge(&agent->recheck, self->broker, agent->index, values);
        arena_release(&agent->answer_arena);
        turn_requeue(agent);
    } else {
        agent->answer = values;
        complete_turn(self, agent, encoded);
    }
    return true;
}

static void reject_done(answers_t *self, server_agent_t *agent, problem_t *problem)
{
    problem_t failure;
    problem_write(&failure, "gave an invalid answer (%s)", problem->text);
    if (agent->session->is_shared) {
        problem_write_prefix(problem, "%s: ", agent_name(agent, self->broker));
    }
    sessions_refuse(self->sessions, &agent->session->route, problem->text, false);
    if (turn_is_sent(agent)) {
        turn_requeue(agent);
        blame_agent(self->blame, agent, failure.text, "asking again");
    }
}

void answers_reject(answers_t *self, session_t *session, const char *cause)
{
    sessions_refuse(self->sessions, &session->route, cause, false);
    if (session->turns.sent_count == 0) {
        return;
    }
    problem_t failure;
    problem_write(&failure, "gave an invalid answer (%s)", cause);
    blame_session(self->blame, session, failure.text, "asking again");
    turn_requeue_all(session);
    dispatch_session(self->dispatch, session);
}

static bool take_batched_done(answers_t *self, server_agent_t *agent, bytes_t encoded, problem_t *problem)
{
    if (encoded.size <= FRAME_MAX_BYTES && unpack_is_frame(WIRE_DONE_TYPE, encoded)) {
        return take_done(self, agent, encoded, problem);
    }
    frame_t frame;
    return delivery_read(&(delivery_t){.frame = encoded}, FRAME_MAX_BYTES, &self->arena, &frame, problem) &&
           problem_set(problem, "expected a done, not \"%.64s\"", frame.name);
}

static bool check_batch(const session_t *session, const wire_answers_t *answers, problem_t *problem)
{
    if (answers->agents.count != answers->frames.count) {
        return problem_set(problem, "answers: %zu agents, but %zu frames", answers->agents.count,
                           answers->frames.count);
    }
    for (size_t i = 0; i < answers->agents.count; i++) {
        if ((size_t)answers->agents.items[i] >= session->agent_count) {
            return problem_set(problem, "answers.agents.%zu: %s has only %zu agents", i, session->process,
                               session->agent_count);
        }
    }
    return true;
}

static void take_batch(answers_t *self, session_t *session, bytes_t encoded, arena_t *arena)
{
    problem_t problem;
    unpacker_t unpacker;
    arena_reset(arena);
    unpacker_begin(&unpacker, arena, encoded, UNPACK_STRICT, &problem);
    const wire_answers_t *answers = unpack_frame(&unpacker, WIRE_ANSWERS_TYPE, "answers", NULL);
    if (!answers || !content_check(wire_answers_content(answers), "answers", NULL, &problem) ||
        !check_batch(session, answers, &problem)) {
        answers_reject(self, session, problem.text);
        return;
    }
    turn_queue_t *turns = &session->turns;
    size_t sent_before = turns->sent_count;
    for (size_t i = 0; i < answers->agents.count; i++) {
        server_agent_t *agent = session->agents[answers->agents.items[i]];
        bool is_here = agent->session == session;
        turns->interrupted = turns->interrupted == agent ? NULL : turns->interrupted;
        if (is_here && !take_batched_done(self, agent, answers->frames.items[i], &problem)) {
            reject_done(self, agent, &problem);
        }
    }
    if (turns->sent_count < sent_before) { /* each agent has its own deadline, and the next one's time begins now */
        session->since = driver_now(self->driver);
    }
    dispatch_session(self->dispatch, session);
}

bool answers_take(answers_t *self, session_t *session, bytes_t encoded, arena_t *arena)
{
    if (!unpack_is_frame(session->is_shared ? WIRE_ANSWERS_TYPE : WIRE_DONE_TYPE, encoded)) {
        return false;
    }
    if (session->is_shared) {
        take_batch(self, session, encoded, arena);
        return true;
    }
    problem_t problem;
    server_agent_t *agent = session_agent(session, 0);
    if (agent && !take_done(self, agent, encoded, &problem)) {
        reject_done(self, agent, &problem);
    }
    dispatch_session(self->dispatch, session);
    return true;
}
