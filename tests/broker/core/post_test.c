#include "support/parlour.h"

#include <muster/alloc.h>

START_TEST(a_group_is_its_agents_without_the_sender)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    rehearsal_say(run, "ann", "[" NOTE_TO("team:red") ", " NOTE_TO("role:guest") ", " NOTE_TO("all") "]");
    ck_assert_int_eq(parlour_guest(run, "ann")->notes, 0);
    ck_assert_int_eq(parlour_guest(run, "bob")->notes, 3);
    ck_assert_int_eq(parlour_guest(run, "cy")->notes, 2);
    ck_assert_uint_eq(run->log_count, 3);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_bad_message_earns_an_error_and_spares_the_next)
{
    static const char *const cases[][3] = {
        {"inform, receiver: bob, subject: note, content: {number: x}", "not-understood", "note.number: expected"},
        {"inform, receiver: bob, subject: nite", "not-understood", "did you mean \"note\""},
        {"cfp, receiver: bob, subject: note", "not-understood", "cfp cannot carry \"note\""},
        {"shout, receiver: bob, subject: note", "not-understood", "shout"},
        {"inform, subject: note", "not-understood", "\"receiver\" is missing"},
        {"inform, receiver: bob, subject: note, sender: cy", "not-understood", "cannot send as \"cy\""},
        {"inform, receiver: bob, subject: note, id: 1", "not-understood", "unknown key \"id\""},
        {"inform, receiver: environment, subject: note", "not-understood", "takes no inform of \"note\""},
        {"inform, receiver: bobb, subject: note", "failure", "no agent is called \"bobb\""},
        {"inform, receiver: 'team:blue', subject: note", "failure", "no agent is in the group"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
        rehearsal_say(
            run, "ann",
            arena_format(&run->arena, "[{conversation: c, performative: %s}, " NOTE_TO("cy") "]", cases[i][0]));
        assert_contains(parlour_reason(run, cases[i][1]), cases[i][2]);
        const message_t *error = rehearsal_last(run, "environment", NULL, NULL);
        ck_assert(strcmp(error->receiver, "ann") == 0 && strcmp(error->conversation, "c") == 0);
        ck_assert(parlour_guest(run, "bob")->notes == 0 && parlour_guest(run, "cy")->notes == 1);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(errors_never_earn_errors)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO "limits: {mailbox: 1}");
    rehearsal_say(run, "ann",
                  "[{performative: failure, receiver: nobody, subject: reason},"
                  " {performative: not-understood, receiver: environment, subject: reason},"
                  " {performative: failure, receiver: bob, subject: reason, content: 3},"
                  " &e {performative: failure, receiver: bob, subject: reason}, *e]");
    ck_assert_uint_eq(rehearsal_count(run, "ann", NULL, NULL), 4);
    ck_assert_uint_eq(run->log_count, 4);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_outbox_is_cut_at_its_quota_with_one_failure)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO "limits: {outbox: 2}");
    rehearsal_say(run, "ann", "[&n " NOTE_TO("bob") ", *n, *n, *n]");
    ck_assert_int_eq(parlour_guest(run, "bob")->notes, 2);
    ck_assert_uint_eq(rehearsal_count(run, NULL, "failure", NULL), 1);
    assert_contains(parlour_reason(run, "failure"), "first 2 of your 4 messages");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_full_mailbox_earns_a_failure_but_the_environment_has_none)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO "limits: {mailbox: 2}");
    rehearsal_say(
        run, "ann",
        "[&n " NOTE_TO(
            "bob") ", *n, *n,"
                   " &r {performative: request, receiver: environment, subject: note, content: {number: 10}}, *r, *r]");
    ck_assert_int_eq(parlour_guest(run, "bob")->notes, 2);
    assert_contains(parlour_reason(run, "failure"), "the mailbox of bob is full");
    ck_assert_int_eq(rehearsal_last(run, NULL, "failure", NULL)->in_reply_to, 3);
    assert_value(rehearsal_metric(run, "total"), "31");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(mail_waits_for_an_agent_that_is_down_and_group_mail_skips_it)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO "limits: {mailbox: 1}");
    rehearsal_apply(run, "{kill: bob}");
    rehearsal_say(run, "ann", "[" NOTE_TO("team:red") "]");
    rehearsal_say(run, "cy", "[" NOTE_TO("bob") "]");
    rehearsal_run(run, 2);
    ck_assert_int_eq(parlour_guest(run, "bob")->turns, 1);
    ck_assert_ptr_null(parlour_reason(run, "failure"));
    rehearsal_say(run, "ann", "[" NOTE_TO("bob") "]");
    assert_contains(parlour_reason(run, "failure"), "full");
    rehearsal_apply(run, "{restart: bob}");
    rehearsal_run(run, 1);
    ck_assert_str_eq(parlour_guest(run, "bob")->heard, "cy");
    rehearsal_destroy(&run);
}
END_TEST

static void tamper(void *world, size_t sender, const message_t *message)
{
    (void)world, (void)sender;
    ((note_t *)message->content.data)->number = 99;
}

START_TEST(a_world_cannot_change_what_it_overhears)
{
    world_t world = parlour_world;
    world.stage.overhear = tamper;
    rehearsal_t *run =
        rehearsal_new(&world, (muster_engine_player_t[]){{"bob", &guest_role}, {0}},
                      PARLOUR_HEAD "agents: {ann: {role: mute}, bob: {role: guest, settings: {chatty: true}}}");
    rehearsal_say(run, "ann", "[" NOTE_TO("bob") "]");
    ck_assert_int_eq(as_note(rehearsal_last(run, "bob", "inform", "note"))->number, 0 + 1);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_world_cannot_change_what_it_overhears, a_group_is_its_agents_without_the_sender,
           a_bad_message_earns_an_error_and_spares_the_next, errors_never_earn_errors,
           an_outbox_is_cut_at_its_quota_with_one_failure, a_full_mailbox_earns_a_failure_but_the_environment_has_none,
           mail_waits_for_an_agent_that_is_down_and_group_mail_skips_it)
