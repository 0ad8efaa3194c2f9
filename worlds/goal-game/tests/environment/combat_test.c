#include "environment/goal_game.h"
#include "tests/fixture.h"

/* An attack takes 5 a tick. blue-1 stands 10 m from the red soldiers. */
static rehearsal_t *skirmish(void)
{
    rehearsal_t *run = fixture_new("settings.combat={enabled: true, range: 12, damage_per_s: 50}",
                                   "agents.doc={role: medic, team: red}", NULL);
    fixture_put(run, "blue-1", 1);
    return run;
}

static const char *attack(rehearsal_t *run, const char *soldier, const char *target)
{
    return fixture_refusal(
        fixture_say(run, soldier, "request", "attack", arena_format(&run->arena, "{target: %s}", target)));
}

START_TEST(each_attacker_takes_its_damage_for_one_tick)
{
    rehearsal_t *run = skirmish();
    ck_assert_ptr_null(attack(run, "red-1", "blue-1"));
    ck_assert_ptr_null(attack(run, "red-1", "blue-1"));
    ck_assert_ptr_null(attack(run, "red-2", "blue-1"));
    rehearsal_run(run, 1);
    ck_assert_str_eq(rehearsal_entity(run, "red-1")->link, "blue-1");
    rehearsal_run(run, 2);
    ck_assert_double_eq(fixture_body(run, "blue-1")->health, 90);
    ck_assert_ptr_null(rehearsal_entity(run, "red-1")->link);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(two_soldiers_can_fell_each_other)
{
    rehearsal_t *run = skirmish();
    fixture_claim(run, "red-1", "patrol");
    fixture_body(run, "red-1")->health = fixture_body(run, "blue-1")->health = 5;
    attack(run, "red-1", "blue-1");
    attack(run, "blue-1", "red-1");
    rehearsal_run(run, 1);
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.fallen"), 1);
    ck_assert_int_eq(rehearsal_tally(run, "teams.blue.fallen"), 1);
    ck_assert_int_eq(rehearsal_tally(run, "deaths"), 2);
    ck_assert_str_eq(fixture_owner(run, "patrol"), "nobody");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_attack_that_the_rules_forbid_is_refused_with_the_cause)
{
    rehearsal_t *run = skirmish();
    assert_contains(attack(run, "red-1", "red-2"), "no enemy");
    assert_contains(attack(run, "red-1", "blue-spawn"), "no enemy");
    assert_contains(attack(run, "doc", "blue-1"), "unarmed");
    fixture_put(run, "red-2", 3);
    assert_contains(attack(run, "red-2", "blue-1"), "out of range");
    fixture_kill(run, "red-3");
    assert_contains(attack(run, "red-3", "blue-1"), "the dead cannot attack");
    assert_contains(attack(run, "blue-1", "red-3"), "dead or down");
    rehearsal_apply(run, "{set: {settings.combat.enabled: false}}");
    assert_contains(attack(run, "red-1", "blue-1"), "no combat");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_soldier_that_goes_down_neither_hurts_nor_is_hurt)
{
    rehearsal_t *run = skirmish();
    attack(run, "red-1", "blue-1");
    attack(run, "blue-1", "red-1");
    rehearsal_apply(run, "{kill: blue-1}");
    rehearsal_run(run, 1);
    ck_assert_double_eq(fixture_body(run, "blue-1")->health, 100);
    ck_assert_double_eq(fixture_body(run, "red-1")->health, 100);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_percept_marks_the_enemies_that_can_be_attacked)
{
    rehearsal_t *run = skirmish();
    fixture_put(run, "red-2", 7); /* 14.1 m from blue-1: sensed, but out of range */
    const neighbourhood_t *percept = goal_game_sense(fixture_game(run), &run->arena, FIXTURE_BLUE_1);
    ck_assert_uint_eq(percept->neighbours.count, 4);
    for (size_t i = 0; i < 4; i++) {
        const neighbour_t *other = &percept->neighbours.items[i];
        ck_assert(other->has_exposed == (strcmp(other->name, "red-2") != 0));
    }
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(each_attacker_takes_its_damage_for_one_tick, two_soldiers_can_fell_each_other,
           an_attack_that_the_rules_forbid_is_refused_with_the_cause,
           a_soldier_that_goes_down_neither_hurts_nor_is_hurt, a_percept_marks_the_enemies_that_can_be_attacked)
