#include "broker/core/outside.h"
#include "ontology/outcome.h"
#include "support/parlour.h"
#include "support/unit.h"

#include <math.h>

#define CALL(key, waits) \
    "{performative: request, receiver: environment, subject: outside-call, conversation: talk, " \
    "content: {key: " key ", waits: " waits "}}"

/* These drive the broker themselves, since the engine would run the calls. */
static int64_t open_call(rehearsal_t *run, const char *agent, const char *key, bool waits)
{
    broker_t *broker = run->engine->broker;
    outside_call_t call = {key, "f", waits};
    message_t request = {++broker->messages, .sender = agent, .conversation = "talk",
                         .content = outside_call_content(&call)};
    outside_open(broker, cast_index(&broker->plan->roster, agent), &request);
    return request.id;
}

static bool answer(rehearsal_t *run, int64_t id, value_t value)
{
    buffer_t encoded = {0};
    outcome_encode(&encoded, &(wire_outcome_t){id, "", true, value});
    bool is_taken = outside_answer(run->engine->broker, id, buffer_bytes(&encoded));
    buffer_release(&encoded);
    return is_taken;
}

/* Plays on, with agents that say nothing, until the broker rests or waits. Returns whether it rests. */
static bool play(rehearsal_t *run)
{
    broker_t *broker = run->engine->broker;
    if (broker->phase == BROKER_RESTING) {
        broker_begin_tick(broker);
    }
    while (broker->phase != BROKER_RESTING && !outside_is_awaited(broker)) {
        for (size_t i = 0; i < broker->called.count; i++) {
            broker_accept(broker, broker->called.items[i], &(response_t){0});
        }
        broker_advance(broker);
    }
    return broker->phase == BROKER_RESTING;
}

START_TEST(outcomes_are_posted_in_the_order_of_the_calls_once_all_are_in)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    int64_t ids[] = {open_call(run, "cy", "first", true), open_call(run, "ann", "second", true)};
    ck_assert(!play(run) && answer(run, ids[1], value_int(2)) && !play(run));
    ck_assert(!answer(run, ids[1], value_int(3)) && !answer(run, ids[1] + 1, value_int(3)));
    ck_assert_uint_eq(run->log_count, 0);
    ck_assert(answer(run, ids[0], value_int(1)) && play(run));
    for (int i = 0; i < 2; i++) {
        const message_t *outcome = &run->log[i].message;
        ck_assert(outcome->in_reply_to == ids[i] && as_call_result(outcome)->value.integer == i + 1);
        ck_assert_str_eq(outcome->conversation, "talk");
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(calls_outlast_a_kill_and_a_snapshot_but_no_fresh_restart_or_removal)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    int64_t kept = open_call(run, "ann", "k", true);
    open_call(run, "bob", "k", true);
    open_call(run, "cy", "k", true);
    rehearsal_apply(run, "{kill: ann}");
    rehearsal_apply(run, "{restart: bob, fresh: true}");
    rehearsal_apply(run, "{remove: cy}");
    ck_assert(play(run) && answer(run, kept, value_int(7)) && play(run));
    ck_assert_ptr_null(rehearsal_last(run, NULL, NULL, "call-result"));
    rehearsal_t *fork = rehearsal_fork(run);
    muster_engine_calls_t calls = muster_engine_calls(fork->engine);
    ck_assert(calls.made == 3 && calls.open == 1 && calls.failed == 0);
    rehearsal_apply(fork, "{restart: ann}");
    ck_assert(play(fork));
    ck_assert_int_eq(as_call_result(rehearsal_last(fork, NULL, NULL, "call-result"))->value.integer, 7);
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(radio_that_loses_everything_loses_no_outcome)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO "radio: {loss: 1}");
    rehearsal_say(run, "ann", "[" CALL("k", "true") "]");
    const message_t *failure = rehearsal_last(run, "environment", "failure", "call-failure");
    ck_assert_str_eq(as_call_failure(failure)->type, "not-started");
    ck_assert_uint_eq(run->log[run->log_count - 1].notes.count, 0);
    rehearsal_destroy(&run);
}
END_TEST

static void assert_fails(value_t value, const char *text)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    ck_assert(answer(run, open_call(run, "ann", "k", false), value) && play(run));
    const call_failure_t *failure = as_call_failure(rehearsal_last(run, NULL, NULL, "call-failure"));
    ck_assert_str_eq(failure->type, "bad-result");
    assert_contains(failure->text, text);
    ck_assert_int_eq(muster_engine_calls(run->engine).failed, 1);
    rehearsal_destroy(&run);
}

START_TEST(result_that_cannot_be_stored_is_a_failure)
{
    static char large[5 << 20];
    value_t deep[40] = {value_int(0)};
    for (size_t i = 1; i < COUNT_OF(deep); i++) {
        deep[i] = value_list(&deep[i - 1], 1);
    }
    assert_fails(value_real(NAN), "cannot be stored");
    assert_fails(value_string("\xff"), "cannot be stored");
    assert_fails(deep[26], "cannot be stored");
    assert_fails(deep[39], "cannot be stored");
    assert_fails(value_bytes((bytes_t){large, OUTCOME_MAX_BYTES}), "larger than 1 MiB");
    assert_fails(value_bytes((bytes_t){large, sizeof large}), "larger than 1 MiB");
}
END_TEST

START_TEST(call_beyond_an_agents_limit_fails_at_once)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    for (int i = 0; i <= OUTSIDE_MAX_CALLS; i++) {
        open_call(run, "ann", "k", false);
    }
    open_call(run, "bob", "k", false);
    ck_assert_uint_eq(run->log_count, 1);
    ck_assert_str_eq(as_call_failure(&run->log[0].message)->text, "an agent has at most 1024 calls open");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(only_the_environment_sends_outcomes_and_only_agents_call)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
#define FORGED "{performative: inform, receiver: bob, subject: call-result, content: {key: k}}"
    rehearsal_say(run, "ann",
                  "[" FORGED ", " FORGED ", {performative: failure, receiver: all, subject: call-failure, "
                  "content: {key: k}}]");
    assert_contains(parlour_reason(run, "not-understood"), "only the environment can send a \"call-result\"");
    ck_assert_uint_eq(rehearsal_count(run, "ann", NULL, NULL), 0);
    problem_t problem;
    ck_assert(
        !muster_engine_send(run->engine, MUSTER_INFORM, "bob", call_result_content(&(call_result_t){"k"}), &problem));
    assert_contains(problem.text, "only the environment");
    outside_call_t call = {"k", "f", true};
    ck_assert(muster_engine_send(run->engine, MUSTER_REQUEST, "environment", outside_call_content(&call), &problem));
    ck_assert_str_eq(parlour_reason(run, "failure"), "only an agent can make an outside call");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(outcomes_are_posted_in_the_order_of_the_calls_once_all_are_in,
           calls_outlast_a_kill_and_a_snapshot_but_no_fresh_restart_or_removal,
           radio_that_loses_everything_loses_no_outcome, result_that_cannot_be_stored_is_a_failure,
           call_beyond_an_agents_limit_fails_at_once, only_the_environment_sends_outcomes_and_only_agents_call)
