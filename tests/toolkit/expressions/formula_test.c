#include "support/unit.h"

#include "toolkit/expressions/formula.h"
#include <muster/alloc.h>
#include <muster/maths.h>

START_TEST(an_expression_means_what_it_means_in_c)
{
    const struct {
        const char *text;
        double value;
    } cases[] = {{"7", 7},
                 {"1 + 2 * 3", 7},
                 {"-2 ^ 2", -4},
                 {"2 ^ 3 ^ 2", 512},
                 {"2^-2", 0.25},
                 {"2 ^ -1 ^ 2", 0.5},
                 {"3 * 2 ^ 3 / 4", 6},
                 {"(-2)^3", -8},
                 {"!0 ^ 2 + abs(-3)^2", 10},
                 {"2 * -3", -6},
                 {"0.5 && 1", 1},
                 {"0 || 0.25", 1},
                 {"!0 && !(2 < 1)", 1},
                 {"!3 + 1", 1},
                 {"!1 && !1", 0},
                 {"!!2 * 3", 3},
                 {"!max(!1, 0) * 2", 2},
                 {"1 != 1", 0},
                 {"2 >= 2 ? 5 : 6", 5},
                 {"floor(-1.5)", -2},
                 {"max(1, min(4, 3), 2)", 3},
                 {"max\t(1, min\n(4, 3))", 3},
                 {"0xff", 255},
                 {"1e-3", 0.001},
                 {"pi", M_PI},
                 {"true && !false", 1},
                 {"(1 < 2) == (3 < 4)", 1},
                 {"min(1 < 2, 3 < 4) < 2 ? 1 < 2 : 2 < 1", 1},
                 {"0 / 0.5 + 0", 0},
                 {"sqrt (16)", 4},
                 {"atan2(0, 1) + abs(-1) + ln(exp(0)) + sin(0) + cos(0) + tan(0)", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        arena_t arena = {0};
        formula_t formula;
        problem_t problem = {""};
        ck_assert_msg(formula_parse(&formula, &arena, cases[i].text, 1, &problem), "%s: %s", cases[i].text,
                      problem.text);
        ck_assert_msg(formula_evaluate(&formula) == cases[i].value, "%s", cases[i].text);
        formula_release(&formula);
        arena_release(&arena);
    }
}
END_TEST

/* The C library's differ from these for a few arguments in a hundred. */
START_TEST(functions_and_powers_are_those_that_every_machine_shares)
{
    const char *const texts[] = {"sin(x)", "cos(x)", "tan(x)", "exp(x)", "ln(x)", "atan2(x, 3)", "x ^ 2", "1.5 ^ x"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        arena_t arena = {0};
        formula_t formula;
        ck_assert(formula_parse(&formula, &arena, texts[i], 1, &(problem_t){""}));
        size_t differences = 0;
        for (int step = 1; step <= 5000; step++) {
            double x = formula.arguments[0] = step / 777.0;
            const double values[] = {maths_sin(x), maths_cos(x),      maths_tan(x),    maths_exp(x),
                                     maths_log(x), maths_atan2(x, 3), maths_pow(x, 2), maths_pow(1.5, x)};
            differences += formula_evaluate(&formula) != values[i];
        }
        ck_assert_msg(differences == 0, "%s", texts[i]);
        formula_release(&formula);
        arena_release(&arena);
    }
}
END_TEST

static void assert_refused(const char *text, const char *error)
{
    arena_t arena = {0};
    formula_t formula;
    problem_t problem = {""};
    ck_assert_msg(!formula_parse(&formula, &arena, text, 1, &problem), "%s", text);
    assert_contains(problem.text, error);
    formula_release(&formula);
    arena_release(&arena);
}

START_TEST(a_malformed_expression_is_refused_with_its_column)
{
    assert_refused("", "column 1: the expression is incomplete");
    assert_refused("a = 1", "column 3: \"=\" does not compare");
    assert_refused("a\u00a0< 1", "column 2: unexpected \"\u00a0\", a no-break space; type a plain space");
    assert_refused("1,5", "column 2: unexpected \",\"");
    assert_refused("max((1, 2))", "column 7: unexpected \",\"");
    assert_refused("a + * b", "column 5: unexpected \"*\"");
    assert_refused("a && || b", "column 6: unexpected \"||\"");
    assert_refused("long_name other", "column 11: unexpected \"other\"");
    assert_refused("a 12", "column 3: unexpected \"12\"");
    assert_refused("a (1)", "column 1: unknown function \"a\"");
    assert_refused("2 (1)", "column 3: unexpected \"(\"");
    assert_refused("a ! b", "column 3: unexpected \"!\"");
    assert_refused("a ^ ^ b", "column 5: unexpected \"^\"");
    assert_refused("^ b", "column 1: unexpected \"^\"");
    assert_refused("a ^", "column 4: the expression is incomplete");
    assert_refused("a # b", "column 3: unexpected \"#\"");
    assert_refused("a & b", "column 3: unexpected \"&\"");
    assert_refused("a × b", "column 3: unexpected \"×\"");
    assert_refused("(a + 1", "column 7: a \")\" is missing");
    assert_refused("a)", "column 2: unexpected \")\"");
    assert_refused("a +", "column 4: the expression is incomplete");
    assert_refused("a ? 1", "column 6: a \"?\" lacks its \":\"");
    assert_refused("a : 1", "column 3: unexpected \":\"");
    assert_refused("sqrt(1, 2)", "column 10: too many arguments");
    assert_refused("1 + sqtr(2)", "column 5: unknown function \"sqtr\" (did you mean \"sqrt\"?)");
    assert_refused("1e999", "column 1: expected a finite number");
}
END_TEST

START_TEST(what_cannot_be_meant_as_written_is_refused)
{
    assert_refused("1 < a <= 3", "column 7: comparisons do not chain");
    assert_refused("a == (b) + 1 != c", "column 14: comparisons do not chain");
    assert_refused("a / 0.0 > 1", "column 5: a division by zero");
    assert_refused("a AND b", "column 3: write \"&&\" for \"AND\"");
    assert_refused("not (a)", "column 1: write \"!\" for \"not\"");
    ck_assert(!formula_allows_name("or") && !formula_allows_name("true") && formula_allows_name("order"));
}
END_TEST

START_TEST(an_expression_has_a_limit_to_its_length)
{
    char text[FORMULA_MAX_BYTES + 2] = "";
    memset(text, '(', FORMULA_MAX_BYTES);
    assert_refused(text, "column 1001: a \")\" is missing");
    text[FORMULA_MAX_BYTES] = '(';
    assert_refused(text, "at most 1000 bytes");
}
END_TEST

UNIT_TESTS(an_expression_means_what_it_means_in_c, functions_and_powers_are_those_that_every_machine_shares,
           a_malformed_expression_is_refused_with_its_column, what_cannot_be_meant_as_written_is_refused,
           an_expression_has_a_limit_to_its_length)
