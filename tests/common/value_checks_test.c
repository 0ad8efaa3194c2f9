#include "common/value_checks.h"
#include "support/unit.h"

START_TEST(repeated_key_is_found_in_maps_of_any_size)
{
    arena_t arena = {0};
    for (size_t count = 2; count <= 40; count++) {
        value_t *items = ARENA_NEW(&arena, value_t, 2 * count);
        for (size_t i = 0; i < count; i++) {
            items[2 * i] = value_string(arena_format(&arena, "key%zu", i));
        }
        value_t map = value_map(items, count);
        ck_assert_ptr_null(value_repeated_key(&map));
        items[2 * (count - 1)] = items[0];
        ck_assert_ptr_eq(value_repeated_key(&map), &items[2 * (count - 1)]);
    }
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(repeated_key_is_found_in_maps_of_any_size)
