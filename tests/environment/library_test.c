#include "support/parlour.h"

#include <muster/alloc.h>
#include <pthread.h>
#include <stdlib.h>

#define CHATTER \
    "settings: {dice: true}\nradio: {loss: 0.2, jitter_ticks: 2}\n" \
    "agents: {g: {role: guest, count: 3, settings: {chatty: true, greets: all, nap: 5}}}\nlimits: {rounds: 2}\n"

static const muster_engine_player_t guests[] = {{"role:guest", &guest_role}, {0}};

static muster_engine_t *try_open(const char *scenario, muster_engine_options_t options, problem_t *problem)
{
    arena_t arena = {0};
    options.world = options.world ? options.world : &parlour_world;
    options.players = options.players ? options.players : guests;
    options.text = arena_format(&arena, PARLOUR_HEAD "%s", scenario);
    muster_engine_t *engine = muster_engine_open(arena_string(&arena, "test.yaml"), &options, problem);
    arena_release(&arena);
    return engine;
}

static muster_engine_t *open_with(const char *scenario, muster_engine_options_t options)
{
    problem_t problem = {""};
    muster_engine_t *engine = try_open(scenario, options, &problem);
    ck_assert_msg(engine, "%s", problem.text);
    return engine;
}

static void step(muster_engine_t *engine, int64_t ticks)
{
    problem_t problem = {""};
    ck_assert_msg(muster_engine_step(engine, ticks, &problem), "%s", problem.text);
}

enum { TICKS = 40 };

/* Puts the digest in place of the seed. It makes no assertion, since Check's are not for threads. */
static void *run_alone(void *context)
{
    uint64_t *number = context;
    problem_t problem;
    muster_engine_t *engine =
        try_open(CHATTER, (muster_engine_options_t){.has_seed = true, .seed = (int64_t)*number}, &problem);
    *number = engine && muster_engine_step(engine, TICKS, &problem) ? muster_engine_digest(engine) : 0;
    muster_engine_close(&engine);
    return NULL;
}

START_TEST(engines_in_one_process_do_not_touch_each_other)
{
    uint64_t alone[] = {1, 2};
    uint64_t threaded[] = {1, 2};
    muster_engine_t *engines[2];
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++) {
        run_alone(&alone[i]);
        engines[i] = open_with(CHATTER, (muster_engine_options_t){.has_seed = true, .seed = (int64_t)i + 1});
    }
    ck_assert(alone[0] && alone[1] && alone[0] != alone[1]);
    for (size_t i = 0; i < 2; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_alone, &threaded[i]), 0);
    }
    for (size_t i = 0; i < 2 * (size_t)TICKS; i++) {
        step(engines[i % 2], 1);
    }
    for (size_t i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_uint_eq(threaded[i], alone[i]);
        ck_assert_uint_eq(muster_engine_digest(engines[i]), alone[i]);
        muster_engine_close(&engines[i]);
        ck_assert_ptr_null(engines[i]);
    }
}
END_TEST

START_TEST(a_fork_outlives_its_parent)
{
    uint64_t alone = 1;
    run_alone(&alone);
    muster_engine_t *parent = open_with(CHATTER, (muster_engine_options_t){0});
    step(parent, 7);
    muster_engine_t *fork = muster_engine_fork(parent, &(problem_t){""});
    muster_engine_close(&parent);
    step(fork, TICKS - 7);
    ck_assert_uint_eq(muster_engine_digest(fork), alone);
    muster_engine_close(&fork);
}
END_TEST

