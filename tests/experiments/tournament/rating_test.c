#include "experiments/tournament/rating.h"
#include "support/unit.h"

#include <math.h>

/* The information about half the difference of the two is 8 + 1/2, from 8 games and the two imaginary ones. */
START_TEST(equal_entrants_have_the_mean_rating_and_the_interval_of_the_closed_form)
{
    arena_t arena = {0};
    const rating_t *ratings = ratings_fit(&arena, (double[]){0, 4, 4, 0}, 2);
    ck_assert_double_eq_tol(ratings[1].value, 1500, 1e-9);
    ck_assert_double_eq_tol(ratings[1].high, 1500 + 1.959964 * 400 / log(10) / sqrt(8.5), 1e-4);
    arena_release(&arena);
}
END_TEST

START_TEST(odds_of_ten_to_one_are_a_lead_of_400)
{
    arena_t arena = {0};
    const rating_t *ratings = ratings_fit(&arena, (double[]){0, 1e7, 1e6, 0}, 2);
    ck_assert_double_eq_tol(ratings[0].value, 1700, 1e-3);
    ck_assert_double_eq_tol(ratings[1].value, 1300, 1e-3);
    arena_release(&arena);
}
END_TEST

/* At the maximum, each has the points that the ratings expect. By symmetry the imaginary opponent has 1500. */
START_TEST(a_league_with_no_upset_has_finite_ratings_that_explain_the_points)
{
    enum { COUNT = 40, GAMES = 120 };
    static double points[COUNT][COUNT];
    for (int i = 0; i < COUNT * COUNT; i++) {
        points[i / COUNT][i % COUNT] = i / COUNT < i % COUNT ? GAMES : 0;
    }
    arena_t arena = {0};
    const rating_t *ratings = ratings_fit(&arena, (const double *)points, COUNT);
    for (int i = 0; i < COUNT; i++) {
        double expected = 1 / (1 + pow(10, (1500 - ratings[i].value) / 400));
        for (int j = 0; j < COUNT; j++) {
            expected += j == i ? 0 : GAMES / (1 + pow(10, (ratings[j].value - ratings[i].value) / 400));
        }
        ck_assert_double_eq_tol(expected, GAMES * (COUNT - 1 - i) + 0.5, 1e-5);
        ck_assert_double_finite(ratings[i].high);
    }
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(equal_entrants_have_the_mean_rating_and_the_interval_of_the_closed_form,
           odds_of_ten_to_one_are_a_lead_of_400, a_league_with_no_upset_has_finite_ratings_that_explain_the_points)
