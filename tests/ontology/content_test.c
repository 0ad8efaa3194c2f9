#include "concepts/specimen.h"
#include "ontology/codec.h"
#include "ontology/content.h"
#include "support/full_size.h"
#include "support/garble.h"
#include "support/literal.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>

static const type_t any = {.kind = TYPE_ANY};

static bytes_t encoded(arena_t *arena, content_t content)
{
    buffer_t out = {0};
    codec_encode_content(&out, content);
    bytes_t kept = {arena_copy(arena, out.data, out.size), out.size};
    buffer_release(&out);
    return kept;
}

/* The reference: encode it, decode that to a value, and validate the value. */
static const void *sent_encoded(arena_t *arena, content_t content, problem_t *problem)
{
    value_t value;
    return codec_decode(arena, encoded(arena, content), &value, problem)
               ? bind_checked(arena, content.type, &value, "it", problem)
               : NULL;
}

static void assert_copies(arena_t *arena, content_t content, content_facts_t facts)
{
    char *room = memset(alloc_resize(NULL, facts.copy_size + 1, 1), 0x5A, facts.copy_size + 1);
    content_copy(content, room);
    content_t copy = {content.type, room};
    if (room[facts.copy_size] != 0x5A || content_measure(copy).hash != facts.hash ||
        !bytes_equal(encoded(arena, copy), encoded(arena, content))) {
        ck_abort_msg("the copy differs");
    }
    free(room);
}

static bool try_content(arena_t *arena, content_t content, int number)
{
    content_facts_t facts = content_measure(content);
    content_facts_t checked;
    problem_t direct = {""};
    problem_t expected = {""};
    bool sound = content_check(content, "it", &checked, &direct);
    const void *read = sent_encoded(arena, content, &expected);
    bool is_malformed = !read && strncmp(expected.text, "it", 2) != 0; /* the decoder names that mistake first */
    if (sound != (read != NULL) || (!is_malformed && strcmp(direct.text, expected.text) != 0)) {
        ck_abort_msg("case %d: \"%s\" for \"%s\"", number, direct.text, expected.text);
    }
    if (facts.encoded_size != encoded(arena, content).size ||
        (sound && (memcmp(&checked, &facts, sizeof facts) != 0 ||
                   content_measure((content_t){content.type, read}).hash != facts.hash))) {
        ck_abort_msg("case %d is measured wrongly", number);
    }
    if (sound) {
        assert_copies(arena, content, facts);
    }
    return sound;
}

static bool has_only_string_keys(const value_t *value)
{
    bool is_map = value->kind == VALUE_MAP;
    for (size_t i = 0; (is_map || value->kind == VALUE_LIST) && i < value->count; i++) {
        if (is_map ? value->items[2 * i].kind != VALUE_STRING || !has_only_string_keys(value_at(value, i))
                   : !has_only_string_keys(&value->items[i])) {
            return false;
        }
    }
    return true;
}

START_TEST(a_struct_fares_as_its_encoding_does)
{
    const type_t *const types[] = {SPECIMEN_TYPE, PADDED_TYPE, SERIES_TYPE, &any};
    int cases = sample_or_full(40000, 2000000);
    int sound = 0;
    arena_t arena = {0};
    for (int i = 0; i < cases; i++) {
        const type_t *type = types[(size_t)i % COUNT_OF(types)];
        random_t random = {.key = random_key(1, "content", i, 0)};
        value_t value = garble_value(&random, &arena, type);
        if (has_only_string_keys(&value)) {
            sound += try_content(&arena, (content_t){type, bind_value(&arena, type, &value)}, i);
        }
        arena_reset(&arena);
    }
    ck_assert_int_gt(sound, cases / 2);
    ck_assert_int_lt(sound, cases * 19 / 20);
    arena_release(&arena);
}
END_TEST

