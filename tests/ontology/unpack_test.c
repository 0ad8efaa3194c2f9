#include "concepts/specimen.h"
#include "ontology/codec.h"
#include "ontology/content.h"
#include "ontology/structs.h"
#include "ontology/unpack.h"
#include "ontology/vocabulary.h"
#include "support/full_size.h"
#include "support/garble.h"
#include "support/literal.h"

#include <muster/alloc.h>
#include <muster/bind.h>

static bytes_t encode(arena_t *arena, value_t value)
{
    buffer_t out = {0};
    codec_encode(&out, &value);
    bytes_t kept = {arena_copy(arena, out.data, out.size), out.size};
    buffer_release(&out);
    return kept;
}

static const void *unpack_checked(arena_t *arena, const type_t *type, bytes_t encoded, const char *place,
                                  problem_t *problem)
{
    unpacker_t unpacker;
    unpacker_begin(&unpacker, arena, encoded, UNPACK_STRICT, problem);
    content_t read = {type, unpack_next(&unpacker, type, place)};
    return read.data && cursor_left(&unpacker.cursor) == 0 && content_check(read, place, NULL, problem) ? read.data
                                                                                                        : NULL;
}

static bool is_same_struct(arena_t *arena, content_t content, const void *expected)
{
    buffer_t direct = {0};
    codec_encode_content(&direct, content);
    content_t reference = {content.type, expected};
    bool same = bytes_equal(buffer_bytes(&direct), encode(arena, lift_content(arena, reference))) &&
                content_measure(content).hash == content_measure(reference).hash;
    buffer_release(&direct);
    return same;
}

/* The reference is the way through values. Says whether the bytes are accepted. */
static bool try_bytes(arena_t *arena, const type_t *type, bytes_t encoded, int number)
{
    value_t value;
    problem_t problem = {"the structs differ"};
    bool is_decoded = codec_decode(arena, encoded, &value, &problem);
    const void *expected = is_decoded ? bind_checked(arena, type, &value, "", &problem) : NULL;
    const void *checked = unpack_checked(arena, type, encoded, "", &problem);
    if (!checked != !expected || (checked && !is_same_struct(arena, (content_t){type, checked}, expected))) {
        ck_abort_msg("case %d: %s", number, problem.text);
    }
    const void *lenient = unpack_content(arena, type, encoded, &problem);
    if (is_decoded &&
        !(lenient && is_same_struct(arena, (content_t){type, lenient}, bind_value(arena, type, &value)))) {
        ck_abort_msg("case %d, leniently: %s", number, problem.text);
    }
    return checked != NULL;
}

START_TEST(bytes_give_the_struct_that_their_value_gives)
{
    const type_t *const types[] = {SPECIMEN_TYPE, SPECIMEN_TYPE, PADDED_TYPE, SERIES_TYPE};
    int cases = sample_or_full(60000, 4000000);
    int accepted = 0;
    arena_t arena = {0};
    buffer_t encoded = {0};
    for (int i = 0; i < cases; i++) {
        const type_t *type = types[(size_t)i % COUNT_OF(types)];
        random_t random = {.key = random_key(1, "unpack", i, 0)};
        value_t value = garble_value(&random, &arena, type);
        garble_encode(&random, &value, &encoded);
        accepted += try_bytes(&arena, type, (bytes_t){arena_copy(&arena, encoded.data, encoded.size), encoded.size}, i);
        arena_reset(&arena);
    }
    ck_assert_int_gt(accepted, cases / 10);
    ck_assert_int_lt(accepted, cases * 2 / 3);
    buffer_release(&encoded);
    arena_release(&arena);
}
END_TEST

