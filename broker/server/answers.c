#include "broker/server/answers.h"

#include "ontology/unpack.h"

#include <muster/bind.h>

#include <math.h>

static void complete_turn(answers_t *self, server_agent_t *agent, bytes_t encoded)
{
    problem_t problem;
    if (agent_entry(agent, self->broker)->deterministic) {
        buffer_assign(&agent->recheck.pending, encoded);
    } else if (!changes_keep_answer(self->changes, agent_name(agent, self->broker), encoded, &problem)) {
        run_fail(self->run, "%s", problem.text);
    }
    agent->failures = agent->session->failures = (failures_t){0};
    dispatch_settle(self->dispatch, agent);
}

static bool unpack_done(answers_t *self, server_agent_t *agent, bytes_t encoded)
{
    response_t response;
    if (agent->turn != AGENT_SENT || self->setup->verify ||
        !turns_unpack_done(self->broker, agent->index, self->setup->epoch, encoded, &response)) {
        return false;
    }
    broker_accept(self->broker, agent->index, &response);
    complete_turn(self, agent, encoded);
    return true;
}

static bool is_stale(const answers_t *self, const server_agent_t *agent, const value_t *fields)
{
    int64_t tick = agent->turn == AGENT_RECHECKING ? agent->recheck.tick : self->broker->tick;
    int64_t round = agent->turn == AGENT_RECHECKING ? agent->recheck.round : self->broker->round;
    return !turn_is_sent(agent) || value_real_or(value_get(fields, "epoch"), NAN) != (double)self->setup->epoch ||
           value_real_or(value_get(fields, "tick"), NAN) != (double)tick ||
           value_real_or(value_get(fields, "round"), NAN) != (double)round;
}

static bool take_done(answers_t *self, server_agent_t *agent, const frame_t *frame, bytes_t encoded, arena_t *arena,
                      problem_t *problem)
{
    const wire_done_t *done = turns_read_done(arena, frame, problem);
    if (!done) {
        return problem_prefix(problem, "done: ");
    }
    if (is_stale(self, agent, &frame->fields)) {
        return true;
    }
    if (agent->turn == AGENT_RECHECKING) {
        recheck_judge(&agent->recheck, self->broker, agent->index, done);
        turn_requeue(agent);
        return true;
    }
    if (!agent->is_twin && !broker_answer(self->broker, agent->index, done, problem)) {
        return problem_prefix(problem, "done: ");
    }
    /* The answer must last until the round ends, so the agent keeps this arena and gives back that of its last one. */
    arena_t free_arena = agent->answer_arena;
    agent->answer_arena = *arena;
    *arena = free_arena;
    agent->answer = done;
    complete_turn(self, agent, encoded);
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
    frame_t frame;
    return unpack_done(self, agent, encoded) ||
           (delivery_read(&(delivery_t){.frame = encoded}, FRAME_MAX_BYTES, &self->arena, &frame, problem) &&
            (frame_is(&frame, WIRE_DONE_TYPE) || problem_set(problem, "expected a done, not \"%.64s\"", frame.name)) &&
            take_done(self, agent, &frame, encoded, &self->arena, problem));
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

static void take_batch(answers_t *self, session_t *session, const wire_answers_t *answers)
{
    problem_t problem;
    if (!check_batch(session, answers, &problem)) {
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

bool answers_unpack(answers_t *self, session_t *session, bytes_t encoded, arena_t *arena)
{
    if (!session->is_shared) {
        return session_agent(session, 0) && unpack_done(self, session->agents[0], encoded);
    }
    arena_reset(arena);
    unpacker_t unpacker = unpacker_checking(arena);
    const wire_answers_t *answers =
        encoded.size <= BATCH_MAX_BYTES ? unpack_frame(&unpacker, WIRE_ANSWERS_TYPE, encoded) : NULL;
    if (answers) {
        take_batch(self, session, answers);
    }
    return answers != NULL;
}

void answers_take(answers_t *self, session_t *session, const frame_t *frame, bytes_t encoded, arena_t *arena)
{
    problem_t problem;
    const type_t *expected = session->is_shared ? WIRE_ANSWERS_TYPE : WIRE_DONE_TYPE;
    const wire_answers_t *answers = NULL;
    if (!frame_is(frame, expected)) {
        problem_write(&problem, "%s answers with \"%s\"", session->process, expected->name);
        answers_reject(self, session, problem.text);
    } else if (!session->is_shared) {
        server_agent_t *agent = session_agent(session, 0);
        if (agent && !take_done(self, agent, frame, encoded, arena, &problem)) {
            reject_done(self, agent, &problem);
        }
        dispatch_session(self->dispatch, session);
    } else if ((answers = bind_checked(arena, WIRE_ANSWERS_TYPE, &frame->fields, "answers", &problem))) {
        take_batch(self, session, answers);
    } else {
        answers_reject(self, session, problem.text);
    }
}
