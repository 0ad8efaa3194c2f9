#include "support/parlour.h"

START_TEST(planned_events_apply_as_their_tick_begins_in_the_order_written)
{
    rehearsal_t *run = parlour_open(PARLOUR_TRIO "events:\n"
                                                 "- {tick: 4, kill: cy}\n"
                                                 "- {tick: 2, set: {settings.stride: 100}}\n"
                                                 "- {tick: 2, set: {settings.stride: 10}}\n"
                                                 "- {tick: 2, send: {to: bob, performative: inform, subject: note}}\n");
    rehearsal_run(run, 4);
    assert_value(rehearsal_metric(run, "total"), "22");
    assert_value(rehearsal_metric(run, "absent"), "0");
    ck_assert_str_eq(parlour_guest(run, "bob")->heard, "user");
    ck_assert_int_eq(parlour_guest(run, "bob")->heard_at, 2);
    rehearsal_run(run, 1);
    assert_value(rehearsal_metric(run, "absent"), "1");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_world_hears_of_each_change_of_presence_once)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    rehearsal_apply(run, "{kill: ann}");
    rehearsal_apply(run, "{kill: ann}");
    rehearsal_apply(run, "{restart: bob}");
    assert_value(rehearsal_metric(run, "absent"), "1");
    rehearsal_apply(run, "{restart: ann}");
    assert_value(rehearsal_metric(run, "absent"), "0");
    ck_assert_int_eq(parlour_guest(run, "ann")->starts, 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_fresh_restart_forgets_memory_mail_and_subscriptions)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    rehearsal_say(run, "ann",
                  "[{performative: subscribe, receiver: environment, subject: subscription, content: {topic: count}}]");
    rehearsal_apply(run, "{kill: ann}");
    rehearsal_say(run, "bob", "[" NOTE_TO("ann") "]");
    rehearsal_apply(run, "{restart: ann, fresh: true}");
    rehearsal_run(run, 3);
    assert_value(rehearsal_memory(run, "ann"), "{starts: 1, turns: 1, notes: 0, heard: '', heard_at: -1}");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_refused_event_changes_nothing)
{
    static const char *const cases[][2] = {
        {"{kill: anne}", "did you mean \"ann\""},
        {"{kill: ann, restart: bob}", "exactly one"},
        {"{kill: ann, fresh: true}", "goes with \"restart\""},
        {"{set: 3}", "takes a map"},
        {"{set: {radio.loss: 1, settings.stride: 13}}", "unlucky"},
        {"{send: {to: ann, performative: inform, subject: note, content: {number: -1}}}", "note.number"},
    };
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        problem_t problem;
        ck_assert(!muster_engine_apply(run->engine, cases[i][0], &problem));
        assert_contains(problem.text, cases[i][1]);
    }
    rehearsal_run(run, 1);
    ck_assert(run->log_count == 0 && run->engine->broker->revision == 0 &&
              run->engine->broker->plan->scenario->radio.loss == 0);
    assert_value(rehearsal_metric(run, "total"), "2");
    assert_value(rehearsal_metric(run, "absent"), "0");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(planned_events_apply_as_their_tick_begins_in_the_order_written,
           the_world_hears_of_each_change_of_presence_once, a_fresh_restart_forgets_memory_mail_and_subscriptions,
           a_refused_event_changes_nothing)
