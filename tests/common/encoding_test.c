#include "common/encoding.h"

#include "support/unit.h"

#define BYTES(literal) ((bytes_t){(literal), sizeof(literal) - 1})

/* `expected` is the text, or the error. */
static void assert_decodes_as(bytes_t saved, const char *expected)
{
    buffer_t text = {0};
    problem_t problem;
    buffer_add(&text, "stale");
    const char *outcome = text_decode(saved, "f", &text, &problem) ? buffer_text(&text) : problem.text;
    ck_assert_str_eq(outcome, expected);
    buffer_release(&text);
}

START_TEST(every_encoding_decodes_to_utf8)
{
    assert_decodes_as(BYTES("xç€"), "xç€");
    assert_decodes_as(BYTES("\xEF\xBB\xBFxç€"), "xç€");
    assert_decodes_as(BYTES("x\xE7\x80"), "xç€");
    assert_decodes_as(BYTES("\xFF\xFEx\0\xE7\0\xAC\x20"), "xç€");
    assert_decodes_as(BYTES("\xFE\xFF\0x\0\xE7\x20\xAC"), "xç€");
    assert_decodes_as(BYTES("x\0\xE7\0\xAC\x20"), "xç€");
    assert_decodes_as(BYTES("\0x\0\xE7\x20\xAC"), "xç€");
    assert_decodes_as(BYTES("\xEF\xBB\xBFx\xE7\x80"), "xç€");
    assert_decodes_as(BYTES("\xFF\xFE\x3D\xD8\x00\xDE"), "\U0001F600");
    assert_decodes_as(BYTES(""), "");
}
END_TEST

START_TEST(long_text_is_converted_whole)
{
    buffer_t saved = {0};
    buffer_t expected = {0};
    for (int i = 0; i < 5000; i++) {
        buffer_add(&saved, "\x80");
        buffer_add(&expected, "€");
    }
    assert_decodes_as(buffer_bytes(&saved), buffer_text(&expected));
    buffer_release(&saved);
    buffer_release(&expected);
}
END_TEST

START_TEST(every_line_end_becomes_a_line_feed)
{
    assert_decodes_as(BYTES("a\r\nb\rc\n\r"), "a\nb\nc\n\n");
}
END_TEST

START_TEST(binary_content_is_refused_with_its_line)
{
    assert_decodes_as(BYTES("one\r\r\x81"), "f:3: this is not text in UTF-8, UTF-16 or Windows-1252");
    assert_decodes_as(BYTES("one\r\ntwo\0"), "f:2: this is not text in UTF-8, UTF-16 or Windows-1252");
    assert_decodes_as(BYTES("\xFF\xFEx\0\n\0y"), "f:2: this is not text in UTF-8, UTF-16 or Windows-1252");
}
END_TEST

UNIT_TESTS(every_encoding_decodes_to_utf8, long_text_is_converted_whole, every_line_end_becomes_a_line_feed,
           binary_content_is_refused_with_its_line)
