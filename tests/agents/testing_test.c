#include <muster/testing.h>

#include "concepts/caller.h"
#include "support/unit.h"

#include <muster/agent.h>

static void ask(muster_turn_t *turn)
{
    const caller_settings_t *settings = turn->config->own_settings;
    muster_request(turn, MUSTER_REQUEST, "oracle", ping_content(&(ping_t){turn->config->name}), settings->patience);
}

static void start(muster_turn_t *turn)
{
    muster_every(turn, "ask", muster_ticks(turn->config, 1));
}

static void count_answer(muster_turn_t *turn, const muster_message_t *message)
{
    caller_memory_t *memory = turn->memory;
    memory->answers++;
    memory->last = as_ping(message)->text;
    memory->draw = random_unit(&turn->random);
}

static void count_silence(muster_turn_t *turn, const muster_message_t *message)
{
    (void)message;
    ((caller_memory_t *)turn->memory)->silent_at = turn->tick;
}

static const muster_role_t caller = {
    .own_settings = CALLER_SETTINGS_TYPE,
    .memory = CALLER_MEMORY_TYPE,
    .start = start,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, PING_TYPE, count_answer},
                                           {MUSTER_FAILURE, REASON_TYPE, count_silence},
                                           {0}},
    .timers = (const muster_timer_t[]){{"ask", ask}, {0}},
};

static caller_memory_t *memory_of(muster_rehearsal_t *agent)
{
    return muster_rehearsal_memory(agent);
}

START_TEST(timers_ring_and_requests_expire_as_time_passes)
{
    muster_rehearsal_t *agent = muster_rehearsal_new(&caller, NULL, 1, NULL);
    ck_assert_uint_eq(muster_rehearsal_wait(agent, 29).count, 0);
    muster_outbox_t sent = muster_rehearsal_wait(agent, 32);
    ck_assert_int_eq(muster_rehearsal_tick(agent), 61);
    ck_assert_int_eq(muster_sent(sent, MUSTER_REQUEST, PING_TYPE, 0)->tick, 30);
    ck_assert_int_eq(muster_sent(sent, MUSTER_REQUEST, PING_TYPE, 1)->tick, 60);
    ck_assert_ptr_null(muster_sent(sent, MUSTER_REQUEST, PING_TYPE, 2));
    ck_assert_ptr_null(muster_sent(sent, MUSTER_INFORM, PING_TYPE, 0));
    ck_assert_int_eq(memory_of(agent)->silent_at, 30 + 5);
    muster_rehearsal_destroy(&agent);
}
END_TEST

START_TEST(a_reply_stays_in_the_conversation_and_gets_the_chance_of_a_run)
{
    muster_config_t config = {.name = "ann", .tick_rate = 4, .own_settings = &(caller_settings_t){.patience = 2}};
    muster_rehearsal_t *agent = muster_rehearsal_new(&caller, &config, 7, NULL);
    const muster_message_t *question = muster_sent(muster_rehearsal_wait(agent, 4), MUSTER_REQUEST, PING_TYPE, 0);
    ck_assert_str_eq(as_ping(question)->text, "ann");
    muster_rehearsal_reply(agent, question, "oracle", MUSTER_INFORM, ping_content(&(ping_t){"yes"}));
    muster_rehearsal_wait(agent, 3);
    ck_assert_int_eq(memory_of(agent)->silent_at, 0);
    ck_assert_str_eq(memory_of(agent)->last, "yes");
    ck_assert_double_eq(memory_of(agent)->draw, random_unit(&(random_t){.key = random_key(7, "ann", 4, 1)}));
    muster_rehearsal_wait(agent, 3);
    ck_assert_int_eq(memory_of(agent)->silent_at, 8 + 2);
    muster_rehearsal_destroy(&agent);
}
END_TEST

START_TEST(a_turn_takes_a_whole_inbox_and_the_memory_that_was_set)
{
    muster_rehearsal_t *agent = muster_rehearsal_new(&caller, NULL, 1, NULL);
    muster_rehearsal_set_memory(agent, &(caller_memory_t){.answers = 40});
    muster_message_t inbox[] = {{.performative = MUSTER_INFORM, .content = ping_content(&(ping_t){"one"})},
                                {.performative = MUSTER_INFORM, .content = ping_content(&(ping_t){"two"})}};
    muster_rehearsal_turn(agent, inbox, 2);
    ck_assert_int_eq(memory_of(agent)->answers, 42);
    ck_assert_str_eq(memory_of(agent)->last, "two");
    muster_outbox_t sent = muster_rehearsal_send(agent, NULL, MUSTER_REQUEST, service_content(&(service_t){"tea"}));
    ck_assert_str_eq(muster_sent(sent, MUSTER_NOT_UNDERSTOOD, REASON_TYPE, 0)->receiver, USER_NAME);
    muster_rehearsal_destroy(&agent);
}
END_TEST

static void *refuse_configuration(const muster_config_t *config, problem_t *problem)
{
    problem_write(problem, "%s has no map", config->name);
    return NULL;
}

START_TEST(a_role_that_cannot_be_configured_says_why)
{
    problem_t problem;
    ck_assert_ptr_null(muster_rehearsal_new(&(muster_role_t){.configure = refuse_configuration}, NULL, 1, &problem));
    ck_assert_str_eq(problem.text, "agent has no map");
}
END_TEST

UNIT_TESTS(timers_ring_and_requests_expire_as_time_passes,
           a_reply_stays_in_the_conversation_and_gets_the_chance_of_a_run,
           a_turn_takes_a_whole_inbox_and_the_memory_that_was_set, a_role_that_cannot_be_configured_says_why)
