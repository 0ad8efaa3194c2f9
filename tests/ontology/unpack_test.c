#include "concepts/specimen.h"
#include "ontology/codec.h"
#include "ontology/conform.h"
#include "ontology/structs.h"
#include "ontology/unpack.h"
#include "support/full_size.h"
#include "support/garble.h"
#include "support/literal.h"

#include <muster/bind.h>

static bool encodes_as(const void *specimen, const value_t *expected)
{
    buffer_t direct = {0};
    buffer_t by_value = {0};
    codec_encode_content(&direct, (content_t){SPECIMEN_TYPE, specimen});
    codec_encode(&by_value, expected);
    bool same = bytes_equal(buffer_bytes(&direct), buffer_bytes(&by_value));
    buffer_release(&direct);
    buffer_release(&by_value);
    return same;
}

/* Each says whether the fast parser succeeded, and fails the test if it disagrees with the slow one. */
typedef bool trial_t(arena_t *arena, bytes_t encoded, int number);

static bool try_checking(arena_t *arena, bytes_t encoded, int number)
{
    unpacker_t unpacker = unpacker_checking(arena);
    const void *unpacked = unpack_content(&unpacker, SPECIMEN_TYPE, encoded);
    value_t value;
    problem_t problem = {"the contents differ"};
    if (unpacked && !(codec_decode(arena, encoded, &value, &problem) &&
                      conform(arena, SPECIMEN_TYPE, &value, "", &value, &problem) && encodes_as(unpacked, &value))) {
        ck_abort_msg("case %d: %s", number, problem.text);
    }
    return unpacked != NULL;
}

static bool try_trusting(arena_t *arena, bytes_t encoded, int number)
{
    value_t value;
    problem_t problem;
    unpacker_t unpacker = unpacker_trusting(arena);
    const void *unpacked = unpack_content(&unpacker, SPECIMEN_TYPE, encoded);
    if (!codec_decode(arena, encoded, &value, &problem)) {
        return false;
    }
    const void *bound = bind_value(arena, SPECIMEN_TYPE, &value);
    value_t lifted = lift_content(arena, (content_t){SPECIMEN_TYPE, bound});
    if (!encodes_as(bound, &lifted) || (unpacked && !encodes_as(unpacked, &lifted))) {
        ck_abort_msg("case %d differs", number);
    }
    return unpacked != NULL;
}

static void try_many(trial_t *trial)
{
    int cases = sample_or_full(40000, 4000000);
    int unpacked = 0;
    arena_t arena = {0};
    buffer_t encoded = {0};
    for (int i = 0; i < cases; i++) {
        random_t random = {.key = random_key(1, "skim", i, 0)};
        value_t value = garble_value(&random, &arena, SPECIMEN_TYPE);
        garble_encode(&random, &value, &encoded);
        unpacked += trial(&arena, (bytes_t){arena_copy(&arena, encoded.data, encoded.size), encoded.size}, i);
        arena_reset(&arena);
    }
    ck_assert_int_gt(unpacked, cases / 10);
    ck_assert_int_lt(unpacked, cases / 2);
    buffer_release(&encoded);
    arena_release(&arena);
}

START_TEST(what_a_checking_unpack_accepts_conforms_to_the_same_content)
{
    try_many(try_checking);
}
END_TEST

START_TEST(a_trusting_unpack_binds_and_a_struct_encodes_as_by_way_of_values)
{
    try_many(try_trusting);
}
END_TEST

START_TEST(few_bytes_cannot_make_it_reserve_much)
{
    enum { ITEMS = 100000 };
    const type_t list = {.kind = TYPE_LIST, .size = sizeof(collection_t), .max = ITEMS, .item = SPECIMEN_TYPE};
    arena_t arena = {0};
    buffer_t encoded = {0};
    for (size_t count = 10; count <= ITEMS; count *= ITEMS / 10) {
        buffer_clear(&encoded);
        codec_begin_list(&encoded, count);
        memset(buffer_extend(&encoded, count), UNPACK_EMPTY_MAP[0], count);
        unpacker_t unpacker = unpacker_checking(&arena);
        ck_assert((unpack_content(&unpacker, &list, buffer_bytes(&encoded)) != NULL) == (count < ITEMS));
    }
    buffer_release(&encoded);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(what_a_checking_unpack_accepts_conforms_to_the_same_content,
           a_trusting_unpack_binds_and_a_struct_encodes_as_by_way_of_values, few_bytes_cannot_make_it_reserve_much)
