/* A loaded agent against the same role behind frames, as in a process. */
#include "broker/core/turns.h"
#include "support/parlour.h"

#include <math.h>

/* As in a role that was built against another ontology. */
static const type_t any_real = {.kind = TYPE_REAL, .size = sizeof(double), .min = -HUGE_VAL, .max = HUGE_VAL};
static const field_t real_number[] = {{{VALUE_STRING, 6, .text = "number"}, "", &any_real}};
static const type_t real_note = {
    .kind = TYPE_RECORD, .name = "note", .size = sizeof(double), .fields = real_number, .count = 1};
static const type_t rumour = {
    .kind = TYPE_RECORD, .name = "rumour", .size = sizeof(double), .fields = real_number, .count = 1};

static void blunder(muster_turn_t *turn)
{
    static const char *const receivers[] = {"ann", "bob", "all", "team:red", "environment", "user", "nobody", "", NULL};
    static const char *const conversations[] = {NULL, NULL, "talk", ""};
    static const performative_t performatives[] = {MUSTER_INFORM, MUSTER_INFORM, MUSTER_REQUEST, MUSTER_CFP,
                                                   MUSTER_FAILURE};
    random_t *random = &turn->random;
    const content_t contents[] = {
        note_content(&(note_t){3}),
        note_content(&(note_t){-1}),
        {&real_note, &(double){2}},
        {&real_note, &(double){2.5}},
        {&real_note, &(double){NAN}},
        {&rumour, &(double){1}},
        ping_content(&(ping_t){NULL}),
        ping_content(&(ping_t){"é"}),
        report_content(&(report_t){"no name", 1}),
        report_content(&(report_t){"sum", 1, (report_mode_t)7}),
    };
    for (uint64_t i = turn->round < 2 ? random_below(random, 6) : 0; i > 0; i--) {
        muster_send(turn, performatives[random_below(random, COUNT_OF(performatives))],
                    receivers[random_below(random, COUNT_OF(receivers))],
                    conversations[random_below(random, COUNT_OF(conversations))],
                    contents[random_below(random, COUNT_OF(contents))]);
    }
    muster_wake_at(turn, turn->tick + 1);
}

/* It also spoils what it was given, which must harm no other reader. */
static void add_up(muster_turn_t *turn, const muster_message_t *message)
{
    ((guest_memory_t *)turn->memory)->notes += as_note(message)->number + message->id;
    ((note_t *)message->content.data)->number = 99;
}

static void add_up_reals(muster_turn_t *turn, const muster_message_t *message)
{
    ((guest_memory_t *)turn->memory)->turns += (int64_t) * (const double *)message->content.data;
}

static const muster_role_t blunderer = {
    .memory = GUEST_MEMORY_TYPE,
    .handlers =
        (const muster_handler_t[]){{MUSTER_INFORM, NOTE_TYPE, add_up}, {MUSTER_REQUEST, &real_note, add_up_reals}, {0}},
    .act = blunder};

static rehearsal_t *open_with(const muster_role_t *role)
{
    return rehearsal_new(&parlour_world, (muster_engine_player_t[]){{"all", role}, {0}},
                         PARLOUR_HEAD PARLOUR_TRIO "limits: {outbox: 4, memory_bytes: 200}");
}

START_TEST(whatever_a_role_sends_has_the_effect_that_it_has_from_a_process)
{
    rehearsal_t *loaded = open_with(&blunderer);
    rehearsal_t *framed = open_with(NULL);
    broker_t *broker = framed->engine->broker;
    for (int tick = 0; tick < 300; tick++) {
        for (broker_begin_tick(broker); broker->phase != BROKER_RESTING; broker_advance(broker)) {
            for (size_t i = 0; i < broker->called.count; i++) {
                parlour_answer_in_frames(broker, broker->called.items[i], &blunderer);
            }
        }
    }
    rehearsal_run(loaded, 300);
    ck_assert_uint_eq(muster_engine_digest(loaded->engine), muster_engine_digest(framed->engine));
    ck_assert_uint_eq(loaded->engine->broker->faults.count, broker->faults.count);
    ck_assert_uint_eq(loaded->log_count, framed->log_count);
    for (size_t i = 0; i < loaded->log_count; i++) {
        ck_assert(value_equal(&loaded->log[i].notes, &framed->log[i].notes));
    }
    ck_assert_int_gt(broker->ill_typed, 1000);
    ck_assert(parlour_guest(loaded, "bob")->notes > 0 && parlour_guest(loaded, "bob")->turns > 0);
    rehearsal_destroy(&loaded);
    rehearsal_destroy(&framed);
}
END_TEST

