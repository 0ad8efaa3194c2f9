#include <muster/arena.h>

#include "support/unit.h"

#include <stdalign.h>
#include <stdint.h>

START_TEST(allocations_of_any_size_keep_their_content)
{
    enum { COUNT = 200, STEP = 97 };
    arena_t arena = {0};
    unsigned char *blocks[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        blocks[i] = memset(arena_array(&arena, i + 1, STEP), (int)i, (i + 1) * STEP);
    }
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert(blocks[i][0] == i && blocks[i][(i + 1) * STEP - 1] == i);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(room_after_an_odd_size_is_aligned)
{
    arena_t arena = {0};
    arena_string(&arena, "ab");
    ck_assert_uint_eq((uintptr_t)ARENA_NEW(&arena, double, 1) % alignof(double), 0);
    arena_release(&arena);
}
END_TEST

START_TEST(reset_reuses_its_block_zeroed)
{
    arena_t arena = {0};
    int64_t *first = ARENA_NEW(&arena, int64_t, 1);
    *first = -1;
    arena_reset(&arena);
    int64_t *second = ARENA_NEW(&arena, int64_t, 1);
    ck_assert_ptr_eq(second, first);
    ck_assert_int_eq(*second, 0);
    arena_release(&arena);
}
END_TEST

START_TEST(arena_serves_on_after_a_huge_block_or_a_release)
{
    enum { HUGE_BYTES = 3 << 20 };
    arena_t arena = {0};
    arena_reset(&arena);
    ck_assert_int_eq(ARENA_NEW(&arena, char, HUGE_BYTES)[HUGE_BYTES - 1], 0);
    arena_reset(&arena);
    ck_assert_str_eq(arena_string(&arena, "reset"), "reset");
    arena_release(&arena);
    ck_assert_str_eq(arena_string(&arena, "released"), "released");
    arena_release(&arena);
}
END_TEST

START_TEST(copies_are_terminated)
{
    arena_t arena = {0};
    ck_assert_str_eq(arena_copy(&arena, "abcdef", 3), "abc");
    ck_assert_str_eq(arena_copy(&arena, NULL, 0), "");
    ck_assert_str_eq(arena_format(&arena, "%s-%d", "red", 3), "red-3");
    arena_release(&arena);
}
END_TEST

START_TEST(extending_adds_one_zeroed_item)
{
    arena_t arena = {0};
    const int items[] = {4, 5};
    const int expected[] = {4, 5, 0};
    ck_assert_mem_eq(arena_extend(&arena, items, 2, sizeof(int)), expected, sizeof expected);
    ck_assert_int_eq(*(int *)arena_extend(&arena, NULL, 0, sizeof(int)), 0);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(allocations_of_any_size_keep_their_content, room_after_an_odd_size_is_aligned, reset_reuses_its_block_zeroed,
           arena_serves_on_after_a_huge_block_or_a_release, copies_are_terminated, extending_adds_one_zeroed_item)
