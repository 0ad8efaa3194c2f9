#include "concepts/specimen.h"
#include "ontology/conform.h"
#include "ontology/rules.h"
#include "support/literal.h"

#include <muster/alloc.h>

static void assert_conforms(value_t (*read)(arena_t *, const char *), const char *given, const char *canonical)
{
    arena_t arena = {0};
    problem_t problem = {""};
    value_t value = read(&arena, given);
    ck_assert_msg(conform(&arena, SPECIMEN_TYPE, &value, "", &value, &problem), "%s", problem.text);
    assert_value(&value, canonical);
    arena_release(&arena);
}

static void assert_refused(value_t (*read)(arena_t *, const char *), const char *given, const char *cause)
{
    arena_t arena = {0};
    problem_t problem;
    value_t value = read(&arena, given);
    ck_assert_msg(!conform(&arena, SPECIMEN_TYPE, &value, "", &value, &problem), "%s conforms", given);
    assert_contains(problem.text, cause);
    arena_release(&arena);
}

START_TEST(the_canonical_form_has_defaults_in_order_and_numbers_of_their_own_kind)
{
    assert_conforms(literal_sent, "{label: null}", "{flag: true, weight: 0.5, shade: dark}");
    assert_conforms(literal_sent, "{parts: [{size: 9.0}], at: [1, 2, 3], weight: 1}",
                    "{flag: true, weight: 1.0, shade: dark, at: [1.0, 2.0, 3.0], parts: [{size: 9}]}");
}
END_TEST

START_TEST(an_error_names_the_field_and_the_cause)
{
    static const char *const cases[][2] = {
        {"[]", "expected a map, not a list"},
        {"{flag: 1}", "flag: expected true or false, not 1"},
        {"{weight: 1.5}", "weight: 1.5 is above the maximum of 1"},
        {"{label: abcde}", "label: 5 bytes is above the maximum of 4"},
        {"{who: a b}", "who: expected a name"},
        {"{shade: grey}", "shade: expected light or dark, not grey"},
        {"{at: [1, 2]}", "at: expected three numbers"},
        {"{parts: [{size: 1}, {size: 0}]}", "parts.1.size: 0 is below the minimum of 1"},
        {"{parts: [{size: 1.5}]}", "parts.0.size: expected a whole number"},
        {"{parts: [{}]}", "parts.0: \"size\" is missing"},
        {"{parts: [{}, {}, {}]}", "parts: 3 items is above the maximum of 2"},
        {"{scores: {a: x}}", "scores.a: expected a whole number"},
        {"{wieght: 1}", "unknown key \"wieght\" (did you mean \"weight\"?)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(literal_sent, cases[i][0], cases[i][1]);
    }
}
END_TEST

START_TEST(a_person_is_read_more_kindly_than_a_program)
{
    assert_conforms(literal_written, "{scores: {a: 0xFf}}", "{flag: true, weight: 0.5, shade: dark, scores: {a: 255}}");
    assert_refused(literal_written, "{scores: {a: 0xfg}}", "expected a whole number");
    assert_refused(literal_sent, "{scores: {a: '0xff'}}", "expected a whole number");
    assert_conforms(literal_written, "{LABEL: 007, who: Ann, shade: Light}",
                    "{flag: true, weight: 0.5, label: '007', who: ann, shade: light}");
    assert_refused(literal_sent, "{LABEL: x}", "unknown key");
    assert_refused(literal_sent, "{label: 7}", "expected a string");
    assert_refused(literal_sent, "{shade: Light}", "expected light or dark");
    assert_refused(literal_written, "flag: true\nFlag: false", "test.yaml:2: \"flag\" is given twice");
}
END_TEST

START_TEST(a_program_cannot_have_a_file_read)
{
    assert_refused(literal_sent, "{source: '" SOURCE_ROOT "/LICENSE'}", "expected a file's path and content");
    assert_refused(literal_written, "\nsource: absent.obj", "test.yaml:2: source: absent.obj: No such file");
}
END_TEST

START_TEST(an_untyped_value_is_finite_and_of_bounded_depth)
{
    problem_t problem;
    value_t nest[TYPE_MAX_DEPTH + 2] = {value_int(0)};
    for (size_t i = 1; i < COUNT_OF(nest); i++) {
        nest[i] = value_list(&nest[i - 1], 1);
    }
    ck_assert(conform_untyped(&nest[TYPE_MAX_DEPTH], "x", &problem));
    ck_assert(!conform_untyped(&nest[TYPE_MAX_DEPTH + 1], "x", &problem));
    nest[0] = value_real(NAN);
    ck_assert(!conform_untyped(&nest[2], "x", &problem));
    assert_contains(problem.text, "x.0.0: expected a finite number");
}
END_TEST

START_TEST(a_short_value_cannot_be_blown_up_by_defaults)
{
    static const type_t list = {.kind = TYPE_LIST, .item = SPECIMEN_TYPE, .max = HUGE_VAL};
    arena_t arena = {0};
    problem_t problem;
    size_t fitting = RULES_MAX_FILLED / SPECIMEN_TYPE->count; /* each of its fields is absent, or has a plain default */
    value_t *empties = ARENA_NEW(&arena, value_t, fitting + 1);
    value_t value = value_list(empties, fitting);
    ck_assert(conform(&arena, &list, &value, "", &(value_t){0}, &problem));
    value.count++;
    ck_assert(!conform(&arena, &list, &value, "", &(value_t){0}, &problem));
    assert_contains(problem.text, "more than 250000 values are left to their defaults");
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_short_value_cannot_be_blown_up_by_defaults,
           the_canonical_form_has_defaults_in_order_and_numbers_of_their_own_kind,
           an_error_names_the_field_and_the_cause, a_person_is_read_more_kindly_than_a_program,
           a_program_cannot_have_a_file_read, an_untyped_value_is_finite_and_of_bounded_depth)