START_TEST(one_mistake_earns_the_same_words_in_bytes_and_in_a_value)
{
    static const char *const cases[][2] = {
        {"[]", "it: expected a map, not a list"},
        {"{flag: 1}", "it.flag: expected true or false, not 1"},
        {"{weight: 2}", "it.weight: 2 is above the maximum of 1"},
        {"{weight: x}", "it.weight: expected a finite number, not x"},
        {"{label: fives}", "it.label: 5 bytes is above the maximum of 4"},
        {"{who: 'a b'}", "it.who: expected a name (up to 64 ASCII letters, digits, \"-\" and \"_\"), not \"a b\""},
        {"{shade: Dark}", "it.shade: expected light or dark, not Dark"},
        {"{at: [1, 2]}", "it.at: expected three numbers, [x, y, z]"},
        {"{spot: [1, true]}", "it.spot: expected a finite number, not true"},
        {"{parts: [{size: 1.0}, {size: 1.5}]}", "it.parts.1.size: expected a whole number, not 1.5"},
        {"{parts: [{size: null}]}", "it.parts.0: \"size\" is missing"},
        {"{parts: [null]}", "it.parts.0: \"size\" is missing"},
        {"{parts: [{size: 1}, {size: 1}, {size: 1}]}", "it.parts: 3 items is above the maximum of 2"},
        {"{scores: {a: 1, b: null}}", "it.scores.b: expected a whole number, not null"},
        {"{blob: four}", "it.blob: 4 bytes is above the maximum of 3"},
        {"{source: {path: x}}",
         "it.source: expected a file's path and content (a path alone is read only as a run starts), not a map"},
        {"{wieght: 1}", "it: unknown key \"wieght\" (did you mean \"weight\"?)"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem_t problem;
        value_t value = literal_sent(&arena, cases[i][0]);
        ck_assert_ptr_null(unpack_checked(&arena, SPECIMEN_TYPE, encode(&arena, value), "it", &problem));
        ck_assert_str_eq(problem.text, cases[i][1]);
        ck_assert_ptr_null(bind_checked(&arena, SPECIMEN_TYPE, &value, "it", &problem));
        ck_assert_str_eq(problem.text, cases[i][1]);
    }
    arena_release(&arena);
}
END_TEST

static const type_t *define(arena_t *arena, const char *concepts)
{
    problem_t problem;
    file_t file = {"own.yaml", bytes_of_string(arena_format(arena, "version: 1\nconcepts:\n%s", concepts))};
    const vocabulary_t *own = vocabulary_read(arena, file, &(ontology_t){0}, &problem);
    ck_assert_msg(own, "%s", problem.text);
    return own->types[own->count - 1];
}

START_TEST(the_widest_concept_is_read_backwards_and_the_deepest_whole)
{
    arena_t arena = {0};
    const char *wide = " wide:\n  fields:\n";
    value_t backwards = {0};
    for (int i = 0; i < VOCABULARY_MAX_FIELDS; i++) {
        wide = arena_format(&arena, "%s   a-key-of-more-than-thirty-one-letters-%d: int\n", wide, i);
        backwards =
            value_with(&arena, backwards,
                       arena_format(&arena, "a-key-of-more-than-thirty-one-letters-%d", VOCABULARY_MAX_FIELDS - 1 - i),
                       value_int(i));
    }
    ck_assert(try_bytes(&arena, define(&arena, wide), encode(&arena, backwards), 0));
    const char *deep = " c0: {fields: {a: int}}\n";
    value_t nested = value_with(&arena, (value_t){0}, "a", value_int(7));
    for (int i = 1; i < TYPE_MAX_DEPTH; i++) {
        deep = arena_format(&arena, "%s c%d: {fields: {a: c%d}}\n", deep, i, i - 1);
        nested = value_with(&arena, (value_t){0}, "a", nested);
    }
    ck_assert(try_bytes(&arena, define(&arena, deep), encode(&arena, nested), 1));
    arena_release(&arena);
}
END_TEST

START_TEST(a_name_that_a_huge_map_has_twice_is_found_in_time)
{
    enum { NAMES = 200000 };
    arena_t arena = {0};
    value_t *entries = ARENA_NEW(&arena, value_t, 2 * (size_t)NAMES);
    for (size_t i = 0; i < NAMES; i++) {
        entries[2 * i] = value_string(arena_format(&arena, "n%zu", i % (NAMES - 1)));
        entries[2 * i + 1] = value_int(1);
    }
    for (size_t count = NAMES - 1; count <= NAMES; count++) {
        problem_t problem = {""};
        bytes_t encoded = encode(&arena, value_with(&arena, (value_t){0}, "scores", value_map(entries, count)));
        unpack_checked(&arena, SPECIMEN_TYPE, encoded, "", &problem);
        ck_assert_str_eq(problem.text, count < NAMES ? "" : "the key \"n0\" is given twice");
    }
    arena_release(&arena);
}
END_TEST

START_TEST(few_bytes_cannot_make_it_reserve_much)
{
    const type_t list = {.kind = TYPE_LIST, .max = HUGE_VAL, .item = SPECIMEN_TYPE};
    arena_t arena = {0};
    buffer_t encoded = {0};
    for (size_t count = 4; count <= 4000000; count *= 100) {
        buffer_clear(&encoded);
        codec_begin_list(&encoded, count);
        memset(buffer_extend(&encoded, count), UNPACK_EMPTY_MAP[0], count);
        problem_t problem = {""};
        bool fits = count * SPECIMEN_TYPE->count <= RULES_MAX_FILLED;
        ck_assert((unpack_checked(&arena, &list, buffer_bytes(&encoded), "", &problem) != NULL) == fits);
        assert_contains(problem.text, fits ? "" : "more than 250000 values are left to their defaults");
        ck_assert(count < 4000000 || problem.text[0] == 'm'); /* with no item's index: it reserved none */
    }
    buffer_release(&encoded);
    arena_release(&arena);
}
END_TEST

START_TEST(a_frame_may_have_its_name_anywhere_and_keeps_its_payloads_encoded)
{
    arena_t arena = {0};
    bytes_t encoded = encode(&arena, literal_sent(&arena, "{extra: [1, {frame: part}], frame: specimen, flag: false}"));
    ck_assert(unpack_is_frame(SPECIMEN_TYPE, encoded) && !unpack_is_frame(PART_TYPE, encoded));
    unpacker_t unpacker;
    unpacker_begin(&unpacker, &arena, encoded, UNPACK_STRICT, &(problem_t){""});
    const specimen_t *frame = unpack_frame(&unpacker, SPECIMEN_TYPE, "", NULL);
    ck_assert(frame && !frame->flag && frame->weight == 0.5);
    ck_assert(
        bytes_equal(unpacked_bytes(&frame->extra, ""), encode(&arena, literal_sent(&arena, "[1, {frame: part}]"))));
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(bytes_give_the_struct_that_their_value_gives, one_mistake_earns_the_same_words_in_bytes_and_in_a_value,
           the_widest_concept_is_read_backwards_and_the_deepest_whole,
           a_name_that_a_huge_map_has_twice_is_found_in_time, few_bytes_cannot_make_it_reserve_much,
           a_frame_may_have_its_name_anywhere_and_keeps_its_payloads_encoded)
