#include "tests/fixture.h"

#include <muster/bind.h>

/* red-1 carries the flag and has a move queued, red-2 has a claim queued, and a wave has named red-3. */
static rehearsal_t *busy_game(void)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_put(run, "red-1", 2);
    fixture_kill(run, "red-3");
    fixture_claim(run, "red-1", "flag");
    fixture_walk(run, "red-1", 3, 4);
    rehearsal_run(run, 20);
    rehearsal_apply(run, "{kill: blue-spawn}");
    fixture_say(run, "red-1", "request", "move", "{route: [3, 4], speed: 5}");
    fixture_say(run, "red-2", "request", "claim", "{goal: patrol}");
    fixture_say(run, "red-spawn", "request", "revival", "{soldiers: [red-3]}");
    return run;
}

static value_t saved_value(rehearsal_t *run)
{
    value_t lifted = lift_content(&run->arena, goal_game_world.stage.save(fixture_game(run), &run->arena));
    return value_clone(&run->arena, &lifted);
}

static void assert_refused(rehearsal_t *run, const goal_game_state_t *state, const char *cause)
{
    value_t before = saved_value(run);
    problem_t problem;
    ck_assert_msg(!goal_game_world.load(fixture_game(run), state, &problem), "loaded: %s", cause);
    assert_contains(problem.text, cause);
    value_t after = saved_value(run);
    ck_assert(value_equal(&before, &after));
    rehearsal_destroy(&run);
}

/* Makes one assignment to a copy of a busy game's state. */
#define assert_bad_state(assignment, cause) \
    do { \
        rehearsal_t *run = busy_game(); \
        value_t saved = saved_value(run); \
        goal_game_state_t *state = bind_value(&run->arena, GOAL_GAME_STATE_TYPE, &saved); \
        state->assignment; \
        assert_refused(run, state, cause); \
    } while (0)

START_TEST(what_was_noted_between_ticks_survives_a_snapshot)
{
    rehearsal_t *run = busy_game();
    rehearsal_t *fork = rehearsal_fork(run);
    rehearsal_run(run, 1);
    rehearsal_run(fork, 1);
    assert_at(fork, "flag.payload", 24.5, 0);
    ck_assert_str_eq(fixture_owner(fork, "patrol"), "red-2");
    ck_assert_str_eq(fixture_owner(fork, "blue-base"), "nobody");
    ck_assert_int_eq(rehearsal_tally(fork, "respawns"), 1);
    ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_state_of_another_size_is_refused)
{
    assert_bad_state(soldiers.count = 3, "has 3 soldiers, but the scenario has 4");
    assert_bad_state(spawns_down.count = 0, "has 0 spawns");
    assert_bad_state(goals.count = 4, "has 4 goals");
    assert_bad_state(tallies.count = 1, "has 1 teams");
}
END_TEST

START_TEST(a_state_that_breaks_an_invariant_is_refused)
{
    assert_bad_state(soldiers.items[FIXTURE_RED_1].goal = 99, "red-1 holds a goal that is not");
    assert_bad_state(goals.items[FIXTURE_FLAG].owner = 99, "disagree about its owner");
    assert_bad_state(goals.items[FIXTURE_WATCH].team = 1, "watch is with the wrong team");
}
END_TEST

START_TEST(a_note_that_the_game_would_not_have_taken_is_refused)
{
    assert_bad_state(soldiers.items[FIXTURE_RED_1].move.route.items[1] = 99, "red-1: the map has no waypoint 99");
    assert_bad_state(soldiers.items[FIXTURE_RED_2].claim.goal = 99, "red-2: there is no such goal");
    assert_bad_state(soldiers.items[FIXTURE_RED_2].down = true, "red-2: acts while dead or down");
    assert_bad_state(soldiers.items[FIXTURE_RED_3].revived_by = FIXTURE_BLUE_BASE, "red-3: no spawn could");
    assert_bad_state(soldiers.items[FIXTURE_RED_3].revived_by = 99, "red-3: no spawn could");
}
END_TEST

/* Changes or removes one leaf, which is reached by a random descent. */
static value_t mutate(arena_t *arena, value_t value, random_t *random)
{
    static const int64_t numbers[] = {0, 1, 2, 3, 4, 5, 24, 25, 1000, INT64_MAX};
    int64_t number = numbers[random_below(random, sizeof numbers / sizeof *numbers)];
    if (value.kind == VALUE_MAP) {
        size_t i = random_below(random, value.count);
        return random_below(random, 16) == 0
                   ? value_without(arena, value, value_key_at(&value, i))
                   : value_with(arena, value, value_key_at(&value, i), mutate(arena, *value_at(&value, i), random));
    }
    if (value.kind == VALUE_LIST) {
        value_t *items = arena_extend(arena, value.items, value.count, sizeof *items);
        size_t i = random_below(random, value.count);
        items[i] = mutate(arena, items[i], random);
        return value_list(items, value.count);
    }
    return value.kind == VALUE_BOOL ? value_bool(!value.boolean) : value_int(number);
}

START_TEST(whatever_state_is_loaded_can_be_shown_and_stepped)
{
    rehearsal_t *run = busy_game();
    const value_t sound = saved_value(run);
    random_t random = {.key = 1};
    int loaded = 0;
    int refused = 0;
    for (int i = 0; i < 5000; i++) {
        arena_t arena = {0};
        value_t mutant = mutate(&arena, sound, &random);
        mutant = i % 2 ? mutate(&arena, mutant, &random) : mutant;
        problem_t problem;
        const void *state = bind_checked(&arena, GOAL_GAME_STATE_TYPE, &mutant, "", &problem);
        bool taken = state && goal_game_world.load(fixture_game(run), state, &problem);
        arena_reset(&arena);
        if (taken) {
            goal_game_world.stage.scene(fixture_game(run), &arena);
            goal_game_world.stage.metrics(fixture_game(run), &arena);
            rehearsal_run(run, 1);
        }
        loaded += taken;
        refused += state && !taken;
        arena_release(&arena);
    }
    ck_assert_int_gt(loaded, 500);
    ck_assert_int_gt(refused, 500);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(what_was_noted_between_ticks_survives_a_snapshot, a_state_of_another_size_is_refused,
           a_state_that_breaks_an_invariant_is_refused, a_note_that_the_game_would_not_have_taken_is_refused,
           whatever_state_is_loaded_can_be_shown_and_stepped)
