#include "support/unit.h"

#include <muster/alloc.h>
#include <muster/toolkit/sheet.h>
#include <stdlib.h>

START_TEST(an_assignment_reaches_all_that_depends_on_it_in_one_step)
{
    const sheet_cell_t cells[] = {{"gap", "square - twice"},           {"square", "x * x"}, {"twice", "x * two"},
                                  {"x", .value = 3, .is_input = true}, {"two", .value = 2}, {NULL, "1 / x"}};
    sheet_t *sheet = sheet_new(cells, COUNT_OF(cells), &(size_t){0}, &(problem_t){""});
    ck_assert_double_eq(sheet_value(sheet, 0), 3);
    sheet_assign(sheet, sheet_find(sheet, "x"), 5);
    ck_assert_double_eq(sheet_value(sheet, 0), 15);
    sheet_assign(sheet, 3, 0);
    ck_assert_double_eq(sheet_value(sheet, 5), 0);
    ck_assert(sheet_varies(sheet, 0) && !sheet_varies(sheet, 4));
    size_t count = 0;
    ck_assert_str_eq(sheet_mentions(sheet, 1, &count)[0].name, "x");
    ck_assert_uint_eq(count, 1);
    sheet_destroy(&sheet);
}
END_TEST

static void assert_refused(const sheet_cell_t *cells, size_t count, size_t culprit, const char *error)
{
    size_t blamed = 0;
    problem_t problem;
    ck_assert_ptr_null(sheet_new(cells, count, &blamed, &problem));
    assert_contains(problem.text, error);
    ck_assert_uint_eq(blamed, culprit);
}

START_TEST(a_faulty_definition_is_refused_with_its_place)
{
    assert_refused((sheet_cell_t[]){{"a", "b"}, {"b", "c"}, {"c", "1 + a"}}, 3, 2,
                   "column 5: a cycle: c -> a -> b -> c");
    assert_refused((sheet_cell_t[]){{"a", "a"}}, 1, 0, "column 1: a cycle: a -> a");
    assert_refused((sheet_cell_t[]){{"length", "1"}, {"b", "2 * lenght", .indent = 10}}, 2, 1,
                   "column 15: unknown name \"lenght\" (did you mean \"length\"?)");
    assert_refused((sheet_cell_t[]){{"a", "1"}, {"a", "2"}}, 2, 1, "the name \"a\" is taken");
    assert_refused((sheet_cell_t[]){{"a", "0"}, {"b", "1 / a"}}, 2, 1, "not a finite number");
    assert_refused((sheet_cell_t[]){{"a-b", "1"}}, 1, 0, "a name is a letter");
    assert_refused((sheet_cell_t[]){{"max", "1"}}, 1, 0, "no reserved word");
    sheet_cell_t *many = alloc_zeroed(SHEET_MAX_CELLS + 1, sizeof *many);
    assert_refused(many, SHEET_MAX_CELLS + 1, SHEET_MAX_CELLS, "more than 2000");
    free(many);
}
END_TEST

UNIT_TESTS(an_assignment_reaches_all_that_depends_on_it_in_one_step, a_faulty_definition_is_refused_with_its_place)
