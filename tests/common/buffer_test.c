#include <muster/buffer.h>

#include "support/unit.h"

START_TEST(zeroed_buffer_is_empty_text)
{
    buffer_t buffer = {0};
    ck_assert_ptr_nonnull(buffer_bytes(&buffer).data);
    ck_assert_str_eq(buffer_text(&buffer), "");
    buffer_release(&buffer);
}
END_TEST

START_TEST(additions_follow_each_other)
{
    buffer_t buffer = {0};
    buffer_add(&buffer, "a");
    buffer_append(&buffer, "b\0c", 3);
    buffer_append(&buffer, NULL, 0);
    buffer_format(&buffer, "%03d", 7);
    ck_assert(bytes_equal(buffer_bytes(&buffer), (bytes_t){"ab\0c007", 7}));
    buffer_release(&buffer);
}
END_TEST

START_TEST(text_is_terminated_at_every_size)
{
    buffer_t buffer = {0};
    for (size_t size = 1; size <= 300; size++) {
        buffer_add(&buffer, "x");
        ck_assert_uint_eq(strlen(buffer_text(&buffer)), size);
    }
    buffer_release(&buffer);
}
END_TEST

START_TEST(long_format_is_not_cut)
{
    buffer_t buffer = {0};
    buffer_format(&buffer, "%100000d", 1);
    ck_assert_uint_eq(buffer.size, 100000);
    buffer_release(&buffer);
}
END_TEST

START_TEST(content_can_be_replaced_shortened_and_cleared)
{
    buffer_t buffer = {0};
    buffer_add(&buffer, "something long");
    buffer_assign(&buffer, bytes_of_string("abcd"));
    ck_assert_str_eq(buffer_text(&buffer), "abcd");
    buffer_drop_front(&buffer, 3);
    ck_assert_str_eq(buffer_text(&buffer), "d");
    buffer_clear(&buffer);
    ck_assert_str_eq(buffer_text(&buffer), "");
    buffer_release(&buffer);
}
END_TEST

START_TEST(bytes_are_equal_in_size_and_content)
{
    ck_assert(bytes_equal((bytes_t){0}, bytes_of_string("")));
    ck_assert(!bytes_equal(bytes_of_string("ab"), bytes_of_string("abc")));
    ck_assert(!bytes_equal((bytes_t){"a\0b", 3}, (bytes_t){"a\0c", 3}));
}
END_TEST

UNIT_TESTS(zeroed_buffer_is_empty_text, additions_follow_each_other, text_is_terminated_at_every_size,
           long_format_is_not_cut, content_can_be_replaced_shortened_and_cleared, bytes_are_equal_in_size_and_content)
