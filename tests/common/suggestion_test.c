#include <muster/suggestion.h>

#include "support/unit.h"

#include <muster/buffer.h>

static void assert_hint(const char *word, const char *expected)
{
    suggestion_t suggestion = {.word = word};
    suggestion_offer(&suggestion, "respawn_s");
    suggestion_offer(&suggestion, "speed");
    suggestion_offer(&suggestion, "seed");
    ck_assert_str_eq(suggestion_hint(&suggestion), expected);
}

START_TEST(misspelt_word_gets_the_nearest_offer)
{
    assert_hint("respwan_s", " (did you mean \"respawn_s\"?)");
    assert_hint("respawn", " (did you mean \"respawn_s\"?)");
    assert_hint("SEED", " (did you mean \"seed\"?)");
    assert_hint("speeed", " (did you mean \"speed\"?)");
}
END_TEST

START_TEST(distant_or_huge_word_gets_no_hint)
{
    assert_hint("colour", "");
    buffer_t huge = {0};
    buffer_format(&huge, "%1000s", "seed");
    assert_hint(buffer_text(&huge), "");
    buffer_release(&huge);
}
END_TEST

UNIT_TESTS(misspelt_word_gets_the_nearest_offer, distant_or_huge_word_gets_no_hint)