START_TEST(an_agent_that_cannot_be_played_is_an_error_unless_it_is_to_be_silent)
{
    static const char *const cases[][2] = {
        {"agents: {x: {role: own, command: [own]}}", "cannot play x: it has a command"},
        {"agents: {x: {role: mute, command: [own], count: 2}}", "cannot play x-1: it has a command"},
        {"agents: {x: {role: mute, external: true}}", "cannot play x: it is external"},
        {"agents: {x: {role: mute}}", "parlour/mute.so"},
        {"agents: {}\nevents: [{tick: 9, add: {x: {role: own, command: [own]}}}]", "cannot play x: it has a command"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem_t problem;
        ck_assert_ptr_null(try_open(cases[i][0], (muster_engine_options_t){0}, &problem));
        assert_contains(problem.text, cases[i][1]);
        muster_engine_t *engine =
            open_with(cases[i][0], (muster_engine_options_t){.players = (muster_engine_player_t[]){{"all"}, {0}}});
        step(engine, 10);
        muster_engine_close(&engine);
    }
}
END_TEST

START_TEST(the_first_player_that_matches_an_agent_plays_it)
{
    problem_t problem;
    muster_engine_player_t players[] = {{"g-2", NULL}, {"all", &guest_role}, {0}};
    muster_engine_t *engine = open_with(CHATTER, (muster_engine_options_t){.players = players});
    step(engine, 1);
    arena_t arena = {0};
    assert_value(value_get(muster_engine_memory(engine, "g-3", &arena, &problem), "starts"), "1");
    ck_assert_int_eq(muster_engine_memory(engine, "g-2", &arena, &problem)->kind, VALUE_NIL);
    ck_assert_ptr_null(muster_engine_memory(engine, "g-4", &arena, &problem));
    arena_release(&arena);
    muster_engine_close(&engine);

    players[0].agents = "guest";
    ck_assert_ptr_null(try_open(CHATTER, (muster_engine_options_t){.players = players}, &problem));
    assert_contains(problem.text, "players: no agent is called \"guest\"");
    players[0].agents = "role:geust";
    ck_assert_ptr_null(try_open(CHATTER, (muster_engine_options_t){.players = players}, &problem));
    assert_contains(problem.text, "players: no agent is in the group \"role:geust\"");
    players[0].is_added_later = true;
    engine = open_with(CHATTER, (muster_engine_options_t){.players = players});
    muster_engine_close(&engine);
}
END_TEST

START_TEST(a_refused_event_changes_nothing)
{
    static const char *const cases[][2] = {
        {"{add: {x: {role: own, command: [own]}}}", "cannot play x"},
        {"{add: {x: {role: geust}}}", "the world has no role \"geust\""},
        {"{kill: nobody}", "no agent is called"},
        {"{kil: g-1}", "did you mean \"kill\""},
        {"{tick: 3, kill: g-1}", "without a \"tick\""},
        {"kill", "an event is a map"},
        {"{kill: ", "event: "},
    };
    uint64_t alone = 1;
    run_alone(&alone);
    muster_engine_t *engine = open_with(CHATTER, (muster_engine_options_t){0});
    problem_t problem;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert(!muster_engine_apply(engine, cases[i][0], &problem));
        assert_contains(problem.text, cases[i][1]);
    }
    ck_assert(!muster_engine_set(engine, "settings.stride=13", &problem));
    ck_assert(!muster_engine_set(engine, "settings.stride", &problem));
    ck_assert(!muster_engine_send(engine, MUSTER_INFORM, "g-1", note_content(&(note_t){-1}), &problem));
    ck_assert(!muster_engine_send(engine, MUSTER_REQUEST, "g-1", ping_content(&(ping_t){"caf\xe9"}), &problem));
    assert_contains(problem.text, "UTF-8");
    ck_assert(!muster_engine_send(engine, MUSTER_INFORM, "g-1", (content_t){0}, &problem));
    ck_assert(!muster_engine_send_as(engine, "g-1", "{}", &problem));
    ck_assert(!muster_engine_send_as(engine, "g-9", "[]", &problem));
    step(engine, TICKS);
    ck_assert_uint_eq(muster_engine_digest(engine), alone);
    ck_assert(muster_engine_apply(engine, "{kill: g-1}", &problem));
    ck_assert(!muster_engine_send_as(engine, "g-1", "[]", &problem));
    assert_contains(problem.text, "g-1 is down");
    muster_engine_close(&engine);
}
END_TEST

typedef struct {
    muster_engine_t *engine;
    size_t count;
    int64_t number;
    problem_t refusal;
} watcher_t;

