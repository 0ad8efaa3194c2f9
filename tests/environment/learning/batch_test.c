#include "support/unit.h"
#include "tally.h"

#include <muster/alloc.h>
#include <muster/batch.h>

#define ADDERS "agents: {adder: {role: adder, count: 2}, judge: {role: judge}}\n"
#define MIXED "agents: {adder: {role: adder}, pusher: {role: pusher}}\n"
#define LEARNERS(...) .learners = ((const char *const[]){__VA_ARGS__, NULL})

static world_t world;
static problem_t problem;
static const muster_batch_arrays_t *arrays;

static void greet_all(muster_turn_t *turn)
{
    muster_send(turn, MUSTER_INFORM, "all", NULL, ping_content(&(ping_t){""}));
    muster_wake_at(turn, turn->tick + 1);
}

static const muster_role_t greeter = {.act = greet_all};
static const muster_engine_player_t players[] = {{"greeter", &greeter, .is_added_later = true}, {"all"}, {0}};

static muster_batch_t *try_open(const char *scenario, activation_t activation, muster_batch_options_t options)
{
    arena_t arena = {0};
    world = tally_world(activation);
    muster_engine_options_t engine = {.world = &world, .players = players, .threads = 2};
    engine.text = arena_format(&arena, "version: 1\nworld: tally\n%s", scenario);
    muster_batch_t *batch = muster_batch_open("test.yaml", &engine, &options, &problem);
    arena_release(&arena);
    arrays = batch ? muster_batch_arrays(batch) : NULL;
    return batch;
}

static void reset(muster_batch_t *batch)
{
    ck_assert_msg(muster_batch_reset(batch, NULL, (int64_t[]){1, 2, 3}, NULL, &problem), "%s", problem.text);
}

static muster_batch_t *begin(const char *scenario, muster_batch_options_t options)
{
    muster_batch_t *batch = try_open(scenario, ACTIVATION_SIMULTANEOUS, options);
    ck_assert_msg(batch, "%s", problem.text);
    reset(batch);
    return batch;
}

static bool try_step(muster_batch_t *batch, const float *actions, size_t size)
{
    memcpy(arrays->actions, actions, size);
    return muster_batch_step(batch, NULL, &problem);
}
#define TRY_STEP(batch, ...) try_step(batch, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))
#define STEP(batch, ...) ck_assert_msg(TRY_STEP(batch, __VA_ARGS__), "%s", problem.text)

#define assert_items(member, ...) \
    do { \
        const double expected[] = {__VA_ARGS__}; \
        for (size_t item = 0; item < COUNT_OF(expected); item++) { \
            ck_assert_msg(arrays->member[item] == expected[item], #member "[%zu] is %g, not %g", item, \
                          (double)arrays->member[item], expected[item]); \
        } \
    } while (0)

enum { EMPTY = MUSTER_PLACE_EMPTY, ACTS = MUSTER_PLACE_ACTS, WAITS = MUSTER_PLACE_WAITS, LEFT = MUSTER_PLACE_LEFT };

START_TEST(an_action_holds_for_each_tick_of_a_step_under_either_activation)
{
    for (activation_t activation = ACTIVATION_SIMULTANEOUS; activation <= ACTIVATION_RANDOM; activation++) {
        muster_batch_t *batch = try_open(ADDERS, activation, (muster_batch_options_t){.ticks_per_step = 3});
        reset(batch);
        assert_items(observations, 0, 1, 0, 1);
        assert_items(masks, 1, 1, 1, 0);
        assert_items(rewards, 0, 0);
        STEP(batch, 1, 2);
        assert_items(observations, 3, 4, 6, 4);
        assert_items(masks, 1, 1, 1, 1);
        assert_items(rewards, 3 * (TICK_REWARD + 1), 3 * (TICK_REWARD + 2));
        STEP(batch, 0, 1);
        assert_items(observations, 3, 7, 9, 7);
        muster_batch_close(&batch);
    }
}

