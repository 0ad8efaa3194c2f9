#include "concepts/core.h"
#include "ontology/vocabulary.h"
#include "support/literal.h"

#include <muster/alloc.h>

static const vocabulary_t *read_concepts(arena_t *arena, const char *lines, problem_t *problem)
{
    ontology_t known = {0};
    ontology_add(&known, arena, &core_vocabulary);
    const char *text = arena_format(arena, "version: 1\nconcepts:\n%s", lines);
    return vocabulary_read(arena, (file_t){"own.yaml", bytes_of_string(text)}, &known, problem);
}

START_TEST(a_concept_has_its_fields_and_carriers_and_may_use_known_types)
{
    arena_t arena = {0};
    const vocabulary_t *own =
        read_concepts(&arena, " a: {performatives: [cfp], fields: {why: reason, n: {type: real, max: 3, default: 2}}}",
                      &(problem_t){""});
    const type_t *concept = vocabulary_find(own, "a");
    ck_assert(type_carried_by(concept, MUSTER_CFP) && !type_carried_by(concept, MUSTER_INFORM));
    ck_assert_ptr_eq(concept->fields[0].type, REASON_TYPE);
    ck_assert(concept->fields[1].type->max == 3);
    assert_value(concept->fields[1].fallback, "2.0");
    arena_release(&arena);
}
END_TEST

START_TEST(an_error_names_its_line)
{
    static const char *const cases[][2] = {
        {" b: {fields: {x: strng}}", "b.x: unknown type \"strng\" (did you mean \"string\"?)"},
        {" b: {fields: {x: b}}", "b.x: \"b\" would be a part of itself"},
        {" b: {fields: {x: list}}", "needs \"of\""},
        {" b: {fields: {x: {type: bool, min: 1}}}", "has no min or max"},
        {" b: {fields: {x: {type: int, min: 2, max: 1}}}", "min is above max"},
        {" b: {fields: {x: {type: int, max: 1, default: 2}}}", "above the maximum"},
        {" b: {fields: {x: {type: int, default: 2, optional: true}}}", "never absent"},
        {" b: {fields: {x: {type: file, default: LICENSE}}}", "path and content"},
        {" b: {fields: {x: int, X: int}}", "given twice"},
        {" b: {fields: {x: int}, example: {}}", "\"x\" is missing"},
        {" b: {performatives: [infrom]}", "did you mean \"inform\""},
        {" b: {feilds: {}}", "did you mean \"fields\""},
        {" ping: {}", "defined already"},
        {" int: {}", "defined already"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem_t problem;
        ck_assert_ptr_null(read_concepts(&arena, arena_format(&arena, " a: {}\n%s", cases[i][0]), &problem));
        assert_contains(problem.text, "own.yaml:4: ");
        assert_contains(problem.text, cases[i][1]);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(a_concept_may_stand_above_its_parts_and_is_listed_after_them)
{
    arena_t arena = {0};
    problem_t problem;
    const vocabulary_t *own = read_concepts(
        &arena, " a: {fields: {x: {type: list, of: c}, y: b}}\n b: {fields: {z: c}}\n c: {}\n d: {}", &problem);
    ck_assert_uint_eq(own->count, 4);
    for (size_t i = 0; i < own->count; i++) {
        ck_assert_int_eq(own->types[i]->name[0], "cbad"[i]);
    }
    ck_assert_ptr_eq(own->types[2]->fields[0].type->item, own->types[0]);
    ck_assert_ptr_null(read_concepts(&arena, " a: {fields: {x: b}}\n b: {fields: {y: a}}", &problem));
    assert_contains(problem.text, "own.yaml:4: b.y: \"a\" would be a part of itself");
    const char *chain = "";
    for (int i = 0; i < 100; i++) {
        chain = arena_format(&arena, "%s c%d: {fields: {a: c%d}}\n", chain, i, i + 1);
    }
    ck_assert_ptr_null(read_concepts(&arena, chain, &problem));
    assert_contains(problem.text, "nest more than 24 deep");
    arena_release(&arena);
}
END_TEST

START_TEST(a_default_is_read_by_its_type)
{
    arena_t arena = {0};
    const vocabulary_t *own = read_concepts(
        &arena, " a: {fields: {s: {type: string, default: 0xff}, n: {type: int, default: 0xff}}}", &(problem_t){""});
    ck_assert_str_eq(own->types[0]->fields[0].fallback->text, "0xff");
    assert_value(own->types[0]->fields[1].fallback, "255");
    arena_release(&arena);
}
END_TEST

START_TEST(concepts_that_double_at_each_step_are_refused)
{
    arena_t arena = {0};
    const char *lines = " c0: {}\n";
    for (int i = 1; i < 20; i++) {
        lines = arena_format(&arena, "%s c%d: {fields: {a: c%d, b: c%d}}\n", lines, i, i - 1, i - 1);
    }
    problem_t problem;
    ck_assert_ptr_null(read_concepts(&arena, lines, &problem));
    assert_contains(problem.text, "c12: has more than 5000 parts"); /* 2^13 - 1 */
    arena_release(&arena);
}
END_TEST

START_TEST(a_default_cannot_nest_deeper_than_a_message_may)
{
    arena_t arena = {0};
    const char *lines = " c0: {fields: {a: {type: any, default: [[[[[[[[[[[[[[0]]]]]]]]]]]]]]}}}\n";
    for (int i = 1; i < 20; i++) {
        lines = arena_format(&arena, "%s c%d: {fields: {a: c%d}}\n", lines, i, i - 1);
    }
    problem_t problem;
    ck_assert_ptr_null(read_concepts(&arena, lines, &problem));
    assert_contains(problem.text, "c9: "); /* the message, ten records and 14 lists make 25 */
    arena_release(&arena);
}
END_TEST

START_TEST(each_of_many_concepts_is_found_by_its_name)
{
    arena_t arena = {0};
    const char *lines = "";
    for (int i = 0; i < VOCABULARY_MAX_TYPES; i++) {
        lines = arena_format(&arena, "%s c%d: {}\n", lines, i);
    }
    const vocabulary_t *own = read_concepts(&arena, lines, &(problem_t){""});
    ontology_t all = {0};
    ck_assert_ptr_null(ontology_find(&all, "ping"));
    ontology_add(&all, &arena, &core_vocabulary);
    ontology_add(&all, &arena, own);
    for (int i = 0; i <= VOCABULARY_MAX_TYPES; i++) {
        ck_assert_ptr_eq(ontology_find(&all, arena_format(&arena, "c%d", i)),
                         i < VOCABULARY_MAX_TYPES ? own->types[i] : NULL);
    }
    ck_assert_ptr_eq(ontology_find(&all, "ping"), PING_TYPE);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(each_of_many_concepts_is_found_by_its_name, a_concept_has_its_fields_and_carriers_and_may_use_known_types,
           an_error_names_its_line, a_concept_may_stand_above_its_parts_and_is_listed_after_them,
           a_default_is_read_by_its_type, concepts_that_double_at_each_step_are_refused,
           a_default_cannot_nest_deeper_than_a_message_may)
