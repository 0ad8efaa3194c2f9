#include "ontology/codec.h"
#include "ontology/envelope.h"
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

UNIT_TESTS(a_message_is_encoded_with_every_key, a_message_that_lacks_a_part_is_refused)
