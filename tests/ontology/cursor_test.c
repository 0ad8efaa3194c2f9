#include "ontology/codec.h"
#include "ontology/cursor.h"
#include "support/literal.h"
#include "support/unit.h"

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

UNIT_TESTS(values_are_counted_and_text_is_skipped)
