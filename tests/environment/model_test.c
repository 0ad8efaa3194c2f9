#include "environment/model.h"

#include "support/parlour.h"

static int settles;

/* Two red guests for each stride. */
static void *populate(const world_setup_t *setup, random_t *random, arena_t *arena, value_t *entries,
                      problem_t *problem)
{
    int stride = (int)((const parlour_settings_t *)setup->settings)->stride;
    if (stride == 0) {
        problem_write(problem, "nobody would come");
        return NULL;
    }
    *entries = literal_sent(arena, arena_format(arena,
                                                "{guest: {role: guest, count: 0, per_process: all}, red-guest: "
                                                "{role: guest, team: red, count: %d, per_process: all}}",
                                                2 * stride));
    return parlour_world.create(setup, random, problem);
}

static bool admit(void *self, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    (void)self, (void)first, (void)random;
    return setup->cast->count <= 9 || problem_set(problem, "the parlour is full");
}

static void settle(void *self, world_call_t *call)
{
    (void)self;
    if (++settles == 100) {
        world_fail(call, "it cannot be saved");
    }
}

static rehearsal_t *try_model(const char *scenario, problem_t *problem)
{
    static world_t world;
    world = parlour_world;
    world.populate = populate;
    world.admit = admit;
    world.stage.settle = settle;
    settles = 0;
    return rehearsal_try(&world, NULL, scenario, problem);
}

START_TEST(a_models_file_stands_for_a_scenario_whose_plugin_it_is)
{
    arena_t arena = {0};
    value_t scenario = model_scenario(&arena, "some where/town.py");
    assert_value(&scenario, "{version: 1, plugin: town.py}");
    arena_release(&arena);
}
END_TEST

START_TEST(the_settings_decide_the_first_agents_and_a_snapshot_keeps_them)
{
    rehearsal_t *run = try_model(PARLOUR_HEAD "settings: {stride: 3}", &(problem_t){{0}});
    rehearsal_apply(run, "{set: {settings.stride: 1}}");
    rehearsal_t *fork = rehearsal_fork(run);
    ck_assert_uint_eq(fork->engine->plan.roster.count, 6);
    ck_assert_uint_eq(cast_index(&fork->engine->plan.roster, "red-guest-6"), 5);
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}
END_TEST

static const struct {
    const char *agents;
    int64_t per_process; /* of red-guest */
} merges[] = {
    {PARLOUR_HEAD "agents: {red-guest: {}, guest: {per_process: 2}}", 2},
    {PARLOUR_HEAD "agents: {guest: {per_process: 2, count: 0}}", 2},
    {PARLOUR_HEAD "agents: {red-guest: {Per_Process: 1, count: 2}, guest: {per_process: 2}}", 1},
    {PARLOUR_HEAD "Agents: {red-guest: {per_process: 1}, ann: {role: mute}}", 1},
};

START_TEST(the_users_keys_for_an_entry_or_for_its_role_are_kept)
{
    for (size_t i = 0; i < COUNT_OF(merges); i++) {
        problem_t problem;
        rehearsal_t *run = try_model(merges[i].agents, &problem);
        ck_assert_msg(run, "%s", problem.text);
        const cast_t *roster = &run->engine->plan.roster;
        const agent_entry_t *entry = roster->actors[cast_index(roster, "red-guest-2")].entry;
        ck_assert_str_eq(entry->team, "red");
        ck_assert_int_eq((int64_t)entry_agents_per_process(entry), merges[i].per_process);
        rehearsal_destroy(&run);
    }
}
END_TEST

static const char *const refusals[][2] = {
    {PARLOUR_HEAD "agents: {red-guest: {count: 5}}", "test.yaml:3: agents.red-guest.count: the model's setup()"},
    {PARLOUR_HEAD "agents: {guest: {team: red}}", "agents.guest.team: the model's setup() decides"},
    {PARLOUR_HEAD "agents: {gest: {per_process: 1}}", "no such entry (did you mean \"guest\"?)"},
    {PARLOUR_HEAD "agents: {guest: 3}", "agents.guest"},
    {PARLOUR_HEAD "agents: [guest]", "agents"},
    {PARLOUR_HEAD "settings: {stride: 0}", "nobody would come"},
    {PARLOUR_HEAD "settings: {stride: 5}", "the parlour is full"},
};

START_TEST(what_contradicts_the_model_is_refused)
{
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        problem_t problem;
        ck_assert_ptr_null(try_model(refusals[i][0], &problem));
        assert_contains(problem.text, refusals[i][1]);
    }
}
END_TEST

START_TEST(a_world_settles_after_each_tick_and_each_event_and_may_fail_there)
{
    problem_t problem;
    rehearsal_t *run = try_model(PARLOUR_HEAD, &problem);
    rehearsal_run(run, 3);
    ck_assert_int_eq(settles, 3);
    rehearsal_apply(run, "{kill: red-guest-1}");
    ck_assert_int_gt(settles, 3);
    settles = 99;
    ck_assert(!muster_engine_step(run->engine, 1, &problem));
    assert_contains(problem.text, "it cannot be saved");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_models_file_stands_for_a_scenario_whose_plugin_it_is,
           the_settings_decide_the_first_agents_and_a_snapshot_keeps_them,
           the_users_keys_for_an_entry_or_for_its_role_are_kept, what_contradicts_the_model_is_refused,
           a_world_settles_after_each_tick_and_each_event_and_may_fail_there)
