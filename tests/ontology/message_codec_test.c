#include "ontology/codec.h"
#include "ontology/message_codec.h"
#include "support/literal.h"

static const char whole[] = "{id: 7, tick: 2, round: 1, performative: query-ref, sender: ann, receiver: all,"
                            " conversation: c, in_reply_to: null, subject: note, content: {number: 3}}";

START_TEST(a_message_is_encoded_with_every_key)
{
    arena_t arena = {0};
    value_t value = literal_sent(&arena, whole);
    message_t message;
    problem_t problem;
    ck_assert(message_read(&value, &message, &problem));
    ck_assert_int_eq(message.performative, MUSTER_QUERY_REF);
    buffer_t out = {0};
    message_encode(&out, &message);
    ck_assert(codec_decode(&arena, buffer_bytes(&out), &value, &problem));
    assert_value(&value, whole);
    message_t reply = message_reply(&message, MUSTER_INFORM, (content_t){0});
    ck_assert(reply.in_reply_to == 7 && strcmp(reply.receiver, "ann") == 0 && strcmp(reply.conversation, "c") == 0);
    buffer_release(&out);
    arena_release(&arena);
}
END_TEST

START_TEST(a_message_that_lacks_a_part_is_refused)
{
    const char *parts[] = {"performative", "sender", "receiver", "subject", "content"};
    arena_t arena = {0};
    for (size_t i = 0; i < 5; i++) {
        value_t value = value_without(&arena, literal_sent(&arena, whole), parts[i]);
        problem_t problem;
        ck_assert(!message_read(&value, &(message_t){0}, &problem));
        assert_contains(problem.text, parts[i]);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(a_heading_is_copied_only_from_a_message_that_has_the_same)
{
    static const char *const changes[][2] = {
        {"id", "8"},          {"tick", "3"},        {"round", "2"},           {"performative", "inform"},
        {"sender", "bob"},    {"receiver", "cy"},   {"conversation", "null"}, {"conversation", "d"},
        {"in_reply_to", "5"}, {"subject", "count"}, {"content", "{}"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        value_t first = literal_sent(&arena, whole);
        value_t values[] = {first, value_with(&arena, first, changes[i][0], literal_sent(&arena, changes[i][1])),
                            first};
        message_t messages[3];
        message_run_t run = {0};
        buffer_t out = {0};
        buffer_t expected = {0};
        for (size_t j = 0; j < 3; j++) {
            ck_assert(message_read(&values[j], &messages[j], &(problem_t){""}));
            message_encode_next(&out, &messages[j], &run);
            codec_encode(&expected, &values[j]);
        }
        ck_assert_msg(bytes_equal(buffer_bytes(&out), buffer_bytes(&expected)), "%s", changes[i][0]);
        buffer_release(&out);
        buffer_release(&expected);
    }
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_heading_is_copied_only_from_a_message_that_has_the_same, a_message_is_encoded_with_every_key,
           a_message_that_lacks_a_part_is_refused)
