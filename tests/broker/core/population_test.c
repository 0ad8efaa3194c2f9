#include "support/parlour.h"

#include <malloc.h>
#include <stdio.h>

/* The parlour, where the number of a requested note is an order. */
enum { SPAWN_KID = 1, REMOVE_ME, SPAWN_UNKNOWN, SPAWN_ANN, FAIL, REMOVE_INDEX = 100 };

static bool obey(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    int64_t order = as_note(message)->number;
    if (order == SPAWN_KID || order == SPAWN_UNKNOWN || order == SPAWN_ANN) {
        world_spawn(call, order == SPAWN_KID ? "kid" : order == SPAWN_ANN ? "ann" : "kidd");
    } else if (order == FAIL) {
        world_fail(call, "the roof is on fire");
    } else {
        world_remove(call, order == REMOVE_ME ? sender : (size_t)(order - REMOVE_INDEX));
    }
    return parlour_world.stage.handle(world, call, sender, message);
}

static size_t last_removed = NOBODY;

static void removed(void *world, world_call_t *call, size_t agent)
{
    (void)world, (void)call;
    last_removed = agent;
}

static world_t burrow;

static rehearsal_t *open_with(const muster_role_t *role, const char *rest)
{
    burrow = parlour_world;
    burrow.stage.handle = obey;
    burrow.stage.removed = removed;
    char text[1024];
    snprintf(text, sizeof text, PARLOUR_HEAD "%s", rest);
    rehearsal_t *run = rehearsal_new(&burrow, (muster_engine_player_t[]){{"role:guest", role}, {0}}, text);
    rehearsal_run(run, 1);
    return run;
}

#define FAMILY "agents: {ann: {role: guest, team: red}, kid: {role: guest, team: red, count: 1}}\n"

static rehearsal_t *open_family(void)
{
    return open_with(&guest_role, FAMILY);
}

static bool try_order(rehearsal_t *run, const char *agent, int order, problem_t *problem)
{
    const char *outbox = arena_format(
        &run->arena, "[{performative: request, receiver: environment, subject: note, content: {number: %d}}]", order);
    return muster_engine_send_as(run->engine, agent, outbox, problem);
}

static void order(rehearsal_t *run, const char *agent, int order)
{
    problem_t problem;
    ck_assert_msg(try_order(run, agent, order, &problem), "%s", problem.text);
}

static size_t index_of(const rehearsal_t *run, const char *name)
{
    return cast_index(muster_engine_roster(run->engine), name);
}