START_TEST(a_learner_acts_once_a_tick_although_mail_brings_its_turn_forward)
{
    muster_batch_t *batch = try_open("agents: {adder: {role: adder, count: 3}, greeter: {role: judge}}",
                                     ACTIVATION_RANDOM, (muster_batch_options_t){0});
    reset(batch);
    for (int step = 0; step < 10; step++) {
        STEP(batch, 1, 1, 1);
        assert_items(rewards, TICK_REWARD + 1, TICK_REWARD + 1, TICK_REWARD + 1);
    }
    muster_batch_close(&batch);
}

START_TEST(roles_are_padded_and_numbers_are_clipped)
{
    muster_batch_t *batch = begin(MIXED "settings: {divisor: 0.01}", (muster_batch_options_t){0});
    STEP(batch, 2, 0, 5, -0.5F);
    assert_items(observations, 200, 2, 0, BOUND, 2, 7);
    assert_items(masks, 1, 1, 1, 1, 0, 0, 0, 0);
    assert_items(rewards, TICK_REWARD + 2, TICK_REWARD + 1.5);
    muster_batch_close(&batch);
}

START_TEST(a_step_goes_on_until_a_learner_has_a_move)
{
    muster_batch_t *batch = begin(ADDERS "settings: {moves_every: 4}", (muster_batch_options_t){LEARNERS("adder-1")});
    assert_items(observations, 0, 4);
    STEP(batch, 2);
    assert_items(observations, 2, 8);
    assert_items(rewards, 4 * TICK_REWARD + 2);
    muster_batch_close(&batch);
}

START_TEST(a_learner_that_is_down_waits_and_its_action_is_not_read)
{
    muster_batch_t *batch =
        begin(ADDERS "events: [{tick: 1, kill: adder-1}, {tick: 3, restart: adder-1}]", (muster_batch_options_t){0});
    STEP(batch, 1, 1);
    assert_items(status, WAITS, ACTS);
    STEP(batch, NAN, 1);
    STEP(batch, NAN, 1);
    assert_items(status, ACTS, ACTS);
    assert_items(observations, 0, 4, 3, 4);
    muster_batch_close(&batch);
}

START_TEST(a_newborn_gets_a_place_and_the_dead_get_their_last_reward)
{
    muster_batch_t *batch = begin(ADDERS "settings: {lifespan: 4}", (muster_batch_options_t){LEARNERS("adder-*")});
    STEP(batch, 2, SPAWN);
    ck_assert_uint_eq(arrays->places, 4);
    assert_items(status, ACTS, ACTS, WAITS, EMPTY);
    ck_assert_str_eq(muster_batch_learner(batch, 0, 2).name, "adder-3");
    STEP(batch, 2, 0, 2);
    assert_items(status, LEFT, ACTS, ACTS, EMPTY);
    assert_items(rewards, TICK_REWARD + 2, TICK_REWARD, TICK_REWARD, 0);
    assert_items(observations, 2, 2, 0, 3, 0, 3);
    STEP(batch, 0, SPAWN, 1);
    assert_items(status, WAITS, ACTS, ACTS, EMPTY);
    assert_items(rewards, 0, TICK_REWARD, TICK_REWARD + 1, 0);
    ck_assert_str_eq(muster_batch_learner(batch, 0, 0).name, "adder-4");
    muster_batch_close(&batch);
}

START_TEST(a_learner_that_dies_within_the_reset_keeps_its_place_and_leaves_in_the_first_step)
{
    muster_batch_t *batch = begin(ADDERS "events: [{tick: 0, remove: adder-1}]", (muster_batch_options_t){0});
    assert_items(status, WAITS, ACTS);
    assert_items(observations, 0, 0, 0, 1);
    STEP(batch, 1, 2);
    assert_items(status, LEFT, ACTS);
    assert_items(rewards, 0, TICK_REWARD + 2);
    STEP(batch, 1, 2);
    assert_items(status, EMPTY, ACTS);
    muster_batch_close(&batch);
}

