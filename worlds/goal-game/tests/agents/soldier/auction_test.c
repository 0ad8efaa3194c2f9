#include "../shipped_roles.h"

#include "concepts/core.h"

/* A teammate that says only what a test says for it. It sorts after the others, and leaves their turns as they were. */
#define PUPPET "agents.red-spawn={role: puppet, team: red, command: [puppet]}"
#define FLAG "{name: flag, type: carry, team: red, priority: 2, target: 2, destination: 4}"

/* The flag lies at waypoint 2. red-2 has opened its auction when this returns. */
static void auction_flag(rehearsal_t *run, waypoint_t red_1, waypoint_t red_2, waypoint_t red_3)
{
    fixture_put(run, "red-1", red_1);
    fixture_put(run, "red-2", red_2);
    fixture_put(run, "red-3", red_3);
    rehearsal_run(run, 3);
    ck_assert_uint_eq(rehearsal_count(run, "red-2", "cfp", "goal"), 1);
}

static void puppet_answers(rehearsal_t *run, const message_t *call, const char *answer)
{
    rehearsal_say(run, "red-spawn",
                  arena_format(&run->arena, "[{receiver: %s, conversation: '%s', %s}]", call->sender,
                               call->conversation, answer));
}

static void puppet_bids_zero(rehearsal_t *run, const message_t *call)
{
    puppet_answers(run, call, "performative: propose, subject: bid, content: {goal: flag, distance: 0}");
}

