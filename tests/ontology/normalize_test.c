#include "ontology/normalize.h"

#include "common/yaml.h"
#include "ontology/vocabulary.h"
#include "support/literal.h"

static const char scalars[] =
    "{Count: 1e3, label: 007, tags: [1.50, TRUE], team: Red, mood: CALM, rest: 2.0, stray: 1}";

static value_t normalize_habits(arena_t *arena, value_t value)
{
    static const char habits[] = "{version: 1, enums: {mood: [calm]}, concepts: {habits: {fields: {count: int,"
                                 " label: string, tags: {type: list, of: string}, team: {type: name, lowercase: true},"
                                 " mood: mood, rest: any}}}}";
    const vocabulary_t *own =
        vocabulary_read(arena, (file_t){"own.yaml", bytes_of_string(habits)}, &(ontology_t){0}, &(problem_t){""});
    return normalize_value(arena, vocabulary_find(own, "habits"), value);
}

START_TEST(text_keeps_the_spelling_of_its_origin)
{
    arena_t arena = {0};
    value_t value;
    ck_assert(yaml_read_flag(&arena, scalars, "--set", &value, &(problem_t){""}));
    value = normalize_habits(&arena, value);
    assert_value(&value,
                 "{count: 1000, label: '007', tags: ['1.50', 'TRUE'], team: red, mood: calm, rest: 2.0, stray: 1}");
    arena_release(&arena);
}
END_TEST

START_TEST(without_an_origin_text_is_the_shortest_spelling)
{
    arena_t arena = {0};
    value_t value = normalize_habits(&arena, literal_sent(&arena, scalars));
    assert_value(&value,
                 "{count: 1000, label: '7', tags: ['1.5', 'true'], team: red, mood: calm, rest: 2.0, stray: 1}");
    arena_release(&arena);
}
END_TEST

START_TEST(what_does_not_fit_is_left_for_conform_to_refuse)
{
    static const char misfit[] = "{count: 1.5, label: [1], tags: 1, team: null, mood: cross}";
    arena_t arena = {0};
    value_t value = normalize_habits(&arena, literal_sent(&arena, misfit));
    assert_value(&value, misfit);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(text_keeps_the_spelling_of_its_origin, without_an_origin_text_is_the_shortest_spelling,
           what_does_not_fit_is_left_for_conform_to_refuse)