START_TEST(an_episode_that_ends_within_the_reset_has_one_step_of_no_ticks)
{
    const char *scenarios[] = {ADDERS "events: [{tick: 0, remove: adder-1}]", ADDERS "settings: {end_at: 1}"};
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        muster_batch_t *batch = begin(scenarios[i], (muster_batch_options_t){LEARNERS("adder-1")});
        assert_items(terminated, false);
        STEP(batch, 1);
        assert_items(terminated, true);
        assert_items(rewards, 0);
        ck_assert_int_eq(muster_engine_tick(muster_batch_engine(batch, 0)), 1);
        muster_batch_close(&batch);
    }
}

START_TEST(growing_keeps_the_rows_of_every_copy)
{
    muster_batch_t *batch = begin(ADDERS, (muster_batch_options_t){.copies = 3});
    STEP(batch, 1, 2, SPAWN, SPAWN, 2, 1);
    assert_items(status, ACTS, ACTS, EMPTY, EMPTY, ACTS, ACTS, WAITS, WAITS, ACTS, ACTS, EMPTY, EMPTY);
    assert_items(observations, 1, 2, 2, 2, 0, 0, 0, 0, 0, 2, 0, 2, 0, 2, 0, 2, 2, 2, 1, 2, 0, 0, 0, 0);
    muster_batch_close(&batch);
}

