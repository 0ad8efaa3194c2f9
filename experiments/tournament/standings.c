#include "experiments/tournament/standings.h"

#include <math.h>
#include <stdlib.h>

static const char *keep_text(arena_t *arena, const char *text)
{
    return text ? arena_string(arena, text) : NULL;
}

static league_side_t keep_side(arena_t *arena, league_side_t side)
{
    side.forfeit = keep_text(arena, side.forfeit);
    side.warning = keep_text(arena, side.warning);
    return side;
}

/* Leaves out its sources, which are most of it. */
static league_result_t keep_result(arena_t *arena, const league_result_t *stored)
{
    return (league_result_t){.error = keep_text(arena, stored->error),
                             .ticks = stored->ticks,
                             .digest = keep_text(arena, stored->digest),
                             .first = keep_side(arena, stored->first),
                             .second = keep_side(arena, stored->second)};
}

static void add_to_record(record_t *record, const league_side_t *own, const league_side_t *other)
{
    bool is_lost = other->won || own->forfeit;
    record->won += own->won;
    record->lost += is_lost;
    record->drawn += !own->won && !is_lost;
}

static void count_match(standings_t *self, match_t match, const league_result_t *result)
{
    size_t count = self->lineup->league->entrant_count;
    for (size_t side = 0; side < 2; side++) {
        const league_side_t *own = result_side(result, side);
        const league_side_t *other = result_side(result, 1 - side);
        standing_t *row = &self->rows[match.entrants[side]];
        add_to_record(&row->record, own, other);
        add_to_record(&self->cross[match.entrants[side] * count + match.entrants[1 - side]], own, other);
        row->forfeits += own->forfeit != NULL;
    }
}

/* The last bits of a rating depend on the processor, and must not decide the order. */
static double to_tenths(double rating)
{
    return round(rating * 10) / 10;
}

static void rate(standings_t *self, arena_t *arena)
{
    size_t count = self->lineup->league->entrant_count;
    double *points = arena_array(arena, count * count, sizeof *points);
    for (size_t i = 0; i < count * count; i++) {
        points[i] = record_points(self->cross[i]);
    }
    const rating_t *ratings = ratings_fit(arena, points, count);
    for (size_t i = 0; i < count; i++) {
        self->rows[i].entrant = i;
        self->rows[i].rating =
            (rating_t){to_tenths(ratings[i].value), to_tenths(ratings[i].low), to_tenths(ratings[i].high)};
    }
}

static int compare_rows(const void *left, const void *right)
{
    const standing_t *a = left;
    const standing_t *b = right;
    double lead = record_points(a->record) - record_points(b->record);
    lead = lead != 0 ? lead : a->rating.value - b->rating.value;
    return lead > 0 ? -1 : lead < 0 ? 1 : (a->entrant > b->entrant) - (a->entrant < b->entrant);
}

static void rank(standing_t *rows, size_t count)
{
    qsort(rows, count, sizeof *rows, compare_rows);
    for (size_t i = 0; i < count; i++) {
        bool is_tied = i > 0 && record_points(rows[i].record) == record_points(rows[i - 1].record);
        rows[i].rank = is_tied ? rows[i - 1].rank : i + 1;
    }
}

standings_t standings_load(arena_t *arena, lineup_t *lineup)
{
    const league_t *league = lineup->league;
    standings_t self = {.lineup = lineup,
                        .results = ARENA_NEW(arena, league_result_t, league->match_count),
                        .rows = ARENA_NEW(arena, standing_t, league->entrant_count),
                        .cross = arena_array(arena, league->entrant_count * league->entrant_count, sizeof(record_t))};
    arena_t scratch = {0};
    for (size_t i = 0; i < league->match_count; i++) {
        const league_result_t *stored = results_load(lineup, &scratch, i);
        self.results[i] = stored ? keep_result(arena, stored) : (league_result_t){.error = "it was not played"};
        self.missing += !stored;
        self.failed += stored && stored->error;
        if (!self.results[i].error) {
            count_match(&self, league_match(league, i), &self.results[i]);
        }
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    rate(&self, arena);
    rank(self.rows, league->entrant_count);
    return self;
}
