#include "experiments/tournament/summary.h"

#include "common/file.h"
#include "experiments/batch/pairs.h"
#include "launch/cli/present.h"

#include <muster/alloc.h>

static value_t text_or_nil(const char *text)
{
    return text ? value_string(text) : (value_t){0};
}

static value_t real_or_nil(bool is_there, double number)
{
    return is_there ? value_real(number) : (value_t){0};
}

static value_t shown_path(arena_t *arena, const lineup_t *lineup, const char *name)
{
    return value_string(path_join(arena, lineup->out->shown, name));
}

static value_t describe_standing(arena_t *arena, const standings_t *self, const standing_t *row)
{
    const pair_t pairs[] = {{"rank", count_of(row->rank)},
                            {"name", value_string(self->lineup->league->entrants[row->entrant].name)},
                            {"played", count_of(record_played(row->record))},
                            {"won", count_of(row->record.won)},
                            {"drawn", count_of(row->record.drawn)},
                            {"lost", count_of(row->record.lost)},
                            {"forfeits", count_of(row->forfeits)},
                            {"points", value_real(record_points(row->record))},
                            {"rating", value_real(row->rating.value)},
                            {"low", value_real(row->rating.low)},
                            {"high", value_real(row->rating.high)}};
    return map_of(arena, pairs, COUNT_OF(pairs));
}

static value_t describe_cross(arena_t *arena, const standings_t *self)
{
    const league_t *league = self->lineup->league;
    size_t count = league->entrant_count;
    pair_t *rows = ARENA_NEW(arena, pair_t, count);
    pair_t *cells = ARENA_NEW(arena, pair_t, count);
    for (size_t i = 0; i < count; i++) {
        size_t own = self->rows[i].entrant;
        for (size_t j = 0; j + 1 < count; j++) {
            size_t other = self->rows[j + (j >= i)].entrant;
            record_t record = self->cross[own * count + other];
            const pair_t pairs[] = {
                {"won", count_of(record.won)}, {"drawn", count_of(record.drawn)}, {"lost", count_of(record.lost)}};
            cells[j] = (pair_t){league->entrants[other].name, map_of(arena, pairs, COUNT_OF(pairs))};
        }
        rows[i] = (pair_t){league->entrants[own].name, map_of(arena, cells, count - 1)};
    }
    return map_of(arena, rows, count);
}

static value_t describe_match(arena_t *arena, const standings_t *self, size_t index)
{
    const lineup_t *lineup = self->lineup;
    const league_result_t *result = &self->results[index];
    match_t match = league_match(lineup->league, index);
    value_t *sides = ARENA_NEW(arena, value_t, 2);
    const char *winner = NULL;
    for (size_t side = 0; side < 2; side++) {
        const league_side_t *own = result_side(result, side);
        const char *name = league_entrant_in(lineup->league, match, side)->name;
        winner = own->won ? name : winner;
        const pair_t pairs[] = {{"name", value_string(name)},
                                {"score", real_or_nil(own->has_score, own->score)},
                                {"forfeit", text_or_nil(own->forfeit)},
                                {"warning", text_or_nil(own->warning)},
                                {"cpu_s", real_or_nil(own->has_cpu_s, own->cpu_s)},
                                {"log", result->digest
                                            ? shown_path(arena, lineup, results_entrant_log(lineup, arena, match, side))
                                            : (value_t){0}}};
        sides[side] = map_of(arena, pairs, COUNT_OF(pairs));
    }
    const char *trace = results_match_file(lineup->league, arena, match, "trace");
    const pair_t pairs[] = {{"seed", value_int(match.seed)},
                            {"sides", value_list(sides, 2)},
                            {"winner", text_or_nil(winner)},
                            {"error", text_or_nil(result->error)},
                            {"ticks", value_int(result->ticks)},
                            {"digest", text_or_nil(result->digest)},
                            {"trace", result->digest ? shown_path(arena, lineup, trace) : (value_t){0}}};
    return map_of(arena, pairs, COUNT_OF(pairs));
}

value_t tournament_summary(arena_t *arena, const standings_t *standings, size_t resumed)
{
    const league_t *league = standings->lineup->league;
    value_t *rows = ARENA_NEW(arena, value_t, league->entrant_count);
    for (size_t i = 0; i < league->entrant_count; i++) {
        rows[i] = describe_standing(arena, standings, &standings->rows[i]);
    }
    value_t *matches = ARENA_NEW(arena, value_t, league->match_count);
    for (size_t i = 0; i < league->match_count; i++) {
        matches[i] = describe_match(arena, standings, i);
    }
    const pair_t pairs[] = {{"title", value_string(league->title)},
                            {"standings", value_list(rows, league->entrant_count)},
                            {"cross_table", describe_cross(arena, standings)},
                            {"matches", value_list(matches, league->match_count)},
                            {"resumed", count_of(resumed)},
                            {"failed", count_of(standings->failed)},
                            {"report", shown_path(arena, standings->lineup, RESULTS_REPORT)}};
    return map_of(arena, pairs, COUNT_OF(pairs));
}

static void present_standings(buffer_t *out, arena_t *arena, const value_t *standings)
{
    value_t *rows = ARENA_NEW(arena, value_t, standings->count);
    for (size_t i = 0; i < standings->count; i++) {
        const value_t *row = &standings->items[i];
        const char *interval =
            arena_format(arena, "%.0f to %.0f", value_get(row, "low")->real, value_get(row, "high")->real);
        rows[i] = value_with(arena, *row, "95%", value_string(interval));
        rows[i] = value_with(arena, rows[i], "rating",
                             value_string(arena_format(arena, "%.0f", value_get(row, "rating")->real)));
        rows[i] = value_with(arena, rows[i], "points",
                             value_string(arena_format(arena, "%g", value_get(row, "points")->real)));
    }
    value_t table = value_list(rows, standings->count);
    present_table(out, &table,
                  (const char *[]){"rank", "name", "played", "won", "drawn", "lost", "forfeits", "points", "rating",
                                   "95%", NULL});
}

/* A line if any of the entrant's sides has a text under `key`. */
static void present_mishaps(buffer_t *out, const value_t *matches, const value_t *name, const char *key,
                            const char *what)
{
    const value_t *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < 2 * (size_t)matches->count; i++) {
        const value_t *side = &value_get(&matches->items[i / 2], "sides")->items[i % 2];
        if (value_get(side, key)->kind == VALUE_STRING && value_equal(value_get(side, "name"), name)) {
            first = count++ == 0 ? value_get(side, key) : first;
        }
    }
    if (first) {
        present_cell(out, name);
        buffer_format(out, " %s %zu %s: ", what, count, count == 1 ? "match" : "matches. The first");
        present_cell(out, first);
        buffer_add(out, "\n");
    }
}

void tournament_present(buffer_t *out, const value_t *summary)
{
    arena_t arena = {0};
    const value_t *standings = value_get(summary, "standings");
    present_standings(out, &arena, standings);
    buffer_add(out, "\n");
    for (const value_t *row = standings->items; row < standings->items + standings->count; row++) {
        present_mishaps(out, value_get(summary, "matches"), value_get(row, "name"), "forfeit", "forfeited");
        present_mishaps(out, value_get(summary, "matches"), value_get(row, "name"), "warning", "met a limit in");
    }
    buffer_add(out, "The report is ");
    present_cell(out, value_get(summary, "report"));
    buffer_add(out, "\n");
    arena_release(&arena);
}