static void meddle(void *context, const message_t *message, const value_t *notes)
{
    watcher_t *self = context;
    self->count++;
    self->number = as_note(message)->number;
    assert_value(notes, "{}");
    ck_assert(!muster_engine_step(self->engine, 1, &self->refusal));
    ck_assert(!muster_engine_apply(self->engine, "{kill: g-1}", &self->refusal));
    ck_assert_ptr_null(muster_engine_fork(self->engine, &self->refusal));
}

START_TEST(a_watcher_sees_a_message_and_its_reply_and_can_change_nothing)
{
    watcher_t watcher = {
        open_with("agents: {g-1: {role: guest, settings: {chatty: true}}}", (muster_engine_options_t){0})};
    muster_engine_watch(watcher.engine, meddle, &watcher);
    ck_assert(muster_engine_send(watcher.engine, MUSTER_INFORM, "g-1", note_content(&(note_t){4}), &(problem_t){""}));
    ck_assert(watcher.count == 2 && watcher.number == 5);
    assert_contains(watcher.refusal.text, "can neither change nor save its own engine");
    muster_engine_watch(watcher.engine, NULL, NULL);
    ck_assert(muster_engine_send(watcher.engine, MUSTER_INFORM, "g-1", note_content(&(note_t){4}), &(problem_t){""}));
    ck_assert_uint_eq(watcher.count, 2);
    muster_engine_close(&watcher.engine);
}
END_TEST

static void log_then_misuse(muster_turn_t *turn)
{
    muster_log(turn, "about to %s", "err");
    muster_after(turn, "absent", 1);
}

static void *refuse_configuration(const muster_config_t *config, problem_t *problem)
{
    (void)config;
    problem_write(problem, "not today");
    return NULL;
}

static void keep_line(void *context, const char *agent, const char *text)
{
    problem_write(context, "%s: %s", agent ? agent : "warning", text);
}

START_TEST(a_role_that_fails_ends_the_run_and_not_the_process)
{
    const struct {
        muster_role_t role;
        const char *cause;
    } cases[] = {
        {{.act = log_then_misuse}, "ann failed in tick 0: the role's table of timers has none called \"absent\""},
        {{.configure = refuse_configuration}, "ann failed in tick 0: not today"},
        {guest_role, "(limits.memory_bytes)"},
    };
    problem_t logged = {""};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        muster_engine_player_t players[] = {{"all", &cases[i].role}, {0}};
        muster_engine_t *engine =
            open_with(PARLOUR_TRIO "limits: {memory_bytes: 4}",
                      (muster_engine_options_t){.players = players, .log = keep_line, .context = &logged});
        problem_t problem;
        ck_assert(!muster_engine_step(engine, 1, &problem));
        assert_contains(problem.text, cases[i].cause);
        ck_assert(!muster_engine_save(engine, BUILD_ROOT "/never.snapshot", &problem));
        assert_contains(problem.text, "the run has failed: ann failed");
        ck_assert(!muster_engine_step(engine, 1, &problem) && muster_engine_tick(engine) == 0);
        muster_engine_close(&engine);
    }
    ck_assert_str_eq(logged.text, "ann: about to err");
}
END_TEST

START_TEST(a_refused_planned_event_and_an_ill_typed_message_are_logged)
{
    problem_t logged = {""};
    muster_engine_t *engine =
        open_with(PARLOUR_TRIO "events: [{tick: 1, add: {dee: {role: own, command: [own]}}}]",
                  (muster_engine_options_t){
                      .players = (muster_engine_player_t[]){{"all"}, {0}}, .log = keep_line, .context = &logged});
    ck_assert(muster_engine_apply(engine, "{add: {dee: {role: own, command: [own]}}}", &(problem_t){""}));
    step(engine, 2);
    assert_contains(logged.text, "warning: the event at tick 1 was refused: an agent is called \"dee\" already");
    ck_assert(muster_engine_send_as(engine, "ann", "[{performative: inform, receiver: bob, subject: gossip}]",
                                    &(problem_t){""}));
    assert_contains(logged.text, "warning: ann sent an ill-typed message at tick 2");
    muster_engine_close(&engine);
}
END_TEST

