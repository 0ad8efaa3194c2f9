#include "experiments/tournament/report.h"

#include "experiments/batch/html.h"

#include <inttypes.h>
#include <math.h>

/* Beyond these a page is too large to read, and --json has the rest. */
enum { MAX_FORFEITS_EACH = 5, MAX_FAILURES = 100, MAX_LISTED_MATCHES = 2000 };

static const char style[] =
    ".wide{overflow-x:auto}.wide th,.n{white-space:nowrap}.name{font-weight:600;min-width:5.5em}"
    ".range{width:16rem}.range div{position:relative;height:4px;background:#9cc3e4}"
    ".range i{position:absolute;top:-3px;width:10px;height:10px;margin-left:-5px;border-radius:5px;background:#1f6fb2}"
    ".cross td.n,.cross th.n{text-align:center;padding:.15rem .5rem}.self{background:#eef1f4}"
    ".cross "
    ".name{position:sticky;left:0;background:#fff}li,p{overflow-wrap:anywhere}ul{padding-left:1.2rem;margin:.3rem 0}"
    "abbr{text-decoration:none}small{color:#5b6875;font-weight:400}.narrow{display:none}"
    "@media(max-width:760px){body{padding:0 .7rem;margin-top:1rem}th,td{padding:.15rem .22rem;font-size:13px}"
    ".spare{display:none}.narrow{display:block}details{padding:.4rem .5rem}}";

typedef struct {
    buffer_t *out;
    arena_t *arena;
    const standings_t *standings;
    const league_t *league;
} page_t;

static void add_heading(const page_t *page)
{
    const league_spec_t *written = page->league->written;
    html_begin_page(page->out, page->league->title, style);
    html_add_element(page->out, "p class=note",
                     arena_format(page->arena,
                                  "%zu entrants play %s, each against every other as %s and as %s, with %" PRId64
                                  " seed%s from %" PRId64 ": %zu matches of up to %" PRId64 " ticks. Muster %s.",
                                  page->league->entrant_count, written->scenario, written->sides.items[0],
                                  written->sides.items[1], written->seeds, written->seeds == 1 ? "" : "s",
                                  written->seed, page->league->match_count, lineup_ticks(page->standings->lineup),
                                  MUSTER_VERSION));
}

static void add_failures(const page_t *page)
{
    if (page->standings->failed == 0) {
        return;
    }
    buffer_format(page->out,
                  "<p class=warning>%zu of the matches failed through no entrant's fault, and count nowhere below. The "
                  "standings are not final.</p><ul>",
                  page->standings->failed);
    for (size_t i = 0, shown = 0; i < page->league->match_count && shown < MAX_FAILURES; i++) {
        const char *error = page->standings->results[i].error;
        if (error) {
            const char *match = league_describe(page->league, page->arena, league_match(page->league, i));
            html_add_element(page->out, "li", arena_format(page->arena, "%s: %s", match, error));
            shown++;
        }
    }
    buffer_add(page->out, "</ul>\n");
}

static void add_standings(const page_t *page)
{
    const standing_t *rows = page->standings->rows;
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (size_t i = 0; i < page->league->entrant_count; i++) {
        least = fmin(least, rows[i].rating.low);
        most = fmax(most, rows[i].rating.high);
    }
    buffer_add(page->out, "<h2>Standings</h2><table id=standings><tr><th class=n>#<th>Entrant<th class='n spare'>Played"
                          "<th class=n><abbr title=Won>W</abbr><th class=n><abbr title=Drawn>D</abbr>"
                          "<th class=n><abbr title=Lost>L</abbr><th class=n><abbr title=Forfeits>F</abbr>"
                          "<th class=n>Points<th class=n>Rating<th class='n spare'>95% interval<th class=spare>");
    for (const standing_t *row = rows; row < rows + page->league->entrant_count; row++) {
        rating_t rating = row->rating;
        buffer_format(page->out, "\n<tr><td class=n>%zu", row->rank);
        html_add_element(page->out, "td class=name", page->league->entrants[row->entrant].name);
        buffer_format(page->out,
                      "<td class='n spare'>%zu<td class=n>%zu<td class=n>%zu<td class=n>%zu<td class=n>%zu"
                      "<td class='n clear'>%g<td class=n>%.0f<small class=narrow>&plusmn;%.0f</small>"
                      "<td class='n spare'>%.0f to %.0f<td class='range spare'>"
                      "<div style='left:%.1f%%;width:%.1f%%'><i style='left:50%%'></i></div>",
                      record_played(row->record), row->record.won, row->record.drawn, row->record.lost, row->forfeits,
                      record_points(row->record), rating.value, (rating.high - rating.low) / 2, rating.low, rating.high,
                      100 * (rating.low - least) / (most - least), 100 * (rating.high - rating.low) / (most - least));
    }
    buffer_add(
        page->out,
        "</table><p class=note>Won, drawn, lost, and the forfeits among those lost. A win is 1 point, and a draw "
        "half a point. The ratings are a Bradley&ndash;Terry fit with a mean of 1500, where a lead of 400 means "
        "odds of 10 to 1. Each entrant is given one more draw, with an imaginary opponent, so that an unbeaten "
        "one has a finite rating. The 95% intervals come from the curvature of the likelihood.</p>\n");
}

