#include "broker/core/history.h"
#include "support/literal.h"

#include <math.h>

static void add(history_t *history, arena_t *arena, int64_t tick, const char *yaml)
{
    ck_assert(history_wants(history, tick));
    value_t metrics = literal_sent(arena, yaml);
    history_add(history, tick, &metrics);
}

/* As a run offers them. The one metric is the tick's square. */
static void offer_squares(history_t *history, arena_t *arena, int64_t first, int64_t last)
{
    for (int64_t tick = first; tick <= last; tick++) {
        if (history_wants(history, tick)) {
            value_t metrics = value_with(arena, (value_t){0}, "square", value_int(tick * tick));
            history_add(history, tick, &metrics);
        }
    }
}

static void assert_squares(const history_t *history, int64_t first, int64_t every, int64_t last)
{
    ck_assert_int_eq(history->first, first);
    ck_assert_int_eq(history->every, every);
    ck_assert_int_eq((int64_t)history->count, (last - first) / every + 1);
    for (size_t i = 0; i < history->count; i++) {
        int64_t tick = first + (int64_t)i * every;
        ck_assert_double_eq(history->series[0][i], (double)(tick * tick));
    }
}

START_TEST(each_number_is_kept_under_its_path)
{
    arena_t arena = {0};
    history_t history = {0};
    add(&history, &arena, 7, "{a: 1, teams: {red: {goals: 2}}, pair: [3, 4.5], word: x, flag: true}");
    add(&history, &arena, 8, "{late: 9, pair: [5], a: null}");
    value_t all = history_describe(&history, 0, &arena);
    assert_value(&all, "{from: 7, every: 1, count: 2, partial: false, series: {a: [1.0, null], "
                       "teams.red.goals: [2.0, null], pair.0: [3.0, 5.0], pair.1: [4.5, null], late: [null, 9.0]}}");
    history_release(&history);
    arena_release(&arena);
}
END_TEST

START_TEST(a_page_gets_the_samples_from_a_tick_on)
{
    arena_t arena = {0};
    history_t history = {.every = 4};
    offer_squares(&history, &arena, 0, 13);
    value_t rest = history_describe(&history, 5, &arena);
    assert_value(&rest, "{from: 8, every: 4, count: 2, partial: false, series: {square: [64.0, 144.0]}}");
    rest = history_describe(&history, INT64_MAX, &arena);
    assert_value(&rest, "{from: 16, every: 4, count: 0, partial: false, series: {square: []}}");
    history_release(&history);
    arena_release(&arena);
}
END_TEST

START_TEST(a_long_run_is_thinned_evenly)
{
    arena_t arena = {0};
    history_t history = {0};
    offer_squares(&history, &arena, 3, 1026);
    assert_squares(&history, 3, 1, 1026);
    offer_squares(&history, &arena, 1027, 1027);
    assert_squares(&history, 3, 2, 1027);
    offer_squares(&history, &arena, 1028, 100000);
    assert_squares(&history, 3, 128, 100000);
    history_release(&history);
    arena_release(&arena);
}
END_TEST

START_TEST(a_loaded_history_goes_on_and_skips_repeated_ticks)
{
    arena_t arena = {0};
    history_t before = {0}, after = {0};
    offer_squares(&before, &arena, 0, 1500);
    value_t saved = history_save(&before, &arena);
    history_load(&after, &saved);
    history_release(&before);
    offer_squares(&after, &arena, 1400, 3000);
    assert_squares(&after, 0, 4, 3000);
    history_release(&after);
    arena_release(&arena);
}
END_TEST

START_TEST(what_is_not_a_saved_history_leaves_it_empty)
{
    const char *const wrong[] = {
        "null",
        "[1]",
        "{from: 0, every: 1, count: 1, series: [1]}",
        "{from: -1, every: 1, count: 1, series: {}}",
        "{from: 0, every: 0, count: 1, series: {}}",
        "{from: 0, every: 1, count: 1025, series: {}}",
        "{from: 0, every: 9223372036854775807, count: 2, series: {}}",
        "{from: 9223372036854775807, every: 1, count: 2, series: {}}",
    };
    arena_t arena = {0};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        history_t history = {0};
        value_t saved = literal_sent(&arena, wrong[i]);
        history_load(&history, &saved);
        ck_assert_msg(history.count == 0 && history.name_count == 0, "%s", wrong[i]);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(what_exceeds_a_limit_is_left_out_and_noted)
{
    arena_t arena = {0};
    value_t *numbers = ARENA_NEW(&arena, value_t, HISTORY_MAX_NAMES + 1);
    for (int i = 0; i <= HISTORY_MAX_NAMES; i++) {
        numbers[i] = i == 0 ? value_real(INFINITY) : value_int(i);
    }
    for (size_t extra = 0; extra < 2; extra++) {
        history_t many = {0}, wordy = {0};
        value_t metrics = value_list(numbers, HISTORY_MAX_NAMES + extra);
        history_add(&many, 0, &metrics);
        ck_assert(many.name_count == HISTORY_MAX_NAMES && many.is_partial == extra && isnan(many.series[0][0]));
        const char *name = arena_format(&arena, "%0*d", HISTORY_MAX_NAME_BYTES + (int)extra, 0);
        metrics = value_with(&arena, (value_t){0}, name, value_int(1));
        history_add(&wordy, 0, &metrics);
        ck_assert(wordy.name_count == 1 - extra && wordy.is_partial == extra);
        history_release(&many);
        history_release(&wordy);
    }
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(each_number_is_kept_under_its_path, a_page_gets_the_samples_from_a_tick_on, a_long_run_is_thinned_evenly,
           a_loaded_history_goes_on_and_skips_repeated_ticks, what_is_not_a_saved_history_leaves_it_empty,
           what_exceeds_a_limit_is_left_out_and_noted)