START_TEST(an_episode_ends_with_the_world_the_learners_or_the_steps)
{
    const struct {
        const char *scenario;
        int64_t max_steps;
        bool is_terminated;
    } cases[] = {{ADDERS "settings: {end_at: 4}", 2, true},
                 {ADDERS "settings: {out_at: 4}", 0, true},
                 {ADDERS "settings: {lifespan: 4}", 0, true},
                 {ADDERS, 2, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        muster_batch_t *batch =
            begin(cases[i].scenario, (muster_batch_options_t){.ticks_per_step = 2, .max_steps = cases[i].max_steps});
        STEP(batch, 1, 1);
        ck_assert(!arrays->terminated[0] && !arrays->truncated[0]);
        STEP(batch, 1, 1);
        assert_items(terminated, cases[i].is_terminated);
        assert_items(truncated, !cases[i].is_terminated);
        ck_assert(!TRY_STEP(batch, 1, 1));
        assert_contains(problem.text, "no episode is under way");
        reset(batch);
        STEP(batch, 1, 2);
        assert_items(rewards, 2 * (TICK_REWARD + 1), 2 * (TICK_REWARD + 2));
        muster_batch_close(&batch);
    }
}

START_TEST(a_bad_action_changes_no_copy)
{
    muster_batch_t *batch = begin(MIXED, (muster_batch_options_t){.copies = 2});
    const float choices[] = {CHOICES, -1, 0.5F, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        ck_assert(!TRY_STEP(batch, 1, 0, 0, 0, choices[i], 0, 0, 0));
        assert_contains(problem.text, "copy 1: the action of adder is");
    }
    ck_assert(!TRY_STEP(batch, 1, 0, 0, NAN, 1, 0, 0, 0));
    assert_contains(problem.text, "copy 0: number 1 of the action of pusher is nan");
    ck_assert_int_eq(muster_engine_tick(muster_batch_engine(batch, 0)), 1);
    STEP(batch, 1, 0, 0, 0, 1, 0, 0, 0);
    muster_batch_close(&batch);
}

START_TEST(a_pattern_must_match_somebody_who_can_learn)
{
    const char *cases[][2] = {{"addr-1", "did you mean \"adder-1\""},
                              {"x*", "no agent's name fits"},
                              {"judge", "no learning interface for the role \"judge\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert(!try_open(ADDERS, ACTIVATION_SIMULTANEOUS, (muster_batch_options_t){LEARNERS("all", cases[i][0])}));
        assert_contains(problem.text, cases[i][1]);
    }
}

START_TEST(a_world_that_breaks_its_spaces_fails_the_episode)
{
    muster_batch_t *batch = try_open(ADDERS "settings: {divisor: 0}", ACTIVATION_RANDOM, (muster_batch_options_t){0});
    ck_assert(!muster_batch_reset(batch, NULL, (int64_t[]){1}, NULL, &problem));
    assert_contains(problem.text, "number 0 of the observation of adder-1 is");
    muster_batch_close(&batch);
    batch = begin(ADDERS "events: [{tick: 1, set: {settings.width: 3}}]", (muster_batch_options_t){0});
    ck_assert(!TRY_STEP(batch, 1, 1));
    assert_contains(problem.text, "other spaces");
    muster_batch_close(&batch);
}

static void note_refusal(void *context, const message_t *message, const value_t *notes)
{
    (void)notes;
    if (message->performative == MUSTER_REFUSE) {
        problem_write(context, "%s", as_reason(message)->text);
    }
}

#define TO_ENVIRONMENT(performative, subject, content) \
    "[{performative: " performative ", receiver: environment, subject: " subject ", content: " content "}]"
#define ACTION(content) TO_ENVIRONMENT("request", "learner-action", content)

/* Gives the reason for a refusal, or "". */
static const char *say(muster_engine_t *engine, const char *agent, const char *outbox)
{
    static problem_t refusal;
    refusal.text[0] = '\0';
    muster_engine_watch(engine, note_refusal, &refusal);
    ck_assert_msg(muster_engine_send_as(engine, agent, outbox, &problem), "%s", problem.text);
    return refusal.text;
}

static double first_total(const muster_engine_t *engine)
{
    arena_t arena = {0};
    value_t metrics = muster_engine_metrics(engine, &arena);
    double total = value_get(&metrics, "totals")->items[0].real;
    arena_release(&arena);
    return total;
}

START_TEST(an_agent_has_one_sound_action_a_step_which_a_fork_keeps)
{
    world = tally_world(ACTIVATION_SIMULTANEOUS);
    muster_engine_options_t options = {
        .world = &world, .players = players, .text = "version: 1\nworld: tally\n" ADDERS};
    muster_engine_t *engine = muster_engine_open("test.yaml", &options, &problem);
    const char *subscription = TO_ENVIRONMENT("subscribe", "learner-subscription", "{ticks_per_step: 4}");
    assert_contains(say(engine, "judge", subscription), "no learning interface");
    ck_assert_str_eq(say(engine, "adder-1", subscription), "");
    assert_contains(say(engine, "adder-1", ACTION("{choice: 1}")), "one action for each observation");
    ck_assert(muster_engine_step(engine, 1, &problem));
    assert_contains(say(engine, "adder-1", ACTION("{choice: 4}")), "from 0 to 3");
    assert_contains(say(engine, "adder-1", ACTION("{values: [1]}")), "from 0 to 3");
    ck_assert_str_eq(say(engine, "adder-1", ACTION("{choice: 2}")), "");
    assert_contains(say(engine, "adder-1", ACTION("{choice: 1}")), "one action for each observation");
    ck_assert(muster_engine_step(engine, 1, &problem));
    muster_engine_t *fork = muster_engine_fork(engine, &problem);
    ck_assert(muster_engine_step(engine, 9, &problem) && muster_engine_step(fork, 9, &problem));
    ck_assert(first_total(engine) == 4 * 2);
    ck_assert_uint_eq(muster_engine_digest(fork), muster_engine_digest(engine));
    muster_engine_close(&fork);
    muster_engine_close(&engine);
}

UNIT_TESTS(an_action_holds_for_each_tick_of_a_step_under_either_activation, roles_are_padded_and_numbers_are_clipped,
           a_learner_acts_once_a_tick_although_mail_brings_its_turn_forward,
           a_learner_that_dies_within_the_reset_keeps_its_place_and_leaves_in_the_first_step,
           an_episode_that_ends_within_the_reset_has_one_step_of_no_ticks, a_step_goes_on_until_a_learner_has_a_move,
           a_learner_that_is_down_waits_and_its_action_is_not_read,
           a_newborn_gets_a_place_and_the_dead_get_their_last_reward, growing_keeps_the_rows_of_every_copy,
           an_episode_ends_with_the_world_the_learners_or_the_steps, a_bad_action_changes_no_copy,
           a_pattern_must_match_somebody_who_can_learn, a_world_that_breaks_its_spaces_fails_the_episode,
           an_agent_has_one_sound_action_a_step_which_a_fork_keeps)
