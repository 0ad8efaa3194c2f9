#include "concepts/specimen.h"
#include "support/literal.h"

#include <muster/bind.h>

START_TEST(every_kind_reaches_its_member_and_is_lifted_back)
{
    const char *whole = "{flag: false, weight: 0.25, label: ab, who: ann, shade: light, at: [1.0, 2.0, 3.0],"
                        " parts: [{size: 4}, {size: 5}], scores: {z: 1, a: 2}, extra: [x]}";
    arena_t arena = {0};
    value_t value = literal_sent(&arena, whole);
    const specimen_t *bound = bind_checked(&arena, SPECIMEN_TYPE, &value, "", &(problem_t){""});
    ck_assert(bound && !bound->flag && bound->weight == 0.25 && bound->shade == SHADE_LIGHT);
    ck_assert(bound->has_at && bound->at.z == 3 && !bound->has_source);
    ck_assert(bound->parts.count == 2 && bound->parts.items[1].size == 5 && bound->scores.items[1] == 2);
    ck_assert_str_eq(bound->scores.names[1], "a");
    value_t lifted = lift_content(&arena, specimen_content(bound));
    assert_value(&lifted, whole);
    arena_release(&arena);
}
END_TEST

START_TEST(what_does_not_fit_takes_its_default_unless_it_is_checked)
{
    arena_t arena = {0};
    value_t value = literal_sent(&arena, "{gone: 1, weight: x, label: 3, shade: grey, at: [1], parts: [7], who: bob}");
    ck_assert_ptr_null(bind_checked(&arena, SPECIMEN_TYPE, &value, "", &(problem_t){""}));
    value_t lifted = lift_content(&arena, specimen_content(bind_value(&arena, SPECIMEN_TYPE, &value)));
    assert_value(&lifted, "{flag: true, weight: 0.5, who: bob, shade: dark, parts: [{size: 0}]}");
    lifted = lift_content(&arena, specimen_content(bind_value(&arena, SPECIMEN_TYPE, NULL)));
    assert_value(&lifted, "{flag: true, weight: 0.5, shade: dark}");
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(every_kind_reaches_its_member_and_is_lifted_back, what_does_not_fit_takes_its_default_unless_it_is_checked)
