#include "broker/core/done.h"
#include "broker/core/turns.h"
#include "support/parlour.h"

static bytes_t done_with(rehearsal_t *run, const char *outbox, const char *memory)
{
    wire_done_t done = {
        .outbox = literal_sent(&run->arena, outbox), .has_memory = true, .memory = literal_sent(&run->arena, memory)};
    buffer_t frame = {0};
    frame_encode(&frame, wire_done_content(&done));
    bytes_t kept = {arena_copy(&run->arena, frame.data, frame.size), frame.size};
    buffer_release(&frame);
    return kept;
}

/* Plays tick 0 by hand, with one round, and answers in the order of the digits. */
static uint64_t digest_with_arrivals(const char *order, const char *memory)
{
    rehearsal_t *run = parlour_open(PARLOUR_TRIO "limits: {rounds: 1, mailbox: 1}\nradio: {loss: 0.2}");
    bytes_t done = done_with(run, "[" NOTE_TO("all") ", " NOTE_TO("cy") "]", memory);
    broker_begin_tick(run->engine->broker);
    for (; *order; order++) {
        ck_assert_int_eq(run->engine->broker->messages, 0);
        ck_assert(broker_answer(run->engine->broker, *order - '0', done, &(problem_t){""}));
    }
    broker_advance(run->engine->broker);
    rehearsal_run(run, 2);
    uint64_t digest = muster_engine_digest(run->engine);
    rehearsal_destroy(&run);
    return digest;
}

static uint64_t digest_of(const char *scenario, const char *outbox)
{
    rehearsal_t *run = parlour_settled(scenario);
    rehearsal_say(run, "ann", outbox);
    rehearsal_run(run, 3);
    uint64_t digest = muster_engine_digest(run->engine);
    rehearsal_destroy(&run);
    return digest;
}

START_TEST(the_order_of_arrival_leaks_nowhere)
{
    const char *orders[] = {"021", "102", "120", "201", "210"};
    for (size_t i = 0; i < 5; i++) {
        ck_assert_uint_eq(digest_with_arrivals(orders[i], "{}"), digest_with_arrivals("012", "{}"));
    }
}
END_TEST