static void send_bad_text(muster_turn_t *turn)
{
    muster_send(turn, MUSTER_INFORM, "bob", NULL, ping_content(&(ping_t){"\xff"}));
}

static void keep_bad_text(muster_turn_t *turn)
{
    ((guest_memory_t *)turn->memory)->heard = "\xff";
}

static void keep_too_much(muster_turn_t *turn)
{
    ((guest_memory_t *)turn->memory)->heard = arena_format(turn->arena, "%200s", "");
}

static void send_too_much(muster_turn_t *turn)
{
    ping_t ping = {arena_format(turn->arena, "%60000s", "")};
    for (int i = 0; i < 80; i++) {
        muster_send(turn, MUSTER_INFORM, "bob", NULL, ping_content(&ping));
    }
}

START_TEST(an_answer_that_a_process_could_not_give_is_refused)
{
    static const struct {
        void (*act)(muster_turn_t *turn);
        const char *cause;
    } cases[] = {{send_bad_text, "UTF-8"},
                 {keep_bad_text, "UTF-8"},
                 {keep_too_much, "limits.memory_bytes"},
                 {send_too_much, "a frame has at most"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        muster_role_t role = {.memory = GUEST_MEMORY_TYPE, .act = cases[i].act};
        rehearsal_t *run = open_with(&role);
        problem_t problem;
        ck_assert(!muster_engine_step(run->engine, 1, &problem));
        assert_contains(problem.text, "ann failed in tick 0: its answer is invalid");
        assert_contains(problem.text, cases[i].cause);
        rehearsal_destroy(&run);
    }
}
END_TEST

static void spoil_count(muster_turn_t *turn, const muster_message_t *message)
{
    (void)turn;
    ((count_t *)message->content.data)->total = 99;
}

/* An answer is dropped if its agent is killed in that round, or if its entry must move to processes. */
START_TEST(a_role_cannot_spoil_a_turn_that_may_be_given_again)
{
    const muster_role_t role = {.memory = GUEST_MEMORY_TYPE,
                                .handlers = (const muster_handler_t[]){
                                    {MUSTER_INFORM, NOTE_TYPE, add_up}, {MUSTER_INFORM, COUNT_TYPE, spoil_count}, {0}}};
    rehearsal_t *run = open_with(&role);
    rehearsal_tell(run, "ann", "subscribe", "subscription", "{topic: count}");
    rehearsal_apply(run, "{kill: ann}");
    rehearsal_say(run, "bob", "[" NOTE_TO("ann") "]");
    rehearsal_apply(run, "{restart: ann}");
    broker_t *broker = run->engine->broker;
    broker_begin_tick(broker);
    turn_input_t input = turns_input(broker, 0);
    ck_assert_uint_eq(input.inbox_count, 2);
    buffer_t before = {0};
    buffer_t after = {0};
    turns_write_turn(&input, 1, TURN_PLAIN, &before);
    ck_assert(players_answer(&run->engine->players, broker, &broker->called, &(problem_t){""}) == NOBODY);
    turns_write_turn(&input, 1, TURN_PLAIN, &after);
    ck_assert(bytes_equal(buffer_bytes(&before), buffer_bytes(&after)));
    buffer_release(&before);
    buffer_release(&after);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_role_cannot_spoil_a_turn_that_may_be_given_again,
           whatever_a_role_sends_has_the_effect_that_it_has_from_a_process,
           an_answer_that_a_process_could_not_give_is_refused)
