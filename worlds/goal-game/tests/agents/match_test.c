/* Whole games. A rehearsal checks the invariants after every tick. */
#include "shipped_roles.h"
#include "support/unsanitized.h"

#define shipped_game_new(...) rehearsal_long(&goal_game_world, shipped_roles, "goal-game", __VA_ARGS__)

static void assert_both_teams(rehearsal_t *run, const char *metric, int64_t least)
{
    ck_assert_int_ge(rehearsal_tally(run, arena_format(&run->arena, "teams.red.%s", metric)), least);
    ck_assert_int_ge(rehearsal_tally(run, arena_format(&run->arena, "teams.blue.%s", metric)), least);
}

static size_t count_errors(const rehearsal_t *run)
{
    return rehearsal_count(run, NULL, "not-understood", NULL) + rehearsal_count(run, NULL, "failure", NULL);
}

/* No life lasts more than 100 s, so in 150 s each team loses all six and gets them back. */
START_TEST(both_teams_do_everything_on_every_seed)
{
    const char *seeds[] = {"seed=1", "seed=2", "seed=3"};
    for (size_t i = 0; i < 3; i++) {
        rehearsal_t *run = shipped_game_new(seeds[i], NULL);
        rehearsal_run(run, 4500);
        assert_both_teams(run, "deliveries", 3);
        assert_both_teams(run, "roams", 10);
        assert_both_teams(run, "auctions", 13);
        assert_both_teams(run, "deaths", 6);
        assert_both_teams(run, "respawns", 6);
        ck_assert_uint_eq(count_errors(run), 0);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(deliveries_go_on_over_a_bad_radio)
{
    const char *radios[] = {
        "radio={loss: 0.3, delay_ticks: 2, jitter_ticks: 6, partitions: [{until: 1500, isolate: [red-soldier-1]}]}",
        "radio={delay_ticks: 40, jitter_ticks: 40}",
        "radio={loss: 1}",
    };
    for (size_t i = 0; i < 3; i++) {
        rehearsal_t *run = shipped_game_new(radios[i], NULL);
        rehearsal_run(run, 2000);
        int64_t earlier = rehearsal_tally(run, "deliveries");
        rehearsal_run(run, 2500);
        ck_assert_int_gt(rehearsal_tally(run, "deliveries"), earlier);
        assert_both_teams(run, "deliveries", 2);
        ck_assert_uint_eq(count_errors(run), 0);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(auctions_may_span_ticks_when_rounds_are_few)
{
    rehearsal_t *run = shipped_game_new("limits.rounds=1", NULL);
    rehearsal_run(run, 1500);
    assert_both_teams(run, "deliveries", 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_game_outlasts_random_kills_and_restarts)
{
    rehearsal_t *run = shipped_game_new("radio={loss: 0.1, jitter_ticks: 3}", NULL);
    const cast_t *cast = muster_engine_roster(run->engine);
    random_t random = {.key = 7};
    for (int i = 0; i < 300; i++) {
        const char *name = cast->actors[random_below(&random, cast->count)].name;
        rehearsal_apply(run, arena_format(&run->arena, i % 3 ? "{restart: %s, fresh: %s}" : "{kill: %s, fresh: %s}",
                                          name, i % 3 == 1 ? "true" : "false"));
        rehearsal_run(run, (int64_t)random_below(&random, 10));
    }
    for (size_t i = 0; i < cast->count; i++) {
        rehearsal_apply(run, arena_format(&run->arena, "{restart: %s}", cast->actors[i].name));
    }
    int64_t earlier = rehearsal_tally(run, "deliveries");
    rehearsal_run(run, 2500);
    ck_assert_int_ge(rehearsal_tally(run, "deliveries"), earlier + 2);
    ck_assert_uint_eq(count_errors(run), 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_roles_keep_nothing_outside_their_memory)
{
    rehearsal_t *run = fixture_with_roles("settings.fatigue_per_s=5", "radio.jitter_ticks=2", NULL);
    rehearsal_t *twin = fixture_with_roles("settings.fatigue_per_s=5", "radio.jitter_ticks=2", NULL);
    muster_engine_set_forgetful(twin->engine, true);
    rehearsal_run(run, 400);
    rehearsal_run(twin, 400);
    ck_assert_int_gt(rehearsal_tally(run, "respawns"), 0);
    ck_assert_uint_eq(muster_engine_digest(twin->engine), muster_engine_digest(run->engine));
    rehearsal_destroy(&twin);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_game_goes_on_alike_from_any_snapshot)
{
    rehearsal_t *run = shipped_game_new("settings.fatigue_per_s=4", "radio.jitter_ticks=4", NULL);
    for (int i = 0; i < 30; i++) {
        rehearsal_t *fork = rehearsal_fork(run);
        rehearsal_run(run, 37);
        rehearsal_run(fork, 37);
        ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
        rehearsal_destroy(&fork);
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(fifty_soldiers_can_play_against_none)
{
    rehearsal_t *run = shipped_game_new("agents.red-soldier.count=50", "agents.blue-soldier.count=0", NULL);
    rehearsal_run(run, 1000);
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.deliveries"), 1);
    ck_assert_int_eq(rehearsal_tally(run, "teams.blue.auctions"), 0);
    ck_assert_uint_eq(count_errors(run), 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_team_without_a_spawn_dies_out)
{
    rehearsal_t *run = shipped_game_new("agents.blue-spawn.count=0", "settings.fatigue_per_s=10", NULL);
    rehearsal_run(run, 700);
    ck_assert_int_eq(rehearsal_tally(run, "teams.blue.deaths"), 6);
    ck_assert_int_eq(rehearsal_tally(run, "teams.blue.respawns"), 0);
    ck_assert_int_ge(rehearsal_tally(run, "teams.red.respawns"), 6);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_game_plays_on_a_grid)
{
    rehearsal_t *run = rehearsal_new(&goal_game_world, shipped_roles,
                                     "version: 1\n"
                                     "world: goal-game\n"
                                     "settings:\n"
                                     "  map: " FIXTURE_FOLDER "/islands.map\n"
                                     "  starts: {red: [0, 0, 0], blue: [9, 0, 0]}\n"
                                     "  goals:\n"
                                     "    flag: {type: carry, team: red, priority: 2, at: [9, 3, 0], to: [0, 3, 0]}\n"
                                     "    patrol: {type: roam, team: blue}\n"
                                     "agents:\n"
                                     "  red: {role: soldier, team: red, count: 2}\n"
                                     "  blue: {role: soldier, team: blue, count: 2}\n");
    rehearsal_run(run, 900);
    assert_both_teams(run, "deliveries", 2);
    ck_assert_int_ge(rehearsal_tally(run, "roams"), 5);
    ck_assert_ptr_null(rehearsal_last(run, "environment", "refuse", NULL));
    rehearsal_destroy(&run);
}
END_TEST

static void subscribe(muster_turn_t *turn)
{
    muster_subscribe(turn, NEIGHBOURHOOD_TYPE, 1);
}

static void ask_what_next(muster_turn_t *turn, const muster_message_t *message)
{
    const neighbourhood_t *percept = as_neighbourhood(message);
    directions_t way = {.to = percept->goal.target};
    muster_send(turn, percept->has_goal ? MUSTER_QUERY_REF : MUSTER_REQUEST, ENVIRONMENT_NAME, NULL,
                percept->has_goal ? directions_content(&way) : goals_content(&(goals_t){0}));
}

static void claim_first_open_goal(muster_turn_t *turn, const muster_message_t *message)
{
    const goals_t *goals = as_goals(message);
    for (const goal_t *goal = goals->goals.items; goal < goals->goals.items + goals->goals.count; goal++) {
        if (!goal->owner && goal->type != GOAL_TYPE_SPAWN) {
            muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, claim_content(&(claim_t){goal->name}));
            return;
        }
    }
}

static void follow_directions(muster_turn_t *turn, const muster_message_t *message)
{
    const directions_t *way = as_directions(message);
    move_t move = {.route = {way->route.items, way->route.count}};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, move_content(&move));
}

/* The soldier that the manual outlines. It subscribes in tick 0, claims in tick 1, and then has 40 m to walk. */
START_TEST(a_soldier_can_play_without_a_map_or_a_memory)
{
    static const muster_handler_t handlers[] = {{MUSTER_INFORM, NEIGHBOURHOOD_TYPE, ask_what_next},
                                                {MUSTER_INFORM, GOALS_TYPE, claim_first_open_goal},
                                                {MUSTER_INFORM, DIRECTIONS_TYPE, follow_directions},
                                                {0}};
    static const muster_role_t recruit = {.start = subscribe, .handlers = handlers};
    static const muster_engine_player_t recruits[] = {{"role:soldier", &recruit}, {0}};
    rehearsal_t *run = fixture_with(recruits, "agents.red.command=[recruit]", NULL);
    rehearsal_run(run, 2 + 40);
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.deliveries"), 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(recruits_carry_on_for_a_team_whose_founders_are_all_down)
{
    rehearsal_t *run = shipped_game_new("agents.red-soldier.count=1", NULL);
    rehearsal_run(run, 50);
    rehearsal_apply(run, "{kill: red-soldier-1}");
    rehearsal_apply(run, "{kill: red-spawn}");
    rehearsal_apply(run, "{add: {a: {role: soldier, team: red, count: 3}}}");
    rehearsal_run(run, 50);
    rehearsal_apply(run, "{add: {b: {role: spawn, team: red}, c: {role: soldier, team: red, count: 12}}}");
    rehearsal_t *fork = rehearsal_fork(run);
    rehearsal_run(fork, 100);
    rehearsal_run(run, 100);
    ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
    ck_assert_uint_gt(rehearsal_count(run, "c-12", "propose", NULL), 0);
    rehearsal_run(run, 3300);
    assert_both_teams(run, "deliveries", 1);
    assert_both_teams(run, "respawns", 1);
    ck_assert_uint_eq(count_errors(run), 0);
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(unsanitized(both_teams_do_everything_on_every_seed),
           recruits_carry_on_for_a_team_whose_founders_are_all_down, unsanitized(deliveries_go_on_over_a_bad_radio),
           auctions_may_span_ticks_when_rounds_are_few, a_game_outlasts_random_kills_and_restarts,
           the_roles_keep_nothing_outside_their_memory, a_game_goes_on_alike_from_any_snapshot,
           unsanitized(fifty_soldiers_can_play_against_none), a_team_without_a_spawn_dies_out, the_game_plays_on_a_grid,
           a_soldier_can_play_without_a_map_or_a_memory)
