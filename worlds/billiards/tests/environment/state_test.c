#include "environment/billiards.h"
#include "tests/fixture.h"

#include <muster/bind.h>

START_TEST(a_snapshot_in_mid_shot_resumes_though_the_starting_places_no_longer_fit)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_begin(run, fixture_cannon);
    rehearsal_run(run, 2);
    fixture_set(run, "settings.bumpers.post: [1, 0, 0.02]");
    rehearsal_t *fork = rehearsal_fork(run);
    muster_engine_set_forgetful(fork->engine, true);
    ck_assert_double_eq(fixture_finish(run)->points, 2);
    ck_assert_double_eq(fixture_finish(fork)->points, 2);
    ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
    rehearsal_destroy(&run);
    rehearsal_destroy(&fork);
}
END_TEST

/* Returns the error that the damage must cause, or NULL when there is no more damage to do. */
static const char *damage(billiards_state_t *state, int number)
{
    billiards_body_t *white = &state->bodies.items[BALL_WHITE];
    switch (number) {
    case 0:
        white->at.x = 50;
        return "off the table";
    case 1:
        state->bodies.items[BALL_RED] = *white;
        return "overlaps";
    case 2:
        white->velocity.x = 1e300;
        return "as no stroke could";
    case 3:
        white->since = 1e9;
        return "as no stroke could";
    case 4:
        white->potted = true;
        return "as no stroke could";
    case 5:
        state->phase = PHASE_AIMING;
        return "although the stroke is over";
    case 6:
        state->last_event_s = 1e9;
        return "in the future";
    case 7:
        state->board.turn = BALL_RED;
        return "the red's turn";
    case 8:
        state->contacts.items[0].other = 40;
        return "contact 1 cannot have happened";
    case 9:
        state->impacts = 0;
        return "more contacts than impacts";
    case 10:
        state->contacts.items[0].at.x = 1e308;
        return "contact 1 cannot have happened";
    default:
        return NULL;
    }
}

START_TEST(a_state_that_no_game_could_reach_is_refused)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_begin(run, fixture_cannon);
    rehearsal_run(run, 1);
    arena_t *arena = &run->arena;
    value_t lifted = lift_content(arena, billiards_save(fixture_game(run), arena));
    value_t saved = value_clone(arena, &lifted);
    for (int number = 0;; number++) {
        billiards_state_t *state = bind_value(arena, BILLIARDS_STATE_TYPE, &saved);
        const char *error = damage(state, number);
        problem_t problem = {""};
        ck_assert(billiards_load(fixture_game(run), state, &problem) == !error);
        if (!error) {
            break;
        }
        assert_contains(problem.text, error);
    }
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_snapshot_in_mid_shot_resumes_though_the_starting_places_no_longer_fit,
           a_state_that_no_game_could_reach_is_refused)
