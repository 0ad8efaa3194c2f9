#include "support/parlour.h"

#include <stdio.h>

/* On its percept an agent notes the world's count, adds one to it, and greets whom its settings name. */
static void count_up(muster_turn_t *turn, const muster_message_t *message)
{
    const guest_settings_t *settings = turn->config->own_settings;
    ((guest_memory_t *)turn->memory)->heard_at = as_count(message)->total;
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, note_content(&(note_t){1}));
    if (settings->greets) {
        muster_send(turn, MUSTER_INFORM, settings->greets, NULL, note_content(&(note_t){0}));
    }
}

static void hear(muster_turn_t *turn, const muster_message_t *message)
{
    ((guest_memory_t *)turn->memory)->notes++;
    if (((const guest_settings_t *)turn->config->own_settings)->chatty) {
        muster_reply(turn, message, MUSTER_INFORM, message->content);
    }
}

static const muster_role_t counter = {
    .own_settings = GUEST_SETTINGS_TYPE,
    .memory = GUEST_MEMORY_TYPE,
    .handlers =
        (const muster_handler_t[]){{MUSTER_INFORM, COUNT_TYPE, count_up}, {MUSTER_INFORM, NOTE_TYPE, hear}, {0}},
    .is_thread_safe = true};

static world_t world;

static rehearsal_t *open_with(activation_t activation, const char *rest)
{
    static const world_role_t roles[] = {
        {"sheep", GUEST_SETTINGS_TYPE, COUNT_TYPE}, {"guest", GUEST_SETTINGS_TYPE, COUNT_TYPE}, {0}};
    world = parlour_world;
    world.roles = roles;
    world.stage.activation = activation;
    char text[1024];
    snprintf(text, sizeof text, PARLOUR_HEAD "settings: {stride: 0}\n%s", rest);
    return rehearsal_new(&world, (muster_engine_player_t[]){{"all", &counter}, {0}}, text);
}

/* Its place in the last tick's order, since each agent before it has added one. */
static int64_t place_of(rehearsal_t *run, const char *agent, int64_t count)
{
    return parlour_guest(run, agent)->heard_at - (muster_engine_tick(run->engine) - 1) * count;
}

START_TEST(simultaneous_agents_all_sense_the_same_state_from_their_first_tick)
{
    rehearsal_t *run = open_with(ACTIVATION_SIMULTANEOUS, PARLOUR_TRIO);
    rehearsal_run(run, 2);
    ck_assert(place_of(run, "ann", 3) == 0 && place_of(run, "bob", 3) == 0 && place_of(run, "cy", 3) == 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(each_agent_senses_what_those_before_it_did_and_every_order_is_as_likely)
{
    enum { TICKS = 1200 };
    rehearsal_t *run = open_with(ACTIVATION_RANDOM, PARLOUR_TRIO);
    double seen[3][3] = {0};
    for (int i = 0; i < TICKS; i++) {
        rehearsal_run(run, 1);
        int64_t places[] = {place_of(run, "ann", 3), place_of(run, "bob", 3), place_of(run, "cy", 3)};
        if ((1 << places[0] | 1 << places[1] | 1 << places[2]) != 7) {
            ck_abort_msg("tick %d is no order", i);
        }
        seen[places[0]][places[1]]++;
    }
    double chi_square = 0;
    for (int i = 0; i < 9; i++) {
        double off = seen[i / 3][i % 3] - TICKS / 6.0;
        chi_square += i / 3 == i % 3 ? 0 : off * off / (TICKS / 6.0);
    }
    ck_assert_double_lt(chi_square, 20.52); /* five degrees of freedom, at 0.1% */
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(by_role_the_worlds_first_role_acts_first)
{
    rehearsal_t *run =
        open_with(ACTIVATION_RANDOM_BY_ROLE, "agents: {a: {role: guest, count: 2}, z: {role: sheep, count: 2}}");
    int64_t firsts = 0;
    for (int i = 0; i < 40; i++) {
        rehearsal_run(run, 1);
        ck_assert_int_eq(place_of(run, "z-1", 4) + place_of(run, "z-2", 4), 0 + 1);
        firsts += place_of(run, "z-1", 4) == 0;
    }
    ck_assert(firsts > 0 && firsts < 40);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_message_between_agents_is_read_before_the_next_one_senses)
{
    rehearsal_t *run =
        open_with(ACTIVATION_RANDOM, "agents: {ann: {role: guest, settings: {greets: bob}},"
                                     " bob: {role: guest, settings: {chatty: true}}, cy: {role: guest}}");
    rehearsal_run(run, 20);
    ck_assert_uint_eq(rehearsal_count(run, "bob", "inform", "note"), 20);
    for (size_t i = 0; i < run->log_count; i++) {
        const message_t *message = &run->log[i].message;
        if (strcmp(message->sender, "ann") == 0 && strcmp(message->receiver, "bob") == 0) {
            ck_assert_str_eq(run->log[i + 1].message.sender, "bob");
            ck_assert_int_eq(run->log[i + 1].message.in_reply_to, message->id);
        }
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_endless_talk_keeps_nobody_from_acting_and_survives_a_snapshot)
{
    rehearsal_t *run = open_with(ACTIVATION_RANDOM, "limits: {rounds: 4}\nagents: {cy: {role: guest, count: 5},"
                                                    " ann: {role: guest, settings: {greets: bob, chatty: true}},"
                                                    " bob: {role: guest, settings: {chatty: true}}}");
    rehearsal_run(run, 5);
    ck_assert_int_eq(rehearsal_tally(run, "total"), 5L * 7);
    rehearsal_t *both[] = {run, rehearsal_fork(run)};
    for (size_t i = 0; i < 2; i++) {
        rehearsal_say(both[i], "cy-1", "[" NOTE_TO("cy-2") "]");
        rehearsal_apply(both[i], "{kill: cy-3}");
        rehearsal_run(both[i], 5);
    }
    ck_assert_int_eq(rehearsal_tally(run, "total"), 5 * 7 + 5 * 6);
    ck_assert_uint_eq(muster_engine_digest(both[0]->engine), muster_engine_digest(both[1]->engine));
    rehearsal_destroy(&both[0]);
    rehearsal_destroy(&both[1]);
}
END_TEST

UNIT_TESTS(simultaneous_agents_all_sense_the_same_state_from_their_first_tick,
           each_agent_senses_what_those_before_it_did_and_every_order_is_as_likely,
           by_role_the_worlds_first_role_acts_first, a_message_between_agents_is_read_before_the_next_one_senses,
           an_endless_talk_keeps_nobody_from_acting_and_survives_a_snapshot)
