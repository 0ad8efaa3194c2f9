#include "toolkit/map/scanner.h"

#include "fixture.h"

/* `expected` spells each word as "line:word ", and ends each record with "|". */
static void assert_scans_as(const char *text, const char *expected)
{
    scanner_t scanner;
    problem_t problem;
    ck_assert(scanner_open(&scanner, bytes_of_string(text), "m", &problem));
    buffer_t seen = {0};
    for (const char *word = scanner_record(&scanner); word; word = scanner_record(&scanner)) {
        for (; word; word = scanner_word(&scanner)) {
            buffer_format(&seen, "%d:%s ", scanner.line, word);
        }
        buffer_add(&seen, "|");
    }
    ck_assert_str_eq(buffer_text(&seen), expected);
    buffer_release(&seen);
    scanner_close(&scanner);
}

START_TEST(blank_lines_count_but_hold_no_record)
{
    assert_scans_as("\n a\t b \r\n\t\r\nc", "2:a 2:b |4:c |");
}
END_TEST

START_TEST(comment_runs_to_the_end_of_its_line)
{
    assert_scans_as("# from C:\\maps\\\na # b\nc#d\n#", "2:a |3:c |");
}
END_TEST

START_TEST(backslash_at_the_end_joins_two_lines)
{
    assert_scans_as("a \\\nb\\ \r\nc\\d\ne \\", "1:a 2:b 3:c\\d |4:e |");
}
END_TEST

START_TEST(invisible_blanks_separate_words)
{
    assert_scans_as("x\xC2\xA0y\n\xEF\xBB\xBFz\xE2\x80\x8B\n\x1A", "1:x 1:y |2:z |");
}
END_TEST

START_TEST(skipped_record_takes_its_continuation_along)
{
    assert_counts("v 0 0 0\ng a \\\nv\nv 1 0 0\nl 1 2\n", 2, 1, 1);
}
END_TEST

START_TEST(quoted_word_is_safe_to_print)
{
    assert_refused("v 0 0 \x1B[2J\n", "m:1: \"\\u001b[2J\" is not a finite number");
}
END_TEST

START_TEST(long_word_does_not_crowd_out_the_cause)
{
    buffer_t text = {0};
    buffer_add(&text, "v ");
    append_repeated(&text, "x", 5000);
    problem_t problem;
    ck_assert_ptr_null(map_read(buffer_bytes(&text), "m", &problem));
    assert_contains(problem.text, "xxx...\" is not a finite number");
    buffer_release(&text);
}
END_TEST

UNIT_TESTS(blank_lines_count_but_hold_no_record, comment_runs_to_the_end_of_its_line,
           backslash_at_the_end_joins_two_lines, invisible_blanks_separate_words,
           skipped_record_takes_its_continuation_along, quoted_word_is_safe_to_print,
           long_word_does_not_crowd_out_the_cause)
