#include "concepts/wire.h"
#include "ontology/frame.h"
#include "support/literal.h"

START_TEST(a_frame_is_its_fields_with_its_name)
{
    buffer_t out = {0};
    frame_encode(&out, wire_refused_content(&(wire_refused_t){"no", true}));
    ck_assert_str_eq(buffer_text(&out), "\203\245frame\247refused\246reason\242no\245fatal\303");
    arena_t arena = {0};
    frame_t frame;
    ck_assert(frame_decode(&arena, buffer_bytes(&out), &frame, &(problem_t){""}));
    ck_assert(frame_is(&frame, WIRE_REFUSED_TYPE) && !frame_is(&frame, WIRE_BYE_TYPE));
    assert_value(&frame.fields, "{reason: no, fatal: true}");
    arena_release(&arena);
    buffer_release(&out);
}
END_TEST

START_TEST(a_value_without_a_name_is_no_frame)
{
    const char *cases[] = {"\200", "\221\245frame", "\201\245frame\001"};
    arena_t arena = {0};
    for (size_t i = 0; i < 3; i++) {
        problem_t problem;
        ck_assert(!frame_decode(&arena, bytes_of_string(cases[i]), &(frame_t){0}, &problem));
        assert_contains(problem.text, "under the key \"frame\"");
    }
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_frame_is_its_fields_with_its_name, a_value_without_a_name_is_no_frame)