START_TEST(the_shortest_path_wins_within_the_tick)
{
    rehearsal_t *run = fixture_with_roles(NULL);
    auction_flag(run, 0, 22, 7);
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-3");
    const message_t *call = rehearsal_last(run, "red-2", "cfp", NULL);
    const message_t *bid = rehearsal_last(run, "red-3", "propose", "bid");
    const message_t *award = rehearsal_last(run, "red-2", "accept-proposal", NULL);
    ck_assert_str_eq(call->receiver, "team:red");
    ck_assert_double_eq(as_bid(bid)->distance, 10);
    ck_assert_double_eq(as_bid(rehearsal_last(run, "red-1", "propose", "bid"))->distance, 20);
    ck_assert_int_eq(award->in_reply_to, bid->id);
    ck_assert_str_eq(rehearsal_last(run, "red-2", "reject-proposal", NULL)->receiver, "red-1");
    ck_assert_str_eq(as_reason(rehearsal_last(run, "red-2", "reject-proposal", NULL))->text, "red-3 wins with 10.0 m");
    ck_assert_str_eq(rehearsal_last(run, "red-spawn", "refuse", NULL)->conversation, call->conversation);
    ck_assert_str_eq(rehearsal_last(run, "red-3", "request", "claim")->conversation, call->conversation);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_auctioneer_keeps_a_tie)
{
    rehearsal_t *run = fixture_with_roles(NULL);
    auction_flag(run, 1, 3, 7);
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-2");
    ck_assert_uint_eq(rehearsal_count(run, "red-2", "reject-proposal", NULL), 2);
    ck_assert_str_eq(as_reason(rehearsal_last(run, "red-2", "reject-proposal", NULL))->text, "red-2 wins with 10.0 m");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(of_tied_bidders_the_lowest_name_wins)
{
    rehearsal_t *run = fixture_with_roles(NULL);
    auction_flag(run, 3, 22, 1);
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-1");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_dead_refuse_so_the_auction_need_not_wait)
{
    rehearsal_t *run = fixture_with_roles(NULL);
    fixture_kill(run, "red-1");
    auction_flag(run, 2, 22, 7);
    assert_contains(fixture_refusal(rehearsal_last(run, "red-1", "refuse", NULL)), "dead");
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-3");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_silent_teammate_delays_the_award_until_the_timeout)
{
    rehearsal_t *run = fixture_with_roles(PUPPET, NULL);
    auction_flag(run, 0, 22, 7);
    rehearsal_run(run, 4);
    ck_assert_str_eq(fixture_owner(run, "flag"), "nobody");
    rehearsal_run(run, 1);
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-3");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_teammate_that_does_not_understand_has_answered)
{
    rehearsal_t *run = fixture_with_roles(PUPPET, NULL);
    auction_flag(run, 0, 22, 7);
    puppet_answers(run, rehearsal_last(run, "red-2", "cfp", NULL), "performative: not-understood, subject: reason");
    rehearsal_run(run, 1);
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-3");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_repeated_answer_counts_once)
{
    rehearsal_t *run = fixture_with_roles(PUPPET, NULL);
    rehearsal_apply(run, "{kill: red-1}");
    auction_flag(run, 0, 22, 7);
    const message_t call = *rehearsal_last(run, "red-2", "cfp", NULL);
    puppet_answers(run, &call, "performative: refuse, subject: reason");
    puppet_bids_zero(run, &call);
    ck_assert_ptr_null(rehearsal_last(run, "red-2", "accept-proposal", NULL));
    rehearsal_run(run, 5);
    ck_assert_str_eq(rehearsal_last(run, "red-2", "accept-proposal", NULL)->receiver, "red-3");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_late_bid_is_rejected)
{
    rehearsal_t *run = fixture_with_roles(PUPPET, NULL);
    auction_flag(run, 0, 22, 7);
    rehearsal_run(run, 5);
    puppet_bids_zero(run, rehearsal_last(run, "red-2", "cfp", NULL));
    assert_contains(as_reason(rehearsal_last(run, "red-2", "reject-proposal", NULL))->text, "over");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_teammate_that_always_wins_and_never_claims_is_passed_over)
{
    rehearsal_t *run = fixture_with_roles(PUPPET, "agents.red.count=1", NULL);
    for (size_t answered = 0; muster_engine_tick(run->engine) < 22;) {
        rehearsal_run(run, 1);
        if (rehearsal_count(run, "red-1", "cfp", NULL) > answered) {
            answered++;
            puppet_bids_zero(run, rehearsal_last(run, "red-1", "cfp", NULL));
        }
    }
    ck_assert_uint_eq(rehearsal_count(run, "red-1", "accept-proposal", NULL), 1);
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-1");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_goal_whose_auctioneer_dies_or_is_killed_is_auctioned_again)
{
    for (int killed = 0; killed <= 1; killed++) {
        rehearsal_t *run = fixture_with_roles(PUPPET, NULL);
        auction_flag(run, 1, 2, 22);
        if (killed) {
            rehearsal_apply(run, "{kill: red-2}");
        } else {
            fixture_kill(run, "red-2");
        }
        rehearsal_run(run, 8);
        ck_assert_str_eq(fixture_owner(run, "flag"), "red-1");
        ck_assert_ptr_null(rehearsal_last(run, "red-2", "request", "claim"));
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(simultaneous_auctions_end_with_one_owner_for_each_goal)
{
    rehearsal_t *run = fixture_with_roles("settings.review_s=0", NULL);
    fixture_put(run, "red-3", 1);
    rehearsal_run(run, 2);
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.auctions"), 3);
    ck_assert_uint_eq(rehearsal_count(run, "red-3", "request", "claim"), 1);
    rehearsal_run(run, 1);
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-3");
    ck_assert_str_ne(fixture_owner(run, "patrol"), "nobody");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_enemy_cannot_award_a_goal)
{
    rehearsal_t *run = fixture_with_roles(NULL);
    rehearsal_run(run, 2);
    rehearsal_say(run, "blue-1",
                  "[{receiver: red-1, performative: accept-proposal, subject: goal, content: " FLAG "}]");
    assert_contains(fixture_refusal(rehearsal_last(run, "red-1", NULL, NULL)), "not of my team");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(the_shortest_path_wins_within_the_tick, the_auctioneer_keeps_a_tie, of_tied_bidders_the_lowest_name_wins,
           the_dead_refuse_so_the_auction_need_not_wait, a_silent_teammate_delays_the_award_until_the_timeout,
           a_teammate_that_does_not_understand_has_answered, a_repeated_answer_counts_once, a_late_bid_is_rejected,
           a_teammate_that_always_wins_and_never_claims_is_passed_over,
           a_goal_whose_auctioneer_dies_or_is_killed_is_auctioned_again,
           simultaneous_auctions_end_with_one_owner_for_each_goal, an_enemy_cannot_award_a_goal)
