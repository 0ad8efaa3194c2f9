#include "common/file.h"
#include "launch/cli/series.h"
#include "support/literal.h"

#include <stdlib.h>
#include <unistd.h>

START_TEST(a_late_metric_gets_a_column_and_a_repeated_tick_no_row)
{
    static const struct {
        int64_t tick;
        const char *metrics;
    } samples[] = {{0, "{score: {a: 0}}"},
                   {1, "{score: {a: -1.5}}"},
                   {1, "{score: {a: 9}}"},
                   {2, "{winner: '=a,b', score: {a: 2}}"}};
    char path[] = "/tmp/muster-series-XXXXXX";
    close(mkstemp(path));
    arena_t arena = {0};
    problem_t problem;
    series_t *series = series_open(path, 0, &problem);
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        value_t metrics = literal_sent(&arena, samples[i].metrics);
        ck_assert(series_add(series, samples[i].tick, &metrics, &problem));
    }
    ck_assert(series_finish(series, &problem));
    series_destroy(&series);
    buffer_t saved = {0};
    ck_assert(file_read(path, 1000, &saved, &problem));
    unlink(path);
    unlink(arena_format(&arena, "/tmp/.%s.muster", path_stem(&arena, path)));
    ck_assert_str_eq(buffer_text(&saved), "tick,score.a,winner\n0,0,\n1,-1.5,\n2,2,\"'=a,b\"\n");
    buffer_release(&saved);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_late_metric_gets_a_column_and_a_repeated_tick_no_row)