static void add_cross_table(const page_t *page)
{
    const standing_t *rows = page->standings->rows;
    size_t count = page->league->entrant_count;
    buffer_add(page->out,
               "<h2>Cross table</h2><p class=note>The matches that a row's entrant won, drew and lost against "
               "a column's.</p><div class=wide><table class=cross id=cross><tr><th class=name>");
    for (size_t i = 0; i < count; i++) {
        buffer_add(page->out, "<th class=n title='");
        html_add_text(page->out, page->league->entrants[rows[i].entrant].name);
        buffer_format(page->out, "'>%zu", i + 1);
    }
    for (size_t i = 0; i < count; i++) {
        buffer_format(page->out, "\n<tr><td class=name><small>%zu</small> ", i + 1);
        html_add_text(page->out, page->league->entrants[rows[i].entrant].name);
        for (size_t j = 0; j < count; j++) {
            record_t record = page->standings->cross[rows[i].entrant * count + rows[j].entrant];
            if (record_played(record) == 0) {
                buffer_add(page->out, "<td class=self>");
                continue;
            }
            double lead = ((double)record.won - (double)record.lost) / (double)record_played(record);
            buffer_format(page->out, "<td class=n style='background:rgba(%s,%.2f)'>%zu-%zu-%zu",
                          lead > 0 ? "31,111,178" : "217,102,10", 0.3 * fabs(lead), record.won, record.drawn,
                          record.lost);
        }
    }
    buffer_add(page->out, "</table></div>\n");
}

static void add_forfeits_of(const page_t *page, const standing_t *row)
{
    html_add_element(page->out, "h3", page->league->entrants[row->entrant].name);
    buffer_add(page->out, "<ul>");
    size_t shown = 0;
    for (size_t i = 0; i < 2 * page->league->match_count && shown < MAX_FORFEITS_EACH; i++) {
        size_t side = i % 2;
        match_t match = league_match(page->league, i / 2);
        const char *cause = result_side(&page->standings->results[i / 2], side)->forfeit;
        if (cause && match.entrants[side] == row->entrant) {
            html_add_element(page->out, "li",
                             arena_format(page->arena, "Against %s, as %s with seed %" PRId64 ": %s",
                                          league_entrant_in(page->league, match, 1 - side)->name,
                                          page->league->written->sides.items[side], match.seed, cause));
            shown++;
        }
    }
    if (row->forfeits > shown) {
        buffer_format(page->out, "<li>and %zu more", row->forfeits - shown);
    }
    buffer_add(page->out, "</ul>\n");
}

static void add_forfeits(const page_t *page)
{
    const char *heading = "<h2>Forfeits</h2>";
    for (size_t i = 0; i < page->league->entrant_count; i++) {
        if (page->standings->rows[i].forfeits > 0) {
            buffer_add(page->out, heading);
            heading = "";
            add_forfeits_of(page, &page->standings->rows[i]);
        }
    }
}

static const char *outcome_of(arena_t *arena, const league_result_t *result)
{
    const league_side_t *first = &result->first;
    const league_side_t *second = &result->second;
    if (result->error || first->forfeit || second->forfeit) {
        return result->error ? "failed" : first->won || second->won ? "forfeit" : "both forfeit";
    }
    const char *draw = first->won || second->won ? NULL : "draw";
    if (!first->has_score) {
        return draw ? draw : "win";
    }
    return arena_format(arena, "%g–%g%s", first->score, second->score,
                        draw && first->score != second->score ? ", draw" : "");
}

static void add_matches_of_seed(const page_t *page, size_t first, size_t count)
{
    const league_t *league = page->league;
    buffer_format(page->out, "<details><summary>Seed %" PRId64 "</summary><table><tr>",
                  league_match(league, first).seed);
    html_add_element(page->out, "th", league->written->sides.items[0]);
    html_add_element(page->out, "th", league->written->sides.items[1]);
    buffer_add(page->out, "<th>Result");
    for (size_t i = first; i < first + count; i++) {
        const league_result_t *result = &page->standings->results[i];
        buffer_add(page->out, "\n<tr>");
        for (size_t side = 0; side < 2; side++) {
            html_add_element(page->out, result_side(result, side)->won ? "td class=clear" : "td",
                             league_entrant_in(league, league_match(league, i), side)->name);
        }
        html_add_element(page->out, "td class=n", outcome_of(page->arena, result));
    }
    buffer_add(page->out, "</table></details>\n");
}

static void add_matches(const page_t *page)
{
    const league_t *league = page->league;
    buffer_add(page->out, "<h2>Matches</h2><p class=note>The winner is in bold. Each trace lies beside this page, as "
                          "matches/FIRST/SECOND/SEED.trace, and <code>muster view</code> plays it.</p>");
    size_t pairings = league->entrant_count * (league->entrant_count - 1);
    size_t listed = 0;
    for (; listed < league->match_count && listed + pairings <= MAX_LISTED_MATCHES; listed += pairings) {
        add_matches_of_seed(page, listed, pairings);
    }
    if (listed < league->match_count) {
        buffer_format(page->out, "<p class=note>%zu more are listed by <code>--json</code>.</p>",
                      league->match_count - listed);
    }
}

void tournament_report(buffer_t *out, const standings_t *standings)
{
    arena_t arena = {0};
    page_t page = {out, &arena, standings, standings->lineup->league};
    add_heading(&page);
    add_failures(&page);
    add_standings(&page);
    add_cross_table(&page);
    add_forfeits(&page);
    add_matches(&page);
    buffer_add(out, "</html>\n");
    arena_release(&arena);
}
