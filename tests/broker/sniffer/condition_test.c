#include "broker/sniffer/condition.h"
#include "support/literal.h"

START_TEST(each_test_holds_only_where_it_should)
{
    static const char *const holding[] = {
        "n",        "n=3",       "n == 3.0",   "n!=4",          "n<4",          "n<=3",
        "n>2.5",    "n>=3",      "name=red-*", "name='red-1'",  "tag=\"<b>\"",  "up=true",
        "gap=null", "empty",     "at=2",       "at.0=1",        "goals.name=b", "goals.1.name=b",
        "odd=a[1]", "content.n", "name!=3",    "goals.name!=a",
    };
    static const char *const failing[] = {
        "m",
        "m!=1",
        "n=4",
        "n!=3",
        "n<3",
        "n>3",
        "name=red",
        "name<1",
        "up=false",
        "empty=1",
        "at.0=2",
        "at.2",
        "n.x",
        "goals.0.name=b",
        "goals.name=c",
        "at.99999999999999999999",
    };
    arena_t arena = {0};
    value_t content = literal_sent(&arena, "{n: 3, name: red-1, tag: <b>, up: true, gap: ~, empty: [], at: [1, 2],"
                                           " goals: [{name: a}, {name: b}], odd: 'a[1]'}");
    condition_t condition;
    problem_t problem;
    for (size_t i = 0; i < sizeof holding / sizeof *holding; i++) {
        ck_assert_msg(condition_parse(&arena, holding[i], &condition, &problem), "%s", problem.text);
        ck_assert_msg(condition_holds(&condition, &content), "%s", holding[i]);
    }
    for (size_t i = 0; i < sizeof failing / sizeof *failing; i++) {
        ck_assert_msg(condition_parse(&arena, failing[i], &condition, &problem), "%s", problem.text);
        ck_assert_msg(!condition_holds(&condition, &content), "%s", failing[i]);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(a_malformed_test_is_refused_and_quoted)
{
    static const char *const malformed[] = {"=3", "n!", "n!3", "n<", "n<far", "n=<3", "n= >3", "n===3", "two words"};
    arena_t arena = {0};
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) {
        problem_t problem;
        ck_assert_msg(!condition_parse(&arena, malformed[i], &(condition_t){0}, &problem), "%s", malformed[i]);
        assert_contains(problem.text, malformed[i]);
    }
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(each_test_holds_only_where_it_should, a_malformed_test_is_refused_and_quoted)
