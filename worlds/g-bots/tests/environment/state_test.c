#include "environment/gbots.h"
#include "tests/fixture.h"

#include <muster/bind.h>

START_TEST(a_snapshot_of_any_moment_goes_on_bit_for_bit_with_forgetful_agents)
{
    rehearsal_t *run =
        rehearsal_shipped(&g_bots_world, fixture_everybody, "g-bots", "agents.red.settings.kind=random", NULL);
    for (int i = 0; i < 12; i++) {
        rehearsal_t *fork = rehearsal_fork(run);
        muster_engine_set_forgetful(fork->engine, i % 4 == 3);
        rehearsal_run(run, 37);
        rehearsal_run(fork, 37);
        ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
        rehearsal_destroy(&fork);
    }
    ck_assert(rehearsal_tally(run, "hits") > 0 && rehearsal_tally(run, "crossings") > 0);
    rehearsal_destroy(&run);
}
END_TEST

/* Returns the error that the damage must cause, or NULL when there is no more damage to do. */
static const char *damage(gbots_state_t *state, int number)
{
    switch (number) {
    case 0:
        state->motions.count--;
        return "not those of the scenario";
    case 1:
        state->rocks.items[0].bot = 2;
        return "belongs to no bot";
    case 2:
        state->motions.items[0].velocity.x = 1e300;
        return "a is too far away or too fast";
    case 3:
        state->motions.items[2].at.y = -1;
        return "pebble is inside a planet";
    case 4:
        state->bots.items[0].tally.ejections = 1;
        return "a cannot be holding pebble";
    case 5:
        state->bots.items[0].tally.hits = 1;
        return "hits taken differ";
    case 6:
        state->has_result = true;
        state->result.winner = "referee";
        return "is no bot";
    default:
        return NULL;
    }
}

START_TEST(a_state_that_no_game_could_reach_is_refused)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    fixture_steer(run, "a", "{pick_up: 1}", 1);
    arena_t *arena = &run->arena;
    value_t lifted = lift_content(arena, gbots_save(fixture_game(run), arena));
    value_t saved = value_clone(arena, &lifted);
    for (int number = 0;; number++) {
        gbots_state_t *state = bind_value(arena, GBOTS_STATE_TYPE, &saved);
        const char *error = damage(state, number);
        problem_t problem = {""};
        ck_assert(gbots_load(fixture_game(run), state, &problem) == !error);
        if (!error) {
            break;
        }
        assert_contains(problem.text, error);
    }
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_snapshot_of_any_moment_goes_on_bit_for_bit_with_forgetful_agents,
           a_state_that_no_game_could_reach_is_refused)
