#include "tests/fixture.h"

static const char *refusal_of_claim(rehearsal_t *run, const char *claim)
{
    return fixture_refusal(fixture_say(run, "red-1", "request", "claim", claim));
}

/* red-1 ends `metres` beyond the payload's waypoint, towards the destination. */
static void carry_flag(rehearsal_t *run, int metres)
{
    fixture_put(run, "red-1", 2);
    fixture_claim(run, "red-1", "flag");
    fixture_walk(run, "red-1", 3, metres);
}

START_TEST(a_claim_is_granted_in_the_step_and_answered_in_its_conversation)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_say(run, "red-1", "request", "claim", "{goal: flag}");
    ck_assert_str_eq(fixture_owner(run, "flag"), "nobody");
    rehearsal_run(run, 1);
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-1");
    const message_t *answer = rehearsal_last(run, "environment", "agree", "claim");
    ck_assert_str_eq(answer->conversation, "test");
    ck_assert_int_eq(answer->in_reply_to, rehearsal_last(run, "red-1", "request", "claim")->id);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_claim_of_a_goal_that_is_not_for_the_soldier_is_refused)
{
    rehearsal_t *run = fixture_new(NULL);
    assert_contains(refusal_of_claim(run, "{goal: grail}"), "no such goal");
    assert_contains(refusal_of_claim(run, "{goal: watch}"), "watch is a goal of team blue");
    assert_contains(refusal_of_claim(run, "{goal: red-base}"), "a goal for a spawn");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_claim_of_an_owned_goal_fails_and_costs_the_claimant_nothing)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_claim(run, "red-1", "flag");
    fixture_claim(run, "red-2", "patrol");
    fixture_claim(run, "red-2", "flag");
    assert_contains(fixture_refusal(rehearsal_last(run, "environment", NULL, NULL)), "red-1 owns flag");
    ck_assert_str_eq(fixture_owner(run, "patrol"), "red-2");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_new_goal_releases_the_old_one)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_claim(run, "red-1", "patrol");
    fixture_claim(run, "red-1", "flag");
    ck_assert_str_eq(fixture_owner(run, "patrol"), "nobody");
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-1");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_later_claim_replaces_one_that_waits)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_say(run, "red-1", "request", "claim", "{goal: flag}");
    assert_contains(refusal_of_claim(run, "{goal: patrol}"), "later claim");
    rehearsal_run(run, 1);
    ck_assert_str_eq(fixture_owner(run, "flag"), "nobody");
    ck_assert_str_eq(fixture_owner(run, "patrol"), "red-1");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(claiming_its_own_goal_again_keeps_the_payload)
{
    rehearsal_t *run = fixture_new(NULL);
    carry_flag(run, 3);
    fixture_claim(run, "red-1", "flag");
    assert_at(run, "flag.payload", 23, 0);
    rehearsal_destroy(&run);
}
END_TEST

