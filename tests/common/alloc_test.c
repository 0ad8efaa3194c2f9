#include <muster/alloc.h>

#include "support/unit.h"

#include <stdlib.h>

START_TEST(empty_allocation_is_not_null)
{
    void *items = alloc_zeroed(0, 0);
    items = alloc_resize(items, 0, 8);
    ck_assert_ptr_nonnull(items);
    free(items);
}
END_TEST

START_TEST(reserving_keeps_the_items_and_grows_seldom)
{
    enum { COUNT = 1024 };
    size_t *items = NULL;
    size_t capacity = 0;
    int growths = 0;
    for (size_t i = 0; i < COUNT; i++) {
        size_t before = capacity;
        items = alloc_reserve(items, &capacity, i + 1, sizeof *items);
        growths += capacity != before;
        items[i] = i;
    }
    ck_assert_int_le(growths, 11);
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_uint_eq(items[i], i);
    }
    free(items);
}
END_TEST

UNIT_TESTS(empty_allocation_is_not_null, reserving_keeps_the_items_and_grows_seldom)