START_TEST(a_newborn_has_the_next_number_and_its_first_turn_in_the_next_tick)
{
    rehearsal_t *run = open_family();
    order(run, "ann", SPAWN_KID);
    ck_assert_uint_eq(index_of(run, "kid-2"), 2);
    ck_assert_int_eq(parlour_guest(run, "kid-2")->turns, 0);
    rehearsal_run(run, 1);
    ck_assert_int_eq(parlour_guest(run, "kid-2")->starts, 1);
    rehearsal_say(run, "ann", "[" NOTE_TO("team:red") "]");
    ck_assert_int_eq(parlour_guest(run, "kid-2")->notes, 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_index_is_used_again_but_a_name_never)
{
    rehearsal_t *run = open_family();
    order(run, "ann", SPAWN_KID);
    rehearsal_say(run, "ann", "[" NOTE_TO("kid-2") "]");
    order(run, "kid-2", REMOVE_ME);
    order(run, "kid-1", REMOVE_ME);
    order(run, "ann", SPAWN_KID);
    ck_assert_uint_eq(index_of(run, "kid-3"), 2); /* and not that of kid-1, which the scenario lists */
    ck_assert_int_eq(parlour_guest(run, "kid-3")->notes, 0);
    problem_t problem;
    ck_assert(!muster_engine_apply(run->engine, "{add: {kid-2: {role: own, command: [x]}}}", &problem));
    assert_contains(problem.text, "\"kid-2\"");
    ck_assert(!muster_engine_apply(run->engine, "{restart: kid-1}", &problem));
    assert_contains(problem.text, "kid-1 has been removed");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_newborn_passes_over_the_name_of_another_entry)
{
    rehearsal_t *run = open_with(&guest_role, "agents: {kid-1: {role: guest}, kid: {role: guest, count: 0}}");
    order(run, "kid-1", SPAWN_KID);
    ck_assert_uint_eq(index_of(run, "kid-2"), 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(mail_to_a_removed_agent_earns_a_failure_wherever_it_was)
{
    static const char *const radios[] = {"", "", "radio: {delay_ticks: 5}"};
    for (int way = 0; way < 3; way++) { /* sent afterwards, waiting in its mailbox, and on the air */
        char text[256];
        snprintf(text, sizeof text, FAMILY "%s", radios[way]);
        rehearsal_t *run = open_with(&guest_role, text);
        order(run, "ann", SPAWN_KID);
        rehearsal_apply(run, way == 0 ? "{remove: kid-2}" : "{kill: kid-2}");
        rehearsal_say(run, "ann", "[" NOTE_TO("kid-2") "]");
        if (way > 0) {
            ck_assert_ptr_null(parlour_reason(run, "failure"));
            rehearsal_apply(run, "{remove: kid-2}");
        }
        ck_assert_uint_eq(last_removed, 2);
        ck_assert_str_eq(parlour_reason(run, "failure"), "kid-2 has been removed");
        order(run, "ann", SPAWN_KID);
        rehearsal_run(run, 10);
        ck_assert_uint_eq(rehearsal_count(run, ENVIRONMENT_NAME, "failure", NULL), 1);
        ck_assert_int_eq(parlour_guest(run, "kid-3")->notes, 0);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(the_world_hears_no_more_from_an_agent_that_it_has_removed)
{
    rehearsal_t *run = open_family();
    int64_t before = rehearsal_tally(run, "total");
    rehearsal_say(run, "kid-1",
                  "[{performative: request, receiver: environment, subject: note, content: {number: 2}},"
                  " {performative: request, receiver: environment, subject: note, content: {number: 1}}]");
    ck_assert_int_eq(rehearsal_tally(run, "total"), before + REMOVE_ME);
    ck_assert_uint_eq(index_of(run, "kid-2"), NOBODY);
    rehearsal_destroy(&run);
}
END_TEST

static void list_teammates(muster_turn_t *turn, const muster_message_t *message)
{
    (void)message;
    guest_memory_t *memory = turn->memory;
    memory->heard = "";
    for (size_t i = 0; i < turn->config->teammate_count; i++) {
        memory->heard = arena_format(turn->arena, "%s%s ", memory->heard, turn->config->teammates[i].name);
    }
}

START_TEST(teammates_follow_births_and_removals_in_the_order_of_their_names)
{
    static const muster_handler_t handlers[] = {{MUSTER_INFORM, NOTE_TYPE, list_teammates}, {0}};
    static const muster_role_t role = {.memory = GUEST_MEMORY_TYPE, .handlers = handlers};
    rehearsal_t *run =
        open_with(&role, "agents: {zoe: {role: guest, team: red}, kid: {role: guest, team: red, count: 2}}");
    order(run, "zoe", SPAWN_KID);
    order(run, "zoe", SPAWN_KID);
    order(run, "kid-1", REMOVE_ME);
    rehearsal_say(run, "zoe", "[" NOTE_TO("kid-4") "]");
    rehearsal_say(run, "zoe", "[" NOTE_TO("all") "]");
    ck_assert_str_eq(parlour_guest(run, "kid-2")->heard, "kid-3 kid-4 zoe ");
    ck_assert_str_eq(parlour_guest(run, "kid-4")->heard, "kid-2 kid-3 zoe ");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_world_that_cannot_go_on_fails_the_run_with_the_cause)
{
    static const struct {
        int order;
        const char *cause;
    } cases[] = {
        {SPAWN_KID, "the world failed in tick 1: cannot spawn \"kid\": a run has at most 2 agents (limits.agents)"},
        {SPAWN_UNKNOWN, "no such entry (did you mean \"kid\"?)"},
        {SPAWN_ANN, "its entry needs a \"count\""},
        {REMOVE_INDEX + 2, "none has the index 2"},
        {FAIL, "the roof is on fire"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rehearsal_t *run = open_with(&guest_role, FAMILY "limits: {agents: 2}");
        problem_t problem;
        ck_assert(!try_order(run, "ann", cases[i].order, &problem));
        assert_contains(problem.text, cases[i].cause);
        ck_assert(!muster_engine_step(run->engine, 1, &problem));
        rehearsal_destroy(&run);
    }
}
END_TEST

/* Breeds, dies, and writes to a relative, all by chance. Its cache is there to be freed. */
static void *build_nest(const muster_config_t *config, problem_t *problem)
{
    (void)config, (void)problem;
    return malloc(100);
}

static void live(muster_turn_t *turn)
{
    guest_memory_t *memory = turn->memory;
    memory->turns++;
    muster_wake_at(turn, turn->tick + 1);
    if (turn->round > 0) {
        return;
    }
    bool is_founder = strcmp(turn->config->name, "ann") == 0;
    for (int i = 0; is_founder && i < 10; i++) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, note_content(&(note_t){SPAWN_KID}));
    }
    int64_t relative = 10 * turn->tick - (int64_t)random_below(&turn->random, 40);
    muster_send(turn, MUSTER_INFORM, arena_format(turn->arena, "kid-%ld", (long)relative), NULL,
                note_content(&(note_t){0}));
    if (!is_founder && random_below(&turn->random, 4) == 0) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, note_content(&(note_t){REMOVE_ME}));
    }
}

static void ignore(muster_turn_t *turn, const muster_message_t *message)
{
    (void)turn, (void)message;
}

static const muster_role_t rabbit = {.memory = GUEST_MEMORY_TYPE,
                                     .configure = build_nest,
                                     .release = free,
                                     .handlers = (const muster_handler_t[]){{MUSTER_FAILURE, REASON_TYPE, ignore}, {0}},
                                     .act = live,
                                     .is_thread_safe = true};

#define WARREN "agents: {ann: {role: guest}, kid: {role: guest, count: 3}}\nradio: {jitter_ticks: 2}\n"

START_TEST(a_fork_at_any_tick_ends_as_the_unbroken_run)
{
    rehearsal_t *run = open_with(&rabbit, WARREN "events: [{tick: 9, add: {late: {role: other, command: [x]}}}]");
    rehearsal_t *forks[20];
    for (int i = 0; i < 20; i++) {
        forks[i] = rehearsal_fork(run);
        rehearsal_run(run, 1);
    }
    ck_assert_uint_gt(rehearsal_count(run, ENVIRONMENT_NAME, "failure", NULL), 100);
    for (int i = 0; i < 20; i++) {
        rehearsal_run(forks[i], 20 - i);
        ck_assert_uint_eq(muster_engine_digest(forks[i]->engine), muster_engine_digest(run->engine));
        rehearsal_destroy(&forks[i]);
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_steady_population_holds_no_more_after_many_births)
{
    rehearsal_t *run = open_with(&rabbit, WARREN);
    muster_engine_watch(run->engine, NULL, NULL);
    run->engine->broker->threads = 1;
    rehearsal_run(run, 500);
    size_t before = mallinfo2().uordblks;
    rehearsal_run(run, 4000);
    ck_assert_uint_lt(muster_engine_roster(run->engine)->count, 100); /* about 40 live, of 45,000 that were born */
    ck_assert_uint_lt(mallinfo2().uordblks, before + 40000UL * 4);    /* the smallest allocation has 32 bytes */
    rehearsal_destroy(&run);
}
END_TEST

static int configured[3];

static void *count_configuration(const muster_config_t *config, problem_t *problem)
{
    (void)problem;
    int *count = &configured[!config->team ? 0 : strcmp(config->team, "blue") == 0 ? 1 : 2];
    ++*count;
    return count;
}

START_TEST(a_birth_configures_only_its_own_team_again)
{
    static const muster_role_t role = {.configure = count_configuration};
    rehearsal_t *run =
        open_with(&role, "agents: {ann: {role: guest, team: red}, kid: {role: guest, team: red, count: 1},"
                         " bob: {role: guest, team: blue}, cy: {role: guest}, dee: {role: mute}}");
    order(run, "dee", SPAWN_KID);
    rehearsal_say(run, "dee", "[" NOTE_TO("all") "]");
    ck_assert(configured[0] == 1 && configured[1] == 1 && configured[2] == 2 + 3);
    rehearsal_apply(run, "{set: {settings.stride: 2}}");
    rehearsal_say(run, "dee", "[" NOTE_TO("all") "]");
    ck_assert(configured[0] == 2 && configured[1] == 2 && configured[2] == 2 + 3 + 3);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(mail_on_the_air_does_not_count_against_the_heir_of_its_senders_index)
{
    rehearsal_t *run = open_with(&guest_role, FAMILY "radio: {delay_ticks: 5}");
    order(run, "ann", SPAWN_KID);
    rehearsal_say(run, "kid-2", "[" NOTE_TO("ann") "]");
    order(run, "kid-2", REMOVE_ME);
    order(run, "ann", SPAWN_KID);
    rehearsal_t *both[] = {run, rehearsal_fork(run)};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        const broker_agent_t *heir = &both[i]->engine->broker->agents[index_of(run, "kid-3")];
        ck_assert_uint_eq(heir->radio_count, 0);
        rehearsal_run(both[i], 6);
        ck_assert_str_eq(parlour_guest(both[i], "ann")->heard, "kid-2");
        ck_assert(heir->radio_count == 0 && heir->radio_bytes == 0);
    }
    rehearsal_destroy(&both[0]);
    rehearsal_destroy(&both[1]);
}
END_TEST

UNIT_TESTS(a_birth_configures_only_its_own_team_again,
           mail_on_the_air_does_not_count_against_the_heir_of_its_senders_index,
           a_newborn_has_the_next_number_and_its_first_turn_in_the_next_tick, an_index_is_used_again_but_a_name_never,
           a_newborn_passes_over_the_name_of_another_entry, mail_to_a_removed_agent_earns_a_failure_wherever_it_was,
           the_world_hears_no_more_from_an_agent_that_it_has_removed,
           teammates_follow_births_and_removals_in_the_order_of_their_names,
           a_world_that_cannot_go_on_fails_the_run_with_the_cause, a_fork_at_any_tick_ends_as_the_unbroken_run,
           a_steady_population_holds_no_more_after_many_births)