START_TEST(every_number_of_a_long_list_is_checked_and_hashed)
{
    enum { COUNT = 300, NUMBERS = sizeof(sample_t) / sizeof(double), SIZE_AT = offsetof(sample_t, part) / 8 };
    arena_t arena = {0};
    series_t series = {.samples = {ARENA_NEW(&arena, sample_t, COUNT), COUNT}};
    for (size_t i = 0; i < COUNT; i++) {
        series.samples.items[i].part.size = 1;
    }
    ck_assert(try_content(&arena, series_content(&series), 0));
    uint64_t hash = content_measure(series_content(&series)).hash;
    for (int i = 0; i < COUNT * NUMBERS; i += 13) {
        char *number = (char *)series.samples.items + (size_t)i * sizeof(double);
        memcpy(number, &(double){INFINITY}, sizeof(double));
        ck_assert(!try_content(&arena, series_content(&series), i));
        ck_assert(content_measure(series_content(&series)).hash != hash);
        memcpy(number, &(int64_t){i % NUMBERS == SIZE_AT}, sizeof(int64_t));
    }
    arena_release(&arena);
}
END_TEST

START_TEST(integers_and_lengths_are_sized_on_both_sides_of_each_form)
{
    arena_t arena = {0};
    char *text = memset(ARENA_NEW(&arena, char, 70000), 'a', 70000);
    for (int shift = 0; shift < 63; shift++) {
        int64_t edge = INT64_C(1) << shift;
        int64_t counts[] = {edge - 1, edge, -edge, -edge - 1};
        ck_assert(try_content(&arena, series_content(&(series_t){.counts = {counts, COUNT_OF(counts)}}), shift));
        for (uint32_t size = (uint32_t)edge - 1; shift <= 16 && size <= edge; size++) {
            value_t all[] = {{VALUE_STRING, size, .text = text},
                             {VALUE_BYTES, size, .text = text},
                             value_list(ARENA_NEW(&arena, value_t, size), size)};
            value_t list = value_list(all, COUNT_OF(all));
            ck_assert(try_content(&arena, (content_t){&any, &list}, shift));
        }
    }
    arena_release(&arena);
}
END_TEST

START_TEST(contents_that_differ_have_different_hashes)
{
    static const char *const texts[] = {
        "{}",          "{flag: false}",      "{weight: 0}",        "{weight: -0.0}",   "{label: ''}",
        "{label: a}",  "{who: a}",           "{shade: light}",     "{at: [0, 0, 0]}",  "{spot: [0, 0]}",
        "{parts: []}", "{scores: {}}",       "{scores: {a: 0}}",   "{scores: {b: 0}}", "{extra: []}",
        "{extra: {}}", "{extra: 0}",         "{extra: 0.0}",       "{extra: false}",   "{extra: [null]}",
        "{extra: ''}", "{extra: [[], [a]]}", "{extra: [[a], []]}", "{extra: [ab, c]}", "{extra: [a, bc]}",
    };
    arena_t arena = {0};
    uint64_t hashes[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        value_t value = literal_sent(&arena, texts[i]);
        hashes[i] = content_measure(specimen_content(bind_value(&arena, SPECIMEN_TYPE, &value))).hash;
        for (size_t j = 0; j < i; j++) {
            ck_assert_msg(hashes[i] != hashes[j], "%s and %s", texts[i], texts[j]);
        }
    }
    arena_release(&arena);
}
END_TEST

START_TEST(a_copy_is_what_a_reader_would_get_and_borrows_nothing)
{
    arena_t arena = {0};
    char label[] = "ab";
    specimen_t sent = {.label = label, .at = {1, 2, 3}, .has_extra = true, .has_source = true};
    ck_assert(try_content(&arena, specimen_content(&sent), 0));
    specimen_t *copy = arena_array(&arena, 1, content_measure(specimen_content(&sent)).copy_size);
    content_copy(specimen_content(&sent), copy);
    label[0] = 'x';
    ck_assert_str_eq(copy->label, "ab");
    ck_assert_str_eq(copy->source.path, "");
    ck_assert(copy->at.x == 0 && !copy->has_extra && !copy->who);
    ck_assert(try_content(&arena, padded_content(&(padded_t){0}), 1));
    ck_assert(try_content(&arena, nothing_content(NULL), 2));
    ck_assert(!try_content(&arena, padded_content(&(padded_t){.shade = (shade_t)2}), 3));
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_struct_fares_as_its_encoding_does, every_number_of_a_long_list_is_checked_and_hashed,
           integers_and_lengths_are_sized_on_both_sides_of_each_form, contents_that_differ_have_different_hashes,
           a_copy_is_what_a_reader_would_get_and_borrows_nothing)
