#include "environment/flock.h"
#include "tests/fixture.h"

/* Returns the error that the damage must cause, or NULL when there is no more damage to do. */
static const char *damage(flock_state_t *state, int number)
{
    switch (number) {
    case 0:
        state->standing.count--;
        return "has 1 walkers, but the scenario has 2";
    case 1:
        state->places.items[0].x = 1e300;
        return "walker-1 is off the floor";
    case 2:
        state->places.items[1].y = -0.1;
        return "walker-2 is off the floor";
    case 3:
        state->places.items[0] = state->places.items[1];
        return "walker-1 overlaps walker-2";
    case 4:
        state->radii.items[0] = 3;
        return "a radius of 3";
    case 5:
        state->down.items[0] = true;
        return "walks while it is down";
    default:
        return NULL;
    }
}

START_TEST(a_state_that_no_run_could_reach_is_refused)
{
    const stance_t pair[] = {{{1, 1}, 0, 1}, {{5, 5}, 0, 1}};
    const char *error = "";
    for (int number = 0; error; number++) {
        rehearsal_t *saved = fixture_new(NULL, NULL, pair, 2);
        rehearsal_t *fresh = fixture_new(NULL, NULL, pair, 2);
        error = damage(&fixture_flock(saved)->state, number);
        problem_t problem = {""};
        ck_assert_int_eq(flock_load(fixture_flock(fresh), &fixture_flock(saved)->state, &problem), !error);
        assert_contains(problem.text, error ? error : "");
        rehearsal_destroy(&saved);
        rehearsal_destroy(&fresh);
    }
}
END_TEST

UNIT_TESTS(a_state_that_no_run_could_reach_is_refused)
