#include "concepts/outside.h"
#include "support/parlour.h"
#include "support/unit.h"

#include <muster/secrets.h>
#include <muster/testing.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_barrier_t all_three;

static bool echo(const void *argument, void *result, arena_t *arena, problem_t *problem)
{
    (void)arena;
    *(ping_t *)result = *(const ping_t *)argument;
    return ((ping_t *)result)->text[0] != '!' || problem_set(problem, "no");
}

static bool meet(const void *argument, void *result, arena_t *arena, problem_t *problem)
{
    pthread_barrier_wait(&all_three);
    return echo(argument, result, arena, problem);
}

static void hear(muster_turn_t *turn, const muster_outcome_t *outcome)
{
    echo_memory_t *memory = turn->memory;
    memory->heard = arena_format(turn->arena, "%s%s=%s ", memory->heard, ((const ping_t *)outcome->argument)->text,
                                 outcome->result ? ((const ping_t *)outcome->result)->text : outcome->failure);
}

static void call_again(muster_turn_t *turn, const muster_outcome_t *outcome)
{
    const char *left = ((const ping_t *)outcome->result)->text + 1;
    if (left[0]) {
        muster_call_outside(turn, "shorten", ping_content(&(ping_t){left}), MUSTER_WORLD_WAITS);
    }
}

static void call_as_told(muster_turn_t *turn, const muster_message_t *message)
{
    muster_call_outside(turn, message->conversation, message->content, MUSTER_WORLD_WAITS);
}

static const muster_role_t role = {
    .memory = ECHO_MEMORY_TYPE,
    .handlers = (const muster_handler_t[]){{MUSTER_REQUEST, PING_TYPE, call_as_told}, {0}},
    .functions = (const muster_function_t[]){{"meet", PING_TYPE, PING_TYPE, meet, hear},
                                             {"shorten", PING_TYPE, PING_TYPE, echo, call_again},
                                             {0}},
};

static muster_outbox_t tell(muster_rehearsal_t *agent, const char *text)
{
    message_t order = {
        .performative = MUSTER_REQUEST, .conversation = "meet", .content = ping_content(&(ping_t){text})};
    return muster_rehearsal_turn(agent, &order, 1);
}

START_TEST(rehearsal_runs_the_open_calls_at_once_and_none_that_the_test_has_answered)
{
    pthread_barrier_init(&all_three, NULL, 3);
    muster_rehearsal_t *agent = muster_rehearsal_new(&role, NULL, 1, NULL);
    tell(agent, "a");
    const message_t *request = muster_sent(tell(agent, "b"), MUSTER_REQUEST, OUTSIDE_CALL_TYPE, 0);
    tell(agent, "!c");
    tell(agent, "d");
    value_t fields[] = {value_string("text"), value_string("mock")};
    call_result_t result = {as_outside_call(request)->key, true, value_map(fields, 1)};
    muster_rehearsal_reply(agent, request, ENVIRONMENT_NAME, MUSTER_INFORM, call_result_content(&result));
    muster_rehearsal_run_calls(agent);
    const echo_memory_t *memory = muster_rehearsal_memory(agent);
    ck_assert_str_eq(memory->heard, "b=mock a=a !c=no d=d ");
    ck_assert(!memory->has_calls);
    muster_rehearsal_destroy(&agent);
}
END_TEST

static bool order(rehearsal_t *run, const char *function, const char *text, problem_t *problem)
{
    const char *event = arena_format(
        &run->arena, "{send: {to: ann, performative: request, subject: ping, conversation: %s, content: {text: %s}}}",
        function, text);
    return muster_engine_apply(run->engine, event, problem);
}

static rehearsal_t *open_parlour(const char *more)
{
    return rehearsal_new(&parlour_world, (muster_engine_player_t[]){{"ann", &role}, {0}}, more);
}

START_TEST(each_call_in_a_row_takes_one_of_the_rounds_of_a_tick)
{
    rehearsal_t *run = open_parlour(PARLOUR_HEAD PARLOUR_TRIO "limits: {rounds: 8}");
    ck_assert(order(run, "shorten", "abcdefghijklmnopqrst", &(problem_t){{0}}));
    for (size_t ticks = 0; ticks < 3; ticks++, rehearsal_run(run, 1)) {
        ck_assert_uint_eq(rehearsal_count(run, NULL, NULL, "call-result"), ticks < 2 ? 8 * (ticks + 1) : 20);
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(unknown_function_is_a_misuse)
{
    rehearsal_t *run = open_parlour(PARLOUR_HEAD PARLOUR_TRIO);
    problem_t problem;
    ck_assert(!order(run, "greet", "a", &problem));
    assert_contains(problem.text, "the role's table of functions has none called \"greet\"");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(secrets_are_hidden_wherever_they_stand_and_the_longer_first)
{
    arena_t arena = {0};
    clearenv();
    setenv("A_KEY", "12345678", 1);
    setenv("db_password", "0123456789", 1);
    setenv("SHORT_TOKEN", "1234567", 1);
    setenv("HOME", "abcdefghij", 1);
    value_t given = literal_sent(&arena, "{x12345678: [a0123456789b12345678, x1234567, abcdefghij, 12345678]}");
    value_t hidden = muster_hide_secrets(&arena, &given);
    value_t expected = literal_sent(&arena, "{x<A_KEY>: [a<db_password>b<A_KEY>, x1234567, abcdefghij, 12345678]}");
    ck_assert(value_equal(&hidden, &expected));
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(rehearsal_runs_the_open_calls_at_once_and_none_that_the_test_has_answered,
           each_call_in_a_row_takes_one_of_the_rounds_of_a_tick, unknown_function_is_a_misuse,
           secrets_are_hidden_wherever_they_stand_and_the_longer_first)
