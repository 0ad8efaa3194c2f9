#include "support/parlour.h"

#include <pthread.h>
#include <stdatomic.h>

static pthread_t main_thread;
static atomic_int senses_elsewhere, turns_elsewhere;

/* The main thread waits in its first call until another has made one, so that the test cannot pass on one thread. */
static void meet(atomic_int *elsewhere, bool has_threads)
{
    *elsewhere += !pthread_equal(pthread_self(), main_thread);
    while (has_threads && *elsewhere == 0) {
        sched_yield();
    }
}

static bool has_threads;

static content_t sense_by_chance(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)world;
    meet(&senses_elsewhere, has_threads);
    count_t *count = ARENA_NEW(call->scratch, count_t, 1);
    count->total = (int64_t)random_below(&call->random, 1000);
    return (content_t){agent % 7 == 3 ? NULL : topic, count};
}

static void pass_on(muster_turn_t *turn, const muster_message_t *message)
{
    meet(&turns_elsewhere, has_threads && turn->tick > 0);
    note_t note = {as_count(message)->total + (int64_t)random_below(&turn->random, 10)};
    ((guest_memory_t *)turn->memory)->notes += note.number + message->id;
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, note_content(&note));
    muster_log(turn, "passed on");
}

static const muster_role_t relay = {.memory = GUEST_MEMORY_TYPE,
                                    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, COUNT_TYPE, pass_on}, {0}},
                                    .is_thread_safe = true};

static void count_line(void *lines, const char *agent, const char *text)
{
    (void)agent, (void)text;
    *(int *)lines += pthread_equal(pthread_self(), main_thread) != 0;
}

static muster_engine_t *open_crowd(world_t *world, size_t threads, int *lines)
{
    static const world_role_t roles[] = {{"guest", NULL, COUNT_TYPE}, {0}};
    static const muster_engine_player_t players[] = {{"all", &relay}, {0}};
    world->roles = roles;
    world->stage.senses_in_parallel = true;
    muster_engine_options_t options = {.players = players,
                                       .world = world,
                                       .text = PARLOUR_HEAD "agents: {g: {role: guest, count: 2100}}",
                                       .log = count_line,
                                       .context = lines,
                                       .threads = threads};
    problem_t problem;
    muster_engine_t *engine = muster_engine_open("crowd.yaml", &options, &problem);
    ck_assert_msg(engine, "%s", problem.text);
    main_thread = pthread_self();
    return engine;
}

START_TEST(any_number_of_threads_gives_one_digest)
{
    uint64_t digests[4];
    for (size_t threads = 1; threads <= 4; threads++) {
        world_t world = parlour_world;
        world.stage.sense = sense_by_chance;
        int lines = 0;
        has_threads = threads > 1;
        senses_elsewhere = turns_elsewhere = 0;
        muster_engine_t *engine = open_crowd(&world, threads, &lines);
        ck_assert(muster_engine_step(engine, 4, &(problem_t){""}));
        ck_assert((senses_elsewhere > 0) == has_threads && (turns_elsewhere > 0) == has_threads);
        ck_assert_int_eq(lines, 4L * 1800);
        digests[threads - 1] = muster_engine_digest(engine);
        ck_assert_uint_eq(digests[threads - 1], digests[0]);
        muster_engine_close(&engine);
    }
}
END_TEST

static content_t sense_and_meddle(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    if (agent == 1500) {
        world_send(call, MUSTER_INFORM, "all", note_content(&(note_t){0}));
    } else if (agent == 2000) {
        world_spawn(call, "g");
    }
    return parlour_world.stage.sense(world, call, agent, topic);
}

START_TEST(a_parallel_sense_that_sends_fails_the_run_on_any_number_of_threads)
{
    for (size_t threads = 1; threads <= 3; threads++) {
        world_t world = parlour_world;
        world.stage.sense = sense_and_meddle;
        muster_engine_t *engine = open_crowd(&world, threads, &(int){0});
        problem_t problem;
        ck_assert(!muster_engine_step(engine, 1, &problem));
        assert_contains(problem.text, "sense() cannot send");
        muster_engine_close(&engine);
    }
}
END_TEST

UNIT_TESTS(any_number_of_threads_gives_one_digest, a_parallel_sense_that_sends_fails_the_run_on_any_number_of_threads)
