#include "broker/core/turns.h"
#include "ontology/codec.h"
#include "support/full_size.h"
#include "support/garble.h"
#include "support/parlour.h"

#include <muster/alloc.h>

#define MOSTLY_FIRST(random, choices) (choices)[random_below(random, 5) ? 0 : random_below(random, COUNT_OF(choices))]

static bool has_text_keys(const value_t *value)
{
    for (size_t i = 0; value->kind == VALUE_MAP && i < value->count; i++) {
        if (value->items[2 * i].kind != VALUE_STRING) {
            return false;
        }
    }
    return value->kind == VALUE_MAP;
}

static value_t some_message(random_t *random, arena_t *arena)
{
    static const char *const performatives[] = {"inform", "request", "INFORM", "cfp", "shout"};
    static const char *const receivers[] = {"environment", "bob", "team:red", "nobody"};
    static const char *const subjects[] = {"note", "count", "guest-memory", "unheard-of"};
    value_t message = garble_value(random, arena, WIRE_OUTGOING_TYPE);
    if (message.kind == VALUE_MAP && !has_text_keys(&message)) {
        return message;
    }
    message = value_with(arena, message, "performative", value_string(MOSTLY_FIRST(random, performatives)));
    message = value_with(arena, message, "receiver", value_string(MOSTLY_FIRST(random, receivers)));
    message = value_with(arena, message, "subject", value_string(MOSTLY_FIRST(random, subjects)));
    return value_with(arena, message, "content", garble_value(random, arena, NOTE_TYPE));
}

static value_t some_done(random_t *random, arena_t *arena, const broker_t *broker)
{
    const type_t memory = {.kind = TYPE_MAP, .item = &(type_t){.kind = TYPE_ANY}};
    value_t *outbox = ARENA_NEW(arena, value_t, 3);
    for (size_t i = 0; i < 3; i++) {
        bool is_burst = i > 0 && has_text_keys(&outbox[i - 1]) && random_below(random, 2);
        outbox[i] = is_burst ? value_with(arena, outbox[i - 1], "content", garble_value(random, arena, NOTE_TYPE))
                             : some_message(random, arena);
    }
    value_t done = literal_sent(arena, "{frame: done, epoch: 1}");
    done = value_with(arena, done, "tick", value_int(broker->tick - (random_below(random, 20) == 0)));
    done = value_with(arena, done, "round", value_int(broker->round));
    done = value_with(arena, done, "outbox", value_list(outbox, random_below(random, 4)));
    done = value_with(arena, done, "wake", value_int((int64_t)random_below(random, 12) - 2));
    return random_below(random, 2) ? value_with(arena, done, "memory", garble_value(random, arena, &memory)) : done;
}

/* Ann has the first answer of a tick, and all others are empty. */
static void finish_tick(broker_t *broker)
{
    while (broker->phase != BROKER_RESTING) {
        for (size_t i = 0; i < broker->called.count; i++) {
            if (broker->agents[broker->called.items[i]].turn == TURN_AWAITED) {
                broker_accept(broker, broker->called.items[i], &(response_t){0});
            }
        }
        broker_advance(broker);
    }
}

static bool answer_the_long_way(broker_t *broker, bytes_t encoded, problem_t *problem)
{
    frame_t frame;
    const wire_done_t *done =
        frame_decode(&broker->scratch, encoded, &frame, problem) && frame_is(&frame, WIRE_DONE_TYPE)
            ? turns_read_done(&broker->scratch, &frame, problem)
            : NULL;
    return done && done->epoch == 1 && done->tick == broker->tick && done->round == broker->round &&
           broker_answer(broker, 0, done, problem);
}

START_TEST(a_unpacked_answer_has_the_effect_of_a_decoded_one)
{
    rehearsal_t *runs[2];
    for (size_t i = 0; i < 2; i++) {
        runs[i] = parlour_open(PARLOUR_TRIO "limits: {outbox: 2, memory_bytes: 16}");
        runs[i]->engine->broker->observer = (observer_t){0};
    }
    broker_t *quick = runs[0]->engine->broker;
    broker_t *thorough = runs[1]->engine->broker;
    int cases = sample_or_full(20000, 1000000);
    arena_t arena = {0};
    buffer_t encoded = {0};
    for (int i = 0; i < cases; i++, arena_reset(&arena)) {
        for (size_t j = 0; j < 2 && runs[j]->engine->broker->phase == BROKER_RESTING; j++) {
            runs[j]->engine->broker->agents[0].wake = 0;
            timers_note(&runs[j]->engine->broker->alarms, 0, 0);
            broker_begin_tick(runs[j]->engine->broker);
        }
        random_t random = {.key = random_key(1, "turns", i, 0)};
        value_t done = some_done(&random, &arena, quick);
        garble_encode(&random, &done, &encoded);
        response_t response;
        if (!turns_unpack_done(quick, 0, 1, buffer_bytes(&encoded), &response)) {
            quick->agents[0].outbox_unpacked = false;
            continue;
        }
        broker_accept(quick, 0, &response);
        problem_t problem = {"the runs differ"};
        bool accepted = answer_the_long_way(thorough, buffer_bytes(&encoded), &problem);
        finish_tick(quick);
        finish_tick(thorough);
        if (!accepted || quick->digest != thorough->digest || quick->agents[0].wake != thorough->agents[0].wake) {
            ck_abort_msg("case %d: %s", i, problem.text);
        }
    }
    ck_assert_int_gt(quick->tick, cases / 10);
    ck_assert_int_gt(quick->messages, cases / 50);
    buffer_release(&encoded);
    arena_release(&arena);
    rehearsal_destroy(&runs[0]);
    rehearsal_destroy(&runs[1]);
}
END_TEST

START_TEST(an_unreadable_answer_takes_no_room)
{
    rehearsal_t *run = parlour_open(PARLOUR_TRIO);
    broker_t *broker = run->engine->broker;
    broker_begin_tick(broker);
    arena_t arena = {0};
    value_t done = literal_sent(&arena, "{frame: done, epoch: 1, tick: 0, round: 0, outbox: "
                                        "[{performative: request, receiver: bob, subject: ping}]}");
    buffer_t encoded = {0};
    codec_encode(&encoded, &done);
    buffer_add(&encoded, "trailing");
    const char *tops[3];
    for (size_t i = 0; i < COUNT_OF(tops); i++) {
        tops[i] = arena_array(&broker->scratch, 0, 1);
        ck_assert(!turns_unpack_done(broker, 0, 1, buffer_bytes(&encoded), &(response_t){0}));
    }
    ck_assert_ptr_eq(tops[0], tops[1]);
    ck_assert_ptr_eq(tops[1], tops[2]);
    buffer_release(&encoded);
    arena_release(&arena);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_unpacked_answer_has_the_effect_of_a_decoded_one, an_unreadable_answer_takes_no_room)
