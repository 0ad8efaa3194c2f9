#include "ontology/codec.h"
#include "ontology/conform.h"
#include "ontology/cursor.h"
#include "support/full_size.h"
#include "support/garble.h"
#include "support/literal.h"
#include "support/unit.h"

static bool slow_parser_accepts(arena_t *arena, bytes_t encoded)
{
    value_t value;
    problem_t problem;
    if (!codec_decode(arena, encoded, &value, &problem) || value.kind != VALUE_MAP ||
        !conform_untyped(&value, "", &problem)) {
        return false;
    }
    buffer_t again = {0};
    codec_encode(&again, &value);
    bool same = bytes_equal(buffer_bytes(&again), encoded);
    buffer_release(&again);
    return same;
}

START_TEST(a_map_is_canonical_when_it_is_sound_and_encodes_to_itself)
{
    const type_t map = {.kind = TYPE_MAP, .item = &(type_t){.kind = TYPE_ANY}};
    int cases = sample_or_full(60000, 6000000);
    int canonical = 0;
    arena_t arena = {0};
    buffer_t encoded = {0};
    for (int i = 0; i < cases; i++) {
        random_t random = {.key = random_key(1, "cursor", i, 0)};
        value_t value = garble_value(&random, &arena, &map);
        garble_encode(&random, &value, &encoded);
        bool found = cursor_finds_canonical_map(buffer_bytes(&encoded));
        if (found != slow_parser_accepts(&arena, buffer_bytes(&encoded))) {
            ck_abort_msg("case %d is%s taken for canonical", i, found ? "" : " not");
        }
        canonical += found;
        arena_reset(&arena);
    }
    ck_assert_int_gt(canonical, cases / 10);
    buffer_release(&encoded);
    arena_release(&arena);
}
END_TEST

START_TEST(a_map_that_is_nested_too_deep_is_not_canonical)
{
    buffer_t encoded = {0};
    for (int depth = 0; depth <= TYPE_MAX_DEPTH; depth++) {
        buffer_add(&encoded, "\x81\xA1k");
    }
    buffer_add(&encoded, "\1");
    ck_assert(!cursor_finds_canonical_map(buffer_bytes(&encoded)));
    buffer_release(&encoded);
}
END_TEST

START_TEST(values_are_counted_and_text_is_skipped)
{
    arena_t arena = {0};
    buffer_t encoded = {0};
    value_t value =
        literal_sent(&arena, "{a: [1, -100, 70000, 2.5, ~], b: {c: ééééééééééééééééééé}, d: [é, -9999999999]}");
    value = value_with(&arena, value, "e", value_bytes((bytes_t){"\xdd\xff\xff\xff\xff", 5}));
    value = value_with(&arena, value, "f", value_list(ARENA_NEW(&arena, value_t, 300), 300));
    codec_encode(&encoded, &value);
    ck_assert_uint_eq(cursor_count_values(buffer_bytes(&encoded)), 10 + 5 + 2 + 2 + 300);
    encoded.size--; /* the last list now announces more than follows */
    ck_assert_uint_ge(cursor_count_values(buffer_bytes(&encoded)), 10 + 5 + 2 + 2 + 300);
    buffer_release(&encoded);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(values_are_counted_and_text_is_skipped, a_map_is_canonical_when_it_is_sound_and_encodes_to_itself,
           a_map_that_is_nested_too_deep_is_not_canonical)
