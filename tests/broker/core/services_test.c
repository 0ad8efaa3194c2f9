#include "support/parlour.h"

static void tell_environment(rehearsal_t *run, const char *performative, const char *subject, const char *content)
{
    rehearsal_say(run, "ann",
                  arena_format(&run->arena, "[{performative: %s, receiver: environment, subject: %s, content: %s}]",
                               performative, subject, content));
}

START_TEST(percepts_come_on_the_beat_in_the_first_round_until_cancelled)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    tell_environment(run, "subscribe", "subscription", "{topic: count}");
    tell_environment(run, "subscribe", "subscription", "{topic: count, every: 3}");
    ck_assert_uint_eq(rehearsal_count(run, NULL, "agree", NULL), 2);
    rehearsal_run(run, 7);
    ck_assert_uint_eq(rehearsal_count(run, NULL, "inform", "count"), 3); /* ticks 1, 4 and 7 */
    const message_t *percept = rehearsal_last(run, NULL, "inform", "count");
    ck_assert(percept->tick == 7 && percept->round == 0 && as_count(percept)->total == 7);
    tell_environment(run, "cancel", "subscription", "{topic: count}");
    rehearsal_run(run, 7);
    ck_assert_uint_eq(rehearsal_count(run, NULL, "inform", "count"), 3);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(percepts_skip_an_agent_that_is_down)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    tell_environment(run, "subscribe", "subscription", "{topic: count}");
    rehearsal_apply(run, "{kill: ann}");
    rehearsal_run(run, 5);
    rehearsal_apply(run, "{restart: ann}");
    rehearsal_run(run, 1);
    ck_assert_uint_eq(rehearsal_count(run, NULL, "inform", "count"), 1);
    rehearsal_destroy(&run);
}
END_TEST

static content_t sense_a_draw(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)world, (void)agent;
    int64_t draw = (int64_t)random_below(&call->random, 1000000);
    note_t *note = ARENA_NEW(call->scratch, note_t, 1);
    count_t *count = ARENA_NEW(call->scratch, count_t, 1);
    note->number = count->total = draw;
    return topic == NOTE_TYPE ? note_content(note) : count_content(count);
}

START_TEST(two_topics_of_one_agent_draw_different_numbers)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    stage_t stage = parlour_world.stage;
    stage.topics = (const type_t *const[]){COUNT_TYPE, NOTE_TYPE, NULL};
    stage.sense = sense_a_draw;
    run->engine->broker->plan->stage = &stage;
    tell_environment(run, "subscribe", "subscription", "{topic: count}");
    tell_environment(run, "subscribe", "subscription", "{topic: note}");
    rehearsal_run(run, 1);
    ck_assert_int_ne(as_count(rehearsal_last(run, NULL, "inform", "count"))->total,
                     as_note(rehearsal_last(run, NULL, "inform", "note"))->number);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(only_an_agent_subscribes_and_only_to_a_topic)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    tell_environment(run, "subscribe", "subscription", "{topic: note}");
    assert_contains(parlour_reason(run, "refuse"), "no topic \"note\"");
    rehearsal_apply(
        run, "{send: {to: environment, performative: subscribe, subject: subscription, content: {topic: count}}}");
    assert_contains(parlour_reason(run, "refuse"), "only an agent");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(reports_join_the_metrics_in_the_order_of_their_names)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    const char *reports[] = {"{name: b, value: 9}", "{name: b, value: 2}", "{name: b, value: 0.5, mode: add}",
                             "{name: a, value: 1.0e+308, mode: add}", "{name: a, value: 1.0e+308, mode: add}"};
    for (size_t i = 0; i < 5; i++) {
        tell_environment(run, "inform", "report", reports[i]);
    }
    assert_value(rehearsal_metric(run, "reports"), "{a: 1.0e+308, b: 2.5}");
    assert_contains(parlour_reason(run, "failure"), "too large");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_environment_answers_a_ping)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    tell_environment(run, "request", "ping", "{text: hi}");
    assert_value(&rehearsal_last(run, "environment", "inform", "ping")->fields, "{text: hi}");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(percepts_come_on_the_beat_in_the_first_round_until_cancelled, percepts_skip_an_agent_that_is_down,
           only_an_agent_subscribes_and_only_to_a_topic, reports_join_the_metrics_in_the_order_of_their_names,
           the_environment_answers_a_ping, two_topics_of_one_agent_draw_different_numbers)