/* Each count is binomial with n = 300 and p = 1/3, so 33 is four standard deviations. */
START_TEST(rival_claims_favour_no_name)
{
    int wins[FIXTURE_RED_3 + 1] = {0};
    arena_t arena = {0};
    for (int seed = 0; seed < 300; seed++) {
        rehearsal_t *run = fixture_new(arena_format(&arena, "seed=%d", seed), NULL);
        fixture_say(run, "red-1", "request", "claim", "{goal: flag}");
        fixture_say(run, "red-2", "request", "claim", "{goal: flag}");
        fixture_claim(run, "red-3", "flag");
        ck_assert_uint_eq(rehearsal_count(run, "environment", "agree", "claim"), 1);
        ck_assert_uint_eq(rehearsal_count(run, "environment", "refuse", NULL), 2);
        wins[fixture_game(run)->state.goals.items[FIXTURE_FLAG].owner]++;
        rehearsal_destroy(&run);
    }
    for (int i = FIXTURE_RED_1; i <= FIXTURE_RED_3; i++) {
        ck_assert_double_eq_tol(wins[i], 100, 33);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(only_the_owner_can_give_a_goal_up)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_claim(run, "red-1", "flag");
    assert_contains(fixture_refusal(fixture_say(run, "red-2", "cancel", "claim", "{goal: flag}")), "do not own");
    assert_contains(fixture_refusal(fixture_say(run, "red-1", "cancel", "claim", "{goal: patrol}")), "do not own");
    ck_assert_int_eq(fixture_say(run, "red-1", "cancel", "claim", "{goal: flag}")->performative, MUSTER_AGREE);
    ck_assert_str_eq(fixture_owner(run, "flag"), "nobody");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_finished_roam_is_open_again_at_any_other_waypoint)
{
    rehearsal_t *run = fixture_new(NULL);
    const goal_game_goal_state_t *patrol = &fixture_game(run)->state.goals.items[FIXTURE_PATROL];
    uint32_t drawn = 0;
    for (int i = 0; i < 400; i++) {
        waypoint_t reached = patrol->at;
        fixture_put(run, "red-1", reached);
        fixture_claim(run, "red-1", "patrol");
        ck_assert(patrol->at != reached && !patrol->has_owner);
        drawn |= 1U << patrol->at;
    }
    ck_assert_uint_eq(drawn, (1U << 25) - 1);
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.roams"), 400);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(only_the_owner_picks_a_payload_up)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_claim(run, "red-1", "flag");
    fixture_put(run, "red-2", 2);
    fixture_walk(run, "red-2", 3, 5);
    assert_at(run, "flag.payload", 20, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_delivered_payload_is_carried_back_by_the_other_team)
{
    rehearsal_t *run = fixture_new("settings.speed=1000", NULL);
    fixture_claim(run, "red-1", "flag");
    fixture_stride(run, "red-1", "[1, 2, 3, 4, 9]");
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.deliveries"), 1);
    ck_assert_str_eq(rehearsal_entity(run, "flag")->team, "blue");
    assert_at(run, "flag.payload", 40, 0);
    assert_at(run, "flag", 20, 0);
    fixture_claim(run, "blue-1", "flag");
    fixture_stride(run, "blue-1", "[19, 14, 9, 4, 3, 2]");
    ck_assert_int_eq(rehearsal_tally(run, "teams.blue.deliveries"), 1);
    ck_assert_int_eq(rehearsal_tally(run, "deliveries"), 2);
    ck_assert_str_eq(rehearsal_entity(run, "flag")->team, "red");
    assert_at(run, "flag", 40, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(reaching_the_destination_without_the_payload_delivers_nothing)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_put(run, "red-1", 4);
    fixture_claim(run, "red-1", "flag");
    ck_assert_int_eq(rehearsal_tally(run, "deliveries"), 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(dead_soldier_drops_its_payload_at_the_nearer_waypoint)
{
    const struct {
        int walked;
        double dropped_at;
    } cases[] = {{4, 20}, {6, 30}};
    for (size_t i = 0; i < 2; i++) {
        rehearsal_t *run = fixture_new(NULL);
        carry_flag(run, cases[i].walked);
        rehearsal_apply(run, "{set: {settings.fatigue_per_s: 1000}}");
        rehearsal_run(run, 1);
        assert_at(run, "flag.payload", cases[i].dropped_at, 0);
        ck_assert_str_eq(fixture_owner(run, "flag"), "nobody");
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(killed_soldier_drops_its_payload_at_once)
{
    rehearsal_t *run = fixture_new(NULL);
    carry_flag(run, 7);
    rehearsal_apply(run, "{kill: red-1}");
    assert_at(run, "flag.payload", 30, 0);
    ck_assert_str_eq(fixture_owner(run, "flag"), "nobody");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_claim_is_granted_in_the_step_and_answered_in_its_conversation,
           a_claim_of_a_goal_that_is_not_for_the_soldier_is_refused,
           a_claim_of_an_owned_goal_fails_and_costs_the_claimant_nothing, a_new_goal_releases_the_old_one,
           a_later_claim_replaces_one_that_waits, claiming_its_own_goal_again_keeps_the_payload,
           rival_claims_favour_no_name, only_the_owner_can_give_a_goal_up,
           a_finished_roam_is_open_again_at_any_other_waypoint, only_the_owner_picks_a_payload_up,
           a_delivered_payload_is_carried_back_by_the_other_team,
           reaching_the_destination_without_the_payload_delivers_nothing,
           dead_soldier_drops_its_payload_at_the_nearer_waypoint, killed_soldier_drops_its_payload_at_once)