START_TEST(mail_is_in_the_order_of_the_senders_names)
{
    rehearsal_t *run = parlour_settled("agents: {zoe: &g {role: guest, settings: {greets: hub}}, Max: *g, al: *g,"
                                       " hub: {role: guest}}");
    ck_assert_str_eq(parlour_guest(run, "hub")->heard, "Max al zoe");
    ck_assert_int_eq(parlour_guest(run, "hub")->turns, 2);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_chatty_pair_cannot_stop_the_clock_and_loses_nothing)
{
    rehearsal_t *run = parlour_open("limits: {rounds: 5}\nagents: {bob: {role: guest, settings: {chatty: true}},"
                                    " ann: {role: guest, settings: {chatty: true, greets: bob}}}");
    rehearsal_run(run, 3);
    ck_assert_int_eq(run->engine->broker->tick, 3);
    ck_assert_uint_eq(run->log_count, 15);
    for (size_t i = 0; i < 15; i++) {
        const message_t *note = &run->log[i].message;
        ck_assert(note->id == (int64_t)i + 1 && note->tick * 5 + note->round == (int64_t)i);
        ck_assert_int_eq(as_note(note)->number, i);
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_agent_has_a_turn_only_for_mail_or_its_own_wish)
{
    rehearsal_t *run = parlour_settled("agents: {ann: {role: guest, settings: {nap: 4}}, bob: {role: guest}}");
    rehearsal_say(run, "bob", "[" NOTE_TO("ann") "]");
    rehearsal_run(run, 8);
    ck_assert_int_eq(parlour_guest(run, "ann")->turns, 4); /* ticks 0, 4 and 8, and the note */
    ck_assert_int_eq(parlour_guest(run, "ann")->starts, 1);
    ck_assert_int_eq(parlour_guest(run, "bob")->turns, 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_answer_beyond_a_limit_is_refused_whole)
{
    rehearsal_t *run = parlour_open(PARLOUR_TRIO "limits: {memory_bytes: 8}");
    broker_begin_tick(run->engine->broker);
    problem_t problem;
    ck_assert(!broker_answer(run->engine->broker, 0, done_with(run, "[]", "{a: bcdef}"), &problem));
    assert_contains(problem.text, "9 bytes is above the limit of 8 (limits.memory_bytes)");
    ck_assert(!broker_answer(run->engine->broker, 0, done_with(run, "[]", "[]"), &problem));
    ck_assert(!broker_answer(run->engine->broker, 0, done_with(run, "{}", "{}"), &problem));
    ck_assert(run->engine->broker->agents[0].turn == TURN_AWAITED);
    ck_assert(broker_answer(run->engine->broker, 0, done_with(run, "[]", "{a: bcde}"), &problem));
    ck_assert(run->engine->broker->agents[0].turn == TURN_ANSWERED);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_kill_in_mid_round_voids_the_turn_whether_or_not_it_was_answered)
{
    uint64_t digests[2];
    for (int answered = 0; answered < 2; answered++) {
        rehearsal_t *run = parlour_open("agents: {ann: {role: guest}}");
        broker_begin_tick(run->engine->broker);
        ck_assert(!answered || broker_answer(run->engine->broker, 0, done_with(run, "[" NOTE_TO("user") "]", "{a: 1}"),
                                             &(problem_t){""}));
        rehearsal_apply(run, "{kill: ann}");
        ck_assert(run->engine->broker->agents[0].turn == TURN_NONE);
        broker_advance(run->engine->broker);
        ck_assert(run->engine->broker->tick == 1 && run->log_count == 0 &&
                  rehearsal_memory(run, "ann")->kind == VALUE_NIL);
        digests[answered] = muster_engine_digest(run->engine);
        rehearsal_destroy(&run);
    }
    ck_assert_uint_eq(digests[0], digests[1]);
}
END_TEST

START_TEST(the_digest_follows_the_world_the_mail_and_the_memories)
{
    uint64_t plain = digest_of(PARLOUR_TRIO, "[" NOTE_TO("user") "]");
    ck_assert_uint_ne(plain, digest_of(PARLOUR_TRIO "settings: {stride: 2}", "[" NOTE_TO("user") "]"));
    ck_assert_uint_ne(
        plain,
        digest_of(PARLOUR_TRIO, "[{performative: inform, subject: note, receiver: user, content: {number: 1}}]"));
    ck_assert_uint_ne(digest_with_arrivals("012", "{starts: 1}"), digest_with_arrivals("012", "{starts: 1, x: 1}"));
}
END_TEST

START_TEST(the_seed_matters_only_through_what_is_drawn)
{
    ck_assert_uint_eq(digest_of(PARLOUR_TRIO "seed: 1", "[" NOTE_TO("all") "]"),
                      digest_of(PARLOUR_TRIO "seed: 2", "[" NOTE_TO("all") "]"));
    ck_assert_uint_ne(digest_of(PARLOUR_TRIO "seed: 1\nsettings: {dice: true}", "[]"),
                      digest_of(PARLOUR_TRIO "seed: 2\nsettings: {dice: true}", "[]"));
    ck_assert_uint_eq(digest_of("agents: {ann: {role: guest}}", "[]"),
                      digest_of("agents: {ann: {role: guest, external: true, command: [mine]}}", "[]"));
}
END_TEST

UNIT_TESTS(the_order_of_arrival_leaks_nowhere, mail_is_in_the_order_of_the_senders_names,
           a_chatty_pair_cannot_stop_the_clock_and_loses_nothing, an_agent_has_a_turn_only_for_mail_or_its_own_wish,
           an_answer_beyond_a_limit_is_refused_whole, a_kill_in_mid_round_voids_the_turn_whether_or_not_it_was_answered,
           the_digest_follows_the_world_the_mail_and_the_memories, the_seed_matters_only_through_what_is_drawn)