static void *count_configurations(const muster_config_t *config, problem_t *problem)
{
    (void)config, (void)problem;
    return alloc_zeroed(1, sizeof(int64_t));
}

static void count_in_cache(muster_turn_t *turn)
{
    ((guest_memory_t *)turn->memory)->turns = ++*(int64_t *)turn->cache;
    muster_wake_at(turn, 0);
}

START_TEST(a_forgetful_engine_exposes_state_in_a_cache)
{
    muster_role_t role = {
        .memory = GUEST_MEMORY_TYPE, .configure = count_configurations, .release = free, .act = count_in_cache};
    for (int is_forgetful = 0; is_forgetful < 2; is_forgetful++) {
        muster_engine_t *engine = open_with(
            PARLOUR_TRIO, (muster_engine_options_t){.players = (muster_engine_player_t[]){{"all", &role}, {0}}});
        muster_engine_set_forgetful(engine, is_forgetful);
        step(engine, 3);
        arena_t arena = {0};
        assert_value(value_get(muster_engine_memory(engine, "bob", &arena, &(problem_t){""}), "turns"),
                     is_forgetful ? "1" : "3");
        arena_release(&arena);
        muster_engine_close(&engine);
    }
}
END_TEST

static bool fail_audit(void *world, problem_t *problem)
{
    (void)world;
    return problem_set(problem, "the books do not balance");
}

START_TEST(a_callers_world_is_checked_and_audited_on_request)
{
    world_t world = parlour_world;
    world.stage.audit = fail_audit;
    problem_t problem;
    for (int checks = 0; checks < 2; checks++) {
        muster_engine_t *engine =
            open_with(PARLOUR_TRIO, (muster_engine_options_t){.world = &world, .check_invariants = checks});
        ck_assert(muster_engine_step(engine, 2, &problem) == !checks);
        muster_engine_close(&engine);
    }
    assert_contains(problem.text, "an invariant broke in tick 0: the books do not balance");
    world.stage.step = NULL;
    ck_assert_ptr_null(try_open(PARLOUR_TRIO, (muster_engine_options_t){.world = &world}, &problem));
    assert_contains(problem.text, "needs a \"stage.step\"");
}
END_TEST

START_TEST(options_of_an_earlier_version_lack_the_later_members)
{
    muster_engine_options_t options = {.world = &parlour_world, .text = PARLOUR_HEAD "agents: {}"};
    const muster_sizes_t sizes = MUSTER_SIZES;
    problem_t problem;
    size_t without_text = offsetof(muster_engine_options_t, text);
    ck_assert_ptr_null(muster_engine_open_sized("./absent", &options, &problem, without_text, sizeof(world_t), &sizes));
    assert_contains(problem.text, "No such file");
    struct {
        muster_engine_options_t known;
        const char *novel;
    } later = {options, "set"};
    ck_assert_ptr_null(muster_engine_open_sized("", &later.known, &problem, sizeof later, sizeof(world_t), &sizes));
    assert_contains(problem.text, "a later Muster");
    ck_assert_ptr_null(muster_engine_open_sized("", &options, &problem, sizeof options, sizeof(world_t) - 8, &sizes));
    assert_contains(problem.text, "another Muster");
}
END_TEST

UNIT_TESTS(a_refused_planned_event_and_an_ill_typed_message_are_logged, engines_in_one_process_do_not_touch_each_other,
           a_fork_outlives_its_parent, an_agent_that_cannot_be_played_is_an_error_unless_it_is_to_be_silent,
           the_first_player_that_matches_an_agent_plays_it, a_refused_event_changes_nothing,
           a_watcher_sees_a_message_and_its_reply_and_can_change_nothing,
           a_role_that_fails_ends_the_run_and_not_the_process, a_forgetful_engine_exposes_state_in_a_cache,
           a_callers_world_is_checked_and_audited_on_request, options_of_an_earlier_version_lack_the_later_members)
