/* The bytes follow the format table of the MessagePack specification. */
#include "ontology/codec.h"
#include "support/literal.h"

#include <muster/alloc.h>
#include <stdlib.h>

static bytes_t from_hex(arena_t *arena, const char *hex)
{
    size_t size = strlen(hex) / 2;
    char *data = arena_array(arena, size, 1);
    for (size_t i = 0; i < size; i++) {
        data[i] = (char)strtol((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
    }
    return (bytes_t){data, size};
}

static void assert_decodes(arena_t *arena, const char *hex, const char *yaml)
{
    value_t value;
    ck_assert_msg(codec_decode(arena, from_hex(arena, hex), &value, &(problem_t){""}), "%s is refused", hex);
    assert_value(&value, yaml);
}

START_TEST(a_value_takes_its_shortest_form_and_no_prefix_of_it_is_read)
{
    static const char *const cases[][2] = {
        {"c0", "null"},
        {"c2", "false"},
        {"c3", "true"},
        {"7f", "127"},
        {"cc80", "128"},
        {"cd0100", "256"},
        {"ce00010000", "65536"},
        {"cf7fffffffffffffff", "9223372036854775807"},
        {"e0", "-32"},
        {"d0df", "-33"},
        {"d1ff7f", "-129"},
        {"d2ffff7fff", "-32769"},
        {"d38000000000000000", "-9223372036854775808"},
        {"cb3ff8000000000000", "1.5"},
        {"cb3ff0000000000000", "1.0"},
        {"a0", "''"},
        {"a2c3a9", "\"\\u00e9\""},
        {"920190", "[1, []]"},
        {"82a16201a16180", "{b: 1, a: {}}"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_decodes(&arena, cases[i][0], cases[i][1]);
        bytes_t expected = from_hex(&arena, cases[i][0]);
        value_t value = literal_sent(&arena, cases[i][1]);
        buffer_t encoded = {0};
        codec_encode(&encoded, &value);
        ck_assert_msg(bytes_equal(buffer_bytes(&encoded), expected), "%s is not %s", cases[i][1], cases[i][0]);
        buffer_release(&encoded);
        while (expected.size-- > 0) {
            ck_assert(!codec_decode(&arena, expected, &value, &(problem_t){""}));
        }
    }
    arena_release(&arena);
}
END_TEST

START_TEST(longer_forms_are_read_too)
{
    arena_t arena = {0};
    assert_decodes(&arena, "d30000000000000001", "1");
    assert_decodes(&arena, "ca3fc00000", "1.5");
    assert_decodes(&arena, "db0000000161", "a");
    assert_decodes(&arena, "dc000101", "[1]");
    assert_decodes(&arena, "df00000001d9016101", "{a: 1}");
    value_t value;
    ck_assert(codec_decode(&arena, from_hex(&arena, "c40200ff"), &value, &(problem_t){""}));
    ck_assert(value.kind == VALUE_BYTES && value.count == 2 && memcmp(value.text, "\0\xff", 2) == 0);
    arena_release(&arena);
}
END_TEST

START_TEST(what_is_unsound_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"c1", "invalid byte"},
        {"0101", "bytes follow"},
        {"ddffffffff", "announces more"},
        {"dfffffffff", "announces more"},
        {"cf8000000000000000", "63 bits"},
        {"a1ff", "not UTF-8"},
        {"a100", "zero byte"},
        {"810101", "key is not a string"},
        {"82a16101a16102", "\"a\" is given twice"},
        {"d40100", "extension"},
        {"91919191919191919191919191919191919191919191919191919191919191919101", "nested more than 32"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem_t problem;
        ck_assert(!codec_decode(&arena, from_hex(&arena, cases[i][0]), &(value_t){0}, &problem));
        assert_contains(problem.text, cases[i][1]);
    }
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_value_takes_its_shortest_form_and_no_prefix_of_it_is_read, longer_forms_are_read_too,
           what_is_unsound_is_refused_with_its_cause)
