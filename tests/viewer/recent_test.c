#include "ontology/codec.h"
#include "support/literal.h"
#include "viewer/recent.h"

static void add_one(recent_t *recent, int64_t id, const value_t *whole, bool is_routine)
{
    buffer_t encoded = {0};
    codec_encode(&encoded, whole);
    recent_add(recent, id, buffer_bytes(&encoded), is_routine);
    buffer_release(&encoded);
}

/* Even ids are routine. */
static void add(recent_t *recent, arena_t *arena, int count)
{
    for (int i = 0; i < count; i++) {
        int64_t id = recent->last_id + 1;
        value_t whole = value_with(arena, (value_t){0}, "id", value_int(id));
        add_one(recent, id, &whole, id % 2 == 0);
    }
}

static value_t since(recent_t *recent, arena_t *arena, int64_t after, bool with_routine)
{
    value_t out = {0};
    recent_since(recent, arena, after, with_routine, &out);
    return out;
}

START_TEST(a_page_gets_what_is_new_to_it)
{
    arena_t arena = {0};
    recent_t *recent = ARENA_NEW(&arena, recent_t, 1);
    add(recent, &arena, 3);
    value_t news = since(recent, &arena, 0, false);
    assert_value(&news, "{messages: [{id: 1}, {id: 3}], last_id: 3, missed: 0}");
    add(recent, &arena, 2);
    recent_miss(recent, 10);
    news = since(recent, &arena, 3, true);
    assert_value(&news, "{messages: [{id: 4}, {id: 5}], last_id: 15, missed: 10}");
    news = since(recent, &arena, 15, true);
    assert_value(&news, "{messages: [], last_id: 15, missed: 0}");
    recent_release(recent);
    arena_release(&arena);
}
END_TEST

START_TEST(shown_and_missed_make_up_all_that_came)
{
    arena_t arena = {0};
    recent_t *recent = ARENA_NEW(&arena, recent_t, 1);
    add(recent, &arena, 10);
    since(recent, &arena, 0, false);
    add(recent, &arena, 6 * RECENT_MESSAGES);
    for (int with_routine = 0; with_routine < 2; with_routine++) {
        value_t news = since(recent, &arena, 10, with_routine);
        ck_assert_uint_eq(value_get(&news, "messages")->count, RECENT_MESSAGES);
        ck_assert_int_eq(value_get(&news, "missed")->integer, (int64_t)(with_routine ? 5 : 2) * RECENT_MESSAGES);
    }
    recent_release(recent);
    arena_release(&arena);
}
END_TEST

START_TEST(all_that_is_held_comes_once_and_in_order)
{
    arena_t arena = {0};
    recent_t *recent = ARENA_NEW(&arena, recent_t, 1);
    add(recent, &arena, 1200);
    value_t all = recent_all(recent, &arena);
    ck_assert_uint_eq(all.count, 750);
    for (int i = 0; i < 750; i++) {
        ck_assert_int_eq(value_get(&all.items[i], "id")->integer, i < 250 ? 201 + 2 * i : 701 + i - 250);
    }
    recent_release(recent);
    arena_release(&arena);
}
END_TEST

START_TEST(a_large_content_is_replaced_by_its_size)
{
    arena_t arena = {0};
    recent_t *recent = ARENA_NEW(&arena, recent_t, 1);
    value_t whole =
        value_with(&arena, (value_t){0}, "content", value_string(arena_format(&arena, "%0*d", RECENT_MAX_BYTES, 0)));
    add_one(recent, 1, &whole, false);
    value_t news = since(recent, &arena, 0, false);
    ck_assert_int_gt(value_int_or(value_nearest(&news, "messages.0.content.bytes_not_shown"), 0), RECENT_MAX_BYTES);
    recent_release(recent);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_page_gets_what_is_new_to_it, shown_and_missed_make_up_all_that_came,
           all_that_is_held_comes_once_and_in_order, a_large_content_is_replaced_by_its_size)
