#include "tests/fixture.h"

START_TEST(walkers_start_clear_of_each_other_and_cover_the_share_asked_for)
{
    arena_t arena = {0};
    for (int percent = 5; percent <= 75; percent += 10) {
        rehearsal_t *run = fixture_shipped(arena_format(&arena, "settings.utilisation=%g", percent / 100.0));
        ck_assert_double_ge(fixture_least_gap(run), 0);
        ck_assert_double_eq_tol(rehearsal_measure(run, "covered"), percent / 100.0, M_PI * 0.3 * 0.3 / 2 / 100);
        rehearsal_destroy(&run);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(equal_discs_can_be_packed_as_tightly)
{
    rehearsal_t *run = fixture_shipped("settings.utilisation=0.75", "settings.min_radius=0.3");
    ck_assert_double_ge(fixture_least_gap(run), 0);
    rehearsal_destroy(&run);
}
END_TEST

/* The correlation of two uniform variables, within four standard errors of none. */
static void assert_unrelated_to_name(const double *values, size_t count, double low, double high)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += 12 * (((double)i + 0.5) / (double)count - 0.5) * ((values[i] - low) / (high - low) - 0.5);
    }
    ck_assert_double_lt(fabs(sum / (double)count), 4 / sqrt((double)count));
}

START_TEST(sizes_and_bearings_span_their_ranges_whatever_the_names)
{
    rehearsal_t *run = fixture_shipped("settings.area=1000", "agents.walker.count=1000", "settings.spread=60");
    const flock_state_t *state = &fixture_flock(run)->state;
    vec2_t bearings = {INFINITY, -INFINITY};
    vec2_t radii = bearings;
    for (size_t i = 0; i < 1000; i++) {
        bearings = (vec2_t){fmin(bearings.x, state->bearings.items[i]), fmax(bearings.y, state->bearings.items[i])};
        radii = (vec2_t){fmin(radii.x, state->radii.items[i]), fmax(radii.y, state->radii.items[i])};
    }
    ck_assert(bearings.x >= -30 && bearings.x < -29 && bearings.y > 29 && bearings.y <= 30);
    ck_assert(radii.x >= 0.2 && radii.x < 0.201 && radii.y > 0.299 && radii.y <= 0.3);
    assert_unrelated_to_name(state->radii.items, 1000, 0.2, 0.3);
    assert_unrelated_to_name(state->bearings.items, 1000, -30, 30);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(walkers_start_clear_of_each_other_and_cover_the_share_asked_for, equal_discs_can_be_packed_as_tightly,
           sizes_and_bearings_span_their_ranges_whatever_the_names)
