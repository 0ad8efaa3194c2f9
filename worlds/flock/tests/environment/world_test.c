#include "tests/fixture.h"

#define STEER(content) "[{performative: request, receiver: environment, subject: steering, content: " content "}]"

START_TEST(only_a_walker_can_steer_and_only_within_its_speed)
{
    rehearsal_t *run = fixture_new(NULL, "agents.spy={role: spy, external: true}", &(stance_t){{1, 1}, 0, 0}, 1);
    rehearsal_say(run, "spy", STEER("{}"));
    ck_assert_str_eq(as_reason(rehearsal_last(run, NULL, "refuse", NULL))->text, "only a walker can steer");
    rehearsal_apply(run, "{send: {to: environment, performative: request, subject: steering}}");
    ck_assert_uint_eq(rehearsal_count(run, NULL, "refuse", NULL), 2);
    rehearsal_say(run, "walker-1", STEER("{pace: 1.01}"));
    assert_contains(as_reason(rehearsal_last(run, NULL, "not-understood", NULL))->text, "pace");
    rehearsal_say(
        run, "spy",
        "[{performative: subscribe, receiver: environment, subject: subscription, content: {topic: outlook}}]");
    rehearsal_run(run, 3);
    ck_assert_double_eq(rehearsal_entity(run, "walker-1")->position.x, 1);
    ck_assert_ptr_null(rehearsal_entity(run, "spy"));
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_killed_walker_stops_and_stays_in_the_way)
{
    rehearsal_t *run = fixture_new(NULL, NULL, (stance_t[]){{{1, 1}, 0, 1}, {{2, 1}, 0, 1}}, 2);
    rehearsal_apply(run, "{kill: walker-2}");
    rehearsal_run(run, 10);
    ck_assert_double_eq(rehearsal_entity(run, "walker-2")->position.x, 2);
    ck_assert_double_eq_tol(rehearsal_entity(run, "walker-1")->position.x, 1.5, 1e-5);
    ck_assert(rehearsal_entity(run, "walker-2")->faded && !rehearsal_entity(run, "walker-1")->faded);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(only_a_walker_can_steer_and_only_within_its_speed, a_killed_walker_stops_and_stays_in_the_way)
